// Agent types: reading, inheritance through `extends`, and writing.
#pragma once

#include "sim/load/scenario/traits.h"

typedef struct SkAgentType {
    const SkJson *at;
    const SkJson *extends; // a string, or NULL for `soldier`
    SkWatch *extends_watch;
    const struct SkAgentType *parent;
    SkTraits traits; // its own, and after sk_types_inherit() its ancestors' too
    int generation;  // 0 until it has inherited; 1 for `soldier`
    bool visiting;
} SkAgentType;

// `types` is a table of SkAgentType by lower-case name. A type already in it is updated.
void sk_read_types(SkReader *reader, const SkJson *at, SkNames *types);
void sk_types_inherit(SkReader *reader, const SkNames *types);
// The index of the type that this string names, or -1 after an error.
int sk_find_type(SkReader *reader, const SkNames *types, const SkJson *name);
// Marks its `extends`, and its ancestors', as having had an effect.
void sk_type_mark_used(const SkAgentType *type);
// Each type as it differs from `soldier`.
cJSON *sk_write_types(const SkReader *reader, const SkNames *types);
