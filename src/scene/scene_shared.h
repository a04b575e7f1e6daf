// The scene as it lives on the GPU.
#ifndef SCENE_SCENE_SHARED_H
#define SCENE_SCENE_SHARED_H

#include "asset/cluster_shared.h"
#include "asset/lobes_shared.h"
#include "asset/slots_shared.h"
#include "asset/sway_shared.h"
#include "scene/decals/decals_shared.h"
#include "scene/land/land_shared.h"
#include "scene/motion/skin_shared.h"
#include "scene/shaders_shared.h"
#include "scene/weather/weather_shared.h"
#include "shading/models_shared.h"

// Raster programs are combinations of these.
#define PROGRAM_MASKED 1u
#define PROGRAM_DEFORMED 2u
#define RASTER_PROGRAMS 4u

// Clusters are binned by raster program; but those that a user's shader moves or cuts have a bin of their own.
#define BIN_USER RASTER_PROGRAMS
#define RASTER_BINS 5u
#define RASTER_BIN(flags) (((flags)&INSTANCE_USER_RASTER) != 0u ? BIN_USER : (flags) % RASTER_PROGRAMS)

// Material programs. Each does all that the one before it does.
#define MATERIAL_PLAIN 0u
#define MATERIAL_TEXTURED 1u
#define MATERIAL_DEFORMED 2u
#define MATERIAL_RICH 3u // It has more than the G-buffer holds, and so is shaded forward in either pipeline.
#define MATERIAL_PROGRAMS 4u

// Terrain's. Added to another program, it serves both. One that deforms serves grass, what sways and skins only with
// the next.
#define MATERIAL_GROUND 4u
#define MATERIAL_PLANTS 8u
#define MATERIAL_LISTS 5u

// An instance's flags: its raster program in bits 0-1, its material program in bits 2-4, and these.
#define INSTANCE_MATERIAL_SHIFT 2u
#define INSTANCE_GROUND (MATERIAL_GROUND << INSTANCE_MATERIAL_SHIFT)
#define INSTANCE_CASTS_SHADOW 32u
#define INSTANCE_DOUBLE_SIDED 64u
#define INSTANCE_MIRRORED 128u
#define INSTANCE_SHADED 256u   // Its material has a user's shader.
#define INSTANCE_RESTLESS 512u // It has moved lately, so its shadow is not cached.
#define INSTANCE_GLOWS 1024u
#define INSTANCE_IGNORES_SHADOWS 2048u
#define INSTANCE_LAYERED 4096u // Something shows through it. This flag and the next do not reach the visibility buffer.
#define INSTANCE_NEVER_SOLID 8192u // Nowhere does it hide all that is behind it.
#define INSTANCE_GLASS 16384u
#define INSTANCE_THIN 32768u
#define INSTANCE_UNLIT 65536u
#define INSTANCE_HIDDEN (1u << 17u)
#define INSTANCE_OWN_LAYERS (1u << 18u) // Its object's mask of layers is not DEFAULT_LAYERS.
#define INSTANCE_HAS_LOOK (1u << 19u)
#define INSTANCE_OUTLINED (1u << 20u)
#define INSTANCE_LAND (1u << 21u) // It is terrain or a plant, and its node number is a land_number.
#define INSTANCE_GRASS (1u << 22u)
#define INSTANCE_RESHAPED (1u << 23u) // Its mesh was replaced in the step in which it last moved.
#define INSTANCE_KEEPS_ANGLES (1u << 24u)
#define INSTANCE_USER_RASTER (1u << 25u)
#define INSTANCE_ALWAYS_STIRS (1u << 26u) // Its holes may change, so its shadow is not cached however little it moves.
#define INSTANCE_ALIVE (1u << 27u)
#define INSTANCE_SWAYS (1u << 28u)
#define INSTANCE_SHEDS_WEATHER (1u << 29u)
#define INSTANCE_SKINNED (1u << 30u) // Or morphed. Its node number is its place among the skins.

