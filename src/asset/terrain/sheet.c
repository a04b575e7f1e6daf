#include "asset/terrain/sheet.h"

#include "base/points.h"
#include "base/pool.h"

// One side of a hole, as it is cut.
typedef struct cut_line {
    sheet *cut;
    ql_point from, along; // From the sheet's centre; and of unit length.
    double length_m;
    ARRAY(uint3) splits; // An edge's two vertices, the lesser first, and the one between them.
    bool lacks_memory;
} cut_line;

// How far a vertex is to the side of the line, and along it.
static ql_point place_by(const cut_line *line, uint32_t vertex)
{
    float3 position = line->cut->vertices.items[vertex].position;
    double x = position.x - line->from.x;
    double z = position.z - line->from.z;
    return (ql_point){x * line->along.z - z * line->along.x, 0, x * line->along.x + z * line->along.z};
}

static sheet_vertex between(sheet_vertex first, sheet_vertex second, float share)
{
    return (sheet_vertex){glms_vec3_lerp(first.position, second.position, share),
                          glm_lerp(first.bare, second.bare, share)};
}

// The vertex where the line crosses an edge, or NO_INDEX. It goes by the edge alone, so both its triangles agree.
static uint32_t split_edge(cut_line *line, uint32_t first, uint32_t second)
{
    sheet *cut = line->cut;
    double touching_m = 1e-4 * cut->longest_edge_m;
    ql_point from = place_by(line, first);
    ql_point to = place_by(line, second);
    if (MIN(from.x, to.x) > -touching_m || MAX(from.x, to.x) < touching_m)
        return NO_INDEX;

    double share = from.x / (from.x - to.x);
    if (fabs(from.z + share * (to.z - from.z) - line->length_m / 2) > line->length_m / 2 + cut->longest_edge_m)
        return NO_INDEX;

    for (uint32_t i = line->splits.count; i-- > 0;)
        if (line->splits.items[i].x == first && line->splits.items[i].y == second)
            return line->splits.items[i].z;

    sheet_vertex added = between(cut->vertices.items[first], cut->vertices.items[second], (float)share);
    line->lacks_memory |=
        !ARRAY_PUSH(line->splits, (uint3){first, second, cut->vertices.count}) || !ARRAY_PUSH(cut->vertices, added);
    return line->lacks_memory ? NO_INDEX : cut->vertices.count - 1;
}

// Half stays in the triangle's place, and the other half goes to the end, to be looked at again.
static void split_triangle(cut_line *line, uint32_t index)
{
    for (uint32_t turn = 0; turn < 3 && !line->lacks_memory; turn++) {
        uint3 old = line->cut->triangles.items[index];
        uint32_t middle = split_edge(line, MIN(old.x, old.y), MAX(old.x, old.y));
        line->cut->triangles.items[index] = (uint3){middle == NO_INDEX ? old.y : middle, old.z, old.x};
        if (middle != NO_INDEX)
            line->lacks_memory |= !ARRAY_PUSH(line->cut->triangles, (uint3){middle, old.y, old.z});
    }
}

static void drop_inside(sheet *cut, const earthwork *hole)
{
    const sheet_vertex *vertices = cut->vertices.items;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < cut->triangles.count; i++) {
        uint3 corners = cut->triangles.items[i];
        float3 sum = glms_vec3_add(glms_vec3_add(vertices[corners.x].position, vertices[corners.y].position),
                                   vertices[corners.z].position);
        ql_point middle = point_add_scaled(cut->centre, sum, 1.0 / 3);
        if (!earthwork_touches(hole, &(ql_bounds){middle, middle}) || !earthwork_encloses(hole, middle.x, middle.z))
            cut->triangles.items[kept++] = corners;
    }
    cut->triangles.count = kept;
}

bool sheet_cut(const earthwork *hole, void *cut_sheet)
{
    const double least_share = 0.02; // Of an edge. A narrower hole is far smaller than a pixel.
    cut_line line = {.cut = cut_sheet};
    ql_point size_m = point_minus(hole->box.max, hole->box.min);
    if (MAX(size_m.x, size_m.z) < least_share * line.cut->longest_edge_m)
        return true;

    for (uint32_t side = 0; side < hole->outline_count && !line.lacks_memory; side++) {
        ql_point step = point_minus(hole->outline[(side + 1) % hole->outline_count], hole->outline[side]);
        line.from = point_minus(hole->outline[side], line.cut->centre);
        line.length_m = hypot(step.x, step.z);
        line.along = point_scale(step, 1 / line.length_m);
        line.splits.count = 0;
        for (uint32_t i = 0; line.length_m > 0 && i < line.cut->triangles.count; i++)
            split_triangle(&line, i);
    }
    ARRAY_FREE(line.splits);
    drop_inside(line.cut, hole);
    return !line.lacks_memory;
}
