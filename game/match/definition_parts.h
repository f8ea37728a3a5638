// An outline: a match's definition with references in place of the parts that other matches are
// likely to have too. Those are its brains and the larger members of its scenario, such as the map.
// A reference is {"$part":"0123456789abcdef"}, with the hash of the part's text.
#pragma once

#include "sim/base/interner.h"
#include "sim/base/json.h"

// Keeps a part's JSON text in `parts`, and gives a reference to it.
cJSON *sk_part_reference(SkInterner *parts, const char *text);
// The text that `node` refers to; NULL if it is no reference to one of `parts`.
const char *sk_part_text(SkInterner *parts, const cJSON *node);
// Moves a definition's parts to `parts`, and gives the text that is left. Release with free().
char *sk_outline_write(cJSON *definition, SkInterner *parts);

// The next reference in an outline's text, and its hash; NULL if there is none.
const char *sk_outline_next(const char *text, uint64_t *hash);
// A part's text, which need last only until the next call. NULL leaves the reference as it is.
typedef const char *SkPartFinder(void *context, uint64_t hash);
// The whole definition. Release with free().
char *sk_outline_fill(const char *outline, SkPartFinder *find, void *context);
