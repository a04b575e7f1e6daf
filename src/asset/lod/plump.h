// Gives the area that collapses took from thin things back to what is left of them.
#pragma once

#include "asset/lod/piece.h"

// Moves no point farther than `error`. False when memory runs out.
bool plump_thin_features(piece *work, float error);
