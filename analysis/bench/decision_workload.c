// Generates the coin-flip brains of `bench decisions`, and runs their agents frame by frame.
#include "analysis/bench/decision_workload.h"

#include <limits.h>
#include <stdlib.h>

enum {
    ROOTS = 100,
    FRAMES_IN_100_MS = 6
};

static void do_square_roots(DecisionAgents *agents) {
    float x = agents->roots;
    for (int i = 0; i < ROOTS; i++) {
        x = sqrtf(x + 2);
    }
    agents->roots = x;
}

static SkValue heavy_sense(void *host, const SkValue *arguments, uint32_t data) {
    (void)data;
    do_square_roots(host);
    return arguments[0];
}

// Like random(), but constant within a frame, as a fuzzy input must be.
static SkValue frame_random(void *host, const SkValue *arguments, uint32_t data) {
    (void)data;
    const DecisionAgents *agents = host;
    SkPcg rng =
        sk_pcg_seed(agents->rng->state + (uint64_t)agents->frame * UINT64_C(0x9e3779b97f4a7c15),
                    (uint64_t)arguments[0].number);
    return (SkValue){.number = sk_pcg_unit(&rng)};
}

static void rest(void *host, const SkCall *call) {
    (void)call;
    ((DecisionAgents *)host)->actions++;
}

static void work(void *host, const SkCall *call) {
    rest(host, call);
    do_square_roots(host);
}

static const SkSense SENSES[] = {
    {.name = "slowly", .parameters = "n", .result = SK_NUMBER, .read = heavy_sense},
    {.name = "toss", .parameters = "n", .result = SK_NUMBER, .read = frame_random}};
static const SkAction ACTIONS[] = {{.name = "rest", .parameters = "", .act = rest},
                                   {.name = "work", .parameters = "", .act = work}};
static const SkHost HOST = {.vocabulary = {.senses = SENSES, .sense_count = SK_COUNT(SENSES)},
                            .actions = ACTIONS,
                            .action_count = SK_COUNT(ACTIONS)};

// Writes a pattern in which ' is ", R is a random number, T one that stands for the frame, D the
// key of an action, and @ is the keys of a node for half of the actions: `branch` again, or at last
// `leaf`.
static void write_pattern(FILE *out, const char *pattern, const char *branch, const char *leaf,
                          Workload workload) {
    const Workload half = {workload.heavy, workload.actions / 2};
    for (const char *c = pattern; *c; c++) {
        if (*c == '@') {
            write_pattern(out, half.actions > 1 ? branch : leaf, branch, leaf, half);
        } else if (*c == 'R') {
            fputs(workload.heavy ? "slowly(random())" : "random()", out);
        } else if (*c == 'T') {
            fprintf(out, workload.heavy ? "slowly(toss(%d))" : "toss(%d)", workload.actions);
        } else if (*c == 'D') {
            fprintf(out, "\"do\": \"%s\"", ACTIONS[workload.heavy].name);
        } else {
            fputc(*c == '\'' ? '"' : *c, out);
        }
    }
}

static void write_text(FILE *out, const char *pattern, Workload workload) {
    write_pattern(out, pattern, "", "", workload);
}

static void write_tree(FILE *out, const char *branch, Workload workload) {
    workload.actions *= 2;
    write_pattern(out, "{@}", branch, "D", workload);
}

static void write_bt(FILE *out, Workload workload) {
    write_tree(out, "'reactive_selector': [{'if': 'R < 0.5', @}, {@}]", workload);
}

static void write_decision_tree(FILE *out, Workload workload) {
    write_tree(out, "'test': 'R < 0.5', 'then': {@}, 'else': {@}", workload);
}

static void write_utility(FILE *out, Workload workload) {
    write_tree(out, "'method': 'utility', 'options': [{'score': 'R', @}, {'score': 0.5, @}]",
               workload);
}

static void write_rules(FILE *out, Workload workload) {
    write_tree(out, "'method': 'rules', 'rules': [{'if': 'R < 0.5', @}, {@}]", workload);
}

static void write_fuzzy(FILE *out, Workload workload) {
    write_tree(out,
               "'method': 'fuzzy', 'defuzzify': 'weighted_average',"
               "'inputs': {'coin': {'value': 'T', 'sets': {'heads': [0, 1, 1]}}},"
               "'outputs': {'side': {'sets': {'left': [0, 0, 1], 'right': [0, 1, 1]}}},"
               "'rules': [{'if': 'coin is heads', 'then': 'side is left'}, {'if': 'coin is not "
               "heads', 'then': 'side is right'}],"
               "'root': {'test': 'side < 0.5', 'then': {@}, 'else': {@}}",
               workload);
}

// Each new job cancels the one before.
static void write_decider(FILE *out, Workload workload) {
    workload.actions *= 2;
    write_pattern(out, "{'method': 'decider', 'states': ['busy'], 'root': {@}}",
                  "'first_valid': [{'if': 'R < 0.5', @}, {@}]",
                  "D, 'state': 'busy', 'cancelled_by': 'busy'", workload);
}

// A fact for each level of the tree, and an action for each way in which they can fall.
static void write_goap(FILE *out, Workload workload) {
    write_text(
        out,
        "{'method': 'goap', 'goals': {'go': {'wants': {'done': true}}}, 'facts': {'done': false",
        workload);
    for (int bit = 1; bit < workload.actions; bit *= 2) {
        fprintf(out, ", \"coin%d\"", bit);
        write_text(out, ": 'R < 0.5'", workload);
    }
    write_text(out, "}, 'actions': {", workload);
    for (int action = 0; action < workload.actions; action++) {
        fprintf(out, "%s\"%d\"", action ? ", " : "", action);
        write_text(out, ": {D, 'gives': {'done': true}, 'needs': {'done': false", workload);
        for (int bit = 1; bit < workload.actions; bit *= 2) {
            fprintf(out, ", \"coin%d\": %s", bit, action & bit ? "true" : "false");
        }
        fputs("}}", out);
    }
    fputs("}}", out);
}

