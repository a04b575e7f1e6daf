#include "cli/summary.h"

#include "cli/report.h"

#include <stdlib.h>

// The caller frees it. NULL, with a count of 0, when memory runs out.
static uint64_t *list_ids(ql_world *world, const char *section, uint32_t *count)
{
    *count = ql_world_list(world, section, NULL, 0);
    uint64_t *ids = calloc((size_t)*count + 1, sizeof *ids);
    *count = ids ? ql_world_list(world, section, ids, *count) : 0;
    return ids;
}

bool summary_make(world_summary *summary, ql_world *world, ql_model_info *contents, ql_error *error)
{
    uint32_t count;
    summary_free(summary);
    summary->paths = list_ids(world, "cameras", &count);
    summary->cameras = calloc((size_t)count + 1, sizeof *summary->cameras);
    *contents = (ql_model_info){.bounds = ql_world_bounds(world), .cameras = summary->cameras};
    if (!summary->paths || !summary->cameras)
        return OUT_OF_MEMORY(error);

    contents->camera_count = count;
    for (uint32_t i = 0; i < count; i++)
        summary->cameras[i] =
            (ql_model_camera){ql_world_name(world, "cameras", summary->paths[i]), "",
                              ql_camera_path_at(world, (ql_camera_path){summary->paths[i]}, 0), QL_NO_NODE};
    return true;
}

static void add_warning(world_summary *summary, const char *model, const char *text)
{
    char **larger = realloc((void *)summary->warnings, (summary->warning_count + 1) * sizeof(char *));
    summary->warnings = larger ? larger : summary->warnings;
    if (larger && asprintf(&larger[summary->warning_count], "%s%s%s", model, model[0] ? ": " : "", text) >= 0)
        summary->warning_count++;
}

static void count_model(world_summary *summary, ql_renderer *renderer, const char *name, ql_model model,
                        ql_model_info *contents)
{
    ql_error error;
    if (!ql_model_wait(renderer, model, &error))
        add_warning(summary, name, error.message);

    const ql_model_info *own = ql_model_describe(renderer, model);
    contents->mesh_count += own->mesh_count;
    contents->material_count += own->material_count;
    contents->texture_count += own->texture_count;
    contents->cluster_count += own->cluster_count;
    contents->triangle_count += own->triangle_count;
    contents->geometry_bytes += own->geometry_bytes;
    contents->texture_bytes += own->texture_bytes;
    for (uint32_t i = 0; i < own->warning_count; i++)
        add_warning(summary, name, own->warnings[i]);
}

void summary_count(world_summary *summary, ql_renderer *renderer, ql_world *world, ql_model_info *contents)
{
    *contents = (ql_model_info){.cameras = contents->cameras,
                                .camera_count = contents->camera_count,
                                .material_count = ql_world_list(world, "materials", NULL, 0),
                                .light_count = ql_world_list(world, "lights", NULL, 0),
                                .cell_count = ql_world_list(world, "cells", NULL, 0)};
    while (summary->warning_count > 0)
        free(summary->warnings[--summary->warning_count]);

    uint32_t count;
    uint64_t *models = list_ids(world, "models", &count);
    for (uint32_t i = 0; i < count; i++)
        count_model(summary, renderer, ql_world_name(world, "models", models[i]), (ql_model){models[i]}, contents);
    free(models);

    uint64_t *objects = list_ids(world, "objects", &contents->node_count);
    for (uint32_t i = 0; i < contents->node_count; i++) {
        ql_model model = ql_object_model(world, (ql_object){objects[i]});
        const ql_model_info *own = model.id ? ql_model_describe(renderer, model) : &(ql_model_info){0};
        contents->instance_count += own->instance_count;
        contents->placed_triangle_count += own->placed_triangle_count;
        contents->light_count += own->light_count;
        contents->cell_count += own->cell_count;
    }
    free(objects);

    contents->bounds = ql_world_bounds(world);
    contents->warnings = (const char *const *)summary->warnings;
    contents->warning_count = summary->warning_count;
}

void summary_free(world_summary *summary)
{
    for (uint32_t i = 0; i < summary->warning_count; i++)
        free(summary->warnings[i]);
    free((void *)summary->warnings);
    free(summary->paths);
    free(summary->cameras);
    *summary = (world_summary){0};
}
