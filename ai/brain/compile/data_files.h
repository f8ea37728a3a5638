// Binary files that a brain names, such as a network's weights. A flattened brain holds them as
// `data:` URLs, so they are part of its identity and are stored with it.
#pragma once

#include "ai/brain/compile/builder.h"

typedef struct {
    const char *name; // for messages
    const uint8_t *bytes;
    size_t size;
} SkDataFile;

// Reads the file or the `data:` URL that this string gives. It lasts as long as the builder.
bool sk_read_data_file(SkBuilder *builder, const SkJson *name, SkDataFile *file);
// Has the flattened brain hold these bytes in place of the name.
void sk_embed_data_file(SkBuilder *builder, const SkJson *name, const uint8_t *bytes, size_t size);

const char *sk_data_url(const uint8_t *bytes, size_t size, SkArena *arena);
// NULL if the text is no valid `data:` URL of ours.
const uint8_t *sk_data_url_bytes(const char *url, SkArena *arena, size_t *size);
