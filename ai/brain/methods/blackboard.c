// The blackboard: declaring, storing and reading variables and messages; the `set` and `send`
// nodes.
#include "ai/brain/methods/blackboard.h"

#include <strings.h>

enum {
    MAX_VARIABLES = 256
};

// By SkVariableKind.
static const char *const TABLES[] = {"variables", "squad_variables", "messages"};

// A thing in a variable. All zero is `nothing`.
typedef struct {
    SkVec2 at;
    int32_t id_above_nothing, detail;
    int32_t valid_tick_plus_one; // 1 + the only tick in which `detail` is valid
    int32_t expires_at;          // for a message
} StoredThing;

// A number is stored XORed with its starting value's bits, so that zeroed state is a fresh start.
static uint32_t bits_of(float number) {
    uint32_t bits;
    memcpy(&bits, &number, sizeof bits);
    return bits;
}

static float read_number(const SkTerm *term, SkFrame *frame) {
    const uint32_t bits = *(uint32_t *)(frame->memory + term->data) ^ bits_of(term->value.number);
    float number;
    memcpy(&number, &bits, sizeof number);
    return number;
}

static SkValue read_thing(const SkTerm *term, SkFrame *frame) {
    const StoredThing *stored = (const StoredThing *)(frame->memory + term->data);
    const SkThing thing = {stored->at, stored->id_above_nothing + SK_NOTHING, stored->detail};
    if (!sk_is_entity(thing) || stored->valid_tick_plus_one == frame->tick + 1) {
        return (SkValue){.thing = thing};
    }
    const SkVocabulary *vocabulary = term->vocabulary;
    return (SkValue){.thing = vocabulary->recall ? vocabulary->recall(frame->subject.host, thing.id)
                                                 : sk_point(thing.at)};
}

// A message about someone unknown to the hearer gives the place where they were.
static SkValue read_message(const SkTerm *term, SkFrame *frame) {
    const StoredThing *stored = (const StoredThing *)(frame->memory + term->data);
    if (frame->tick >= stored->expires_at) {
        return (SkValue){.thing = sk_nothing()};
    }
    const SkValue known = read_thing(term, frame);
    return known.thing.id == SK_NOTHING ? (SkValue){.thing = sk_point(stored->at)} : known;
}

enum {
    VOLATILE_READ = SK_SITUATIONAL | SK_VOLATILE,
    STABLE_READ = SK_SITUATIONAL | SK_COSTLY
};

static const SkFunction NUMBER_READERS[] = {
    [SK_OWN_VARIABLE] = {"", "", SK_NUMBER, VOLATILE_READ, {read_number}, NULL, NULL},
    [SK_SQUAD_VARIABLE] = {"", "", SK_NUMBER, SK_SITUATIONAL, {read_number}, NULL, NULL},
};

static const SkFunction THING_READERS[] = {
    [SK_OWN_VARIABLE] = {"", "", SK_THING, VOLATILE_READ, {.value = read_thing}, NULL, NULL},
    [SK_SQUAD_VARIABLE] = {"", "", SK_THING, STABLE_READ, {.value = read_thing}, NULL, NULL},
    [SK_MESSAGE] = {"", "", SK_THING, STABLE_READ, {.value = read_message}, NULL, NULL},
};

static void store(const SkTerm *variable, unsigned char *memory, SkValue value,
                  StoredThing stored_thing) {
    if (variable->type == SK_NUMBER) {
        *(uint32_t *)(memory + variable->data) =
            bits_of(value.number) ^ bits_of(variable->value.number);
        return;
    }
    stored_thing.at = value.thing.at;
    stored_thing.id_above_nothing = value.thing.id - SK_NOTHING;
    stored_thing.detail = value.thing.detail;
    *(StoredThing *)(memory + variable->data) = stored_thing;
}

void sk_write_variable(const SkTerm *variable, SkRun *run, SkValue value) {
    const bool has_detail = variable->type == SK_THING && sk_is_entity(value.thing);
    store(variable, run->frame.memory, value,
          (StoredThing){.valid_tick_plus_one = has_detail ? sk_this_tick(run) + 1 : 0});
}

void sk_brain_receive(const SkBrain *brain, void *state, int32_t channel, SkValue value,
                      int32_t tick) {
    const SkVariable *variable = &brain->channels[channel];
    const int32_t lasts = variable->kind == SK_MESSAGE ? variable->term->value.tag : 0;
    store(variable->term, state, value, (StoredThing){.expires_at = tick + lasts});
}

int32_t sk_brain_channel_count(const SkBrain *brain) {
    return brain->channel_count;
}

SkChannel sk_brain_channel(const SkBrain *brain, int32_t channel) {
    const SkVariable *variable = &brain->channels[channel];
    return (SkChannel){variable->name, variable->term->type, variable->kind == SK_MESSAGE};
}

// A host without entities needs no `recall`, as all its things are places.
static void require_recall(SkBuilder *builder, const SkJson *at) {
    const SkVocabulary *vocabulary = &builder->host->vocabulary;
    if ((vocabulary->candidates || vocabulary->has_tag) && !vocabulary->recall &&
        sk_note_missing(&builder->compiler, SK_MISSING_CALLBACK, "recall")) {
        sk_build_error(builder, at,
                       "this keeps a thing from tick to tick, and the host lacks \"recall\"");
    }
}

