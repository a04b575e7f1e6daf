// Where a pixel lies on a sprite, and what its texture has there.

struct sprite_spot {
    vec2 place; // From -1 to 1. A ribbon runs along x.
    vec2 uv;
    vec2 pixel; // How much `uv` changes over one.
    float distance_m;
    float coverage; // By its outline.
    float profile;  // What it has in place of a texture.
};

sprite_spot spot_on_quad(vec4 shape[3], vec2 position_px)
{
    mat3 rows = mat3(shape[0].xyz, shape[1].xyz, shape[2].xyz);
    vec3 seen = vec3(position_px, 1) * rows;
    vec2 place = seen.xy / seen.z;
    vec2 pixel = vec2(length(rows[0].xy - place.x * rows[2].xy), length(rows[1].xy - place.y * rows[2].xy)) / seen.z;
    vec2 edges = min((1 - abs(place)) / pixel + 0.5, 1);
    bool is_on = seen.z > 0 && all(lessThan(abs(place), 1 + pixel / 2));
    return sprite_spot(place, 0.5 + 0.5 * place, pixel / 2,
                       dot(vec3(shape[0].w, shape[1].w, shape[2].w), vec3(place, 1)), is_on ? edges.x * edges.y : 0,
                       is_on ? square(saturate(1 - dot(place, place))) : 0);
}

// A pixel on a joint belongs to one of its two stretches, since both work it out from the same numbers.
sprite_spot spot_on_ribbon(vec4 shape[3], vec2 position_px, bool has_perspective)
{
    vec2 past = vec2(dot(position_px - shape[0].xy, vec2(cos(shape[2].x), sin(shape[2].x))),
                     dot(position_px - shape[1].xy, vec2(cos(shape[2].y), sin(shape[2].y))));
    float along = past.x > 0 ? saturate(past.x / (past.x - past.y)) : 0;
    vec2 way = shape[1].xy - shape[0].xy;
    float radius_px = mix(shape[0].z, shape[1].z, along);
    float across = determinant(mat2(normalize(way), position_px - shape[0].xy)) / radius_px;
    along = has_perspective ? along * shape[0].w / mix(shape[1].w, shape[0].w, along) : along;

    // With no texture, a trail's head is round.
    bool is_on = past.x >= 0 && past.y < 0;
    float from_middle = is_on                           ? across
                        : shape[2].z == 0 && past.x < 0 ? distance(position_px, shape[0].xy) / shape[0].z
                                                        : 1;
    return sprite_spot(vec2(2 * along - 1, across), vec2(mix(shape[2].z, shape[2].w, along), 0.5 + 0.5 * across),
                       vec2(abs(shape[2].w - shape[2].z) / max(length(way), 1), 0.5 / radius_px),
                       mix(shape[0].w, shape[1].w, along), is_on ? saturate((1 - abs(across)) * radius_px + 0.5) : 0,
                       square(saturate(1 - square(from_middle))));
}

// No mip is so small, and no tap so near the edge, that it would take in another frame.
vec4 frame_texel(gpu_texture_entry sheet, uvec2 grid, uint frame, vec2 uv, vec2 pixel)
{
    vec2 texels = vec2(textureSize(plain_textures[nonuniformEXT(sheet.slot)], 0)) / grid;
    float width = clamp(max(pixel.x * texels.x, pixel.y * texels.y), 1, max(min(texels.x, texels.y) / 4, 1));
    vec2 margin = min(exp2(ceil(log2(width))) / (2 * texels), 0.5);
    uv = (clamp(uv, margin, 1 - margin) + vec2(frame % grid.x, frame / grid.x)) / grid;
    return textureLod(nonuniformEXT(sampler2D(plain_textures[nonuniformEXT(sheet.slot)], samplers[SAMPLER_CLAMP])), uv,
                      log2(width));
}

// Premultiplied. With motion vectors, both frames are moved to where the picture is between them.
vec4 flipbook_texel(gpu_texture_entry_pointer table, gpu_flipbook book, float frame, sprite_spot spot)
{
    float between = book.frames > 1 ? fract(frame) : 0;
    vec2 motion = vec2(0);
    if (book.motion_entry != NO_TEXTURE && between > 0)
        motion =
            (frame_texel(table.at[book.motion_entry], book.grid, uint(frame), spot.uv, spot.pixel).xy * 255 - 128) /
            127 * book.motion_scale;

    vec4 sum = vec4(0);
    for (uint later = 0; later < (between > 0 ? 2 : 1); later++) {
        vec4 texel = frame_texel(table.at[book.texture_entry], book.grid, (uint(frame) + later) % book.frames,
                                 spot.uv + motion * (later - between), spot.pixel);
        sum += vec4(texel.rgb, 1) * (texel.a * (later == 0 ? 1 - between : between));
    }
    return sum;
}
