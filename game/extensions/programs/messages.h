// The messages that an outside program is sent; docs/api/programs.md describes each.
#pragma once

#include "game/extensions/programs/asked_expressions.h"
#include "game/loop/inspect.h"

// What a program asks for besides the plain facts.
typedef struct {
    bool text, menu;
    SkAskedExpressions expressions;
} SkMessageOptions;

cJSON *sk_hello_message(const SkMatch *match, SkSquad squad);
// For each agent, the open start of a JSON object with its name and type.
const char *const *sk_agent_json_prefixes(const SkScenario *scenario, SkArena *arena);
// For these living agents. `orders` are by agent number.
cJSON *sk_decide_message(const SkGame *game, const int32_t *agents, int count,
                         const SkProgramOrder *orders, const char *const *json_prefixes,
                         const SkMessageOptions *options);
cJSON *sk_end_message(const SkGame *game, SkSquad squad);
