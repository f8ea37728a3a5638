// Game events. The codes are stored in databases: add to the end only.
#pragma once

#include <stdint.h>

typedef enum {
    SK_EVENT_SPAWN,   // amount: health
    SK_EVENT_HIT,     // amount: damage
    SK_EVENT_MISS,    //
    SK_EVENT_HEAL,    // amount: health given
    SK_EVENT_SUPPLY,  // amount: ammunition and supplies given
    SK_EVENT_DEATH,   // target: the last to hit it
    SK_EVENT_SWITCH,  // amount: the new brain's index in the match
    SK_EVENT_SURVIVE, // a lethal tick left it 1 health
    SK_EVENT_OPEN,    // no agent; amount: the door's index
    SK_EVENT_SHUT,    // likewise
    SK_EVENT_TAKE,    // a flag or ore; amount: how much
    SK_EVENT_DROP,    // likewise
    SK_EVENT_RETURN,  // sent a flag home
    SK_EVENT_SCORE,   // amount: points
    SK_EVENT_HOLD,    // its squad now holds a zone
    SK_EVENT_RELEASE, // no agent
    SK_EVENT_USE,     // of an ability
    SK_EVENT_TOUCH,   // set off a prop
    SK_EVENT_APPEAR,  // no agent
    SK_EVENT_VANISH,  // likewise
    SK_EVENT_EXPIRE,  // likewise
    SK_EVENT_TRIGGER, // likewise
    SK_EVENT_BOOST,   // amount: seconds
    SK_EVENT_PUSH,    // amount: metres
    SK_EVENT_SET,     // amount: the variable's new value
    SK_EVENT_KIND_COUNT
} SkEventKind;

enum {
    SK_NOBODY = -1,
    SK_FIRST_PROP_TARGET = 1 << 17 // as targets, props are numbered from here, above all agents
};

typedef struct {
    SkEventKind kind;
    int32_t tick;
    int32_t agent, target; // numbers in the scenario, or SK_NOBODY
    float amount;
    int32_t subject; // counted from 1 among the rules' subjects; 0 for none
} SkEvent;

extern const char *const SK_EVENT_NAMES[SK_EVENT_KIND_COUNT];
