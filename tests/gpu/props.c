// Meshes, materials and lights that several topics use.
#include "props.h"

ql_texture make_texture(ql_texture_desc desc)
{
    ql_error error = {0};
    ql_texture texture = ql_texture_create(renderer, &desc, &error);
    expect_success(texture.id != 0, &error);
    return texture;
}

ql_material make_material(ql_material_desc desc)
{
    ql_error error = {0};
    ql_material material = ql_material_create(renderer, &desc, &error);
    expect_success(material.id != 0, &error);
    return material;
}

ql_mesh make_mesh(ql_mesh_desc desc)
{
    ql_error error = {0};
    ql_mesh mesh = ql_mesh_create(renderer, &desc, &error);
    expect_success(mesh.id != 0, &error);
    return mesh;
}

ql_material lambert(float albedo)
{
    return make_material((ql_material_desc){.base_color = {albedo, albedo, albedo, 1}, .specular = QL_NONE});
}

static ql_mesh make_sheet(uint32_t cells, vector (*warp)(vector), bool is_round)
{
    uint32_t side = cells + 1;
    uint32_t vertex_count = side * side;
    ql_vec3 *positions = scratch(vertex_count, sizeof *positions);
    ql_vec3 *normals = scratch(vertex_count, sizeof *normals);
    ql_vec2 *uvs = scratch(vertex_count, sizeof *uvs);
    uint32_t *indices = scratch(vertex_count, 6 * sizeof *indices);

    uint32_t index_count = 0;
    for (uint32_t i = 0; i < vertex_count; i++) {
        uint32_t column = i % side;
        uint32_t row = i / side;
        uvs[i] = (ql_vec2){(float)column / (float)cells, (float)row / (float)cells};
        vector point = {2 * uvs[i].x - 1, 0, 2 * uvs[i].y - 1};
        positions[i] = narrowed(warp ? warp(point) : point);
        normals[i] = is_round ? positions[i] : (ql_vec3){0, 1, 0};

        const uint32_t corners[] = {0, side, 1, 1, side, side + 1};
        for (size_t corner = 0; column < cells && row < cells && corner < COUNT_OF(corners); corner++)
            indices[index_count++] = i + corners[corner];
    }
    return make_mesh(
        (ql_mesh_desc){vertex_count, positions, normals, .uvs = uvs, .index_count = index_count, .indices = indices});
}

ql_mesh make_grid(uint32_t cells, vector (*warp)(vector))
{
    return make_sheet(cells, warp, false);
}

static vector onto_sphere(vector point)
{
    double ring = cos(point.z * M_PI / 2);
    return (vector){ring * sin(point.x * M_PI), -sin(point.z * M_PI / 2), ring * cos(point.x * M_PI)};
}

ql_mesh make_sphere(uint32_t cells)
{
    return make_sheet(cells, onto_sphere, true);
}

ql_texture make_checker_mask(void)
{
    uint8_t pixels[16 * 4];
    for (uint32_t i = 0; i < sizeof pixels; i++)
        pixels[i] = i % 4 < 3 || (i / 4 + i / 16) % 2 == 0 ? 255 : 0;
    return make_texture((ql_texture_desc){4, 4, pixels, QL_TEXTURE_CUTOUT, .clamp = true, .nearest = true});
}

bool checker_is_solid(vector point)
{
    return fabs(point.x) < 1 && fabs(point.z) < 1 && ((int)(2 * point.x + 2) + (int)(2 * point.z + 2)) % 2 == 0;
}

ql_object add_object(ql_mesh mesh, ql_material material, ql_transform transform)
{
    ql_object object =
        ql_object_create(world, &(ql_object_desc){.mesh = mesh, .material = material, .transform = transform});
    assert_true(object.id != 0);
    return object;
}

static ql_object add_square(ql_material material, vector centre, double half_m, ql_quat rotation)
{
    ql_mesh mesh = make_grid(1, NULL);
    ql_object object =
        add_object(mesh, material, (ql_transform){centre, rotation, narrowed((vector){half_m, half_m, half_m})});
    ql_mesh_destroy(renderer, mesh);
    return object;
}

ql_object add_floor(ql_material material, vector centre, double half_m)
{
    return add_square(material, centre, half_m, (ql_quat){0});
}

ql_object add_wall(ql_material material, vector centre, double half_m)
{
    return add_square(material, centre, half_m, ql_quat_from_axis((ql_vec3){1, 0, 0}, 90));
}

ql_object add_box(ql_material material, vector min, vector max)
{
    static const uint32_t indices[] = {0, 4, 6, 0, 6, 2, 1, 3, 7, 1, 7, 5, 0, 1, 5, 0, 5, 4,
                                       2, 6, 7, 2, 7, 3, 0, 2, 3, 0, 3, 1, 4, 5, 7, 4, 7, 6};
    ql_vec3 corners[8];
    for (uint32_t i = 0; i < 8; i++)
        corners[i] = (ql_vec3){(float)(i & 1U), (float)(i >> 1U & 1U), (float)(i >> 2U)};
    ql_mesh cube = make_mesh((ql_mesh_desc){8, corners, .index_count = COUNT_OF(indices), .indices = indices});
    return add_object(cube, material, (ql_transform){min, .scale = narrowed(subtract(max, min))});
}

ql_light add_sun(vector toward, float lux)
{
    return ql_light_create(world,
                           &(ql_light_desc){QL_LIGHT_SUN, .direction = narrowed(scaled(toward, -1)), .intensity = lux});
}

bool is_clear_of_edges(bool (*is_inside)(vector), vector point, double margin_m)
{
    bool inside = is_inside(point);
    for (uint32_t corner = 0; corner < 8; corner++) {
        vector aside = {corner & 1U ? 1 : -1, corner & 2U ? 1 : -1, corner & 4U ? 1 : -1};
        if (is_inside(add_scaled(point, aside, margin_m)) != inside)
            return false;
    }
    return true;
}
