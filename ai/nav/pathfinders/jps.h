// Jump point search, after Harabor and Grastien, "Improving Jump Point Search", 2014.
#pragma once

#include "ai/nav/pathfinder.h"
#include "ai/nav/support/jump_bits.h"

// `jump_bits` lies within the root of the nav's tables.
void sk_jps_prepare(SkNav *nav, SkJumpBits *jump_bits);
void sk_jps_find(SkNavSearch *search, const SkJumpBits *jump_bits, SkCell from, SkCell to);
