// The objective, props, abilities, triggers and variables of a plan.
#pragma once

#include "sim/load/scenario/plan.h"

// Adds the tags that every scenario has, and those of abilities, doors and props.
void sk_gather_rule_tags(SkReader *reader, const SkPlan *plan, SkNames *tags);
// Fills in `scenario->rules`, for which the scenario needs its tags, doors, squads and agents.
void sk_resolve_rules(SkReader *reader, const SkPlan *plan, const SkNames *tags, SkArena *arena,
                      SkScenario *scenario);

extern const char *const SK_STOCK_TAG_NAMES[SK_STOCK_TAG_COUNT];
