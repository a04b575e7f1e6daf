// Walks a ray through the two levels of gpu_rays. Places are in a view's eye space.
#ifndef SCENE_RAYS_GLSL
#define SCENE_RAYS_GLSL

#include "scene/cluster.glsl"
#include "scene/material.glsl"
#include "scene/object.glsl"
#include "scene/rays/rays_shared.h"
#include "shading/random.glsl"
#include "shading/view.glsl"

const float ENDLESS_M = 1e30;
const uint NO_HIT = ~0u;

// What stops a ray. A blend stops its share of rays, and a cutout those that meet its solid part.
const uint RAY_PASSES_GLASS = 1;       // Glass stops only the share that it does not transmit.
const uint RAY_FOR_SHADOW = 2;         // Only casters stop it, and the first that is found will do.
const uint RAY_FOR_ANY = 4;            // The first that is found will do.
const uint RAY_CULLS_BACKS = 8;        // As the camera does.
const uint RAY_PASSES_THIN_GLASS = 16; // Glass with a thickness stops it.
const uint RAY_DOUBTS_PROXIES = 32;    // It passes an instance whose tree is not what is drawn, and says so.

// What does not change from ray to ray.
struct tracer {
    gpu_rays_pointer tables;
    ivec3 cell; // The eye's place.
    vec3 offset;
    uint hidden_layers;
};

struct ray_query {
    vec3 origin, direction; // Of unit length.
    float reach_m;
    uint kind;
    uint seed; // For what stops only some rays.

    // The normal of a drawn surface that the ray starts from; or zero. A proxy may lie above that, and is passed
    // through.
    vec3 leaves;
};

struct ray_hit {
    float distance_m;
    uint instance; // Or NO_HIT.
    ray_triangle_pointer triangle;
    vec2 weights; // Of its second and third corners.
    vec3 tint;    // Of the thin glass that a shadow ray has passed.
    bool is_in_doubt;
};

ray_hit no_hit(float reach_m)
{
    return ray_hit(reach_m, NO_HIT, ray_triangle_pointer(0ul), vec2(0), vec3(1), false);
}

tracer tracer_open(gpu_rays_pointer tables, gpu_view view)
{
    return tracer(tables, view.cell, view.offset, view.hidden_layers);
}

vec3 tracer_place(tracer world, ivec3 cell, vec3 offset)
{
    return vec3(cell - world.cell) * CELL_M + (offset - world.offset);
}

mat3 placement_linear(gpu_placement placement)
{
    return transpose(
        mat3(placement.cell_from_mesh[0].xyz, placement.cell_from_mesh[1].xyz, placement.cell_from_mesh[2].xyz));
}

vec3 placement_origin(tracer world, gpu_placement placement)
{
    vec4 rows[3] = placement.cell_from_mesh;
    return tracer_place(world, placement.cell, vec3(rows[0].w, rows[1].w, rows[2].w));
}

uvec3 triangle_vertices(ray_triangle_pointer triangle)
{
    uint word = triangle.at[0].vertices;
    return uvec3(word, word >> 8, word >> 16) & 255;
}

cluster triangle_cluster(gpu_scene scene, uint mesh, ray_triangle_pointer triangle)
{
    ray_triangle named = triangle.at[0];
    return cluster_open(scene.meshes.at[mesh].pages.at[CLUSTER_PAGE(named)] + CLUSTER_OFFSET_BYTES(named));
}

// A texel at a ray's hit, from the mip that has about `texel_count` of them.
vec4 glance_at_texture(gpu_scene scene, gpu_material_pointer material, uint slot, cluster source, uvec3 vertices,
                       vec3 weights, float texel_count)
{
    if (!material_has(material, slot))
        return vec4(1);

    gpu_texture_use use = material.at[0].maps[slot];
    gpu_texture_entry entry = scene.texture_table.at[use.entry];
    uint set = use.sampler_and_set & 1;
    vec2 uv = mat3x2(cluster_uv(source, set, vertices.x), cluster_uv(source, set, vertices.y),
                     cluster_uv(source, set, vertices.z)) *
              weights;
    return textureLod(SAMPLER_OF(entry, use), transform_uv(use, uv, 1), 0.5 * log2(entry.texel_count / texel_count));
}

vec4 glance_at_color(gpu_scene scene, gpu_material_pointer material, cluster source, uvec3 vertices, vec3 weights,
                     float texel_count)
{
    vec4 color = material.at[0].base_color *
                 glance_at_texture(scene, material, SLOT_BASE_COLOR, source, vertices, weights, texel_count);
    if (cluster_has_colors(source))
        color *= mat3x4(cluster_color(source, vertices.x), cluster_color(source, vertices.y),
                        cluster_color(source, vertices.z)) *
                 weights;
    return color;
}

