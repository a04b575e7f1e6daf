#include "asset/gltf/bindings.h"

#include <stdio.h>
#include <string.h>
#include <xxhash.h>

static const gltf_accessor *find_stream(gltf_reader *reader, gltf_place place, const gltf_accessor *positions,
                                        uint32_t width)
{
    return gltf_find_attribute(reader, place, positions, width, width);
}

void gltf_find_bindings(gltf_reader *reader, const json_t *primitive, const gltf_accessor *positions,
                        gltf_bindings *found)
{
    const json_t *attributes = gltf_object(reader, primitive, "attributes");
    for (uint32_t set = 0; set < MOST_JOINT_SETS && found->set_count == set; set++) {
        char names[2][16];
        snprintf(names[0], sizeof names[0], "JOINTS_%u", set);
        snprintf(names[1], sizeof names[1], "WEIGHTS_%u", set);
        found->joints[set] = find_stream(reader, AT(attributes, names[0]), positions, 4);
        found->weights[set] = find_stream(reader, AT(attributes, names[1]), positions, 4);
        if (!found->joints[set] != !found->weights[set])
            GLTF_MALFORMED(reader, AT(attributes, NULL), "has only one of %s and %s", names[0], names[1]);
        found->set_count += found->joints[set] && found->weights[set];
    }
    if (gltf_has(attributes, "JOINTS_8"))
        gltf_warn(reader, AT(attributes, "JOINTS_8"), "a vertex may have 32 joints; the rest are left out");

    gltf_list targets = gltf_read_list(reader, primitive, "targets");
    if (targets.count > MOST_MORPH_TARGETS)
        gltf_fail(reader, QL_ERROR_LIMIT, AT(primitive, "targets"), "has %u, and the limit is %d", targets.count,
                  MOST_MORPH_TARGETS);
    found->targets = gltf_ok(reader) && targets.count > 0 ? GLTF_SCRATCH(reader, gltf_target, targets.count) : NULL;
    for (; found->targets && found->target_count < targets.count; found->target_count++) {
        const json_t *target = gltf_item(&targets, found->target_count);
        found->targets[found->target_count] = (gltf_target){find_stream(reader, AT(target, "POSITION"), positions, 3),
                                                            find_stream(reader, AT(target, "NORMAL"), positions, 3)};
        if (gltf_has(target, "COLOR_0") || gltf_has(target, "TEXCOORD_0"))
            gltf_warn(reader, AT(target, NULL), "morphs colours or UVs, which stay as they are");
    }
}

uint64_t gltf_bindings_key(const gltf_bindings *bindings)
{
    uint64_t key = XXH3_64bits(bindings->targets, bindings->target_count * sizeof(gltf_target));
    return XXH3_64bits_withSeed(bindings, offsetof(gltf_bindings, targets), key);
}

void gltf_read_influences(const gltf_bindings *bindings, uint32_t vertex, uint32_t *joints, float *weights)
{
    float total = 0;
    for (size_t set = 0; set < bindings->set_count; set++) {
        float numbers[4];
        float *own = weights + 4 * set;
        gltf_read_floats(bindings->joints[set], vertex, numbers);
        gltf_read_floats(bindings->weights[set], vertex, own);
        for (size_t i = 0; i < 4; i++) {
            own[i] = own[i] > 0 && own[i] < 1e9f ? own[i] : 0;
            joints[4 * set + i] = own[i] > 0 && numbers[i] > 0 ? (uint32_t)MIN(numbers[i], UINT16_MAX) : 0;
            total += own[i];
        }
    }
    for (uint32_t i = 0; i < 4 * bindings->set_count; i++)
        weights[i] = total > 0 ? weights[i] / total : (float)(i == 0);
}

float3 gltf_read_offset(const gltf_accessor *accessor, uint32_t vertex)
{
    const float largest = 1e15f;
    float3 offset = GLMS_VEC3_ZERO;
    if (accessor)
        gltf_read_floats(accessor, vertex, offset.raw);
    return fabsf(offset.x) + fabsf(offset.y) + fabsf(offset.z) < largest ? offset : GLMS_VEC3_ZERO;
}

static void read_row(const gltf_bindings *bindings, uint32_t vertex, uint32_t *row)
{
    uint32_t joints[4 * MOST_JOINT_SETS];
    float weights[4 * MOST_JOINT_SETS];
    gltf_read_influences(bindings, vertex, joints, weights);
    for (size_t set = 0; set < bindings->set_count; set++, row += BINDING_SET_WORDS) {
        uint16_t halves[8];
        for (size_t i = 0; i < 4; i++) {
            halves[i] = (uint16_t)joints[4 * set + i];
            halves[4 + i] = (uint16_t)lrintf(weights[4 * set + i] * UINT16_MAX);
        }
        memcpy(row, halves, sizeof halves);
    }
    for (uint32_t i = 0; i < bindings->target_count; i++, row += BINDING_TARGET_WORDS) {
        const float3 offsets[] = {gltf_read_offset(bindings->targets[i].positions, vertex),
                                  gltf_read_offset(bindings->targets[i].normals, vertex)};
        memcpy(row, offsets, sizeof offsets);
    }
}

// Equal rows are kept once, so that vertices which are otherwise equal still weld.
bool gltf_read_bindings(const gltf_bindings *bindings, const uint32_t *vertices, uint32_t count, arena *memory,
                        mesh_bindings *read)
{
    size_t words = binding_words(bindings->set_count, bindings->target_count);
    if (words == 0)
        return true;

    uint32_t slot_count = 2 * power_of_two_from(count);
    uint32_t *slots = ARENA_NEW(memory, uint32_t, slot_count);
    uint32_t *numbers = ARENA_NEW(memory, uint32_t, count);
    uint32_t *rows = ARENA_NEW(memory, uint32_t, words * count);
    if (!slots || !numbers || !rows)
        return false;

    *read = (mesh_bindings){numbers, rows, 0, bindings->set_count, bindings->target_count};
    for (uint32_t i = 0; i < count; i++) {
        uint32_t *row = rows + words * read->row_count;
        read_row(bindings, vertices ? vertices[i] : i, row);
        uint32_t slot = (uint32_t)XXH3_64bits(row, words * sizeof *row) % slot_count;
        while (slots[slot] && memcmp(rows + words * (slots[slot] - 1), row, words * sizeof *row) != 0)
            slot = (slot + 1) % slot_count;
        slots[slot] = slots[slot] ? slots[slot] : ++read->row_count;
        numbers[i] = slots[slot] - 1;
    }
    return true;
}
