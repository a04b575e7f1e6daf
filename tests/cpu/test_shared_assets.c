// Other people's files, from ../shared/assets. These tests are skipped where it is absent.
#include "asset/panorama.h"
#include "gltf_file.h"

#include <ftw.h>

static const char *const refusals[][2] = {
    {"Embedded-KTX", "KHR_texture_basisu"},
    {"Compatibility_04", "minVersion"},
    {"Compatibility_05", "quantumRendering"},
};

static uint32_t files_checked;

static void check_model(const char *path)
{
    files_checked++;
    for (size_t i = 0; i < COUNT_OF(refusals); i++)
        if (strstr(path, refusals[i][0])) {
            check_path_refused(path, QL_ERROR_UNSUPPORTED, refusals[i][1]);
            return;
        }

    const asset_model *model = import_path(path);
    assert_true(model->info.instance_count > 0);
    for (uint32_t i = 0; i < model->info.warning_count; i++)
        assert_null(strstr(model->info.warnings[i], "placeholder"));
    for (uint32_t i = 0; i < model->info.mesh_count; i++)
        decode_mesh(&model->meshes[i]);
}

static int check_entry(const char *path, const struct stat *status, int type, struct FTW *walk)
{
    (void)status;
    (void)walk;
    if (type == FTW_F && (path_has_ending(path, ".glb") || path_has_ending(path, ".gltf")))
        check_model(path);

    if (type == FTW_F && (path_has_ending(path, ".hdr") || path_has_ending(path, ".exr"))) {
        asset_panorama panorama;
        assert_true(panorama_load(path, &(importer){test_pool()}, &panorama, NULL));
        assert_true(panorama.toward_sun.y > 0);
        panorama_free(&panorama);
    }
    return 0;
}

TEST(every_file_loads_or_is_refused_by_name)
{
    assert_int_equal(nftw(shared_asset(""), check_entry, 8, 0), 0);
    assert_true(files_checked > 0);
}

static decoded_mesh only_mesh(const char *path)
{
    const asset_model *model = import_path(path);
    assert_int_equal(model->info.mesh_count, 1);
    return decode_mesh(&model->meshes[0]);
}

TEST(generated_tangents_match_supplied_ones)
{
    const char *path = shared_asset("conformance/NormalTangentMirrorTest/glTF-Binary/NormalTangentMirrorTest.glb");
    decoded_mesh supplied = only_mesh(path);

    byte_buffer glb = test_read(path);
    char *name = memmem(glb.data, glb.size, "\"TANGENT\"", 9);
    assert_non_null(name);
    name[1] = '_';
    decoded_mesh generated = only_mesh(test_write("no-tangents.glb", glb.data, glb.size));
    assert_int_equal(generated.corner_count, supplied.corner_count);

    for (uint32_t i = 0; i < generated.corner_count; i += 3) {
        const decoded_corner *ours = &generated.corners[i];
        const decoded_corner *theirs = supplied.corners;
        while (!glms_vec3_eqv(theirs[0].position, ours[0].position) ||
               !glms_vec3_eqv(theirs[1].position, ours[1].position) ||
               !glms_vec3_eqv(theirs[2].position, ours[2].position)) {
            theirs += 3;
            assert_true(theirs < supplied.corners + supplied.corner_count);
        }
        for (int corner = 0; corner < 3; corner++)
            assert_near(glms_vec4_distance(ours[corner].tangent, theirs[corner].tangent), 0, 0.005);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_file_loads_or_is_refused_by_name),
        cmocka_unit_test(generated_tangents_match_supplied_ones),
    };
    return RUN_TESTS(tests);
}
