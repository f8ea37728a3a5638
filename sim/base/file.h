// Reads a whole file, with a size limit and clear errors.
#pragma once

#include "sim/base/error.h"

enum {
    SK_MAX_FILE_BYTES = 64 * 1024 * 1024
};

// Tells `observer` of each file that these functions open from now on, on the reader's thread.
void sk_observe_reads(void (*observer)(int descriptor));
// The file's bytes and then a zero byte, or NULL. Release with free().
char *sk_read_bytes(const char *path, size_t *size, SkError *error);
// The file as a string without its byte-order mark, or NULL. Release with free().
char *sk_read_text(const char *path, SkError *error);
