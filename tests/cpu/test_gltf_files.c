// Files as people save them, the files that they refer to, and files that are broken.
#include "gltf_file.h"

#include <sys/stat.h>
#include <unistd.h>

static const char *write_gltf(const char *uri)
{
    file_set("buffers/0/uri", "'%s'", uri);
    return test_write("model.gltf", file_json(), strlen(file_json()));
}

static void check_loads(const char *path)
{
    assert_near3(import_path(path)->meshes[0].max, 1, 1, 0, 0);
}

static void write_binary(const char *name)
{
    test_write(name, file_binary().data, file_binary().size);
}

TEST(names_are_found_however_they_are_spelt)
{
    file_begin();
    write_binary("a b千.bin");
    write_binary("100%25.bin");
    write_binary("../beside.bin");
    const char *uris[] = {"a b千.bin", "./a%20b%E5%8D%83.bin", "100%25.bin", "../beside.bin", "..\\\\beside.bin"};
    for (size_t i = 0; i < COUNT_OF(uris); i++)
        check_loads(write_gltf(uris[i]));
}

TEST(data_uris_are_decoded)
{
    file_begin();
    file_set("buffers/0/byteLength", "48");
    file_set("meshes/0/primitives/0", "{'attributes':{'POSITION':0},'mode':5}");
    check_loads(write_gltf("data:application/octet-stream;base64,"
                           "AAAAAAAAAAAAAAAAAACAPwAAAAAAAAAAAAAAAAAAgD8AAAAAAACAPwAAgD8AAAAAAA=="));
    check_path_refused(write_gltf("data:;base64,AAAA"), QL_ERROR_FORMAT, "cut off after 3 bytes");
    check_path_refused(write_gltf("data:;base64,A*AA"), QL_ERROR_FORMAT, "buffers[0].uri: the data URI is not valid");
}

TEST(a_bom_crlf_and_upper_case_load)
{
    file_begin();
    write_binary("a.bin");
    file_set("buffers/0/uri", "'a.bin'");
    const char *json = file_json();
    char *text = test_allocate(2 * strlen(json) + 4, 1);
    char *end = stpcpy(text, "\xef\xbb\xbf");
    for (; *json; json++) {
        if (*json == '\n')
            *end++ = '\r';
        *end++ = *json;
    }
    check_loads(test_write("MODEL.GLTF", text, strlen(text)));
}

TEST(references_stay_inside_the_folder_above)
{
    file_begin();
    write_binary("../../outside.bin");
    write_binary("../../project.bin");
    assert_int_equal(symlink(test_path("../../outside.bin"), test_path("link.bin")), 0);
    assert_int_equal(mkfifo(test_path("pipe.bin"), 0600), 0);

    const char *outside[] = {"../../outside.bin", "%2e%2e/%2e%2e/outside.bin", "../../project.bin", "link.bin",
                             test_path("../../outside.bin")};
    for (size_t i = 0; i < COUNT_OF(outside); i++)
        check_path_refused(write_gltf(outside[i]), QL_ERROR_FILE, "the folder above the scene's own");
    check_path_refused(write_gltf("pipe.bin"), QL_ERROR_FILE, "not a regular file");
    check_path_refused(write_gltf("absent.bin"), QL_ERROR_FILE, "buffers[0].uri: absent.bin: no such file");

    char url[PATH_BYTES];
    snprintf(url, sizeof url, "file://%s", test_path("../../outside.bin"));
    check_path_refused(write_gltf(url), QL_ERROR_FILE, "is a URL, and is never fetched");
}

TEST(other_files_are_named_for_what_they_are)
{
    const char pointer[] = "version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 1\n";
    check_path_refused(test_write("lfs.glb", pointer, strlen(pointer)), QL_ERROR_FORMAT, "Git LFS pointer");
    file_begin();
    check_path_refused(write_gltf("lfs.glb"), QL_ERROR_FORMAT, "lfs.glb: is a Git LFS pointer");
    check_path_refused(test_write("a.gltf", "\xff\xfe{\0}\0", 6), QL_ERROR_FORMAT, "UTF-16");
    check_path_refused(test_write("a.gltf", "[]", 2), QL_ERROR_FORMAT, "not glTF");
    check_path_refused(test_write("a.gltf", "{\n,}  ", 6), QL_ERROR_FORMAT, "line 2");
    check_path_refused(test_write("a.glb", "glTF\1\0\0\0\0\0\0\0", 12), QL_ERROR_UNSUPPORTED, "version 1");
    check_path_refused(test_path("absent.glb"), QL_ERROR_FILE, "No such file");
}

