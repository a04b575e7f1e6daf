// qianli info
#include "cli/commands.h"
#include "cli/import.h"
#include "cli/output.h"
#include "cli/report.h"
#include "cli/session.h"

#include <inttypes.h>
#include <jansson.h>

// The kinds of scene that have a figure.
enum {
    IN_DEMOS = 1,
    IN_MODELS = 2,
    IN_WORLDS = 4,
    IN_FILES = IN_MODELS | IN_WORLDS,
    IN_ALL = IN_DEMOS | IN_FILES,
};

typedef struct figure {
    const char *key;
    const char *label;
    uint64_t value;
    int scenes;
} figure;

static bool has_bounds(const ql_model_info *info)
{
    return info->bounds.min.x <= info->bounds.max.x;
}

static void print_line(const char *label, const char *text)
{
    printf("%-18s", label);
    print_plain(stdout, text);
    putchar('\n');
}

static void print_text(const ql_model_info *info, const figure *figures, size_t figure_count)
{
    for (size_t i = 0; i < figure_count; i++)
        printf("%-18s%" PRIu64 "\n", figures[i].label, figures[i].value);

    ql_bounds box = info->bounds;
    if (has_bounds(info))
        printf("%-18s%g,%g,%g to %g,%g,%g m\n", "Bounds", box.min.x, box.min.y, box.min.z, box.max.x, box.max.y,
               box.max.z);

    for (uint32_t i = 0; i < info->camera_count; i++) {
        const char *name = camera_label(&info->cameras[i]);
        print_line("Camera", name[0] ? name : "(no name)");
    }
    for (uint32_t i = 0; i < info->clip_count; i++)
        print_line("Animation", info->clips[i].name[0] ? info->clips[i].name : "(no name)");
    for (uint32_t i = 0; i < info->portal_count; i++) {
        const ql_model_portal *portal = &info->portals[i];
        print_line(portal->closed ? "Closed portal" : "Open portal", portal->name[0] ? portal->name : "(no name)");
    }
    for (uint32_t i = 0; i < info->extension_count; i++)
        print_line("Extension", info->extensions[i]);
    for (uint32_t i = 0; i < info->warning_count; i++)
        print_line("Warning", info->warnings[i]);

    char note[DIM_NOTE_BYTES];
    if (dim_emission_note(info, note))
        print_line("Warning", note);
}

static json_t *strings_json(const char *const *strings, uint32_t count)
{
    json_t *array = json_array();
    for (uint32_t i = 0; i < count; i++)
        json_array_append_new(array, json_string(strings[i]));
    return array;
}

static json_t *cameras_json(const ql_model_info *info)
{
    json_t *array = json_array();
    for (uint32_t i = 0; i < info->camera_count; i++) {
        const ql_model_camera *entry = &info->cameras[i];
        json_array_append_new(array,
                              json_pack("{ss ss so sf sf}", "name", entry->name, "node", entry->node_name, "position",
                                        point_json(entry->camera.position), "fov_degrees", entry->camera.fov_degrees,
                                        "ortho_height_m", entry->camera.ortho_height_m));
    }
    return array;
}

static json_t *clips_json(const ql_model_info *info)
{
    json_t *array = json_array();
    for (uint32_t i = 0; i < info->clip_count; i++)
        json_array_append_new(
            array, json_pack("{ss sf}", "name", info->clips[i].name, "duration_s", info->clips[i].duration_s));
    return array;
}

static json_t *portals_json(const ql_model_info *info)
{
    json_t *array = json_array();
    for (uint32_t i = 0; i < info->portal_count; i++)
        json_array_append_new(array,
                              json_pack("{ss sb}", "name", info->portals[i].name, "open", !info->portals[i].closed));
    return array;
}

static void print_json(const ql_model_info *info, const figure *figures, size_t figure_count)
{
    json_t *root = json_object();
    for (size_t i = 0; i < figure_count; i++)
        json_object_set_new(root, figures[i].key, json_integer((json_int_t)figures[i].value));

    json_t *bounds = json_null();
    if (has_bounds(info))
        bounds = json_pack("{so so}", "min", point_json(info->bounds.min), "max", point_json(info->bounds.max));
    json_object_set_new(root, "bounds", bounds);
    json_object_set_new(root, "cameras", cameras_json(info));
    json_object_set_new(root, "animations", clips_json(info));
    json_object_set_new(root, "portal_nodes", portals_json(info));
    json_object_set_new(root, "extensions", strings_json(info->extensions, info->extension_count));
    char note[DIM_NOTE_BYTES];
    json_t *warnings = strings_json(info->warnings, info->warning_count);
    if (dim_emission_note(info, note))
        json_array_append_new(warnings, json_string(note));
    json_object_set_new(root, "warnings", warnings);

    json_dumpf(root, stdout, JSON_INDENT(2) | JSON_REAL_PRECISION(10));
    putchar('\n');
    json_decref(root);
}

static void print_info(const ql_model_info *info, int scene, bool as_json)
{
    figure figures[] = {
        {"nodes", "Nodes", info->node_count, IN_MODELS},
        {"objects", "Objects", info->node_count, IN_WORLDS},
        {"meshes", "Meshes", info->mesh_count, IN_ALL},
        {"instances", "Instances", info->instance_count, IN_ALL},
        {"materials", "Materials", info->material_count, IN_ALL},
        {"textures", "Textures", info->texture_count, IN_ALL},
        {"lights", "Lights", info->light_count, IN_ALL},
        {"cells", "Cells", info->cell_count, IN_FILES},
        {"portals", "Portals", info->portal_count, IN_MODELS},
        {"triangles", "Triangles", info->triangle_count, IN_ALL},
        {"placed_triangles", "Placed triangles", info->placed_triangle_count, IN_ALL},
        {"clusters", "Clusters", info->cluster_count, IN_FILES},
        {"geometry_bytes", "Geometry bytes", info->geometry_bytes, IN_FILES},
        {"texture_bytes", "Texture bytes", info->texture_bytes, IN_FILES},
    };
    size_t count = 0;
    for (size_t i = 0; i < sizeof figures / sizeof figures[0]; i++)
        if (figures[i].scenes & scene)
            figures[count++] = figures[i];

    if (as_json)
        print_json(info, figures, count);
    else
        print_text(info, figures, count);
}

// A demo or a world is made by calls to a renderer, so it has to be built to be counted.
static bool describe_built(const command_options *options, ql_error *error)
{
    render_session session;
    bool done = session_open(&session, options, error);
    if (done && !session.demo)
        summary_count(&session.summary, session.renderer, session.world, &session.contents);
    if (done)
        print_info(&session.contents, session.demo ? IN_DEMOS : IN_WORLDS, options->json);

    session_close(&session);
    return done;
}

bool command_info(const command_options *options, ql_error *error)
{
    if (scene_is_demo(options->scene) || scene_is_world(options->scene))
        return describe_built(options, error);

    ql_renderer_desc desc = import_desc(options);
    ql_model_info *info = ql_model_inspect(options->scene, &desc, error);
    if (!info)
        return false;

    print_info(info, IN_MODELS, options->json);
    ql_model_info_free(info);
    return true;
}
