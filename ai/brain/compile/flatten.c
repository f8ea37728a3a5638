// Flattening: writes a brain and all that it uses as one canonical JSON document. Each used brain
// becomes a numbered subtree, written once however often it is used.
#include "ai/brain/compile/builder.h"

#include "sim/base/c_locale.h"

#include <ctype.h>
#include <search.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct {
    SkBuilder builder;
    cJSON *subtrees;
    int subtree_count;
    void *written;
} Flattener;

typedef struct {
    char *text;
    int number;
} Written;

static cJSON *copy(Flattener *flattener, const cJSON *json);

static int compare_written(const void *a, const void *b) {
    return strcmp(((const Written *)a)->text, ((const Written *)b)->text);
}

static void free_written(void *written) {
    cJSON_free(((Written *)written)->text);
}

static cJSON *hoist(Flattener *flattener, const cJSON *brain) {
    SkJsonInfo *info = sk_json_info(&flattener->builder, brain);
    char name[16];
    if (!info->flat_number) {
        cJSON *subtree = copy(flattener, brain);
        Written *fresh = SK_NEW(&flattener->builder.scratch, Written, 1);
        *fresh = (Written){sk_cjson_print(subtree), flattener->subtree_count + 1};
        Written *const *first = sk_allocated(tsearch(fresh, &flattener->written, compare_written));
        info->flat_number = (*first)->number;
        if (*first == fresh) {
            snprintf(name, sizeof name, "%d", ++flattener->subtree_count);
            cJSON_AddItemToObject(flattener->subtrees, name, subtree);
        } else {
            free_written(fresh);
            cJSON_Delete(subtree);
        }
    }
    snprintf(name, sizeof name, "%d", info->flat_number);
    return sk_allocated(cJSON_CreateString(name));
}

// Copies an object with its keys sorted. The language's own keys are put in lower case, and those
// that affect no decision are dropped.
static cJSON *copy_object(Flattener *flattener, const cJSON *json) {
    static const char *const dropped[] = {"note", "$schema", "subtrees"};
    const SkJsonInfo *object_info = sk_find_json_info(&flattener->builder, json);
    const bool is_record = object_info && object_info->is_record;
    const SkJson object = sk_json_root(json, "");
    cJSON *result = sk_allocated(cJSON_CreateObject());
    for (int rank = 0, count = cJSON_GetArraySize(json); rank < count; rank++) {
        const SkJson member = sk_item_by_name(&flattener->builder, &object, rank);
        if (is_record &&
            sk_find_row(member.key, dropped, SK_COUNT(dropped), sizeof *dropped) >= 0) {
            continue;
        }
        const SkJsonInfo *info = sk_find_json_info(&flattener->builder, member.node);
        cJSON *value = info && info->target     ? hoist(flattener, info->target)
                       : info && info->data_url ? sk_allocated(cJSON_CreateString(info->data_url))
                                                : copy(flattener, member.node);
        cJSON_AddItemToObject(result, member.key, value);
        for (char *c = value->string; is_record && *c; c++) {
            *c = (char)tolower((unsigned char)*c);
        }
    }
    return result;
}

static cJSON *copy(Flattener *flattener, const cJSON *json) {
    if (cJSON_IsObject(json)) {
        return copy_object(flattener, json);
    }
    cJSON *result = sk_allocated(cJSON_Duplicate(json, false));
    for (const cJSON *item = json->child; item; item = item->next) {
        cJSON_AddItemToArray(result, copy(flattener, item));
    }
    return result;
}

// A value of a typed parameter is written one way, so that `1` and `true` give one brain.
static cJSON *copy_setting(const SkOutline *outline, const cJSON *setting) {
    const int row = sk_find_row(setting->string, outline->parameters,
                                (size_t)outline->parameter_count, sizeof(SkParameter));
    const SkParameter *parameter = row < 0 ? NULL : &outline->parameters[row];
    return parameter && parameter->type != SK_NUMBER_PARAMETER
               ? sk_parameter_json(parameter, (double)parameter->value)
               : sk_allocated(cJSON_Duplicate(setting, true));
}

static void apply_settings(cJSON *brain, const SkOutline *outline, const cJSON *with) {
    cJSON *params = cJSON_GetObjectItem(brain, "params");
    for (const cJSON *setting = with ? with->child : NULL; setting; setting = setting->next) {
        cJSON *entry = cJSON_GetObjectItem(params, setting->string);
        cJSON *owner = cJSON_IsObject(entry) ? entry : params;
        char *key = sk_format("%s", owner == entry ? "value" : entry->string);
        cJSON_ReplaceItemInObject(owner, key, copy_setting(outline, setting));
        free(key);
    }
}

cJSON *sk_brain_flatten(const SkBrainDef *def, SkError *error) {
    SK_C_LOCALE_SCOPE;
    SkArena arena = {0};
    Flattener flattener = {.builder = {.notes_records = true},
                           .subtrees = sk_allocated(cJSON_CreateObject())};
    sk_build(&flattener.builder, def, &arena, error);
    cJSON *flat = flattener.builder.brain ? copy(&flattener, def->source.node) : NULL;
    if (flat) {
        apply_settings(flat, &flattener.builder.brain->outline, def->with.node);
    }
    if (flat && flattener.subtree_count > 0) {
        cJSON_AddItemToObject(flat, "subtrees", flattener.subtrees);
    } else {
        cJSON_Delete(flattener.subtrees);
    }
    tdestroy(flattener.written, free_written);
    sk_builder_end(&flattener.builder);
    sk_arena_free(&arena);
    return flat;
}
