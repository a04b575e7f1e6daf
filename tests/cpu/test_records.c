// Tables of fields: typed text, faults, writing, and the hash map that world files lean on.
#include "support.h"

#include "base/map.h"
#include "records/reader.h"
#include "records/schema.h"
#include "records/writer.h"

typedef struct crate {
    uint32_t label_count;
    const char *const *labels;
    const char *path;
    float weight;
    uint32_t wood;
    ql_vec2 corners[2];
    ql_quat rotation;
    transform_list at;
} crate;

typedef struct yard {
    const crate *crates;
    uint32_t crate_count;
} yard;

#define FIELDS_OF crate
static const field crate_fields[] = {
    FIELD_LIST(labels, label_count, ITEMS(const char *), "Stuck on it."),
    FIELD_PATH("file", path, "Its model."),
    FIELD(weight, "Kilograms.", RANGE(0, 500), .fallback = 20),
    FIELD(wood, "Its planks.", .choices = "pine|oak"),
    FIELD_ARRAY(corners, corners, ITEMS(ql_vec2), "Of its lid."),
    FIELD(rotation, "Of all of it."),
    FIELD(at, "Its places."),
};
static const record_form crate_form = RECORD_FORM("crate", "A box.", crate_fields, .shorthand = "file");
#undef FIELDS_OF

#define FIELDS_OF yard
static const field yard_fields[] = {FIELD_LIST(crates, crate_count, RECORDS(crate, &crate_form), "All.", REQUIRED)};
static const record_form yard_form = RECORD_FORM("yard", "A yard.", yard_fields);

static const char clean[] = "{\"crates\": [\n      {\"labels\": [\"a // b\", \"at\"], \"file\": \"models/tree/n.glb\", "
                            "\"weight\": 0, \"wood\": \"oak\", "
                            "\"corners\": [[1, 0.1]], \"rotation\": [10, 20, 30], \"at\": [\n      [1, -2.5, 300],\n   "
                            "   [0, 0, 0.001, 45, 2]\n    ]}]}";

// What was read, written again; or else the fault.
static const char *rewrite(const char *text, size_t size)
{
    record_reader reader = {.path = test_write("yard.json", text, size)};
    yard read = {0};
    static char result[4096];
    if (reader_open(&reader) && read_record(&reader, &yard_form, NULL, reader.source.root, &read)) {
        record_writer writer = {.file = fmemopen(result, sizeof result, "w")};
        path_settle(NULL, reader.path, writer.folder);
        writer.folder[path_folder_length(writer.folder)] = '\0';
        write_record(&writer, &yard_form, &read);
        fclose(writer.file);
    } else {
        snprintf(result, sizeof result, "%s", reader.error.message);
    }
    reader_close(&reader);
    return result;
}

TEST(typed_text_reads_as_clean_text_does)
{
    static const char typed[] =
        "\xEF\xBB\xBF// A \"yard\r\n{\"crates\":\xC2\xA0[{ /* one,\r\n ] */ \"labels\": [\"a // b\", \"at\",], "
        "\"weight\": 0.0,\r\n"
        "\"at\": [ // x, y\r\n[1.0, -25e-1, 3e2,],\t[0, 0, 0.00100000000000000000, 45, 2], /**/ ], \"wood\": "
        "\"Oak\",\r\n"
        "\"file\": \"models\\tree\\n.glb\", \"corners\": [[1, 0.1], [0, 0]], \"rotation\": [10, 20, 30],},],}\r\n";
    assert_string_equal(rewrite(clean, strlen(clean)), clean);
    assert_string_equal(rewrite(typed, strlen(typed)), clean);

    static const char windows[] = "{\"crates\": [\"my\\units\\tall.glb\", \"a\\\\b.glb\"]}";
    assert_contains(rewrite(windows, strlen(windows)),
                    "{\"file\": \"my/units/tall.glb\"},\n      {\"file\": \"a/b.glb\"}");
}

