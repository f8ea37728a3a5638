// Reads and writes a roster: the list of `agents` in a scenario or a lineup.
#pragma once

#include "sim/load/scenario/traits.h"

// One entry of the list: some agents that are alike.
typedef struct {
    const SkJson *at;
    const SkJson *type; // a string; NULL after an error
    const char *name;   // NULL to name them after their type
    int count;
    SkTraits traits;
} SkGroup;

typedef struct SkRosterChange {
    SkWatch *watch;
    const struct SkRosterChange *next;
} SkRosterChange;

typedef struct {
    SkList groups;                 // of SkGroup
    const SkRosterChange *changes; // the settings that have an effect if this roster plays
} SkRoster;

void sk_read_roster(SkReader *reader, const SkJson *at, bool may_place, SkRoster *roster);
void sk_check_roster_types(SkReader *reader, const SkRoster *roster, const SkNames *types);
cJSON *sk_write_roster(const SkReader *reader, const SkRoster *roster);
// The name of the group's next agent, without its squad. `numbers` starts empty for each roster,
// and counts the agents that are named after each type or name.
const char *sk_next_agent_name(const SkGroup *group, const char *type, SkNames *numbers,
                               SkArena *arena);
