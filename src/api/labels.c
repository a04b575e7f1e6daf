// qianli/labels.h
#include "api/checks.h"
#include "frame/views.h"

#include <qianli/labels.h>
#include <qianli/world_file.h>

#include <stdlib.h>

// The values of the setting `aov.id`.
enum {
    BY_OBJECT,
    BY_NODE,
    BY_MATERIAL
};

// A label while its boxes grow.
typedef struct label_draft {
    ql_label label;
    affine world_from_object, object_from_world;
    ql_bounds own_box; // In the object's space.
} label_draft;

typedef struct label_survey {
    ql_world *world;
    uint32_t kind;
    ARRAY(label_draft) drafts;
    index_map by_id;
    uint32_t object; // The one that is being visited.
} label_survey;

// NULL when memory runs out.
static ql_label *label_for(label_survey *survey, uint32_t id)
{
    uint32_t place = map_find(&survey->by_id, id);
    if (place != NO_INDEX)
        return &survey->drafts.items[place].label;

    label_draft blank = {.label = {id, .name = "", .file = "", .left = UINT32_MAX, .top = UINT32_MAX}};
    if (!map_set(&survey->by_id, id, survey->drafts.count) || !ARRAY_PUSH(survey->drafts, blank))
        return NULL;
    return &survey->drafts.items[survey->drafts.count - 1].label;
}

static bool count_pixels(label_survey *survey, const ql_picture *ids)
{
    for (uint32_t y = 0; y < ids->height; y++) {
        const float *row = ids->values + (size_t)y * ids->width;
        for (uint32_t start = 0, end = 1; start < ids->width; start = end++) {
            while (end < ids->width && row[end] == row[start])
                end++;
            if (!(row[start] >= 1 && row[start] <= (float)INT32_MAX))
                continue;

            ql_label *label = label_for(survey, (uint32_t)row[start]);
            if (!label)
                return false;
            label->pixels += end - start;
            label->left = MIN(label->left, start);
            label->right = MAX(label->right, end);
            label->top = MIN(label->top, y);
            label->bottom = y + 1;
        }
    }
    return true;
}

static const library_model *model_of(const label_survey *survey)
{
    uint32_t model = object_at(&survey->world->contents, survey->object)->model;
    return model == NO_INDEX ? NULL : library_model_at(&survey->world->renderer->assets, model);
}

// Names the label after the object that is being visited, and takes that one's axes.
static void adopt(const label_survey *survey, label_draft *draft)
{
    const library_model *model = model_of(survey);
    ql_label *label = &draft->label;
    label->object.id = pool_id(&survey->world->contents.objects, survey->object);
    label->file = model && model->origin ? model->origin->path : "";
    if (survey->kind == BY_OBJECT)
        label->name = ql_world_name(survey->world, "objects", label->object.id);
    else if (survey->kind == BY_NODE && model && label->id <= model->asset.info.node_count)
        label->name = model->asset.info.nodes[label->id - 1].name;

    label->bounds = draft->own_box = bounds_empty();
    draft->world_from_object = object_placement(&survey->world->contents, survey->object);
    if (!affine_invert(&draft->world_from_object, &draft->object_from_world))
        draft->world_from_object = draft->object_from_world = affine_identity();
}

static const char *material_name(const label_survey *survey, uint32_t material)
{
    const library_model *model = model_of(survey);
    for (uint32_t i = 0; model && i < MIN(model->materials.count, model->asset.info.material_count); i++)
        if (model->materials.items[i] == material)
            return model->asset.info.materials[i].name;

    const pool *materials = &survey->world->renderer->assets.materials;
    return ql_world_name(survey->world, "materials", pool_id(materials, material));
}

// As the shaders number it.
static uint32_t id_of_instance(const label_survey *survey, const gpu_instance *row)
{
    const scene *contents = &survey->world->contents;
    if (survey->kind == BY_OBJECT)
        return row->object_number;
    if (survey->kind == BY_MATERIAL)
        return ((const gpu_material *)table_row(&contents->assets->material_table, row->material))->number;
    return row->placement.flags & INSTANCE_SKINNED ? skin_at(&contents->motion, row->node_number)->node + 1
                                                   : row->node_number;
}

