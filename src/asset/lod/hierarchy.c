// Builds the DAG of clusters: Karis, Stubbe and Wihlidal, "A Deep Dive into Nanite Virtualized Geometry" (2021).
//
// The front is the clusters that nothing replaces yet. Each round groups them, halves each group with the points that
// it shares locked, and splits the result into new clusters. A cluster is packed as soon as it is made, so a group can
// overwrite the vertices that it alone uses, and the surface never grows.
#include "asset/lod/hierarchy.h"

#include "asset/lod/grouping.h"
#include "asset/lod/simplify.h"
#include "asset/meshopt_shim.h"

#include <float.h>

enum {
    GROUP_TRIANGLES = 2048,
    LARGEST_GROUP_TRIANGLES = 16 * GROUP_TRIANGLES,
    FEWEST_TRIANGLES = 4,
    CLUSTERS_PER_JOB = 32,
    LINKS_REMEMBERED = 16,
};

#define MOST_KEPT_SHARE 0.85 // A group that keeps more of its triangles is not worth a level.
#define LOOSE_POINTS_PER_TRIANGLE 1.8
#define WAITING_ERROR_RATIO 4.0f

typedef struct front_cluster {
    cluster shape;
    uint32_t number; // Among the packed.
    bool is_replaced;
} front_cluster;

// New clusters, from one group or from the full mesh.
typedef struct batch {
    cluster_list shapes; // Empty if the group stays as it is.
    packed_cluster *packed;
    bool has_failed;
} batch;

typedef struct builder {
    lod_surface source;
    jobs *pool;
    progress *meter;
    packed_clusters *packed;
    ARRAY(front_cluster) front;
    uint32_t *last_users; // For each point id; only meaningful during one pass over the front.
    mesh_outline outline;

    // The round in hand.
    grouping groups;
    batch *batches;
} builder;

static bool pack_words(const surface *mesh, const cluster *shape, packed_cluster *packed)
{
    cluster_header header;
    packed->size = cluster_lay_out(mesh, shape, &header);
    packed->words = memory_zeroed(packed->size, 1);
    if (!packed->words)
        return false;

    cluster_pack(mesh, shape, &header, packed->words);
    cluster_box(mesh, shape, &packed->min, &packed->max);
    return true;
}

static bool pack(const surface *mesh, const cluster *shape, packed_cluster *packed)
{
    if (!pack_words(mesh, shape, packed))
        return false;

    packed->reach = cluster_reach(mesh, shape, glms_vec3_center(mesh->min, mesh->max));
    packed->bounds = cluster_bound(mesh, shape);
    packed->bounds.own = (lod_error){packed->bounds.centre, packed->bounds.radius, 0, 0};
    return true;
}

// Moves a batch into the results and the front, and frees it.
static bool adopt(builder *work, batch *made)
{
    uint32_t count = made->packed ? made->shapes.count : 0;
    bool done = !made->has_failed && ARRAY_RESERVE(*work->packed, (size_t)work->packed->count + count) &&
                ARRAY_RESERVE(work->front, (size_t)work->front.count + count);
    for (uint32_t i = 0; i < count; i++) {
        done = done && made->packed[i].words;
        if (!done) {
            memory_free(made->packed[i].words);
            continue;
        }
        made->packed[i].number = work->packed->count;
        work->front.items[work->front.count++] = (front_cluster){made->shapes.items[i], work->packed->count, false};
        work->packed->items[work->packed->count++] = made->packed[i];
    }
    memory_free(made->shapes.items);
    memory_free(made->packed);
    return done;
}

static bool split(const builder *work, const uint32_t *indices, uint32_t index_count, batch *made)
{
    if (cluster_split(work->source.mesh->positions, indices, index_count, work->pool, &made->shapes))
        made->packed = memory_zeroed(made->shapes.count, sizeof *made->packed);
    made->has_failed = !made->packed;
    return !made->has_failed;
}

static void pack_full_detail(void *context, uint32_t job)
{
    const builder *work = context;
    const batch *made = work->batches;
    for (uint32_t i = job * CLUSTERS_PER_JOB; i < MIN((job + 1) * CLUSTERS_PER_JOB, made->shapes.count); i++)
        pack(work->source.mesh, &made->shapes.items[i], &made->packed[i]);
}

static bool add_full_detail(builder *work)
{
    batch made = {0};
    work->batches = &made;
    if (split(work, work->source.mesh->indices, work->source.mesh->index_count, &made))
        jobs_for(work->pool, divide_up(made.shapes.count, CLUSTERS_PER_JOB), pack_full_detail, work);
    work->batches = NULL;
    return adopt(work, &made);
}

