// Particles whose places and light can be read from a picture.
#pragma once

#include "shot.h"

ql_emitter add_emitter(ql_emitter_desc desc);

// One particle that stands still, scatters nothing, and adds 1 cd/m² of white at its middle.
ql_emitter_desc glowing_speck(vector place, float size_m);

// An orthographic view along -Z from 10 m before `centre`.
ql_view *add_front_view(uint32_t size_px, float size_m, vector centre);

// Of a channel of a picture from add_front_view: its mean place, whose z is the camera's; and its integral over m².
vector centre_of_light(const shot *picture, uint32_t channel);
double light_in(const shot *picture, uint32_t channel);

// The integral of a particle's soft disc, in m².
double disc_area(double size_m);

ql_texture white_texture(void);
