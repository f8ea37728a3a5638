// Method lookup: finds the method or form of node that the keys of a JSON object ask for.
#include "ai/brain/compile/builder.h"

#include <strings.h>

static const SkKey METHOD_KEY[] = {{"method", SK_KEY_TEXT, "", NULL}, {0}};

// Also offers every form's name to the hint, if there is one.
static const SkMethod *find_form(const SkBuilder *builder, const char *name,
                                 const char **method_name, SkHint *hint) {
    for (const SkMethod *const *form = builder->leaf_forms; *form; form++) {
        if (hint) {
            sk_hint_offer(hint, (*form)->name);
        } else if (strcasecmp(name, (*form)->name) == 0) {
            return *form;
        }
    }
    const SkMethod *method;
    for (size_t i = 0; (method = builder->methods.items[i]); i++) {
        for (const SkMethod *form = method->forms; form && form->name; form++) {
            if (hint) {
                sk_hint_offer(hint, form->name);
            } else if (strcasecmp(name, form->name) == 0) {
                *method_name = method->name;
                return form;
            }
        }
    }
    return NULL;
}

static const SkMethod *read_method(SkBuilder *builder, const SkJson *key) {
    const char *name = NULL;
    if (!sk_json_string(key, &name, builder->compiler.error)) {
        return NULL;
    }
    const SkMethod *method, *found = NULL;
    for (size_t i = 0; (method = builder->methods.items[i]); i++) { // a later one hides an earlier
        found = strcasecmp(name, method->name) == 0 ? method : found;
    }
    if (found) {
        return found;
    }
    SkHint hint = {.typed = name};
    for (size_t i = 0; (method = builder->methods.items[i]); i++) {
        sk_hint_offer(&hint, method->name);
    }
    sk_build_error(builder, key, "no method \"%s\"%s", name, sk_hint_text(&hint));
    return NULL;
}

SkJson sk_parent_key(const SkJson *source, const char *key) {
    SkJson value = sk_json_get(source, key);
    value.node = cJSON_IsObject(value.node) ? NULL : value.node;
    return value;
}

static void explain_unknown(SkBuilder *builder, const SkJson *member, const SkKey *extra) {
    const SkMethod *method;
    SkHint owners = {.typed = ""};
    for (size_t i = 0; (method = builder->methods.items[i]); i++) {
        if (sk_find_key(method->keys, member->key)) {
            sk_hint_offer(&owners, method->name);
        }
    }
    if (owners.offered) {
        sk_build_error(builder, member, "this key needs a \"method\" beside it: %s",
                       owners.choices);
        return;
    }
    SkHint hint = {.typed = member->key};
    sk_hint_offer(&hint, "method");
    find_form(builder, "", NULL, &hint);
    const SkKey *const lists[] = {SK_NODE_KEYS, extra};
    for (size_t i = 0; i < SK_COUNT(lists); i++) {
        for (const SkKey *key = lists[i]; key && key->name; key++) {
            sk_hint_offer(&hint, key->name);
        }
    }
    sk_build_error(builder, member, "unknown key%s", sk_hint_text(&hint));
}

static const SkMethod *read_form(SkBuilder *builder, const SkJson *source, const SkKey *extra,
                                 const char **method_name) {
    const SkMethod *found = NULL;
    SkJson unknown = {0};
    for (SkJson member = sk_json_first(source); member.node; member = sk_json_next(&member)) {
        if ((sk_find_key(extra, member.key) && sk_parent_key(source, member.key).node) ||
            sk_find_key(SK_NODE_KEYS, member.key)) {
            continue;
        }
        const SkMethod *form = find_form(builder, member.key, method_name, NULL);
        if (form && found) {
            sk_build_error(builder, source,
                           "one node can't be both \"%s\" and \"%s\"; put one inside the other, or "
                           "both in a \"sequence\"",
                           found->name, form->name);
            return NULL;
        }
        found = form ? form : found;
        const bool known =
            form || sk_find_key(extra, member.key) || !strcasecmp(member.key, "note");
        unknown = known || unknown.node ? unknown : member;
    }
    if (found) {
        return found;
    }
    if (unknown.node) {
        explain_unknown(builder, &unknown, extra);
    } else if (sk_json_get(source, "if").node) {
        return &SK_CONDITION;
    } else {
        sk_build_error(builder, source,
                       "this node does nothing; add \"do\", \"if\", \"use\", \"method\" or a key "
                       "such as \"sequence\"");
    }
    return NULL;
}

const SkMethod *sk_find_method(SkBuilder *builder, const SkJson *source, const SkKey *extra,
                               const char **method_name) {
    if (!cJSON_IsObject(source->node)) {
        sk_build_error(builder, source, "%s a node, such as {\"do\": \"%.60s\"}",
                       source->node ? "expected" : "missing; add",
                       source->node && cJSON_IsString(source->node) ? source->node->valuestring
                                                                    : "idle");
        return NULL;
    }
    const SkJson key = sk_json_get(source, "method");
    const SkMethod *method =
        key.node ? read_method(builder, &key) : read_form(builder, source, extra, method_name);
    if (!method) {
        return NULL;
    }
    *method_name = key.node ? method->name : *method_name;
    static const SkKey none[] = {{0}};
    const SkKey *const lists[] = {method->keys ? method->keys : none, extra ? extra : none,
                                  SK_NODE_KEYS, METHOD_KEY, NULL};
    return sk_check_keys(builder, source, lists) ? method : NULL;
}
