// Turns clay into triangles: a vertex in each cell that the surface crosses, and a quad across each edge that it cuts.
// Gibson 1998, "Constrained Elastic Surface Nets".
#include "showcase/kit/clay.h"

#include <stdlib.h>

enum {
    BLOCK_CELLS = 4, // Along the side of a block, which is sampled only if the surface is near.
    DRAFT_POINTS = 64,
};

typedef struct net_point {
    vec3s position;
    clay_skin skin;
    int32_t sample;  // At its cell's lowest corner.
    uint32_t inside; // A bit for each of the cell's corners.
} net_point;

typedef struct clay_net {
    const clay_model *clay;
    vec3s corner;
    float cell_m;
    int counts[3], strides[3];
    size_t sample_count;
    net_point *points;
    uint32_t point_count;
} clay_net;

static clay_net plan_net(const clay_model *clay, float cell_m)
{
    vec3s least = grey(1e3f);
    vec3s most = grey(-1e3f);
    for (const clay_lump *lump = clay->lumps; lump < clay->lumps + clay->count; lump++) {
        if (lump->kind == LUMP_ADDS) {
            vec3s reach = grey(fmaxf(lump->radii.x, lump->radii.y) + lump->melt + 2 * cell_m);
            least = glms_vec3_minv(least, minus(glms_vec3_minv(lump->from, lump->to), reach));
            most = glms_vec3_maxv(most, plus(glms_vec3_maxv(lump->from, lump->to), reach));
        }
    }

    clay_net net = {clay, least, cell_m, .sample_count = 1};
    for (int axis = 0; axis < 3; axis++) {
        net.counts[axis] = BLOCK_CELLS * (int)ceilf((most.raw[axis] - least.raw[axis]) / (cell_m * BLOCK_CELLS));
        net.strides[axis] = (int)net.sample_count;
        net.sample_count *= (size_t)net.counts[axis];
    }
    return net;
}

static vec3s place_of(const clay_net *net, int sample)
{
    int steps[3] = {sample % net->counts[0], sample / net->strides[1] % net->counts[1], sample / net->strides[2]};
    return plus(net->corner, times(xyz((float)steps[0], (float)steps[1], (float)steps[2]), net->cell_m));
}

static void sample_block(const clay_net *net, float *distances, int first)
{
    const float near_cells = 5.5f; // Half a block's diagonal and a cell, with room for a field that overstates.
    float middle = clay_distance(net->clay, plus(place_of(net, first), grey(net->cell_m * (BLOCK_CELLS - 1) / 2)));
    bool is_near = fabsf(middle) < near_cells * net->cell_m;
    for (int i = 0; i < BLOCK_CELLS * BLOCK_CELLS * BLOCK_CELLS; i++) {
        int sample = first + i % BLOCK_CELLS + i / BLOCK_CELLS % BLOCK_CELLS * net->strides[1] +
                     i / (BLOCK_CELLS * BLOCK_CELLS) * net->strides[2];
        distances[sample] = is_near ? clay_distance(net->clay, place_of(net, sample)) : middle;
    }
}

static int corner_of(const clay_net *net, int sample, int corner)
{
    return sample + (corner & 1) + (corner >> 1 & 1) * net->strides[1] + (corner >> 2) * net->strides[2];
}

// 0 if the surface does not cross the cell.
static uint32_t corners_inside(const clay_net *net, const float *distances, int sample)
{
    uint32_t inside = 0;
    for (int corner = 0; corner < 8; corner++)
        inside |= (uint32_t)(distances[corner_of(net, sample, corner)] < 0) << corner;
    return inside % 255;
}

// The mean of the edges' crossings, moved on to the surface.
static vec3s point_in_cell(const clay_net *net, const float *distances, int sample)
{
    vec3s sum = grey(0);
    vec3s slope = grey(0);
    float crossings = 0;
    for (int edge = 0; edge < 8 * 3; edge++) {
        int axis = edge % 3;
        int corner = edge / 3;
        if (corner >> axis & 1)
            continue;

        int start = corner_of(net, sample, corner);
        float rise = distances[start + net->strides[axis]] - distances[start];
        slope.raw[axis] += rise;
        if ((distances[start] < 0) != (distances[start + net->strides[axis]] < 0)) {
            sum = plus(sum, place_of(net, start));
            sum.raw[axis] -= net->cell_m * distances[start] / rise;
            crossings++;
        }
    }
    vec3s mean = times(sum, 1 / crossings);
    return minus(mean, times(unit(slope), glm_clamp(clay_distance(net->clay, mean), -net->cell_m, net->cell_m)));
}

