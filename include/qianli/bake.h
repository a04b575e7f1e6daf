// Baking: lightmaps and probes that gi.mode=baked lights a world with. The bake.* settings say where they are kept, how
// fine they are and which sets are blended. docs/baking.md is the guide.
#ifndef QIANLI_BAKE_H
#define QIANLI_BAKE_H

#include <qianli/types.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct ql_bake_progress {
    float share;           // Of this call's work, from 0 to 1.
    uint32_t regions_done; // By this call, or kept from an earlier one,
    uint32_t regions_kept; // as this many were.
    uint32_t region_count; // Of this shard.
    uint32_t
        regions_absent; // In the last report: those that other shards have yet to write. With none, the set is done.
    float texel_m;
} ql_bake_progress;

typedef struct ql_bake_desc {
    const char *set; // The lighting set's name: up to 32 letters, digits, - and _. Default "default".
    uint32_t shard,
        shard_count; // It bakes every shard_count-th region from `shard` on, which counts from 0. Default: all.
    bool resume;     // Keeps the regions that an earlier bake of the same scene and settings has written.

    // Called often, on the calling thread, and must not use the renderer. Returning false fails the bake.
    bool (*progress)(void *user, const ql_bake_progress *progress);
    void *user;
} ql_bake_desc;

// Bakes the world's still objects under its present lights and sky, into the folder that bake.folder names. It waits,
// and writes to the disk whatever the file hooks. An older bake of the set stays until every region of the new one is
// there, and a failure keeps the regions that were finished.
QL_API bool ql_world_bake(ql_world *world, const ql_bake_desc *desc, ql_error *error);

// False, with the cause, if the last frame or still with gi.mode=baked found the bake missing, damaged or stale.
QL_API bool ql_world_check_bake(const ql_world *world, ql_error *error);

#ifdef __cplusplus
}
#endif

#endif
