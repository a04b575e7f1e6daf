// Gives each room a window that holds all that a view sees of it: Luebke and Georges 1995, "Portals and Mirrors".
//
// A room's window is the union over every way into it, and it is walked again only when that grows. So cycles end, and
// many routes to one room do not multiply. The outdoors is a room with no box, whose portals are found in the tree.
//
// A town has more windows than are worth following, so the outdoors is walked in shells, nearest first, until a budget
// is spent. Sight that ends short of that horizon has crossed only portals that were followed; all else is kept.
#include "features/portals/portals.h"

#include "features/portals/window.h"

enum {
    SHELL_STEPS = 512, // About 0.1 ms.
    FIRST_SHELL_M = 16,
    MOST_STEPS = 1 << 15 // A few milliseconds. A view that needs more is left to occlusion culling.
};

typedef struct reached_zone {
    seen_zone seen;
    bool is_waiting;
} reached_zone;

typedef struct walk {
    zone_set *zones;
    projection view;
    ARRAY(reached_zone) reached;
    ARRAY(uint32_t) waiting; // A queue of places in `reached`.
    pixel_window outdoors;
    bool outdoors_is_waiting;
    float horizon_m; // The outdoors has been walked this far.
    uint32_t steps;
    bool is_abandoned;
} walk;

static void reach(walk *state, uint32_t index, pixel_window window)
{
    zone *target = zone_at(state->zones, index);
    if (target->reached_in != state->zones->walk_count) {
        if (!ARRAY_PUSH(state->reached, (reached_zone){.seen = {NO_WINDOW, index}})) {
            state->is_abandoned = true;
            return;
        }
        target->reached_in = state->zones->walk_count;
        target->reached_at = state->reached.count - 1;
    }

    reached_zone *entry = &state->reached.items[target->reached_at];
    if (window_grow(&entry->seen.window, window) && !target->is_portal && !entry->is_waiting) {
        entry->is_waiting = true;
        state->is_abandoned |= !ARRAY_PUSH(state->waiting, target->reached_at);
    }
}

static const zone *linked(walk *state, uint32_t index)
{
    const zone *found = zones_linked(state->zones, index);
    state->is_abandoned |= !found || ++state->steps > MOST_STEPS;
    return state->is_abandoned ? NULL : found;
}

// The sides from which lines of sight can come into a portal.
static uint32_t facing_sides(const view_shape *shape, const turned_box *portal)
{
    float3 to_eye =
        shape->orthographic ? glms_vec3_negate(shape->forward) : point_offset(shape->position, portal->centre);
    float z = glms_vec3_dot(portal->rows[2], to_eye);
    float level = shape->orthographic ? 1e-3f * glms_vec3_norm(portal->rows[2]) : 1;
    return z > level ? SIDE_FRONT : z < -level ? SIDE_BACK : SIDES_BOTH;
}

// A closed portal is itself seen, so that its door is, whichever room the door lies in.
static void look_through(walk *state, uint32_t index, uint32_t from_sides, pixel_window window)
{
    const turned_box *box = &zone_at(state->zones, index)->box;
    bool crosses_near_plane;
    window = window_common(window, window_of_box(&state->view, box, &crosses_near_plane));
    if (window_is_empty(window) || !(crosses_near_plane || facing_sides(state->view.shape, box) & from_sides))
        return;
    if (!zone_at(state->zones, index)->is_open) {
        reach(state, index, window);
        return;
    }

    const zone *portal = linked(state, index);
    for (uint32_t i = 0; portal && i < portal->links.count; i++)
        reach(state, portal->links.items[i].zone, window);
    if (portal && portal->outdoor_sides)
        state->outdoors_is_waiting |= window_grow(&state->outdoors, window);
}

static void walk_room(walk *state, uint32_t place)
{
    state->reached.items[place].is_waiting = false;
    seen_zone seen = state->reached.items[place].seen;
    const zone *room = linked(state, seen.zone);
    for (uint32_t i = 0; room && i < room->links.count; i++) {
        zone_link link = room->links.items[i];
        if (zone_at(state->zones, link.zone)->is_portal)
            look_through(state, link.zone, link.sides, seen.window);
        else
            reach(state, link.zone, seen.window);
    }
}

// False if it stopped at the step limit.
static bool walk_outdoors(walk *state, float from_m, float to_m, uint32_t step_limit)
{
    window_frustum frustum = frustum_of_window(&state->view, state->outdoors, from_m, to_m);
    const box_tree *space = &state->zones->space;
    for (uint32_t node = 1, index; (index = box_tree_next(space, &node, frustum_meets, &frustum)) != NO_INDEX;) {
        const zone *portal = zone_at(state->zones, index)->is_portal ? linked(state, index) : NULL;
        if (state->is_abandoned || state->steps > step_limit)
            return false;
        if (portal && portal->outdoor_sides)
            look_through(state, index, portal->outdoor_sides, state->outdoors);
    }
    return true;
}