// For an instance that is masked or layered. `mask_texels` is a constant of the program.
bool stops_ray(tracer world, ray_query query, ray_hit found, float mask_texels, inout vec3 tint)
{
    gpu_scene scene = world.tables.at[0].scene;
    gpu_material_pointer material = SKIP(gpu_material, scene.materials, scene.instances.at[found.instance].material);
    cluster source = triangle_cluster(scene, scene.instances.at[found.instance].mesh, found.triangle);
    vec3 weights = vec3(1 - found.weights.x - found.weights.y, found.weights);
    vec4 color = glance_at_color(scene, material, source, triangle_vertices(found.triangle), weights, mask_texels);

    float covered =
        (material.at[0].flags & MATERIAL_BLENDED) != 0 ? color.a : float(color.a >= material.at[0].alpha_cutoff);
    bool may_pass = (query.kind & RAY_PASSES_GLASS) != 0 ||
                    (query.kind & RAY_PASSES_THIN_GLASS) != 0 && material.at[0].thickness == 0;
    float stopped = may_pass ? covered * (1 - material.at[0].transmission) : covered;

    // An instance may be in both top levels, and must answer the same each time.
    float draw = unit_from_bits(
        hash(query.seed ^ hash(found.instance + found.triangle.at[0].place + hash(found.triangle.at[0].vertices))));
    if (draw >= stopped && draw < covered)
        tint *= color.rgb * (1 - material.at[0].dielectric_reflectance);
    return draw < stopped;
}

// A ray in the space of the tree that it is in. Its direction keeps its scale, so that distances stay metres.
struct walker {
    vec3 origin, direction, inverse;
};

walker walker_at(vec3 origin, vec3 direction)
{
    const float least = 1e-18;
    return walker(origin, direction, 1 / mix(direction, vec3(least), lessThan(abs(direction), vec3(least))));
}

vec4 bytes_of(uint word)
{
    return vec4(uvec4(word, word >> 8, word >> 16, word >> 24) & 255);
}

// How far it is to each child; ENDLESS_M for those that are missed.
vec4 enter_children(bvh_node node, walker at, float reach_m)
{
    const float rounding = 1.00001;
    vec3 start = (node.origin - at.origin) * at.inverse;
    vec3 per_step = node.step * at.inverse;
    vec4 near_m = vec4(0);
    vec4 far_m = vec4(reach_m);
    [[unroll]] for (int axis = 0; axis < 3; axis++)
    {
        bool is_backward = at.inverse[axis] < 0;
        near_m = max(near_m, start[axis] + per_step[axis] * bytes_of(is_backward ? node.high[axis] : node.low[axis]));
        far_m = min(far_m, start[axis] + per_step[axis] * bytes_of(is_backward ? node.low[axis] : node.high[axis]));
    }

    uvec4 children = uvec4(node.children[0], node.children[1], node.children[2], node.children[3]);
    near_m = mix(vec4(ENDLESS_M), near_m, lessThanEqual(near_m, far_m * rounding));
    return mix(near_m, vec4(ENDLESS_M), equal(children, uvec4(0)));
}

void put_in_order(inout vec4 distances, inout uvec4 children, int first, int second)
{
    bool swaps = distances[second] < distances[first];
    vec2 pair = vec2(distances[first], distances[second]);
    uvec2 names = uvec2(children[first], children[second]);
    distances[first] = swaps ? pair.y : pair.x;
    distances[second] = swaps ? pair.x : pair.y;
    children[first] = swaps ? names.y : names.x;
    children[second] = swaps ? names.x : names.y;
}

// Möller and Trumbore, "Fast, Minimum Storage Ray-Triangle Intersection" (1997), with a hair's overlap at the edges.
// Returns the distance and two weights, and in w a positive number if it is the winding's front that is met.
vec4 meet_triangle(ray_triangle triangle, walker at)
{
    const float overlap = 2e-6;
    vec3 across = cross(at.direction, triangle.second_edge);
    float facing = dot(triangle.first_edge, across);
    vec3 from_corner = at.origin - triangle.corner;
    vec3 along = cross(from_corner, triangle.first_edge);
    vec3 met = vec3(dot(triangle.second_edge, along), dot(from_corner, across), dot(at.direction, along)) / facing;
    bool is_inside = met.x > 0 && min(met.y, met.z) >= -overlap && met.y + met.z <= 1 + overlap;
    return vec4(is_inside ? met.x : ENDLESS_M, met.yz, facing);
}

