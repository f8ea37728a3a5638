// Messages for users. Each names the file, the place and the fix.
#pragma once

#include "sim/base/memory.h"

#include <stdbool.h>
#include <stddef.h>

// An SkError says that there are more in place of this message, and readers and compilers stop.
enum {
    SK_MAX_MESSAGES = 50
};

// As sk_reject(), for a failure while running.
bool sk_fail(SkError *error, const char *format, ...) SK_PRINTF(2, 3);
// Adds the other's messages, each different one once.
void sk_error_append(SkError *error, const SkError *other);

// Finds the fix for an unknown name: start with {.typed = name}, offer every valid name, and
// end the message with sk_hint_text().
typedef struct {
    const char *typed;
    const char *closest;
    size_t distance, offered;
    char choices[160], text[200];
} SkHint;

void sk_hint_offer(SkHint *hint, const char *name);
// Offers the name that each row of a table starts with.
void sk_hint_offer_rows(SkHint *hint, const void *rows, size_t count, size_t row_size);
// `; did you mean "soldier"?`, or `; use one of: a, b, c`, or nothing.
const char *sk_hint_text(SkHint *hint);

// The index of the row that starts with this name, in any letter case, or -1.
int sk_find_row(const char *name, const void *rows, size_t count, size_t row_size);
