#version 460
// A team of threads for each large triangle: clips it, and draws it a block of pixels at a time. One that covers many
// blocks is listed once for each tile instead, and the VARIANT_TILES pass then gives each of those a whole group.
#include "gpu/prelude.glsl"

#include "features/geometry/raster.glsl"

#include "features/geometry/fragment.glsl"
#include "shading/list.glsl"

layout(local_size_x = 64) in;

const bool is_tile_pass = (variant & VARIANT_TILES) != 0;
const uint TEAMS = is_tile_pass ? 1 : LARGE_TRIANGLES_PER_GROUP;
const int BLOCK_PX = is_tile_pass ? 8 : 4;
const int TEAM_THREADS = BLOCK_PX * BLOCK_PX;
const int TILE_PX = 64;
const int MOST_PIXELS_UNBINNED = 128 * TEAM_THREADS;
const uint CLIP_PLANES = 5;
const uint MOST_CORNERS = 3 + CLIP_PLANES;

struct polygon_corner {
    vec4 place;
    vec4 mask;
};

// Clipping passes the polygon back and forth between two halves.
shared polygon_corner polygon[TEAMS][2][MOST_CORNERS];
shared uint corner_count[TEAMS];
shared bool is_list_full[TEAMS];

uint team, member;

float inside_by(vec4 corner, uint plane)
{
    if (plane == 0)
        return corner.w - corner.z;
    return GUARD_BAND_PX * corner.w + (plane % 2 == 0 ? 1 : -1) * (plane < 3 ? corner.x : corner.y);
}

// Always worked out from the inner end, so that the two triangles on an edge get the same point.
polygon_corner crossing(polygon_corner inner, polygon_corner outer, uint plane)
{
    precise float share =
        inside_by(inner.place, plane) / (inside_by(inner.place, plane) - inside_by(outer.place, plane));
    precise vec4 place = inner.place + (outer.place - inner.place) * share;
    return polygon_corner(place, mix(inner.mask, outer.mask, share));
}

// Sutherland and Hodgman 1974. Reads half 1 and, after an odd number of planes, leaves the result in half 0.
uint clip_polygon()
{
    uint count = 3;
    for (uint plane = 0; plane < CLIP_PLANES; plane++) {
        uint to = plane % 2;
        uint kept = 0;
        for (uint i = 0; i < count; i++) {
            polygon_corner here = polygon[team][1 - to][i];
            polygon_corner next = polygon[team][1 - to][i + 1 < count ? i + 1 : 0];
            bool is_inside = inside_by(here.place, plane) >= 0;
            if (is_inside && kept < MOST_CORNERS)
                polygon[team][to][kept++] = here;
            if (is_inside != inside_by(next.place, plane) >= 0 && kept < MOST_CORNERS)
                polygon[team][to][kept++] = crossing(is_inside ? here : next, is_inside ? next : here, plane);
        }
        count = kept;
    }

    for (uint i = 0; i < count; i++)
        polygon[team][0][i] = polygon_corner(snap_corner(polygon[team][0][i].place),
                                             polygon[team][0][i].mask / polygon[team][0][i].place.w);
    return count;
}

void prepare_polygon(large_triangle triangle, visible_cluster visible)
{
    bool is_whole = triangle.corners[0].w == 1 && triangle.corners[1].w == 1 && triangle.corners[2].w == 1;
    [[unroll]] for (uint i = 0; i < 3; i++)
    {
        vec4 mask = vec4(0);
        if (is_masked) {
            uint vertex = cluster_triangle(cluster_open(visible.data), triangle.id % CLUSTER_MAX_TRIANGLES)[i];
            mask = cutout_corner(visible, cutout_material(visible), triangle.id, vertex, triangle.corners[i]);
        }
        polygon[team][is_whole ? 0 : 1][i] = polygon_corner(triangle.corners[i], mask);
    }
    corner_count[team] = is_whole ? 3 : clip_polygon();
}

