// Each foot is given a path, and the leg is solved to reach it.
#include "showcase/folk/gait.h"

#include "showcase/folk/traveller.h"

#define WALK_S 1.0f
#define RUN_S 0.66f

static const puppet_joint joints[BODY_JOINTS] = {
    {"pelvis", 0, {{0, 0.95f, 0}}},
    {"chest", PELVIS, {{0, 1.14f, 0}}},
    {"neck", CHEST, {{0, 1.43f, -0.015f}}},
    {"head", NECK, {{0, 1.52f, -0.005f}}},
    {"upper_arm.l", CHEST, {{0.165f, 1.355f, -0.01f}}},
    {"forearm.l", UPPER_ARM, {{0.205f, 1.09f, -0.01f}}},
    {"hand.l", FOREARM, {{0.225f, 0.855f, -0.01f}}},
    {"thigh.l", PELVIS, {{0.085f, 0.89f, 0}}},
    {"shin.l", THIGH, {{0.085f, 0.485f, 0}}},
    {"foot.l", SHIN, {{0.085f, 0.08f, 0}}},
    {"upper_arm.r", CHEST, {{-0.165f, 1.355f, -0.01f}}},
    {"forearm.r", UPPER_ARM + LIMB_JOINTS, {{-0.205f, 1.09f, -0.01f}}},
    {"hand.r", FOREARM + LIMB_JOINTS, {{-0.225f, 0.855f, -0.01f}}},
    {"thigh.r", PELVIS, {{-0.085f, 0.89f, 0}}},
    {"shin.r", THIGH + LIMB_JOINTS, {{-0.085f, 0.485f, 0}}},
    {"foot.r", SHIN + LIMB_JOINTS, {{-0.085f, 0.08f, 0}}},
};

typedef struct gait {
    float stride_m; // Of both feet.
    float stance;   // The share of it for which one is on the ground.
    float lift_m, crouch_m;
    float bounce_m; // How much higher the hips are over a planted foot. A runner's are lower.
    float lean_degrees, swing_degrees, elbow_degrees;
} gait;

static const gait walk = {TRAVELLER_WALK_MPS * WALK_S, 0.58f, 0.08f, 0.028f, 0.02f, 3, 18, 22};
static const gait run = {TRAVELLER_RUN_MPS * RUN_S, 0.3f, 0.2f, 0.04f, -0.03f, 13, 38, 85};

// `ankle` is how far ahead of its rest and above it. The two bones are of one length.
static void reach_foot(joint_pose *poses, int side, vec2s ankle, float toe_down_degrees)
{
    float leg_m = joints[THIGH].position.y - joints[FOOT].position.y;
    float down_m = leg_m + poses[PELVIS].shift.y - ankle.y;
    float ahead = glm_deg(atan2f(ankle.x, down_m));
    float bend = glm_deg(acosf(fminf(hypotf(ankle.x, down_m) / leg_m, 1)));
    joint_pose *limbs = poses + side * LIMB_JOINTS;
    limbs[THIGH].degrees.x = -ahead - bend;
    limbs[SHIN].degrees.x = 2 * bend;
    limbs[FOOT].degrees.x = ahead - bend + toe_down_degrees;
}

// At phase 0 the left heel lands.
static void pose_stride(const void *subject, float phase, joint_pose *poses)
{
    const gait *how = subject;
    float sway = sinf(TAU * phase);
    float twist = 0.3f * how->swing_degrees * cosf(TAU * phase);
    poses[PELVIS].shift =
        xyz(0.012f * sway, how->bounce_m * cosf(2 * TAU * (phase - how->stance / 2)) - how->crouch_m, 0);
    poses[CHEST].degrees = xyz(how->lean_degrees, twist, 1.5f * sway);
    poses[HEAD].degrees = xyz(-0.7f * how->lean_degrees, -twist, -1.5f * sway);

    for (int side = 0; side < 2; side++) {
        float own = fraction(phase + 0.5f * (float)side);
        float planted_m = how->stride_m * how->stance;
        float swung = glm_clamp_zo((own - how->stance) / (1 - how->stance));
        float back = own < how->stance ? own / how->stance : 1 - ramp(0, 1, swung) + 0.25f * sinf(TAU * swung);
        float heel_up = ramp(0.55f * how->stance, how->stance, own) * ramp(0.8f, 0.1f, swung);
        float toe_up = ramp(0.6f, 1, swung) + ramp(0.2f * how->stance, 0, own);
        vec2s ankle = xy(planted_m * (0.42f - back), how->lift_m * sinf(PI * swung) + 0.085f * heel_up);
        reach_foot(poses, side, ankle, 38 * heel_up - 12 * toe_up);

        joint_pose *limbs = poses + side * LIMB_JOINTS;
        limbs[UPPER_ARM].degrees.x = how->swing_degrees * cosf(TAU * own);
        limbs[FOREARM].degrees.x = -how->elbow_degrees + 10 * cosf(TAU * own);
    }
}

// She breathes, shifts her weight and looks round, with her hands before her sash.
static void pose_idle(const void *subject, float phase, joint_pose *poses)
{
    (void)subject;
    float breath = sinf(2 * TAU * phase);
    float sway = sinf(TAU * phase);
    float away = ramp(0.3f, 0.42f, phase) - ramp(0.72f, 0.86f, phase);
    poses[PELVIS].shift = xyz(0.006f * sway, -0.002f, 0);
    poses[CHEST].degrees = xyz(0.8f * breath, 4 * away, sway);
    poses[NECK].degrees = xyz(2, 8 * away, 0);
    poses[HEAD].degrees = xyz(3 - breath, 16 * away - 6, -3);
    for (int side = 0; side < 2; side++) {
        float outward = side ? -1 : 1;
        joint_pose *limbs = poses + side * LIMB_JOINTS;
        reach_foot(poses, side, xy(0.04f * outward, 0), 0);
        limbs[FOOT].degrees.y = 10 * outward;
        limbs[UPPER_ARM].degrees = xyz(-12 - breath, 0, 0);
        limbs[FOREARM].degrees = xyz(-55 - 9 * outward, -44 * outward, 0);
        limbs[HAND].degrees.z = -28 * outward;
    }
}

// She bows her head to an animal, and holds out her right hand for it to sniff.
static void pose_greeting(const void *subject, float phase, joint_pose *poses)
{
    pose_idle(subject, phase, poses);
    float sway = sinf(TAU * phase);
    poses[CHEST].degrees = xyz(5 + 0.8f * sinf(2 * TAU * phase), 3, sway);
    poses[NECK].degrees = xyz(3, -2, 0);
    poses[HEAD].degrees = xyz(3 + 2 * sway, -3, 7 + 2 * sway);

    joint_pose *right = poses + LIMB_JOINTS;
    right[UPPER_ARM].degrees = xyz(-42 - 2 * sway, -22, 0);
    right[FOREARM].degrees = xyz(-72, 0, 0);
    right[HAND].degrees = xyz(14 + 5 * sway, -60, 0);
}

static const puppet_clip clips[] = {
    {"Idle", 8, pose_idle, NULL},
    {"Greet", 8, pose_greeting, NULL},
    {"Walk", WALK_S, pose_stride, &walk},
    {"Run", RUN_S, pose_stride, &run},
};

const puppet_rig traveller_rig = {joints, BODY_JOINTS, clips, LENGTH_OF(clips)};
