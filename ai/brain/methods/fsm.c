// Finite state machines. A state is any node, so a state that is a machine makes a hierarchical
// one.
#include "ai/brain/compile/builder.h"
#include "ai/brain/compile/fast_path.h"
#include "ai/brain/methods/choice.h"

enum {
    AFTER_SUCCESS = 1 << SK_SUCCESS,
    AFTER_FAILURE = 1 << SK_FAILURE,
    AT_ANY_TIME = 1 << SK_RUNNING | AFTER_SUCCESS | AFTER_FAILURE
};

typedef struct {
    SkExpr condition;
    int32_t to;
    uint32_t after; // a bit for each status of the state in which it applies
} Transition;

typedef struct {
    const Transition *first, *end;
} Transitions;

typedef struct {
    Transitions next;
    const SkNode *body;
    bool plain; // only its body has to run
    const SkNode *enter, *update, *exit;
    bool is_final;
    const char *name;
} State;

typedef struct {
    Transitions any;
    int32_t initial, count;
    int32_t *state_of_child;         // by child: the state whose body it is, or -1
    uint32_t entered_at, history_at; // persistent; the second is 0 without history
    State states[];
} Machine;

typedef struct {
    uint16_t state; // its index plus 1
    uint8_t status; // of the state's last tick
    bool entering;
} MachineState;

static const SkKey ENDINGS[] = {
    {"success", 0, "the state's node succeeded", NULL},
    {"failure", 0, "it failed, or couldn't start", NULL},
    {"end", 0, "either", NULL},
    {0},
};

static const SkKey TRANSITION_KEYS[] = {
    {"if", SK_KEY_EXPRESSION, "a condition; `state_time` is the seconds since the state began",
     NULL},
    {"on", SK_KEY_CHOICE, "applies only when the state has just ended like this", ENDINGS},
    {"to", SK_KEY_TEXT | SK_KEY_REQUIRED, "the state to go to", NULL},
    {0},
};

static const SkKey STATE_KEYS[] = {
    {"next", SK_KEY_RECORD | SK_KEY_LIST, "its transitions; the first that applies is taken",
     TRANSITION_KEYS},
    {"enter", SK_KEY_NODE, "runs to its end on entering, before the state's own node", NULL},
    {"update", SK_KEY_NODE, "instant effects, on every tick in the state", NULL},
    {"exit", SK_KEY_NODE, "instant effects on leaving, also when the machine is halted", NULL},
    {"final", SK_KEY_FLAG, "when the state's node ends, the machine ends in the same way", NULL},
    {0},
};

static const SkKey KEYS[] = {
    {"states", SK_KEY_NODE | SK_KEY_TABLE | SK_KEY_REQUIRED, "the states, by name", STATE_KEYS},
    {"initial", SK_KEY_TEXT | SK_KEY_REQUIRED, "the state to start in", NULL},
    {"any", SK_KEY_RECORD | SK_KEY_LIST, "transitions from every state, tried before its own",
     TRANSITION_KEYS},
    {"history", SK_KEY_FLAG, "after being halted, start in the state that it was in", NULL},
    {0},
};

static float seconds_in_state(const SkTerm *term, SkFrame *frame) {
    return sk_seconds(frame->tick - *(const int32_t *)(frame->memory + term->data));
}

static const SkFunction STATE_TIME = {.name = "state_time",
                                      .parameters = "",
                                      .result = SK_NUMBER,
                                      .traits = SK_SITUATIONAL | SK_VOLATILE,
                                      .evaluate = {seconds_in_state}};

