// Reads the JSON form of spaces, and supplies the defaults.
#include "ai/brain/compile/builder.h"
#include "ai/brain/compile/fast_path.h"
#include "ai/brain/methods/action.h"
#include "game/loop/controller.h"
#include "game/policy/spaces.h"

#include <stdlib.h>

enum {
    ABILITY_SLOTS = 2,
    MAX_TICKS_PER_STEP = 1000
};

static const SkKey SLOT_KINDS[] = {
    {"enemies", 0, "the nearest enemies that it knows of", NULL},
    {"allies", 0, "the nearest allies that it knows of", NULL},
    {"props", 0, "the nearest props that it knows of", NULL},
    {"directions", 0, "points in eight directions, clockwise from forward", NULL},
    {0},
};

// In the order of SK_OBSERVATION_PARTS.
static const SkKey PARTS[SK_OBSERVATION_PART_COUNT + 1] = {
    {"self", 0, "its own state and stats", NULL},
    {"enemies", 0, "each enemy slot", NULL},
    {"allies", 0, "each ally slot", NULL},
    {"props", 0, "each prop slot", NULL},
    {"walls", 0, "how near a blocked cell is, in eight directions", NULL},
    {"objective", 0, "the way to the objective, the scores and the clock", NULL},
    {0},
};

#define EACH_KEY                                                                                   \
    { "each", SK_KEY_CHOICE, "repeats it for these slots, each in turn being `target`", SLOT_KINDS }

static const SkKey OBSERVATION_KEYS[] = {
    {"part", SK_KEY_CHOICE, "a part of the default observation", PARTS},
    {"value", SK_KEY_EXPRESSION, "in place of a part: a number; 0 when unknown", NULL},
    EACH_KEY,
    {0},
};

static const SkKey ACTION_KEYS[] = {EACH_KEY, {0}};

const SkKey SK_SPACES_KEYS[] = {
    {"ticks_per_step", SK_KEY_NUMBER, "ticks from one choice to the next; 5 by default", NULL},
    {"enemies", SK_KEY_NUMBER, "slots for enemies, up to 16; 6 by default", NULL},
    {"allies", SK_KEY_NUMBER, "slots for allies, up to 16; 4 by default", NULL},
    {"props", SK_KEY_NUMBER, "slots for props, up to 16; 2 by default", NULL},
    {"observations", SK_KEY_RECORD | SK_KEY_LIST | SK_KEY_OR_SHORT,
     "what the policy is given; a lone expression is a `value`; by default every part",
     OBSERVATION_KEYS},
    {"actions", SK_KEY_NODE | SK_KEY_LIST,
     "what it chooses among; one is masked if its `if` is false or its `do` could not start",
     ACTION_KEYS},
    {0},
};

typedef struct {
    const char *action, *condition;
    SkSlotKind kind;
} DefaultAction;

// The conditions only save the work of checking each slot.
static const DefaultAction DEFAULT_ACTIONS[] = {
    {"idle", NULL, SK_SLOT_KINDS},
    {"seek(target)", NULL, SK_DIRECTION_SLOTS},
    {"attack(target)", NULL, SK_ENEMY_SLOTS},
    {"heal(target)", "supplies > 0", SK_ALLY_SLOTS},
    {"resupply(target)", "supplies > 0", SK_ALLY_SLOTS},
    {"collect(target)", NULL, SK_PROP_SLOTS},
    {"occupy", NULL, SK_SLOT_KINDS},
    {"deliver", NULL, SK_SLOT_KINDS},
    {"explore", NULL, SK_SLOT_KINDS},
    {"flee(nearest_enemy)", NULL, SK_SLOT_KINDS},
};

static const char *const ABILITY_TARGETS[] = {"nearest_enemy", "either(weakest_ally, self)"};

typedef struct {
    SkBuilder *builder;
    SkSpaces *spaces;
    const SkJson *source;
    SkTerm *target;
    SK_LIST(SkObservationItem) observations;
    SK_LIST(SkActionItem) actions;
    SK_LIST(const char *) observation_names;
    SK_LIST(const char *) action_names;
} Reader;

// The `function` of the terms that read a policy's state.
typedef struct {
    SkFunction function;
    const SkSpaces *spaces;
    SkThing (*recall)(void *host, int32_t id);
} PolicyFunction;