static void add_instance(scene *contents, uint32_t instance, void *context)
{
    label_survey *survey = context;
    const gpu_instance *row = instance_at(contents, instance);
    uint32_t place = map_find(&survey->by_id, id_of_instance(survey, row));
    if (place == NO_INDEX || row->placement.flags & (INSTANCE_LAND | INSTANCE_HIDDEN))
        return;

    label_draft *draft = &survey->drafts.items[place];
    if (!draft->label.object.id) {
        adopt(survey, draft);
        if (survey->kind == BY_MATERIAL)
            draft->label.name = material_name(survey, row->material);
    }

    const affine world_from_world = affine_identity();
    ql_bounds in_world = instance_posed_box(contents, row, &world_from_world, true);
    ql_bounds in_object = instance_posed_box(contents, row, &draft->object_from_world, true);
    bounds_add(&draft->label.bounds, &in_world);
    bounds_add(&draft->own_box, &in_object);
    draft->label.has_box = true;
}

static void visit_object(label_survey *survey, uint32_t object, label_draft *own)
{
    scene *contents = &survey->world->contents;
    if (object >= contents->objects.slots.count || !pool_is_live(&contents->objects, object))
        return;

    survey->object = object;
    if (own)
        adopt(survey, own);
    if (!object_at(contents, object)->is_land)
        object_visit_instances(contents, object, add_instance, survey);
}

static void find_owners(label_survey *survey)
{
    scene *contents = &survey->world->contents;
    scene_apply_moves(contents);
    scene_pose_all(contents, NULL);
    for (uint32_t i = 0; survey->kind == BY_OBJECT && i < survey->drafts.count; i++)
        visit_object(survey, survey->drafts.items[i].label.id - 1, &survey->drafts.items[i]);
    for (uint32_t i = 0; survey->kind != BY_OBJECT && i < contents->objects.slots.count; i++)
        visit_object(survey, i, NULL);
}

static ql_label finish(const label_draft *draft)
{
    ql_label label = draft->label;
    if (!label.has_box)
        label.bounds = (ql_bounds){0};
    for (uint32_t i = 0; label.has_box && i < COUNT_OF(label.corners); i++)
        label.corners[i] = affine_apply(&draft->world_from_object, bounds_corner(&draft->own_box, i));
    return label;
}

static int compare_ids(const void *first, const void *second)
{
    uint32_t one = ((const ql_label *)first)->id;
    uint32_t other = ((const ql_label *)second)->id;
    return (one > other) - (one < other);
}

static ql_vec3 public_vector(float3 vector)
{
    return (ql_vec3){vector.x, vector.y, vector.z};
}

bool ql_view_label(ql_view *view, const ql_picture *ids, ql_labels *labels, ql_error *error)
{
    if (!NEED(labels, error))
        return false;

    *labels = (ql_labels){0};
    if (!NEED(view, error) || !NEED(ids, error))
        return false;
    if (ids->aov != QL_AOV_ID || !ids->values || ids->width != view->size.x || ids->height != view->size.y)
        return fail(error, QL_ERROR_ARGUMENT, "ql_view_label: `ids` is not a QL_AOV_ID picture of the view's size");

    label_survey survey = {.world = view->world, .kind = view->settings.aov.id};
    ql_label *items = count_pixels(&survey, ids) ? memory_zeroed(survey.drafts.count + 1, sizeof *items) : NULL;
    if (items) {
        find_owners(&survey);
        for (uint32_t i = 0; i < survey.drafts.count; i++)
            items[i] = finish(&survey.drafts.items[i]);
        qsort(items, survey.drafts.count, sizeof *items, compare_ids);

        view_shape shape = view_shape_of(view);
        *labels = (ql_labels){shape.position,
                              public_vector(shape.right),
                              public_vector(shape.down),
                              public_vector(shape.forward),
                              shape.focal_px,
                              shape.orthographic,
                              items,
                              survey.drafts.count};
    }

    ARRAY_FREE(survey.drafts);
    map_free(&survey.by_id);
    return items || fail_memory(error);
}

void ql_labels_free(ql_labels *labels)
{
    if (labels) {
        memory_free(labels->items);
        *labels = (ql_labels){0};
    }
}
