// Captures probes with the ray tracer.
#pragma once

#include "features/probes/held.h"

// Goes on with those that the batch wants, most urgent first, as far as the frame's rays allow.
void probes_capture(graph *frame, const probes_job *job);
