#include "showcase/shots.h"

#include "showcase/cave/cave.h"
#include "showcase/desert.h"
#include "showcase/harbour.h"
#include "showcase/homestead/household.h"
#include "showcase/homestead/yard.h"
#include "showcase/lake.h"
#include "showcase/land/land.h"
#include "showcase/tour.h"
#include "showcase/town/canal.h"
#include "showcase/world.h"

// How far a walker has come, who goes `reach_m` ahead and back at 1 m/s.
static float strolled_m(double time_s, double reach_m)
{
    return (float)(reach_m * sin(time_s / reach_m));
}

static ql_camera camera_at(vec3s eye, vec3s ahead, float fov_degrees)
{
    return (ql_camera){to_ql_point(eye), ql_quat_look(to_ql_vec3(ahead)), .fov_degrees = fov_degrees};
}

// A walk over open ground.
typedef struct land_walk {
    vec2s start;
    float bearing; // Degrees to the right of north.
    float eye_m;   // Above the ground.
    float rise;    // Of its gaze, in each metre.
} land_walk;

static ql_camera walk_camera(land_walk walk, double time_s)
{
    vec3s ahead = compass(glm_rad(walk.bearing - 90));
    vec3s foot = land_at(glms_vec2_muladds(xy(ahead.x, ahead.z), strolled_m(time_s, 20), walk.start));
    return camera_at(plus(foot, xyz(0, walk.eye_m, 0)), plus(ahead, xyz(0, walk.rise, 0)), 46);
}

static ql_camera town_camera(double time_s)
{
    return camera_at(xyz(0.4f, 2.9f, -strolled_m(time_s, 14)), xyz(0, 0.075f, -1), 44);
}

static ql_camera lake_camera(double time_s)
{
    placement site = lake_site();
    vec3s eye = placement_point(site, xyz(0.4f, 1.5f, -strolled_m(time_s / 2, 5)));
    return camera_at(eye, placement_point((placement){.yaw = site.yaw}, xyz(0, 0.03f, -1)), 46);
}

// As from a boat that stands in toward the mole.
static ql_camera harbour_camera(double time_s)
{
    vec3s eye = xyz(HARBOUR_ROADS.x, SEA_LEVEL_M + 5, HARBOUR_ROADS.y - strolled_m(time_s, 25));
    return camera_at(eye, xyz(-0.2f, 0.09f, -1), 44);
}

static ql_camera meadow_camera(double time_s)
{
    return walk_camera((land_walk){MEADOW, -33, 1.7f, 0.04f}, time_s);
}

static ql_camera desert_camera(double time_s)
{
    return walk_camera((land_walk){desert_lookout(), DESERT_BEARING, 1.6f, -0.035f}, time_s);
}

static ql_camera snowfield_camera(double time_s)
{
    return walk_camera((land_walk){SNOWFIELD, -88, 1.7f, -0.13f}, time_s);
}

// From the back of the hall it walks out on the ledge, turns, and comes in again.
static ql_camera cave_camera(double time_s)
{
    const double lap_s = 70;
    float lap = (float)(time_s / lap_s - floor(time_s / lap_s));
    float out = 0.5f - 0.5f * cosf(TAU * lap);
    float turn = PI * (ramp(0.38f, 0.52f, lap) + ramp(0.88f, 1, lap));
    placement site = cave_site();
    vec3s eye = placement_point(site, xyz(0.3f * (1 - out), 2.8f, 38 - 51 * out));
    return camera_at(eye, placement_point((placement){.yaw = site.yaw + turn}, xyz(-0.04f, 0.07f, -1)), 60);
}

// It slides a little to each side, and holds the household in focus.
static ql_camera homestead_camera(double time_s)
{
    vec3s eye = yard_place(xyz(0.35f * (float)sin(time_s / 4), 1.08f, 3.25f), 0, 1).position;
    ql_camera camera = camera_at(eye, minus(yard_place(xyz(0, 1.07f, 0), 0, 1).position, eye), 30);
    camera.focus_m = 3.1f;
    return camera;
}

// A circle over the snow, the mountains, the meadow, the lake and the towers, which keeps clear of all that is near.
static vec3s flight_point(double time_s)
{
    const double m_per_s = 100;
    const double radius_m = 2600;
    float angle = (float)fmod(2 - time_s * m_per_s / radius_m, 2 * M_PI);
    vec3s point = plus(xyz(-900, 0, -1500), times(compass(angle), (float)radius_m));
    point.y = 380 + 1000 * ramp(0.1f, 0.85f, cosf(angle - 3.55f));
    return point;
}

static ql_camera flight_camera(double time_s)
{
    vec3s eye = flight_point(time_s);
    vec3s ahead = unit(minus(flight_point(time_s + 8), eye));
    return camera_at(eye, xyz(ahead.x, -0.2f, ahead.z), 50);
}

placement shot_viewpoint(const demo_scene *shot)
{
    ql_camera camera = shot->camera(0);
    ql_point eye = camera.position;
    ql_quat turn = camera.rotation;
    vec3s ahead = glms_quat_rotatev(glms_quat_init(turn.x, turn.y, turn.z, turn.w), xyz(0, 0, -1));
    return (placement){xyz((float)eye.x, (float)eye.y, (float)eye.z), atan2f(ahead.x, ahead.z), 1};
}