static Transitions read_transitions(SkBuilder *builder, const SkJson *source, const char *key,
                                    const SkJson *states, int32_t owner) {
    int count;
    const SkJson list = sk_read_list(builder, source, key, SK_MAX_CHILDREN, &count);
    Transition *first = SK_KEEP(builder, Transition, count), *end = first;
    SkFallbackCheck earlier = {0};
    for (SkJson item = sk_json_first(&list); item.node; item = sk_json_next(&item)) {
        if (!sk_read_record(builder, &item, TRANSITION_KEYS)) {
            continue;
        }
        const SkJson to = sk_json_get(&item, "to"), on = sk_json_get(&item, "on");
        end->to = sk_read_reference(builder, &to, states, "state");
        end->after = on.node ? (uint32_t)(sk_read_choice(builder, &on, NULL, ENDINGS) + 1) << 1
                             : AT_ANY_TIME;
        end->condition = sk_read_condition(builder, &item, "if");
        end->condition.owner = owner;
        if (end->to < 0) {
            continue;
        }
        end->condition.label =
            sk_arena_format(builder->compiler.arena, "to %.64s if", to.node->valuestring);
        const bool never = sk_is_always(&end->condition, false);
        if (never) {
            sk_build_warning(builder, &item, "can never be taken: its \"if\" is always false");
        }
        sk_check_fallback(builder, &earlier, &item, &end->condition, !on.node);
        end++;
    }
    return (Transitions){first, end};
}

static const SkNode *add_effects(SkBuilder *builder, const SkJson *source, const char *key) {
    SkNode *effects = sk_add_keyed_child(builder, source, key);
    if (effects) {
        effects->concurrent = true;
    }
    if (effects && effects->acts_inside) {
        const SkJson at = sk_json_get(source, key);
        sk_build_error(builder, &at,
                       "this takes no time, so it can't \"do\" an action; use \"set\" or \"send\", "
                       "or give the action a state of its own");
    }
    return effects;
}

static void read_state(SkBuilder *builder, State *state, const SkJson *source,
                       const SkJson *states) {
    state->name = sk_arena_format(builder->compiler.arena, "%.64s", source->key);

    const SkOpenNode machine = sk_reopen(builder, state->body->outline_id, source);
    state->next = read_transitions(builder, source, "next", states, state->body->id);
    state->enter = sk_add_keyed_child(builder, source, "enter");
    state->update = add_effects(builder, source, "update");
    state->exit = add_effects(builder, source, "exit");
    builder->open[builder->depth] = machine;
    state->is_final = sk_read_flag(builder, source, "final", false);
    state->plain = !state->enter && !state->update && !state->is_final;
}

static void link_states(SkBuilder *builder, const Machine *machine, int32_t from,
                        Transitions transitions) {
    for (const Transition *t = transitions.first; t < transitions.end; t++) {
        const char *on = t->after == AT_ANY_TIME ? NULL : ENDINGS[(t->after >> 1) - 1].name;
        const char *condition = t->condition.text;
        const char *label =
            on ? sk_arena_format(&builder->scratch, "on %s%s%s", on, condition ? " if " : "",
                                 condition ? condition : "")
               : condition;
        sk_describe_link(builder, from, machine->states[t->to].body->outline_id,
                         label ? label : "");
    }
}

static int enqueue_targets(Transitions transitions, bool *reached, int32_t *queue, int queued) {
    for (const Transition *t = transitions.first; t < transitions.end; t++) {
        if (!reached[t->to] && !sk_is_always(&t->condition, false)) {
            reached[t->to] = true;
            queue[queued++] = t->to;
        }
    }
    return queued;
}

static void find_unreachable(SkBuilder *builder, const Machine *machine, const SkJson *states,
                             int count) {
    bool *reached = SK_NEW(&builder->scratch, bool, count);
    int32_t *queue = SK_NEW(&builder->scratch, int32_t, count);
    reached[queue[0] = machine->initial] = true;
    int queued = enqueue_targets(machine->any, reached, queue, 1);
    for (int i = 0; i < queued; i++) {
        queued = enqueue_targets(machine->states[queue[i]].next, reached, queue, queued);
    }
    for (SkJson item = sk_json_first(states); item.node; item = sk_json_next(&item)) {
        if (!reached[item.index]) {
            sk_build_warning(builder, &item,
                             "this state is unreachable: nothing leads to it from \"%s\"",
                             machine->states[machine->initial].name);
        }
    }
}

