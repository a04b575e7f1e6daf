// Every call of the API, as the headers list them, with each kind of bad argument.
#include "everything.h"

#include <stdalign.h>
#include <stdio.h>
#include <string.h>

// Pointers, other than to the renderer, world, view and overlay, are always null.
typedef enum misuse {
    ALL_ZERO,
    ZERO_BUT_OWNER,
    STALE_IDS,
    WILD_VALUES, // Every bit is set, so that floats are NaN and counts are huge. Ids are good.
} misuse;

static misuse kind;
static one_of_each live, ended;
static bool has_stale_id;
static ql_error given_error;

static bool is(const char *type, const char *name)
{
    type += strncmp(type, "const ", 6) == 0 ? 6 : 0;
    return strncmp(type, name, strlen(name)) == 0 && !type[strlen(name) + strspn(type + strlen(name), " ")];
}

static const void *id_of(const char *type, const one_of_each *things)
{
    const struct {
        const char *type;
        const void *id;
    } ids[] = {{"ql_texture", &things->texture},    {"ql_material", &things->material}, {"ql_mesh", &things->mesh},
               {"ql_model", &things->model},        {"ql_font", &things->font},         {"ql_object", &things->child},
               {"ql_light", &things->light},        {"ql_cell", &things->cell},         {"ql_portal", &things->portal},
               {"ql_query", &things->query},        {"ql_shader", &things->shader},     {"ql_probe", &things->probe},
               {"ql_decal", &things->decal},        {"ql_emitter", &things->emitter},   {"ql_fog", &things->fog},
               {"ql_sky_layer", &things->sky_layer}};
    for (size_t i = 0; i < COUNT_OF(ids); i++)
        if (is(type, ids[i].type))
            return ids[i].id;
    return NULL;
}

static void *pointer_of(const char *type)
{
    return is(type, "ql_renderer *")  ? (void *)live.renderer
           : is(type, "ql_world *")   ? (void *)live.world
           : is(type, "ql_view *")    ? (void *)live.view
           : is(type, "ql_overlay *") ? (void *)ql_view_overlay(live.view)
           : is(type, "ql_error *")   ? (void *)&given_error
                                      : NULL;
}

static void *fill_argument(void *value, size_t size, const char *type)
{
    const void *id = id_of(type, kind == STALE_IDS ? &ended : &live);
    void *pointer = kind == ALL_ZERO ? NULL : pointer_of(type);
    if (strchr(type, '*'))
        memcpy(value, &pointer, sizeof pointer);
    else if (id && kind >= STALE_IDS)
        memcpy(value, id, size);
    else if (kind == WILD_VALUES && !is(type, "bool"))
        memset(value, 0xff, size);

    has_stale_id |= id && kind == STALE_IDS;
    return value;
}

static bool would_end_the_test(const char *call)
{
    bool ends_an_owner = is(call, "ql_renderer_destroy") || is(call, "ql_world_destroy") || is(call, "ql_view_destroy");
    return kind == WILD_VALUES ? strstr(call, "_destroy") != NULL : kind != ALL_ZERO && ends_an_owner;
}

static void check_call(const char *call)
{
    ql_renderer_check(live.renderer, &given_error);
    bool is_named = given_error.status == QL_ERROR_ARGUMENT && strstr(given_error.message, call);
    if (has_stale_id && !is_named && !strstr(call, "_exists"))
        fail_msg("%s took a stale id, and said \"%s\"", call, given_error.message);

    has_stale_id = false;
    given_error = (ql_error){0};
}

#define ARGUMENT(type) \
    (*(__typeof__(type) *)fill_argument(&(struct { alignas(16) char bytes[64]; }){{0}}, sizeof(type), #type))
#define CALL(name, ...)               \
    if (!would_end_the_test(#name)) { \
        name(__VA_ARGS__);            \
        check_call(#name);            \
    }

static void call_everything(void) // NOLINT(readability-function-*): it is a list.
{
#include "calls.inc"
}

static void log_findings(void *user, ql_log_level level, const char *message)
{
    if (strstr(message, "Vulkan validation"))
        log_message(user, level, message);
}

TEST(misuse_of_any_call_is_survived_and_stale_ids_are_named)
{
    ql_renderer *own = ql_renderer_create(
        &(ql_renderer_desc){.cache_directory = TEST_CACHE, .log = log_findings, .validate = true}, NULL);
    ended = start_one_of_each(own);
    make_one_of_each(&ended);
    destroy_one_of_each(&ended, false);
    ql_shader_destroy(own, ended.shader);

    for (kind = ALL_ZERO; kind <= WILD_VALUES; kind++) {
        live = start_one_of_each(own);
        make_one_of_each(&live);
        call_everything();

        // A size of zero is a default, and one of those has made the view large.
        ql_view_resize(live.view, 16, 16);
        ql_error error = {0};
        expect_success(ql_renderer_draw(own, &error) && ql_renderer_wait(own, &error), &error);
        destroy_one_of_each(&live, true);
    }
    ql_renderer_destroy(own);
}
