// All that a plug-in includes. It is a shared library that defines one object:
//
//     const SkPlugin SKIRMISH_PLUGIN = {SK_PLUGIN_VERSION, .senses = SENSES};
//
// Games run on many threads and must repeat exactly, so a plug-in keeps no state but the bytes that
// it is handed.
#pragma once

#include <skirmish/forward.h>
#include <skirmish/method.h>

SK_BEGIN_API

// The version of this interface. It goes up only when a plug-in that is already built would no
// longer work: when a call goes or changes, or the layout of a struct that it sees.
#define SK_PLUGIN_VERSION 2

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

// The agent itself.
SkThing sk_agent_self(void *host);
// Those that it knows of: the nearest 16 at most. Returns their count.
int sk_agent_knows(void *host, SkKnownKind kind, SkThing out[SK_MAX_CANDIDATES]);
// What an agent started with, which all know; NULL for any other thing.
const SkStats *sk_agent_stats(void *host, SkThing thing);
// `thing.name` of the expression language, such as "health" or "age"; NaN when unknown. It looks
// the name up, so in a hot spot have the brain pass the value as an argument.
float sk_agent_member(void *host, SkThing thing, const char *name);

// For an action's `act`. Each lasts one tick; with no order, the body brakes and stands.

// Goes by its pathfinder's route.
void sk_agent_travel(void *host, SkVec2 goal);
// Goes in a direction at full speed.
void sk_agent_run(void *host, SkVec2 direction);
// Turns to face a direction.
void sk_agent_look(void *host, SkVec2 direction);
// A built-in action, such as "attack", for an action of the plug-in to pass its call on to; NULL
// if there is none. The call needs that action's arguments and `state_size`.
const SkAction *sk_builtin_action(const char *name);

SK_END_API