// Follows every window that has grown. The outdoors is the costliest, so it waits until the rooms are done.
static void settle(walk *state)
{
    for (uint32_t done = 0; !state->is_abandoned && (done < state->waiting.count || state->outdoors_is_waiting);) {
        if (done < state->waiting.count) {
            walk_room(state, state->waiting.items[done++]);
        } else {
            state->outdoors_is_waiting = false;
            walk_outdoors(state, 0, state->horizon_m, MOST_STEPS);
        }
    }
    state->waiting.count = 0;
}

static void push_horizon(walk *state)
{
    const view_shape *shape = state->view.shape;
    float farthest_m = bounds_span_along(&state->zones->space.nodes.items[1].box, shape->position, shape->forward).y;
    uint32_t step_limit = state->steps + SHELL_STEPS;
    for (bool is_whole = !window_is_empty(state->outdoors); is_whole && state->horizon_m <= farthest_m;) {
        float next_m = MAX(1.5f * state->horizon_m, FIRST_SHELL_M);
        is_whole = walk_outdoors(state, state->horizon_m, next_m, step_limit);
        state->horizon_m = is_whole ? next_m : state->horizon_m;
        settle(state);
    }
}

// Sight starts on the near plane, which may lie in several rooms, or cut into a wall and see through it.
static void begin(walk *state)
{
    const view_shape *shape = state->view.shape;
    float pixel_m = (shape->orthographic ? 1 : shape->near_m) / shape->focal_px;
    turned_box start;
    state->is_abandoned =
        !box_make(&start, point_add_scaled(shape->position, shape->forward, shape->near_m),
                  glms_vec3_scale(shape->right, pixel_m * ((float)shape->size.x / 2 + 2) + ZONE_REACH_M),
                  glms_vec3_scale(shape->down, pixel_m * ((float)shape->size.y / 2 + 2) + ZONE_REACH_M),
                  glms_vec3_scale(shape->forward, ZONE_REACH_M));

    for (uint32_t cursor = 1, room; (room = zones_next_room(state->zones, &start, &cursor)) != NO_INDEX;)
        reach(state, room, window_whole(shape));
    state->outdoors_is_waiting = zones_leave_gap(state->zones, &start);
    state->outdoors = state->outdoors_is_waiting ? window_whole(shape) : NO_WINDOW;
}

static gpu_address upload(graph *frame, const walk *state)
{
    gpu_portal_view described = {.zones = state->zones->zone_table.buffer.address,
                                 .nodes = state->zones->node_table.buffer.address,
                                 .seen_bits = 1,
                                 .first_leaf = state->zones->space.first_leaf,
                                 .outdoors = state->outdoors,
                                 .horizon_m = state->horizon_m,
                                 .indoors = NO_WINDOW};
    while (1U << described.seen_bits < 2 * state->reached.count)
        described.seen_bits++;
    uint32_t slot_count = 1U << described.seen_bits;
    seen_zone *slots = graph_scratch(frame, slot_count, sizeof *slots);
    if (!slots)
        return 0;

    for (uint32_t slot = 0; slot < slot_count; slot++)
        slots[slot].zone = NO_ZONE;
    for (uint32_t i = 0; i < state->reached.count; i++) {
        const seen_zone *seen = &state->reached.items[i].seen;
        uint32_t slot = ZONE_HASH(seen->zone, described.seen_bits);
        while (slots[slot].zone != NO_ZONE)
            slot = (slot + 1) & (slot_count - 1);
        slots[slot] = *seen;
        window_grow(&described.indoors, seen->window);
    }
    described.seen = graph_constants(frame, slots, slot_count * sizeof *slots);
    return graph_constants(frame, &described, sizeof described);
}

gpu_address portals_walk(graph *frame, zone_set *zones, const view_shape *shape, float2 jitter_px)
{
    if (zones->room_count == 0 || zones->space.nodes.count == 0)
        return 0;

    walk state = {.zones = zones, .view.shape = shape};
    zones->walk_count++;
    view_clip_rows(shape, shape->position, jitter_px, state.view.clip_from_eye);
    begin(&state);
    settle(&state);
    push_horizon(&state);

    gpu_address address = state.is_abandoned ? 0 : upload(frame, &state);
    ARRAY_FREE(state.reached);
    ARRAY_FREE(state.waiting);
    return address;
}
