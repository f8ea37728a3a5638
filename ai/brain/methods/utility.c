// Utility AI: every option gets a score, and the best one that can start runs.
#include "ai/brain/compile/fast_path.h"
#include "ai/brain/methods/action.h"
#include "ai/brain/methods/blackboard.h"
#include "ai/brain/methods/choice.h"
#include "ai/brain/methods/utility_considerations.h"
#include "sim/expr/compile/conditions.h"

typedef enum {
    HIGHEST,
    FIRST,
    BY_WEIGHT
} Rule;

typedef struct {
    const SkNode *node;
    float upper_bound; // of the score with inertia: an option that can't win isn't scored
    int32_t cooldown;
    SkScore score;
    uint32_t ready_at;
    const SkTerm *candidates, *target; // with `for_each`
} Option;

typedef struct {
    Rule rule;
    float inertia, threshold;
    bool plain; // chooses the highest, and no option that can run has a cooldown or candidates
    Option options[];
} Utility;

#define UNSCORED (-1.0f)

// One tick's scores. The node's own state is only the id of the running option's target.
typedef struct {
    int running; // the option that was, as the tick began
    float scores[SK_MAX_CHOICES];
    uint64_t refused[SK_MAX_CHOICES]; // candidates on which the option failed
    uint8_t best[SK_MAX_CHOICES];     // candidate
} OptionScores;

static const SkKey RULES[] = {
    {"highest", 0, "the highest score, the first on a tie", NULL},
    {"first", 0, "the first that is above the threshold", NULL},
    {"random", 0, "drawn with scores as weights, and kept while it runs above the threshold", NULL},
    {0},
};

static const SkKey OPTION_KEYS[] = {
    {"score", SK_KEY_EXPRESSION, "how good it is now; with considerations, it multiplies theirs",
     NULL},
    {"considerations", SK_KEY_RECORD | SK_KEY_LIST | SK_KEY_OR_SHORT,
     "numbers passed through response curves, or plain expressions", SK_CONSIDERATION_KEYS},
    {"combine", SK_KEY_CHOICE, "what is done with the considerations; `product` by default",
     SK_COMBINATIONS},
    {"for_each", SK_KEY_EXPRESSION,
     "a query's filter: the option is scored for each candidate, which is `it` in the score and in "
     "the node",
     NULL},
    {"as", SK_KEY_TEXT, "another name for that candidate, for use inside queries", NULL},
    {"cooldown", SK_KEY_NUMBER, "seconds for which it scores 0 after it has run", NULL},
    {0},
};

static const SkKey KEYS[] = {
    {"options", SK_KEY_NODE | SK_KEY_LIST | SK_KEY_REQUIRED, "nodes with scores", OPTION_KEYS},
    {"choose", SK_KEY_CHOICE, "`highest` by default", RULES},
    {"threshold", SK_KEY_NUMBER, "only scores above this count; 0 by default", NULL},
    {"inertia", SK_KEY_NUMBER, "added to the running option's score while that is above 0", NULL},
    {0},
};

static void read_candidates(SkBuilder *builder, Option *option, const SkJson *source) {
    const SkJson filter = sk_json_get(source, "for_each"), as = sk_json_get(source, "as");
    if (!filter.node) {
        if (as.node) {
            sk_build_error(builder, &as, "this names the candidate of a \"for_each\"; add one");
        }
        return;
    }
    SkTerm *query = sk_parse_filter(&builder->compiler, &filter);
    SkTerm *target = sk_make_thing_variable(builder, &filter);
    if (query) {
        sk_finish_value(&builder->compiler, query);
    }
    option->candidates = query;
    option->target = target;
    const char *name = NULL;
    sk_bind(builder, "it", target);
    if (sk_json_string(&as, &name, builder->compiler.error) && name &&
        sk_check_name(builder, &as, name)) {
        sk_bind(builder, name, target);
    }
}

// The upper bound of an option's score with inertia: 0 if its `if` never holds, and infinity to
// have it always scored. Only the rule `highest` can do without a score, `for_each` must pick its
// target, and skipping random numbers or variables would differ from a traced tick.
static float upper_bound_of(const Utility *utility, const Option *option) {
    const SkExpr *guard = &option->node->guard;
    const SkTerm *score = option->score.total.term;
    const unsigned traits = score->traits | (guard->term ? guard->term->traits : 0);
    if (guard->test == sk_final_test(false) &&
        !(option->candidates && option->candidates->traits & SK_DRAWS)) {
        return 0;
    }
    return utility->rule != HIGHEST || option->target || traits & SK_VOLATILE
               ? INFINITY
               : sk_bounds(score).high + utility->inertia;
}

