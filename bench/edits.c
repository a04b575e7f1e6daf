// Times the calls that edit a mesh, a texture and a material in every frame.
#include "rig.h"

#include <math.h>
#include <stdlib.h>

enum {
    SIDE = 101, // Of the sheet, in vertices.
    VERTICES = SIDE * SIDE,
    INDICES = 6 * (SIDE - 1) * (SIDE - 1),
    TEXTURE_SIDE = 1024,
    FRAMES = 50,
};

typedef enum edit {
    EDIT_VERTICES,
    EDIT_TRIANGLES,
    EDIT_TEXTURE,
    EDIT_MATERIAL,
    EDITS,
} edit;

typedef struct sheet {
    bench_rig rig;
    ql_vec3 positions[VERTICES], normals[VERTICES];
    ql_vec2 uvs[VERTICES];
    uint32_t indices[INDICES];
    uint8_t pixels[TEXTURE_SIDE * TEXTURE_SIDE * 4];
    ql_mesh_desc triangles;
    ql_texture_desc texels;
    ql_mesh mesh;
    ql_texture texture;
    ql_material material;
} sheet;

static void ripple(sheet *scene, uint32_t frame)
{
    for (uint32_t i = 0; i < VERTICES; i++) {
        uint32_t row = i / SIDE;
        ql_vec2 uv = {(float)(i % SIDE) / SIDE, (float)row / SIDE};
        float phase = 20 * uv.x + 0.1f * (float)frame;
        scene->uvs[i] = uv;
        scene->positions[i] = (ql_vec3){uv.x - 0.5f, 0.02f * sinf(phase) - 0.3f, uv.y - 2};
        scene->normals[i] = (ql_vec3){-0.4f * cosf(phase), 1, 0};
    }
}

static bool set_up(sheet *scene)
{
    const uint32_t corners[] = {0, SIDE, 1, 1, SIDE, SIDE + 1};
    for (uint32_t i = 0; i < INDICES; i++)
        scene->indices[i] = i / 6 + i / 6 / (SIDE - 1) + corners[i % 6];
    ripple(scene, 0);
    scene->triangles = (ql_mesh_desc){VERTICES,          scene->positions,       scene->normals,
                                      .uvs = scene->uvs, .index_count = INDICES, .indices = scene->indices,
                                      .dynamic = true};
    scene->texels = (ql_texture_desc){TEXTURE_SIDE, TEXTURE_SIDE, scene->pixels, .dynamic = true};

    bench_rig *rig = &scene->rig;
    scene->mesh = ql_mesh_create(rig->renderer, &scene->triangles, &rig->error);
    scene->texture = ql_texture_create(rig->renderer, &scene->texels, &rig->error);
    scene->material = ql_material_create(rig->renderer, NULL, &rig->error);
    ql_object_create(rig->world, &(ql_object_desc){.mesh = scene->mesh, .material = scene->material});
    rig->view = ql_view_create(rig->world, &(ql_view_desc){.width = 64, .height = 36});
    return ql_renderer_check(rig->renderer, &rig->error);
}

static bool make_edit(sheet *scene, edit kind, uint32_t frame)
{
    ql_renderer *renderer = scene->rig.renderer;
    if (kind == EDIT_TEXTURE)
        return ql_texture_update(renderer, scene->texture, &scene->texels, &scene->rig.error);
    if (kind == EDIT_MATERIAL) {
        ql_material_desc desc = {.roughness = (float)frame / FRAMES, .base_color_texture = scene->texture};
        return ql_material_update(renderer, scene->material, &desc, &scene->rig.error);
    }
    scene->triangles.index_count = INDICES - (kind == EDIT_TRIANGLES ? 3 * (frame % 2) : 0);
    return ql_mesh_update(renderer, scene->mesh, &scene->triangles, &scene->rig.error);
}

static int compare_times(const void *first, const void *second)
{
    return (*(const double *)first > *(const double *)second) - (*(const double *)first < *(const double *)second);
}

int main(void)
{
    static const char *const names[] = {"20,000 triangles, same indices", "20,000 triangles, new indices",
                                        "A texture of 1,024 x 1,024", "A material"};
    static sheet scene;
    bench_rig *rig = &scene.rig;
    bool done = rig_open(rig) && set_up(&scene);
    for (edit kind = 0; done && kind < EDITS; kind++) {
        double times_ms[FRAMES] = {0};
        for (uint32_t frame = 0; done && frame < FRAMES; frame++) {
            ripple(&scene, frame);
            double start_ms = rig_clock_ms();
            done = make_edit(&scene, kind, frame);
            times_ms[frame] = rig_clock_ms() - start_ms;
            done = done && ql_renderer_draw(rig->renderer, &rig->error) && ql_renderer_wait(rig->renderer, &rig->error);
        }
        qsort(times_ms, FRAMES, sizeof *times_ms, compare_times);
        printf("%-32s%8.3f ms\n", names[kind], times_ms[FRAMES / 2]);
    }
    return rig_close(rig, done);
}
