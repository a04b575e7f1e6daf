// Checks, repairs and welds a mesh's source.
#include "asset/surface.h"

#include "asset/meshopt_shim.h"
#include "base/maths.h"

#include <float.h>
#include <stdlib.h>
#include <string.h>

enum {
    ATTRIBUTE_COUNT = 7,
    FINEST_STEP_EXPONENT = -100, // Clear of the subnormal floats that GPUs flush to zero.
};

// One of a surface's vertex arrays, whatever its type.
typedef struct attribute {
    void *address_of_array;
    size_t size;
} attribute;

static attribute attribute_at(surface *mesh, int index)
{
    const attribute all[ATTRIBUTE_COUNT] = {
        {(void *)&mesh->positions, sizeof(float3)},  {(void *)&mesh->normals, sizeof(float3)},
        {(void *)&mesh->tangents, sizeof(float4)},   {(void *)&mesh->uvs[0], sizeof(float2)},
        {(void *)&mesh->uvs[1], sizeof(float2)},     {(void *)&mesh->colors, sizeof(float4)},
        {(void *)&mesh->bindings, sizeof(uint32_t)},
    };
    return all[index];
}

static char *attribute_array(attribute which)
{
    char *array;
    memcpy((void *)&array, which.address_of_array, sizeof array);
    return array;
}

static char *attribute_resize(attribute which, size_t count)
{
    char *array = memory_resize(attribute_array(which), MAX(count, 1) * which.size);
    if (array)
        memcpy(which.address_of_array, (void *)&array, sizeof array);
    return array;
}

static bool check_numbers(const void *array, uint32_t vertex_count, uint32_t width, const char *name, ql_error *error)
{
    const float *numbers = array;
    for (size_t i = 0; numbers && i < (size_t)vertex_count * width; i++) {
        if (fabsf(numbers[i]) <= SURFACE_MAX_COORDINATE)
            continue;
        if (!isfinite(numbers[i]))
            return fail(error, QL_ERROR_ARGUMENT, "the %s of vertex %zu is not a finite number", name, i / width);
        return fail(error, QL_ERROR_LIMIT, "the %s of vertex %zu holds %g, and the limit is %g", name, i / width,
                    numbers[i], SURFACE_MAX_COORDINATE);
    }
    return true;
}

static bool check_source(const mesh_source *source, uint32_t index_count, ql_error *error)
{
    uint32_t count = source->vertex_count;
    if (count > 0 && !source->positions)
        return fail(error, QL_ERROR_ARGUMENT, "the mesh has no positions");
    if (count > SURFACE_MAX_VERTICES || index_count > SURFACE_MAX_INDICES)
        return fail(error, QL_ERROR_LIMIT, "the mesh has more than %d vertices or triangles", SURFACE_MAX_VERTICES);
    if (index_count % 3 != 0)
        return fail(error, QL_ERROR_ARGUMENT, "the mesh has %u %s, which is not a multiple of 3", index_count,
                    source->indices ? "indices" : "vertices and no indices");
    if (source->tangent_uv_set > 1)
        return fail(error, QL_ERROR_ARGUMENT, "there is no UV set %u", source->tangent_uv_set);

    for (uint32_t i = 0; source->indices && i < index_count; i++)
        if (source->indices[i] >= count)
            return fail(error, QL_ERROR_ARGUMENT, "index %u is %u, but there are only %u vertices", i,
                        source->indices[i], count);

    return check_numbers(source->positions, count, 3, "position", error) &&
           check_numbers(source->uvs[0], count, 2, "UV", error) &&
           check_numbers(source->uvs[1], count, 2, "second UV", error) &&
           check_numbers(source->colors, count, 4, "colour", error);
}

static bool copy_source(const mesh_source *source, surface *mesh)
{
    const float4 *tangents = source->normals ? source->tangents : NULL; // As glTF says.
    const void *arrays[ATTRIBUTE_COUNT] = {source->positions,       source->normals, tangents,
                                           source->uvs[0],          source->uvs[1],  source->colors,
                                           source->bindings.numbers};
    for (int i = 0; i < ATTRIBUTE_COUNT; i++) {
        if (!arrays[i])
            continue;
        attribute which = attribute_at(mesh, i);
        char *copy = attribute_resize(which, mesh->vertex_count);
        if (!copy)
            return false;
        memcpy(copy, arrays[i], mesh->vertex_count * which.size);
    }

    mesh->indices = memory_allocate(mesh->index_count * sizeof *mesh->indices);
    if (!mesh->indices)
        return false;
    for (uint32_t i = 0; i < mesh->index_count; i++)
        mesh->indices[i] = source->indices ? source->indices[i] : i;
    return true;
}

