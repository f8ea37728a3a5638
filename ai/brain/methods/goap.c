// Goal-oriented action planning (GOAP). The most insistent unmet goal that has a plan is pursued,
// by running the plan's first step. A plan is cached until a fact relevant to its goal changes.
#include "ai/brain/compile/builder.h"
#include "ai/brain/compile/fast_path.h"
#include "ai/brain/methods/goap_planner.h"

#include <stdio.h>

enum {
    MAX_FACTS = 64,
    MAX_GOALS = 64,
    DEFAULT_LIMIT = 256
};

typedef struct {
    SkExpr insistence;
    SkFacts wants;
    uint64_t steps, facts; // those relevant to the goal
    int32_t part;
} Goal;

typedef struct {
    const SkExpr *facts;
    uint64_t sensed;  // the other facts are beliefs, which only a step's success changes
    uint64_t assumed; // the beliefs that start true
    const Goal *goals;
    int goal_count;
    SkStep *steps;
    const SkExpr *costs;
    const char **step_names;
    float inertia;
    int limit;
    int32_t review_ticks;
} Planner;

// A bit set in an agent's state, which is only 4-aligned.
typedef uint64_t Bits __attribute__((aligned(4)));

typedef struct {
    Bits world; // the world state for which it was made
    SkScenarioSpec plan;
} CachedPlan;

typedef struct {
    Bits changed_beliefs;
    Bits planned; // a bit for each goal whose cached plan, or lack of one, is valid
    Bits failed;  // steps that are left out until the next review
    int32_t review_at;
    int32_t goal; // the one pursued, plus 1
    CachedPlan plans[];
} GoapState;

// The facts sensed and the steps ended so far in this tick.
typedef struct {
    uint64_t read, world; // which facts were sensed, and their values
    uint64_t ended_steps; // steps that have ended
} TickFacts;

static const SkKey GOAL_KEYS[] = {
    {"wants", SK_KEY_FLAG | SK_KEY_TABLE | SK_KEY_REQUIRED, "the facts as they should be", NULL},
    {"insistence", SK_KEY_EXPRESSION, "how much it matters now; 1 by default, and off at 0", NULL},
    {0},
};

static const SkKey STEP_KEYS[] = {
    {"needs", SK_KEY_FLAG | SK_KEY_TABLE, "its preconditions", NULL},
    {"gives", SK_KEY_FLAG | SK_KEY_TABLE | SK_KEY_REQUIRED, "its effects", NULL},
    {"cost", SK_KEY_EXPRESSION,
     "read when planning; 1 by default; unknown or infinite rules it out", NULL},
    {0},
};

static const SkKey KEYS[] = {
    {"facts", SK_KEY_EXPRESSION | SK_KEY_TABLE | SK_KEY_REQUIRED,
     "named conditions; a plain true or false is a belief, which an action's success changes until "
     "its goal is met",
     NULL},
    {"goals", SK_KEY_RECORD | SK_KEY_TABLE | SK_KEY_REQUIRED, "by name; a tie goes by the alphabet",
     GOAL_KEYS},
    {"actions", SK_KEY_NODE | SK_KEY_TABLE | SK_KEY_REQUIRED,
     "by name; one whose `if` is false is left out of plans", STEP_KEYS},
    {"inertia", SK_KEY_NUMBER, "added to the insistence of the goal that it pursues", NULL},
    {"review", SK_KEY_NUMBER,
     "seconds after which it plans afresh, with new costs and the actions that failed; 1 by "
     "default",
     NULL},
    {"limit", SK_KEY_NUMBER, "the most world states in one search; 256 by default", NULL},
    {0},
};

static uint64_t bit(int index) {
    return UINT64_C(1) << index;
}

static SkFacts read_facts(SkBuilder *builder, const SkJson *source, const char *key,
                          const SkJson *declared) {
    int count;
    SkFacts facts = {0};
    const SkJson table = sk_read_table(builder, source, key, MAX_FACTS, &count);
    for (SkJson item = sk_json_first(&table); item.node; item = sk_json_next(&item)) {
        const SkJson fact = sk_table_get(builder, declared, item.key);
        if (!fact.node) {
            sk_build_error(builder, &item, "no fact \"%s\"%s", item.key,
                           sk_hint_among(builder, declared, item.key));
            continue;
        }
        facts.mask |= bit(fact.index);
        facts.values |= sk_read_flag(builder, &item, NULL, true) ? bit(fact.index) : 0;
    }
    return facts;
}

