// A world file's emitters of particles.
#include "api/worlds/section.h"

#define SHARE RANGE(0, 1)
#define FORCE RANGE(-1e5, 1e5)

#define FIELDS_OF ql_life_curves
static const field curve_fields[] = {
    FIELD_ARRAY(size, size, ITEMS(ql_vec2, RANGE(0, 1e6)), "Each key is a share of the life, and a value."),
    FIELD_ARRAY(opacity, opacity, ITEMS(ql_vec2, RANGE(0, 1e6)), "The same."),
    FIELD_ARRAY(color, color, ITEMS(ql_vec4, RANGE(0, 1e6)),
                "Each key is a share of the life, and red, green and blue."),
    FIELD_ARRAY(emission, emission, ITEMS(ql_vec4, RANGE(0, 1e6)), "The same."),
};
static const record_form curves_form =
    RECORD_FORM("curves", "Each scales its field over a particle's life, by up to 8 keys in order.", curve_fields);
#undef FIELDS_OF

#define FIELDS_OF ql_launch
static const field launch_fields[] = {
    FIELD(volume_m, "The sides of a box that they start in. Default: a point.", RANGE(0, 1e4)),
    FIELD(round, "It is the ellipsoid in that box; or, with no height, the disc."),
    FIELD(hollow, "They start only on the outside of a round one."),
    FIELD(burst_radius_m, "Each burst starts within this of one place in the volume.", RANGE(0, 1e4)),
    FIELD(speed_mps, "Along the emitter's +Y.", RANGE(0, 1e5), .fallback = 1),
    FIELD(speed_variation, "The share by which chance may lessen it.", SHARE),
    FIELD(spread_degrees, "The half angle of a cone.", RANGE(0, 180), .fallback = 15),
    FIELD(outward, "They go away from the volume's middle, in place of +Y."),
    FIELD(inherit, "The share of the emitter's own velocity that they keep.", FORCE),
};
static const record_form launch_form = RECORD_FORM("launch", "Where and how particles start.", launch_fields);
#undef FIELDS_OF

#define FIELDS_OF ql_forces
static const field force_fields[] = {
    FIELD(acceleration, "In the world. Gravity is 0, -9.81, 0.", FORCE),
    FIELD(drag_per_s, "The difference from the air's velocity falls by a factor of e in 1 / this seconds.",
          RANGE(0, 1e5)),
    FIELD(wind, "The share of the world's wind that the air has. It acts through the drag.", FORCE),
    FIELD(turbulence, "Of eddies.", FORCE),
    FIELD(turbulence_m, "Their width.", RANGE(0.001f, 1e5), .fallback = 1),
    FIELD(attraction, "Toward the emitter. Negative repels.", FORCE),
    FIELD(swirl, "Round its +Y, counter-clockwise.", FORCE),
};
static const record_form forces_form = RECORD_FORM("forces", "Accelerations, in m/s².", force_fields);
#undef FIELDS_OF

#define FIELDS_OF ql_collision
static const field collision_fields[] = {
    FIELD(world, "With every object. It costs a ray a step."),
    FIELD(floor, "With a level plane."),
    FIELD(floor_m, "Its height in the world."),
    FIELD(bounce, "The share of its speed into a surface that it gets back.", SHARE),
    FIELD(friction, "Coulomb's coefficient.", RANGE(0, 1e5), .fallback = 0.5f),
    FIELD(kills, "It dies there."),
};
static const record_form collision_form = RECORD_FORM("collision", "What particles meet.", collision_fields);
#undef FIELDS_OF

#define FIELDS_OF ql_flipbook
static const field flipbook_fields[] = {
    FIELD(columns, "Of frames in the texture."),
    FIELD(rows, "The same."),
    FIELD(frames, "Default: all.", RANGE(1, 256)),
    FIELD(frames_per_s, "It loops at this rate. Default: it plays once in a life.", RANGE(0, 1e4), .fallback = VARIES),
    FIELD(random_start, "Each particle starts at a frame of its own, and loops."),
    FIELD(motion_texture, "Red and green, from -1 to 1, are how far each frame moves right and down by the next.",
          .kind = QL_TEXTURE_DATA),
    FIELD(motion_scale, "Scales that, in frames.", RANGE(0, 1e4), .fallback = 0.1f),
};
static const record_form flipbook_form =
    RECORD_FORM("flipbook", "Frames, row by row from the top left.", flipbook_fields);
#undef FIELDS_OF

typedef struct emitter_entry {
    ql_emitter_desc desc;
    float flow;
} emitter_entry;