static SkValue read_target(const SkTerm *term, SkFrame *frame) {
    const PolicyFunction *function = (const PolicyFunction *)term->function;
    const SkPolicyTarget *target = (SkPolicyTarget *)(frame->memory + function->spaces->target_at);
    const SkThing thing = target->thing;
    return (SkValue){.thing = target->tick == frame->tick || thing.id == SK_NOTHING ||
                                      thing.id == SK_POINT
                                  ? thing
                                  : function->recall(frame->subject.host, thing.id)};
}

static float is_within_step(const SkTerm *term, SkFrame *frame) {
    const SkSpaces *spaces = ((const PolicyFunction *)term->function)->spaces;
    return (float)!sk_step_is_over(
        spaces, (SkPolicyState *)(frame->memory + spaces->node->state_at), frame->tick);
}

static SkTerm *policy_term(SkBuilder *builder, const SkSpaces *spaces, SkFunction function) {
    PolicyFunction *kept = SK_KEEP(builder, PolicyFunction, 1);
    *kept = (PolicyFunction){function, spaces, builder->host->vocabulary.recall};
    return sk_make_call(&builder->compiler, &kept->function, NULL, 0);
}

static SkTerm *policy_stays(SkBuilder *builder, const SkNode *node,
                            __attribute__((unused)) int child) {
    return policy_term(builder, *(const SkSpaces *const *)node->settings,
                       sk_state_test(is_within_step));
}

static const SkFastPathHooks HOOKS = {.stays = policy_stays};

static int repeats_of(const Reader *reader, SkSlotKind kind) {
    return kind == SK_SLOT_KINDS ? 1 : reader->spaces->slots[kind];
}

static const char *slot_name(const Reader *reader, SkSlotKind kind, int slot, const char *name) {
    SkArena *arena = reader->builder->compiler.arena;
    return kind == SK_SLOT_KINDS
               ? sk_arena_format(arena, "%s", name)
               : sk_arena_format(arena, "%s[%d]: %s", SLOT_KINDS[kind].name, slot, name);
}

// Reads `each`, and binds `target` if it is there, until the caller restores the bindings.
static SkSlotKind read_each(const Reader *reader, const SkJson *item) {
    if (!cJSON_IsObject(item->node) || !sk_json_get(item, "each").node) {
        return SK_SLOT_KINDS;
    }
    sk_bind(reader->builder, "target", reader->target);
    return (SkSlotKind)sk_read_choice(reader->builder, item, "each", SLOT_KINDS);
}

static void refuse_draws(const Reader *reader, const SkJson *at, const SkTerm *term) {
    if (term && term->traits & SK_DRAWS) {
        sk_build_error(reader->builder, at, "an observation or a mask can't use random()");
    }
}

static void add_part(Reader *reader, const SkObservationPart *part) {
    SkObservationItem item = {part, NULL, part->kind, 0, repeats_of(reader, part->kind)};
    while (part->features[item.width]) {
        item.width++;
    }
    for (int slot = 0; slot < item.repeats; slot++) {
        for (const char *const *name = part->features; *name; name++) {
            SK_APPEND(reader->observation_names,
                      part->kind == SK_SLOT_KINDS
                          ? (const char *)sk_arena_format(reader->builder->compiler.arena, "%s: %s",
                                                          part->name, *name)
                          : slot_name(reader, part->kind, slot, *name));
        }
    }
    SK_APPEND(reader->observations, item);
}

static void add_observation(Reader *reader, const SkJson *source) {
    SkBuilder *builder = reader->builder;
    SkJson value = *source;
    if (cJSON_IsObject(source->node)) {
        if (!sk_read_record(builder, source, OBSERVATION_KEYS)) {
            return;
        }
        value = sk_json_get(source, "value");
        const bool is_part = sk_json_get(source, "part").node;
        if (is_part ? value.node || sk_json_get(source, "each").node : !value.node) {
            sk_build_error(builder, source, "an observation has a \"part\" alone, or a \"value\"");
            return;
        }
        if (is_part) {
            add_part(reader, &SK_OBSERVATION_PARTS[sk_read_choice(builder, source, "part", PARTS)]);
            return;
        }
    }
    SkBinding *outer = builder->compiler.bindings;
    const SkSlotKind kind = read_each(reader, source);
    const SkObservationItem item = {NULL, sk_read_score(builder, &value, NULL, 0).term, kind, 1,
                                    repeats_of(reader, kind)};
    builder->compiler.bindings = outer;
    refuse_draws(reader, &value, item.term);
    for (int slot = 0; slot < item.repeats; slot++) {
        SK_APPEND(reader->observation_names,
                  slot_name(reader, kind, slot, sk_source_text(builder, &value)));
    }
    SK_APPEND(reader->observations, item);
}

