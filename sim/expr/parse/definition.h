// Named expressions. A mention compiles to the very term that its text would, so it costs nothing
// in a game.
#pragma once

#include "sim/expr/compile/compiler.h"

enum {
    SK_MAX_DEFINITIONS = 256, // in one brain
    SK_MAX_DEFINITION_DEPTH = 16
};

// Set the first four, and zero the rest.
typedef struct SkDefinition {
    const char *name;
    SkJson source;
    bool tunable;     // it is one of a parameter's choices
    SkBinding *scope; // the names that it may use
    enum {
        SK_DEFINITION_UNREAD,
        SK_DEFINITION_OPEN,
        SK_DEFINITION_READ
    } state;
    SkTerm *term;                    // with a query's `it`; NULL if it has errors
    const SkTerm *candidate;         // of the last `for_each` under which it was mentioned
    SkTerm *candidate_term;          // with that for `it`
    const struct SkDefinition *user; // the one whose mention had it parsed
    int height;                      // the longest chain of definitions below it
} SkDefinition;

// Parses it, unless a mention already has. Call it for each before any other expression uses one.
void sk_parse_definition(SkCompiler *compiler, SkDefinition *definition);