static SkTerm *make_variable(SkBuilder *builder, const SkJson *at, SkVariableKind kind, SkType type,
                             SkValue start) {
    const bool number = type == SK_NUMBER;
    if (!number) {
        require_recall(builder, at);
    }
    const uint32_t offset =
        sk_reserve_persistent_state(builder, number ? sizeof(float) : sizeof(StoredThing));
    return sk_make_reader(&builder->compiler, number ? &NUMBER_READERS[kind] : &THING_READERS[kind],
                          offset, start.tag);
}

SkTerm *sk_make_thing_variable(SkBuilder *builder, const SkJson *at) {
    return make_variable(builder, at, SK_OWN_VARIABLE, SK_THING, (SkValue){.thing = {.id = 0}});
}

static int find_variable(const SkBuilder *builder, const char *name) {
    return sk_find_row(name, builder->variables.items, builder->variables.count,
                       sizeof(SkVariable));
}

// A number's starting value, or the ticks for which a message lasts, goes into `start`.
static bool read_declaration(SkBuilder *builder, const SkJson *entry, SkVariableKind kind,
                             SkType *type, SkValue *start) {
    *type = SK_THING;
    if (kind == SK_MESSAGE) {
        start->tag = sk_ticks(sk_read_number(builder, entry, NULL, SK_TICK_SECONDS, 1e6f, 1));
        return true;
    }
    if (cJSON_IsNull(entry->node)) {
        return true;
    }
    const SkTerm *term = sk_read_term(builder, entry, SK_ANY_TYPE);
    if (term && (term->form != SK_CONSTANT ||
                 (term->type == SK_THING && term->value.thing.id != SK_NOTHING))) {
        sk_build_error(builder, entry, "a variable starts as a number or as \"nothing\"");
        return false;
    }
    if (term && term->type == SK_NUMBER) {
        *type = SK_NUMBER;
        start->number = term->value.number;
    }
    return term;
}

static bool hides_a_sense(const SkVocabulary *vocabulary, const char *name) {
    bool hides = false;
    for (size_t row = 0; row < vocabulary->sense_count; row++) {
        const SkSense *sense = &vocabulary->senses[row];
        hides |= !sk_takes_arguments(sense) && strcasecmp(name, sense->name) == 0;
    }
    return hides;
}

static void declare(SkBuilder *builder, const SkJson *entry, SkVariableKind kind) {
    const SkVocabulary *vocabulary = &builder->host->vocabulary;
    SkType type;
    SkValue start = {.thing = {.id = 0}};
    if (!sk_check_name(builder, entry, entry->key) ||
        !read_declaration(builder, entry, kind, &type, &start)) {
        return;
    }
    if (kind != SK_OWN_VARIABLE && !builder->host->post &&
        sk_note_missing(&builder->compiler, SK_MISSING_CALLBACK, "post")) {
        sk_build_error(builder, entry,
                       "agents can't talk to each other in this game, as the host lacks \"post\"");
    }
    const int known = find_variable(builder, entry->key);
    if (known >= 0) {
        const SkVariable *other = &builder->variables.items[known];
        if (other->kind != kind || other->term->type != type ||
            other->term->value.tag != start.tag) {
            sk_build_error(builder, entry,
                           "this name is declared otherwise elsewhere in the brain; make the two "
                           "the same, or rename one");
        }
    } else if (hides_a_sense(vocabulary, entry->key)) {
        sk_build_error(builder, entry, "a sense has this name; choose another");
    } else if (builder->variables.count == MAX_VARIABLES) {
        sk_build_error(builder, entry, "more than the limit of %d variables", MAX_VARIABLES);
    } else {
        const SkVariable variable = {sk_arena_text(builder->compiler.arena, entry->key), kind,
                                     make_variable(builder, entry, kind, type, start),
                                     kind == SK_OWN_VARIABLE ? -1 : builder->channel_count++};
        SK_APPEND(builder->variables, variable);
        builder->variable_names = sk_bind(builder, variable.name, variable.term);
    }
}

void sk_declare_variables(SkBuilder *builder, const SkJson *brain) {
    builder->compiler.bindings = builder->variable_names;
    for (SkVariableKind kind = SK_OWN_VARIABLE; kind <= SK_MESSAGE; kind++) {
        int count;
        const SkJson table = sk_read_table(builder, brain, TABLES[kind], MAX_VARIABLES, &count);
        for (SkJson entry = sk_json_first(&table); entry.node; entry = sk_json_next(&entry)) {
            declare(builder, &entry, kind);
        }
    }
}

bool sk_declares_variable(const SkJson *brain, const char *name) {
    bool found = false;
    for (size_t kind = 0; kind < SK_COUNT(TABLES); kind++) {
        const SkJson table = sk_json_get(brain, TABLES[kind]);
        found |= sk_json_get(&table, name).node != NULL;
    }
    return found;
}

