// Unknown names: collects what expressions use and their host lacks, so that errors name each once.
#pragma once

#include "sim/base/name_table.h"
#include "sim/expr/compile/compiler.h"

typedef enum {
    SK_MISSING_CALLBACK, // a function of the host's, such as `recall`
    SK_MISSING_NAME,     // a sense, a tag or an ability
    SK_MISSING_MEMBER,
    SK_MISSING_ACTION,
    SK_MISSING_KINDS
} SkMissingKind;

// A zeroed one is empty.
typedef struct SkMissing {
    SkNames names[SK_MISSING_KINDS];
    int explained[SK_MISSING_KINDS]; // how many of them, from the first, have their own error
    bool brief;                      // no more get one, so that there is room to list the rest
    int uses;                        // with repeats
    SkArena arena;
} SkMissing;

// Whether the caller is to report it here and now, as always in a compiler without `missing`.
bool sk_note_missing(SkCompiler *compiler, SkMissingKind kind, const char *name);
// Lists those that have no error of their own, and releases the memory.
void sk_end_missing(SkMissing *missing, const SkJson *source, SkError *error);
