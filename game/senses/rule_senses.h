// Senses about the objective, props, abilities, scenario variables and bystanders.
#pragma once

#include "game/loop/controller.h"

// Adds them to the squad game's vocabulary. The scenario and the arena outlive it.
void sk_add_rule_senses(SkVocabulary *vocabulary, const SkScenario *scenario, SkArena *arena);
// Whether every scenario has a sense of this name.
bool sk_is_sense(const char *name);

// prop_queries.c: makes queries find props and bystanders too.
void sk_add_props_and_bystanders(SkVocabulary *vocabulary, const SkScenario *scenario);

// What the agent knows now of any agent or prop, by its id; maybe nothing.
SkThing sk_recall_entity(void *host, int32_t id);
