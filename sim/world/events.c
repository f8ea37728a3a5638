// The names of the event kinds.
#include "sim/world/events.h"

const char *const SK_EVENT_NAMES[SK_EVENT_KIND_COUNT] = {
    "spawn",  "hit",    "miss",   "heal",    "supply", "death", "switch",  "survive", "open",
    "shut",   "take",   "drop",   "return",  "score",  "hold",  "release", "use",     "touch",
    "appear", "vanish", "expire", "trigger", "boost",  "push",  "set"};