static void measure(surface *mesh)
{
    float3 min = {{FLT_MAX, FLT_MAX, FLT_MAX}};
    float3 max = glms_vec3_negate(min);
    for (uint32_t i = 0; i < mesh->index_count; i++) {
        min = glms_vec3_minv(min, mesh->positions[mesh->indices[i]]);
        max = glms_vec3_maxv(max, mesh->positions[mesh->indices[i]]);
    }
    mesh->min = min;
    mesh->max = max;
}

// Adding zero turns -0 into 0, so that equal positions have equal bytes.
float3 surface_snap(const surface *mesh, float3 position)
{
    double steps_per_unit = 1.0 / mesh->step;
    for (int axis = 0; axis < 3; axis++)
        position.raw[axis] = (float)(rint(position.raw[axis] * steps_per_unit) * mesh->step) + 0.0f;
    return position;
}

static void snap_to_grid(surface *mesh)
{
    measure(mesh);
    int exponent;
    (void)frexpf(MAX(glms_vec3_max(mesh->max), -glms_vec3_min(mesh->min)), &exponent);
    mesh->step = ldexpf(1, MAX(exponent - FLT_MANT_DIG, FINEST_STEP_EXPONENT));

    for (uint32_t i = 0; i < mesh->vertex_count; i++)
        mesh->positions[i] = surface_snap(mesh, mesh->positions[i]);
    mesh->min = surface_snap(mesh, mesh->min);
    mesh->max = surface_snap(mesh, mesh->max);
}

