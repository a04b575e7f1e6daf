// Casts against a search of every triangle, and picks against pictures.
#include "props.h"
#include "shot.h"

enum {
    OBJECTS = 150,
    SHARD_TRIANGLES = 6,
    TRIANGLES = OBJECTS * SHARD_TRIANGLES,
};

// Objects that share a mesh of loose triangles, and a copy of where each triangle is.
typedef struct heap {
    ql_vec3 shard[3 * SHARD_TRIANGLES];
    ql_object objects[OBJECTS];
    vector corners[TRIANGLES][3]; // From `centre`.
    vector centre;
} heap;

static vector any_vector(double size)
{
    vector result;
    result.x = random_signed() * size;
    result.y = random_signed() * size;
    result.z = random_signed() * size;
    return result;
}

static void toss(heap *pile, uint32_t object)
{
    vector offset = any_vector(3);
    ql_transform transform = {.position = add_scaled(pile->centre, offset, 1)};
    transform.rotation = ql_quat_from_axis(narrowed(any_vector(1)), (float)object * 50);
    transform.scale = narrowed(any_vector(2));
    ql_object_set_transform(world, pile->objects[object], &transform);

    ql_vec3 scale = transform.scale;
    bool is_mirrored = scale.x * scale.y * scale.z < 0;
    for (uint32_t i = 0; i < 3 * SHARD_TRIANGLES; i++) {
        vector stretched = {pile->shard[i].x * scale.x, pile->shard[i].y * scale.y, pile->shard[i].z * scale.z};
        pile->corners[object * SHARD_TRIANGLES + i / 3][is_mirrored ? 2 - i % 3 : i % 3] =
            add_scaled(offset, rotated(transform.rotation, stretched), 1);
    }
}

static heap *make_heap(vector centre)
{
    heap *pile = scratch(1, sizeof *pile);
    pile->centre = centre;
    for (uint32_t i = 0; i < 3 * SHARD_TRIANGLES; i++)
        pile->shard[i] = narrowed(any_vector(1));

    ql_mesh mesh = make_mesh((ql_mesh_desc){3 * SHARD_TRIANGLES, .positions = pile->shard});
    for (uint32_t i = 0; i < OBJECTS; i++) {
        pile->objects[i] = ql_object_create(world, &(ql_object_desc){.mesh = mesh});
        toss(pile, i);
    }
    return pile;
}

static vector normal_of(const vector corners[3])
{
    return unit(cross(subtract(corners[1], corners[0]), subtract(corners[2], corners[0])));
}

static bool is_over(const vector corners[3], vector point)
{
    bool is_inside = true;
    for (int i = 0; i < 3; i++)
        is_inside &=
            dot(cross(subtract(corners[i], point), subtract(corners[(i + 1) % 3], point)), normal_of(corners)) >= 0;
    return is_inside;
}

static double check_rays(const heap *pile)
{
    double error_m = 0;
    uint32_t hits = 0;
    for (uint32_t i = 0; i < 200; i++) {
        ray sight = {any_vector(3), unit(any_vector(1))};
        double nearest_m = INFINITY;
        uint32_t nearest = 0;
        for (uint32_t triangle = 0; triangle < TRIANGLES; triangle++) {
            const vector *corners = pile->corners[triangle];
            double depth_m = depth_of_plane(sight, corners[0], normal_of(corners));
            if (depth_m > 0 && depth_m < nearest_m && dot(normal_of(corners), sight.direction) < 0 &&
                is_over(corners, add_scaled(sight.origin, sight.direction, depth_m))) {
                nearest_m = depth_m;
                nearest = triangle;
            }
        }

        ql_hit hit;
        ql_cast_desc desc = {.ray = {add_scaled(pile->centre, sight.origin, 1), narrowed(scaled(sight.direction, 3))}};
        assert_int_equal(ql_world_cast(world, &desc, &hit), nearest_m < INFINITY);
        assert_int_equal(hit.object.id, nearest_m < INFINITY ? pile->objects[nearest / SHARD_TRIANGLES].id : 0);
        if (nearest_m == INFINITY)
            continue;

        hits++;
        vector normal = {hit.normal.x, hit.normal.y, hit.normal.z};
        error_m = worse(error_m, hit.distance_m - nearest_m);
        error_m = worse(error_m, length(subtract(hit.point, add_scaled(desc.ray.origin, sight.direction, nearest_m))));
        error_m = worse(error_m, length(subtract(normal, normal_of(pile->corners[nearest]))));
    }
    assert_true(hits > 50);
    return error_m;
}