// As "armed, not hurt".
static const char *facts_text(SkBuilder *builder, SkFacts facts, const Planner *planner) {
    const char *text = "";
    for (uint64_t left = facts.mask; left; left &= left - 1) {
        const int fact = __builtin_ctzll(left);
        text = sk_arena_format(&builder->scratch, "%.400s%s%s%s", text, *text ? ", " : "",
                               facts.values >> fact & 1 ? "" : "not ", planner->facts[fact].label);
    }
    return text;
}

static void declare_facts(SkBuilder *builder, Planner *planner, const SkJson *table, int count) {
    SkExpr *facts = SK_KEEP(builder, SkExpr, count);
    for (SkJson item = sk_json_first(table); item.node; item = sk_json_next(&item)) {
        facts[item.index] = sk_read_condition(builder, &item, NULL);
        facts[item.index].label = sk_arena_format(builder->compiler.arena, "%.64s", item.key);
        planner->sensed |= cJSON_IsBool(item.node) ? 0 : bit(item.index);
        planner->assumed |= cJSON_IsTrue(item.node) ? bit(item.index) : 0;
    }
    planner->facts = facts;
}

static void read_steps(SkBuilder *builder, Planner *planner, const SkJson *table, int count,
                       const SkJson *facts, int32_t *outline_ids) {
    SkExpr *costs = SK_KEEP(builder, SkExpr, count);
    planner->costs = costs;
    planner->steps = SK_KEEP(builder, SkStep, count);
    planner->step_names = SK_KEEP(builder, const char *, count);
    for (int i = 0; i < count; i++) {
        const SkJson item = sk_item_by_name(builder, table, i);
        const SkNode *child = sk_add_child(builder, &item, STEP_KEYS);
        SkStep *step = &planner->steps[item.index];
        step->needs = read_facts(builder, &item, "needs", facts);
        step->gives = read_facts(builder, &item, "gives", facts);
        costs[item.index] = sk_read_score(builder, &item, "cost", 1);
        costs[item.index].owner = child->id;
        planner->step_names[item.index] =
            sk_arena_format(builder->compiler.arena, "%.64s", item.key);
        outline_ids[item.index] = child->outline_id;
        sk_describe_edge(builder, child->outline_id, "%s%s%sgives %s; cost %s",
                         step->needs.mask ? "needs " : "",
                         facts_text(builder, step->needs, planner), step->needs.mask ? "; " : "",
                         facts_text(builder, step->gives, planner), costs[item.index].text);
    }
}

// A step is relevant to a goal if it gives what the goal wants, or what another relevant step
// needs.
static void find_relevant(Goal *goal, const SkStep *steps, int count) {
    uint64_t wanted_true = goal->wants.values,
             wanted_false = goal->wants.mask & ~goal->wants.values;
    for (uint64_t before = ~goal->steps; before != goal->steps;) {
        before = goal->steps;
        for (int i = 0; i < count; i++) {
            const SkFacts needs = steps[i].needs, gives = steps[i].gives;
            if (gives.values & wanted_true || gives.mask & ~gives.values & wanted_false) {
                goal->steps |= bit(i);
                wanted_true |= needs.values;
                wanted_false |= needs.mask & ~needs.values;
            }
        }
    }
    goal->facts = wanted_true | wanted_false;
}

static void read_goal(SkBuilder *builder, Goal *goal, const SkJson *source, const SkJson *facts,
                      const Planner *planner, int step_count) {
    goal->part = sk_open_part(builder, source, "goal");
    goal->wants = read_facts(builder, source, "wants", facts);
    goal->insistence = sk_read_score(builder, source, "insistence", 1);
    sk_describe(builder, "wants %s", facts_text(builder, goal->wants, planner));
    sk_describe_edge(builder, goal->part, "insistence %s", goal->insistence.text);
    sk_close_part(builder);
    find_relevant(goal, planner->steps, step_count);
    if (!goal->steps) {
        sk_build_warning(builder, source, "can never be pursued: no action gives what it wants");
    }
}

static const SkFastPathHooks HOOKS;

