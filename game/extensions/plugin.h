// All that a plug-in includes. It is a shared library that defines one object:
//
//     const SkPlugin SKIRMISH_PLUGIN = {SK_PLUGIN_VERSION, .senses = SENSES};
//
// Its rows are those of the built-in tables: SkMethod (ai/brain/method.h), SkSense
// (sim/expr/vocabulary.h) and SkAction (ai/brain/host.h). Games run on many threads and must
// repeat exactly, so a plug-in keeps no state but the slices that it is handed.
#pragma once

#include "ai/brain/method.h"
#include "sim/world/stats.h"

// The sizes catch most changes of layout, should one ever come without a new number.
#define SK_PLUGIN_VERSION                                                                          \
    ((uint64_t)1 << 48 | (uint64_t)SK_METHOD_VERSION << 32 |                                       \
     (sizeof(SkRun) + 3 * sizeof(SkNode) + 7 * sizeof(SkTerm) + 13 * sizeof(SkTest) +              \
      31 * sizeof(SkMethod) + 61 * sizeof(SkSense) + 127 * sizeof(SkAction) +                      \
      251 * sizeof(SkStats)))

// Each table may be NULL, and ends with a row that has no name.
typedef struct SkPlugin {
    uint64_t version;
    const SkMethod *methods;
    const SkSense *senses;
    const SkAction *actions;
} SkPlugin;

extern const SkPlugin SKIRMISH_PLUGIN;

// In senses and actions, `host` stands for the agent. It learns only what a brain could.

typedef enum {
    SK_KNOWN_ENEMIES,
    SK_KNOWN_ALLIES
} SkKnownKind;

SkThing sk_agent_self(void *host);
// The nearest 16 at most. Returns their count.
int sk_agent_knows(void *host, SkKnownKind kind, SkThing out[SK_MAX_CANDIDATES]);
// What an agent started with, which all know; NULL for any other thing.
const SkStats *sk_agent_stats(void *host, SkThing thing);
// `thing.name` of the expression language, such as "health" or "age"; NaN when unknown. It looks
// the name up, so in a hot spot have the brain pass the value as an argument.
float sk_agent_member(void *host, SkThing thing, const char *name);

// For an action's `act`. Each lasts one tick; with no order, the body brakes and stands.
void sk_agent_travel(void *host, SkVec2 goal); // by its pathfinder's route
void sk_agent_run(void *host, SkVec2 direction);
void sk_agent_look(void *host, SkVec2 direction);
// A built-in action, such as "attack", for an action of the plug-in to pass its call on to; NULL
// if there is none. The call needs that action's arguments and `state_size`.
const SkAction *sk_builtin_action(const char *name);
