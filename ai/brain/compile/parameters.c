// A brain's `params`: numbers, whole numbers, switches and choices, and the values they are set to.
#include "ai/brain/compile/builder.h"
#include "ai/brain/methods/blackboard.h"
#include "sim/base/c_locale.h"
#include "sim/expr/parse/definition.h"
#include "sim/expr/parse/tokens.h"

#include <strings.h>

enum {
    MAX_CHOICES = 32
};

const char *sk_parameter_text(const SkParameter *parameter, double value, SkArena *arena) {
    return parameter->type == SK_CHOICE_PARAMETER   ? parameter->choices[(int)value]
           : parameter->type != SK_SWITCH_PARAMETER ? sk_arena_format(arena, "%.12g", value)
           : value != 0                             ? "true"
                                                    : "false";
}

cJSON *sk_parameter_json(const SkParameter *parameter, double value) {
    SkArena arena = {0};
    const char *text = sk_parameter_text(parameter, value, &arena);
    cJSON *json = sk_json_try_parse(text);
    json = json ? json : sk_allocated(cJSON_CreateString(text));
    sk_arena_free(&arena);
    return json;
}

static void read_range(SkBuilder *builder, const SkJson *entry, SkParameter *parameter) {
    const SkJson range = sk_json_get(entry, "range");
    if (!range.node) {
        return;
    }
    if (cJSON_IsArray(range.node) && cJSON_GetArraySize(range.node) == 2) {
        const SkJson low = sk_json_first(&range), high = sk_json_next(&low);
        SkError *error = builder->compiler.error;
        parameter->has_range = sk_json_float(&low, -1e30f, 1e30f, &parameter->low, error) &&
                               sk_json_float(&high, parameter->low, 1e30f, &parameter->high, error);
        return;
    }
    sk_build_error(builder, &range, "expected [least, most]");
}

static bool is_whole(float number) {
    return isfinite(number) && truncf(number) == number;
}

// Reads `type` and `range`.
static SkParameter read_limits(SkBuilder *builder, const SkJson *entry) {
    SkParameter parameter = {
        .type = (SkParameterType)sk_read_choice(builder, entry, "type", SK_PARAMETER_TYPES)};
    const SkJson range = sk_json_get(entry, "range");
    if (parameter.type == SK_SWITCH_PARAMETER) {
        if (range.node) {
            sk_build_error(builder, &range, "a switch has no range; remove this key");
        }
        return (SkParameter){.type = parameter.type, .has_range = true, .high = 1};
    }
    read_range(builder, entry, &parameter);
    if (parameter.type == SK_WHOLE_PARAMETER &&
        !(is_whole(parameter.low) && is_whole(parameter.high))) {
        sk_build_error(builder, &range, "expected whole numbers");
    }
    return parameter;
}

static void check_value(SkBuilder *builder, const SkJson *at, const char *name,
                        const SkParameter *parameter) {
    const float value = parameter->value;
    if (parameter->type == SK_SWITCH_PARAMETER && value != 0 && value != 1) {
        sk_build_error(builder, at, "\"%s\" is a switch; use true or false", name);
    } else if (parameter->type == SK_WHOLE_PARAMETER && !is_whole(value)) {
        sk_build_error(builder, at, "\"%s\" takes a whole number, known before the game", name);
    } else if (parameter->has_range && !(value >= parameter->low && value <= parameter->high)) {
        sk_build_error(builder, at,
                       "%g is outside the range of \"%s\"; use %g to %g, or widen it in the brain",
                       (double)value, name, (double)parameter->low, (double)parameter->high);
    }
}

static void add_to_outline(SkBuilder *builder, const char *name, SkParameter parameter) {
    if (!builder->document->user) {
        parameter.name = sk_arena_text(builder->compiler.arena, name);
        SK_APPEND(builder->parameters, parameter);
    }
}

static SkTerm *read_in_scope(SkBuilder *builder, SkBinding *scope, const SkJson *source,
                             SkType type) {
    SkBinding *inside = builder->compiler.bindings;
    builder->compiler.bindings = scope;
    SkTerm *term = sk_read_term(builder, source, type);
    builder->compiler.bindings = inside;
    return term;
}

static bool is_constant_number(const SkTerm *term) {
    return term && term->form == SK_CONSTANT && term->type == SK_NUMBER;
}