TEST(casts_of_rays_follow_stretched_and_mirrored_objects_far_from_the_origin)
{
    heap *pile = make_heap((vector){3e8, -1e7, 5e7});
    ql_view *view = add_view(1, 1, pile->centre, (vector){0});
    expect_at_most("as placed, metres", check_rays(pile), 2e-4);
    for (uint32_t round = 0; round < 3; round++) {
        for (uint32_t i = round; i < OBJECTS; i += 2)
            toss(pile, i);
        if (round == 1)
            shoot(view, QL_AOV_DEPTH);
        expect_at_most("moved", check_rays(pile), 2e-4);
    }

    ql_objects_destroy(world, pile->objects, OBJECTS);
    assert_false(ql_world_cast(world, &(ql_cast_desc){{pile->centre, {0, 1, 0}}, .radius_m = 5}, NULL));
}

static double distance_to_heap(const heap *pile, vector point)
{
    double least_m = INFINITY;
    for (uint32_t triangle = 0; triangle < TRIANGLES; triangle++) {
        const vector *corners = pile->corners[triangle];
        double height_m = fabs(dot(subtract(point, corners[0]), normal_of(corners)));
        if (height_m < least_m && is_over(corners, point))
            least_m = height_m;
        for (int i = 0; height_m < least_m && i < 3; i++) {
            vector edge = subtract(corners[(i + 1) % 3], corners[i]);
            vector offset = subtract(point, corners[i]);
            double share = fmin(fmax(dot(offset, edge) / dot(edge, edge), 0), 1);
            least_m = fmin(least_m, length(add_scaled(offset, edge, -share)));
        }
    }
    return least_m;
}

// A sphere can always advance by its gap to the nearest triangle.
TEST(casts_of_spheres_stop_where_creeping_forward_does)
{
    const float radius_m = 0.25f;
    heap *pile = make_heap((vector){-7e6, 0, 1e6});
    double error_m = 0;
    for (uint32_t i = 0; i < 60; i++) {
        vector start = scaled(unit(any_vector(1)), 16);
        vector way = unit(subtract(any_vector(2), start));
        double crept_m = 0;
        double gap_m = 1;
        while (gap_m > 1e-6 && crept_m < 40) {
            gap_m = distance_to_heap(pile, add_scaled(start, way, crept_m)) - radius_m;
            crept_m += gap_m;
        }

        ql_hit hit;
        ql_cast_desc desc = {{add_scaled(pile->centre, start, 1), narrowed(way)}, 0, radius_m, .back_faces = true};
        assert_true(ql_world_cast(world, &desc, &hit));
        vector contact = subtract(hit.point, pile->centre);
        vector centre = add_scaled(contact, (vector){hit.normal.x, hit.normal.y, hit.normal.z}, radius_m);
        error_m = worse(error_m, distance_to_heap(pile, contact));
        error_m = worse(error_m, length(subtract(centre, add_scaled(start, way, crept_m))));
        error_m = worse(error_m, hit.distance_m - crept_m);
    }
    expect_at_most("metres", error_m, 2e-4);
}

