// The node builder: turns JSON objects into nodes, and records the outline used to draw them.
#include "ai/brain/compile/builder.h"

#include "sim/base/c_locale.h"

#include <stdio.h>

enum {
    MAX_PATH_LENGTH = 120,
    MAX_LABEL_LENGTH = 400
};

void *sk_keep(SkBuilder *builder, size_t count, size_t size) {
    builder->compiler.work += count * size;
    return sk_arena_alloc(builder->compiler.arena, count, size);
}

uint32_t sk_reserve_persistent_state(SkBuilder *builder, size_t size) {
    const uint32_t offset = builder->persistent_end;
    builder->persistent_end += (uint32_t)(size + 3) / 4 * 4;
    return offset;
}

static SkOpenNode *top(SkBuilder *builder) {
    return &builder->open[builder->depth];
}

static char *keep_text(SkBuilder *builder, const char *text, size_t length) {
    return memcpy(sk_keep(builder, length + 1, 1), text, length);
}

SK_PRINTF(2, 0)
static const char *keep_label(SkBuilder *builder, const char *format, va_list arguments) {
    char text[MAX_LABEL_LENGTH];
    size_t length = (size_t)sk_vsnprintf(text, sizeof text, format, arguments);
    if (length >= sizeof text) {
        for (length = sizeof text - 4; (text[length] & 0xc0) == 0x80; length--) {
        }
        length += (size_t)sprintf(text + length, "...");
    }
    return keep_text(builder, text, length);
}

void sk_describe(SkBuilder *builder, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    builder->outline.items[top(builder)->id].detail = keep_label(builder, format, arguments);
    va_end(arguments);
}

void sk_describe_edge(SkBuilder *builder, int32_t node, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    builder->outline.items[node].edge = keep_label(builder, format, arguments);
    va_end(arguments);
}

void sk_describe_link(SkBuilder *builder, int32_t from, int32_t to, const char *label) {
    const SkOutlineLink link = {from, to, keep_text(builder, label, strlen(label))};
    SK_APPEND(builder->links, link);
}

// Appends the JSON path from the open node to `at`. It names no file, so a flattened brain has the
// same paths.
static size_t write_json_path(const SkBuilder *builder, const SkJson *at, char *text,
                              size_t length) {
    const char *key = at->key;
    if (at->node == builder->document->source->node) {
        key = "use";
    } else if (at->parent->node != builder->open[builder->depth].json) {
        length = write_json_path(builder, at->parent, text, length);
    }
    char *end = text + length;
    return length + (size_t)(key ? snprintf(end, MAX_PATH_LENGTH, "%s%.64s", length ? "." : "", key)
                                 : snprintf(end, MAX_PATH_LENGTH, "[%d]", at->index));
}

static const char *name_by_path(SkBuilder *builder, const SkJson *source) {
    if (builder->depth == 0) {
        return "brain";
    }
    char text[8 * MAX_PATH_LENGTH];
    const char *outer = top(builder)->id > 0 ? builder->outline.items[top(builder)->id].name : "";
    snprintf(text, (size_t)2 * MAX_PATH_LENGTH, "%s", outer);
    const size_t length = write_json_path(builder, source, text, strlen(text));
    char *start = length > MAX_PATH_LENGTH ? strchr(text + length - MAX_PATH_LENGTH, '.') : NULL;
    if (start) {
        *--start = '.';
    }
    start = start ? start : text;
    return keep_text(builder, start, strlen(start));
}

// An item of a table, such as a state, is named by its key.
static const char *own_name(SkBuilder *builder, const SkJson *source) {
    const SkJson name = sk_json_get(source, "name");
    const bool in_table = source->node != builder->document->source->node && source->key &&
                          source->parent->node != top(builder)->json;
    const char *text = in_table ? source->key : NULL;
    sk_json_string(&name, &text, builder->compiler.error);
    return text && *text ? keep_text(builder, text, strlen(text)) : NULL;
}

static bool has_room(SkBuilder *builder, const SkJson *source) {
    if (!sk_build_has_room(builder)) {
        return false;
    }
    if (builder->depth >= SK_MAX_NESTING) {
        sk_build_error(builder, source, "nested deeper than the limit of %d, counting each use",
                       SK_MAX_NESTING);
    } else if (builder->outline.count >= SK_MAX_NODES) {
        sk_build_error(builder, &builder->def->source,
                       "more than the limit of %d nodes, counting each use", SK_MAX_NODES);
    } else {
        return true;
    }
    builder->stopped = true;
    return false;
}

static int32_t open_outline(SkBuilder *builder, const SkJson *source, const char *kind,
                            const char *method, SkNode *node) {
    const char *name = own_name(builder, source);
    const SkOpenNode open = {(int32_t)builder->outline.count, source->node,
                             node ? node : top(builder)->node,
                             method ? method : top(builder)->method};
    const SkOutlineNode outline = {.name = name ? name : name_by_path(builder, source),
                                   .named = name,
                                   .method = open.method,
                                   .kind = kind,
                                   .detail = "",
                                   .condition = "",
                                   .edge = "",
                                   .parent = top(builder)->id};
    const SkNode *entry = node;
    SK_APPEND(builder->outline, outline);
    SK_APPEND(builder->nodes, entry);
    builder->open[++builder->depth] = open;
    return open.id;
}

