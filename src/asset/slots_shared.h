// A material's texture slots.
#ifndef ASSET_SLOTS_SHARED_H
#define ASSET_SLOTS_SHARED_H

#define SLOT_BASE_COLOR 0u         // The diffuse colour of a specular-glossiness material.
#define SLOT_METALLIC_ROUGHNESS 1u // The specular colour and glossiness of one.
#define SLOT_NORMAL 2u
#define SLOT_OCCLUSION 3u
#define SLOT_EMISSION 4u
#define SLOT_SPECULAR 5u
#define SLOT_SPECULAR_COLOR 6u
#define SLOT_TRANSMISSION 7u
#define SLOT_THICKNESS 8u
#define SLOT_COAT 9u
#define SLOT_COAT_ROUGHNESS 10u
#define SLOT_COAT_NORMAL 11u
#define SLOT_SHEEN_COLOR 12u
#define SLOT_SHEEN_ROUGHNESS 13u
#define SLOT_ANISOTROPY 14u
#define SLOT_IRIDESCENCE 15u
#define SLOT_FILM_THICKNESS 16u
#define SLOT_TRANSLUCENCY 17u
#define SLOT_TRANSLUCENT_COLOR 18u
#define SLOT_HEIGHT 19u
#define SLOT_SCATTER 20u
#define SLOT_COUNT 21u

#define SOLID_ALPHA 0.998f // From here up, a blended surface is drawn as an opaque one.

#endif
