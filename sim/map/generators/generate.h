// Procedural map generation. It uses only integers, so a seed gives the same map on every machine.
#pragma once

#include "sim/base/math/pcg.h"
#include "sim/map/map.h"

#include <skirmish/math.h>

enum {
    SK_MIN_GENERATED_SIDE = 8,
    SK_MAX_PASSAGE = 8,
    SK_SAMPLE_MAP_SEED = 1, // the map shown and checked when each game has its own
    SK_MAX_MAP_SEED = INT32_MAX
};

// A disc of floor, in metres.
typedef struct {
    SkVec2 centre;
    float radius;
} SkClearing;

typedef struct {
    int generator; // a row of SK_GENERATORS
    int width, height;
    bool symmetric;              // the same after a half turn
    float density;               // 0 to 1: from the fewest obstacles to the most
    int passage;                 // the width of doorways and tunnels, in cells
    float clearing;              // the radius of the floor around each base
    int seed;                    // from 1; 0 asks for a new map for each game
    const SkClearing *clearings; // at least one
    int clearing_count;
} SkMapRecipe;

struct SkCanvas;

typedef struct {
    const char *name, *summary;
    void (*draw)(struct SkCanvas *canvas); // on bare floor
} SkGenerator;

extern const SkGenerator SK_GENERATORS[];
extern const size_t SK_GENERATOR_COUNT;

// The default recipe. Its generator is -1: none is chosen.
SkMapRecipe sk_map_recipe_defaults(void);

static inline int sk_draw_map_seed(SkPcg *rng) {
    return 1 + (int)sk_pcg_below(rng, SK_MAX_MAP_SEED);
}

// All its floor is connected, and a body `passage` wide gets from every clearing to every other.
SkMap sk_generate_map(const SkMapRecipe *recipe, int seed, SkArena *arena);