TEST(faults_name_their_line_and_cause)
{
    static const char *const cases[][2] = {
        {"{\"crates\": [{\"at\": [\n[0, 0, 0]\n]},\n{\"wieght\": 1}]}",
         ":4: crates[1].wieght: there is no such key; the nearest is \"weight\""},
        {"{\"crates\": [{\"at\": [\n[0, 0, 0]\n] \"wood\": 1}]}",
         ":3: '}' expected near '\"wood\"'; a comma may be missing"},
        {"{\"crates\": [{\"at\": [[0, 0, 0],\n\n[0, 0]]}]}", ":3: crates[0].at[1]: a place is"},
        {"{\"crates\": [{\"at\": [[0, 0, 0, 0, 0]]}]}", "its scale is not 0"},
        {"{\"crates\": [{\"at\": 0}]}", "it takes a list of places"},
        {"{\"crates\": [{\"weight\": \"5\"}]}", "a number, from 0 to 500, not \"5\"; leave out the quotes"},
        {"{\"crates\": [{\"corners\": [[0, 0], [0, 0], [0, 0]]}]}", "at most 2"},
        {"{\"crates\": [{\"wood\": \"oak\",\n\"wood\": \"pine\"}]}", ":2: duplicate object key"},
        {"{'crates': []}", "straight double quotes"},
        {"{\"crates\": [\"caf\xE9\"]}", "save the file as UTF-8"},
        {"{}", "it needs \"crates\""},
        {" // Nothing.", "the file is empty"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_contains(rewrite(cases[i][0], strlen(cases[i][0])), cases[i][1]);
    assert_contains(rewrite("\xFF\xFE{\0}\0", 6), "UTF-16");
}

TEST(cut_or_garbled_text_is_refused_or_read_safely)
{
    static const char marks[] = "[]{}\",:\\/*-.e0 \n";
    for (size_t size = 0; size < strlen(clean); size++)
        assert_contains(rewrite(clean, size), "yard.json:");

    for (int round = 0; round < 3000; round++) {
        char text[sizeof clean];
        memcpy(text, clean, sizeof clean);
        for (int i = 0; i <= round % 3; i++)
            text[(size_t)(test_random() * (float)strlen(clean))] =
                marks[(size_t)(test_random() * (float)strlen(marks))];
        const char *result = rewrite(text, strlen(clean));
        assert_true(result[0] == '{' || strstr(result, "yard.json:"));
    }
}

TEST(numbers_are_printed_shortly_and_exactly)
{
    char text[NUMBER_TEXT_BYTES];
    print_number(text, -0.1f, true);
    assert_string_equal(text, "-0.1");
    for (int i = 0; i < 20000; i++) {
        double number = (test_random() - 0.5) / 3 * pow(10, (int)(test_random() * 50) - 25);
        print_number(text, number, false);
        assert_true(strtod(text, NULL) == number);
        print_number(text, (float)number, true);
        assert_true((float)strtod(text, NULL) == (float)number);
    }
}

TEST(a_schema_says_what_its_table_does)
{
    json_t *definitions = json_object();
    json_decref(field_schema(&yard_fields[0], definitions));
    json_t *expected =
        schema_parse("{'title': 'a number, from 0 to 500', 'type': 'number', 'description': 'Kilograms.',"
                     " 'default': 20, 'minimum': 0, 'maximum': 500}");
    json_t *properties = json_object_get(json_object_get(definitions, "crate"), "properties");
    assert_true(json_equal(json_object_get(properties, "weight"), expected));
    assert_int_equal(json_object_size(properties), COUNT_OF(crate_fields));
    json_decref(expected);
    json_decref(definitions);
}

TEST(a_map_agrees_with_an_array)
{
    uint32_t numbers[300] = {0};
    index_map map = {0};
    for (uint32_t round = 1; round < 20000; round++) {
        uint64_t key = (uint64_t)(test_random() * 300);
        assert_int_equal(map_find(&map, key << 40U), numbers[key] - 1);
        numbers[key] = round % 2 ? round : 0;
        if (numbers[key])
            assert_true(map_set(&map, key << 40U, round - 1));
        else
            map_remove(&map, key << 40U);
    }
    map_free(&map);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(typed_text_reads_as_clean_text_does),
        cmocka_unit_test(faults_name_their_line_and_cause),
        cmocka_unit_test(cut_or_garbled_text_is_refused_or_read_safely),
        cmocka_unit_test(numbers_are_printed_shortly_and_exactly),
        cmocka_unit_test(a_schema_says_what_its_table_does),
        cmocka_unit_test(a_map_agrees_with_an_array),
    };
    return RUN_TESTS(tests);
}
