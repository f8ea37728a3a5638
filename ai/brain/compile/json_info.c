// What the builder records about each JSON value, and sorted indexes for lookups in large tables.
#include "ai/brain/compile/builder.h"

#include <search.h>
#include <stdlib.h>
#include <strings.h>

static int compare_marks(const void *a, const void *b) {
    const uintptr_t left = (uintptr_t)((const SkMark *)a)->json;
    const uintptr_t right = (uintptr_t)((const SkMark *)b)->json;
    return (left > right) - (left < right);
}

SkMark *sk_find_mark(const SkBuilder *builder, const cJSON *json) {
    const SkMark key = {.json = json};
    SkMark *const *found = tfind(&key, &builder->marks, compare_marks);
    return found ? *found : NULL;
}

SkMark *sk_mark(SkBuilder *builder, const cJSON *json) {
    SkMark *mark = sk_find_mark(builder, json);
    if (!mark) {
        mark = SK_NEW(&builder->scratch, SkMark, 1);
        mark->json = json;
        sk_allocated(tsearch(mark, &builder->marks, compare_marks));
    }
    return mark;
}

static void keep(void *mark) {
    (void)mark;
}

void sk_marks_end(SkBuilder *builder) {
    tdestroy(builder->marks, keep);
}

typedef struct {
    const char *name;
    const cJSON *node;
    int index;
} Entry;

static int compare_entries(const void *a, const void *b) {
    return strcasecmp(((const Entry *)a)->name, ((const Entry *)b)->name);
}

static const SkMark *index_of(SkBuilder *builder, const SkJson *table) {
    SkMark *mark = sk_mark(builder, table->node);
    if (!mark->entries) {
        mark->entry_count = (size_t)cJSON_GetArraySize(table->node);
        Entry *entries = SK_NEW(&builder->scratch, Entry, mark->entry_count);
        for (SkJson item = sk_json_first(table); item.node; item = sk_json_next(&item)) {
            entries[item.index] = (Entry){item.key, item.node, item.index};
        }
        qsort(entries, mark->entry_count, sizeof *entries, compare_entries);
        mark->entries = entries;
    }
    return mark;
}

SkJson sk_look_up(SkBuilder *builder, const SkJson *table, const char *name) {
    if (!cJSON_IsObject(table->node)) {
        return sk_json_get(table, name);
    }
    const SkMark *mark = index_of(builder, table);
    const Entry key = {.name = name, .index = -1};
    const Entry *entry =
        bsearch(&key, mark->entries, mark->entry_count, sizeof key, compare_entries);
    entry = entry ? entry : &key;
    return (SkJson){entry->node, table->file, table, entry->name, entry->index};
}

SkJson sk_item_by_name(SkBuilder *builder, const SkJson *table, int rank) {
    const Entry *entry = (const Entry *)index_of(builder, table)->entries + rank;
    return (SkJson){entry->node, table->file, table, entry->name, rank};
}
