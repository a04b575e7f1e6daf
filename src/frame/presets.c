// The table of presets. `high` is every setting's own default.
#include "frame/presets.h"

#include "base/array.h"

// clang-format off
static const struct {
    const char *key;
    const char *values[5];
} rows[] = {
    //                         high    low      medium  ultra   reference
    {"lod.error_px",          {"1",    "3",     "1.5",  "0.5",  "0"}},
    {"shadows.filter",        {"pcss", "pcf",   "pcss", "pcss", "pcss"}},
    {"shadows.resolution",    {"0",    "0",     "0",    "4096", "4096"}},
    {"shadows.detail",        {"1",    "0.5",   "1",    "1",    "1"}},
    {"shadows.far_interval",  {"1",    "4",     "1",    "1",    "1"}},
    {"shadows.lamps",         {"128",  "0",     "24",   "256",  "2048"}},
    {"shadows.contact",       {"true", "false", "true", "true", "true"}},
    {"shadows.fields",        {"true", "false", "true", "true", "true"}},
    {"shadows.traced",        {"false", "false", "false", "true", "false"}},
    {"gi.mode",               {"dynamic", "off", "dynamic", "dynamic", "traced"}},
    {"gi.rays",               {"90000", "90000", "45000", "260000", "90000"}},
    {"reflections.mode",      {"traced", "screen", "screen", "traced", "traced"}},
    {"reflections.resolution", {"full", "half", "half", "full", "full"}},
    {"reflections.roughness", {"0.5",  "0.3",   "0.5",  "0.7",  "0.5"}},
    {"reflections.rays",      {"49152", "49152", "49152", "524288", "49152"}},
    {"probes.mode",           {"auto", "placed", "auto", "auto", "auto"}},
    {"probes.resolution",     {"256",  "128",   "128",  "512",  "256"}},
    {"probes.rays",           {"8192", "2048",  "4096", "32768", "8192"}},
    {"air.shafts",            {"froxels", "screen", "froxels", "froxels", "froxels"}},
    {"air.fog_detail",        {"1",    "1",     "0.7",  "1.5",  "3"}},
    {"air.cloud_detail",      {"1",    "0.5",   "0.7",  "1.5",  "2"}},
    {"transparency.layers",   {"4",    "2",     "3",    "8",    "16"}},
    {"fur.detail",            {"1",    "0.5",   "0.7",  "1.5",  "2"}},
    {"skin.taps",             {"32",   "12",    "20",   "64",   "64"}},
    {"water.cell_px",         {"10",   "20",    "14",   "6",    "3"}},
    {"aa.mode",               {"taa",  "fxaa",  "taa",  "taa",  "taa"}},
    {"aa.scale",              {"1",    "0.6666", "1",  "1",    "1"}},
    {"lens.defocus",          {"bokeh", "gaussian", "bokeh", "bokeh", "bokeh"}},
    {"still.samples",         {"16",   "4",     "8",    "64",   "256"}},
};
// clang-format on

bool preset_at(uint32_t preset, uint32_t index, preset_value *result)
{
    if (index >= COUNT_OF(rows))
        return false;
    *result = (preset_value){rows[index].key, rows[index].values[preset]};
    return true;
}