static bool can_dry_run(const SkNode *child) {
    if (child->method != &SK_DO || !child->settings || child->state_size > sizeof(SkDryRunState)) {
        return false;
    }
    const SkCompiledAction *action = child->settings;
    for (int index = 0; index < action->count; index++) {
        if (action->arguments[index].term->traits & SK_DRAWS) {
            return false;
        }
    }
    return action->check;
}

static void append_action(Reader *reader, SkActionItem item, const char *name) {
    item.first = (int)reader->action_names.count;
    item.repeats = repeats_of(reader, item.kind);
    for (int slot = 0; slot < item.repeats; slot++) {
        SK_APPEND(reader->action_names, slot_name(reader, item.kind, slot, name));
    }
    SK_APPEND(reader->actions, item);
}

static const char *action_name(const SkJson *source) {
    static const char *const KEYS[] = {"name", "do", "use"};
    for (size_t key = 0; key < SK_COUNT(KEYS) && cJSON_IsObject(source->node); key++) {
        const char *text = cJSON_GetStringValue(sk_json_get(source, KEYS[key]).node);
        if (text) {
            return text;
        }
    }
    return "unnamed";
}

static void add_action(Reader *reader, const SkJson *source) {
    SkBinding *outer = reader->builder->compiler.bindings;
    const SkSlotKind kind = read_each(reader, source);
    const SkNode *child = sk_add_child(reader->builder, source, ACTION_KEYS);
    reader->builder->compiler.bindings = outer;
    const SkTerm *guard = child->guard.term;
    refuse_draws(reader, source, guard);
    SkActionItem item = {child, kind, .guard_reads_target = guard && guard->traits & SK_VOLATILE,
                         .dry_runs = kind != SK_DIRECTION_SLOTS && can_dry_run(child)};
    const SkCompiledAction *action = child->settings;
    item.takes_target_alone =
        item.dry_runs && action->count == 1 && action->arguments[0].term == reader->target;
    append_action(reader, item, action_name(source));
}

// The builder knows JSON values by their address, so these live as long as it does.
static void add_member(SkBuilder *builder, cJSON *object, const char *key, const char *text) {
    if (text) {
        cJSON *member = SK_NEW(&builder->scratch, cJSON, 1);
        member->type = cJSON_String;
        member->string = sk_arena_format(&builder->scratch, "%s", key);
        member->valuestring = sk_arena_format(&builder->scratch, "%s", text);
        cJSON_AddItemToArray(object, member);
    }
}

static void add_default_action(Reader *reader, DefaultAction action) {
    SkBuilder *builder = reader->builder;
    cJSON *object = SK_NEW(&builder->scratch, cJSON, 1);
    object->type = cJSON_Object;
    add_member(builder, object, "do", action.action);
    add_member(builder, object, "name", action.action);
    add_member(builder, object, "if", action.condition);
    add_member(builder, object, "each", SLOT_KINDS[action.kind].name);
    const SkJson list = {NULL, reader->source->file, reader->source, "actions", 0};
    add_action(reader, &(SkJson){object, list.file, &list, NULL, (int)reader->actions.count});
}

// NULL if the scenario has no more abilities than `ability`.
static const char *ability_name(const SkVocabulary *vocabulary, int ability) {
    for (size_t tag = 0; vocabulary->ability_of && tag < vocabulary->tag_count; tag++) {
        if (vocabulary->ability_of[tag] == ability) {
            return vocabulary->tags[tag];
        }
    }
    return NULL;
}

static void add_default_actions(Reader *reader) {
    for (size_t row = 0; row < SK_COUNT(DEFAULT_ACTIONS); row++) {
        add_default_action(reader, DEFAULT_ACTIONS[row]);
    }
    for (int ability = 0; ability < ABILITY_SLOTS; ability++) {
        const char *name = ability_name(&reader->builder->host->vocabulary, ability);
        for (size_t target = 0; target < SK_COUNT(ABILITY_TARGETS); target++) {
            if (name) {
                const char *text = sk_arena_format(&reader->builder->scratch, "use(%s, %s)", name,
                                                   ABILITY_TARGETS[target]);
                add_default_action(reader, (DefaultAction){text, NULL, SK_SLOT_KINDS});
            } else {
                append_action(reader, (SkActionItem){.kind = SK_SLOT_KINDS}, "no ability");
            }
        }
    }
}

