// Views, their pictures, and the ray through each pixel. Pixels are numbered row by row from the top left.
#pragma once

#include "harness.h"
#include "vector.h"

// A picture with its camera. It lives to the end of the test.
typedef struct shot {
    ql_camera camera;
    uint32_t width, height, channels, pixel_count;
    float *values; // Display pictures hold 0 to 255.
} shot;

// A step of 1 along `direction` is a metre along the camera's axis.
typedef struct ray {
    vector origin, direction;
} ray;

ql_view *add_view(uint32_t width, uint32_t height, vector eye, vector target);
ql_view *add_view_through(uint32_t width, uint32_t height, ql_camera camera);

// A square orthographic view straight down from above the origin, with +X to the right and +Z downward.
ql_view *add_plan_view(uint32_t size_px, float size_m, double eye_height_m);

// Takes the picture over.
shot shot_from(const ql_view *view, ql_picture *picture);

shot shoot(ql_view *view, ql_aov aov);
shot read_last_frame(ql_view *view);
void draw_frames(uint32_t count);

// Whether the last frame had a pass with this in its name.
bool has_pass(const char *name);

double value_at(const shot *picture, uint32_t pixel, uint32_t channel);
vector vector_at(const shot *picture, uint32_t pixel);
double mean_of(const shot *picture, uint32_t channel);
double largest_difference(const shot *a, const shot *b);

// The largest error of any pixel's channel, as a share of `expected`.
double error_from(const shot *picture, uint32_t channel, double expected);

ray ray_at(const shot *picture, uint32_t pixel);

// The depth at which a ray meets a plane: negative behind the camera.
double depth_of_plane(ray sight, vector on_plane, vector normal);

// Where a pixel's ray meets the plane y = 0.
vector floor_at(const shot *picture, uint32_t pixel);

// Where a perspective camera shows a point, in pixels from the picture's middle; z is its depth.
vector project(const shot *picture, vector point);