static cluster_bounds *front_bounds(const builder *work, uint32_t index)
{
    return &work->packed->items[work->front.items[index].number].bounds;
}

// A sphere round the group's own spheres and the clusters that replace it.
static lod_error enclose(const builder *work, const uint32_t *members, uint32_t count, const batch *made)
{
    float3 min = {{FLT_MAX, FLT_MAX, FLT_MAX}};
    float3 max = glms_vec3_negate(min);
    for (uint32_t i = 0; i < count; i++) {
        lod_error inner = front_bounds(work, members[i])->own;
        min = glms_vec3_minv(min, glms_vec3_subs(inner.centre, inner.radius));
        max = glms_vec3_maxv(max, glms_vec3_adds(inner.centre, inner.radius));
    }

    lod_error sphere = {.centre = glms_vec3_center(min, max)};
    for (uint32_t i = 0; i < count; i++) {
        lod_error inner = front_bounds(work, members[i])->own;
        float3 apart = glms_vec3_sub(inner.centre, sphere.centre);
        sphere.radius = fmaxf(sphere.radius, hypotf(hypotf(apart.x, apart.y), apart.z) + inner.radius);
    }
    for (uint32_t i = 0; i < made->shapes.count; i++)
        sphere.radius = fmaxf(sphere.radius, cluster_reach(work->source.mesh, &made->shapes.items[i], sphere.centre));
    sphere.radius *= 1 + 16 * FLT_EPSILON;
    return sphere;
}

static float longest_edge(const surface *mesh, const uint32_t *indices, uint32_t index_count)
{
    float longest_squared = 0;
    for (uint32_t i = 0; i < index_count; i++)
        longest_squared = MAX(longest_squared, glms_vec3_distance2(mesh->positions[indices[i]],
                                                                   mesh->positions[indices[corner_after(i, 1)]]));
    return sqrtf(longest_squared);
}

// Half of what is not held by locked points, rounded to fill clusters; or for the last few, to a power of two.
static uint32_t halved_count(const piece *group, bool is_whole_mesh)
{
    // The error of loose cards grows so slowly that a great mass of them needs only every other level.
    if (!is_whole_mesh && group->point_count > LOOSE_POINTS_PER_TRIANGLE * group->triangle_count)
        return MAX(group->triangle_count / 4 + group->locked_count / 2, FEWEST_TRIANGLES);

    uint32_t half = (group->triangle_count + MIN(group->locked_count, group->triangle_count / 2)) / 2;
    if (half > 2 * CLUSTER_MAX_TRIANGLES)
        return (half + CLUSTER_MAX_TRIANGLES / 4) / CLUSTER_MAX_TRIANGLES * CLUSTER_MAX_TRIANGLES;
    if (group->locked_count > 0)
        return half;

    uint32_t count = FEWEST_TRIANGLES;
    while (3 * count <= group->triangle_count)
        count *= 2;
    return count;
}

static bool replace_group(builder *work, const uint32_t *members, uint32_t count, piece *group, batch *made)
{
    bool is_whole_mesh = count == work->front.count;
    simplify_request request = {halved_count(group, is_whole_mesh), 0, is_whole_mesh ? &work->outline : NULL};
    uint32_t level = 0;
    for (uint32_t i = 0; i < count; i++) {
        request.error = fmaxf(request.error, front_bounds(work, members[i])->own.error);
        level = MAX(level, front_bounds(work, members[i])->level + 1);
    }

    float error;
    if (!piece_simplify(group, &request, &error))
        return false;
    if (group->live_count == 0 || group->live_count > MOST_KEPT_SHARE * group->triangle_count)
        return true;

    const uint32_t *indices = piece_store(group);
    if (!indices || !split(work, indices, 3 * group->live_count, made))
        return false;

    lod_error shared = enclose(work, members, count, made);
    shared.error = error;
    shared.longest_edge = longest_edge(work->source.mesh, indices, 3 * group->live_count);
    for (uint32_t i = 0; i < count; i++)
        shared.longest_edge = fmaxf(shared.longest_edge, front_bounds(work, members[i])->own.longest_edge);
    for (uint32_t i = 0; i < made->shapes.count; i++) {
        pack(work->source.mesh, &made->shapes.items[i], &made->packed[i]);
        made->packed[i].bounds.own = shared;
        made->packed[i].bounds.level = level;
    }
    for (uint32_t i = 0; i < count; i++) {
        front_bounds(work, members[i])->coarser = shared;
        work->front.items[members[i]].is_replaced = true;
    }
    return true;
}

