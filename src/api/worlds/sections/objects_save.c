// Saves a world's objects. Those that differ only in their places, and that nothing names, share one entry.
#include "api/worlds/sections/objects.h"

enum {
    LEAST_COPIES = 3
};

// Chained from its first object through `next`.
typedef struct object_group {
    uint32_t first, last, count;
} object_group;

typedef struct object_groups {
    ARRAY(object_group) groups;
    index_map by_entry;
    uint32_t *next;
} object_groups;

// NULL, with an omission, unless its name alone finds it.
static const char *node_name(world_saver *saver, const library_model *model, node_mark mark)
{
    uint32_t node = model_follow_mark(&model->asset, &mark);
    const char *name = node == QL_NO_NODE ? "" : model->asset.info.nodes[node].name;
    if (name[0] && model_find_node(&model->asset, name) == node)
        return name;

    saver_omit(saver, "it uses a node that is gone, has no name, or shares its name");
    return NULL;
}

// Each clip is saved as it stands, with any fade finished.
static void describe_clips(world_saver *saver, const object_motion *motion, object_entry *entry)
{
    const scene *contents = &saver->world->contents;
    ql_play_desc *clips = saver_allocate(saver, QL_ANIMATION_LAYERS, sizeof *clips);
    for (uint32_t layer = 0; clips && layer < QL_ANIMATION_LAYERS; layer++) {
        const clip_track *track = motion_track(motion, layer);
        if (!track)
            continue;

        ql_play_desc *desc = &clips[entry->play_count++];
        *desc = track->desc;
        desc->model.id = pool_id(&contents->assets->models, track->source);
        desc->start_s = track_start_for(track, contents->time_s);
        entry->play = clips;
    }
    entry->keeps_volume = motion->keeps_volume;
}

// An entry for each, after the edits that `nodes` holds.
static void describe_morphs(world_saver *saver, const library_model *model, const object_motion *motion,
                            node_entry *nodes, uint32_t *count)
{
    for (const morph_edit *edit = motion->morphs.items; edit < motion->morphs.items + motion->morphs.count; edit++) {
        morph_entry *morph = saver_allocate(saver, 1, sizeof *morph);
        const char *name = node_name(saver, model, edit->mark);
        if (morph && name) {
            *morph = (morph_entry){edit->target, edit->weight};
            nodes[(*count)++] = (node_entry){name, blank_node.transform, .morphs = morph, 1};
        }
    }
}

static void describe_rig(world_saver *saver, const library_model *model, const object_rig *rig, object_entry *entry)
{
    uint32_t variant = model_find_variant(&model->asset, rig->variant_key);
    if (variant != NO_INDEX)
        entry->variant = model->asset.info.variants[variant];
    else if (rig->variant_key)
        saver_omit(saver, "its model has not loaded, or lacks its variant");

    uint32_t most_nodes = rig->edits.count + (rig->motion ? rig->motion->morphs.count : 0);
    node_entry *nodes = most_nodes ? saver_allocate(saver, most_nodes, sizeof *nodes) : NULL;
    entry->nodes = nodes;
    for (const node_edit *edit = rig->edits.items; nodes && edit < rig->edits.items + rig->edits.count; edit++) {
        const char *name = edit->is_moved || edit->is_hidden ? node_name(saver, model, edit->mark) : NULL;
        if (!name)
            continue;

        // Zeros would mean the model's own.
        ql_transform moved = edit->transform;
        moved.rotation.w +=
            moved.rotation.x == 0 && moved.rotation.y == 0 && moved.rotation.z == 0 && moved.rotation.w == 0;
        moved.scale = glms_vec3_eq(float3_from(moved.scale), 0) ? (ql_vec3){1, 1, 1} : moved.scale;
        nodes[entry->node_count++] =
            (node_entry){name, edit->is_moved ? moved : blank_node.transform, .hidden = edit->is_hidden};
    }
    if (rig->motion && nodes)
        describe_morphs(saver, model, rig->motion, nodes, &entry->node_count);
    if (rig->motion)
        describe_clips(saver, rig->motion, entry);
}

static bool shines_alike(const ql_light_desc *first, const ql_light_desc *second)
{
    return first->kind == second->kind && first->intensity == second->intensity && first->range_m == second->range_m &&
           first->color.r == second->color.r && first->color.g == second->color.g &&
           first->color.b == second->color.b && first->inner_cone_degrees == second->inner_cone_degrees &&
           first->outer_cone_degrees == second->outer_cone_degrees && first->no_shadow == second->no_shadow &&
           first->source_radius_m == second->source_radius_m &&
           first->source_radius_degrees == second->source_radius_degrees &&
           first->temperature_k == second->temperature_k;
}

