// Reads a whole text file, with a size limit and clear errors.
#pragma once

#include "sim/base/error.h"

enum {
    SK_MAX_FILE_BYTES = 64 * 1024 * 1024
};

// Tells `observer` of each file that sk_read_text() opens from now on, on the reader's thread.
void sk_observe_reads(void (*observer)(int descriptor));
// The file as a string without its byte-order mark, or NULL. Release with free().
char *sk_read_text(const char *path, SkError *error);
