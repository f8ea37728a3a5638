// The random streams of a game.
#pragma once

#include <skirmish/math.h>

// The stream that one owner uses for one purpose in one game, unrelated to every other.
SkPcg sk_pcg_stream(uint64_t seed, uint64_t game, uint32_t owner, uint32_t purpose);
