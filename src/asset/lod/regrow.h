// Reshapes small parts that were collapsed or thinned, so that they cover what they stand for.
#pragma once

#include "asset/lod/parts.h"

// `error` is the level's, and says what is small. `goal` is what the whole mesh covers, in the piece's units, if the
// piece is the whole mesh; otherwise NULL. False when memory runs out.
bool regrow_parts(const part_list *parts, float error, const coverage *goal);
