// Named expressions. A mention compiles to the very term that its text would, so it costs nothing
// in a game.
#pragma once

#include "sim/expr/compile/compiler.h"

enum {
    SK_MAX_DEFINITION_DEPTH = 16
};

// A definition's term where `it` is the candidate of a `for_each`.
typedef struct SkDefinitionInstance {
    const SkTerm *candidate;
    SkTerm *term;
    const struct SkDefinitionInstance *next;
} SkDefinitionInstance;

// Set the first two, and zero the rest.
typedef struct SkDefinition {
    SkJson source;    // its key is the name
    SkBinding *scope; // the names that it may use
    enum {
        SK_DEFINITION_UNREAD,
        SK_DEFINITION_OPEN,
        SK_DEFINITION_READ
    } state;
    SkTerm *term;                          // with a query's `it`; NULL if it has errors
    const SkDefinitionInstance *instances; // the latest first
    const struct SkDefinition *user;       // the one whose mention had it parsed
    int height;                            // the longest chain of definitions below it
} SkDefinition;

// Parses it, unless a mention already has. Call it for each before any other expression uses one.
void sk_parse_definition(SkCompiler *compiler, SkDefinition *definition);
