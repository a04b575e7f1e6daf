// Gives a material a shader that ripples it and burns it away, adds a full-screen pass that inks outlines, and writes
// custom_shader.png. With `.path` in place of `.text`, a shader is loaded again whenever its file is saved.
#include <qianli/qianli.h>

#include <stdio.h>

static const char burning_flag[] =
    "vec3 ql_move_vertex(ql_vertex v) {\n"
    "    return vec3(0, 0, 0.15 * v.uv.x * sin(9 * v.uv.x + 2 * v.uv.y - 4 * v.time_s));\n"
    "}\n"
    "void ql_shade_surface(inout ql_surface s) {\n"
    "    vec2 p = s.uv * 14;\n"
    "    float fuel = 1 - s.uv.x + 0.15 * sin(p.x + 2 * sin(p.y)) * cos(p.y) - ql_object_parameter(0).x;\n"
    "    s.alpha = step(0, fuel);\n"
    "    s.base_color *= smoothstep(0, 0.2, fuel);\n"
    "    s.emission = ql_parameter(0).rgb * (1 - smoothstep(0, 0.04, fuel));\n"
    "}\n";

static const char ink[] = "vec3 ql_shade_pixel(ql_pixel p) {\n"
                          "    return ql_object(p.uv) == ql_object(p.uv + 1 / p.size) ? p.color : vec3(0);\n"
                          "}\n";

// A unit square in x and y, with vertices enough to bend.
static ql_mesh make_sheet(ql_renderer *renderer, ql_error *error)
{
    enum {
        SIDE = 33
    };
    static ql_vec3 positions[SIDE * SIDE], normals[SIDE * SIDE];
    static ql_vec2 uvs[SIDE * SIDE];
    static uint32_t indices[SIDE * SIDE * 6];
    uint32_t count = 0;
    for (uint32_t i = 0; i < SIDE * SIDE; i++) {
        uint32_t x = i % SIDE, y = i / SIDE;
        uvs[i] = (ql_vec2){(float)x / (SIDE - 1), (float)y / (SIDE - 1)};
        positions[i] = (ql_vec3){uvs[i].x - 0.5f, uvs[i].y - 0.5f, 0};
        normals[i].z = 1;
        const uint32_t quad[] = {i, i + 1, i + SIDE + 1, i, i + SIDE + 1, i + SIDE};
        for (int corner = 0; corner < 6 && x + 1 < SIDE && y + 1 < SIDE; corner++)
            indices[count++] = quad[corner];
    }
    return ql_mesh_create(renderer,
                          &(ql_mesh_desc){SIDE * SIDE, positions, .normals = normals, .uvs = uvs, .index_count = count,
                                          .indices = indices},
                          error);
}

static bool draw(ql_renderer *renderer, ql_error *error)
{
    ql_mesh sheet = make_sheet(renderer, error);
    ql_material cloth = ql_material_create(
        renderer, &(ql_material_desc){.base_color = {0.05f, 0.15f, 0.6f, 1}, .double_sided = true}, error);
    ql_shader burning = ql_shader_create(renderer, &(ql_shader_desc){.text = burning_flag}, error);
    ql_shader inking = ql_shader_create(renderer, &(ql_shader_desc){.text = ink}, error);
    if (!sheet.id || !cloth.id || !burning.id || !inking.id)
        return false;

    const ql_vec4 embers = {60000, 12000, 1000, 0};
    ql_material_set_shader(renderer, cloth,
                           &(ql_material_shader_desc){burning, .inputs.parameters = {embers}, .reach = 0.15f});

    ql_world *world = ql_world_create(renderer, NULL);
    const ql_quat flat = ql_quat_from_axis((ql_vec3){1, 0, 0}, -90);
    ql_object_create(world, &(ql_object_desc){.mesh = sheet, .transform = {{0, -0.6, 0}, flat, {40, 40, 40}}});
    for (int i = 0; i < 3; i++) {
        ql_object flag = ql_object_create(
            world, &(ql_object_desc){.mesh = sheet, .material = cloth, .transform.position.x = 1.2 * (i - 1)});
        ql_object_set_parameter(world, flag, 0, (ql_vec4){.x = 0.3f * (float)i - 0.1f});
    }

    ql_view *view = ql_view_create(world, &(ql_view_desc){.width = 640, .height = 360});
    ql_view_look_at(view, (ql_point){0.4, 0.8, 2.4}, (ql_point){0, -0.2, 0});
    ql_view_set_passes(view, &(ql_pass_desc){.shader = inking}, 1);

    ql_picture picture = {0};
    bool saved = ql_renderer_check(renderer, error) && ql_view_capture(view, QL_AOV_DISPLAY, &picture, error) &&
                 ql_picture_save(&picture, "custom_shader.png", error);
    ql_picture_free(&picture);
    return saved;
}

int main(void)
{
    ql_error error = {0};
    ql_renderer *renderer = ql_renderer_create(NULL, &error);
    if (renderer && draw(renderer, &error))
        puts("Wrote custom_shader.png");
    else
        fprintf(stderr, "%s\n", error.message);
    ql_renderer_destroy(renderer);
    return error.status != QL_OK;
}
