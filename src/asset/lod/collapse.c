// Collapses edges between points, and carries their wedges along.
//
// Shape is judged by quadrics, to which borders and seams add planes that stand across the surface. Planes are not
// weighted by area, so a small feature counts as much beside a large face as anywhere else.
#include "asset/lod/collapse.h"

#include "asset/lod/wedges.h"

// With these weights, the root of a cost is close to the farthest that the surface moves.
#define FACE_WEIGHT 0.08f
#define BORDER_WEIGHT 0.5f // High, since another mesh may meet this one there.
#define SEAM_WEIGHT 0.08f  // For each side, at full contrast.
#define TIP_WEIGHT 0.5f
#define LIFT_WEIGHT 0.03f

// An edge costs a 64th of its length, however flat the surface, which keeps triangles well shaped.
#define LENGTH_WEIGHT (1.0f / (64 * 64))

// The corner that starts the edge which runs back along this corner's. Both ends' lists are searched in step, so the
// time is that of the shorter.
static uint32_t find_twin(const piece *work, uint32_t corner)
{
    uint32_t start = work->corners[corner].point;
    uint32_t end = work->corners[corner_after(corner, 1)].point;
    uint32_t at_start = work->points[start].first_corner;
    uint32_t at_end = work->points[end].first_corner;
    while (at_start != PIECE_NONE && at_end != PIECE_NONE) {
        if (work->corners[corner_after(at_end, 1)].point == start)
            return at_end;
        if (work->corners[corner_after(at_start, 2)].point == end)
            return corner_after(at_start, 2);
        at_start = work->corners[at_start].next;
        at_end = work->corners[at_end].next;
    }
    return PIECE_NONE;
}

// From 0 for no seam to 1.
static float seam_contrast(const piece *work, uint32_t corner, uint32_t twin)
{
    const float full_gap = 0.25f; // A crease of 30 degrees.
    float contrast = 0;
    for (uint32_t end = 0; end < 2; end++) {
        const wedge_values *here = corner_values(work, corner_after(corner, end));
        const wedge_values *there = corner_values(work, corner_after(twin, 1 - end));
        if (here != there)
            contrast += uv_gap(here, there) > 0 ? 1 : shading_gap(here, there) / full_gap / 2;
    }
    return MIN(contrast, 1);
}

static void add_edge(collapser *edges, uint32_t corner, float3 normal)
{
    piece *work = edges->work;
    uint32_t twin = find_twin(work, corner);
    piece_edge edge = {{work->corners[corner].point, work->corners[corner_after(corner, 1)].point}};
    if (twin == PIECE_NONE || edge.ends[0] < edge.ends[1])
        edges->edges[edges->edge_count++] = edge;

    // An edge between locked points most likely has its twin in another group.
    piece_point *ends[2] = {&work->points[edge.ends[0]], &work->points[edge.ends[1]]};
    float weight = twin == PIECE_NONE ? BORDER_WEIGHT : SEAM_WEIGHT * seam_contrast(work, corner, twin);
    if (weight == 0 || (ends[0]->kind == POINT_LOCKED && ends[1]->kind == POINT_LOCKED))
        return;

    float3 across = unit_or_zero(glms_vec3_cross(glms_vec3_sub(ends[1]->at, ends[0]->at), normal));
    uint8_t kind = twin == PIECE_NONE ? POINT_BORDER : weight == SEAM_WEIGHT ? POINT_SEAM : POINT_INNER;
    for (int end = 0; end < 2; end++) {
        symmetric_add_square(&edges->quadrics[edge.ends[end]].curvature, across, weight);
        ends[end]->kind = MAX(ends[end]->kind, kind);
    }
}

// The faces of a needle say nothing of its length, so a point whose edges all run one way gets a plane across them.
static void hold_tip(collapser *edges, uint32_t point)
{
    const float least_agreement = 0.8f;
    const piece *work = edges->work;
    float3 sum = glms_vec3_zero();
    float count = 0;
    FOR_CORNERS_AT (corner, work, point) {
        float3 edge = glms_vec3_sub(corner_position(work, corner_after(corner, 1)), work->points[point].at);
        sum = glms_vec3_add(sum, unit_or_zero(edge));
        count++;
    }
    if (work->points[point].kind < POINT_BORDER && glms_vec3_norm(sum) > least_agreement * count)
        symmetric_add_square(&edges->quadrics[point].curvature, unit_or_zero(sum), TIP_WEIGHT);
}

bool collapser_start(collapser *edges, piece *work)
{
    *edges = (collapser){.work = work,
                         .quadrics = ARENA_NEW(&work->memory, quadric, work->point_count),
                         .normals = ARENA_NEW(&work->memory, float3, work->point_count),
                         .edges = ARENA_NEW(&work->memory, piece_edge, 3 * (size_t)work->triangle_count)};
    if (!edges->quadrics || !edges->normals || !edges->edges)
        return false;

    for (uint32_t triangle = 0; triangle < work->triangle_count; triangle++) {
        float3 cross = triangle_cross(work, triangle);
        float3 normal = unit_or_zero(cross);
        for (uint32_t corner = 3 * triangle; corner < 3 * triangle + 3; corner++) {
            uint32_t point = work->corners[corner].point;
            symmetric_add_square(&edges->quadrics[point].curvature, normal, FACE_WEIGHT);
            edges->normals[point] = glms_vec3_add(edges->normals[point], cross);
            add_edge(edges, corner, normal);
        }
    }
    for (uint32_t point = 0; point < work->point_count; point++)
        hold_tip(edges, point);
    return true;
}

