#include "showcase/kit/sketch.h"

#include <assert.h>
#include <stdlib.h>

void sketch_use(model_sketch *sketch, surface_look look, vec3s tint)
{
    sketch_layer *layer = sketch->layers;
    while (layer->look.material.id && layer->look.material.id != look.material.id) {
        layer++;
        assert(layer < sketch->layers + MOST_SKETCH_SURFACES);
    }

    layer->look = look;
    sketch->layer = layer;
    sketch->tint = tint;
}

placement sketch_enter(model_sketch *sketch, placement local)
{
    placement outer = sketch->frame;
    sketch->frame = placement_within(outer, local);
    return outer;
}

void sketch_bind(model_sketch *sketch, int first, int second, float share)
{
    uint8_t weight = first == second ? 0 : (uint8_t)(255 * glm_clamp_zo(share));
    sketch->binding = (joint_binding){{(uint8_t)first, (uint8_t)second}, {(uint8_t)(255 - weight), weight}};
}

// The array with room for one more item, or NULL.
static void *make_room(demo_stage *stage, void *items, size_t item_bytes, uint32_t count, uint32_t *capacity)
{
    if (count < *capacity)
        return items;

    uint32_t grown = 2 * count + 1024;
    items = stage_resize(stage, items, grown * item_bytes);
    if (items)
        *capacity = grown;
    return items;
}

void sketch_point(model_sketch *sketch, vec3s position, float u, float v, vec3s shade)
{
    sketch_layer *layer = sketch->layer;
    sketch_vertex *vertices =
        make_room(sketch->stage, layer->vertices, sizeof *vertices, layer->vertex_count, &layer->vertex_capacity);
    if (!vertices)
        return;

    layer->vertices = vertices;
    vertices[layer->vertex_count++] = (sketch_vertex){
        .position = placement_point(sketch->frame, position),
        .color = glms_vec3_clamp(glms_vec3_mul(sketch->tint, shade), 0, 1),
        .uv = {{u / layer->look.repeat_m, v / layer->look.repeat_m}},
        .binding = sketch->binding,
    };
}

static void add_index(model_sketch *sketch, uint32_t index)
{
    sketch_layer *layer = sketch->layer;
    uint32_t *indices =
        make_room(sketch->stage, layer->indices, sizeof *indices, layer->index_count, &layer->index_capacity);
    if (!indices)
        return;

    layer->indices = indices;
    indices[layer->index_count++] = index;
}

// Normals are weighted by area, so that a narrow bevel bends the light and leaves the faces beside it flat.
void sketch_triangle(model_sketch *sketch, const uint32_t corners[3])
{
    sketch_vertex *vertices = sketch->layer->vertices;
    vec3s first = vertices[corners[0]].position;
    vec3s area =
        glms_vec3_cross(minus(vertices[corners[1]].position, first), minus(vertices[corners[2]].position, first));
    if (glms_vec3_norm2(area) == 0)
        return;

    for (int i = 0; i < 3; i++) {
        vertices[corners[i]].normal = plus(vertices[corners[i]].normal, area);
        add_index(sketch, corners[i]);
    }
}

static void add_cells(model_sketch *sketch, uint32_t columns, uint32_t rows, bool reversed)
{
    uint32_t first = sketch->layer->vertex_count - columns * rows;
    uint32_t across = reversed ? columns : 1;
    uint32_t up = reversed ? 1 : columns;
    for (uint32_t row = 0; row + 1 < rows; row++) {
        for (uint32_t column = 0; column + 1 < columns; column++) {
            uint32_t corner = first + row * columns + column;
            sketch_triangle(sketch, (uint32_t[]){corner, corner + across, corner + across + up});
            sketch_triangle(sketch, (uint32_t[]){corner, corner + across + up, corner + up});
        }
    }
}

void sketch_stitch(model_sketch *sketch, uint32_t columns, uint32_t rows)
{
    if (sketch->stage->error.status != QL_OK)
        return;

    add_cells(sketch, columns, rows, false);
    for (uint32_t row = 1; row <= rows; row++) {
        sketch_vertex *left = &sketch->layer->vertices[sketch->layer->vertex_count - row * columns];
        sketch_vertex *right = left + columns - 1;
        if (glms_vec3_distance(left->position, right->position) < 1e-3f) {
            left->normal = plus(left->normal, right->normal);
            right->normal = left->normal;
            right->position = left->position;
        }
    }
}

void sketch_stitch_foliage(model_sketch *sketch, uint32_t columns, uint32_t rows, vec3s normal)
{
    if (sketch->stage->error.status != QL_OK)
        return;

    add_cells(sketch, columns, rows, false);
    add_cells(sketch, columns, rows, true);
    for (uint32_t back = 1; back <= columns * rows; back++)
        sketch->layer->vertices[sketch->layer->vertex_count - back].normal =
            placement_point((placement){.yaw = sketch->frame.yaw}, normal);
}

void sketch_hook(model_sketch *sketch, vec3s position, float scale)
{
    assert(sketch->hooks.count < MOST_SKETCH_HOOKS);
    sketch->hooks.at[sketch->hooks.count++] = placement_within(sketch->frame, (placement){position, 0, scale});
}

vec3s sketch_normal(const sketch_vertex *vertex)
{
    float length = glms_vec3_norm(vertex->normal);
    return length > 0 ? times(vertex->normal, 1 / length) : xyz(0, 1, 0);
}

static stage_part make_part(demo_stage *stage, const sketch_layer *layer)
{
    size_t count = layer->vertex_count;
    ql_rgba *colors = stage_resize(stage, NULL, count * (sizeof(ql_rgba) + 2 * sizeof(ql_vec3) + sizeof(ql_vec2)));
    if (!colors)
        return (stage_part){0};

    ql_vec3 *positions = (ql_vec3 *)(colors + count);
    ql_vec3 *normals = positions + count;
    ql_vec2 *uvs = (ql_vec2 *)(normals + count);
    for (size_t i = 0; i < count; i++) {
        const sketch_vertex *vertex = &layer->vertices[i];
        colors[i] = (ql_rgba){vertex->color.x, vertex->color.y, vertex->color.z, 1};
        positions[i] = to_ql_vec3(vertex->position);
        normals[i] = to_ql_vec3(sketch_normal(vertex));
        uvs[i] = (ql_vec2){vertex->uv.x, vertex->uv.y};
    }

    ql_mesh_desc desc = {
        .vertex_count = layer->vertex_count,
        .positions = positions,
        .normals = normals,
        .uvs = uvs,
        .colors = colors,
        .index_count = layer->index_count,
        .indices = layer->indices,
    };
    stage_part part = stage_mesh(stage, &desc, layer->look.material);
    free(colors);
    return part;
}

model_prefab sketch_finish(model_sketch *sketch)
{
    model_prefab prefab = {.hooks = sketch->hooks};
    for (int i = 0; i < MOST_SKETCH_SURFACES; i++)
        if (sketch->layers[i].vertex_count > 0)
            prefab.parts[i] = make_part(sketch->stage, &sketch->layers[i]);
    sketch_free(sketch);
    return prefab;
}

void sketch_free(model_sketch *sketch)
{
    for (int i = 0; i < MOST_SKETCH_SURFACES; i++) {
        free(sketch->layers[i].vertices);
        free(sketch->layers[i].indices);
    }
}

void prefab_place(demo_stage *stage, const model_prefab *prefab, placement where)
{
    for (int i = 0; i < MOST_SKETCH_SURFACES; i++)
        stage_place(stage, &prefab->parts[i], where);
}
