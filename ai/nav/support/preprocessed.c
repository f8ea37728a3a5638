// Allocates, packs, unpacks and frees a pathfinder's preprocessed tables.
#include "ai/nav/support/preprocessed.h"

#include "sim/base/memory.h"

#include <stdlib.h>
#include <string.h>

void *sk_tables_root(SkTables *tables, size_t bytes) {
    tables->root_bytes = bytes;
    return tables->root = sk_alloc(1, bytes);
}

void sk_tables_keep(SkTables *tables, const void *member, size_t bytes) {
    if (tables->count == SK_MAX_TABLES) {
        abort();
    }
    tables->arrays[tables->count++] =
        (SkTable){(size_t)((const char *)member - (const char *)tables->root), bytes};
}

static void *array_at(const SkTables *tables, size_t index) {
    void *array = NULL;
    memcpy(&array, (const char *)tables->root + tables->arrays[index].member, sizeof array);
    return array;
}

size_t sk_tables_bytes(const SkTables *tables) {
    size_t bytes = tables->root_bytes;
    for (size_t i = 0; i < tables->count; i++) {
        bytes += tables->arrays[i].bytes;
    }
    return bytes;
}

char *sk_tables_pack(const SkTables *tables) {
    char *packed = sk_alloc(sk_tables_bytes(tables), 1);
    if (!tables->root) {
        return packed;
    }
    char *end = mempcpy(packed, tables->root, tables->root_bytes);
    for (size_t i = 0; i < tables->count; i++) {
        memset(packed + tables->arrays[i].member, 0, sizeof(void *));
        if (tables->arrays[i].bytes) {
            end = mempcpy(end, array_at(tables, i), tables->arrays[i].bytes);
        }
    }
    return packed;
}

static void *take(const char **packed, size_t bytes) {
    void *copy = memcpy(sk_alloc(bytes, 1), *packed, bytes);
    *packed += bytes;
    return copy;
}

void sk_tables_unpack(SkTables *tables, const char *packed) {
    tables->root = take(&packed, tables->root_bytes);
    for (size_t i = 0; i < tables->count; i++) {
        const void *array = take(&packed, tables->arrays[i].bytes);
        memcpy((char *)tables->root + tables->arrays[i].member, &array, sizeof array);
    }
}

void sk_tables_free(SkTables *tables) {
    for (size_t i = 0; i < tables->count; i++) {
        free(array_at(tables, i));
    }
    free(tables->root);
    *tables = (SkTables){0};
}
