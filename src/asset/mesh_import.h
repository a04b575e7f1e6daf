// Meshes as the importer sees them: their cost, their key and their form in the cache.
#pragma once

#include "asset/import.h"
#include "asset/mesh.h"

uint64_t mesh_cost_us(uint32_t triangle_count);

// False if the source is too large to be built.
bool mesh_identify(const mesh_source *source, cache_key *key);
void mesh_pass(cache_stream *stream, asset_mesh *mesh);

// mesh_build, through the cache.
bool mesh_import(const mesh_source *source, const importer *tools, asset_mesh *mesh, ql_error *error);