static void map_children(SkBuilder *builder, Machine *machine) {
    enum {
        MAX_CHILDREN_OF_STATE = 4
    };
    int32_t *next = machine->state_of_child =
        SK_KEEP(builder, int32_t, MAX_CHILDREN_OF_STATE * machine->count);
    for (int32_t i = 0; i < machine->count; i++) {
        const State *state = &machine->states[i];
        *next++ = i;
        for (int others = !!state->enter + !!state->update + !!state->exit; others > 0; others--) {
            *next++ = -1;
        }
    }
}

static const SkFastPathHooks HOOKS;

static void build(SkBuilder *builder, SkNode *node, const SkJson *source) {
    node->hooks = &HOOKS;
    int count;
    const SkJson states = sk_read_table(builder, source, "states", SK_MAX_CHILDREN, &count);
    const SkJson initial = sk_json_get(source, "initial");
    Machine *machine = sk_keep(builder, 1, sizeof(Machine) + (size_t)count * sizeof(State));
    node->settings = machine;
    node->state_size = sizeof(MachineState);
    machine->count = count;
    node->can_succeed = node->can_fail = false;
    machine->initial = sk_read_reference(builder, &initial, &states, "state");
    machine->entered_at = sk_reserve_persistent_state(builder, sizeof(int32_t));
    if (sk_read_flag(builder, source, "history", false)) {
        machine->history_at = sk_reserve_persistent_state(builder, sizeof(uint16_t));
        sk_describe(builder, "with history");
    }
    SkTerm *clock = sk_make_reader(&builder->compiler, &STATE_TIME, machine->entered_at, 0);
    SkBinding *binding = sk_bind(builder, STATE_TIME.name, clock);
    machine->any = read_transitions(builder, source, "any", &states, node->id);
    for (SkJson item = sk_json_first(&states); item.node; item = sk_json_next(&item)) {
        State *state = &machine->states[item.index];
        state->body = sk_add_child(builder, &item, STATE_KEYS);
        read_state(builder, state, &item, &states);
        node->can_succeed = node->can_fail |= machine->states[item.index].is_final;
    }
    builder->compiler.bindings = binding->outer;
    if (sk_build_failed(builder)) {
        return;
    }
    sk_describe_edge(builder, machine->states[machine->initial].body->outline_id, "initial");
    link_states(builder, machine, node->id, machine->any);
    for (int i = 0; i < count; i++) {
        link_states(builder, machine, machine->states[i].body->outline_id, machine->states[i].next);
    }
    find_unreachable(builder, machine, &states, count);
    map_children(builder, machine);
}

SK_HOT const Transition *first_true(Transitions transitions, uint32_t status_bit, SkRun *run) {
    for (const Transition *t = transitions.first; t < transitions.end; t++) {
        if (t->after & status_bit && sk_allows(&t->condition, run)) {
            return t;
        }
    }
    return NULL;
}

static void run_effects(const SkNode *effects, SkRun *run) {
    if (effects && sk_try(effects, run) == SK_RUNNING) {
        sk_halt(effects, run);
    }
}

SK_HOT const State *enter(const Machine *machine, MachineState *current, int32_t index,
                          SkRun *run) {
    const State *state = &machine->states[index];
    *current = (MachineState){.state = (uint16_t)(index + 1), .entering = state->enter};
    *(int32_t *)sk_persistent_state(run, machine->entered_at) = sk_this_tick(run);
    return state;
}

SK_HOT const State *change_state(const SkNode *node, const State *from, int32_t to, SkRun *run) {
    const Machine *machine = node->settings;
    SK_NOTE(run, node->id, "goes from %s to %s", from->name, machine->states[to].name);
    sk_halt_active_child(from->body, run);
    if (from->exit) {
        run_effects(from->exit, run);
    }
    return enter(machine, sk_state(node, run), to, run);
}

static SkStatus run_state(const State *state, MachineState *current, SkRun *run) {
    if (current->entering && sk_try(state->enter, run) != SK_RUNNING) {
        current->entering = false;
    }
    run_effects(state->update, run);
    return current->entering ? SK_RUNNING : sk_try(state->body, run);
}

