// Loads a scenario's rules: its objective, props, abilities, triggers and variables.
#pragma once

#include "sim/load/scenario/spec.h"

// Adds the tags that every scenario has, and those of abilities, doors and props.
void sk_gather_rule_tags(SkReader *reader, const SkScenarioSpec *spec, SkNames *tags);
// Fills in `scenario->rules`, for which the scenario needs its tags, doors, squads and agents.
void sk_resolve_rules(SkReader *reader, const SkScenarioSpec *spec, const SkNames *tags,
                      SkArena *arena, SkScenario *scenario);

extern const char *const SK_BUILTIN_TAG_NAMES[SK_BUILTIN_TAG_COUNT];
