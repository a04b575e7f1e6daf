#include "showcase/demo.h"

#include "showcase/field.h"
#include "showcase/fleet.h"
#include "showcase/kit/stage.h"
#include "showcase/shots.h"
#include "showcase/world.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

static const demo_scene fields[] = {
    {"field-1k", "The benchmark's field, with 1,000 objects", field_build, 1000, &field_sun, field_camera, ""},
    {"field-10k", "The same with 10,000", field_build, 10000, &field_sun, field_camera, ""},
    {"field-100k", "The same with 100,000", field_build, 100000, &field_sun, field_camera, ""},
};

static const demo_scene *const demos[] = {&town_shot,      &lake_shot, &harbour_shot,   &meadow_shot, &desert_shot,
                                          &snowfield_shot, &cave_shot, &homestead_shot, &flight_shot, &tour_shot,
                                          &fields[0],      &fields[1], &fields[2]};

const demo_scene *demo_at(uint32_t index)
{
    return index < sizeof demos / sizeof demos[0] ? demos[index] : NULL;
}

const demo_scene *demo_find(const char *name)
{
    uint32_t index = 0;
    while (demo_at(index) && strcmp(demos[index]->name, name) != 0)
        index++;
    return demo_at(index);
}

// Reads the next KEY=VALUE, and moves past it.
static bool next_setting(const char **settings, char key[64], char value[64])
{
    int length = 0;
    bool is_read = sscanf(*settings, " %63[^=]=%63s%n", key, value, &length) == 2;
    *settings += length;
    return is_read;
}

static void apply_settings(demo_stage *stage, const char *settings)
{
    for (char key[64], value[64]; next_setting(&settings, key, value);)
        stage_set(stage, key, value);
}

void demo_set(ql_world *world, const char *settings)
{
    apply_settings(&(demo_stage){.world = world}, settings);
}

bool demo_names_key(const char *settings, const char *wanted)
{
    for (char key[64], value[64]; next_setting(&settings, key, value);)
        if (strcmp(key, wanted) == 0)
            return true;
    return false;
}

void demo_unset(ql_world *world, const char *settings)
{
    ql_setting_info setting;
    for (uint32_t i = 0; ql_setting_describe(i, &setting); i++)
        if (demo_names_key(settings, setting.key))
            ql_world_set(world, setting.key, setting.default_value, NULL);
}

void demo_change_shot(const demo_scene *from, const demo_scene *to, ql_world *world)
{
    demo_unset(world, from->settings);
    demo_set(world, to->settings);
    night_sky_show(&world_last_cast()->sky, world, to == &homestead_shot);
}

bool demo_build(const demo_scene *demo, ql_renderer *renderer, ql_world *world, ql_light *sun, ql_model_info *contents,
                ql_error *error)
{
    demo_stage stage = {.renderer = renderer, .world = world};
    *sun = demo->sun ? stage_light(&stage, demo->sun) : (ql_light){0};
    demo->build(&stage, demo->size);
    apply_settings(&stage, demo->settings);
    if (demo == &homestead_shot && stage.error.status == QL_OK)
        night_sky_show(&world_last_cast()->sky, world, true);

    if (stage.error.status != QL_OK) {
        *error = stage.error;
        return false;
    }

    *contents = stage.contents;
    contents->bounds = ql_world_bounds(world);
    return ql_renderer_check(renderer, error);
}

void demo_move(const demo_scene *demo, ql_world *world, ql_point eye)
{
    if (demo->build == world_build)
        fleet_float(world, eye);
}

void demo_turn_sun(const demo_scene *demo, ql_world *world, ql_light sun, double degrees)
{
    if (!demo->sun) {
        char value[32];
        snprintf(value, sizeof value, "%.3f", fmod(degrees, 360));
        ql_world_set(world, "sky.rotation_degrees", value, NULL);
        return;
    }

    float sine = (float)sin(degrees * M_PI / 180);
    float cosine = (float)cos(degrees * M_PI / 180);
    ql_vec3 from = demo->sun->direction;

    ql_light_desc turned = *demo->sun;
    turned.direction = (ql_vec3){from.x * cosine + from.z * sine, from.y, from.z * cosine - from.x * sine};
    ql_light_update(world, sun, &turned);
}