// Only transitions with `on` are tried again within the tick, and only while none has been taken.
static const Transition *first_on_ending(Transitions transitions, SkStatus status, SkRun *run) {
    for (const Transition *t = transitions.first; t < transitions.end; t++) {
        if (t->after != AT_ANY_TIME && t->after >> status & 1 && sk_allows(&t->condition, run)) {
            return t;
        }
    }
    return NULL;
}

static SkStatus handle_state_result(const SkNode *node, const State *state, bool may_move,
                                    SkRun *run) {
    const Machine *machine = node->settings;
    MachineState *current = sk_state(node, run);
    if (may_move && !state->is_final) {
        const Transition *taken = first_on_ending(machine->any, current->status, run);
        taken = taken ? taken : first_on_ending(state->next, current->status, run);
        if (taken && &machine->states[taken->to] != state) {
            state = change_state(node, state, taken->to, run);
            current->status = (uint8_t)run_state(state, current, run);
        }
    }
    return state->is_final ? current->status : SK_RUNNING;
}

static const State *begin(const Machine *machine, MachineState *current, SkRun *run) {
    const int left =
        machine->history_at ? *(uint16_t *)sk_persistent_state(run, machine->history_at) : 0;
    return enter(machine, current, left ? left - 1 : machine->initial, run);
}

static SkStatus tick(const SkNode *node, SkRun *run) {
    const Machine *machine = node->settings;
    MachineState *current = sk_state(node, run);
    const State *state =
        current->state ? &machine->states[current->state - 1] : begin(machine, current, run);
    const Transition *taken = NULL;
    if (!node->holds_inside || !sk_is_held(current->entering ? state->enter : state->body, run)) {
        const uint32_t status_bit = 1u << current->status;
        taken = first_true(machine->any, status_bit, run);
        taken = taken ? taken : first_true(state->next, status_bit, run);
    }
    if (taken && &machine->states[taken->to] != state) {
        state = change_state(node, state, taken->to, run);
    }
    const SkStatus status =
        state->plain ? sk_try(state->body, run) : run_state(state, current, run);
    current->status = (uint8_t)status;
    return status == SK_RUNNING ? SK_RUNNING : handle_state_result(node, state, !taken, run);
}

static void halt(const SkNode *node, SkRun *run) {
    const Machine *machine = node->settings;
    const MachineState *current = sk_state(node, run);
    const State *state = &machine->states[current->state - 1];
    run_effects(state->exit, run);
    if (machine->history_at) {
        const bool finished = state->is_final && current->status != SK_RUNNING;
        *(uint16_t *)sk_persistent_state(run, machine->history_at) = finished ? 0 : current->state;
    }
}

// The term "no transition leaves this state": the first that applies leads back to it, or none
// applies and `otherwise` holds.
static SkTerm *none_leaves(SkBuilder *builder, Transitions transitions, int32_t state,
                           SkTerm *otherwise) {
    for (const Transition *t = transitions.end; t-- > transitions.first && otherwise;) {
        if (t->after == AT_ANY_TIME) {
            SkTerm *taken = sk_condition_is(builder, &t->condition, true);
            otherwise = !taken ? NULL
                        : t->to == state
                            ? sk_any(builder, taken, otherwise)
                            : sk_and_terms(builder, sk_condition_is(builder, &t->condition, false),
                                           otherwise);
        }
    }
    return otherwise;
}

static SkTerm *stays(SkBuilder *builder, const SkNode *node, int child) {
    const Machine *machine = node->settings;
    const int32_t index = machine->state_of_child[child];
    if (index < 0 || machine->states[index].update) {
        return NULL;
    }
    SkTerm *own = none_leaves(builder, machine->states[index].next, index,
                              sk_constant_condition(builder, true));
    return none_leaves(builder, machine->any, index, own);
}

static const SkFastPathHooks HOOKS = {.stays = stays};

const SkMethod SK_FSM = {"fsm",
                         "a state machine: on each tick it takes one transition at most, and then "
                         "its state runs",
                         KEYS,
                         SK_EXCLUSIVE | SK_HANDLES_HOLDS,
                         build,
                         .tick = tick,
                         .halt = halt};