// `leaves` is in the mesh's space.
bool is_own_proxy(ray_triangle triangle, walker at, vec3 leaves, float error)
{
    const float least_cosine = 0.5;
    const float margin = 1.5;
    vec3 normal = normalize(cross(triangle.first_edge, triangle.second_edge));
    return abs(dot(normal, leaves)) > least_cosine && abs(dot(at.origin - triangle.corner, normal)) < margin * error;
}

// The instance that a ray is in.
struct visit {
    uint instance, flags;
    ray_triangle_pointer triangles;
    vec3 leaves;
    float error;
};

bool ray_sees(tracer world, uint kind, gpu_instance instance)
{
    uint wanted = INSTANCE_ALIVE | ((kind & RAY_FOR_SHADOW) != 0 ? INSTANCE_CASTS_SHADOW : 0);
    return (instance.placement.flags & (wanted | INSTANCE_HIDDEN | INSTANCE_GRASS)) == wanted &&
           (object_layers(world.tables.at[0].scene, instance) & ~world.hidden_layers) != 0;
}

// Whether a shadow ray ends at a lamp that the instance holds, as a lantern does.
bool is_lamps_shade(tracer world, ray_query query, gpu_instance instance, walker at)
{
    if ((query.kind & RAY_FOR_SHADOW) == 0 || (instance.placement.flags & INSTANCE_GLOWS) == 0 ||
        query.reach_m > sqrt(ENDLESS_M))
        return false;
    gpu_mesh mesh = world.tables.at[0].scene.meshes.at[instance.mesh];
    return mesh.radius * instance.scale <= LARGEST_SHADE_M &&
           distance(at.origin + at.direction * query.reach_m, mesh.centre) < mesh.radius;
}

// Its tree is at rest, or is not built; or it is foliage, whose proxy has only the right coverage.
bool is_doubtful(uint flags, ray_mesh mesh)
{
    return (flags & (PROGRAM_DEFORMED | INSTANCE_USER_RASTER)) != 0 || gpu_address(mesh.nodes) == 0 ||
           (flags & PROGRAM_MASKED) != 0 && mesh.error > 0;
}

// Returns the root of the instance's tree; or 0, if the ray does not see it.
bvh_node_pointer enter_instance(tracer world, ray_query query, uint index, out visit inside, out walker at,
                                inout bool is_in_doubt)
{
    gpu_instance instance = world.tables.at[0].scene.instances.at[index];
    bool is_skinned = (instance.placement.flags & INSTANCE_SKINNED) != 0;
    ray_mesh_pointer meshes = is_skinned ? world.tables.at[0].skins : world.tables.at[0].meshes;
    ray_mesh mesh = meshes.at[is_skinned ? instance.node_number : instance.mesh];
    mat3 linear = placement_linear(instance.placement) / instance.scale;
    mat3 mesh_from_eye = inverse(linear) / instance.scale;
    at = walker_at(mesh_from_eye * (query.origin - placement_origin(world, instance.placement)),
                   mesh_from_eye * query.direction);
    inside = visit(index, instance.placement.flags, ray_triangle_pointer(SKIP(bvh_node, mesh.nodes, mesh.node_count)),
                   normalize_or(query.leaves * linear, vec3(0)), mesh.error);
    bool is_seen = ray_sees(world, query.kind, instance) && !is_lamps_shade(world, query, instance, at);
    bool doubts = (query.kind & RAY_DOUBTS_PROXIES) != 0 && is_seen && is_doubtful(inside.flags, mesh);
    is_in_doubt = is_in_doubt || doubts;
    return is_seen && !doubts ? mesh.nodes : bvh_node_pointer(0ul);
}

void meet_leaf(tracer world, ray_query query, visit inside, walker at, uint first, float mask_texels,
               inout ray_hit nearest)
{
    bool culls = (query.kind & RAY_CULLS_BACKS) != 0 && (inside.flags & INSTANCE_DOUBLE_SIDED) == 0;
    for (uint index = first, last = 0; last == 0; index++) {
        ray_triangle triangle = inside.triangles.at[index];
        last = triangle.vertices & BVH_LAST_IN_LEAF;
        vec4 met = meet_triangle(triangle, at);
        if (met.x >= nearest.distance_m || culls && met.w < 0)
            continue;

        ray_hit found = ray_hit(met.x, inside.instance, SKIP(ray_triangle, inside.triangles, index), met.yz,
                                nearest.tint, nearest.is_in_doubt);
        bool is_holed = (inside.flags & (PROGRAM_MASKED | INSTANCE_LAYERED)) != 0;
        if (!is_own_proxy(triangle, at, inside.leaves, inside.error) &&
            (!is_holed || stops_ray(world, query, found, mask_texels, nearest.tint)))
            nearest = found;
    }
}

