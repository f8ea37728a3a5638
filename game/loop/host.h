// The brain host of the squad game: the senses and actions that brains are compiled against.
#pragma once

#include "sim/base/memory.h"
#include "sim/expr/vocabulary.h"
#include "sim/world/scenario.h"

// The senses and actions, with this scenario's tags and variables. Both arguments outlive it.
SkHost sk_squad_host(const SkScenario *scenario, SkArena *arena);

// For sk_method_at() alone: it adds the game's methods for which users write a brain's file, which
// leaves out recordings.
extern const SkHost SK_WRITTEN_METHODS;

// The values of the `steering` stat; the first is the default.
typedef enum {
    SK_STEERING_SEPARATE,
    SK_STEERING_AVOID,
    SK_STEERING_DIRECT
} SkSteering;

typedef struct {
    const char *name, *meaning;
} SkSteeringRow;

extern const SkSteeringRow SK_STEERINGS[];
extern const size_t SK_STEERING_COUNT;