static uint32_t live_point(const piece *work, uint32_t point)
{
    while (work->points[point].merged_into != point)
        point = work->points[point].merged_into;
    return point;
}

// The best place on the edge, from 0 to 1; the middle, if all are alike.
static float best_share(const quadric *from, const quadric *to, float3 edge)
{
    float pull = LENGTH_WEIGHT * glms_vec3_norm2(edge);
    float hold_from = symmetric_along(&from->curvature, edge) + pull;
    float hold_to = symmetric_along(&to->curvature, edge) + pull;
    float slope = glms_vec3_dot(glms_vec3_add(from->slope, to->slope), edge);
    return hold_from + hold_to > 0 ? (hold_to - slope) / (hold_from + hold_to) : 1;
}

static quadric merged_quadric(const collapser *edges, const collapse *plan)
{
    const piece_point *points = edges->work->points;
    quadric sum = quadric_moved(&edges->quadrics[plan->from], glms_vec3_sub(plan->at, points[plan->from].at));
    quadric other = quadric_moved(&edges->quadrics[plan->to], glms_vec3_sub(plan->at, points[plan->to].at));
    quadric_add(&sum, &other);
    return sum;
}

// Raises a point from the middle of its edge to where a curved surface is, which would otherwise shrink.
static void lift(const collapser *edges, const quadric *sum, collapse *plan)
{
    float3 normal = unit_or_zero(glms_vec3_add(edges->normals[plan->from], edges->normals[plan->to]));
    float slope = glms_vec3_dot(sum->slope, normal);
    float height = -slope / (symmetric_along(&sum->curvature, normal) + LIFT_WEIGHT);
    plan->at = glms_vec3_muladds(normal, height, plan->at);
    plan->cost += height * slope;
}

bool collapse_plan(const collapser *edges, uint32_t edge, collapse *plan)
{
    const piece_point *points = edges->work->points;
    uint32_t a = live_point(edges->work, edges->edges[edge].ends[0]);
    uint32_t b = live_point(edges->work, edges->edges[edge].ends[1]);
    if (a == b || (points[a].kind == POINT_LOCKED && points[b].kind == POINT_LOCKED))
        return false;

    float3 along = glms_vec3_sub(points[b].at, points[a].at);
    float share = points[a].kind < points[b].kind ? 1 : 0;
    if (points[a].kind == points[b].kind)
        share = best_share(&edges->quadrics[a], &edges->quadrics[b], along);
    plan->from = share < 0.5f ? b : a;
    plan->to = share < 0.5f ? a : b;
    plan->share = MAX(share, 1 - share);

    // Corners stay sharp, and a border's points stay on it.
    const float nearly_at_end = 0.85f;
    bool stays = plan->share > nearly_at_end || points[plan->to].kind == POINT_BORDER;
    plan->share = stays ? 1 : plan->share;
    plan->at = stays ? points[plan->to].at : glms_vec3_muladds(along, share, points[a].at);

    quadric sum = merged_quadric(edges, plan);
    plan->cost = sum.value + LENGTH_WEIGHT * glms_vec3_norm2(along);
    if (!stays)
        lift(edges, &sum, plan);
    plan->cost = MAX(plan->cost, 0);
    return true;
}

// Moves the live corners of one end to the merged point's list.
static void move_corners(piece *work, const collapse *plan, uint32_t corner)
{
    piece_point *to = &work->points[plan->to];
    while ((corner = live_corner(work, corner)) != PIECE_NONE) {
        piece_corner *moved = &work->corners[corner];
        uint32_t next = moved->next;
        if (work->corners[corner_after(corner, 1)].point == plan->to ||
            work->corners[corner_after(corner, 2)].point == plan->to) {
            work->is_removed[corner / 3] = true;
            work->live_count--;
        } else {
            for (uint32_t i = 0; i < plan->pair_count; i++)
                moved->wedge = moved->wedge == plan->pairs[i].from ? plan->pairs[i].to : moved->wedge;
            moved->point = plan->to;
            moved->next = to->first_corner;
            to->first_corner = corner;
        }
        corner = next;
    }
}

void collapse_apply(collapser *edges, const collapse *plan)
{
    piece *work = edges->work;
    piece_point *from = &work->points[plan->from];
    piece_point *to = &work->points[plan->to];
    edges->quadrics[plan->to] = merged_quadric(edges, plan);
    edges->normals[plan->to] = glms_vec3_add(edges->normals[plan->to], edges->normals[plan->from]);

    move_corners(work, plan, from->first_corner);
    from->first_corner = PIECE_NONE;
    from->merged_into = plan->to;

    to->at = plan->at;
    to->has_moved |= plan->share < 1;
    to->lost_area = plan->lost_area;
    for (uint32_t i = 0; i < plan->pair_count; i++)
        work->wedges[plan->pairs[i].to].values = plan->pairs[i].values;
}
