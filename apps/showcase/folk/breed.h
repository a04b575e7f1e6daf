// What tells one kind of animal from another. Bodies are measured in the breed's `size_m`, and heads in its `head_m`.
// An animal faces +Z, and limbs are given for its left, which is +X.
#ifndef SHOWCASE_FOLK_BREED_H
#define SHOWCASE_FOLK_BREED_H

#include "showcase/kit/vector.h"

typedef enum breed_kind {
    FOX,
    DOG,
    CAT,
    RABBIT,
    RED_PANDA,
    PANDA,
    GOAT,
    BREED_KINDS,
} breed_kind;

typedef struct beast_posture {
    vec3s rump, chest, head;
    vec3s foreleg[4];  // Shoulder, elbow, wrist and paw.
    vec3s hind_leg[4]; // Hip, knee, hock and paw.
    float rump_girth;  // As a share of the chest's.
} beast_posture;

typedef struct beast_face {
    vec3s snout;        // The middle of its end,
    float snout_radius; // and its size there.
    float cheeks;       // How far out they reach.
    float nose_radius;
    vec3s eye_way; // From the middle of the skull.
    float eye_radius, pupil, slant;
    vec3s ear_root, ear_tip;
    vec3s ear_radii; // At its root, middle and tip.
    float whiskers;  // Their length.
    bool has_horns;
} beast_face;

// Colours that are left out are those of the coat.
typedef struct beast_markings {
    vec3s coat, bib, legs, socks, tail, tail_tip;
    vec3s face, muzzle, cheeks, brows, ears, inner_ears, nose, iris;
    vec3s patches; // From the eyes down the cheeks,
    float patch_radius;
    float stripes, tail_rings; // How many.
    bool has_yoke;             // The legs' colour crosses the shoulders.
} beast_markings;

typedef struct beast_breed {
    float size_m, head_m;
    const beast_posture *posture;
    float girth, limb;  // Radii of the chest and of a wrist.
    vec3s gaze_degrees; // As for turn_of.
    vec3s tail[4];
    vec3s tail_radii;                          // At its root, middle and tip.
    float wags;                                // In each loop of its clip.
    float fur_m, body_fur, face_fur, tail_fur; // The longest, and shares of that.
    float shagginess;
    beast_face face;
    beast_markings colors;
} beast_breed;

extern const beast_breed beast_breeds[BREED_KINDS];

#endif
