// Field readers: check the keys of a brain's JSON, and read its numbers, lists and expressions.
#include "ai/brain/compile/builder.h"

#include <strings.h>

const SkKey *sk_find_key(const SkKey *keys, const char *name) {
    for (const SkKey *key = keys; key && key->name; key++) {
        if (strcasecmp(name, key->name) == 0) {
            return key;
        }
    }
    return NULL;
}

static void reject_key(SkBuilder *builder, const SkJson *member, const SkKey *const *lists) {
    SkHint hint = {.typed = member->key};
    for (const SkKey *const *list = lists; *list; list++) {
        for (const SkKey *key = *list; key->name; key++) {
            sk_hint_offer(&hint, key->name);
        }
    }
    sk_hint_offer(&hint, "note");
    sk_build_error(builder, member, "unknown key%s",
                   sk_find_key(SK_BRAIN_KEYS, member->key)
                       ? " here; it belongs at the top of the brain"
                       : sk_hint_text(&hint));
}

static bool has_value(SkBuilder *builder, const SkJson *source, const SkKey *key, bool all_known) {
    const SkJson value = sk_json_get(source, key->name);
    const bool of_items = key->shape & (SK_KEY_LIST | SK_KEY_TABLE) &&
                          (cJSON_IsArray(value.node) || cJSON_IsObject(value.node));
    if (of_items && !value.node->child) {
        sk_build_error(builder, &value, "is empty; add at least one");
        return false;
    }
    // An unknown key is most likely this one, misspelt.
    if (!value.node && all_known) {
        sk_build_error(builder, &value, "missing; add this key: %s", key->meaning);
    }
    return value.node;
}

bool sk_check_keys(SkBuilder *builder, const SkJson *source, const SkKey *const *lists) {
    if (builder->notes_records) {
        sk_json_info(builder, source->node)->is_record = true;
    }
    bool all_known = true, complete = true;
    for (SkJson member = sk_json_first(source); member.node && !sk_build_gave_up(builder);
         member = sk_json_next(&member)) {
        bool known = strcasecmp(member.key, "note") == 0;
        for (const SkKey *const *list = lists; *list && !known; list++) {
            known = sk_find_key(*list, member.key);
        }
        if (!known) {
            reject_key(builder, &member, lists);
        }
        all_known &= known;
    }
    for (const SkKey *const *list = lists; *list; list++) {
        for (const SkKey *key = *list; key->name; key++) {
            complete &=
                !(key->shape & SK_KEY_REQUIRED) || has_value(builder, source, key, all_known);
        }
    }
    return complete;
}

bool sk_read_record(SkBuilder *builder, const SkJson *source, const SkKey *keys) {
    const SkKey *const lists[] = {keys, NULL};
    return sk_build_has_room(builder) && source->node &&
           sk_json_object(source, builder->compiler.error) && sk_check_keys(builder, source, lists);
}

static SkJson field(const SkJson *source, const char *key) {
    return key ? sk_json_get(source, key) : *source;
}

static SkJson read_items(SkBuilder *builder, SkJson items, bool well_formed, int most, int *count) {
    *count = items.node && well_formed ? cJSON_GetArraySize(items.node) : 0;
    builder->compiler.work += (size_t)*count * sizeof(cJSON);
    if (*count > most) {
        sk_build_error(builder, &items, "has %d items, and the limit is %d", *count, most);
        *count = 0;
    }
    items.node = *count ? items.node : NULL;
    return items;
}

SkJson sk_read_list(SkBuilder *builder, const SkJson *source, const char *key, int most,
                    int *count) {
    const SkJson list = field(source, key);
    return read_items(builder, list, sk_json_array(&list, builder->compiler.error), most, count);
}

SkJson sk_read_table(SkBuilder *builder, const SkJson *source, const char *key, int most,
                     int *count) {
    const SkJson table = field(source, key);
    return read_items(builder, table, sk_json_object(&table, builder->compiler.error), most, count);
}

SkTerm *sk_read_term(SkBuilder *builder, const SkJson *source, SkType type) {
    return sk_build_has_room(builder) ? sk_parse(&builder->compiler, source, type) : NULL;
}

SkTerm *sk_read_operand(SkBuilder *builder, const SkJson *source, const char *key, float fallback) {
    const SkJson at = field(source, key);
    SkTerm *term = at.node ? sk_read_term(builder, &at, SK_NUMBER) : NULL;
    return term ? term : sk_make_number(&builder->compiler, fallback);
}

float sk_read_number(SkBuilder *builder, const SkJson *source, const char *key, float low,
                     float high, float fallback) {
    const SkJson at = field(source, key);
    const SkTerm *term = at.node ? sk_read_term(builder, &at, SK_NUMBER) : NULL;
    if (!term) {
        return fallback;
    }
    if (term->form != SK_CONSTANT) {
        sk_build_error(builder, &at,
                       "this must be known before the game; use only numbers and parameters");
        return fallback;
    }
    const float number = term->value.number;
    if (!(number >= low && number <= high)) {
        sk_build_error(builder, &at, "%g is out of range; use %g to %g", (double)number,
                       (double)low, (double)high);
        return fallback;
    }
    return number;
}

