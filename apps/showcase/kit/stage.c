#include "showcase/kit/stage.h"

#include <assert.h>
#include <stdlib.h>

static bool has_failed(const demo_stage *stage)
{
    return stage->error.status != QL_OK;
}

static float scale_of(placement where)
{
    return where.scale > 0 ? where.scale : 1;
}

vec3s placement_point(placement where, vec3s local)
{
    return plus(where.position, times(glms_vec3_rotate(local, where.yaw, xyz(0, 1, 0)), scale_of(where)));
}

placement placement_within(placement where, placement local)
{
    return (placement){placement_point(where, local.position), where.yaw + local.yaw,
                       scale_of(where) * scale_of(local)};
}

void *stage_resize(demo_stage *stage, void *memory, size_t bytes)
{
    void *resized = has_failed(stage) ? NULL : realloc(memory, bytes);
    if (!resized && !has_failed(stage))
        stage->error = (ql_error){QL_ERROR_MEMORY, "Out of memory while building the demo."};
    return resized;
}

void stage_set(demo_stage *stage, const char *key, const char *value)
{
    if (!has_failed(stage))
        ql_world_set(stage->world, key, value, &stage->error);
}

ql_texture stage_texture(demo_stage *stage, const ql_texture_desc *desc)
{
    stage->contents.texture_count++;
    return has_failed(stage) ? (ql_texture){0} : ql_texture_create(stage->renderer, desc, &stage->error);
}

ql_material stage_material(demo_stage *stage, const ql_material_desc *desc)
{
    stage->contents.material_count++;
    return has_failed(stage) ? (ql_material){0} : ql_material_create(stage->renderer, desc, &stage->error);
}

ql_light stage_light(demo_stage *stage, const ql_light_desc *desc)
{
    stage->contents.light_count++;
    ql_light_desc placed = *desc;
    if (stage->parent.id)
        placed.position = to_ql_point(placement_point(
            stage->berth, xyz((float)desc->position.x, (float)desc->position.y, (float)desc->position.z)));
    return has_failed(stage) ? (ql_light){0} : ql_light_create(stage->world, &placed);
}

ql_object stage_water(demo_stage *stage, const ql_water_desc *desc)
{
    if (has_failed(stage))
        return (ql_object){0};

    assert(stage->waters.count < MOST_WATERS);
    return stage->waters.items[stage->waters.count++] = ql_water_create(stage->world, desc, &stage->error);
}

void stage_decal(demo_stage *stage, const ql_decal_desc *desc)
{
    if (!has_failed(stage))
        ql_decal_create(stage->world, desc);
}

void stage_emitter(demo_stage *stage, const ql_emitter_desc *desc)
{
    ql_emitter_desc seeded = *desc;
    seeded.seed = stage->emitter_count++;
    if (!has_failed(stage))
        ql_emitter_create(stage->world, &seeded);
}

void stage_edit(demo_stage *stage, const ql_edit_desc *desc)
{
    if (!has_failed(stage))
        ql_terrain_edit(stage->world, stage->terrain, desc, &stage->error);
}

void stage_scatter(demo_stage *stage, ql_scatter_desc desc)
{
    desc.ground = stage->terrain;
    if (!has_failed(stage))
        ql_scatter_create(stage->world, &desc, &stage->error);
}

void stage_grass(demo_stage *stage, ql_grass_desc desc)
{
    desc.ground = stage->terrain;
    if (!has_failed(stage))
        ql_grass_create(stage->world, &desc, &stage->error);
}

stage_part stage_mesh(demo_stage *stage, const ql_mesh_desc *desc, ql_material material)
{
    if (has_failed(stage) || desc->index_count == 0)
        return (stage_part){0};

    ql_mesh_desc with_material = *desc;
    with_material.material = material;
    stage_part part = {
        .mesh = ql_mesh_create(stage->renderer, &with_material, &stage->error),
        .material = material,
        .triangle_count = desc->index_count / 3,
    };
    stage->contents.mesh_count++;
    stage->contents.triangle_count += part.triangle_count;
    return part;
}

ql_transform placement_transform(placement where)
{
    float scale = scale_of(where);
    return (ql_transform){
        to_ql_point(where.position), ql_quat_from_axis((ql_vec3){0, 1, 0}, glm_deg(where.yaw)), {scale, scale, scale}};
}

ql_object stage_place(demo_stage *stage, const stage_part *part, placement where)
{
    if (has_failed(stage) || !part->mesh.id)
        return (ql_object){0};

    ql_object_desc desc = {
        .mesh = part->mesh,
        .material = part->material,
        .parent = stage->parent,
        .transform = placement_transform(where),
        .no_shadow = part->no_shadow,
    };
    stage->contents.instance_count++;
    stage->contents.placed_triangle_count += part->triangle_count;
    return ql_object_create(stage->world, &desc);
}