static void check_fittings(world_saver *saver, const scene_object *object, const asset_model *model)
{
    const scene *contents = &saver->world->contents;
    const ql_model_light *light = model->info.lights;
    for (uint32_t at = object->first_light; at != NO_INDEX; at = scene_light_at(contents, at)->next, light++)
        if (!shines_alike(&scene_light_at(contents, at)->given, &light->light))
            saver_omit(saver, "the host has changed its model's light \"%.200s\"", light->name);

    const zone_source *source = model->zones;
    for (uint32_t at = object->first_zone; at != NO_INDEX; at = zone_at(&contents->zones, at)->next, source++)
        if (source->is_portal && zone_at(&contents->zones, at)->is_open != source->is_open)
            saver_omit(saver, "the host has opened or closed its model's portal \"%.200s\"", source->name);
}

static void describe_look(const scene *contents, uint32_t index, object_entry *entry)
{
    const gpu_look *look = scene_look(contents, index);
    entry->tint = rgb_from(look->tint);
    entry->emission = rgb_from(look->emission);
    memcpy(entry->parameters, look->parameters, sizeof entry->parameters);
    if (look->outline == 0)
        return;

    outline_style style = contents->outlines.items[look->outline - 1].style;
    float color[4];
    for (uint32_t i = 0; i < 4; i++)
        color[i] = (float)(style.color >> 8 * i & 0xffU) / 255;
    entry->outline = (ql_outline){{color[0], color[1], color[2], color[3]}, style.width, style.hidden};
}

// A file would give a copy of the material, which no part of the model has.
static bool check_only(world_saver *saver, uint32_t index, ql_material only, const char *what)
{
    const scene *contents = &saver->world->contents;
    const scene_object *object = object_at(contents, index);
    const library_model *model = object_model(contents, object);
    uint32_t material = pool_find(&contents->assets->materials, only.id);
    for (uint32_t i = 0; model && material != object->material && i < model->materials.count; i++) {
        if (model->materials.items[i] == material) {
            saver_omit(saver, "its %s is only on one of its model's own materials", what);
            return false;
        }
    }
    return true;
}

static void describe_fur(world_saver *saver, uint32_t index, object_entry *entry)
{
    const ql_fur_desc *fur = coats_find(&saver->world->coats, pool_id(&saver->world->contents.objects, index));
    entry->fur.is_given = fur && check_only(saver, index, fur->only, "fur");
    if (!entry->fur.is_given)
        return;

    // A map that the host has destroyed has a stale id, but the coat keeps it in its slot.
    ql_fur_desc *saved = &entry->fur.value;
    *saved = *fur;
    ql_texture *const maps[] = {&saved->length_texture, &saved->density_texture, &saved->comb_texture};
    for (size_t i = 0; i < COUNT_OF(maps); i++)
        maps[i]->id = pool_id(&saver->renderer->assets.textures, (uint32_t)maps[i]->id - 1);
}

static void describe_cloth(world_saver *saver, uint32_t index, object_entry *entry)
{
    const scene *contents = &saver->world->contents;
    const ql_cloth_desc *cloth = cloths_find(contents, pool_id(&contents->objects, index));
    entry->cloth.is_given = cloth && check_only(saver, index, cloth->only, "cloth");
    if (entry->cloth.is_given)
        entry->cloth.value = *cloth;
}

