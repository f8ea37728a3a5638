// Inspection of agents for debuggers and outside programs: what each knows, does and plans. None of
// this changes the game.
#pragma once

#include "game/loop/game.h"
#include "game/movement/route_cache.h"

#include <skirmish/brain.h>

// A logged game whose agents keep track of their allies even where no brain asks about them.
SkGame *sk_game_create_watched(const SkMatch *match);

// How an agent knows of another. If several apply, the first counts.
typedef enum {
    SK_BY_SIGHT,
    SK_BY_HEARING,
    SK_BY_RADIO,
    SK_BY_MEMORY,
    SK_SOURCE_COUNT
} SkSource;

extern const char *const SK_SOURCE_NAMES[SK_SOURCE_COUNT]; // "seen", "heard", "told", "remembered"

// Another agent, as one knows it.
typedef struct {
    int32_t agent;
    SkSource source;
    int32_t teller; // an ally whose radio told of it, or SK_NOBODY
    int32_t age;    // ticks since it was last known
    SkVec2 at;
    float health;
    bool enemy;
} SkKnown;

// What a living agent knows before the next tick, by agent number. `known` has room for one of
// each agent. Returns the count.
int sk_game_known(const SkGame *game, int agent, SkKnown *known);

// Whether a living agent knows of that prop before the next tick; and if so, where it is.
bool sk_game_knows_prop(const SkGame *game, int agent, int prop, SkVec2 *at);

// Has the agent's brain report its steps, until the next reset or restore. NULL stops that.
void sk_game_trace(SkGame *game, int agent, const SkTracer *tracer);
// The number in this match of an agent that the next tick's trace names. Only a fork changes it.
int32_t sk_game_traced_agent(const SkGame *game, int32_t traced);
// What the agent did in the last tick: its span so far, of which `ticks` and `end` are not set.
SkSpan sk_game_action(const SkGame *game, int agent);
// The points that it has yet to walk to, if it followed a route in the last tick. Returns the
// count.
int sk_game_route(const SkGame *game, int agent, SkVec2 points[SK_ROUTE_POINTS]);