placement shot_stand(const demo_scene *shot)
{
    if (shot == &town_shot)
        return placement_within(canal_place(-4, 7.2f, 0), (placement){.yaw = PI + 0.1f});
    if (shot == &lake_shot)
        return placement_within(lake_site(), (placement){xyz(-2.2f, 0, 0), .yaw = PI});
    if (shot == &harbour_shot)
        return placement_within(harbour_mole(), (placement){xyz(12, 0, 0), .yaw = -PI / 2});
    if (shot == &cave_shot)
        return placement_within(cave_site(), (placement){.position = xyz(1, 0, -6)});
    if (shot == &homestead_shot)
        return household_place();

    placement stand = placement_within(shot_viewpoint(shot), (placement){.position = xyz(0, 0, 4)});
    stand.position = land_at(xy(stand.position.x, stand.position.z));
    return stand;
}

#define SHOT(name, summary, settings) \
    const demo_scene name##_shot = {#name, summary, world_build, WORLD_EMPTY, NULL, name##_camera, settings}

SHOT(town, "A canal town at dusk, under a thousand lanterns",
     "sky.latitude_degrees=62 sky.day=172 sky.hour=22.25 sky.moon_phase=0 sky.intensity=0.0042 clouds.coverage=0.17 "
     "clouds.type=0.3 clouds.base_m=6000 clouds.thickness_m=2400 clouds.density=0.3 fog.density=0.0006 "
     "fog.height_falloff=0.005 fog.color=0.72,0.82,1 exposure.night_ev=0 exposure.compensation_ev=-1.2 film.tint=0.2 "
     "film.white_k=6000 film.saturation=1.08");
SHOT(lake, "A pavilion and a bridge at dusk, after rain",
     "sky.hour=17.27 sky.rotation_degrees=46.6 sky.intensity=0.00055 sky.haze=1.7 fog.density=0.0055 fog.height_m=-6 "
     "fog.height_falloff=0.15 fog.anisotropy=0.55 clouds.coverage=0.3 clouds.type=0.35 clouds.seed=2 "
     "weather.wetness=0.8 weather.puddles=0.6 wind.speed_mps=2 exposure.night_ev=0 exposure.compensation_ev=-0.55 "
     "film.white_k=7600 film.tint=0.3 film.saturation=1.12 film.contrast=1.06");
SHOT(harbour, "Open sea, and a city on the cliff",
     "film.white_k=5900 sky.hour=7.1 sky.rotation_degrees=49 sky.haze=1.1 film.contrast=1.08 film.saturation=1.15 "
     "exposure.compensation_ev=-0.25 "
     "fog.density=0.0004 fog.height_m=-50 "
     "fog.height_falloff=0.012 clouds.coverage=0.27 clouds.seed=3 "
     "wind.speed_mps=9 wind.direction_degrees=-110");
SHOT(meadow, "Wind over grass and trees, below the mountains",
     "sky.hour=16.5 sky.rotation_degrees=5 exposure.compensation_ev=-0.4 film.saturation=1.05 fog.density=0.0003 "
     "fog.height_falloff=0.012 clouds.coverage=0.3 "
     "clouds.seed=4 wind.speed_mps=7");
SHOT(desert, "Dunes under the moon",
     "sky.hour=19.35 sky.rotation_degrees=66 sky.moon_phase=0.5 sky.moon_size=7 sky.stars=4 sky.haze=0.25 "
     "sky.intensity=12 exposure.night_ev=1.15 film.saturation=1.1 film.contrast=1.12 film.white_k=4700");
SHOT(snowfield, "Snowfall on a plain, and pine forest to the horizon",
     "sky.hour=15.5 sky.rotation_degrees=40 sky.day=25 sky.haze=0.8 fog.color=0.86,0.93,1 film.white_k=5400 "
     "film.saturation=1.15 "
     "weather.snow_cover=1 fog.density=0.0002 "
     "fog.height_m=640 fog.height_falloff=0.006 "
     "clouds.coverage=0.35 clouds.base_m=1900 weather.snowfall=0.45 exposure.compensation_ev=0.25");
SHOT(cave, "A cavern in a hillside, lit by lava and a pearl",
     "sky.hour=17.2 sky.haze=2 sky.intensity=0.5 exposure.compensation_ev=-1.3");
SHOT(flight, "A flight round all of these, at 100 m/s",
     "sky.hour=16.3 fog.density=0.0003 fog.height_falloff=0.012 clouds.coverage=0.3 clouds.base_m=1900");

static const char homestead_settings[] =
    "sky.mode=color sky.color=0.035,0.075,0.26 fog.density=0.0003 fog.height_m=-6 fog.height_falloff=0.04 "
    "fog.anisotropy=0 fog.color=0.5,0.7,0.8 wind.speed_mps=1.5 lens.depth_of_field=true lens.f_number=2 "
    "lens.blades=7 "
    "exposure.compensation_ev=-1.3 film.white_k=5600 film.vignette=0.5";
const demo_scene homestead_shot = {.name = "homestead",
                                   "A cloaked figure and seven furry animals, by lantern light",
                                   world_build,
                                   WORLD_PEOPLED,
                                   &night_sky_moonlight,
                                   homestead_camera,
                                   homestead_settings};

#define TEXT_OF(number) TEXT_OF_DIGITS(number)
#define TEXT_OF_DIGITS(digits) #digits

// So far north, dusk lasts from the lake to the town.
static const char tour_settings[] =
    "sky.latitude_degrees=60 sky.day=130 sky.rotation_degrees=80 sky.moon_phase=0.45 sky.moon_size=4 "
    "fog.density=0.0004 fog.height_falloff=0.012 clouds.coverage=0.25 clouds.base_m=1900 exposure.night_ev=1.6 "
    "sky.hour=" TEXT_OF(TOUR_FIRST_HOUR) " sky.day_length_s=" TEXT_OF(TOUR_LAP_S);
const demo_scene tour_shot = {.name = "tour",
                              "A fly-through of all eight, and of a whole day, in 8 minutes",
                              world_build,
                              WORLD_PEOPLED,
                              NULL,
                              tour_camera,
                              tour_settings};