bool describe_object(world_saver *saver, uint32_t index, void *entry)
{
    const scene *contents = &saver->world->contents;
    const library *assets = contents->assets;
    const scene_object *object = object_at(contents, index);
    const library_model *model = object_model(contents, object);
    uint32_t mesh =
        model || object->first_instance == NO_INDEX ? NO_INDEX : instance_at(contents, object->first_instance)->mesh;
    uint32_t parent = object_parent(contents, index);

    object_entry *result = entry;
    ql_object_desc *desc = &result->desc;
    desc->model.id = pool_id(&assets->models, object->model);
    desc->mesh.id = pool_id(&assets->meshes, mesh);
    desc->material.id = object->material == assets->plain_material ? 0 : pool_id(&assets->materials, object->material);
    desc->parent.id =
        parent != NO_INDEX && has_own_section(object_at(contents, parent)) ? 0 : pool_id(&contents->objects, parent);
    result->parts_plants_m = wind_pusher_radius_m(contents, index);
    result->stirs_water_m = waters_stirrer_radius_m(&saver->world->waters, pool_id(&contents->objects, index));
    const ql_print_desc *prints = prints_walker_desc(&saver->world->weather.prints, pool_id(&contents->objects, index));
    result->leaves_prints = prints != NULL;
    result->prints = prints ? *prints : (ql_print_desc){0};
    describe_fur(saver, index, result);
    describe_cloth(saver, index, result);
    result->sheds_weather = object->sheds_weather;
    desc->transform = object->transform;
    desc->layers = object->layers;
    desc->hidden = object->is_hidden;
    desc->no_shadow = !object->shadows.casts;
    desc->ignores_shadows = !object->shadows.receives;
    describe_look(contents, index, result);

    const library_model *above = parent == NO_INDEX ? NULL : object_model(contents, object_at(contents, parent));
    if (above && family_of(contents, index)->mark.key)
        result->parent_node = node_name(saver, above, family_of(contents, index)->mark);
    if (model && object->rig != NO_INDEX)
        describe_rig(saver, model, object_rig_of(contents, object), result);
    if (model)
        check_fittings(saver, object, &model->asset);
    return true;
}

static bool add_to_groups(world_saver *saver, object_groups *all, uint32_t index)
{
    object_entry entry;
    saver_describe(saver, index, &entry);
    if (entry.parent_node || entry.node_count > 0 || entry.play_count > 0 || entry.cloth.is_given ||
        saver_is_labelled(saver, index) || object_first_child(&saver->world->contents, index) != NO_INDEX) {
        saver_put(saver, index, &entry);
        return true;
    }

    memset(&entry.desc.transform, 0, sizeof entry.desc.transform);
    uint64_t key = XXH3_64bits(&entry, sizeof entry);
    uint32_t place = map_find(&all->by_entry, key);
    if (place >= all->groups.count)
        return map_set(&all->by_entry, key, all->groups.count) &&
               ARRAY_PUSH(all->groups, (object_group){index, index, 1});

    object_group *group = &all->groups.items[place];
    all->next[group->last] = index;
    *group = (object_group){group->first, index, group->count + 1};
    return true;
}

static bool put_group(world_saver *saver, const object_groups *all, object_group group)
{
    ql_transform *places = memory_zeroed(group.count, sizeof *places);
    for (uint32_t i = 0, at = group.first; places && i < group.count; i++, at = all->next[at])
        places[i] = object_at(&saver->world->contents, at)->transform;

    // Its omissions have been counted.
    object_entry entry;
    saver->is_repeating = true;
    saver_describe(saver, group.first, &entry);
    saver->is_repeating = false;
    bool is_list = group.count >= LEAST_COPIES;
    for (uint32_t i = 0; places && i < (is_list ? 1 : group.count); i++) {
        entry.desc.transform = is_list ? (ql_transform){0} : places[i];
        entry.at = is_list ? (transform_list){places, group.count} : (transform_list){0};
        saver_put(saver, NO_INDEX, &entry);
    }
    memory_free(places);
    return places != NULL;
}

// Parents come before their children, so that loading never has to look ahead.
void save_objects(world_saver *saver)
{
    scene *contents = &saver->world->contents;
    scene_apply_moves(contents);

    object_groups all = {.next = memory_zeroed((size_t)contents->objects.slots.count + 1, sizeof(uint32_t))};
    bool has_room = all.next != NULL;
    bool has_users = false;
    for (uint32_t root = 0; has_room && root < contents->objects.slots.count; root++) {
        bool is_root = pool_is_live(&contents->objects, root) && object_parent(contents, root) == NO_INDEX;
        for (uint32_t at = root; is_root && has_room && at != NO_INDEX; at = object_next_within(contents, root, at)) {
            has_room = has_own_section(object_at(contents, at)) || add_to_groups(saver, &all, at);
            has_users |= object_at(contents, at)->user.number != 0;
        }
    }
    for (uint32_t i = 0; has_room && i < all.groups.count; i++)
        has_room = put_group(saver, &all, all.groups.items[i]);

    if (has_users && saver->writer.file)
        log_message(&saver->renderer->log, QL_LOG_WARNING, "a world file holds no `user` values; use names or extras");
    saver->lacks_memory |= !has_room;
    memory_free(all.next);
    map_free(&all.by_entry);
    ARRAY_FREE(all.groups);
}