#define FIELDS_OF emitter_entry
#define OWN(member, ...) FIELD_AS(#member, desc.member, __VA_ARGS__)
#define GROUP(member, inner, help) FIELD_OF_TYPE(#member, desc.member, &record_field, help, .form = (inner))
static const field emitter_fields[] = {
    OWN(parent, "It follows this, hides with it and is in its layers."),
    FIELD_AS("position", desc.transform.position, "In metres, from its parent."),
    FIELD_AS("rotation", desc.transform.rotation, "As an object's."),
    FIELD_OF_TYPE("scale", desc.transform.scale, &scale_field,
                  "Of its volume; and of its particles, if they are local."),
    OWN(local, "Living particles move with it too."),
    OWN(seed, "The same seed gives the same particles."),
    OWN(rate_per_s, "Default 10; but a burst with no rate is the only one.", RANGE(0, 1e9)),
    OWN(burst, "They are born this many at a time. Default 1."),
    FIELD(flow, "The share of births that take place.", SHARE, .fallback = 1),
    OWN(start_s, "From when the file is loaded. If negative, it has been running that long.", RANGE(-1e9, 1e9)),
    OWN(duration_s, "Of births. Default: no end.", RANGE(0, 1e9)),
    OWN(life_s, "Of a particle.", RANGE(0.001f, 120), .fallback = 2),
    OWN(life_variation, "The share by which chance may lessen it.", SHARE),
    GROUP(launch, &launch_form, "Default: upward from a point."),
    GROUP(forces, &forces_form, "Default: none, not even gravity."),
    GROUP(collision, &collision_form, "Default: none."),
    OWN(kind, "Default: billboard.", .choices = "billboard|upright|flat|trail|ribbon"),
    OWN(size_m, "A particle's width, or a mesh's longest side.", RANGE(FLT_MIN, 1e4), .fallback = 0.1f),
    OWN(size_variation, "The share by which chance may lessen it.", SHARE),
    OWN(color, "The share of light that it scatters, and its opacity. Default: white.", .fallback = VARIES),
    OWN(emission, "In cd/m²."),
    GROUP(curves, &curves_form, "Default: nothing changes."),
    OWN(texture, "Scales colour, emission and opacity. Default: a soft disc.", .kind = QL_TEXTURE_BLENDED),
    GROUP(flipbook, &flipbook_form, "Default: the texture is one picture."),
    OWN(turn_degrees, "Each starts turned by up to this, either way.", RANGE(0, 1e5)),
    OWN(spin_degrees_per_s, "Each spins at up to this.", RANGE(0, 1e5)),
    OWN(stretch_s, "It is drawn out by as far as it goes in this time.", RANGE(0, 120)),
    OWN(trail_s, "The length of a trail.", RANGE(FLT_MIN, 120), .fallback = 0.3f),
    OWN(additive, "How little it hides of what is behind it.", SHARE),
    OWN(soft_m, "It fades over this distance before a solid surface. Default: half its size.", RANGE(0, 1e4),
        .fallback = VARIES),
    OWN(visible_m, "It has faded out at this distance from a camera. Default: no limit.", FROM_ZERO),
    OWN(unlit, "It scatters nothing, and shows only its emission."),
    FIELD_AS("shape", desc.mesh, "Each particle is this mesh."),
    OWN(material, "Of the shape."),
    OWN(no_shadow, "The shapes cast none."),
};
static const record_form emitter_form = RECORD_FORM("emitter", "A source of particles.", emitter_fields);

static pool *emitters_of(ql_world *world)
{
    return &world->emitters.items;
}

static uint64_t create_emitter(world_loader *loader, const void *entry, ql_error *error)
{
    (void)error;
    const emitter_entry *given = entry;
    ql_emitter made = ql_emitter_create(loader->world, &given->desc);
    if (made.id)
        ql_emitter_set_flow(loader->world, made, or_default(given->flow, 1));
    return made.id;
}

static void destroy_emitter(ql_world *world, uint64_t id)
{
    ql_emitter_destroy(world, (ql_emitter){id});
}

// One that has an end is saved as far through its course as it is. Another starts afresh.
static bool describe_emitter(world_saver *saver, uint32_t index, void *entry)
{
    const scene *world = &saver->world->contents;
    const library *assets = world->assets;
    const particle_emitter *own = emitter_at(&saver->world->emitters, index);
    ql_emitter_desc desc = own->desc;
    desc.texture.id = pool_id(&assets->textures, own->assets.texture);
    desc.flipbook.motion_texture.id = pool_id(&assets->textures, own->assets.motion_texture);
    desc.mesh.id = pool_id(&assets->meshes, own->assets.mesh);
    desc.material.id = pool_id(&assets->materials, own->assets.material);

    bool is_orphan = desc.parent.id && pool_find(&world->objects, desc.parent.id) == NO_INDEX;
    double age_s = emitter_age_s(own, world);
    double stopped_s = is_orphan ? MIN(own->stopped_s, age_s) : own->stopped_s;
    if (is_orphan) {
        desc.parent.id = 0;
        desc.transform = affine_to_transform(own->is_placed ? &own->placement : &own->held.parent_from_own);
    }
    if (isfinite(stopped_s))
        desc.duration_s = (float)MAX(MIN(stopped_s, emitter_end_s(own)), FLT_MIN);
    if (isfinite(MIN(stopped_s, emitter_end_s(own))))
        desc.start_s = (float)(0 - age_s);

    *(emitter_entry *)entry = (emitter_entry){desc, own->flow == 1 ? 0 : own->flow == 0 ? QL_NONE : own->flow};
    return saver_check_parent(saver, desc.parent);
}

const world_section emitters_section = {"emitters",
                                        "Sources of particles.",
                                        &emitter_form,
                                        .items = emitters_of,
                                        .create = create_emitter,
                                        .destroy = destroy_emitter,
                                        .describe = describe_emitter};
