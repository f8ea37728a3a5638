// Messages for users. Each names the file, the place and the fix.
#pragma once

#include "sim/base/memory.h"

#include <stdbool.h>
#include <stddef.h>

// The values are the program's exit statuses.
typedef enum {
    SK_OK = 0,
    SK_FAILED = 1,
    SK_BAD_INPUT = 2
} SkErrorKind;

// Collects messages, one a line, until `text` is full, which its last line then says. A zeroed
// SkError holds none.
typedef struct {
    SkErrorKind kind; // of the first message
    int count;
    char text[4096];
} SkError;

// Both add a message and return false, for `return sk_reject(...)`.
bool sk_reject(SkError *error, const char *format, ...) SK_PRINTF(2, 3); // bad input or usage
bool sk_fail(SkError *error, const char *format, ...) SK_PRINTF(2, 3);   // failed while running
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
