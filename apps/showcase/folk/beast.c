#include "showcase/folk/beast.h"

#include "showcase/folk/beast_head.h"
#include "showcase/folk/eye.h"
#include "showcase/kit/puppet.h"

enum {
    TAIL_LUMPS = 10,
    RAMP_TEXELS = 256,
};

beast_kit beast_kit_make(demo_stage *stage)
{
    uint8_t lengths[RAMP_TEXELS][4] = {0};
    for (int i = 0; i < RAMP_TEXELS; i++)
        lengths[i][0] = (uint8_t)i;
    const uint8_t toward_v[] = {128, 64, 0, 255};

    beast_kit kit = {.stage = stage};
    kit.hide = (surface_look){stage_material(stage, &(ql_material_desc){.roughness = 1, .specular = 0.1f}), 1};
    kit.eye = eye_look(stage);
    kit.horn = (surface_look){stage_material(stage, &(ql_material_desc){.roughness = 0.42f}), 1};
    kit.lengths = stage_texture(
        stage, &(ql_texture_desc){RAMP_TEXELS, 1, lengths[0], QL_TEXTURE_DATA, .clamp = true, .exact = true});
    kit.comb = stage_texture(stage, &(ql_texture_desc){1, 1, toward_v, QL_TEXTURE_DATA, .exact = true});
    return kit;
}

static void sculpt_trunk(const beast_breed *breed, clay_model *clay)
{
    const beast_posture *pose = breed->posture;
    const beast_markings *colors = &breed->colors;
    float girth = breed->girth;
    float fur = breed->body_fur;
    clay_add(clay, (clay_lump){pose->rump, pose->chest, xy(girth * pose->rump_girth, 0.92f * girth),
                               .color = colors->coat, fur, .squash = xyz(0.08f, 0, 0), colors->stripes});
    clay->joint = BEAST_RIBS;
    clay_add(clay, (clay_lump){blend(pose->rump, pose->chest, 0.55f), pose->chest, xy(girth, girth), 0.06f,
                               colors->coat, fur, .bands = colors->stripes / 2});
    clay->joint = BEAST_ROOT;

    float neck = 0.72f * breed->head_m / breed->size_m;
    vec3s nape = minus(pose->head, xyz(0, 0.4f * neck, 0.4f * neck));
    clay_add(clay, (clay_lump){pose->chest, nape, xy(0.8f * girth, neck), 0.08f, colors->coat, fur,
                               .bands = colors->stripes / 2});

    vec3s throat = plus(nape, xyz(0, -0.6f * neck, neck));
    vec3s breast = plus(pose->chest, xyz(0, -0.3f * girth, girth));
    if (colors->bib.x > 0)
        clay_add(clay,
                 (clay_lump){throat, breast, xy(0.95f * neck, 0.55f * girth), 0.04f, colors->bib, .kind = LUMP_DYES});
    if (colors->has_yoke)
        clay_add(clay, (clay_lump){plus(pose->chest, xyz(0, 0.12f, 0)), plus(pose->chest, xyz(0, 0.12f, 0)),
                                   xy(1.6f * girth, 0), 0.015f, colors->legs, .kind = LUMP_DYES, xyz(0, 2.6f, 0.3f)});
}

// `top` is the radius of its shoulder or haunch.
static void sculpt_legs(const beast_breed *breed, clay_model *clay, const vec3s points[4], float top, float knee)
{
    const beast_markings *colors = &breed->colors;
    float limb = breed->limb;
    vec3s legs = color_or(colors->legs, colors->coat);
    vec3s socks = color_or(colors->socks, legs);
    float fur = breed->body_fur;
    float short_fur = 1.2f * breed->face_fur;
    clay_add_pair(clay, (clay_lump){points[0], points[1], xy(top, knee), 0.05f, colors->has_yoke ? legs : colors->coat,
                                    0.8f * fur, .squash = xyz(0.2f, 0, 0), colors->stripes / 2});
    clay_add_pair(clay, (clay_lump){points[1], points[2], xy(1.4f * limb, limb), 0.03f, legs,
                                    (short_fur + 0.5f * fur) / 2, .bands = colors->stripes / 2});
    clay_add_pair(clay, (clay_lump){points[2], points[3], xy(limb, 1.08f * limb), 0.02f, socks, .fur = short_fur});
    clay_add_pair(clay, (clay_lump){blend(points[1], points[2], 0.6f), points[2], xy(1.5f * limb, 1.4f * limb), 0.05f,
                                    socks, .kind = LUMP_DYES});

    bool has_hooves = breed->face.has_horns;
    int toes = has_hooves ? 2 : 4;
    for (int toe = 0; toe < toes; toe++) {
        float across = (float)toe - (float)(toes - 1) / 2;
        vec3s tip = plus(points[3], times(xyz(0.6f * across, -0.5f, 1.1f - 0.2f * across * across), limb));
        float radius = (has_hooves ? 0.7f : 0.45f) * limb;
        clay_add_pair(clay, (clay_lump){points[3], tip, xy(1.3f * radius, radius), 0.004f,
                                        has_hooves ? grey(0.03f) : socks, .fur = has_hooves ? 0 : 0.6f * short_fur});
    }
}

static float tail_radius(const beast_breed *breed, float along)
{
    vec3s radii = breed->tail_radii;
    return glm_lerp(along < 0.5f ? radii.x : radii.z, radii.y, sinf(PI * along));
}