// The `setting` is read in the scope `outside`.
static SkTerm *read_parameter(SkBuilder *builder, const SkJson *entry, const SkJson *setting,
                              SkBinding *outside) {
    const bool full = cJSON_IsObject(entry->node);
    const SkJson fallback = full ? sk_json_get(entry, "value") : *entry;
    SkTerm *term = read_in_scope(builder, builder->variable_names, &fallback, SK_ANY_TYPE);
    if (setting->node) {
        term = read_in_scope(builder, outside, setting, term ? term->type : SK_ANY_TYPE);
    }
    const bool is_constant = is_constant_number(term);
    if (!term || (!is_constant && !sk_json_get(entry, "type").node)) {
        return term;
    }
    SkParameter parameter = read_limits(builder, entry);
    parameter.value = is_constant ? term->value.number : NAN;
    if (is_constant || parameter.type != SK_NUMBER_PARAMETER) {
        check_value(builder, setting->node ? setting : &fallback, entry->key, &parameter);
    }
    if (!is_constant) {
        return term;
    }
    add_to_outline(builder, entry->key, parameter);
    return sk_make_constant(&builder->compiler, SK_NUMBER, term->value, SK_TUNABLE);
}

// "" for a value that is no expression.
static const char *choice_text(SkBuilder *builder, const SkJson *source) {
    return cJSON_IsNumber(source->node)
               ? sk_arena_format(builder->compiler.arena, "%.12g", source->node->valuedouble)
           : cJSON_IsString(source->node) || cJSON_IsBool(source->node)
               ? sk_source_text(builder, source)
               : "";
}

// Whether two expressions differ only in spaces, case and how their numbers are written.
static bool is_same_text(const char *left, const char *right) {
    SkToken a = sk_scan(left), b = sk_scan(right);
    for (; a.kind == b.kind && a.kind != SK_TOKEN_END; a = sk_scan(a.end), b = sk_scan(b.end)) {
        const ptrdiff_t length = a.end - a.start;
        if (a.kind == SK_TOKEN_NUMBER
                ? a.number != b.number
                : length != b.end - b.start || strncasecmp(a.start, b.start, (size_t)length) != 0) {
            return false;
        }
    }
    return a.kind == b.kind;
}

static int find_choice(const char *const *choices, int count, const char *text) {
    int index = 0;
    while (index < count && !is_same_text(choices[index], text)) {
        index++;
    }
    return index < count ? index : -1;
}

// A `use` may pass on a parameter of its own brain: gives the text of that one's value.
static const char *passed_text(SkBuilder *builder, SkBinding *outside, const char *text) {
    SkBinding *binding = sk_find_binding(outside, text);
    if (binding && binding->definition && binding->definition->tunable) {
        binding->used = true;
        return choice_text(builder, &binding->definition->source);
    }
    if (binding && is_constant_number(binding->term)) {
        binding->used = true;
        return sk_arena_format(&builder->scratch, "%.9g", (double)binding->term->value.number);
    }
    return text;
}

// The index of the choice that `value` names; -1, with an error, if none.
static int read_chosen(SkBuilder *builder, const SkJson *value, SkBinding *outside,
                       const char *name, const char *const *choices, int count) {
    const char *text = passed_text(builder, outside, choice_text(builder, value));
    const int index = find_choice(choices, count, text);
    if (index < 0) {
        SkHint hint = {.typed = text};
        sk_hint_offer_rows(&hint, choices, (size_t)count, sizeof *choices);
        sk_build_error(builder, value, "\"%.100s\" is no choice of \"%s\"%s", text, name,
                       sk_hint_text(&hint));
    }
    return index;
}

