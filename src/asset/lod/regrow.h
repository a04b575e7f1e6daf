// Reshapes small parts that were collapsed or thinned, so that they cover what they stand for.
#pragma once

#include "asset/lod/parts.h"

// `goal` is what the whole mesh covers, in the piece's units, if the piece is the whole mesh; otherwise NULL. `error`
// is the level's: it says what is small, and is raised if the goal is missed. False when memory runs out.
bool regrow_parts(const part_list *parts, const coverage_views *views, const coverage *goal, float *error);