// A low sun stacks whole woods in the finest cascades. What is far along the light is drawn in squares of this many
// texels a side, which are lost in its penumbra or else in the pixels that see it.
int grain_of(large_triangle triangle, target to)
{
    const float most_px = 2;
    gpu_view view = params.views.at[VISIBLE_VIEW(triangle)];
    if (!is_depth_only || !is_masked || !to.is_restless || view.perspective > 0)
        return 1;

    float from_eye_m = dot(view.detail_eye, view.forward) - distance_from_depth(view, triangle.corners[0].z);
    float texels = from_eye_m * min(SUN_RADIANS, most_px * view.detail_per_m) * view.focal_px;
    return texels >= 4 ? 4 : texels >= 2 ? 2 : 1;
}

// Draws the part of one triangle of the polygon's fan that lies in a box of pixels.
void draw_piece(uint piece, ivec4 limit, target to, uint id, cutout mask, int grain)
{
    ivec2 a = corner_subpixels(polygon[team][0][0].place, to.size);
    ivec2 b = corner_subpixels(polygon[team][0][piece + 1].place, to.size);
    ivec2 c = corner_subpixels(polygon[team][0][piece + 2].place, to.size);
    int64_t area = int64_t(b.x - a.x) * (c.y - a.y) - int64_t(b.y - a.y) * (c.x - a.x);
    ivec4 box = pixels_within(min(a, min(b, c)), max(a, max(b, c)), to.size);
    box = ivec4(max(box.xy, limit.xy), min(box.zw, limit.zw));
    if (area == 0)
        return;

    // Turning every edge round makes a counter-clockwise triangle clockwise.
    int turn = area > 0 ? 1 : -1;
    int stride = grain * BLOCK_PX;
    ivec2 start = box.xy + (grain / 2 - box.xy & grain - 1) + grain * ivec2(member % BLOCK_PX, member / BLOCK_PX);
    ivec3 edge_x = turn * ivec3(c.x - b.x, a.x - c.x, b.x - a.x);
    ivec3 edge_y = turn * ivec3(c.y - b.y, a.y - c.y, b.y - a.y);
    ivec3 bias = ivec3(edge_bias(turn * (c - b)), edge_bias(turn * (a - c)), edge_bias(turn * (b - a)));
    i64vec3 row = i64vec3(edge_x) * (start.y * SUBPIXELS - ivec3(b.y, c.y, a.y)) -
                  i64vec3(edge_y) * (start.x * SUBPIXELS - ivec3(b.x, c.x, a.x)) + bias;
    i64vec3 across = i64vec3(-edge_y) * (SUBPIXELS * stride);
    i64vec3 down = i64vec3(edge_x) * (SUBPIXELS * stride);

    float share = 1 / abs(float(area));
    vec3 depths =
        vec3(polygon[team][0][0].place.z, polygon[team][0][piece + 1].place.z, polygon[team][0][piece + 2].place.z) *
        share;
    mat3x4 masks =
        mat3x4(polygon[team][0][0].mask, polygon[team][0][piece + 1].mask, polygon[team][0][piece + 2].mask) * share;
    vec4 mask_across = masks * vec3(-edge_y) * (SUBPIXELS * grain);
    vec4 mask_down = masks * vec3(edge_x) * (SUBPIXELS * grain);
    float sinking = (abs(dot(depths, vec3(edge_x))) + abs(dot(depths, vec3(edge_y)))) * (SUBPIXELS * (grain / 2));

    for (int y = start.y; y <= box.w; y += stride, row += down) {
        i64vec3 edges = row;
        for (int x = start.x; x <= box.z; x += stride, edges += across) {
            if ((edges.x | edges.y | edges.z) < 0)
                continue;

            // A sum of positive terms keeps its precision at the horizon, where a plane equation would not.
            vec3 weights = vec3(edges - bias);
            float depth = dot(weights, depths) - sinking;
            draw_fragment(to, fragment(ivec2(x, y), depth, id, is_tile_pass ? DRAWN_BY_TILE : DRAWN_BY_GROUP), mask,
                          mat3x4(masks * weights, mask_across, mask_down), grain);
        }
    }
}

ivec4 polygon_box(target to)
{
    ivec2 low = corner_subpixels(polygon[team][0][0].place, to.size);
    ivec2 high = low;
    for (uint i = 1; i < corner_count[team]; i++) {
        low = min(low, corner_subpixels(polygon[team][0][i].place, to.size));
        high = max(high, corner_subpixels(polygon[team][0][i].place, to.size));
    }
    return pixels_within(low, high, to.size);
}

