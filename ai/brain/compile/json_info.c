// What the builder records about each JSON value, and sorted indexes for lookups in large tables.
#include "ai/brain/compile/builder.h"

#include <search.h>
#include <stdlib.h>
#include <strings.h>

static int compare_infos(const void *a, const void *b) {
    const uintptr_t left = (uintptr_t)((const SkJsonInfo *)a)->json;
    const uintptr_t right = (uintptr_t)((const SkJsonInfo *)b)->json;
    return (left > right) - (left < right);
}

SkJsonInfo *sk_find_json_info(const SkBuilder *builder, const cJSON *json) {
    const SkJsonInfo key = {.json = json};
    SkJsonInfo *const *found = tfind(&key, &builder->json_infos, compare_infos);
    return found ? *found : NULL;
}

SkJsonInfo *sk_json_info(SkBuilder *builder, const cJSON *json) {
    SkJsonInfo *info = sk_find_json_info(builder, json);
    if (!info) {
        info = SK_NEW(&builder->scratch, SkJsonInfo, 1);
        info->json = json;
        sk_allocated(tsearch(info, &builder->json_infos, compare_infos));
    }
    return info;
}

static void free_nothing(void *info) {
    (void)info;
}

void sk_free_json_infos(SkBuilder *builder) {
    tdestroy(builder->json_infos, free_nothing);
}

typedef struct {
    const char *name;
    const cJSON *node;
    int index;
} Entry;

static int compare_entries(const void *a, const void *b) {
    return strcasecmp(((const Entry *)a)->name, ((const Entry *)b)->name);
}

static const SkJsonInfo *index_of(SkBuilder *builder, const SkJson *table) {
    SkJsonInfo *info = sk_json_info(builder, table->node);
    if (!info->entries) {
        info->entry_count = (size_t)cJSON_GetArraySize(table->node);
        Entry *entries = SK_NEW(&builder->scratch, Entry, info->entry_count);
        for (SkJson item = sk_json_first(table); item.node; item = sk_json_next(&item)) {
            entries[item.index] = (Entry){item.key, item.node, item.index};
        }
        qsort(entries, info->entry_count, sizeof *entries, compare_entries);
        info->entries = entries;
    }
    return info;
}

SkJson sk_table_get(SkBuilder *builder, const SkJson *table, const char *name) {
    if (!cJSON_IsObject(table->node)) {
        return sk_json_get(table, name);
    }
    const SkJsonInfo *info = index_of(builder, table);
    const Entry key = {.name = name, .index = -1};
    const Entry *entry =
        bsearch(&key, info->entries, info->entry_count, sizeof key, compare_entries);
    entry = entry ? entry : &key;
    return (SkJson){entry->node, table->file, table, entry->name, entry->index};
}

SkJson sk_item_by_name(SkBuilder *builder, const SkJson *table, int rank) {
    const Entry *entry = (const Entry *)index_of(builder, table)->entries + rank;
    return (SkJson){entry->node, table->file, table, entry->name, rank};
}
