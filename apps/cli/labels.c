#include "cli/labels.h"

#include "cli/output.h"
#include "cli/report.h"

#include <string.h>

enum {
    LABELS_VERSION = 1
};

// A file's name may be in any encoding, which JSON cannot hold.
static json_t *text_json(const char *text)
{
    json_t *json = json_string(text);
    if (json)
        return json;

    char plain[PATH_MAX];
    snprintf(plain, sizeof plain, "%s", text);
    for (char *at = plain; *at; at++)
        *at = (char)((unsigned char)*at < 0x80 ? *at : '?');
    return json_string(plain);
}

static json_t *matrix_json(double (*rows)[4], int row_count, int column_count)
{
    json_t *matrix = json_array();
    for (int i = 0; i < row_count; i++) {
        json_t *row = json_array();
        for (int j = 0; j < column_count; j++)
            json_array_append_new(row, json_real(rows[i][j] + 0.0)); // Adding zero turns -0 into 0.
        json_array_append_new(matrix, row);
    }
    return matrix;
}

static json_t *camera_json(const ql_labels *labels, const ql_picture *ids)
{
    ql_point eye = labels->position;
    const ql_vec3 axes[] = {labels->right, labels->down, labels->forward};
    double camera_from_world[4][4] = {[3][3] = 1};
    double world_from_camera[4][4] = {[0][3] = eye.x, [1][3] = eye.y, [2][3] = eye.z, [3][3] = 1};
    for (int i = 0; i < 3; i++) {
        const double axis[] = {axes[i].x, axes[i].y, axes[i].z};
        for (int j = 0; j < 3; j++)
            camera_from_world[i][j] = world_from_camera[j][i] = axis[j];
        camera_from_world[i][3] = -(axis[0] * eye.x + axis[1] * eye.y + axis[2] * eye.z);
    }

    // An orthographic camera has a constant where the other has depth.
    double focal = labels->focal_px;
    double intrinsics[3][4] = {{focal, 0, ids->width / 2.0}, {0, focal, ids->height / 2.0}, {0, 0, 1}};
    const double *divisor = camera_from_world[labels->is_orthographic ? 3 : 2];
    double pixel_from_world[3][4];
    for (int i = 0; i < 3; i++)
        for (int j = 0; j < 4; j++)
            pixel_from_world[i][j] = (i < 2 ? focal * camera_from_world[i][j] : 0) + intrinsics[i][2] * divisor[j];

    return json_pack("{ss so so so so so}", "projection", labels->is_orthographic ? "orthographic" : "perspective",
                     "position", point_json(eye), "intrinsics", matrix_json(intrinsics, 3, 3), "world_from_camera",
                     matrix_json(world_from_camera, 4, 4), "camera_from_world", matrix_json(camera_from_world, 4, 4),
                     "pixel_from_world", matrix_json(pixel_from_world, 3, 4));
}

// NULL if they have none.
static json_t *class_in(const char *extras)
{
    json_t *all = extras[0] ? json_loads(extras, 0, NULL) : NULL;
    json_t *found = json_incref(json_object_get(all, "class"));
    json_decref(all);
    return found;
}

// The nearest that is given: by the node or the material, the object, the command, or the model's scene.
static json_t *class_json(const render_session *session, const command_options *options, const char *kind,
                          const ql_label *label)
{
    ql_model model = label->object.id ? ql_object_model(session->world, label->object) : (ql_model){0};
    const ql_model_info *info = model.id ? ql_model_describe(session->renderer, model) : NULL;

    json_t *found = NULL;
    if (info && strcmp(kind, "node") == 0 && label->id <= info->node_count)
        found = class_in(info->nodes[label->id - 1].extras);
    if (info && strcmp(kind, "material") == 0 && label->id <= info->material_count)
        found = class_in(info->materials[label->id - 1].extras);
    if (!found && label->object.id)
        found = class_in(ql_world_extras(session->world, "objects", label->object.id));
    if (!found && options->class_name)
        found = text_json(options->class_name);
    if (!found && info)
        found = class_in(info->extras);
    return found ? found : json_null();
}

static json_t *box_json(const ql_label *label)
{
    if (!label->has_box)
        return json_null();

    json_t *corners = json_array();
    for (size_t i = 0; i < sizeof label->corners / sizeof label->corners[0]; i++)
        json_array_append_new(corners, point_json(label->corners[i]));
    return json_pack("{so so so}", "min", point_json(label->bounds.min), "max", point_json(label->bounds.max),
                     "corners", corners);
}

json_t *labels_json(const render_session *session, ql_view *view, const product_plan *plan, uint32_t frame,
                    const ql_picture *ids, ql_error *error)
{
    const command_options *options = plan->options;
    char kind[16];
    ql_labels labels;
    if (!ql_view_get(view, "aov.id", kind, sizeof kind, error) || !ql_view_label(view, ids, &labels, error))
        return NULL;

    json_t *items = json_array();
    for (const ql_label *label = labels.items; label < labels.items + labels.count; label++)
        json_array_append_new(items, json_pack("{sI so so so sI s[IIII] so}", "id", (json_int_t)label->id, "name",
                                               text_json(label->name), "file", text_json(label->file), "class",
                                               class_json(session, options, kind, label), "pixels",
                                               (json_int_t)label->pixels, "box_2d", (json_int_t)label->left,
                                               (json_int_t)label->top, (json_int_t)label->right,
                                               (json_int_t)label->bottom, "box_3d", box_json(label)));

    char path[PATH_MAX];
    plan_path(plan, 0, frame, path);
    json_t *root = json_pack("{si so sI sI sf so ss so}", "version", LABELS_VERSION, "picture",
                             text_json(basename(path)), "width", (json_int_t)ids->width, "height",
                             (json_int_t)ids->height, "time_s", session_frame_time_s(session, frame), "camera",
                             camera_json(&labels, ids), "ids_by", kind, "ids", items);
    bool is_whole = root && json_array_size(items) == labels.count;
    ql_labels_free(&labels);
    if (is_whole)
        return root;

    json_decref(root);
    describe_failure(error, QL_ERROR_MEMORY, "%s: out of memory for its labels.", path);
    return NULL;
}
