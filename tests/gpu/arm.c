#include "arm.h"

#include <stdio.h>

enum {
    VERTICES = 2 * (ARM_CELLS + 1)
};

// The elbow's weight is in the second set, and the two do not sum to 1.
typedef struct arm_data {
    ql_vec3 positions[VERTICES], swell[VERTICES];
    float weights[2][VERTICES][4];
    uint8_t joints[2][VERTICES][4];
    float inverse_binds[2][16];
    float times_s[2];
    ql_quat bend[2], twist[2];
    ql_vec3 slide[2];
} arm_data;

static double elbow_weight(double x_m)
{
    return fmin(fmax(x_m - 0.5, 0), 1);
}

static void write_data(void)
{
    arm_data data = {.inverse_binds = {{1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1},
                                       {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, -1, 0, 0, 1}},
                     .times_s = {0, 1},
                     .bend = {{.w = 1}, ql_quat_from_axis((ql_vec3){0, 0, 1}, 60)},
                     .twist = {{.w = 1}, ql_quat_from_axis((ql_vec3){1, 0, 0}, 160)},
                     .slide = {{0, 0, 0}, {1, 0, 0}}};
    for (int i = 0; i < VERTICES; i++) {
        float x_m = (float)(i - i % 2) / ARM_CELLS;
        data.positions[i] = (ql_vec3){x_m, 0, (float)(i % 2) - 0.5f};
        data.swell[i].y = x_m / 10;
        data.weights[0][i][0] = 0.8f * (float)(1 - elbow_weight(x_m));
        data.weights[1][i][3] = 0.8f * (float)elbow_weight(x_m);
        data.joints[1][i][3] = 1;
    }
    FILE *file = fopen(test_path("arm.bin"), "wb");
    assert_true(file && fwrite(&data, sizeof data, 1, file) == 1 && fclose(file) == 0);
}

const char *write_arm(void)
{
    const struct {
        size_t offset;
        int component, count;
        const char *type;
    } accessors[] = {{offsetof(arm_data, positions), 5126, VERTICES, "VEC3"},
                     {offsetof(arm_data, swell), 5126, VERTICES, "VEC3"},
                     {offsetof(arm_data, weights[0]), 5126, VERTICES, "VEC4"},
                     {offsetof(arm_data, weights[1]), 5126, VERTICES, "VEC4"},
                     {offsetof(arm_data, joints[0]), 5121, VERTICES, "VEC4"},
                     {offsetof(arm_data, joints[1]), 5121, VERTICES, "VEC4"},
                     {offsetof(arm_data, inverse_binds), 5126, 2, "MAT4"},
                     {offsetof(arm_data, times_s), 5126, 2, "SCALAR"},
                     {offsetof(arm_data, bend), 5126, 2, "VEC4"},
                     {offsetof(arm_data, twist), 5126, 2, "VEC4"},
                     {offsetof(arm_data, slide), 5126, 2, "VEC3"}};
    const struct {
        const char *name, *path;
        int node, output;
    } clips[] = {{"bend", "rotation", 2, 8},
                 {"twist", "rotation", 2, 9},
                 {"slide", "translation", 1, 10},
                 {"swell", "weights", 0, 7}};

    const size_t size = 8192;
    char *text = scratch(size, 1);
    FILE *json = fmemopen(text, size, "w");
    fprintf(json,
            "{'asset': {'version': '2.0'}, 'scenes': [{'nodes': [0, 1]}],"
            "'nodes': [{'name': 'strip', 'mesh': 0, 'skin': 0, 'translation': [5, 6, 7], 'scale': [2, 2, 2]},"
            "  {'name': 'shoulder', 'children': [2]}, {'name': 'elbow', 'translation': [1, 0, 0]}],"
            "'skins': [{'joints': [1, 2], 'inverseBindMatrices': 6}],"
            "'materials': [{'doubleSided': true, 'emissiveFactor': [1, 1, 1], 'pbrMetallicRoughness': "
            "{'metallicFactor': 0}}],"
            "'meshes': [{'primitives': [{'mode': 5, 'material': 0, 'targets': [{'POSITION': 1}], 'attributes':"
            "  {'POSITION': 0, 'WEIGHTS_0': 2, 'WEIGHTS_1': 3, 'JOINTS_0': 4, 'JOINTS_1': 5}}]}],"
            "'buffers': [{'uri': 'arm.bin', 'byteLength': %zu}], 'bufferViews': [{'buffer': 0, 'byteLength': %zu}], "
            "'accessors': [",
            sizeof(arm_data), sizeof(arm_data));
    for (size_t i = 0; i < COUNT_OF(accessors); i++)
        fprintf(json, "%s{'bufferView': 0, 'byteOffset': %zu, 'componentType': %d, 'count': %d, 'type': '%s'}",
                i ? "," : "", accessors[i].offset, accessors[i].component, accessors[i].count, accessors[i].type);
    fputs("], 'animations': [", json);
    for (size_t i = 0; i < COUNT_OF(clips); i++)
        fprintf(json,
                "%s{'name': '%s', 'samplers': [{'input': 7, 'output': %d}],"
                "'channels': [{'sampler': 0, 'target': {'node': %d, 'path': '%s'}}]}",
                i ? "," : "", clips[i].name, clips[i].output, clips[i].node, clips[i].path);
    fputs("]}", json);
    fclose(json);

    write_data();
    write_text("arm.gltf", with_double_quotes(text));
    return test_path("arm.gltf");
}

ql_object add_arm(void)
{
    ql_error error = {0};
    ql_model model = ql_model_load(renderer, write_arm(), &error);
    expect_success(model.id != 0, &error);
    return ql_object_create(world, &(ql_object_desc){.model = model});
}

static vector arm_vertex(double x_m, double bend_degrees, double swell)
{
    const vector elbow = {1, 0, 0};
    vector rest = {x_m, swell * x_m / 10, 0};
    vector bent = add_scaled(
        elbow, rotated(ql_quat_from_axis((ql_vec3){0, 0, 1}, (float)bend_degrees), subtract(rest, elbow)), 1);
    return add_scaled(rest, subtract(bent, rest), elbow_weight(x_m));
}

vector arm_point(double x_m, double bend_degrees, double swell)
{
    const double cell_m = 2.0 / ARM_CELLS;
    double cell = floor(x_m / cell_m);
    vector first = arm_vertex(cell * cell_m, bend_degrees, swell);
    return add_scaled(first, subtract(arm_vertex((cell + 1) * cell_m, bend_degrees, swell), first),
                      x_m / cell_m - cell);
}
