// The pass that develops a picture, and the colour matrix of its grade.
#include "features/film/film.h"

extern const gpu_shader shader_develop, shader_unlit_shares;

static const float neutral_white_k = 6500;

// The cone responses to a black body of unit luminance, by Krystek's 1985 fit and the Bradford matrix. `tint` moves it
// off the locus, toward green.
static float3 cones_of_white(mat3s cones_from_xyz, float kelvin, float tint)
{
    float u = (0.860117757f + kelvin * (1.54118254e-4f + kelvin * 1.28641212e-7f)) /
              (1 + kelvin * (8.42420235e-4f + kelvin * 7.08145163e-7f));
    float v = (0.317398726f + kelvin * (4.22806245e-5f + kelvin * 4.20481691e-8f)) /
              (1 + kelvin * (-2.89741816e-5f + kelvin * 1.61456053e-7f));
    u -= 0.015f * tint;
    v += 0.01f * tint;
    return glms_mat3_mulv(cones_from_xyz, (float3){{1.5f * u / v, 1, (4 - u - 10 * v) / (2 * v)}});
}

static mat3s white_balance(const film_settings *settings)
{
    const mat3s cones_from_xyz = {
        {{0.8951f, -0.7502f, 0.0389f}, {0.2664f, 1.7135f, -0.0685f}, {-0.1614f, 0.0367f, 1.0296f}}};
    const mat3s xyz_from_rgb = {
        {{0.4124f, 0.2126f, 0.0193f}, {0.3576f, 0.7152f, 0.1192f}, {0.1805f, 0.0722f, 0.9505f}}};
    float3 gains = glms_vec3_div(cones_of_white(cones_from_xyz, neutral_white_k, 0),
                                 cones_of_white(cones_from_xyz, settings->white_k, settings->tint));

    mat3s cones = glms_mat3_mul(cones_from_xyz, xyz_from_rgb);
    mat3s adapted;
    for (int i = 0; i < 3; i++)
        adapted.col[i] = glms_vec3_mul(cones.col[i], gains);
    return glms_mat3_mul(glms_mat3_inv(cones), adapted);
}

static gpu_grade grade_of(const film_settings *settings, const lut_shelf *luts)
{
    gpu_grade grade = {.lift = glms_vec3_clamp(settings->lift, 0, 1),
                       .contrast = settings->contrast,
                       .vignette = exp2f(settings->vignette / 2) - 1};
    const lut *table = lut_find(luts, settings->lut);
    if (table) {
        grade.curves = table->curves;
        grade.cube = table->cube;
    }

    mat3s balance = white_balance(settings);
    for (int i = 0; i < 3; i++) {
        float3 filtered = glms_vec3_mul(balance.col[i], settings->gain);
        grade.mixer[i] = glms_vec3_lerp(glms_vec3_broadcast(luminance(filtered)), filtered, settings->saturation);
    }
    return grade;
}

static bool is_graded(const film_settings *settings)
{
    return settings->white_k != neutral_white_k || settings->tint != 0 || settings->contrast != 1 ||
           settings->saturation != 1 || !glms_vec3_eq(settings->gain, 1) || !glms_vec3_eq(settings->lift, 0) ||
           settings->vignette > 0 || settings->lut[0];
}

graph_image film_unlit_shares(graph *frame, view_array views, graph_image lit, uint3 size)
{
    graph_image shares = graph_image_create(frame, "unlit", (gpu_bitmap_desc){GPU_RGBA16F, .size = size});
    graph_pass *pass = graph_compute(frame, &shader_unlit_shares);
    GRAPH_DISPATCH(pass, size, unlit_params, .views = views.views, .size = {size.x, size.y},
                   .lit = graph_sample(pass, lit), .shares = graph_write(pass, shares));
    return shares;
}

graph_image film_develop(graph *frame, const film_job *job)
{
    uint3 size = graph_size(job->color);
    uint32_t variant = job->settings->tone_map | (job->bloom.resource ? FILM_BLOOMS : 0) |
                       (is_graded(job->settings) ? FILM_GRADES : 0) | (job->targets ? 0 : FILM_GATHERS) |
                       (job->unlit.resource ? FILM_SPARES_UNLIT : 0);
    graph_image gathered = {0};
    if (!job->targets)
        gathered = graph_image_create(frame, "developed", (gpu_bitmap_desc){GPU_RGBA8, .size = size});

    graph_pass *pass = graph_compute_variant(frame, &shader_develop, variant);
    graph_read_buffer(pass, job->exposures);
    for (uint32_t i = 0; job->targets && i < size.z; i++)
        graph_write(pass, job->targets[i]);

    gpu_grade grade = grade_of(job->settings, job->luts);
    uint3 bloom_size = graph_size(job->bloom);
    GRAPH_DISPATCH(pass, size, develop_params, .views = job->views.views,
                   .grade = graph_constants(frame, &grade, sizeof grade), .size = {size.x, size.y},
                   .bloom_uv_per_px = {{1 / (float)MAX(bloom_size.x * job->bloom_texel_px, 1),
                                        1 / (float)MAX(bloom_size.y * job->bloom_texel_px, 1)}},
                   .bloom_share = job->bloom_share, .color = graph_sample(pass, job->color),
                   .bloom = graph_sample(pass, job->bloom), .gathered = graph_write(pass, gathered),
                   .unlit = graph_sample(pass, job->unlit), .night_vision = job->night_vision,
                   .has_alpha = job->has_alpha);
    return gathered;
}