static void simplify_group(void *context, uint32_t index)
{
    builder *work = context;
    const uint32_t *members = work->groups.order + work->groups.starts[index];
    uint32_t count = work->groups.starts[index + 1] - work->groups.starts[index];
    const cluster **shapes = (const cluster **)memory_zeroed(count, sizeof(const cluster *));
    for (uint32_t i = 0; shapes && i < count; i++)
        shapes[i] = &work->front.items[members[i]].shape;

    piece group = {0};
    batch *made = &work->batches[index];
    made->has_failed = !shapes || !piece_load(&group, &work->source, shapes, count) ||
                       !replace_group(work, members, count, &group, made);
    arena_free(&group.memory);

    const double all_levels = 2.3; // Their triangles, for each at full detail.
    progress_add(work->meter, 3.0 * group.triangle_count / work->source.mesh->index_count / all_levels);
    memory_free((void *)shapes);
}

#define FOR_POINT_IDS(id, work, index)                                                                \
    for (uint32_t vertex_ = 0, id;                                                                    \
         vertex_ < (work)->front.items[index].shape.vertex_count &&                                   \
         ((id) = (work)->source.point_ids[(work)->front.items[index].shape.vertices[vertex_]], true); \
         vertex_++)

static void forget_users(const builder *work)
{
    for (uint32_t i = 0; i < work->front.count; i++)
        FOR_POINT_IDS (id, work, i) {
            work->last_users[id] = PIECE_NONE;
            work->source.is_shared[id] = false;
        }
}

// Links each cluster to the last one before it that uses each of its points.
static bool link_clusters(builder *work, arena *memory)
{
    grouping *groups = &work->groups;
    groups->links = ARENA_NEW(memory, group_link, (size_t)work->front.count * LINKS_REMEMBERED);
    if (!groups->links)
        return false;

    forget_users(work);
    groups->link_count = 0;
    for (uint32_t i = 0; i < work->front.count; i++) {
        group_link *links = groups->links + groups->link_count;
        uint32_t count = 0;
        FOR_POINT_IDS (id, work, i) {
            uint32_t other = work->last_users[id];
            work->last_users[id] = i;
            if (other == PIECE_NONE || other == i)
                continue;

            uint32_t link = 0;
            while (link < count && links[link].members[0] != other)
                link++;
            if (link == LINKS_REMEMBERED)
                continue;
            links[link] = (group_link){{other, i}, links[link].weight + 1};
            count = MAX(count, link + 1);
        }
        groups->link_count += count;
    }
    return true;
}

static bool lock_shared_points(const builder *work, arena *memory)
{
    uint32_t *group_plus_one = ARENA_NEW(memory, uint32_t, work->front.count);
    if (!group_plus_one)
        return false;
    for (uint32_t group = 0; group < work->groups.group_count; group++)
        for (uint32_t i = work->groups.starts[group]; i < work->groups.starts[group + 1]; i++)
            group_plus_one[work->groups.order[i]] = group + 1;

    forget_users(work);
    for (uint32_t i = 0; i < work->front.count; i++)
        FOR_POINT_IDS (id, work, i) {
            work->source.is_shared[id] |=
                work->last_users[id] != PIECE_NONE && work->last_users[id] != group_plus_one[i];
            work->last_users[id] = group_plus_one[i];
        }
    return true;
}

static int compare_floats(const void *first, const void *second)
{
    float a = *(const float *)first;
    float b = *(const float *)second;
    return (a > b) - (a < b);
}

// A group's error is at least that of its worst member, so a cluster that is far coarser than most waits for them.
static bool choose_members(builder *work, arena *memory)
{
    uint32_t count = work->front.count;
    group_member *members = ARENA_NEW(memory, group_member, count);
    float *errors = ARENA_NEW(memory, float, count);
    if (!members || !errors)
        return false;

    for (uint32_t i = 0; i < count; i++)
        errors[i] = front_bounds(work, i)->own.error;
    qsort(errors, count, sizeof *errors, compare_floats);
    bool may_wait = work->groups.usual_triangles == GROUP_TRIANGLES && errors[count / 2] > 0;

    for (uint32_t i = 0; i < count; i++) {
        const cluster_bounds *bounds = front_bounds(work, i);
        bool waits = may_wait && bounds->own.error > WAITING_ERROR_RATIO * errors[count / 2];
        members[i] = (group_member){bounds->centre, waits ? 0 : bounds->triangle_count};
    }
    work->groups.members = members;
    work->groups.member_count = count;
    return true;
}

