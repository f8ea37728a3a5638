// The readers of each kind of rule field, and the loop that applies a table of them.
#include "sim/load/rules/fields.h"

#include "sim/base/math/ticks.h"
#include "sim/expr/expr.h"

#include <string.h>
#include <strings.h>

#define MAX_VALUE 1e6f

static const SkField *find_field(const SkField *fields, SkHint *hint) {
    for (; fields && fields->key.name; fields++) {
        if (strcmp(fields->key.name, hint->typed) == 0) {
            return fields;
        }
        sk_hint_offer(hint, fields->key.name);
    }
    return NULL;
}

void sk_read_fields(SkRulesReader *rules, const SkLayered *object, const SkField *fields,
                    const SkField *more, void *out) {
    if (!object->members.count) {
        sk_json_object(object->at, rules->reader->error);
    }
    for (int index = 0; index < object->members.count; index++) {
        const SkLayered *value = object->members.items[index].value;
        SkHint hint = {.typed = object->members.items[index].name};
        const SkField *field = find_field(more, &hint);
        field = field ? field : find_field(fields, &hint);
        if (!field) {
            sk_reject_key(rules->reader, value->at, &hint);
        } else if (field->read) {
            field->read(rules, value, (char *)out + field->offset);
        }
    }
}

void sk_field_amount(SkRulesReader *rules, const SkLayered *value, void *field) {
    sk_json_float(value->at, 0, MAX_VALUE, field, rules->reader->error);
}

void sk_field_whole(SkRulesReader *rules, const SkLayered *value, void *field) {
    int count = 0;
    sk_field_count(rules, value, &count);
    *(float *)field = (float)count;
}

void sk_field_fraction(SkRulesReader *rules, const SkLayered *value, void *field) {
    sk_json_float(value->at, 0, 1, field, rules->reader->error);
}

void sk_field_number(SkRulesReader *rules, const SkLayered *value, void *field) {
    if (cJSON_IsBool(value->at->node)) {
        *(float *)field = (float)cJSON_IsTrue(value->at->node);
    } else {
        sk_json_float(value->at, -MAX_VALUE, MAX_VALUE, field, rules->reader->error);
    }
}

void sk_field_metres(SkRulesReader *rules, const SkLayered *value, void *field) {
    sk_json_float(value->at, 0, 2 * SK_MAX_GRID_SIDE, field, rules->reader->error);
}

void sk_field_ticks(SkRulesReader *rules, const SkLayered *value, void *field) {
    sk_read_duration(rules->reader, value->at, field);
}

void sk_field_positive_ticks(SkRulesReader *rules, const SkLayered *value, void *field) {
    sk_read_positive_duration(rules->reader, value->at, field);
}

void sk_field_count(SkRulesReader *rules, const SkLayered *value, void *field) {
    sk_json_int(value->at, 0, (int)MAX_VALUE, field, rules->reader->error);
}

void sk_field_squad(SkRulesReader *rules, const SkLayered *value, void *field) {
    sk_read_side(rules->reader, value->at, field);
}

void sk_field_bool(SkRulesReader *rules, const SkLayered *value, void *field) {
    sk_json_bool(value->at, field, rules->reader->error);
}

void sk_field_point(SkRulesReader *rules, const SkLayered *value, void *field) {
    if (sk_read_point(rules->reader, value->at, field)) {
        sk_spec_check_point(rules->reader, rules->spec, value->at, *(SkVec2 *)field);
    }
}

void sk_field_name(SkRulesReader *rules, const SkLayered *value, void *field) {
    const char *name = NULL;
    if (sk_read_name(rules->reader, value->at, &name)) {
        *(const char **)field = sk_arena_text(rules->arena, name);
    }
}

void sk_field_tag(SkRulesReader *rules, const SkLayered *value, void *field) {
    const char *name = NULL;
    if (sk_json_string(value->at, &name, rules->reader->error)) {
        *(int32_t *)field = sk_find_named(rules->reader, value->at, "tag", name, rules->tags);
    }
}

// One tag needs no list around it.
void sk_field_filter(SkRulesReader *rules, const SkLayered *value, void *field) {
    static const char NOT[] = "not ";
    const bool is_list = cJSON_IsArray(value->at->node);
    const int count = is_list ? value->items.count : 1;
    int32_t *tags = SK_NEW(rules->arena, int32_t, count);
    for (int index = 0; index < count; index++) {
        const SkJson *at = is_list ? sk_item(value, index)->at : value->at;
        const char *name = NULL;
        if (sk_json_string(at, &name, rules->reader->error)) {
            const bool negated = strncasecmp(name, NOT, strlen(NOT)) == 0;
            const int tag = sk_find_named(rules->reader, at, "tag",
                                          negated ? name + strlen(NOT) : name, rules->tags);
            tags[index] = negated ? ~tag : tag;
        }
    }
    *(SkFilter *)field = (SkFilter){tags, count};
}

void sk_field_condition(SkRulesReader *rules, const SkLayered *value, void *field) {
    *(const SkExpr **)field =
        sk_expr_compile(value->at, rules->vocabulary, rules->arena, rules->reader->error);
}