// Those that follow from its placement, and from its object. Setting one kind leaves all other bits alone.
#define INSTANCE_PLACEMENT_FLAGS (INSTANCE_MIRRORED | INSTANCE_KEEPS_ANGLES)
#define INSTANCE_OBJECT_FLAGS                                                                                       \
    (INSTANCE_CASTS_SHADOW | INSTANCE_IGNORES_SHADOWS | INSTANCE_HIDDEN | INSTANCE_OWN_LAYERS | INSTANCE_HAS_LOOK | \
     INSTANCE_OUTLINED | INSTANCE_SHEDS_WEATHER)

GPU_STRUCT(gpu_placement)
{
    float4 cell_from_mesh[3]; // Rows.
    int3 cell;
    uint flags;
};
GPU_READ_ONLY_POINTER_TYPE(gpu_placement, 16);

GPU_STRUCT(gpu_instance)
{
    gpu_placement placement;
    uint mesh;
    uint material;
    float scale;   // The most that the placement stretches a length.
    float padding; // The most that the material moves a vertex, in the mesh's units.
    uint object_number;
    uint node_number;
    uint moved_step; // The world's step in which it last moved,
    uint motion;     // and, while that is the latest, where its earlier placement is kept.
};
GPU_READ_ONLY_POINTER_TYPE(gpu_instance, 16);

#define DEFAULT_LAYERS 1u
#define OBJECT_PARAMETERS 4u

// Row `object_number - 1`. Each field is read only where an instance's flag says so, and the table is no longer than
// those instances need.
GPU_STRUCT(gpu_object)
{
    uint layers;
    uint look;
};
GPU_READ_ONLY_POINTER_TYPE(gpu_object, 8);

// Of an object that has been tinted, outlined or given parameters.
GPU_STRUCT(gpu_look)
{
    float3 tint;
    float3 emission;
    uint outline; // Its place in the scene's list, plus one; or 0.
    uint unused;
    float4 parameters[OBJECT_PARAMETERS];
};
GPU_READ_ONLY_POINTER_TYPE(gpu_look, 16);

// A cluster with few triangles is rasterised in pieces, so that several share a group. Each piece takes a slot in the
// list of visible clusters, as a whole cluster does.
#define PIECE_TRIANGLES 8u
#define MOST_TRIANGLES_IN_PIECES 48u
#define CLUSTER_SLOTS(triangles) \
    ((triangles) > MOST_TRIANGLES_IN_PIECES ? 1u : ((triangles) + PIECE_TRIANGLES - 1u) / PIECE_TRIANGLES)

// Errors are sorted into steps of a quarter octave, by the high bits of their floats.
#define ERROR_STEP_SHIFT 21u

// The run of a mesh's clusters that holds all that are drawn when the allowed error lies in one step.
GPU_STRUCT(cluster_run)
{
    uint first, end;
    uint slots_before_first, slots_before_end;
};
GPU_READ_ONLY_POINTER_TYPE(cluster_run, 16);

GPU_STRUCT(gpu_mesh)
{
    float3 centre; // Of a sphere and a box that each hold every level.
    float radius;
    float3 half_size;
    float error_reach;                    // A radius that holds the spheres of all its errors.
    GPU_POINTER(cluster_bounds) clusters; // Its mesh_field lies just before them.
    GPU_POINTER(uint64_t) pages;          // Each page's address; 0 while it is absent.
    GPU_POINTER(cluster_run) runs;        // The first and the last also serve all smaller and all larger errors.
    uint steps;                           // Of the first run in the low half, and of the last in the high.
    float least_error_per_edge;           // Of any level: its error over its longest edge.
};
GPU_READ_ONLY_POINTER_TYPE(gpu_mesh, 16);

GPU_STRUCT(gpu_texture_entry)
{
    gpu_texture slot;
    float texel_count;
};
GPU_READ_ONLY_POINTER_TYPE(gpu_texture_entry, 8);