// A choice is a named expression, whose text is that of the one chosen. NULL on errors.
static SkDefinition *read_choice(SkBuilder *builder, SkBoundParameter *bound, const SkJson *setting,
                                 SkBinding *outside) {
    const SkJson *entry = &bound->entry, value = sk_json_get(entry, "value");
    if (sk_json_get(entry, "type").node || sk_json_get(entry, "range").node) {
        sk_build_error(builder, entry, "a parameter with \"choices\" has no \"type\" or \"range\"");
    }
    int count;
    bound->choices = sk_read_list(builder, entry, "choices", MAX_CHOICES, &count);
    const char **choices = SK_KEEP(builder, const char *, count);
    for (SkJson item = sk_json_first(&bound->choices); item.node; item = sk_json_next(&item)) {
        choices[item.index] = choice_text(builder, &item);
        if (find_choice(choices, item.index, choices[item.index]) >= 0) {
            sk_build_error(builder, &item, "is repeated; keep one");
        }
    }
    int index = read_chosen(builder, &value, NULL, entry->key, choices, count);
    if (index >= 0 && setting->node) {
        index = read_chosen(builder, setting, outside, entry->key, choices, count);
    }
    if (index < 0) {
        return NULL;
    }
    add_to_outline(builder, entry->key,
                   (SkParameter){.type = SK_CHOICE_PARAMETER,
                                 .value = (float)index,
                                 .has_range = true,
                                 .high = (float)(count - 1),
                                 .choices = choices});
    SkDefinition definition = {entry->key, sk_json_first(&bound->choices), .tunable = true};
    while (definition.source.index < index) {
        definition.source = sk_json_next(&definition.source);
    }
    return sk_arena_copy(&builder->scratch, &definition, 1, sizeof definition);
}

void sk_check_choices(SkBuilder *builder, const SkJson *params,
                      const SkBoundParameter *parameters) {
    const SkNamedTerm *names = builder->compiler.names;
    for (SkJson entry = sk_json_first(params); entry.node; entry = sk_json_next(&entry)) {
        const SkDefinition *chosen = parameters[entry.index].binding->definition;
        for (SkJson item = sk_json_first(&parameters[entry.index].choices);
             chosen && chosen->term && item.node && sk_build_has_room(builder);
             item = sk_json_next(&item)) {
            SkDefinition other = {entry.key, item, .scope = chosen->scope};
            sk_parse_definition(&builder->compiler, &other);
            if (other.term && other.term->type != chosen->term->type) {
                sk_build_error(builder, &item, "the choices must be all numbers or all things");
            }
        }
    }
    builder->compiler.names = names;
}

static void check_settings(SkBuilder *builder, const SkJson *with, const SkJson *params) {
    for (SkJson setting = sk_json_first(with); setting.node; setting = sk_json_next(&setting)) {
        if (sk_json_get(params, setting.key).node || sk_build_gave_up(builder)) {
            continue;
        }
        sk_build_error(builder, &setting, "no parameter \"%s\"%s", setting.key,
                       params->node ? sk_hint_among(builder, params, setting.key)
                                    : "; that brain has none");
    }
}

SkBoundParameter *sk_bind_parameters(SkBuilder *builder, const SkJson *params, int count,
                                     const SkJson *with, SkBinding *outside) {
    SkBoundParameter *parameters = SK_NEW(&builder->scratch, SkBoundParameter, count);
    builder->compiler.work += (size_t)count * sizeof *parameters;
    outside = builder->document->user ? outside : builder->variable_names;
    check_settings(builder, with, params);
    for (SkJson entry = sk_json_first(params); entry.node; entry = sk_json_next(&entry)) {
        const SkJson setting = sk_json_get(with, entry.key);
        if (sk_check_name(builder, &entry, entry.key) &&
            sk_declares_variable(builder->document->source, entry.key)) {
            sk_build_error(builder, &entry, "a variable has this name too; rename one");
        }
        SkBoundParameter *bound = &parameters[entry.index];
        bound->entry = entry;
        const bool ok =
            !cJSON_IsObject(entry.node) || sk_read_record(builder, &entry, SK_PARAMETER_KEYS);
        const bool is_choice = sk_json_get(&entry, "choices").node;
        SkTerm *term = ok && !is_choice ? read_parameter(builder, &entry, &setting, outside) : NULL;
        bound->binding = sk_bind(builder, entry.key,
                                 term || is_choice ? term : sk_make_number(&builder->compiler, 1));
        if (is_choice) {
            SkDefinition *chosen = ok ? read_choice(builder, bound, &setting, outside) : NULL;
            const SkDefinition broken = {entry.key, .state = SK_DEFINITION_READ};
            bound->binding->definition =
                chosen ? chosen : sk_arena_copy(&builder->scratch, &broken, 1, sizeof broken);
        }
    }
    return parameters;
}
