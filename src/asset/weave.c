#include "asset/weave.h"

#include "asset/mesh_weld.h"
#include "base/map.h"

typedef struct loom {
    welded_mesh mesh;
    mat3s world_from_mesh;
    ARRAY(weave_link) links;
    weave_particle *particles;
    weave *made;
} loom;

static float3 place_m(const loom *work, uint32_t point)
{
    return glms_mat3_mulv(work->world_from_mesh, work->mesh.points.items[point].position);
}

static float apart_m(const loom *work, uint32_t first, uint32_t second)
{
    return glms_vec3_distance(place_m(work, first), place_m(work, second));
}

// A link for each edge, and one between the corners on either side of it. Edges come first.
static bool list_links(loom *work)
{
    index_map far_corners = {0};
    ARRAY(weave_link) bends = {0};
    bool has_room = true;
    for (uint32_t i = 0; has_room && i < 3 * work->mesh.triangles.count; i++) {
        const uint32_t *points = work->mesh.triangles.items[i / 3].points;
        uint32_t first = points[i % 3], second = points[(i + 1) % 3], far = points[(i + 2) % 3];
        uint64_t key = (uint64_t)MAX(first, second) << 32U | MIN(first, second);
        uint32_t other = first == second ? far : map_find(&far_corners, key);
        if (other == NO_INDEX)
            has_room = map_set(&far_corners, key, far) &&
                       ARRAY_PUSH(work->links, (weave_link){{first, second}, apart_m(work, first, second), 0});
        else if (other != far)
            has_room = ARRAY_PUSH(bends, (weave_link){{far, other}, apart_m(work, far, other), LINK_BENDS});
    }
    for (uint32_t i = 0; i < work->links.count; i++)
        work->made->mean_edge_m += work->links.items[i].length_m / (float)work->links.count;
    for (uint32_t i = 0; has_room && i < bends.count; i++)
        has_room = ARRAY_PUSH(work->links, bends.items[i]);
    map_free(&far_corners);
    ARRAY_FREE(bends);
    return has_room;
}

static bool is_pinned(const welded_point *point, const ql_cloth_desc *desc)
{
    const uint32_t half = 127;
    bool is_held = desc->pins_red && (point->color & 255U) > half;
    for (const ql_bounds *box = desc->pins; box && box < desc->pins + desc->pin_count; box++) {
        // A box is often typed to the same digits as the edge that it is to hold.
        double slack = 1e-6 * glms_vec3_norm(point->position);
        float3 at = point->position;
        is_held |= at.x >= box->min.x - slack && at.x <= box->max.x + slack && at.y >= box->min.y - slack &&
                   at.y <= box->max.y + slack && at.z >= box->min.z - slack && at.z <= box->max.z + slack;
    }
    return is_held;
}

static void place_pins(const loom *work, const ql_cloth_desc *desc)
{
    float top_m = -FLT_MAX;
    for (uint32_t i = 0; i < work->mesh.points.count; i++)
        top_m = fmaxf(top_m, place_m(work, i).y);

    for (uint32_t i = 0; i < work->mesh.points.count; i++) {
        const welded_point *point = &work->mesh.points.items[i];
        bool is_held = desc->pin_count > 0 || desc->pins_red ? is_pinned(point, desc)
                                                             : place_m(work, i).y > top_m - work->made->mean_edge_m / 2;
        work->particles[i] =
            (weave_particle){point->position, is_held ? 0 : FLT_MAX, i, point->place, point->vertex, 0};
    }
}

static bool offer_anchor(const loom *work, uint32_t from, uint32_t to)
{
    weave_particle *particles = work->particles;
    float tether_m = particles[from].tether_m < FLT_MAX ? apart_m(work, particles[from].anchor, to) : FLT_MAX;
    if (tether_m >= particles[to].tether_m)
        return false;

    particles[to].tether_m = tether_m;
    particles[to].anchor = particles[from].anchor;
    return true;
}

// Kim, Chentanez and Müller 2012, "Long Range Attachments". Anchors spread along the links, forward and back by turns.
static void tie_tethers(const loom *work)
{
    bool has_changed = true;
    for (uint32_t round = 0; has_changed; round++) {
        has_changed = false;
        for (uint32_t i = 0; i < work->links.count; i++) {
            uint2 ends = work->links.items[round % 2 ? work->links.count - 1 - i : i].ends;
            has_changed |= offer_anchor(work, ends.x, ends.y) || offer_anchor(work, ends.y, ends.x);
        }
    }
    for (weave_particle *at = work->particles; at < work->particles + work->mesh.points.count; at++) {
        at->tether_m = at->tether_m < FLT_MAX ? at->tether_m : 0;
        work->made->longest_tether_m = fmaxf(work->made->longest_tether_m, at->tether_m);
    }
}