// False if the key is absent.
static bool read_items(Reader *reader, const char *key, int most,
                       void (*add)(Reader *reader, const SkJson *source)) {
    int count;
    const SkJson list = sk_read_list(reader->builder, reader->source, key, most, &count);
    for (SkJson item = sk_json_first(&list); item.node; item = sk_json_next(&item)) {
        add(reader, &item);
    }
    return sk_json_get(reader->source, key).node;
}

static int checked_size(const Reader *reader, const char *what, size_t count, int most) {
    if (count < 1 || count > (size_t)most) {
        sk_build_error(reader->builder, reader->source, "there are %zu %s; it takes from 1 to %d",
                       count, what, most);
    }
    return (int)count;
}

static const void *keep_list(SkBuilder *builder, void *items, size_t count, size_t size) {
    const void *kept = count ? sk_arena_copy(builder->compiler.arena, items, count, size) : NULL;
    free(items);
    return kept;
}
#define KEEP_LIST(builder, list)                                                                   \
    keep_list(builder, (void *)(list).items, (list).count, sizeof *(list).items)

static void finish(Reader *reader) {
    SkBuilder *builder = reader->builder;
    SkSpaces *spaces = reader->spaces;
    spaces->observation_size = checked_size(reader, "observations", reader->observation_names.count,
                                            SK_MAX_OBSERVATION_SIZE);
    spaces->action_count =
        checked_size(reader, "actions", reader->action_names.count, SK_MAX_POLICY_ACTIONS);
    uint16_t *item_of_action = SK_KEEP(builder, uint16_t, spaces->action_count);
    for (size_t index = 0; index < reader->actions.count; index++) {
        const SkActionItem *item = &reader->actions.items[index];
        for (int slot = 0; slot < item->repeats; slot++) {
            item_of_action[item->first + slot] = (uint16_t)index;
        }
    }
    spaces->item_of_action = item_of_action;
    spaces->observation_item_count = (int)reader->observations.count;
    spaces->action_item_count = (int)reader->actions.count;
    spaces->observations = KEEP_LIST(builder, reader->observations);
    spaces->actions = KEEP_LIST(builder, reader->actions);
    spaces->observation_names = KEEP_LIST(builder, reader->observation_names);
    spaces->action_names = KEEP_LIST(builder, reader->action_names);
}

const SkSpaces *sk_build_spaces(SkBuilder *builder, SkNode *node, const SkJson *source) {
    static const cJSON EMPTY = {.type = cJSON_Object};
    static const int DEFAULT_SLOTS[] = {6, 4, 2};
    SkJson at = sk_json_get(source, "spaces");
    if (!at.node || !sk_read_record(builder, &at, SK_SPACES_KEYS)) {
        at.node = &EMPTY;
    }
    SkSpaces *spaces = SK_KEEP(builder, SkSpaces, 1);
    spaces->node = node;
    spaces->target_at = sk_reserve_persistent_state(builder, sizeof(SkPolicyTarget));
    spaces->ticks_per_step =
        sk_read_count(builder, &at, "ticks_per_step", 1, MAX_TICKS_PER_STEP, 5);
    for (size_t kind = 0; kind < SK_COUNT(DEFAULT_SLOTS); kind++) {
        spaces->slots[kind] = sk_read_count(builder, &at, SLOT_KINDS[kind].name, 0, SK_MAX_SLOTS,
                                            DEFAULT_SLOTS[kind]);
    }
    spaces->slots[SK_DIRECTION_SLOTS] = SK_DIRECTIONS;
    builder->compiler.needs |= spaces->slots[SK_ALLY_SLOTS] ? SK_NEEDS_ALLIES : 0;
    node->hooks = &HOOKS;
    node->state_size = sizeof(SkPolicyState);
    node->can_succeed = node->can_fail = false;

    const SkFunction target = {"target", "", SK_THING, SK_SITUATIONAL | SK_VOLATILE,
                               .evaluate.value = read_target};
    Reader reader = {builder, spaces, &at, .target = policy_term(builder, spaces, target)};
    if (!read_items(&reader, "observations", SK_MAX_OBSERVATION_SIZE, add_observation)) {
        for (int part = 0; part < SK_OBSERVATION_PART_COUNT; part++) {
            add_part(&reader, &SK_OBSERVATION_PARTS[part]);
        }
    }
    if (!read_items(&reader, "actions", SK_MAX_POLICY_ACTIONS, add_action)) {
        add_default_actions(&reader);
    }
    finish(&reader);
    return spaces;
}
