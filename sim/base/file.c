// Reads a file into memory.
#include "sim/base/file.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    PIECE_BYTES = 64 * 1024
};

static const char BYTE_ORDER_MARK[] = "\xEF\xBB\xBF";

static void (*read_observer)(int descriptor);

void sk_observe_reads(void (*observer)(int descriptor)) {
    read_observer = observer;
}

// In pieces, as a pipe has no size to ask for. Stops once past the limit.
static char *read_bytes(FILE *file, size_t *size) {
    char *bytes = NULL;
    size_t capacity = 0;
    for (size_t got = PIECE_BYTES; got == PIECE_BYTES && *size <= SK_MAX_FILE_BYTES; *size += got) {
        bytes = sk_reserve(bytes, &capacity, *size + PIECE_BYTES + 1, 1);
        got = fread(bytes + *size, 1, PIECE_BYTES, file);
    }
    return bytes;
}

char *sk_read_bytes(const char *path, size_t *size, SkError *error) {
    FILE *file = fopen(path, "rb");
    if (!file) {
        sk_reject(error, "%s: cannot open: %s", path, strerror(errno));
        return NULL;
    }
    if (read_observer) {
        read_observer(fileno(file));
    }
    *size = 0;
    char *bytes = read_bytes(file, size);
    const int cause = ferror(file) ? errno : 0;
    fclose(file);
    if (cause) {
        sk_reject(error, "%s: cannot read: %s", path, strerror(cause));
    } else if (*size > SK_MAX_FILE_BYTES) {
        sk_reject(error, "%s: larger than the limit of %d MB", path, SK_MAX_FILE_BYTES >> 20);
    } else {
        bytes[*size] = 0;
        return bytes;
    }
    free(bytes);
    return NULL;
}

char *sk_read_text(const char *path, SkError *error) {
    size_t size;
    char *text = sk_read_bytes(path, &size, error);
    if (!text) {
        return NULL;
    }
    if (memchr(text, 0, size)) {
        sk_reject(error, "%s: holds zero bytes, as UTF-16 and binary files do; save it as UTF-8",
                  path);
        free(text);
        return NULL;
    }
    const size_t mark = strlen(BYTE_ORDER_MARK);
    return strncmp(text, BYTE_ORDER_MARK, mark) ? text
                                                : memmove(text, text + mark, size + 1 - mark);
}
