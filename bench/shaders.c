// Times a field of boulders that share out some number of users' shaders.
#include "rig.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const char usage[] = "usage: bench_shaders [OPTIONS]\n"
                            "  -n SHADERS    Default 16. With 0, the materials have none\n"
                            "  -k KIND       paint (default), move or cut\n" RIG_USAGE;

enum {
    SIDE = 32, // Of the field, in boulders.
    TRIANGLES = 5000,
};

static const ql_point eye = {0, 10, 0};
static const double pitch = 0.8;

// Each shader gets a number of its own before the text, so that no two share a pipeline.
static const char *const kinds[][2] = {
    {"paint", "void ql_shade_surface(inout ql_surface s) { s.base_color *= 0.6 + 0.4 * sin(s.position * 3 + seed); }"},
    {"move",
     "vec3 ql_move_vertex(ql_vertex v) { return v.mesh_normal * 0.1 * sin(3 * v.position.y + v.time_s + seed); }"},
    {"cut", "void ql_shade_surface(inout ql_surface s) { s.alpha = 1 + sin(9 * s.position.y + seed); }"},
};

static ql_material make_material(bench_rig *rig, const char *function, int seed)
{
    char text[512];
    snprintf(text, sizeof text, "const float seed = %d;\n%s", seed, function ? function : "");
    ql_material material = ql_material_create(rig->renderer, NULL, &rig->error);
    if (function) {
        ql_shader shader = ql_shader_create(rig->renderer, &(ql_shader_desc){.text = text}, &rig->error);
        ql_material_set_shader(rig->renderer, material,
                               &(ql_material_shader_desc){shader, .reach = 0.1f, .wavelength = 2});
    }
    return material;
}

static bool fill_field(bench_rig *rig, const char *function, int count, uint32_t *in_view)
{
    ql_mesh boulder = rig_boulder(rig, TRIANGLES);
    for (int first = 0; first < count; first++) {
        ql_object_desc desc = {.mesh = boulder, .material = make_material(rig, function, first)};
        for (int i = first; i < SIDE * SIDE; i += count) {
            int row = i / SIDE;
            desc.transform.position = (ql_point){2.0 * (i % SIDE) - SIDE, 0, -2.0 * row};
            ql_object_create(rig->world, &desc);
            *in_view += rig_sees(eye, pitch, desc.transform.position, 1);
        }
    }
    return ql_renderer_check(rig->renderer, &rig->error);
}

static void aim(void *context)
{
    const bench_rig *rig = context;
    ql_world_set_time(rig->world, rig->time_s);
    rig_aim(rig, eye, pitch);
}

int main(int argc, char **argv)
{
    bench_rig rig;
    long count = 16;
    const char *function = kinds[0][1];
    bool done = rig_open(&rig);
    for (int letter; done && (letter = getopt(argc, argv, "n:k:" RIG_OPTIONS)) != -1;) {
        if (letter == 'n') {
            count = strtol(optarg, NULL, 10);
        } else if (letter == 'k') {
            function = NULL;
            for (size_t i = 0; i < sizeof kinds / sizeof kinds[0]; i++)
                function = strcmp(optarg, kinds[i][0]) == 0 ? kinds[i][1] : function;
        }
        bool is_own = (letter == 'n' || letter == 'k') && function && count >= 0 && count <= QL_MOST_SHADERS;
        done = is_own || rig_read_option(&rig, letter, usage);
    }

    uint32_t in_view = 0;
    done = done && fill_field(&rig, count > 0 ? function : NULL, count > 0 ? (int)count : 1, &in_view) &&
           rig_measure(&rig, aim, &rig, "resolve");
    if (done)
        rig_print(&rig, in_view, SIDE * SIDE);
    return rig_close(&rig, done);
}