static void find_points(demo_stage *stage, clay_net *net)
{
    float *distances = stage_resize(stage, NULL, net->sample_count * sizeof *distances);
    if (!distances)
        return;

    for (int z = 0; z < net->counts[2]; z += BLOCK_CELLS)
        for (int y = 0; y < net->counts[1]; y += BLOCK_CELLS)
            for (int x = 0; x < net->counts[0]; x += BLOCK_CELLS)
                sample_block(net, distances, x + y * net->strides[1] + z * net->strides[2]);

    // The border is all outside, so cells that wrap round it are empty.
    int end = (int)net->sample_count - corner_of(net, 0, 7);
    size_t count = 1;
    for (int sample = 0; sample < end; sample++)
        count += corners_inside(net, distances, sample) != 0;

    net->points = stage_resize(stage, NULL, count * sizeof *net->points);
    for (int sample = 0; net->points && sample < end; sample++) {
        uint32_t inside = corners_inside(net, distances, sample);
        if (inside) {
            vec3s position = point_in_cell(net, distances, sample);
            net->points[net->point_count++] = (net_point){position, clay_skin_at(net->clay, position), sample, inside};
        }
    }
    free(distances);
}

// The key is the lumps, and a draft of the field so that changed code sculpts again. One entry holds the count.
static void recall_or_find_points(demo_stage *stage, clay_net *net)
{
    struct {
        clay_model clay;
        net_point draft[DRAFT_POINTS];
        float cell_m;
        uint32_t is_count;
    } key = {*net->clay, .cell_m = net->cell_m};
    for (int i = 0; i < DRAFT_POINTS; i++) {
        vec3s at = place_of(net, (int)(net->sample_count * (size_t)i / DRAFT_POINTS) + 37 * i % net->counts[0]);
        key.draft[i] = (net_point){grey(clay_distance(net->clay, at)), .skin = clay_skin_at(net->clay, at)};
    }

    const ql_cache_entry count = {&key, sizeof key, &net->point_count, sizeof net->point_count};
    ql_cache_entry points = {&key, sizeof key - sizeof key.is_count, NULL, 0};
    if (ql_cache_read(stage->renderer, &count)) {
        points.size = net->point_count * sizeof *net->points;
        points.data = net->points = stage_resize(stage, NULL, points.size);
        if (net->points && ql_cache_read(stage->renderer, &points))
            return;
        free(net->points);
        net->points = NULL;
        net->point_count = 0;
    }

    find_points(stage, net);
    points.data = net->points;
    points.size = net->point_count * sizeof *net->points;
    if (net->points) {
        ql_cache_write(stage->renderer, &points);
        ql_cache_write(stage->renderer, &count);
    }
}

static int compare_sample(const void *sample, const void *point)
{
    return *(const int *)sample - ((const net_point *)point)->sample;
}

// Of the four cells round the edge that runs along `axis` from the point's corner.
static void draw_quad(const clay_net *net, model_sketch *sketch, uint32_t first, const net_point *point, int axis)
{
    bool faces_ahead = point->inside & 1;
    int left = net->strides[(axis + (faces_ahead ? 1 : 2)) % 3];
    int down = net->strides[(axis + (faces_ahead ? 2 : 1)) % 3];
    const int samples[4] = {point->sample, point->sample - left, point->sample - left - down, point->sample - down};
    uint32_t corners[4];
    for (int i = 0; i < 4; i++) {
        const net_point *found = bsearch(&samples[i], net->points, net->point_count, sizeof *found, compare_sample);
        if (!found)
            return;
        corners[i] = first + (uint32_t)(found - net->points);
    }
    sketch_triangle(sketch, corners);
    sketch_triangle(sketch, (uint32_t[]){corners[0], corners[2], corners[3]});
}

void clay_draw(const clay_model *clay, model_sketch *sketch, float cell_m)
{
    demo_stage *stage = sketch->stage;
    if (stage->error.status != QL_OK)
        return;

    clay_net net = plan_net(clay, cell_m);
    recall_or_find_points(stage, &net);
    uint32_t first = sketch->layer->vertex_count;
    for (uint32_t i = 0; i < net.point_count; i++) {
        const net_point *point = &net.points[i];
        sketch->binding = point->skin.binding;
        sketch_point(sketch, point->position, point->skin.uv.x, point->skin.uv.y, point->skin.color);
    }

    for (uint32_t i = 0; i < net.point_count && stage->error.status == QL_OK; i++)
        for (int axis = 0; axis < 3; axis++)
            if ((net.points[i].inside ^ net.points[i].inside >> (1 << axis)) & 1)
                draw_quad(&net, sketch, first, &net.points[i], axis);
    free(net.points);
}
