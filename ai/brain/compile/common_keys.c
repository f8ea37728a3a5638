// Tables of the JSON keys that belong to no method: those of every node, and of a brain's root.
#include "ai/brain/compile/builder.h"

const SkKey SK_NODE_KEYS[] = {
    {"if", SK_KEY_EXPRESSION,
     "tested on every tick that reaches the node; when false, the node is halted and fails. Alone, "
     "it is a condition, which succeeds when true",
     NULL},
    {"hold", SK_KEY_NUMBER, "seconds for which the node stays chosen once started, unless it ends",
     NULL},
    {"priority", SK_KEY_NUMBER,
     "of its actions, when several want the body; by default its parent's, and 0 at the root",
     NULL},
    {"name", SK_KEY_TEXT, "stands for the node in logs and graphs", NULL},
    {0},
};

const SkKey SK_PARAMETER_TYPES[] = {
    [SK_NUMBER_PARAMETER] = {"number", SK_KEY_TEXT, "any number or expression; the default", NULL},
    [SK_WHOLE_PARAMETER] = {"whole", SK_KEY_TEXT, "a whole number", NULL},
    [SK_SWITCH_PARAMETER] = {"switch", SK_KEY_TEXT, "true or false", NULL},
    {0},
};

const SkKey SK_PARAMETER_KEYS[] = {
    {"value", SK_KEY_EXPRESSION | SK_KEY_REQUIRED,
     "its default: a number, or an expression that is read wherever the parameter stands", NULL},
    {"range", SK_KEY_NUMBER | SK_KEY_LIST, "[least, most]: what it may be set or tuned to", NULL},
    {"type", SK_KEY_CHOICE, "what kind of value it takes", SK_PARAMETER_TYPES},
    {"choices", SK_KEY_EXPRESSION | SK_KEY_LIST,
     "the only values that it takes: numbers or expressions, which may use the brain's names",
     NULL},
    {0},
};

const SkKey SK_BRAIN_KEYS[] = {
    {"params", SK_KEY_RECORD | SK_KEY_TABLE | SK_KEY_OR_SHORT,
     "parameters, for a lineup or a `use` to set; a lone value is one without a range",
     SK_PARAMETER_KEYS},
    {"define", SK_KEY_EXPRESSION | SK_KEY_TABLE,
     "named expressions, read wherever the name stands; they may use parameters, variables, each "
     "other, `it` and `place`",
     NULL},
    {"variables", SK_KEY_EXPRESSION | SK_KEY_TABLE,
     "the agent's own memory, with starting values: a number, or \"nothing\" for one that holds a "
     "thing",
     NULL},
    {"squad_variables", SK_KEY_EXPRESSION | SK_KEY_TABLE,
     "the same, but a write shows on the next tick, to the writer and to allies in its radio range",
     NULL},
    {"messages", SK_KEY_NUMBER | SK_KEY_TABLE,
     "messages, each with the seconds for which it lasts; its name is then the thing that it was "
     "about",
     NULL},
    {"subtrees", SK_KEY_BRAIN | SK_KEY_TABLE, "brains that this file can `use` by name", NULL},
    {"think", SK_KEY_RECORD | SK_KEY_OR_SHORT,
     "when to decide, if not on every tick; a lone number is `every`", SK_THINK_KEYS},
    {"$schema", SK_KEY_TEXT, "for editors", NULL},
    {0},
};
