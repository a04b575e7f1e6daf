// Every option: which commands take it, and its help.
#ifndef CLI_OPTION_TABLE_H
#define CLI_OPTION_TABLE_H

#include "cli/options.h"

typedef enum option_id {
    OPTION_OUTPUT,
    OPTION_LAST_FRAME,
    OPTION_PACK,
    OPTION_BAKE_FOLDER,
    OPTION_SET_NAME,
    OPTION_JOB_LIST,
    OPTION_VIEWS,
    OPTION_SEED,
    OPTION_SIZE,
    OPTION_JOB_SIZE,
    OPTION_DEVICE,
    OPTION_CAMERA,
    OPTION_ANIMATION,
    OPTION_FIT,
    OPTION_EYE,
    OPTION_TARGET,
    OPTION_FOV,
    OPTION_TIME,
    OPTION_FRAME_RANGE,
    OPTION_FRAME_COUNT,
    OPTION_FPS,
    OPTION_STILLS,
    OPTION_SHARD,
    OPTION_RESUME,
    OPTION_PRESET,
    OPTION_SET,
    OPTION_LIGHT_SCALE,
    OPTION_EMISSION_SCALE,
    OPTION_STREAM,
    OPTION_BUDGET,
    OPTION_AOV,
    OPTION_JOB_AOV,
    OPTION_ALSO,
    OPTION_TRANSPARENT,
    OPTION_LABELS,
    OPTION_CLASS,
    OPTION_STATS,
    OPTION_ROOT,
    OPTION_CACHE,
    OPTION_CACHE_LIMIT,
    OPTION_NO_CACHE,
    OPTION_COMPRESS,
    OPTION_TURN_SUN,
    OPTION_LOAD,
    OPTION_VALIDATE,
    OPTION_JSON,
    OPTION_HELP,
    OPTION_COUNT,
} option_id;

typedef struct option_info {
    command_bit commands;
    const char *name;
    const char *value; // NULL for a switch.
    const char *help;  // Also says what is expected, when a value is refused.
    char letter;
} option_info;

extern const option_info option_table[OPTION_COUNT];

#endif
