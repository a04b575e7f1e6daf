#include "everything.h"

#include "glsl.h"
#include "model_files.h"

one_of_each start_one_of_each(ql_renderer *owner)
{
    write_stripes("each.png", 8);
    write_text("each.gltf", square_json((square_file){.nits = 1, .image = "each.png", .has_sun = true}));
    ql_shader_desc pass = {.text = GLSL(vec3 ql_shade_pixel(ql_pixel pixel) { return vec3(1, 0, 0); })};
    ql_error error = {0};
    one_of_each things = {owner, test_path("each.gltf"), ql_shader_create(owner, &pass, &error)};
    expect_success(things.shader.id != 0, &error);
    return things;
}

void make_one_of_each(one_of_each *things)
{
    static const uint8_t texels[4 * 4 * 4];
    static const ql_vec3 corners[] = {{-1, 0, -3}, {1, 0, -3}, {0, 1, -3}};
    ql_renderer *owner = things->renderer;
    ql_error error = {0};
    things->texture = ql_texture_create(owner, &(ql_texture_desc){4, 4, texels}, &error);
    things->material = ql_material_create(owner, &(ql_material_desc){.base_color_texture = things->texture}, &error);
    things->mesh = ql_mesh_create(owner, &(ql_mesh_desc){3, corners}, &error);
    things->model = ql_model_load(owner, things->model_path, &error);
    things->font = ql_font_load(owner, TEST_MONOSPACED_FONT, &error);

    ql_world *place = things->world = ql_world_create(owner, NULL);
    things->view = ql_view_create(place, &(ql_view_desc){.width = 16, .height = 16});
    things->object = ql_object_create(place, &(ql_object_desc){.mesh = things->mesh, .material = things->material});
    things->child = ql_object_create(place, &(ql_object_desc){.model = things->model, .parent = things->object});
    things->light = ql_light_create(place, &(ql_light_desc){.position.y = 1});
    things->cell = ql_cell_create(place, &(ql_cell_desc){.size_m = {9, 9, 9}});
    things->portal = ql_portal_create(place, &(ql_portal_desc){{0, 0, -4.5}, {1, 1, 0}});
    things->probe = ql_probe_create(place, NULL);
    things->decal = ql_decal_create(
        place, &(ql_decal_desc){things->material, .parent = things->object, .start_s = -2, .life_s = 1});
    things->emitter = ql_emitter_create(
        place, &(ql_emitter_desc){things->object, .start_s = 1, .mesh = things->mesh, .material = things->material});
    things->fog = ql_fog_create(place, &(ql_fog_desc){.centre.z = 100}); // Out of view.
    things->sky_layer = ql_sky_layer_create(place, &(ql_sky_layer_desc){things->texture});
    things->terrain = ql_terrain_create(place, &(ql_terrain_desc){.position.y = -2, .size_m = {4, 4}}, &error);
    ql_terrain_edit(place, things->terrain, &(ql_edit_desc){QL_EDIT_HOLE, &(ql_point){0}, 1, .radius_m = 1}, &error);
    ql_scatter_create(place, &(ql_scatter_desc){things->terrain, &(ql_scatter_kind){.mesh = things->mesh}, 1}, &error);
    ql_object_part_plants(place, things->object, 1);
    ql_object_set_fur(place, things->object, &(ql_fur_desc){.length_texture = things->texture});
    ql_object_set_cloth(place, things->object, &(ql_cloth_desc){0});
    ql_water_create(
        place, &(ql_water_desc){.position.y = -1, .outline = (ql_vec2[]){{0, 0}, {2, 0}, {0, 2}}, .outline_count = 3},
        &error);
    ql_object_stir_water(place, things->object, 1);
    things->query = ql_query_create(things->view, &(ql_query_desc){things->object});

    ql_world_set(place, "sky.mode", "color", &error);
    ql_world_set(place, "shadows.resolution", "256", &error);
    ql_object_set_tint(place, things->child, (ql_rgb){1, 0, 0});
    ql_object_set_outline(place, things->object, &(ql_outline){0});
    ql_object_set_node_transform(place, things->child, 0, &(ql_transform){.position.z = -2});
    ql_mesh_update(owner, things->mesh, &(ql_mesh_desc){3, corners, .dynamic = true}, &error);
    ql_view_set_passes(things->view, &(ql_pass_desc){things->shader, .inputs.textures = {things->texture}}, 1);
    ql_view_texture(things->view);
    ql_view_pick(things->view, (ql_vec2){8, 7}, NULL);
    ql_overlay_text(ql_view_overlay(things->view), "a", &(ql_text_desc){.font = things->font});
    ql_debug_line(place, (ql_point){0, 0, -1}, (ql_point){1, 0, -1}, NULL);
    expect_success(error.status == QL_OK && ql_renderer_check(owner, &error), &error);
}

void destroy_one_of_each(const one_of_each *things, bool world_first)
{
    if (world_first)
        ql_world_destroy(things->world);

    ql_texture_destroy(things->renderer, things->texture);
    ql_material_destroy(things->renderer, things->material);
    ql_mesh_destroy(things->renderer, things->mesh);
    ql_model_destroy(things->renderer, things->model);
    ql_font_destroy(things->renderer, things->font);
    if (world_first)
        return;

    ql_query_destroy(things->view, things->query);
    ql_probe_destroy(things->world, things->probe);
    if (ql_decal_exists(things->world, things->decal))
        ql_decal_destroy(things->world, things->decal);
    ql_emitter_destroy(things->world, things->emitter);
    ql_fog_destroy(things->world, things->fog);
    ql_sky_layer_destroy(things->world, things->sky_layer);
    ql_object_destroy(things->world, things->terrain);
    ql_portal_destroy(things->world, things->portal);
    ql_cell_destroy(things->world, things->cell);
    ql_light_destroy(things->world, things->light);
    ql_object_destroy(things->world, things->object);
    ql_view_destroy(things->view);
    ql_world_destroy(things->world);
}
