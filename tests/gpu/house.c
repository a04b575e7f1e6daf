#include "house.h"

static const double wall_m = 0.3;

static ql_mesh make_cube(void)
{
    static const uint32_t indices[] = {0, 4, 6, 0, 6, 2, 1, 3, 7, 1, 7, 5, 0, 1, 5, 0, 5, 4,
                                       2, 6, 7, 2, 7, 3, 0, 2, 3, 0, 3, 1, 4, 5, 7, 4, 7, 6};
    ql_vec3 corners[8];
    for (uint32_t i = 0; i < 8; i++)
        corners[i] = (ql_vec3){i & 1U ? 0.5f : -0.5f, i & 2U ? 0.5f : -0.5f, i & 4U ? 0.5f : -0.5f};
    return make_mesh((ql_mesh_desc){8, corners, .index_count = COUNT_OF(indices), .indices = indices});
}

vector house_point(const house *built, vector in_house)
{
    return add_scaled(built->origin, rotated(built->rotation, in_house), 1);
}

ql_object add_house_box(const house *built, vector centre, vector size)
{
    return add_object(built->cube, built->plaster,
                      (ql_transform){house_point(built, centre), built->rotation, narrowed(size)});
}

// A wall is described as if it ran along x.
static vector turned(vector along_x, bool runs_along_z)
{
    return runs_along_z ? (vector){along_x.z, along_x.y, along_x.x} : along_x;
}

// An opening is 1 m wide, and reaches from `sill_m` up to 2 m. With a sill of 2 m there is none.
static void add_house_wall(house *built, vector foot, bool runs_along_z, double sill_m)
{
    const double side_m = (ROOM_M - 1) / 2;
    const struct {
        double x, width, bottom, top;
    } pieces[] = {{-(1 + side_m) / 2, side_m, 0, STOREY_M},
                  {(1 + side_m) / 2, side_m, 0, STOREY_M},
                  {0, 1, 2, STOREY_M},
                  {0, 1, -0.1, sill_m}};
    for (size_t i = 0; i < COUNT_OF(pieces); i++) {
        vector centre = {foot.x + pieces[i].x, (pieces[i].bottom + pieces[i].top) / 2, foot.z};
        vector size = {pieces[i].width + 0.02, pieces[i].top - pieces[i].bottom + 0.02, wall_m};
        add_house_box(built, turned(centre, runs_along_z), turned(size, runs_along_z));
    }
    if (sill_m >= 2)
        return;

    vector centre = turned((vector){foot.x, (sill_m + 2) / 2, foot.z}, runs_along_z);
    ql_quat turn = ql_quat_from_axis((ql_vec3){0, 1, 0}, runs_along_z ? 90 : 0);
    ql_portal_desc desc = {
        house_point(built, centre), {1, (float)(2 - sill_m), 0}, ql_quat_multiply(built->rotation, turn)};
    built->openings[built->opening_count].portal = ql_portal_create(world, &desc);
    built->openings[built->opening_count].centre = add_scaled(centre, turned((vector){0, 0, 0.11}, runs_along_z), 1);
    built->openings[built->opening_count++].size = turned((vector){1, 2 - sill_m, 0.02}, runs_along_z);
}

static void add_room(const house *built, vector middle)
{
    double more_m = 2 * built->cell_growth_m;
    vector size = {ROOM_M + more_m, STOREY_M + wall_m + more_m, ROOM_M + more_m};
    ql_cell_create(world, &(ql_cell_desc){house_point(built, middle), narrowed(size), built->rotation});

    for (int side = -1; side <= 1; side += 2)
        add_house_box(built, add_scaled(middle, (vector){0, side, 0}, (STOREY_M + wall_m) / 2),
                      (vector){ROOM_M + 0.02, wall_m, ROOM_M + 0.02});
    for (int i = 0; i < 40; i++) {
        vector aside = {1.7 * random_signed(), 1.3 * random_signed(), 1.7 * random_signed()};
        add_house_box(built, add_scaled(middle, aside, 1), (vector){0.15, 0.15, 0.15});
    }
}

void build_house(house *built)
{
    built->cube = make_cube();
    built->plaster = lambert(0.5f);
    for (int line = 0; line <= ROOMS_ALONG; line++)
        for (int place = 0; place < ROOMS_ALONG; place++) {
            vector foot = {(place + 0.5) * ROOM_M, 0, line * ROOM_M};
            bool is_outer = line == 0 || line == ROOMS_ALONG;
            add_house_wall(built, foot, false, is_outer ? place : 0);
            add_house_wall(built, foot, true, is_outer ? 1 + (place != 1) : 2 * (place == 1 && line == 1));
            if (line < ROOMS_ALONG)
                add_room(built, (vector){foot.x, STOREY_M / 2, foot.z + ROOM_M / 2});
        }

    const double middle_m = ROOMS_ALONG * ROOM_M / 2;
    for (int i = 0; i < 120; i++)
        add_house_box(built, (vector){middle_m + 14 * cos(radians(3 * i)), 1.5, middle_m + 14 * sin(radians(3 * i))},
                      (vector){0.3, 5, 0.3});
}

void shut_opening(const house *built, uint32_t opening)
{
    add_house_box(built, built->openings[opening].centre, built->openings[opening].size);
    ql_portal_set_open(world, built->openings[opening].portal, false);
}
