// Lets one header declare a struct for both C and GLSL. Such headers are named *_shared.h.
//
// Shaders use scalar block layout, which is C's. The build checks every member's offset against the SPIR-V.
#ifndef BASE_SHARED_H
#define BASE_SHARED_H

#ifdef VULKAN

#define float2 vec2
#define float3 vec3
#define float4 vec4
#define int2 ivec2
#define int3 ivec3
#define uint2 uvec2
#define uint3 uvec3
#define uint4 uvec4

#define GPU_STRUCT(name) struct name

// GPU_POINTER(type) is the address of an array, read as `pointer.at[i]` and moved on with SKIP.
// GPU_POINTER_TYPE declares it. The read-only form is for data that no shader writes while this one runs, which drivers
// may then cache and reorder.
#define GPU_POINTER(type) GPU_POINTER_NAME(type) // Expands uint2 and its like first.
#define GPU_POINTER_NAME(type) type##_pointer
#define SKIP(type, pointer, count) type##_pointer(type##_step(pointer) + (count))
#define GPU_POINTER_TYPE(type, alignment) GPU_QUALIFIED_POINTER_TYPE(type, alignment, buffer)
#define GPU_READ_ONLY_POINTER_TYPE(type, alignment) \
    GPU_QUALIFIED_POINTER_TYPE(type, alignment, restrict readonly buffer)

// clang-format off
#define GPU_QUALIFIED_POINTER_TYPE(type, alignment, storage)                                                  \
    layout(buffer_reference, scalar, buffer_reference_align = alignment) storage type##_pointer { type at[]; }; \
    layout(buffer_reference, scalar, buffer_reference_align = alignment) buffer type##_step { type item; }
// clang-format on

// For functions of scalars, which are written once too.
#define SHARED_FUNCTION
#define CAST(type, value) type(value)

#define gpu_texture uint
#define gpu_image uint
#define gpu_address uint64_t

#else

#include <cglm/types-struct.h>
#include <stdbool.h>
#include <stdint.h>

typedef uint32_t uint;
typedef vec2s float2;
typedef vec3s float3;
typedef vec4s float4; // The build defines CGLM_ALL_UNALIGNED, so this is aligned as a float.
// clang-format off
typedef struct int2 { int32_t x, y; } int2;
typedef struct int3 { int32_t x, y, z; } int3;
typedef struct uint2 { uint32_t x, y; } uint2;
typedef struct uint3 { uint32_t x, y, z; } uint3;
typedef struct uint4 { uint32_t x, y, z, w; } uint4;
// clang-format on

#define GPU_STRUCT(name)      \
    typedef struct name name; \
    struct name

#define GPU_POINTER(type) gpu_address
#define GPU_POINTER_TYPE(type, alignment) \
    _Static_assert(sizeof(type) % (alignment) == 0, "an array of " #type " would not stay aligned")
#define GPU_READ_ONLY_POINTER_TYPE GPU_POINTER_TYPE

#define SHARED_FUNCTION static inline
#define CAST(type, value) ((type)(value))

typedef uint32_t gpu_texture; // A bindless index, for sampling.
typedef uint32_t gpu_image;   // A bindless index, for writing.
typedef uint64_t gpu_address;

#endif

GPU_POINTER_TYPE(uint, 4);
GPU_POINTER_TYPE(uint2, 8);
GPU_POINTER_TYPE(uint4, 16);
GPU_POINTER_TYPE(float4, 16);
GPU_POINTER_TYPE(uint64_t, 8);

#endif