ivec4 tile_box(target to, ivec2 tile)
{
    return ivec4(tile * TILE_PX, min((tile + 1) * TILE_PX, ivec2(to.size)) - 1);
}

// False only if every triangle of the fan has an edge with the whole tile outside it, by more than rounding.
bool polygon_touches(target to, ivec2 tile)
{
    vec2 centre = (vec2(tile) + 0.5) * TILE_PX - vec2(to.size >> 1);
    for (uint piece = 0; piece + 2 < corner_count[team]; piece++) {
        vec2 a = polygon[team][0][0].place.xy;
        vec2 b = polygon[team][0][piece + 1].place.xy;
        vec2 c = polygon[team][0][piece + 2].place.xy;
        vec3 edge_x = vec3(c.x - b.x, a.x - c.x, b.x - a.x);
        vec3 edge_y = vec3(c.y - b.y, a.y - c.y, b.y - a.y);
        vec3 edges = edge_x * (centre.y - vec3(b.y, c.y, a.y)) - edge_y * (centre.x - vec3(b.x, c.x, a.x));
        vec3 reach = (abs(edge_x) + abs(edge_y)) * (TILE_PX / 2 + 1);
        if (all(greaterThanEqual(edges, -reach)) || all(lessThanEqual(edges, reach)))
            return true;
    }
    return false;
}

// If the list was full, the team must draw the triangle itself.
void bin_to_tiles(target to, uint triangle_index, ivec4 box)
{
    ivec2 first = box.xy / TILE_PX;
    ivec2 span = box.zw / TILE_PX - first + 1;
    gpu_list_pointer list = tile_list();
    for (int done = 0; done < span.x * span.y; done += TEAM_THREADS) {
        int index = done + int(member);
        ivec2 tile = first + ivec2(index % span.x, index / span.x);
        bool is_touched = index < span.x * span.y && target_wants(to, tile_box(to, tile)) && polygon_touches(to, tile);
        uint place = list_append(list, is_touched ? 1 : 0);
        if (is_touched && place < list.at[0].capacity)
            uvec2_pointer(list.at[0].items).at[place] = uvec2(triangle_index, tile.x | tile.y << 16);
        else if (is_touched)
            is_list_full[team] = true;
    }
}

void main()
{
    team = gl_LocalInvocationIndex / TEAM_THREADS;
    member = gl_LocalInvocationIndex % TEAM_THREADS;
    gpu_list_pointer list = is_tile_pass ? tile_list() : large_list();
    uint count = list_length(list);
    if (list_group() * TEAMS >= count)
        return;

    // A team past the end keeps the others company, as far as the last barrier.
    bool is_spare = list_group() * TEAMS + team >= count;
    uint place = min(list_group() * TEAMS + team, count - 1);
    uvec2 item = is_tile_pass ? uvec2_pointer(list.at[0].items).at[place] : uvec2(place, 0);
    large_triangle triangle = large_triangle_pointer(large_list().at[0].items).at[item.x];
    visible_cluster visible = params.clusters.at[triangle.id >> VISIBILITY_TRIANGLE_BITS];
    target to = target_of(VISIBLE_VIEW(triangle), VISIBLE_FLAGS(triangle));
    cutout mask;
    if (is_masked)
        mask = cutout_open(visible, triangle.id);
    if (member == 0) {
        is_list_full[team] = false;
        prepare_polygon(triangle, visible);
    }
    barrier();

    ivec4 box = is_tile_pass ? tile_box(to, ivec2(item.y & 0xffff, item.y >> 16)) : polygon_box(to);
    ivec2 size = box.zw - box.xy + 1;
    bool is_wanted = !is_spare && corner_count[team] >= 3 && target_wants(to, box);
    bool is_binned = is_wanted && !is_tile_pass && size.x * size.y > MOST_PIXELS_UNBINNED;
    if (is_binned)
        bin_to_tiles(to, item.x, box);
    if (!is_tile_pass)
        barrier();
    if (!is_wanted || (is_binned && !is_list_full[team]))
        return;

    if (member == 0)
        target_claim(to, box);
    for (uint piece = 0; piece + 2 < corner_count[team]; piece++)
        draw_piece(piece, box, to, triangle.id, mask, grain_of(triangle, to));
}