static bool can_run(const Option *option) {
    return option->upper_bound > 0;
}

static const SkFastPathHooks HOOKS;

static void build(SkBuilder *builder, SkNode *node, const SkJson *source) {
    node->hooks = &HOOKS;
    int count;
    const SkJson list = sk_read_list(builder, source, "options", SK_MAX_CHOICES, &count);
    Utility *utility = sk_keep(builder, 1, sizeof(Utility) + (size_t)count * sizeof(Option));
    node->settings = utility;
    utility->rule = (Rule)sk_read_choice(builder, source, "choose", RULES);
    utility->inertia = sk_read_number(builder, source, "inertia", 0, 1e30f, 0);
    utility->threshold = sk_read_number(builder, source, "threshold", 0, 1e30f, 0);
    utility->plain = utility->rule == HIGHEST;
    node->skips_halt = true;
    sk_describe(builder, "%s", RULES[utility->rule].name);
    for (SkJson item = sk_json_first(&list); item.node; item = sk_json_next(&item)) {
        Option *option = &utility->options[item.index];
        SkBinding *outside = builder->compiler.bindings;
        read_candidates(builder, option, &item);
        const SkNode *child = sk_add_child(builder, &item, OPTION_KEYS);
        option->node = child;
        option->score = sk_read_considerations(builder, &item, child->id);
        option->upper_bound = upper_bound_of(utility, option);
        builder->compiler.bindings = outside;
        const SkJson cooldown = sk_parent_key(&item, "cooldown");
        option->cooldown = sk_read_ticks(builder, &cooldown, NULL, 0);
        option->ready_at =
            option->cooldown ? sk_reserve_persistent_state(builder, sizeof(int32_t)) : 0;
        utility->plain &= (!option->cooldown && !option->target) || !can_run(option);
        node->skips_halt &= !option->cooldown;
        node->state_size = option->target ? sizeof(int32_t) : node->state_size;
        sk_describe_edge(builder, child->outline_id, "%sscore %s",
                         option->target ? "for each, " : "", option->score.total.text);
        if (sk_is_never_above(&option->score.total, 0)) {
            sk_build_warning(builder, &item, "can never run: its score is never above 0");
        }
    }
}

// The effective score: 0 unless the option's `if` holds and the score is above the threshold.
SK_HOT float effective_score(const Utility *utility, const Option *option, bool running,
                             SkRun *run) {
    if (!sk_allows(&option->node->guard, run)) {
        return 0;
    }
    float score = sk_score(&option->score, run);
    if (utility->inertia > 0) {
        score += running && score > 0 ? utility->inertia : 0;
    }
    return score > utility->threshold ? score : 0;
}

static void trace_target(const Option *option, SkRun *run) {
    if (SK_RARELY(run->tracer)) {
        const SkExpr it = {NULL, option->target, "it", "candidate", option->score.total.owner,
                           NULL};
        sk_value(&it, run);
    }
}

// Leaves the best candidate in the option's variable; the nearer on a tie.
static float score_candidates(const SkNode *node, int index, bool running, OptionScores *scoring,
                              SkRun *run) {
    const Utility *utility = node->settings;
    const Option *option = &utility->options[index];
    const int32_t pursued = running ? *(int32_t *)sk_state(node, run) : SK_NOTHING;
    SkThing things[SK_MAX_CANDIDATES], best = sk_nothing();
    const int count = sk_query_matches(option->candidates, &run->frame, things);
    float highest = 0, nearest = 0;
    for (int i = 0; i < count; i++) {
        if (scoring->refused[index] >> i & 1) {
            continue;
        }
        sk_write_variable(option->target, run, (SkValue){.thing = things[i]});
        trace_target(option, run);
        const float score = effective_score(utility, option, things[i].id == pursued, run);
        const float distance = sk_distance2(
            sk_own_position(option->candidates->vocabulary, &run->frame), things[i].at);
        if (score > highest || (score == highest && distance < nearest)) {
            highest = score;
            nearest = distance;
            best = things[i];
            scoring->best[index] = (uint8_t)i;
        }
    }
    sk_write_variable(option->target, run, (SkValue){.thing = best});
    return highest;
}

