// qianli/types.h
#include "base/maths.h"

static ql_quat quat_from(versors rotation)
{
    return (ql_quat){rotation.x, rotation.y, rotation.z, rotation.w};
}

static versors unit_quat(ql_quat rotation)
{
    return glms_quat_normalize((versors){{rotation.x, rotation.y, rotation.z, rotation.w}});
}

const char *ql_version(void)
{
    return QIANLI_VERSION;
}

ql_quat ql_quat_from_axis(ql_vec3 axis, float degrees)
{
    return quat_from(glms_quatv(glm_rad(degrees), float3_from(axis)));
}

ql_quat ql_quat_multiply(ql_quat second, ql_quat first)
{
    return quat_from(glms_quat_mul(unit_quat(second), unit_quat(first)));
}

// Straight up or down, the heading is -Z.
ql_quat ql_quat_look(ql_vec3 direction)
{
    float level = hypotf(direction.x, direction.z);
    float heading = level > 0 ? atan2f(-direction.x, -direction.z) : 0;
    return quat_from(glms_quat_mul(glms_quatv(heading, GLMS_YUP), glms_quatv(atan2f(direction.y, level), GLMS_XUP)));
}