static void build(SkBuilder *builder, SkNode *node, const SkJson *source) {
    node->hooks = &HOOKS;
    Planner *planner = SK_KEEP(builder, Planner, 1);
    int fact_count, step_count;
    int32_t outline_ids[SK_MAX_STEPS];
    const SkJson facts = sk_read_table(builder, source, "facts", MAX_FACTS, &fact_count);
    const SkJson steps = sk_read_table(builder, source, "actions", SK_MAX_STEPS, &step_count);
    const SkJson table = sk_read_table(builder, source, "goals", MAX_GOALS, &planner->goal_count);
    declare_facts(builder, planner, &facts, fact_count);
    read_steps(builder, planner, &steps, step_count, &facts, outline_ids);
    Goal *goals = SK_KEEP(builder, Goal, planner->goal_count);
    for (int i = 0; i < planner->goal_count; i++) {
        const SkJson item = sk_item_by_name(builder, &table, i);
        if (sk_read_record(builder, &item, GOAL_KEYS)) {
            read_goal(builder, &goals[item.index], &item, &facts, planner, step_count);
        }
    }
    for (int step = 0; step < step_count; step++) {
        const SkJson item = sk_item_by_name(builder, &steps, step);
        bool serves = false;
        for (int i = 0; i < planner->goal_count; i++) {
            const SkFacts gives = planner->steps[item.index].gives, wants = goals[i].wants;
            serves |= goals[i].steps >> item.index & 1;
            if (gives.mask & wants.mask & ~(gives.values ^ wants.values)) {
                sk_describe_link(builder, outline_ids[item.index], goals[i].part, "serves");
            }
        }
        if (!serves) {
            sk_build_warning(builder, &item, "can never run: it leads to no goal");
        }
    }
    planner->goals = goals;
    planner->inertia = sk_read_number(builder, source, "inertia", 0, 1e30f, 0);
    planner->review_ticks = sk_read_ticks(builder, source, "review", SK_TICKS_PER_SECOND);
    planner->limit = sk_read_count(builder, source, "limit", 2, SK_MAX_SEARCH, DEFAULT_LIMIT);
    node->settings = planner;
    node->state_size =
        (uint32_t)(sizeof(GoapState) + (size_t)planner->goal_count * sizeof(CachedPlan));
    node->can_succeed = false;
}

// Returns the facts in `mask`, sensing each at most once a tick.
SK_HOT uint64_t sense_facts(const Planner *planner, const GoapState *state, uint64_t mask,
                            TickFacts *now, SkRun *run) {
    for (uint64_t left = mask & planner->sensed & ~now->read; left; left &= left - 1) {
        const int fact = __builtin_ctzll(left);
        now->world |= (uint64_t)sk_is_true(&planner->facts[fact], run) << fact;
    }
    now->read |= mask;
    return (now->world | (planner->assumed ^ state->changed_beliefs)) & mask;
}

__attribute__((noinline)) static SkScenarioSpec
make_plan(const SkNode *node, const Goal *goal, uint64_t world, uint64_t excluded, SkRun *run) {
    const Planner *planner = node->settings;
    float costs[SK_MAX_STEPS];
    SkPlanningProblem problem = {planner->steps, costs, 0, world, goal->wants, planner->limit};
    for (uint64_t left = goal->steps & ~excluded; left; left &= left - 1) {
        const int step = __builtin_ctzll(left);
        const float cost = sk_allows(&node->children[step]->guard, run)
                               ? sk_number(&planner->costs[step], run)
                               : NAN;
        costs[step] = sk_max(cost, 0);
        problem.usable |= cost < INFINITY ? bit(step) : 0;
    }
    return sk_plan(&problem);
}

__attribute__((noinline)) static void trace_plan(const Planner *planner, const Goal *goal,
                                                 const SkScenarioSpec *plan, SkRun *run) {
    char text[SK_MAX_PLAN_LENGTH * 80] = "has no plan";
    for (int i = 0, length = 0; i < plan->length; i++) {
        length += sprintf(text + length, "%s %s",
                          i ? ", then" : "has the plan:", planner->step_names[plan->steps[i]]);
    }
    sk_trace_note(run, goal->part, "%s", text);
}