// Squad variables and messages may be meant for other brains.
void sk_find_unused_variables(SkBuilder *builder, const SkJson *brain) {
    const SkJson table = sk_json_get(brain, TABLES[SK_OWN_VARIABLE]);
    for (const SkBinding *name = builder->variable_names; name; name = name->outer) {
        const SkJson entry = sk_json_get(&table, name->name);
        if (entry.node && !name->used && !builder->document->user) {
            sk_build_warning(builder, &entry, "this variable is never read");
        }
    }
}

typedef struct {
    SkVariable variable;
    SkExpr value;
} Assignment;

typedef struct {
    void (*post)(void *host, int32_t channel, SkValue value);
    int count;
    Assignment assignments[];
} Effects;

static Effects *make_effects(SkBuilder *builder, SkNode *node, int count) {
    Effects *effects = sk_keep(builder, 1, sizeof(Effects) + (size_t)count * sizeof(Assignment));
    effects->post = builder->host->post;
    node->settings = effects;
    return effects;
}

static void add_effect(SkBuilder *builder, Effects *effects, const SkJson *at, const char *name,
                       const SkJson *value, bool is_message) {
    const int row = find_variable(builder, name);
    if (row < 0 || (builder->variables.items[row].kind == SK_MESSAGE) != is_message) {
        SkHint hint = {.typed = name};
        for (size_t i = 0; i < builder->variables.count; i++) {
            if ((builder->variables.items[i].kind == SK_MESSAGE) == is_message) {
                sk_hint_offer(&hint, builder->variables.items[i].name);
            }
        }
        sk_build_error(builder, at, "no %s \"%s\" is declared under \"%s\"%s",
                       is_message ? "message" : "variable", name,
                       TABLES[is_message ? SK_MESSAGE : SK_OWN_VARIABLE], sk_hint_text(&hint));
        return;
    }
    const SkVariable variable = builder->variables.items[row];
    SkTerm *term = sk_read_term(builder, value, variable.term->type);
    if (term) {
        effects->assignments[effects->count++] = (Assignment){
            variable, sk_value_expr(builder, term, sk_source_text(builder, value), variable.name)};
    }
}

static void build_set(SkBuilder *builder, SkNode *node, const SkJson *source) {
    int count;
    const SkJson table = sk_read_table(builder, source, "set", MAX_VARIABLES, &count);
    Effects *effects = make_effects(builder, node, count);
    for (int i = 0; i < count; i++) {
        const SkJson entry = sk_item_by_name(builder, &table, i);
        add_effect(builder, effects, &entry, entry.key, &entry, false);
    }
    if (effects->count > 0) {
        const SkExpr *first = &effects->assignments[0].value;
        sk_describe(builder, "%s = %s%s", first->label, first->text, count > 1 ? ", ..." : "");
    }
    node->can_fail = false;
}

static void build_send(SkBuilder *builder, SkNode *node, const SkJson *source) {
    const SkJson message = sk_json_get(source, "send");
    const cJSON self = {.type = cJSON_String, .valuestring = (char[]){"self"}};
    SkJson about = sk_json_get(source, "about");
    about.node = about.node ? about.node : &self;
    const char *name = NULL;
    if (sk_json_string(&message, &name, builder->compiler.error)) {
        add_effect(builder, make_effects(builder, node, 1), &message, name, &about, true);
        sk_describe(builder, "%s about %s", name, sk_source_text(builder, &about));
    }
}

static SkStatus tick_effects(const SkNode *node, SkRun *run) {
    const Effects *effects = node->settings;
    SkValue values[MAX_VARIABLES];
    for (int i = 0; i < effects->count; i++) {
        values[i] = sk_value(&effects->assignments[i].value, run);
    }
    for (int i = 0; i < effects->count; i++) {
        const SkVariable *variable = &effects->assignments[i].variable;
        const SkValue value = values[i];
        if (variable->kind == SK_OWN_VARIABLE) {
            sk_write_variable(variable->term, run, value);
        } else if (variable->kind == SK_MESSAGE && value.thing.id == SK_NOTHING) {
            return SK_FAILURE;
        } else {
            effects->post(run->frame.subject.host, variable->channel, value);
        }
    }
    return SK_SUCCESS;
}

static const SkKey SET_KEYS[] = {
    {"set", SK_KEY_EXPRESSION | SK_KEY_TABLE | SK_KEY_REQUIRED,
     "variables and their new values, all worked out before any is set", NULL},
    {0}};

static const SkKey SEND_KEYS[] = {
    {"send", SK_KEY_TEXT | SK_KEY_REQUIRED, "one of the brain's `messages`", NULL},
    {"about", SK_KEY_EXPRESSION, "a thing; `self` by default", NULL},
    {0},
};

const SkMethod SK_SET = {"set", "sets variables and succeeds, without using the tick", SET_KEYS,
                         .build = build_set, .tick = tick_effects};

const SkMethod SK_SEND = {
    "send",
    "tells the allies in radio range, who hear it on the next tick; fails if it is about nothing",
    SEND_KEYS, .build = build_send, .tick = tick_effects};
