// World files, and the names of the things in a world. docs/worlds.md is the guide.
#ifndef QIANLI_WORLD_FILE_H
#define QIANLI_WORLD_FILE_H

#include <qianli/loading.h>

#ifdef __cplusplus
extern "C" {
#endif

// Adds what a .world.json file holds, and makes its settings. After a failure the world is as it was. A model that is
// missing or damaged is logged, and is no failure. Loading the same file again replaces all that it made, under new
// ids. `desc`, which may be NULL, is for its models; the file says which of them stream.
QL_API bool ql_world_load(ql_world *world, const char *path, const ql_load_desc *desc, ql_error *error);

// The same from `text`, as though that were in a file at `path`, which need not exist.
QL_API bool ql_world_load_text(ql_world *world, const char *text, const char *path, const ql_load_desc *desc,
                               ql_error *error);

// Destroys what the file made. Its settings stay.
QL_API void ql_world_unload(ql_world *world, const char *path);

typedef struct ql_save_desc {
    // Leaves out what a file cannot hold, such as a mesh from memory, and logs a warning for it. Default: the save
    // fails, and its error names the thing.
    bool partial;
} ql_save_desc;

// Writes the world as it is now, however it was made. The file appears whole or not at all.
QL_API bool ql_world_save(ql_world *world, const char *path, const ql_save_desc *desc, ql_error *error);

// Writes the JSON Schema of world files, if it fits, and returns the bytes that it needs with its zero.
QL_API size_t ql_world_schema(char *text, size_t size);

// Below, `section` is a key of the file, such as "objects", "lights" or "models", and an id is the `id` of a handle of
// that kind: `(ql_light){ql_world_find(world, "lights", "porch")}`.

// The newest of that name; or 0, which is no fault.
QL_API uint64_t ql_world_find(ql_world *world, const char *section, const char *name);
QL_API ql_object ql_world_find_object(ql_world *world, const char *name);

// Gives up to `capacity` ids, and returns how many there are. Of models and materials, it lists those that a file made.
QL_API uint32_t ql_world_list(ql_world *world, const char *section, uint64_t *ids, uint32_t capacity);

// "" if it has none. Extras are a JSON object, as text. The world owns both, until they change or the thing ends.
QL_API const char *ql_world_name(ql_world *world, const char *section, uint64_t id);
QL_API const char *ql_world_extras(ql_world *world, const char *section, uint64_t id);

// Both are copied, and NULL is none.
QL_API void ql_world_set_name(ql_world *world, const char *section, uint64_t id, const char *name);
QL_API void ql_world_set_extras(ql_world *world, const char *section, uint64_t id, const char *extras);

#ifdef __cplusplus
}
#endif

#endif