TEST(casts_find_each_of_enough_objects_to_need_several_roots)
{
    const uint32_t side = 512;
    ql_transform *transforms = scratch(side, side * sizeof *transforms);
    ql_object *objects = scratch(side, side * sizeof *objects);
    for (uint32_t i = 0; i < side * side; i++)
        transforms[i].position = (vector){3.0 * (i % side), i % 7, 3.0 * (i - i % side) / side};
    assert_true(
        ql_objects_create(world, &(ql_object_desc){.mesh = make_grid(1, NULL)}, transforms, side * side, objects));

    for (uint32_t i = 0; i < side * side; i += 97) {
        ql_hit hit;
        ql_ray down = {add_scaled(transforms[i].position, (vector){0.5, 9, 0.5}, 1), {0, -1, 0}};
        ql_world_cast(world, &(ql_cast_desc){.ray = down}, &hit);
        assert_int_equal(hit.object.id, objects[i].id);
        ql_object_destroy(world, objects[i + 1]);
    }
}

static vector roughen(vector point)
{
    return (vector){point.x, 0.002 * sin(97 * point.x + 31 * point.z), point.z};
}

TEST(casts_never_slip_between_triangles)
{
    add_object(make_grid(64, roughen), lambert(1), (ql_transform){0});
    for (int i = 0; i < 125 * 125; i++) {
        vector corner = roughen((vector){(i % 125 - 62) / 64.0, 0, (i - i % 125 - 62 * 125) / 125.0 / 64});
        ql_vec3 way = i % 3 ? (ql_vec3){0, -1, 0} : (ql_vec3){0.25f, -1, 0.25f};
        ql_ray sight = {add_scaled(corner, (vector){way.x, way.y, way.z}, -1), way};
        assert_true(ql_world_cast(world, &(ql_cast_desc){.ray = sight}, NULL));
    }
}

// -1 for a miss.
static double drop(ql_cast_desc desc)
{
    ql_hit hit;
    desc.ray = desc.ray.origin.y != 0 ? desc.ray : (ql_ray){{0, 10, 0}, {0, -1, 0}};
    return ql_world_cast(world, &desc, &hit) ? round(hit.distance_m * 1000) / 1000 : -1;
}

TEST(casts_heed_layers_hiding_sides_and_limits)
{
    ql_material grey = lambert(0.5f);
    ql_object ground = add_floor(grey, (vector){0}, 5);
    ql_object hero = ql_object_create(world, &(ql_object_desc){.empty = true});
    ql_object hat = add_floor(make_material((ql_material_desc){.double_sided = true}), (vector){0, 2, 0}, 1);
    ql_object_set_parent(world, hat, hero, QL_KEEP_WORLD);
    ql_object_set_layers(world, hat, 4);
    assert_true(drop((ql_cast_desc){0}) == 8 && drop((ql_cast_desc){.layers = 3}) == 10);
    assert_true(drop((ql_cast_desc){.layers = 2}) == -1 && drop((ql_cast_desc){.ignore = hero}) == 10);
    assert_true(drop((ql_cast_desc){.distance_m = 7.9f}) == -1);
    assert_true(drop((ql_cast_desc){.distance_m = 7.9f, .radius_m = 0.5f}) == 7.5);

    ql_ray from_below = {{0, -1, 0}, {0, 1, 0}};
    assert_true(drop((ql_cast_desc){.ray = from_below}) == 3);
    assert_true(drop((ql_cast_desc){from_below, .radius_m = 0.5f}) == 2.5);
    assert_true(drop((ql_cast_desc){from_below, .back_faces = true}) == 1);

    ql_object_set_hidden(world, hero, true);
    assert_true(drop((ql_cast_desc){{{0, 0.4, 0}, {1, -1, 0}}, .radius_m = 0.5f}) == 0);
    assert_true(drop((ql_cast_desc){{{0, 0.4, 0}, {0, 1, 0}}, .radius_m = 0.5f}) == -1);
    ql_hit hit;
    assert_true(ql_world_cast(world, &(ql_cast_desc){.ray = {{0, 9, 0}, {0, -1, 0}}}, &hit));
    assert_true(hit.object.id == ground.id && hit.material.id == grey.id);
}

