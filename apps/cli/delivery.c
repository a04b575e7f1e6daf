#include "cli/delivery.h"

#include "cli/output.h"

#include <stdlib.h>
#include <string.h>

enum {
    LABEL_DIGITS = 15 // A place may be far from the origin.
};

delivery *delivery_make(parcel finished)
{
    const product_plan *plan = finished.plan;
    delivery made = {.line = finished.line,
                     .first_file = plan->has_video,
                     .file_count = plan->file_count,
                     .held = plan->needed,
                     .labels = finished.labels};
    for (uint32_t i = 0; i < made.held.count; i++) {
        const ql_picture *picture = &finished.pictures[i];
        made.pictures[i] = *picture;
        made.bytes +=
            (size_t)picture->width * picture->height * (picture->bytes ? 4 : picture->channels * sizeof(float));
    }

    delivery *item = malloc(sizeof *item);
    if (!item) {
        delivery_free_contents(&made);
        return NULL;
    }

    *item = made;
    for (uint32_t file = item->first_file; file < item->file_count; file++) {
        char path[PATH_MAX];
        plan_path(plan, file, finished.frame, path);
        item->layers[file] = file < plan->picture_count ? plan->pictures[file].aovs : (aov_list){0};
        item->paths[file] = strdup(path);
        if (!item->paths[file]) {
            delivery_free(item);
            return NULL;
        }
    }
    return item;
}

static const ql_picture *picture_of(const delivery *item, ql_aov aov)
{
    return &item->pictures[aov_place(&item->held, aov)];
}

static bool write_draft(const delivery *item, const aov_list *layers, const draft *file, ql_error *error)
{
    ql_picture pictures[AOV_KINDS];
    for (uint32_t i = 0; i < layers->count; i++)
        pictures[i] = *picture_of(item, layers->items[i]);

    bool is_written = layers->count == 0   ? json_write(item->labels, file->written, LABEL_DIGITS, error)
                      : layers->count == 1 ? ql_picture_save(pictures, file->written, error)
                                           : ql_picture_save_layers(pictures, layers->count, file->written, error);
    if (!is_written)
        draft_rename_in(file, error);
    return is_written;
}

// The last file is taken away first and comes back last, so that even a kill leaves no whole set of mixed ages.
static bool publish(const delivery *item, const draft *drafts, ql_error *error)
{
    for (uint32_t file = item->first_file; file < item->file_count; file++)
        output_set_aside(item->paths[file]);
    if (item->file_count > item->first_file + 1 && !is_special_file(drafts[item->file_count - 1].target))
        remove(drafts[item->file_count - 1].target);

    bool is_done = true;
    for (uint32_t file = item->first_file; is_done && file < item->file_count; file++)
        is_done = draft_publish(&drafts[file], error);
    if (!is_done)
        delivery_settle(item, false);
    return is_done;
}

bool delivery_write(const delivery *item, video *film, ql_error *error)
{
    bool is_done = item->first_file == 0 || video_add(film, picture_of(item, QL_AOV_DISPLAY), error);

    draft drafts[MOST_PICTURES + 1];
    for (uint32_t file = item->first_file; file < item->file_count; file++) {
        draft_name(&drafts[file], item->paths[file]);
        is_done = is_done && write_draft(item, &item->layers[file], &drafts[file], error);
    }

    is_done = is_done && publish(item, drafts, error);
    for (uint32_t file = item->first_file; !is_done && file < item->file_count; file++)
        draft_discard(&drafts[file]);
    return is_done;
}

void delivery_settle(const delivery *item, bool is_kept)
{
    for (uint32_t file = item->first_file; file < item->file_count; file++)
        (is_kept ? output_forget_earlier : output_undo)(item->paths[file]);
}

void delivery_free_contents(delivery *item)
{
    for (uint32_t i = 0; i < item->held.count; i++)
        ql_picture_free(&item->pictures[i]);
    json_decref(item->labels);
    item->labels = NULL;
}

void delivery_free(delivery *item)
{
    delivery_free_contents(item);
    for (uint32_t file = 0; file < item->file_count; file++)
        free(item->paths[file]);
    free(item);
}
