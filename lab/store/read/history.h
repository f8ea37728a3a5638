// The actions and events of one logged game, by name. It needs nothing but what is stored, and its
// cost doesn't depend on how much else is.
#pragma once

#include "lab/store/read/terms.h"
#include "lab/store/sql.h"
#include "sim/world/scenario.h"

typedef struct {
    const char *name, *squad, *type;
    float max_health, radius;
} LabAgentInfo;

typedef struct {
    const char **items; // by code
    int64_t count;
} LabNames;

// An open logged game: its result, its agents, and the names of its codes.
typedef struct {
    LabStore *store;
    int64_t game, epoch, number;
    const char *scenario, *labels[SK_SQUAD_COUNT], *winner, *reason;
    int32_t ticks;
    double scores[SK_SQUAD_COUNT];
    const char *scenery; // see lab/store/write/scenery.h
    LabTerms stored;
    const char *ending; // in words: "blue brought home 2 flags"
    LabAgentInfo *members;
    int member_count;
    LabNames actions, outcomes, events, brains, nodes, node_brains, props, subjects;
    int64_t first_action, last_action, first_event, last_event;
    SkArena arena;
} LabHistory;

// An action or an event.
typedef struct {
    int32_t tick;
    const char *kind;
    const LabAgentInfo *agent, *target; // either may be NULL
    const char *prop;                   // the target, if that is a prop; else NULL
    const char *subject; // the prop, ability, trigger or variable of an event; else NULL
    const char *brain;   // of an action, or switched to; else NULL
    double amount;       // of an event
    // Of an action; 0 and NULL for an event. `node` is "" when no node asked for the action.
    int32_t ticks;
    const char *outcome, *node;
} LabLogEntry;

// The name of the target, an agent or a prop; NULL if there is none.
static inline const char *lab_target_name(const LabLogEntry *entry) {
    return entry->target ? entry->target->name : entry->prop;
}

// Rejects a game that is missing or has no log. Close it either way.
bool lab_history_open(LabHistory *history, LabStore *store, int64_t game, SkError *error);
void lab_history_close(LabHistory *history);

// Both are in the order of their (first) ticks; end them with lab_end().
LabQuery *lab_events_from(const LabHistory *history, int32_t tick);
LabQuery *lab_actions_during(const LabHistory *history, int32_t first_tick, int32_t last_tick);
bool lab_next_event(const LabHistory *history, LabQuery *events, LabLogEntry *entry);
bool lab_next_action(const LabHistory *history, LabQuery *actions, LabLogEntry *entry);
