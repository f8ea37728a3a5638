// What an outside program has told one agent to do. An order is an action as a brain would write
// it, in which agents may also be named: "attack(blue.tank1)". It stands until it is replaced.
#pragma once

#include "game/loop/controller.h"
#include "sim/base/name_table.h"

// The language of orders in one match.
typedef struct {
    SkHost host;
    SkNames agents; // by number
} SkOrderLanguage;

// A zeroed one says nothing, and its agent idles.
typedef struct {
    const char *text;
    SkStatus status; // in the last tick
    const SkBrain *brain;
    void *state;
    SkArena arena;
} SkProgramOrder;

SkOrderLanguage sk_order_language(const SkMatch *match, SkArena *arena);
// The same text again lets the action carry on. `agent` is for messages.
bool sk_order_give(SkProgramOrder *order, const SkOrderLanguage *language, const char *agent,
                   const char *text, SkError *error);
void sk_order_clear(SkProgramOrder *order);
// Makes the agent's decision for this tick. True if the action has just ended.
bool sk_order_run(SkProgramOrder *order, SkController *controller);
