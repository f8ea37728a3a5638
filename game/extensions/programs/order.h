// What an outside program has told one agent to do. An order is an action as a brain would write
// it, in which agents may also be named: "attack(blue.tank1)". It stands until it is replaced.
#pragma once

#include "game/loop/controller.h"
#include "sim/base/name_table.h"

// The order that leaves an agent to the brain given as `NAME(brain=...)`.
#define SK_HAND_BACK "brain"

// The language of orders in one match.
typedef struct {
    SkHost host;
    SkNames agents; // by number
} SkOrderLanguage;

// A zeroed one says nothing, and its agent idles.
typedef struct {
    const char *text;
    SkStatus status; // in the last tick
    bool handed_back;
    const SkBrain *brain;
    void *state;
    SkArena arena;
} SkProgramOrder;

SkOrderLanguage sk_order_language(const SkMatch *match, SkArena *arena);
// "attack(blue.tank1)" becomes "attack(agent(7))". NULL on errors. Release with free().
char *sk_number_agents(const SkOrderLanguage *language, const SkJson *at, const char *text,
                       SkError *error);
// The same text again lets the action carry on. `agent` is for messages.
bool sk_order_give(SkProgramOrder *order, const SkOrderLanguage *language, const char *agent,
                   const char *text, SkError *error);
void sk_order_hand_back(SkProgramOrder *order);
void sk_order_clear(SkProgramOrder *order);
// Makes the agent's decision for this tick. True if the action has just ended.
bool sk_order_run(SkProgramOrder *order, SkController *controller);