SK_HOT float score_option(const SkNode *node, int index, bool running, OptionScores *scoring,
                          SkRun *run) {
    const Utility *utility = node->settings;
    const Option *option = &utility->options[index];
    if (option->cooldown &&
        sk_this_tick(run) < *(int32_t *)sk_persistent_state(run, option->ready_at)) {
        SK_NOTE(run, option->score.total.owner, "is cooling down");
        return 0;
    }
    return option->target ? score_candidates(node, index, running, scoring, run)
                          : effective_score(utility, option, running, run);
}

static void cool_down(const SkNode *node, int index, SkRun *run) {
    const Option *option = &((const Utility *)node->settings)->options[index];
    if (option->cooldown) {
        *(int32_t *)sk_persistent_state(run, option->ready_at) =
            sk_this_tick(run) + option->cooldown;
    }
}

// Scores the options that could win, and returns the best. The others stay UNSCORED until a later
// call, after better ones have failed.
SK_HOT int score_options(const SkNode *node, OptionScores *scoring, bool first_call, SkRun *run) {
    const Utility *utility = node->settings;
    float highest = 0;
    int best = -1;
    for (int i = 0; i < node->child_count; i++) {
        const float bound = utility->options[i].upper_bound;
        float *score = &scoring->scores[i];
        if (first_call || *score == UNSCORED) {
            scoring->refused[i] = 0;
            *score = bound > highest || bound == INFINITY || sk_is_traced(run)
                         ? score_option(node, i, i == scoring->running, scoring, run)
                         : UNSCORED;
        }
        // Branchless, as the comparison of two close scores is unpredictable.
        best += (i - best) & -(*score > highest);
        highest = sk_max(*score, highest);
    }
    return best;
}

// NOLINTBEGIN(clang-analyzer-core.UndefinedBinaryOperatorResult): it takes `best` for any index
SK_HOT int pick(const SkNode *node, const float *scores, int best, SkRun *run) {
    const Utility *utility = node->settings;
    if (utility->rule == BY_WEIGHT) {
        const int running = sk_running_child(node, run);
        return running >= 0 && scores[running] > 0
                   ? running
                   : sk_pick_by_weight(scores, node->child_count, run);
    }
    for (int i = 0; utility->rule == FIRST && i < best; i++) {
        if (scores[i] > 0) {
            return i;
        }
    }
    return best;
}

// An option that turns to another target starts afresh.
static SkStatus try_option(const SkNode *node, int index, SkRun *run) {
    const Option *option = &((const Utility *)node->settings)->options[index];
    if (!option->target) {
        return sk_try_chosen(option->node, run);
    }
    int32_t *pursued = sk_state(node, run);
    const int32_t target = sk_term_thing(option->target, &run->frame).id;
    if (target != *pursued) {
        sk_halt(node->children[index], run);
    }
    const SkStatus status = sk_try_chosen(option->node, run);
    *pursued = status == SK_RUNNING ? target : *pursued;
    return status;
}

// An action's success often takes its target off the list of candidates, as a kill does. So before
// the running option loses its target, it gets one more tick if its action has just succeeded.
// Returns whether the option succeeded with it.
static bool ends_on_target(const SkNode *node, const Option *option, SkThing target, SkRun *run) {
    const SkThing next = sk_term_thing(option->target, &run->frame);
    if (next.id == *(int32_t *)sk_state(node, run)) {
        return false;
    }
    sk_write_variable(option->target, run, (SkValue){.thing = target});
    SkStatus status = SK_FAILURE;
    if (sk_action_has_succeeded(option->node, run)) {
        const SkNode *chosen_action = run->chosen_action;
        const SkCall call = *run->call;
        status = sk_try_chosen(option->node, run);
        sk_halt(option->node, run);
        run->chosen_action = chosen_action;
        *run->call = call;
    }
    sk_write_variable(option->target, run, (SkValue){.thing = next});
    return status == SK_SUCCESS;
}

