// The tables of the keys that every node and every brain may have.
#pragma once

// The engine includes the public header through this one, and run/node.h defines SkNode.
#define SK_WHOLE_NODE
#include <skirmish/method.h>

extern const SkKey SK_NODE_KEYS[];  // of every node
extern const SkKey SK_BRAIN_KEYS[]; // of a brain's root besides