GPU_STRUCT(gpu_texture_use)
{
    float3 u_from_uv1;
    uint entry; // In the table of textures.
    float3 v_from_uv1;
    uint sampler_and_set; // The UV set is bit 0.
};

// A material's flags: a bit for each texture_slot that is in use, and these.
#define MATERIAL_SPECULAR_GLOSSINESS (1u << 24u)
#define MATERIAL_BLENDED (1u << 25u)
#define MATERIAL_IS_RICH (1u << 26u)
#define MATERIAL_TRANSMITS_BASE_COLOR (1u << 27u)
#define MATERIAL_MODEL_SHIFT 30u // Its shading model is in the top two bits.

GPU_STRUCT(gpu_wave)
{
    float3 amplitude;
    float frequency_hz;
    float3 waves_per_unit;
    float reach;
};

GPU_STRUCT(gpu_material)
{
    float4 base_color;
    float3 specular_color;
    float specular;
    float3 emission;
    float metallic;
    float roughness;
    float dielectric_reflectance;
    float alpha_cutoff;
    uint flags;
    float normal_scale;
    float occlusion_strength;
    uint number; // In id pictures.
    float ior;
    float3 extinction_per_m;
    float transmission;
    float thickness;
    uint tangent_set;
    gpu_address land; // A gpu_ground or a gpu_grass.
    material_lobes lobes;
    gpu_wave wave;
    material_sway sway;
    float softness_m;
    uint unused[3];
    gpu_texture_use maps[SLOT_COUNT];
};
GPU_READ_ONLY_POINTER_TYPE(gpu_material, 16);

// A glowing instance of up to this radius does not shadow a lamp that it holds.
#define LARGEST_SHADE_M 1.0f

GPU_STRUCT(gpu_lamp)
{
    int3 cell;
    float range_m; // 0: as far as it can be seen.
    float3 offset;
    float cone_scale;
    float3 candela; // Zero in a slot that holds no lamp.
    float radius_m; // If it is negative, its size is a default, which a small world makes smaller.
    float3 direction;
    float cone_cosine; // -1 for a point light.
    uint casts_shadow;
    uint unused[3];
};
GPU_READ_ONLY_POINTER_TYPE(gpu_lamp, 16);

// A sphere round a still shadow caster that came or went.
GPU_STRUCT(caster_change)
{
    int3 cell;
    float radius;
    float3 centre;
    uint unused;
};
GPU_READ_ONLY_POINTER_TYPE(caster_change, 16);

GPU_STRUCT(keep_placements_params)
{
    GPU_POINTER(gpu_instance) instances;
    GPU_POINTER(uint) movers;
    gpu_address motions;
    uint count;
    uint unused;
};

// Tables that few instances need. They lie behind a pointer, since passes have no room for more parameters.
GPU_STRUCT(gpu_side_tables)
{
    GPU_POINTER(gpu_placement) motions;
    GPU_POINTER(gpu_object) objects;
    GPU_POINTER(gpu_look) looks;
    GPU_POINTER(gpu_shader_inputs) shadings; // By material.
    GPU_POINTER(gpu_land_part) land_parts;
    GPU_POINTER(gpu_skin) skins;
    GPU_POINTER(gpu_wind) wind;
    GPU_POINTER(gpu_weather) weather; // 0 if there is none.
    GPU_POINTER(gpu_decals) decals;   // The same.
    GPU_POINTER(uint) shown_shaders;  // Zero for each whose pipeline is not ready.
};
GPU_READ_ONLY_POINTER_TYPE(gpu_side_tables, 8);

GPU_STRUCT(gpu_scene)
{
    GPU_POINTER(gpu_instance) instances;
    GPU_POINTER(gpu_side_tables) side;
    GPU_POINTER(gpu_mesh) meshes;
    GPU_POINTER(gpu_material) materials;
    GPU_POINTER(gpu_texture_entry) texture_table;
    float2 time_s; // A multiple of 1,024 and the rest, so that motion stays smooth after days.
};

#endif