static SkStatus tick(const SkNode *node, SkRun *run) {
    const Utility *utility = node->settings;
    const int before = sk_running_child(node, run);
    const Option *pursuing =
        before >= 0 && utility->options[before].target ? &utility->options[before] : NULL;
    const SkThing target = pursuing ? sk_term_thing(pursuing->target, &run->frame) : sk_nothing();
    OptionScores scoring; // too large to clear
    scoring.running = before;
    int best = score_options(node, &scoring, true, run);
    if (pursuing && ends_on_target(node, pursuing, target, run)) {
        cool_down(node, before, run);
        return SK_SUCCESS;
    }
    SkStatus status = SK_FAILURE;
    int chosen;
    while ((chosen = pick(node, scoring.scores, best, run)) >= 0 &&
           (status = try_option(node, chosen, run)) == SK_FAILURE) {
        scoring.scores[chosen] = 0;
        if (utility->options[chosen].target) {
            scoring.refused[chosen] |= UINT64_C(1) << scoring.best[chosen];
            scoring.scores[chosen] = score_option(
                node, chosen, sk_is_running(node->children[chosen], run), &scoring, run);
        }
        best = score_options(node, &scoring, false, run);
    }
    if (before >= 0 && before != sk_running_child(node, run)) {
        cool_down(node, before, run);
    }
    if (status == SK_SUCCESS) {
        cool_down(node, chosen, run);
    }
    return status;
}

// NOLINTEND(clang-analyzer-core.UndefinedBinaryOperatorResult)

static void halt(const SkNode *node, SkRun *run) {
    const int running = sk_running_child(node, run);
    if (running >= 0) {
        cool_down(node, running, run);
    }
}

// Returns the condition under which the option scores at all, and leaves that score in `score`.
static SkTerm *split_score(SkBuilder *builder, const Option *option, SkTerm **score) {
    *score = (SkTerm *)option->score.total.term;
    return sk_and_terms(builder, sk_condition_is(builder, &option->node->guard, true),
                        sk_split_score(builder, score));
}

static float add_inertia(const SkTerm *term, SkFrame *frame) {
    const float score = sk_operand(term, 0, frame);
    return score > 0 ? score + term->operands[1]->value.number : 0;
}

static const SkFunction WITH_INERTIA = {"", "nn", SK_NUMBER, SK_COSTLY, {add_inertia}, NULL, NULL};

// The term "the running option is above the threshold, and each other is invalid, scores less, or
// would fail".
static SkTerm *stays(SkBuilder *builder, const SkNode *node, int child) {
    const Utility *utility = node->settings;
    SkCompiler *compiler = &builder->compiler;
    SkTerm *score, *rival,
        *all = utility->plain ? split_score(builder, &utility->options[child], &score) : NULL;
    if (!all) {
        return NULL;
    }
    const float least = sk_max(sk_bounds(score).low + utility->inertia, 0);
    SkTerm *const operands[] = {score, sk_make_number(compiler, utility->inertia)};
    score = sk_make_call(compiler, &WITH_INERTIA, operands, 2);
    sk_memoise(compiler, score);
    all = sk_and_terms(builder, all,
                       sk_make_operation(compiler, SK_OP_BELOW,
                                         sk_make_number(compiler, utility->threshold), score));
    for (int i = 0; i < node->child_count && all; i++) {
        SkTerm *counts = i == child ? NULL : split_score(builder, &utility->options[i], &rival);
        if (i == child || !can_run(&utility->options[i]) ||
            (counts && sk_bounds(rival).high < least)) {
            continue;
        }
        SkTerm *beats =
            counts
                ? sk_and_terms(builder, counts,
                               sk_make_operation(compiler, i < child ? SK_OP_AT_MOST : SK_OP_BELOW,
                                                 score, rival))
                : NULL;
        SkTerm *loses = beats ? sk_any(builder, sk_condition_term_is(builder, beats, false),
                                       sk_would_fail_inside(builder, node->children[i]))
                              : NULL;
        all = sk_and_terms(builder, all, loses);
    }
    return all;
}

static const SkFastPathHooks HOOKS = {.stays = stays};

const SkMethod SK_UTILITY = {"utility",
                             "runs the option with the best score, or the next best if it can't "
                             "start",
                             KEYS,
                             SK_FALLS_BACK,
                             build,
                             .tick = tick,
                             .halt = halt};
