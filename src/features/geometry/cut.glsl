// Makes the LOD cut, and bins its clusters by raster program. Karis, Stubbe and Wihlidal 2021, "A Deep Dive into Nanite
// Virtualized Geometry".

// An instance in a view, with the tier that it booked.
struct sighting {
    uint instance_index, view_index, tier;
    gpu_instance instance;
    gpu_mesh mesh;
    gpu_view view;
    posed_instance posed;
    float nearest_m; // Errors are projected from no nearer.
};

float distance_to_sphere(pose posed, float scale, vec3 centre, float radius)
{
    vec3 placed = pose_point(posed, centre);
    precise float distance_m = sqrt(apply_row(vec4(placed, 0), placed)) - radius * scale;
    return distance_m;
}

// How far it moves. What sways has room for a gale, and for bending as a small plant does.
float stir_m(gpu_instance instance)
{
    if ((instance.placement.flags & INSTANCE_SWAYS) == 0)
        return instance.padding * instance.scale;

    material_sway sway = params.scene.materials.at[instance.material].sway;
    gpu_wind_pointer wind = params.scene.side.at[0].wind;
    float height_m = sway.height * instance.scale;
    float usual = min(TALL_LEAN * height_m, 1) * wind.at[0].strength;
    return sway.flexibility *
               (height_m < TALLEST_PARTED_M && wind.at[0].pusher_count > 0 ? SMALL_LEAN * height_m : usual) +
           length(params.scene.materials.at[instance.material].wave.amplitude) * instance.scale;
}

// A cascade reaches far along the light. This is how far from the eye a caster there must be, since the eye is within 3
// radii of the middle.
float beyond_eye_m(gpu_view cascade, vec3 centre)
{
    return abs(dot(centre, cascade.forward)) - 1.5 * cascade.size.x / cascade.focal_px;
}

// A shadow map takes what deforms by less than half a texel for still, and draws it at rest. So it does a plant that
// sways within its own penumbra or the filter's, or whole woods would be drawn in every frame, for a low sun and for
// each far lantern that hangs in them.
float unseen_stir_m(gpu_instance instance, gpu_view map, volume bounds)
{
    float nearest_m = length(bounds.centre) - bounds.radius;
    if ((instance.placement.flags & INSTANCE_SWAYS) == 0)
        return 0.5 * view_spread(map, nearest_m) / map.focal_px;

    float filter_m = 2 * view_spread(map, max(nearest_m, bounds.radius / 2)) / map.focal_px;
    return map.perspective > 0 ? filter_m
                               : max(SUN_RADIANS * (beyond_eye_m(map, bounds.centre) - bounds.radius), filter_m);
}

// How many times the usual error a plant is allowed.
float plant_slack(gpu_instance instance, gpu_view view, volume bounds, pose posed)
{
    const float small_px = 40;
    bool is_leaves = (instance.placement.flags & PROGRAM_MASKED) != 0;
    bool is_scattered = (instance.placement.flags & INSTANCE_LAND) != 0;

    // A stand-in is widened, and needs no more detail for that than the plant that it was.
    mat3 axes = pose_linear(posed);
    float slack = is_scattered ? instance.scale / min(length(axes[0]), min(length(axes[1]), length(axes[2]))) : 1;

    // A whole wood would be drawn at the detail of its nearest tree. What is far casts a far shadow, or a blurred one.
    if (is_depth_only && view.perspective == 0)
        return slack * max(4 * beyond_eye_m(view, bounds.centre) * view.focal_px / view.size.x, is_leaves ? 4 : 2);

    // A leaf's error is its size, so a crown that is ten leaves wide would keep them all until it was ten pixels wide.
    float radius_px = bounds.radius * view.focal_px / (slack * view_spread(view, length(bounds.centre)));
    return is_scattered && is_leaves ? slack * clamp(small_px / radius_px, 1, 2.5) : slack;
}

sighting sight(uint instance_index, uint view_index, uint tier)
{
    gpu_instance instance = params.scene.instances.at[instance_index];
    gpu_view view = params.views.at[view_index];

    gpu_mesh mesh = params.scene.meshes.at[instance.mesh];
    posed_instance posed = instance_pose(params.scene, instance, view, MATERIAL_PLAIN);

    if (is_depth_only && (instance.placement.flags & PROGRAM_DEFORMED) != 0) {
        bool is_stirring =
            stir_m(instance) > unseen_stir_m(instance, view, instance_volume(instance, mesh, posed.now)) ||
            (instance.placement.flags & INSTANCE_ALWAYS_STIRS) != 0;
        instance.placement.flags |= is_stirring ? INSTANCE_RESTLESS : 0;
        instance.padding = is_stirring ? instance.padding : 0;
    }

    instance.placement.flags |= !is_depth_only && view.finds_shelter != 0 ? INSTANCE_DOUBLE_SIDED : 0;
    uint flags = instance.placement.flags;
    if ((flags & (INSTANCE_LAND | INSTANCE_SWAYS)) != 0 && (flags & (INSTANCE_GROUND | INSTANCE_GRASS)) == 0)
        view.focal_px /= plant_slack(instance, view, instance_volume(instance, mesh, posed.now), posed.now);

    // Nested spheres swell, and often reach an eye that is well clear of the mesh. Some of that slack is kept, since
    // errors are only estimates. In perspective, depth_at_eye is the near plane's distance.
    float nearest_m = distance_to_sphere(posed.now, instance.scale, mesh.centre, mesh.radius + instance.padding) / 2;
    return sighting(instance_index, view_index, tier, instance, mesh, view, posed, max(nearest_m, view.depth_at_eye));
}