static void expect_picks_to_match(ql_view *view)
{
    shot ids = shoot(view, QL_AOV_ID);
    uint32_t wrong = 0;
    uint32_t hits = 0;
    double error_px = 0;
    for (uint32_t pixel = 0; pixel < ids.pixel_count; pixel++) {
        uint32_t row = pixel / ids.width;
        ql_vec2 point = {(float)(pixel % ids.width) + 0.5f, (float)row + 0.5f};
        ql_hit hit;
        ql_vec2 back;
        hits += ql_view_pick(view, point, &hit);
        wrong += hit.object.id != ql_object_from_number(world, (uint32_t)value_at(&ids, pixel, 0)).id;

        ql_ray sight = ql_view_ray(view, point);
        vector ahead = add_scaled(sight.origin, (vector){sight.direction.x, sight.direction.y, sight.direction.z}, 5);
        assert_true(ql_view_project(view, hit.object.id ? hit.point : ahead, &back));
        error_px = worse(error_px, hypotf(back.x - point.x, back.y - point.y));
    }
    expect_at_least("pixels with a hit", hits, 500);
    expect_at_most("pixels that differ, on edges", wrong, 12);
    expect_at_most("there and back, pixels", error_px, 1e-3);
}

TEST(casts_pick_what_a_view_shows)
{
    set("lod.error_px", "0");
    heap *pile = make_heap((vector){1e6, 0, 0});
    for (uint32_t i = 0; i < OBJECTS; i += 3)
        ql_object_set_layers(world, pile->objects[i], 2);

    ql_view *view = add_view(48, 31, add_scaled(pile->centre, (vector){2, 3, 6}, 1), pile->centre);
    ql_view_set_layers(view, 1, 1);
    ql_camera camera = ql_view_camera(view);
    camera.near_m = 5;
    ql_view_set_camera(view, &camera);
    expect_picks_to_match(view);
    camera.ortho_height_m = 5;
    ql_view_set_camera(view, &camera);
    expect_picks_to_match(view);

    ql_vec2 point;
    assert_false(ql_view_project(view, add_scaled(pile->centre, (vector){2, 3, 6}, 2), &point));
    for (int y = 0; y < 31; y++)
        assert_false(ql_view_pick(view, (ql_vec2){-1, (float)y}, NULL));
}

TEST(casts_name_what_is_wrong_with_a_call)
{
    ql_material grey = lambert(1);
    ql_object floor = add_floor(grey, (vector){0}, 1);
    ql_view *view = add_plan_view(4, 4, 4);
    ql_hit hit;
    ql_material_destroy(renderer, grey);
    assert_true(ql_view_pick(view, (ql_vec2){2, 2}, &hit));
    ql_material_destroy(renderer, hit.material);
    expect_fault("belongs to");

    assert_false(ql_world_cast(NULL, NULL, NULL) || ql_view_pick(NULL, (ql_vec2){0}, NULL));
    assert_false(ql_world_cast(world, NULL, &hit) || hit.object.id);
    expect_fault("ql_world_cast: `desc` is NULL");
    ql_object_destroy(world, floor);
    const struct {
        ql_cast_desc desc;
        const char *words;
    } faults[] = {{{.ray.origin.y = 1}, "direction is zero"},
                  {{.ray = {{0, NAN, 0}, {0, 1, 0}}}, "NaN"},
                  {{.distance_m = NAN}, "distance"},
                  {{.radius_m = -1}, "radius"},
                  {{.radius_m = NAN}, "radius"},
                  {{.ignore = floor}, "stale"}};
    for (size_t i = 0; i < COUNT_OF(faults); i++) {
        drop(faults[i].desc);
        expect_fault(faults[i].words);
    }

    ql_view_ray(view, (ql_vec2){NAN, 0});
    expect_fault("ql_view_ray: the point is NaN");
    ql_view_project(view, (vector){0}, NULL);
    expect_fault("`point` is NULL");
}
