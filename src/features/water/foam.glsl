// Foam: how much of a place it covers, and its lace.

float crest_foam(gpu_water_pointer water, ruffling waves)
{
    float spread = water.at[0].waves.compression;
    float broken = spread > 0 ? waves.broken / spread - water.at[0].waves.breaking - 0.35 : 0;
    return saturate(0.75 * broken) +
           water.at[0].waves.whitecaps * square(1 - waves.sharpness) * min(water.at[0].wave_scale, 1);
}

// Bands of it run in toward a shore from where the waves break. That is in water 1.3 times as deep as they are high
// (McCowan 1894), and their significant height is 4 times the root of the mean square.
float shore_foam(gpu_water_pointer water, vec2 rest_m, float speed_mps, float depth_m)
{
    const float band_period_s = 4;
    float stirring_m = water.at[0].waves.height_m * water.at[0].wave_scale + 0.02 * speed_mps;
    float share = depth_m / (0.03 + 5.2 * stirring_m);
    if (share >= 1)
        return 0;

    float noise = lattice_noise(unbent_tile_place(water, 3, rest_m), 8);
    float band = fract(2 * share + noise + water.at[0].seconds / band_period_s);
    float edge = saturate(1 - 7 * share) * mix(0.5, 0.9, noise);
    return saturate(stirring_m / 0.06) * saturate(0.3 + 50 * share) *
           max(edge, (1 - share) * (0.15 + 0.6 * square(1 - band) * saturate(12 * band)));
}

// A river is white where it is steep or fast, in patches that stand still as the rocks under them do.
float rapids_foam(water_pixel top, wavy_point point)
{
    float cover = 6 * max(length(point.level_normal.xz) - 0.015, 0) + 0.12 * max(length(point.chart.yz) - 1.5, 0);
    if (cover == 0)
        return 0;

    vec2 place = tile_place(top.water, 2, top.rest_m);
    float patches = 0.5 * lattice_noise(place, 16) + 0.5 * mix(lattice_noise(place, 64), 0.5, saturate(point.width_m));
    patches = mix(smoothstep(0.3, 0.65, patches), 0.5, saturate(point.width_m / 6));
    return min(cover, 1) * mix(0.25, 1, patches) * saturate(0.8 + 3 * point.waves.compression);
}

// 0 at a cell's middle, and near 1 on its walls: Worley (1996).
float bubble_walls(vec2 tile_place, float density)
{
    vec2 place = tile_place * density;
    float nearest = 1;
    for (int i = 0; i < 9; i++) {
        vec2 cell = floor(place) + vec2(i % 3 - 1, i / 3 - 1);
        vec2 apart = cell + lattice_random(cell, density) - place;
        nearest = min(nearest, dot(apart, apart));
    }
    return saturate(1.25 * sqrt(nearest));
}

// From 0 to 1, with a mean near a half. Thin foam is left only where it is highest.
float foam_lace(gpu_water_pointer water, vec2 rest_m, float width_m)
{
    vec2 place = tile_place(water, 3, rest_m);
    float patches = lattice_noise(place, 16);
    place += (vec2(patches, lattice_noise(place.yx, 64)) - 0.5) / 90;
    float fine = width_m < 0.1 ? mix(bubble_walls(place, 256), 0.5, 10 * width_m) : 0.5;
    float froth = width_m < 0.03 ? mix(lattice_noise(place, 1024), 0.5, width_m / 0.03) : 0.5;
    return 0.22 * patches + 0.36 * bubble_walls(place, 64) + 0.28 * fine + 0.14 * froth;
}

float foam_at(water_pixel top, wavy_point point, float depth_m)
{
    const float lace_m = 0.5; // A sample as wide as this sees none,
    const float rag_m = 1.5;  // and this no rags.
    float cover =
        max(crest_foam(top.water, point.waves), shore_foam(top.water, top.rest_m, length(point.chart.yz), depth_m));
    cover = saturate(top.water.at[0].foam *
                     (top.water.at[0].chart.flows != 0 ? max(cover, rapids_foam(top, point)) : cover));
    if (cover > 0.01 && point.width_m < rag_m) {
        float rags = smoothstep(0.25, 0.75, lattice_noise(tile_place(top.water, 3, top.rest_m), 64));
        cover = saturate(cover * mix(mix(0.6, 1.4, rags), 1, point.width_m / rag_m));
    }
    if (cover < 0.01 || point.width_m > lace_m)
        return cover * sqrt(cover);

    float lace = 0;
    for (uint i = 0; i < 2 && (i == 0 || point.carried.weights.y > 0); i++)
        lace += (i == 0 ? point.carried.weights.x : point.carried.weights.y) *
                (foam_lace(top.water, top.rest_m + (i == 0 ? point.carried.offsets_m[0] : point.carried.offsets_m[1]),
                           point.width_m) -
                 0.5);
    float laced = square(saturate(2.6 * (lace + 0.6 * cover - 0.1))) * min(3 * cover, 0.65 + 0.35 * cover);
    return mix(laced, cover * sqrt(cover), point.width_m / lace_m);
}
