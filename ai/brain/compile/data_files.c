// Reads the binary files that a brain names, and embeds them for flattening.
#include "ai/brain/compile/data_files.h"

#include "sim/base/file.h"

#include <resolv.h>
#include <stdlib.h>

static const char SCHEME[] = "data:", PREFIX[] = "data:;base64,";

enum {
    MAX_DATA_BYTES = 8 << 20
};

const char *sk_data_url(const uint8_t *bytes, size_t size, SkArena *arena) {
    const size_t room = (size + 2) / 3 * 4 + 1;
    char *url = SK_NEW(arena, char, sizeof PREFIX + room);
    b64_ntop(bytes, size, stpcpy(url, PREFIX), room);
    return url;
}

const uint8_t *sk_data_url_bytes(const char *url, SkArena *arena, size_t *size) {
    if (strncmp(url, PREFIX, strlen(PREFIX)) != 0) {
        return NULL;
    }
    const size_t room = strlen(url) / 4 * 3;
    uint8_t *bytes = SK_NEW(arena, uint8_t, room);
    const int count = b64_pton(url + strlen(PREFIX), bytes, room);
    *size = count < 0 ? 0 : (size_t)count;
    return count < 0 ? NULL : bytes;
}

static bool read_named_file(SkBuilder *builder, const SkJson *name, SkDataFile *file) {
    const SkBrainLibrary *library = builder->def->library;
    SkError *error = builder->compiler.error;
    if (!library || !library->find_data) {
        return sk_json_reject(name, error, "no file can be read here; give a \"%s\" URL", PREFIX);
    }
    file->name = library->find_data(library->context, name, error);
    char *bytes = file->name ? sk_read_bytes(file->name, &file->size, error) : NULL;
    file->bytes = bytes ? sk_arena_copy(&builder->scratch, bytes, file->size + 1, 1) : NULL;
    free(bytes);
    return file->bytes;
}

bool sk_read_data_file(SkBuilder *builder, const SkJson *name, SkDataFile *file) {
    SkError *error = builder->compiler.error;
    const char *text = NULL;
    if (!sk_build_has_room(builder) || !sk_json_string(name, &text, error) || !text) {
        return false;
    }
    if (strncmp(text, SCHEME, strlen(SCHEME)) == 0) {
        file->name = sk_arena_format(&builder->scratch, "%s: %s", name->file, name->key);
        file->bytes = sk_data_url_bytes(text, &builder->scratch, &file->size);
        if (!file->bytes) {
            return sk_json_reject(name, error, "expected \"%s\" and then base64", PREFIX);
        }
    } else if (!read_named_file(builder, name, file)) {
        return false;
    }
    builder->compiler.work += file->size;
    return file->size <= MAX_DATA_BYTES ||
           sk_reject(error, "%s: larger than the limit of %d MB", file->name, MAX_DATA_BYTES >> 20);
}

void sk_embed_data_file(SkBuilder *builder, const SkJson *name, const uint8_t *bytes, size_t size) {
    if (builder->notes_records) {
        sk_json_info(builder, name->node)->data_url = sk_data_url(bytes, size, &builder->scratch);
    }
}