int sk_read_count(SkBuilder *builder, const SkJson *source, const char *key, int low, int high,
                  int fallback) {
    const SkJson at = field(source, key);
    const float number = sk_read_number(builder, &at, NULL, (float)low, (float)high, NAN);
    // A parameter that is being tuned takes values in between, so only plain numbers must be whole.
    if (cJSON_IsNumber(at.node) && number > floorf(number)) {
        sk_build_error(builder, &at, "expected a whole number");
    }
    return isnan(number) ? fallback : (int)floorf(number + 0.5f);
}

int32_t sk_read_ticks(SkBuilder *builder, const SkJson *source, const char *key, int32_t fallback) {
    const float seconds = sk_read_number(builder, source, key, 0, 1e6f, NAN);
    return isnan(seconds) ? fallback : sk_ticks(seconds);
}

bool sk_read_flag(SkBuilder *builder, const SkJson *source, const char *key, bool fallback) {
    const SkJson at = field(source, key);
    sk_json_bool(&at, &fallback, builder->compiler.error);
    return fallback;
}

int sk_read_choice(SkBuilder *builder, const SkJson *source, const char *key,
                   const SkKey *choices) {
    const SkJson at = field(source, key);
    size_t count = 0;
    while (choices[count].name) {
        count++;
    }
    int row = 0;
    sk_json_choice(&at, "choice", choices, count, sizeof *choices, &row, builder->compiler.error);
    return row;
}

const char *sk_source_text(SkBuilder *builder, const SkJson *source) {
    SkArena *arena = builder->compiler.arena;
    if (cJSON_IsString(source->node)) {
        return sk_arena_format(arena, "%.*s", SK_MAX_EXPRESSION_LENGTH, source->node->valuestring);
    }
    return cJSON_IsNumber(source->node) ? sk_arena_format(arena, "%g", source->node->valuedouble)
           : cJSON_IsTrue(source->node) ? "true"
                                        : "false";
}

SkExpr sk_value_expr(SkBuilder *builder, SkTerm *term, const char *text, const char *label) {
    sk_finish_value(&builder->compiler, term);
    return (SkExpr){.term = term,
                    .text = text,
                    .label = label,
                    .owner = builder->open[builder->depth].id,
                    .names = builder->compiler.names};
}

SkExpr sk_read_score(SkBuilder *builder, const SkJson *source, const char *key, float fallback) {
    const SkJson at = field(source, key);
    SkTerm *term = at.node ? sk_read_term(builder, &at, SK_NUMBER) : NULL;
    const char *text = term ? sk_source_text(builder, &at)
                            : sk_arena_format(builder->compiler.arena, "%g", (double)fallback);
    term = term ? term : sk_make_number(&builder->compiler, fallback);
    return sk_value_expr(builder, term, text, key ? key : "value");
}

SkExpr sk_read_condition(SkBuilder *builder, const SkJson *source, const char *key) {
    const SkJson at = field(source, key);
    SkTerm *term = at.node ? sk_read_term(builder, &at, SK_NUMBER) : NULL;
    if (!term) {
        return (SkExpr){0};
    }
    return (SkExpr){sk_finish_condition(&builder->compiler, term),
                    term,
                    sk_source_text(builder, &at),
                    key ? key : "if",
                    builder->open[builder->depth].id,
                    builder->compiler.names};
}

bool sk_is_always(const SkExpr *condition, bool truth) {
    const SkTerm *term = condition->term;
    if (!term || term->form != SK_CONSTANT) {
        return !term ? truth : !truth && term->impossible;
    }
    return !(term->traits & SK_TUNABLE) && sk_is_truthy(term->value.number) == truth;
}

bool sk_is_never_above(const SkExpr *score, float limit) {
    return !(score->term->traits & SK_TUNABLE) && sk_bounds(score->term).high <= limit;
}

const char *sk_hint_among(SkBuilder *builder, const SkJson *table, const char *typed) {
    SkHint hint = {.typed = typed};
    for (SkJson item = sk_json_first(table); item.node && item.key; item = sk_json_next(&item)) {
        sk_hint_offer(&hint, item.key);
    }
    return sk_arena_text(&builder->scratch, sk_hint_text(&hint));
}

int sk_read_reference(SkBuilder *builder, const SkJson *name, const SkJson *table,
                      const char *what) {
    const char *text = NULL;
    if (sk_build_gave_up(builder) || !sk_json_string(name, &text, builder->compiler.error) ||
        !text) {
        return -1;
    }
    const SkJson found = sk_table_get(builder, table, text);
    if (found.node) {
        return found.index;
    }
    sk_build_error(builder, name, "no %s \"%s\"%s", what, text,
                   sk_hint_among(builder, table, text));
    return -1;
}

SkBinding *sk_bind(SkBuilder *builder, const char *name, SkTerm *term) {
    SkBinding *binding = SK_NEW(&builder->scratch, SkBinding, 1);
    *binding = (SkBinding){.name = name, .term = term, .outer = builder->compiler.bindings};
    builder->compiler.bindings = binding;
    builder->compiler.work += sizeof *binding;
    return binding;
}

bool sk_check_name(SkBuilder *builder, const SkJson *at, const char *name) {
    if (!sk_is_name(name)) {
        sk_build_error(builder, at,
                       "expressions can't use this name; write up to %d letters, digits and _, "
                       "starting with a letter",
                       SK_MAX_NAME_LENGTH);
        return false;
    }
    return true;
}
