// A pathfinder's preprocessed tables: one root struct, and the arrays that its members point to.
// Because the arrays are listed here, any pathfinder's tables are measured, saved and freed alike.
#pragma once

#include <stddef.h>

enum {
    SK_MAX_TABLES = 24
};

typedef struct {
    size_t member; // the offset of the pointer in the root
    size_t bytes;
} SkTable;

// A zeroed value holds nothing.
typedef struct {
    void *root;
    size_t root_bytes, count;
    SkTable arrays[SK_MAX_TABLES];
} SkTables;

void *sk_tables_root(SkTables *tables, size_t bytes) __attribute__((returns_nonnull));
// Takes over an array that a member of the root points to; it will be released with free().
void sk_tables_keep(SkTables *tables, const void *member, size_t bytes);
size_t sk_tables_bytes(const SkTables *tables);
// The root, without its pointers, and then the arrays, in one block; release with free().
char *sk_tables_pack(const SkTables *tables) __attribute__((returns_nonnull));
// Gives their memory to tables that have only their sizes.
void sk_tables_unpack(SkTables *tables, const char *packed);
void sk_tables_free(SkTables *tables);

#define SK_KEEP(tables, member, count)                                                             \
    sk_tables_keep(tables, &(member), (size_t)(count) * sizeof *(member))
// Points a member of the root to a new zeroed array.
#define SK_TABLE(tables, member, count)                                                            \
    ((member) = sk_alloc((size_t)(count), sizeof *(member)), SK_KEEP(tables, member, count))