static void sculpt_tail(const beast_breed *breed, clay_model *clay)
{
    const beast_markings *colors = &breed->colors;
    vec3s color = color_or(colors->tail, colors->coat);
    float flow_m = 0;
    for (int i = 0; i < TAIL_LUMPS; i++) {
        vec2s along = xy(share_of(i, TAIL_LUMPS), share_of(i + 1, TAIL_LUMPS));
        clay_lump lump = {curve_at(breed->tail, along.x),
                          curve_at(breed->tail, along.y),
                          xy(tail_radius(breed, along.x), tail_radius(breed, along.y)),
                          0.012f,
                          blend(color, color_or(colors->tail_tip, color), ramp(0.7f, 0.85f, along.x)),
                          .fur = breed->tail_fur};
        if (colors->tail_rings > 0 && i % 2)
            lump.color = glms_vec3_mul(lump.color, xyz(0.35f, 0.22f, 0.2f));
        lump.flow = xy(flow_m, flow_m + 3 * breed->size_m * glms_vec3_distance(lump.from, lump.to));
        flow_m = lump.flow.y;
        clay->joint = BEAST_TAIL + 3 * i / TAIL_LUMPS;
        clay_add(clay, lump);
    }
}

// 0 but for a moment round `at`.
static float twitch(float phase, float at)
{
    return ramp(0.025f, 0, fabsf(phase - at));
}

// It holds a look, turns quickly to another, and comes back.
static void pose_idle(const void *subject, float phase, joint_pose *poses)
{
    const beast_breed *breed = subject;
    const float breaths = 4;
    float breath = sinf(TAU * breaths * phase);
    float away = ramp(0.22f, 0.28f, phase) - 1.6f * ramp(0.5f, 0.57f, phase) + 0.6f * ramp(0.8f, 0.88f, phase);
    poses[BEAST_RIBS].swell = 0.025f * breath;
    poses[BEAST_HEAD].degrees = xyz(0.7f * breath + 4 * sinf(TAU * phase), 18 * away, -6 * away);
    poses[BEAST_LEFT_EAR].degrees = times(xyz(-14, 22, -10), twitch(phase, 0.17f) + twitch(phase, 0.66f));
    poses[BEAST_RIGHT_EAR].degrees = times(xyz(-14, -22, 10), twitch(phase, 0.45f));

    // A tail that lies round the feet moves only its end.
    bool is_wrapped = breed->tail[3].z > 0;
    for (int link = 0; link < 3; link++) {
        float swing = sinf(TAU * breed->wags * phase - 0.8f * (float)link);
        poses[BEAST_TAIL + link].degrees.y = swing * (is_wrapped ? 1 + 3 * (float)(link * link) : 11);
    }
}

static ql_model beast_model(const beast_kit *kit, const beast_breed *breed)
{
    const beast_posture *pose = breed->posture;
    model_sketch sketch = {.stage = kit->stage};
    sketch_use(&sketch, kit->hide, grey(1));

    clay_model clay = {.mottle = 0.07f * breed->head_m};
    clay_enter(&clay, grey(0), grey(0), breed->size_m);
    sculpt_trunk(breed, &clay);
    sculpt_legs(breed, &clay, pose->foreleg, 0.52f * breed->girth, 1.4f * breed->limb);
    sculpt_legs(breed, &clay, pose->hind_leg, 0.78f * breed->girth * pose->rump_girth,
                0.25f * breed->girth + 0.9f * breed->limb);
    sculpt_tail(breed, &clay);
    puppet_joint joints[BEAST_JOINTS] = {
        {"root", 0, grey(0)},
        {"ribs", BEAST_ROOT, clay_point(&clay, blend(pose->rump, pose->chest, 0.75f))},
        [BEAST_TAIL] = {"tail", BEAST_ROOT, clay_point(&clay, breed->tail[0])},
        {"mid_tail", BEAST_TAIL, clay_point(&clay, curve_at(breed->tail, 0.4f))},
        {"tail_tip", BEAST_MID_TAIL, clay_point(&clay, curve_at(breed->tail, 0.7f))},
    };

    clay_enter(&clay, clay_point(&clay, pose->head), breed->gaze_degrees, breed->head_m);
    beast_head_sculpt(kit, breed, &clay, &sketch);
    vec3s ear = breed->face.ear_root;
    joints[BEAST_HEAD] = (puppet_joint){"head", BEAST_ROOT, clay_point(&clay, xyz(0, -0.4f, -0.4f))};
    joints[BEAST_LEFT_EAR] = (puppet_joint){"ear.l", BEAST_HEAD, clay_point(&clay, ear)};
    joints[BEAST_RIGHT_EAR] = (puppet_joint){"ear.r", BEAST_HEAD, clay_point(&clay, xyz(-ear.x, ear.y, ear.z))};

    sketch_use(&sketch, kit->hide, grey(1));
    clay_draw(&clay, &sketch, 0.036f * breed->head_m + 0.0055f * breed->size_m);
    const puppet_clip idle = {"Idle", 9 + 6 * breed->size_m, pose_idle, breed};
    return puppet_finish(&sketch, &(puppet_rig){joints, BEAST_JOINTS, &idle, 1});
}

void beast_place(const beast_kit *kit, breed_kind kind, placement where)
{
    demo_stage *stage = kit->stage;
    const beast_breed *breed = &beast_breeds[kind];
    ql_model model = beast_model(kit, breed);
    ql_object beast = puppet_place(stage, model, where, 0.2f * (float)kind);
    if (!beast.id)
        return;

    ql_object_set_fur(stage->world, beast,
                      &(ql_fur_desc){.length_m = breed->fur_m,
                                     .density = 1.6f,
                                     .clumping = 0.8f * breed->shagginess,
                                     .messiness = 0.5f * breed->shagginess,
                                     .droop = 0.5f * breed->shagginess,
                                     .flexibility = 0.5f,
                                     .roughness = 0.55f,
                                     .tip_tint = {1.15f, 1.15f, 1.15f},
                                     .only = ql_model_material(stage->renderer, model, 0),
                                     .length_texture = kit->lengths,
                                     .comb_texture = kit->comb});
}