static void write_transition(FILE *out, bool first, double chance, int to, Workload workload) {
    write_text(out, first ? "{'if': 'R" : ", {'if': 'R", workload);
    fprintf(out, " < %.9g\", \"to\": \"%d\"}", chance, to);
}

// Each state leads to those 1, 2, 4, ... after it, while that is below `reach`.
static void write_states(FILE *out, int reach, Workload workload) {
    write_text(out, "'method': 'fsm', 'initial': '0', 'states': {", workload);
    for (int state = 0; state < workload.actions; state++) {
        fprintf(out, "%s\"%d\"", state ? ", " : "", state);
        write_text(out, ": {D, 'next': [", workload);
        for (int step = 1; step < reach; step *= 2) {
            write_transition(out, step == 1, 0.5, (state + step) % workload.actions, workload);
        }
        fputs("]}", out);
    }
    fputs("}}", out);
}

static void write_state_to_state(FILE *out, Workload workload) {
    fputs("{", out);
    write_states(out, workload.actions, workload);
}

static void write_ring(FILE *out, Workload workload) {
    fputs("{", out);
    write_states(out, 2, workload);
}

// The chances make every state as likely as any other.
static void write_any_state(FILE *out, Workload workload) {
    fputs("{\"any\": [", out);
    for (int state = 0; state < workload.actions; state++) {
        write_transition(out, state == 0, 1.0 / (workload.actions - state), state, workload);
    }
    fputs("], ", out);
    write_states(out, 0, workload);
}

const BrainGenerator BRAIN_GENERATORS[] = {
    {"bt", write_bt, INT_MAX},
    {"decision_tree", write_decision_tree, INT_MAX},
    {"fsm, state to state", write_state_to_state, INT_MAX},
    {"fsm, any state", write_any_state, INT_MAX},
    {"utility", write_utility, INT_MAX},
    {"rules", write_rules, INT_MAX},
    {"fuzzy", write_fuzzy, INT_MAX},
    {"goap", write_goap, 64},
    {"decider", write_decider, 1024},
    {0},
};

const BrainGenerator RING_FSM_GENERATOR = {"fsm, ring", write_ring, INT_MAX};

bool decision_agents_make(DecisionAgents *agents, const BrainGenerator *kind, Workload workload,
                          int count, SkError *error) {
    char *text = NULL;
    size_t length = 0;
    FILE *out = sk_allocated(open_memstream(&text, &length));
    kind->write(out, workload);
    fclose(out);
    cJSON *json = sk_json_parse(text, kind->name, error);
    const SkBrainDef def = {.source = sk_json_root(json, kind->name), .host = &HOST};
    *agents = (DecisionAgents){.count = count};
    agents->brain = json ? sk_brain_compile(&def, &agents->arena, error) : NULL;
    cJSON_Delete(json);
    free(text);
    if (!agents->brain) {
        return false;
    }
    agents->agent_bytes = sizeof(SkPcg) + sk_brain_state_size(agents->brain);
    agents->agents = sk_arena_alloc(&agents->arena, (size_t)count, agents->agent_bytes);
    for (int agent = 0; agent < count; agent++) {
        *(SkPcg *)(agents->agents + (size_t)agent * agents->agent_bytes) =
            sk_pcg_stream(1, 1, (uint32_t)agent, 0);
    }
    return true;
}

static bool is_due(const DecisionAgents *agents, int agent) {
    if (agents->pace == PERIODIC) {
        return (agents->frame + agent) % FRAMES_IN_100_MS == 0 && sk_pcg_below(agents->rng, 2);
    }
    const int wait = agent - agents->next_in_turn;
    return (wait < 0 ? wait + agents->count : wait) < DECISIONS_PER_FRAME;
}

// Inlined for each pace, as a user's loop has only one. Gives the number of decisions.
__attribute__((always_inline)) static inline int play_frame(DecisionAgents *agents, bool paced) {
    const SkBrain *brain = agents->brain;
    const size_t stride = agents->agent_bytes;
    SkThinker thinker = {.subject.host = agents, .tick = agents->frame};
    SkDecision decision;
    unsigned char *bytes = agents->agents;
    int decisions = 0;
    for (int agent = 0, count = agents->count; agent < count; agent++, bytes += stride) {
        thinker.subject.random = agents->rng = (SkPcg *)bytes;
        thinker.state = agents->rng + 1;
        if (paced) {
            decisions += sk_brain_step(brain, &thinker,
                                       is_due(agents, agent) ? SK_THINK : SK_CARRY_ON, &decision);
        } else {
            sk_brain_decide(brain, &thinker, &decision);
            decisions++;
        }
        if (decision.action != SK_NO_ACTION) {
            ACTIONS[decision.action].act(agents, &decision.call);
        }
    }
    return decisions;
}

void decision_agents_frame(void *context) {
    DecisionAgents *agents = context;
    agents->decisions +=
        agents->pace == EACH_FRAME ? play_frame(agents, false) : play_frame(agents, true);
    agents->next_in_turn = (agents->next_in_turn + DECISIONS_PER_FRAME) % agents->count;
    agents->frame++;
}
