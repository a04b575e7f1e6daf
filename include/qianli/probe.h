// Reflection probes: pictures of the surroundings, which glossy surfaces show where no ray is followed for them.
//
// None need be placed, since each cell and each view has its own. One that is placed wins over those within its volume.
// docs/probes.md describes them.
#ifndef QIANLI_PROBE_H
#define QIANLI_PROBE_H

#include <qianli/types.h>

#ifdef __cplusplus
extern "C" {
#endif

// clang-format off
typedef struct ql_probe { uint64_t id; } ql_probe;
// clang-format on

// It serves the surfaces that lie in its volume and that it can see. Where volumes overlap, the smaller wins.
typedef struct ql_probe_desc {
    ql_point centre;
    ql_vec3 size_m; // Makes the volume a box. Each above 0.
    ql_quat rotation;
    float radius_m;           // With no `size_m`, the volume is a sphere. Default 10.
    float blend_m;            // It fades out over this distance outside the volume. Default 1; QL_NONE is a hard edge.
    ql_vec3 capture_offset_m; // From the centre to where it looks from, along the volume's own axes.
    uint32_t layers;          // It shows the objects that are in any of these and that the view draws. Default: all.
    bool manual;              // It does not follow changes of the light or the scene, until it is recaptured.
} ql_probe_desc;

// Returns the zero id on failure, which ql_renderer_check explains. A world holds at most 1,000,000.
QL_API ql_probe ql_probe_create(ql_world *world, const ql_probe_desc *desc);
QL_API void ql_probe_update(ql_world *world, ql_probe probe, const ql_probe_desc *desc);
QL_API void ql_probe_destroy(ql_world *world, ql_probe probe);

// Captures it again, over the next few frames or in the next still.
QL_API void ql_probe_recapture(ql_world *world, ql_probe probe);

#ifdef __cplusplus
}
#endif

#endif