// The error, in the mesh's units, that spans the allowed pixels at a distance. It goes by distance and not by depth, so
// that turning the camera changes no level. The neighbours across a cut must come to exactly the same answer.
float allowed_error(sighting seen, float distance_m)
{
    const float stand_in_px = 16;
    if (seen.tier == SLOT_TIERS - 1)
        return LOD_NEVER_FINE / 2;

    float error_px = seen.tier == 0 ? params.error_px : stand_in_px * max(params.error_px, 1);
    precise float error =
        error_px * view_spread(seen.view, max(distance_m, seen.nearest_m)) / (seen.view.focal_px * seen.instance.scale);
    return min(error, LOD_NEVER_FINE / 2);
}

// A flat triangle whose longest edge is l strays from the instance's wave by x * l + y * l * l. The second term is a
// sixth of the wave's curvature; the first is for the kinks where a pinned mesh starts and stops gaining freedom.
vec2 wave_bend(sighting seen)
{
    gpu_wave wave = params.scene.materials.at[seen.instance.material].wave;
    precise float radians_per_unit = 2 * PI * sqrt(apply_row(vec4(wave.waves_per_unit, 0), wave.waves_per_unit));
    precise float freedom_per_unit = wave.reach > 0 ? 1 / wave.reach : 0;
    precise vec2 bend = seen.instance.padding *
                        vec2(freedom_per_unit / 4, radians_per_unit * (radians_per_unit + 2 * freedom_per_unit) / 6);
    if ((seen.instance.placement.flags & INSTANCE_USER_RASTER) != 0) {
        gpu_shader_inputs_pointer inputs = material_shading(params.scene, seen.instance.material);
        bend += inputs.at[0].padding > 0 ? inputs.at[0].bend : vec2(0);
    }

    // A triangle that spans a joint cuts its corner. Cloth may fold anywhere, so it is never simplified.
    const float skin_stray = 0.08, cloth_stray = 1e4;
    if ((seen.instance.placement.flags & INSTANCE_SKINNED) != 0)
        bend.x +=
            params.scene.side.at[0].skins.at[seen.instance.node_number].kind == SKIN_CLOTH ? cloth_stray : skin_stray;
    return bend;
}

bool is_fine(sighting seen, lod_error error)
{
    float distance_m = distance_to_sphere(seen.posed.now, seen.instance.scale, error.centre, error.radius);
    float allowed = allowed_error(seen, distance_m);
    if (error.error > allowed || seen.instance.padding <= allowed)
        return error.error <= allowed;

    vec2 bend = wave_bend(seen);
    precise float stray = error.longest_edge * (bend.x + error.longest_edge * bend.y);
    return stray <= allowed;
}

bool faces_away(sighting seen, cluster_bounds stored)
{
    uint deciding = INSTANCE_KEEPS_ANGLES | INSTANCE_DOUBLE_SIDED | PROGRAM_DEFORMED;
    if (is_depth_only || (seen.instance.placement.flags & deciding) != INSTANCE_KEEPS_ANGLES)
        return false;

    volume bounds = cluster_volume(seen.instance, stored, seen.posed.now);
    vec4 cone = unpackSnorm4x8(stored.cone);
    vec3 axis = pose_linear(seen.posed.now) * cone.xyz / seen.instance.scale;
    if (seen.view.perspective > 0)
        return dot(bounds.centre, axis) > cone.w * length(bounds.centre) + bounds.radius;
    return cone.w < 1 && dot(seen.view.forward, axis) > cone.w;
}

// A cluster of grass has its blades' group for its level.
bool has_standing_blades(sighting seen, uint group)
{
    const float slack = 1.03; // The CPU measures nearness only now and then.
    return group == 0 ||
           land_part(params.scene, seen.instance).nearness * slack > exp2((group - 1.0) / (GRASS_GROUPS - 1));
}

bool is_wanted(sighting seen, cluster_bounds stored)
{
    if ((seen.instance.placement.flags & INSTANCE_GRASS) != 0)
        return has_standing_blades(seen, stored.level);
    return is_fine(seen, stored.own) && !is_fine(seen, stored.coarser) && !faces_away(seen, stored);
}

// Every active thread names the same kind and program. The instance booked the slots, so there is room.
void fill_slots(uint kind, uint program, visible_cluster visible, uint slots)
{
    uint place = list_append(list_at(kind + program), slots);
    for (uint piece = 0; piece < slots; piece++)
        params.clusters.at[slot_of(kind, program, place + piece)] =
            visible_cluster(visible.data, visible.instance, visible.bits | VISIBLE_BITS(0, 0, 0, piece));
}

void list_cluster(sighting seen, cluster_bounds stored)
{
    gpu_address page = seen.mesh.pages.at[CLUSTER_PAGE(stored)];
    if (page == 0)
        return;

    uint flags = seen.instance.placement.flags;
    visible_cluster visible = visible_cluster(page + CLUSTER_OFFSET_BYTES(stored), seen.instance_index,
                                              VISIBLE_BITS(seen.view_index, stored.level, flags, 0));
    [[unroll]] for (uint program = 0; program < RASTER_BINS; program++)
    {
        if (RASTER_BIN(flags) != program)
            continue;
        if (stored.triangle_count > MOST_TRIANGLES_IN_PIECES)
            fill_slots(LIST_CLUSTERS, program, visible, 1);
        else
            fill_slots(LIST_PIECES, program, visible, CLUSTER_SLOTS(stored.triangle_count));
    }

    uint total = subgroupAdd(stored.triangle_count);
    if (subgroupElect())
        atomicAdd(params.counters.at[0].triangles[uint(is_depth_only)], uint64_t(total));
}