// Each turn of the loop opens a few nodes, and then meets any leaves that come next: leaves cost most, and more threads
// then meet theirs together. `mask_texels` is the size of the mips that holes are read from.
ray_hit trace(tracer world, ray_query query, float mask_texels)
{
    // Besides children, the stack holds these marks.
    const uint moving_tree = BVH_UNBUILT;
    const uint leave_instance = BVH_UNBUILT + 1;
    const uint done = BVH_UNBUILT + 2;
    const uint most_pending = 64;
    const uint most_turns = 2048;
    const uint nodes_in_a_turn = 3;

    uint pending[most_pending];
    uint count = 2;
    pending[0] = done;
    pending[1] = moving_tree;

    walker outside = walker_at(query.origin - tracer_place(world, world.tables.at[0].cell, vec3(0)), query.direction);
    walker at = outside;
    bvh_node_pointer top = world.tables.at[0].still;
    bvh_node_pointer nodes = top;
    visit inside;
    inside.instance = NO_HIT;
    ray_hit nearest = no_hit(query.reach_m);

    uint next = gpu_address(top) == 0 ? pending[--count] : 0;
    for (uint turn = 0; next != done && turn < most_turns; turn++) {
        for (uint opened = 0; opened < nodes_in_a_turn && next < BVH_UNBUILT; opened++) {
            bvh_node node = nodes.at[next];
            vec4 distances = enter_children(node, at, nearest.distance_m);
            uvec4 children = uvec4(node.children[0], node.children[1], node.children[2], node.children[3]);
            put_in_order(distances, children, 0, 1);
            put_in_order(distances, children, 2, 3);
            put_in_order(distances, children, 0, 2);
            put_in_order(distances, children, 1, 3);
            put_in_order(distances, children, 1, 2);
            [[unroll]] for (int i = 3; i > 0; i--)
            {
                if (distances[i] < ENDLESS_M && count + 1 < most_pending)
                    pending[count++] = children[i];
            }
            next = distances[0] < ENDLESS_M ? children[0] : pending[--count];
        }

        if (next >= BVH_LEAF && inside.instance != NO_HIT) {
            meet_leaf(world, query, inside, at, next - BVH_LEAF, mask_texels, nearest);
            bool will_do = (query.kind & (RAY_FOR_SHADOW | RAY_FOR_ANY)) != 0 && nearest.instance != NO_HIT;
            next = will_do ? done : pending[--count];
        }

        if (next == leave_instance) {
            inside.instance = NO_HIT;
            at = outside;
            nodes = top;
            next = pending[--count];
        }

        if (next >= BVH_LEAF && inside.instance == NO_HIT) {
            nodes = enter_instance(world, query, next - BVH_LEAF, inside, at, nearest.is_in_doubt);
            pending[count] = leave_instance;
            count += uint(gpu_address(nodes) != 0);
            next = gpu_address(nodes) != 0 ? 0 : leave_instance;
        } else if (next == moving_tree) {
            nodes = top = world.tables.at[0].moving;
            next = gpu_address(top) != 0 ? 0 : done;
        }
    }
    return nearest;
}

// The hit's place and triangle.
struct hit_place {
    vec3 position;
    vec3 normal; // On the side that was met.
    bool is_front;
    float slack_m; // What rounding may have moved the position by, several times over.
};

hit_place place_of_hit(tracer world, ray_query query, ray_hit found)
{
    const float rounding = 2e-6;
    gpu_instance instance = world.tables.at[0].scene.instances.at[found.instance];
    ray_triangle triangle = found.triangle.at[0];
    mat3 linear = placement_linear(instance.placement);
    vec3 origin = placement_origin(world, instance.placement);
    vec3 edges[2] = vec3[](linear * triangle.first_edge, linear * triangle.second_edge);
    vec3 corner = linear * triangle.corner;

    vec3 normal = normalize_or(cross(normalize(edges[0]), normalize(edges[1])), -query.direction);
    bool is_behind = dot(normal, query.direction) > 0;
    return hit_place(origin + (corner + edges[0] * found.weights.x + edges[1] * found.weights.y),
                     is_behind ? -normal : normal, is_behind == ((instance.placement.flags & INSTANCE_MIRRORED) != 0),
                     rounding * largest(abs(origin) + abs(corner) + abs(edges[0]) + abs(edges[1])));
}

#endif