static bool run_round(builder *work, arena *memory)
{
    if (!choose_members(work, memory) || !link_clusters(work, memory) || !grouping_run(&work->groups, memory) ||
        !lock_shared_points(work, memory))
        return false;
    work->batches = ARENA_NEW(memory, batch, work->groups.group_count);
    if (!work->batches)
        return false;
    jobs_for(work->pool, work->groups.group_count, simplify_group, work);

    uint32_t kept = 0;
    for (uint32_t i = 0; i < work->front.count; i++)
        if (!work->front.items[i].is_replaced)
            work->front.items[kept++] = work->front.items[i];
    work->front.count = kept;

    bool done = true;
    for (uint32_t i = 0; i < work->groups.group_count; i++)
        done = adopt(work, &work->batches[i]) && done;
    return done;
}

static uint32_t front_triangles(const builder *work)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < work->front.count; i++)
        count += work->front.items[i].shape.triangle_count;
    return count;
}

// Where locked points hold a round back, it is tried again with larger groups.
static bool add_levels(builder *work)
{
    arena memory = {0};
    bool done = true;
    work->groups.usual_triangles = GROUP_TRIANGLES;
    for (uint32_t count = front_triangles(work); done && count > FEWEST_TRIANGLES;) {
        uint32_t before = count;
        done = run_round(work, &memory);
        arena_reset(&memory);
        count = front_triangles(work);

        uint32_t *usual = &work->groups.usual_triangles;
        bool is_held = count > MOST_KEPT_SHARE * before;
        if (is_held && (*usual > MAX(before, GROUP_TRIANGLES) || *usual == LARGEST_GROUP_TRIANGLES))
            break;
        *usual = is_held ? *usual * 4 : GROUP_TRIANGLES;
    }
    arena_free(&memory);
    return done;
}

static bool find_points(builder *work)
{
    const surface *mesh = work->source.mesh;
    work->source.point_ids = memory_allocate(mesh->vertex_count * sizeof *work->source.point_ids);
    work->source.is_shared = memory_allocate(mesh->vertex_count * sizeof *work->source.is_shared);
    work->last_users = memory_allocate(mesh->vertex_count * sizeof *work->last_users);
    return work->source.point_ids && work->source.is_shared && work->last_users &&
           shim_number_positions(work->source.point_ids, mesh->positions->raw, mesh->vertex_count);
}

bool hierarchy_build(surface *mesh, const mesh_material *material, jobs *pool, progress *meter,
                     packed_clusters *clusters)
{
    builder work = {.source = {.mesh = mesh, .material = material}, .pool = pool, .meter = meter, .packed = clusters};
    bool done = add_full_detail(&work) && find_points(&work) && add_levels(&work);

    ARRAY_FREE(work.front);
    memory_free(work.source.point_ids);
    memory_free(work.source.is_shared);
    memory_free(work.last_users);
    return done;
}

// With the sphere round its box and no cone, which takes a third off the time.
static void pack_hastily(void *context, uint32_t job)
{
    const builder *work = context;
    const surface *mesh = work->source.mesh;
    const batch *made = work->batches;
    for (uint32_t i = job * CLUSTERS_PER_JOB; i < MIN((job + 1) * CLUSTERS_PER_JOB, made->shapes.count); i++) {
        const cluster *shape = &made->shapes.items[i];
        packed_cluster *packed = &made->packed[i];
        if (!pack_words(mesh, shape, packed))
            continue;

        float3 centre = glms_vec3_center(packed->min, packed->max);
        float radius = cluster_reach(mesh, shape, centre);
        packed->reach = cluster_reach(mesh, shape, glms_vec3_center(mesh->min, mesh->max));
        packed->bounds = (cluster_bounds){centre,
                                          radius,
                                          .own = {centre, radius, 0, 0},
                                          .coarser.error = LOD_NEVER_FINE,
                                          .cone = CLUSTER_NO_CONE,
                                          .triangle_count = shape->triangle_count};
    }
}

bool hierarchy_of_one_level(surface *mesh, const cluster_list *shapes, jobs *pool, packed_clusters *clusters)
{
    if (!ARRAY_RESERVE(*clusters, shapes->count))
        return false;

    clusters->count = shapes->count;
    builder work = {.source.mesh = mesh, .batches = &(batch){*shapes, .packed = clusters->items}};
    jobs_for(pool, divide_up(shapes->count, CLUSTERS_PER_JOB), pack_hastily, &work);
    for (uint32_t i = 0; i < clusters->count; i++)
        if (!clusters->items[i].words)
            return false;
    return true;
}

void hierarchy_free(packed_clusters *clusters)
{
    for (uint32_t i = 0; i < clusters->count; i++)
        memory_free(clusters->items[i].words);
    ARRAY_FREE(*clusters);
}