// The step to take toward the goal, or -1 if it is met or has no plan.
static int next_step(const SkNode *node, int index, TickFacts *now, SkRun *run) {
    const Planner *planner = node->settings;
    const Goal *goal = &planner->goals[index];
    GoapState *state = sk_state(node, run);
    if (sk_facts_hold(goal->wants, sense_facts(planner, state, goal->wants.mask, now, run))) {
        SK_NOTE(run, goal->part, "is met");
        return -1;
    }
    const uint64_t world = sense_facts(planner, state, goal->facts, now, run);
    CachedPlan *cached = &state->plans[index];
    if (!(state->planned >> index & 1) || cached->world != world) {
        *cached = (CachedPlan){world,
                               make_plan(node, goal, world, state->failed | now->ended_steps, run)};
        // A step that has just succeeded is barred for this tick alone.
        const bool valid = !(now->ended_steps & ~state->failed & goal->steps);
        state->planned = (state->planned & ~bit(index)) | (valid ? bit(index) : 0);
    }
    if (SK_RARELY(run->tracer)) {
        trace_plan(planner, goal, &cached->plan, run);
    }
    return cached->plan.length ? cached->plan.steps[0] : -1;
}

// Applies a step's result. Returns whether it met the goal, whose beliefs are then reset so that it
// can come up again.
__attribute__((noinline)) static bool record_result(const SkNode *node, const Goal *goal, int step,
                                                    SkStatus status, TickFacts *now, SkRun *run) {
    const Planner *planner = node->settings;
    GoapState *state = sk_state(node, run);
    now->ended_steps |= bit(step);
    state->planned = 0;
    if (status == SK_FAILURE) {
        state->failed |= bit(step);
        return false;
    }
    const uint64_t beliefs =
        sk_facts_apply(planner->steps[step].gives, planner->assumed ^ state->changed_beliefs);
    state->changed_beliefs = (beliefs ^ planner->assumed) & ~planner->sensed;
    now->read = now->world = 0; // the step may have set variables
    const bool met =
        sk_facts_hold(goal->wants, sense_facts(planner, state, goal->wants.mask, now, run));
    state->changed_beliefs &= met ? ~goal->facts : UINT64_MAX;
    return met;
}

// The first on a tie.
static int most_insistent(const float *insistences, uint64_t goals) {
    int best = __builtin_ctzll(goals);
    while (goals &= goals - 1) {
        best =
            insistences[__builtin_ctzll(goals)] > insistences[best] ? __builtin_ctzll(goals) : best;
    }
    return best;
}

static SkStatus tick(const SkNode *node, SkRun *run) {
    const Planner *planner = node->settings;
    GoapState *state = sk_state(node, run);
    if (sk_this_tick(run) >= state->review_at) {
        state->review_at = sk_this_tick(run) + planner->review_ticks;
        state->planned = state->failed = 0;
    }
    float insistences[MAX_GOALS];
    uint64_t open = 0; // goals that may yet be pursued
    for (int i = 0; i < planner->goal_count; i++) {
        insistences[i] = sk_number(&planner->goals[i].insistence, run);
        open |= (uint64_t)(insistences[i] > 0) << i;
    }
    if (state->goal) {
        insistences[state->goal - 1] += planner->inertia;
    }
    // Each round uses up a goal or a step.
    TickFacts now = {0};
    while (open) {
        const int goal = most_insistent(insistences, open);
        const int step = next_step(node, goal, &now, run);
        const SkStatus status = step < 0 ? SK_FAILURE : sk_try(node->children[step], run);
        if (status == SK_RUNNING) {
            state->goal = goal + 1;
            return SK_RUNNING;
        }
        if (step < 0 || record_result(node, &planner->goals[goal], step, status, &now, run)) {
            open &= ~bit(goal);
        }
    }
    return SK_FAILURE;
}

// The `function` of a fast-path term that reads a GoapState. Its detail is a goal's index, or a
// fact's.
typedef struct {
    SkFunction function;
    const Planner *planner;
} StateTest;

static const Planner *planner_of(const SkTerm *test) {
    return ((const StateTest *)test->function)->planner;
}

static const GoapState *state_of(const SkTerm *test, const SkFrame *frame) {
    return (const GoapState *)(frame->memory + test->data);
}

// Only sensed facts are compared, as a change of belief drops all plans.
SK_HOT bool plan_is_valid(const SkTerm *test, SkFrame *frame) {
    const Planner *planner = planner_of(test);
    const GoapState *state = state_of(test, frame);
    const int goal = test->value.tag;
    bool valid = state->planned >> goal & 1;
    for (uint64_t left = planner->goals[goal].facts & planner->sensed; left && valid;
         left &= left - 1) {
        const int fact = __builtin_ctzll(left);
        valid = sk_tests_hold(planner->facts[fact].test, frame) ==
                (state->plans[goal].world >> fact & 1);
    }
    return valid;
}