int32_t sk_open_part(SkBuilder *builder, const SkJson *source, const char *kind) {
    if (!has_room(builder, source)) {
        builder->parts_refused++;
        return top(builder)->id;
    }
    return open_outline(builder, source, kind, NULL, NULL);
}

void sk_close_part(SkBuilder *builder) {
    if (builder->parts_refused > 0) {
        builder->parts_refused--;
    } else {
        builder->depth--;
    }
}

SkOpenNode sk_reopen(SkBuilder *builder, int32_t id, const SkJson *source) {
    const SkOpenNode before = *top(builder);
    top(builder)->id = id;
    top(builder)->json = source->node;
    return before;
}

static void read_common_keys(SkBuilder *builder, SkNode *node, const SkJson *source,
                             int32_t inherited_priority) {
    node->guard = sk_read_condition(builder, source, "if");
    node->hold_ticks = sk_read_ticks(builder, source, "hold", 0);
    node->priority =
        sk_read_count(builder, source, "priority", -1000000, 1000000, inherited_priority);
    SkOutlineNode *outline = &builder->outline.items[node->id];
    outline->condition = node->guard.text ? node->guard.text : "";
    outline->hold = sk_seconds(node->hold_ticks);
    if (sk_is_always(&node->guard, false) && node->method != &SK_CONDITION) {
        sk_build_warning(builder, source, "can never run: its \"if\" is always false");
    }
}

void sk_adopt_children(SkBuilder *builder, SkNode *node, size_t first) {
    const size_t count = builder->pending.count - first;
    node->child_count = (int)count;
    const void *children = count ? builder->pending.items + first : NULL;
    node->children = sk_arena_copy(builder->compiler.arena, children, count, sizeof(SkNode *));
    builder->pending.count = first;
    for (size_t i = 0; i < count; i++) {
        node->holds_inside |= node->children[i]->holds_inside || node->children[i]->hold_ticks;
        node->acts_inside |= node->children[i]->acts_inside;
    }
}

// Elides a wrapper with no `if` or `hold`: it stays in the outline, but its child takes its place.
static SkNode *without_wrapper(SkNode *node) {
    if (!node->method->tick && node->child_count == 1) {
        SkNode *child = (SkNode *)node->children[0];
        if (!node->guard.test && !node->hold_ticks) {
            child->outline_id = node->id;
            return child;
        }
        node->can_succeed = child->can_succeed;
        node->can_fail = child->can_fail;
    }
    node->can_fail_inside = node->can_fail;
    node->can_fail |= !sk_is_always(&node->guard, true);
    node->can_succeed &= !sk_is_always(&node->guard, false);
    return node;
}

SkNode *sk_add_child(SkBuilder *builder, const SkJson *source, const SkKey *extra) {
    const char *method_name = NULL;
    const SkMethod *method =
        has_room(builder, source) ? sk_find_method(builder, source, extra, &method_name) : NULL;
    if (!method) {
        builder->dummy = (SkNode){.method = &SK_CONDITION};
        return &builder->dummy;
    }
    const SkNode *parent = top(builder)->node;
    SkNode *node = SK_KEEP(builder, SkNode, 1);
    *node = (SkNode){.method = method, .parent = parent, .can_succeed = true, .can_fail = true};
    node->id = node->outline_id = open_outline(builder, source, method->name, method_name, node);
    read_common_keys(builder, node, source, parent->priority);
    const size_t first_child = builder->pending.count;
    if (method->build) {
        method->build(builder, node, source);
    }
    builder->depth--;
    sk_adopt_children(builder, node, first_child);
    if (node->child_count > SK_MAX_CHILDREN) {
        sk_build_error(builder, source, "more than the limit of %d children; split it",
                       SK_MAX_CHILDREN);
    }
    builder->compiler.work += node->state_size;
    builder->brain->schedules |= method->carry_on && !sk_is_action(node);
    node = without_wrapper(node);
    sk_attach_child(builder, node);
    return node;
}

SkNode *sk_add_keyed_child(SkBuilder *builder, const SkJson *source, const char *key) {
    const SkJson at = sk_json_get(source, key);
    SkNode *child = at.node ? sk_add_child(builder, &at, NULL) : NULL;
    if (child) {
        sk_describe_edge(builder, child->outline_id, "%s", key);
    }
    return child;
}

int sk_add_children(SkBuilder *builder, const SkJson *source, const char *key, const SkKey *extra) {
    int count;
    const SkJson list = sk_read_list(builder, source, key, SK_MAX_CHILDREN, &count);
    for (SkJson item = sk_json_first(&list); item.node; item = sk_json_next(&item)) {
        sk_add_child(builder, &item, extra);
    }
    return count;
}

const SkKey SK_ROOT_KEYS[] = {{"root", SK_KEY_NODE | SK_KEY_REQUIRED, "the top node", NULL}, {0}};

void sk_build_root(SkBuilder *builder, SkNode *node, const SkJson *source) {
    (void)node;
    const SkJson root = sk_json_get(source, "root");
    sk_add_child(builder, &root, NULL);
}

void sk_attach_child(SkBuilder *builder, const SkNode *child) {
    SK_APPEND(builder->pending, child);
}

bool sk_detach_child(SkBuilder *builder, const SkNode *child) {
    builder->pending.count -= child != &builder->dummy;
    return child != &builder->dummy;
}

SkExpr sk_take_guard(SkNode *child) {
    const SkExpr guard = child->guard;
    child->guard = (SkExpr){0};
    return guard;
}
