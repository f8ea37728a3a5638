// Resolves a scenario spec and the lineups' changes into the final SkScenario, agent by agent.
#pragma once

#include "sim/load/scenario/spec.h"

// What a lineup changes in the squad that it plays.
typedef struct {
    SkRoster roster; // replaces the squad's, if it has been read
    SkNames set;
} SkSquadChanges;

// The scenario lives in `arena`, and needs neither spec nor reader. False if errors left agents
// out; it has its tags even so, so that brains can still be checked.
bool sk_spec_resolve(SkReader *reader, const SkScenarioSpec *spec,
                     const SkSquadChanges *const changes[SK_TEAM_COUNT], SkArena *arena,
                     SkScenario *scenario);
// The choice of an agent that names no pathfinder.
int sk_spec_default_pathfinder(const SkReader *reader, const SkScenarioSpec *spec);
// Adds the tags of the spec and the changes to a table of names; `changes` may be NULL.
void sk_gather_tags(SkReader *reader, const SkScenarioSpec *spec, const SkSquadChanges *changes,
                    SkNames *tags);
void sk_set_scenario_tags(SkScenario *scenario, const SkNames *tags, SkArena *arena);

// The ways in which a `set` or a lineup can name an agent, from the least to the most specific.
enum {
    SK_BY_ALL,
    SK_BY_TYPE,
    SK_BY_NAME,
    SK_SELECTOR_COUNT
};
const char *sk_agent_selector(const SkAgentDef *agent, int way);