TEST(every_prefix_of_a_glb_is_refused)
{
    file_begin();
    byte_buffer glb = file_glb();
    for (uint32_t size = 0; size < glb.size; size++)
        check_path_refused(test_write("cut.glb", glb.data, size), QL_ERROR_FORMAT, size < 4 ? "" : "cut off");

    // The same where the header has been made to agree.
    for (uint32_t size = 12; size < glb.size; size++) {
        memcpy(glb.data + 8, &size, sizeof size);
        check_path_refused(test_write("cut.glb", glb.data, size), QL_ERROR_FORMAT, "");
    }
}

static const struct {
    const char *path, *value;
    ql_status status;
    const char *cause;
} faults[] = {
    {"asset", "null", QL_ERROR_FORMAT, "asset: is missing"},
    {"asset/version", "'1.0'", QL_ERROR_UNSUPPORTED, "asset.version: is 1.0"},
    {"asset/minVersion", "'2.1'", QL_ERROR_UNSUPPORTED, "asset.minVersion"},
    {"extensionsRequired", "['ACME_\\u001b']", QL_ERROR_UNSUPPORTED, "ACME_? is not supported"},
    {"extensionsUsed", "[1]", QL_ERROR_FORMAT, "extensionsUsed: must hold only strings"},
    {"scene", "1", QL_ERROR_FORMAT, "scene: is 1"},
    {"scenes/0/nodes", "[0,7]", QL_ERROR_FORMAT, "scenes[0].nodes[1]: is 7"},
    {"nodes", "{}", QL_ERROR_FORMAT, "nodes: must be an array"},
    {"nodes/0", "3", QL_ERROR_FORMAT, "nodes[0]: must be an object"},
    {"nodes", "[{},{'children':[2]},{'children':[1]}]", QL_ERROR_FORMAT, "cycle"},
    {"nodes", "[{'children':[0]}]", QL_ERROR_FORMAT, "cycle"},
    {"nodes", "[{'children':[2]},{'children':[2]},{}]", QL_ERROR_FORMAT, "nodes[1].children: node 2 has two parents"},
    {"nodes", "[{},{'children':[0]}]", QL_ERROR_FORMAT, "node 0 is no root"},
    {"nodes/0/mesh", "-1", QL_ERROR_FORMAT, "nodes[0].mesh: is -1"},
    {"nodes/0/mesh", "0.5", QL_ERROR_FORMAT, "nodes[0].mesh: is 0.5"},
    {"nodes/0/camera", "0", QL_ERROR_FORMAT, "nodes[0].camera"},
    {"nodes/0/extensions/KHR_lights_punctual/light", "0", QL_ERROR_FORMAT, "KHR_lights_punctual.light"},
    {"nodes/0/matrix", "[1,0,0]", QL_ERROR_FORMAT, "nodes[0].matrix: must be 16 numbers"},
    {"nodes/0/scale", "[1,1e300,1]", QL_ERROR_FORMAT, "nodes[0].scale"},
    {"nodes/0/translation", "[1,1e30,1]", QL_ERROR_LIMIT, "nodes[0]: is moved"},
    {PRIMITIVE "mode", "7", QL_ERROR_FORMAT, "primitives[0].mode"},
    {PRIMITIVE "material", "1", QL_ERROR_FORMAT, "primitives[0].material"},
    {PRIMITIVE "attributes/POSITION", "2", QL_ERROR_FORMAT, "accessors[2].type is VEC2"},
    {PRIMITIVE "attributes/NORMAL", "4", QL_ERROR_FORMAT, "attributes.NORMAL: is 4"},
    {"accessors/0/count", "5", QL_ERROR_FORMAT, "accessors[0].count: needs 60 bytes"},
    {"accessors/0/count", "3", QL_ERROR_FORMAT, "index 5 is 3, but there are only 3 vertices"},
    {"accessors/0/count", "'4'", QL_ERROR_FORMAT, "accessors[0].count: must be a number"},
    {"accessors/0/count", "1e18", QL_ERROR_LIMIT, "accessors[0].count"},
    {"accessors/1/count", "3", QL_ERROR_FORMAT, "NORMAL: has 3 elements"},
    {"accessors/0/byteOffset", "4294967290", QL_ERROR_FORMAT, "accessors[0].byteOffset"},
    {"accessors/0/componentType", "5124", QL_ERROR_FORMAT, "accessors[0].componentType"},
    {"accessors/3/componentType", "5122", QL_ERROR_FORMAT, "indices must be unsigned"},
    {"accessors/3", "{'componentType':5125,'count':300000000,'type':'SCALAR'}", QL_ERROR_LIMIT, "accessors[3].count"},
    {"accessors/0/sparse", "{'count':1}", QL_ERROR_FORMAT, "sparse.indices: is missing"},
    {"accessors/0/sparse", "{'count':4,'indices':{'bufferView':3,'componentType':5123},'values':{'bufferView':0}}",
     QL_ERROR_FORMAT, "sparse.indices: number 3 is 2"},
    {"accessors/0/sparse", "{'count':3,'indices':{'bufferView':3,'componentType':5123},'values':{'bufferView':2}}",
     QL_ERROR_FORMAT, "sparse.values: needs 36 bytes"},
    {"bufferViews/0/byteStride", "8", QL_ERROR_FORMAT, "bufferViews[0].byteStride"},
    {"bufferViews/3/byteLength", "13", QL_ERROR_FORMAT, "bufferViews[3].byteLength"},
    {"bufferViews/0/buffer", "null", QL_ERROR_FORMAT, "bufferViews[0].buffer: is missing"},
    {"buffers/0/byteLength", "9999", QL_ERROR_FORMAT, "buffers[0].byteLength"},
    {"materials/0/alphaMode", "'CLEAR'", QL_ERROR_FORMAT, "materials[0].alphaMode"},
    {"materials/0/normalTexture/index", "0", QL_ERROR_FORMAT, "materials[0].normalTexture.index"},
};

