// Simulates a stored game again, to see inside its agents:
//
//     Rerun *rerun = rerun_open(store, game, extensions, error);
//     while (rerun_step(rerun, RERUN_EVERYONE)) {
//         const AgentTrace *trace = rerun_trace(rerun, agent);
//     }
//     rerun_close(rerun);
#pragma once

#include "game/loop/inspect.h"
#include "lab/store/store.h"
#include "sim/base/math/ticks.h"

typedef struct {
    int32_t prop;
    SkVec2 at;
} KnownProp;

// What one agent knew, evaluated and did in one tick.
typedef struct {
    int32_t agent, tick;
    SkPose pose; // before the tick, as is `known`
    const SkKnown *known;
    int known_count;
    const KnownProp *props;
    int prop_count;
    const SkTraceStep *steps; // their nodes are those of the match's brain `action.brain`
    int step_count;
    SkSpan action; // its `tick` is the one on which the action began
    SkVec2 route[SK_ROUTE_POINTS];
    int route_count;
} AgentTrace;

// Which game is run again, and whether it still goes as stored.
typedef struct {
    const SkMatch *match;
    int64_t game, epoch, number;
    int32_t ticks;     // of the stored game; once it is over, of the game as it goes now
    bool other_engine; // than this one stored it
    // The first tick that may not be the stored game's; SK_FOREVER while none is found.
    int32_t differs_from;
} RerunFacts;

enum {
    RERUN_NOBODY = -1,
    RERUN_EVERYONE = -2
};

typedef struct Rerun Rerun;

// Works on games without a log too. `extensions` may be NULL. NULL on errors, which include a game
// that needs a plug-in that isn't loaded, and one that an outside program played.
Rerun *rerun_open(LabStore *store, int64_t game, const SkExtensions *extensions, SkError *error);
void rerun_close(Rerun *rerun);
const RerunFacts *rerun_facts(const Rerun *rerun);

// Plays the next tick, the first time tick 0, and records the trace of one agent, of everyone or
// of nobody. False, without playing, once the game is over.
bool rerun_step(Rerun *rerun, int watched);
// Settles `differs_from` for the ticks played so far. That plays the rest of the game if it has no
// log or another engine stored it. The last step's traces stay valid.
void rerun_finish_check(Rerun *rerun);
// Whether the agent was alive before the last step.
bool rerun_was_alive(const Rerun *rerun, int agent);
// Valid until the next step. NULL for an agent that was dead or wasn't watched.
const AgentTrace *rerun_trace(const Rerun *rerun, int agent);
