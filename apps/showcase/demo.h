// The built-in scenes. Each is made by code, through the public API alone.
#ifndef SHOWCASE_DEMO_H
#define SHOWCASE_DEMO_H

#include <qianli/qianli.h>

typedef struct demo_stage demo_stage;

typedef struct demo_scene {
    const char *name;
    const char *summary;
    void (*build)(demo_stage *stage, uint32_t size); // All but the sun.
    uint32_t size;                                   // For scenes that come in several.
    const ql_light_desc *sun;                        // NULL where the settings give a time of day.
    ql_camera (*camera)(double time_s);              // Once it has been built.
    const char *settings;                            // KEY=VALUE, with spaces between.
} demo_scene;

// NULL past the last demo, and for an unknown name.
const demo_scene *demo_at(uint32_t index);
const demo_scene *demo_find(const char *name);

// Fills an empty world and makes its settings. `contents` gets the bounds, and the counts of what was made.
bool demo_build(const demo_scene *demo, ql_renderer *renderer, ql_world *world, ql_light *sun, ql_model_info *contents,
                ql_error *error);

// These take a list in the form of a demo's `settings`. The second gives its keys their defaults.
void demo_set(ql_world *world, const char *settings);
void demo_unset(ql_world *world, const char *settings);
bool demo_names_key(const char *settings, const char *wanted);

// Gives the world of demo:homestead, which was built last, another shot's settings and sky.
void demo_change_shot(const demo_scene *from, const demo_scene *to, ql_world *world);

// Puts what moves near the eye where it is at the world's present time. `world` is the one that was built last.
void demo_move(const demo_scene *demo, ql_world *world, ql_point eye);

// Puts the sun that far round the vertical from where it began.
void demo_turn_sun(const demo_scene *demo, ql_world *world, ql_light sun, double degrees);

#endif
