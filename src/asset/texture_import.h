// Textures as the importer sees them: their cost, their key and their form in the cache.
#pragma once

#include "asset/import.h"
#include "asset/texture.h"

uint64_t texture_cost_us(uint64_t texel_count, bool compresses);

// Adds all but the pixels themselves.
void texture_identify_use(const texture_source *source, cache_key *key);
void texture_pass(cache_stream *stream, asset_texture *texture);

// texture_build, through the cache.
bool texture_import(const texture_source *source, const importer *tools, asset_texture *texture, ql_error *error);