static float keeps_pursuing(const SkTerm *term, SkFrame *frame) {
    const GoapState *state = state_of(term, frame);
    return sk_as_number(state->goal == term->value.tag + 1 && frame->tick < state->review_at &&
                        plan_is_valid(term, frame));
}

static float stays_planless(const SkTerm *term, SkFrame *frame) {
    return sk_as_number(!state_of(term, frame)->plans[term->value.tag].plan.length &&
                        plan_is_valid(term, frame));
}

static float believes(const SkTerm *term, SkFrame *frame) {
    const uint64_t beliefs = planner_of(term)->assumed ^ state_of(term, frame)->changed_beliefs;
    return sk_as_number(beliefs >> term->value.tag & 1);
}

static SkTerm *make_state_test(SkBuilder *builder, const SkNode *node,
                               float (*evaluate)(const SkTerm *, SkFrame *), int detail) {
    StateTest *test = SK_KEEP(builder, StateTest, 1);
    *test = (StateTest){sk_state_test(evaluate), node->settings};
    return sk_make_reader(&builder->compiler, &test->function, node->state_at, detail);
}

// The term "the goal is met, or has no plan".
static SkTerm *is_passed_over(SkBuilder *builder, const SkNode *node, int goal) {
    const Planner *planner = node->settings;
    const SkFacts wants = planner->goals[goal].wants;
    SkTerm *met = sk_constant_condition(builder, true);
    for (uint64_t left = wants.mask; left; left &= left - 1) {
        const int fact = __builtin_ctzll(left);
        const SkTerm *holds = planner->sensed >> fact & 1
                                  ? planner->facts[fact].term
                                  : make_state_test(builder, node, believes, fact);
        met = sk_and_terms(builder, met,
                           sk_condition_term_is(builder, holds, wants.values >> fact & 1));
    }
    return sk_any(builder, met, make_state_test(builder, node, stays_planless, goal));
}

// The term "the goal's plan is valid, and each other goal is less insistent, met or without a
// plan".
static SkTerm *stays_with_goal(SkBuilder *builder, const SkNode *node, int goal) {
    const Planner *planner = node->settings;
    SkCompiler *compiler = &builder->compiler;
    SkTerm *own = (SkTerm *)planner->goals[goal].insistence.term;
    SkTerm *all = sk_split_score(builder, &own);
    all = sk_and_terms(builder, all,
                       sk_make_operation(compiler, SK_OP_BELOW, sk_make_number(compiler, 0), own));
    all = sk_and_terms(builder, all, make_state_test(builder, node, keeps_pursuing, goal));
    own = sk_make_operation(compiler, SK_OP_ADD, own, sk_make_number(compiler, planner->inertia));
    for (int i = 0; i < planner->goal_count && all; i++) {
        if (i == goal) {
            continue;
        }
        SkTerm *rival = (SkTerm *)planner->goals[i].insistence.term;
        SkTerm *counts = sk_split_score(builder, &rival);
        SkTerm *beats = sk_and_terms(
            builder, counts,
            sk_make_operation(compiler, i < goal ? SK_OP_AT_MOST : SK_OP_BELOW, own, rival));
        all = beats ? sk_and_terms(builder, all,
                                   sk_any(builder, sk_condition_term_is(builder, beats, false),
                                          is_passed_over(builder, node, i)))
                    : NULL;
    }
    return all;
}

// The step that runs is the first in the kept plan of the goal that is pursued.
static SkTerm *stays(SkBuilder *builder, const SkNode *node, int child) {
    const Planner *planner = node->settings;
    for (uint64_t left = planner->sensed; left; left &= left - 1) {
        if (planner->facts[__builtin_ctzll(left)].term->traits & SK_DRAWS) {
            return NULL;
        }
    }
    SkTerm *any = NULL;
    for (int goal = 0; goal < planner->goal_count && sk_fast_path_has_budget(builder); goal++) {
        if (planner->goals[goal].steps >> child & 1) {
            any = sk_any(builder, any, stays_with_goal(builder, node, goal));
        }
    }
    return any;
}

static const SkFastPathHooks HOOKS = {.stays = stays};

const SkMethod SK_GOAP = {.name = "goap",
                          .meaning = "plans the cheapest actions toward its most insistent goal; "
                                     "fails when it has none to pursue",
                          .keys = KEYS,
                          .traits = SK_FALLS_BACK,
                          .build = build,
                          .tick = tick};