// Twice the triangle's area, along its normal. In doubles it is exact for grid positions, and cannot overflow.
static ql_point area_vector(const surface *mesh, const uint32_t *corners)
{
    float3 first = mesh->positions[corners[0]];
    float3 second = mesh->positions[corners[1]];
    float3 third = mesh->positions[corners[2]];
    ql_point a = {(double)second.x - first.x, (double)second.y - first.y, (double)second.z - first.z};
    ql_point b = {(double)third.x - first.x, (double)third.y - first.y, (double)third.z - first.z};
    return (ql_point){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

static void drop_degenerate_triangles(surface *mesh)
{
    uint32_t kept = 0;
    for (uint32_t first = 0; first < mesh->index_count; first += 3) {
        ql_point area = area_vector(mesh, &mesh->indices[first]);
        if (area.x == 0 && area.y == 0 && area.z == 0)
            continue;
        memmove(&mesh->indices[kept], &mesh->indices[first], sizeof(uint32_t[3]));
        kept += 3;
    }

    if (kept < mesh->index_count) {
        mesh->index_count = kept;
        measure(mesh);
    }
}

// Makes a direction unit. One that has no length, or is not finite, becomes zero and gives false.
static bool normalise(float direction[3])
{
    double x = direction[0];
    double y = direction[1];
    double z = direction[2];
    double length = sqrt(x * x + y * y + z * z);
    bool usable = length > 0 && isfinite(length);
    double scale = usable ? 1 / length : 0;
    for (int axis = 0; axis < 3; axis++)
        direction[axis] = usable ? (float)(direction[axis] * scale) + 0.0f : 0;
    return usable;
}

// A vertex with no usable normal takes the area-weighted mean of its faces.
static bool repair_normals(surface *mesh)
{
    bool all_usable = true;
    for (uint32_t i = 0; mesh->normals && i < mesh->vertex_count; i++)
        all_usable = normalise(mesh->normals[i].raw) && all_usable;
    if (all_usable)
        return true;

    float3 *sums = memory_zeroed(mesh->vertex_count, sizeof *sums);
    if (!sums)
        return false;

    double per_grid_cell = 1 / ((double)mesh->step * mesh->step);
    for (uint32_t i = 0; i < mesh->index_count; i++) {
        ql_point area = area_vector(mesh, &mesh->indices[i - i % 3]);
        float3 *sum = &sums[mesh->indices[i]];
        sum->x += (float)(area.x * per_grid_cell);
        sum->y += (float)(area.y * per_grid_cell);
        sum->z += (float)(area.z * per_grid_cell);
    }
    for (uint32_t i = 0; i < mesh->vertex_count; i++)
        if (glms_vec3_norm2(mesh->normals[i]) == 0)
            mesh->normals[i] = normalise(sums[i].raw) ? sums[i] : (float3){{0, 1, 0}};

    memory_free(sums);
    return true;
}

// Zeroes the tangents that cannot be used, and returns true if there are any.
static bool clear_bad_tangents(surface *mesh)
{
    bool any = false;
    for (uint32_t i = 0; mesh->tangents && i < mesh->vertex_count; i++) {
        float4 *tangent = &mesh->tangents[i];
        tangent->w = tangent->w < 0 ? -1 : 1;
        if (!normalise(tangent->raw) || fabsf(glms_vec3_dot(glms_vec3(*tangent), mesh->normals[i])) > 0.9999f) {
            *tangent = glms_vec4_zero();
            any = true;
        }
    }
    return any;
}

static bool weld(surface *mesh)
{
    struct meshopt_Stream streams[ATTRIBUTE_COUNT];
    size_t stream_count = 0;
    for (int i = 0; i < ATTRIBUTE_COUNT; i++) {
        attribute which = attribute_at(mesh, i);
        if (attribute_array(which))
            streams[stream_count++] = (struct meshopt_Stream){attribute_array(which), which.size, which.size};
    }
    return shim_weld(mesh->indices, mesh->indices, mesh->index_count, mesh->vertex_count, streams, stream_count);
}

static bool take_source(const mesh_source *source, surface *mesh, ql_error *error)
{
    *mesh = (surface){.vertex_count = source->vertex_count,
                      .index_count = source->indices ? source->index_count : source->vertex_count};
    if (!check_source(source, mesh->index_count, error))
        return false;
    if (mesh->index_count == 0)
        return true;
    if (!copy_source(source, mesh))
        return fail_memory(error);

    snap_to_grid(mesh);
    return true;
}

bool surface_prepare_as_given(const mesh_source *source, surface *mesh, ql_error *error)
{
    if (!take_source(source, mesh, error))
        return false;
    if (!repair_normals(mesh))
        return fail_memory(error);

    bool lacks_tangents = clear_bad_tangents(mesh);
    for (uint32_t i = 0; lacks_tangents && i < mesh->vertex_count; i++) {
        float3 normal = mesh->normals[i];
        if (mesh->tangents[i].w == 0)
            mesh->tangents[i] = glms_vec4(glms_vec3_crossn(fabsf(normal.y) < 0.9f ? GLMS_YUP : GLMS_ZUP, normal), 1);
    }
    return true;
}

bool surface_prepare(const mesh_source *source, surface *mesh, ql_error *error)
{
    if (!take_source(source, mesh, error))
        return false;

    drop_degenerate_triangles(mesh);
    if (mesh->index_count == 0)
        return true;
    if (!repair_normals(mesh))
        return fail_memory(error);

    bool lacks_tangents = clear_bad_tangents(mesh);
    if (!weld(mesh))
        return fail_memory(error);

    if (source->needs_tangents && !mesh->tangents && mesh->normals && mesh->uvs[source->tangent_uv_set]) {
        lacks_tangents = true;
        mesh->tangents = memory_zeroed(mesh->vertex_count, sizeof *mesh->tangents);
        if (!mesh->tangents)
            return fail_memory(error);
    }
    return !lacks_tangents || surface_fill_tangents(mesh, source->tangent_uv_set) || fail_memory(error);
}

bool surface_copy_vertices(surface *mesh, const uint32_t *originals, uint32_t count)
{
    for (int i = 0; i < ATTRIBUTE_COUNT && count > 0; i++) {
        attribute which = attribute_at(mesh, i);
        if (!attribute_array(which))
            continue;

        char *array = attribute_resize(which, (size_t)mesh->vertex_count + count);
        if (!array)
            return false;
        for (size_t copy = 0; copy < count; copy++)
            memcpy(array + (mesh->vertex_count + copy) * which.size, array + originals[copy] * which.size, which.size);
    }
    mesh->vertex_count += count;
    return true;
}

void surface_free(surface *mesh)
{
    for (int i = 0; i < ATTRIBUTE_COUNT; i++)
        memory_free(attribute_array(attribute_at(mesh, i)));
    memory_free(mesh->indices);
    *mesh = (surface){0};
}
