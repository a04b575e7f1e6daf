// The table of settings.
#include "frame/settings.h"

#include "base/settings_rows.h"
#include "frame/presets.h"

// clang-format off
static const setting rows[] = {
#define SETTINGS_TYPE world_settings
#define SETTINGS_GROUP sky
#include "features/sky/settings.def"
#undef SETTINGS_GROUP

#define SETTINGS_GROUP clouds
#include "features/clouds/settings.def"
#undef SETTINGS_GROUP

#define SETTINGS_GROUP fog
#include "features/fog/settings.def"
#undef SETTINGS_GROUP

#define SETTINGS_GROUP stream
#include "frame/stream/settings.def"
#undef SETTINGS_GROUP

#define SETTINGS_GROUP wind
#include "scene/land/wind_settings.def"
#undef SETTINGS_GROUP

#define SETTINGS_GROUP weather
#include "features/weather/settings.def"
#undef SETTINGS_GROUP

#define SETTINGS_GROUP land
#include "scene/land/settings.def"
#undef SETTINGS_GROUP

#define SETTINGS_GROUP bake
#include "features/bake/settings.def"
#undef SETTINGS_GROUP
#undef SETTINGS_TYPE

#define SETTINGS_TYPE view_settings
{"preset", offsetof(view_settings, preset), sizeof(uint32_t), QL_SETTING_CHOICE, PRESET_NAMES, PRESET_NAMES, 0, 0, "",
     "Sets every key that trades quality for time. Set it first, and then any that should differ."},
    {"pipeline", offsetof(view_settings, pipeline), sizeof(uint32_t), QL_SETTING_CHOICE, "deferred|forward", "deferred|forward", 0, 0, "",
     "deferred lights a G-buffer. forward lights each surface as it is resolved, at full precision."},

#define SETTINGS_GROUP raster
#include "features/geometry/settings.def"
#undef SETTINGS_GROUP

#define SETTINGS_GROUP lod
#include "features/geometry/lod_settings.def"
#undef SETTINGS_GROUP

#define SETTINGS_GROUP culling
#include "features/geometry/culling_settings.def"
#undef SETTINGS_GROUP

#define SETTINGS_GROUP shadows
#include "features/shadows/settings.def"
#undef SETTINGS_GROUP

#define SETTINGS_GROUP gi
#include "features/gi/settings.def"
#undef SETTINGS_GROUP

#define SETTINGS_GROUP fur
#include "features/fur/settings.def"
#undef SETTINGS_GROUP

#define SETTINGS_GROUP skin
#include "features/diffusion/settings.def"
#undef SETTINGS_GROUP

#define SETTINGS_GROUP ao
#include "features/ao/settings.def"
#undef SETTINGS_GROUP

#define SETTINGS_GROUP reflections
#include "features/reflections/settings.def"
#undef SETTINGS_GROUP

#define SETTINGS_GROUP probes
#include "features/probes/settings.def"
#undef SETTINGS_GROUP

#define SETTINGS_GROUP air
#include "features/air/settings.def"
#undef SETTINGS_GROUP

#define SETTINGS_GROUP transparency
#include "features/geometry/transparency_settings.def"
#undef SETTINGS_GROUP

#define SETTINGS_GROUP water
#include "features/water/settings.def"
#undef SETTINGS_GROUP

#define SETTINGS_GROUP aa
#include "features/antialiasing/settings.def"
#undef SETTINGS_GROUP

#define SETTINGS_GROUP lens
#include "features/lens/settings.def"
#undef SETTINGS_GROUP

#define SETTINGS_GROUP exposure
#include "features/exposure/settings.def"
#undef SETTINGS_GROUP

#define SETTINGS_GROUP bloom
#include "features/bloom/settings.def"
#undef SETTINGS_GROUP

#define SETTINGS_GROUP film
#include "features/film/settings.def"
#undef SETTINGS_GROUP

#define SETTINGS_GROUP still
#include "features/still/settings.def"
#undef SETTINGS_GROUP

#define SETTINGS_GROUP aov
#include "features/resolve/settings.def"
#undef SETTINGS_GROUP

#define SETTINGS_GROUP debug
#include "features/debug/settings.def"
#undef SETTINGS_GROUP
};
// clang-format on

setting_table all_settings(void)
{
    return (setting_table){rows, COUNT_OF(rows)};
}