// Greedily, a colour at a time, with the soft links before the edges, which then have the last word. A particle with
// dozens of links may lose some.
static bool color_links(const loom *work, weave_link *sorted, uint32_t *color_ends)
{
    uint32_t *taken = memory_zeroed(work->mesh.points.count, sizeof *taken);
    weave *made = work->made;
    for (int bends = 1; taken && bends >= 0; bends--) {
        for (uint32_t round = 0; round < MOST_LINK_COLORS / 2; round++) {
            uint32_t before = made->link_count;
            uint32_t mark = 1 + round + (uint32_t)bends * MOST_LINK_COLORS;
            for (weave_link *link = work->links.items; link < work->links.items + work->links.count; link++) {
                uint2 ends = link->ends;
                uint32_t pins = (work->particles[ends.x].anchor == ends.x ? LINK_FIRST_PINNED : 0) |
                                (work->particles[ends.y].anchor == ends.y ? LINK_SECOND_PINNED : 0);
                if (link->kind != (bends ? LINK_BENDS : 0) || pins == (LINK_FIRST_PINNED | LINK_SECOND_PINNED) ||
                    taken[ends.x] == mark || taken[ends.y] == mark)
                    continue;

                taken[ends.x] = taken[ends.y] = mark;
                sorted[made->link_count++] = (weave_link){ends, link->length_m, link->kind | pins};
                link->kind = NO_INDEX;
            }
            if (made->link_count == before)
                break;
            color_ends[made->color_count++] = made->link_count;
        }
    }
    memory_free(taken);
    return taken != NULL;
}

static void list_fans(const loom *work, uint2 *fans)
{
    for (uint32_t i = 0; i < 3 * work->mesh.triangles.count; i++)
        work->particles[work->mesh.triangles.items[i / 3].points[i % 3]].fan_end++;
    for (uint32_t i = 0, start = 0; i < work->mesh.points.count; i++) {
        start += work->particles[i].fan_end;
        work->particles[i].fan_end = start - work->particles[i].fan_end;
    }
    for (uint32_t i = 0; i < 3 * work->mesh.triangles.count; i++) {
        const uint32_t *points = work->mesh.triangles.items[i / 3].points;
        fans[work->particles[points[i % 3]].fan_end++] = (uint2){points[(i + 1) % 3], points[(i + 2) % 3]};
    }
}

static void file_keys(const loom *work, weave_key *keys)
{
    uint32_t mask = work->made->key_mask;
    memset(keys, 0xff, (mask + (size_t)1) * sizeof *keys);
    for (uint32_t i = 0; i < work->mesh.points.count; i++) {
        uint32_t bits[3];
        memcpy(bits, &work->particles[i].rest, sizeof bits);
        uint32_t slot = weave_hash(bits[0], bits[1], bits[2]);
        while (keys[slot & mask].particle != NO_PARTICLE)
            slot++;
        keys[slot & mask] = (weave_key){work->particles[i].rest, i};
    }
}

static bool allocate_parts(const loom *work)
{
    weave *made = work->made;
    made->particle_count = work->mesh.points.count;
    while (made->key_mask < 3 * made->particle_count)
        made->key_mask = 2 * made->key_mask + 1;

    const size_t sizes[WEAVE_PARTS] = {
        made->particle_count * sizeof(weave_particle), work->links.count * sizeof(weave_link),
        (made->key_mask + (size_t)1) * sizeof(weave_key), (size_t)work->mesh.triangles.count * 3 * sizeof(uint2),
        MOST_LINK_COLORS * sizeof(uint32_t)};
    for (weave_part part = 0; part < WEAVE_PARTS; part++)
        made->offsets[part + 1] = made->offsets[part] + (sizes[part] + 15) / 16 * 16;
    made->data = memory_zeroed(1, made->offsets[WEAVE_PARTS]);
    return made->data != NULL;
}

bool weave_build(const mesh_bvh *mesh, mat3s world_from_mesh, const ql_cloth_desc *desc, weave *made)
{
    *made = (weave){0};
    loom work = {.world_from_mesh = world_from_mesh, .made = made};
    bool has_room = mesh_weld(mesh, &work.mesh) && list_links(&work) && allocate_parts(&work);
    if (has_room) {
        work.particles = (weave_particle *)made->data;
        place_pins(&work, desc);
        tie_tethers(&work);
        list_fans(&work, (uint2 *)(made->data + made->offsets[WEAVE_FANS]));
        file_keys(&work, (weave_key *)(made->data + made->offsets[WEAVE_KEYS]));
        has_room = color_links(&work, (weave_link *)(made->data + made->offsets[WEAVE_LINKS]),
                               (uint32_t *)(made->data + made->offsets[WEAVE_COLOR_ENDS]));
    }
    welded_free(&work.mesh);
    ARRAY_FREE(work.links);
    return has_room;
}