TEST(malformed_files_are_refused_by_place)
{
    for (size_t i = 0; i < COUNT_OF(faults); i++) {
        file_begin();
        file_set(faults[i].path, "%s", faults[i].value);
        check_file_refused(faults[i].status, faults[i].cause);
    }

    file_begin();
    memcpy(file_binary().data + sizeof(float3), &(float){NAN}, sizeof(float));
    check_file_refused(QL_ERROR_FORMAT, "primitives[0]: the position of vertex 1 is not a finite number");
}

TEST(a_root_widens_what_they_reach_and_no_further)
{
    file_begin();
    write_binary("../../outside.bin");
    const char *path = write_gltf("../../outside.bin");
    check_path_refused(path, QL_ERROR_FILE, "--root");
    test_importer()->files.root = test_path("../..");
    check_loads(path);

    // The folder's name is only the start of the file's, and a refusal does not tell whether a file exists.
    assert_true(folder_make(test_path("../../outside"), 0700));
    test_importer()->files.root = test_path("../../outside");
    check_path_refused(path, QL_ERROR_FILE, "lies outside");
    check_path_refused(write_gltf("../../absent/a.bin"), QL_ERROR_FILE, "lies outside");
    test_importer()->files.root = NULL;
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(names_are_found_however_they_are_spelt),
        cmocka_unit_test(data_uris_are_decoded),
        cmocka_unit_test(a_bom_crlf_and_upper_case_load),
        cmocka_unit_test(references_stay_inside_the_folder_above),
        cmocka_unit_test(other_files_are_named_for_what_they_are),
        cmocka_unit_test(every_prefix_of_a_glb_is_refused),
        cmocka_unit_test(malformed_files_are_refused_by_place),
        cmocka_unit_test(a_root_widens_what_they_reach_and_no_further),
    };
    return RUN_TESTS(tests);
}
