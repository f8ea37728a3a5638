// Decision trees: walked from the root on every tick, down to one node, which then runs.
#include "ai/brain/compile/builder.h"
#include "ai/brain/compile/fast_path.h"
#include "ai/brain/methods/choice.h"

typedef struct {
    SkExpr condition;
    const SkNode *yes, *no;
} Test;

static const SkNode *add_branch(SkBuilder *builder, const SkJson *source, const char *key,
                                const SkExpr *condition, bool taken_when) {
    if (condition->term && sk_is_always(condition, !taken_when)) {
        const SkJson at = sk_json_get(source, key);
        if (at.node) {
            sk_build_warning(builder, &at, "can never run: the test is always %s",
                             taken_when ? "false" : "true");
        }
    }
    const SkPremise premise = {condition->term, taken_when, builder->premises};
    builder->premises = condition->term ? &premise : premise.outer;
    const SkNode *branch = sk_add_keyed_child(builder, source, key);
    builder->premises = premise.outer;
    return branch;
}

static const SkFastPathHooks TEST_HOOKS;

static void build_test(SkBuilder *builder, SkNode *node, const SkJson *source) {
    node->hooks = &TEST_HOOKS;
    Test *test = SK_KEEP(builder, Test, 1);
    node->settings = test;
    test->condition = sk_read_condition(builder, source, "test");
    for (const SkPremise *above = builder->premises; above && test->condition.term;
         above = above->outer) {
        const SkTerm *term = test->condition.term;
        if (above->holds ? sk_implies(above->term, term) : sk_implies(term, above->term)) {
            sk_build_warning(builder, source,
                             "its \"%s\" can never run: a test above it has settled this one",
                             above->holds ? "else" : "then");
        }
    }
    sk_describe(builder, "%s", test->condition.text ? test->condition.text : "");
    test->yes = add_branch(builder, source, "then", &test->condition, true);
    test->no = add_branch(builder, source, "else", &test->condition, false);
}

static SkStatus tick_test(const SkNode *node, SkRun *run) {
    const Test *test = node->settings;
    const SkNode *branch = sk_is_true(&test->condition, run) ? test->yes : test->no;
    return branch ? sk_try(branch, run) : SK_FAILURE;
}

static SkTerm *test_stays(SkBuilder *builder, const SkNode *node, int child) {
    return sk_condition_is(builder, &((const Test *)node->settings)->condition, child == 0);
}

static SkTerm *test_fails(SkBuilder *builder, const SkNode *node) {
    const Test *test = node->settings;
    SkTerm *yes =
        sk_and_terms(builder, test_stays(builder, node, 0), sk_would_fail(builder, test->yes));
    SkTerm *no = test_stays(builder, node, 1);
    return sk_any(builder, yes,
                  test->no ? sk_and_terms(builder, no, sk_would_fail(builder, test->no)) : no);
}

// A case takes the values from `low` to `high`.
typedef struct {
    float low, high;
} Case;

typedef struct {
    SkExpr value;
    int count;
    Case cases[];
} Switch;

static const SkKey CASE_KEYS[] = {
    {"is", SK_KEY_NUMBER, "takes this value", NULL},
    {"below", SK_KEY_NUMBER, "or, takes the values below this", NULL},
    {0},
};

static const SkFastPathHooks SWITCH_HOOKS;

static void build_switch(SkBuilder *builder, SkNode *node, const SkJson *source) {
    node->hooks = &SWITCH_HOOKS;
    int count;
    const SkJson list = sk_read_list(builder, source, "cases", SK_MAX_CHOICES, &count);
    Switch *branch = sk_keep(builder, 1, sizeof(Switch) + (size_t)count * sizeof(Case));
    node->settings = branch;
    branch->value = sk_read_score(builder, source, "switch", 0);
    branch->count = count;
    sk_describe(builder, "%s", branch->value.text);
    for (SkJson item = sk_json_first(&list); item.node; item = sk_json_next(&item)) {
        const SkNode *child = sk_add_child(builder, &item, CASE_KEYS);
        const bool exact = sk_json_get(&item, "is").node;
        if (exact == (sk_json_get(&item, "below").node != NULL)) {
            sk_build_error(builder, &item, "a case needs either \"is\" or \"below\"");
        }
        const char *key = exact ? "is" : "below";
        const float bound = sk_read_number(builder, &item, key, -INFINITY, INFINITY, 0);
        const Case range = {exact ? bound : -INFINITY,
                            exact ? bound : nextafterf(bound, -INFINITY)};
        for (int i = 0; i < item.index && builder->def->findings; i++) {
            if (branch->cases[i].low <= range.low && branch->cases[i].high >= range.high) {
                sk_build_warning(builder, &item, "can never run: an earlier case takes its values");
            }
        }
        branch->cases[item.index] = range;
        sk_describe_edge(builder, child->outline_id, "%s %g", key, (double)bound);
    }
    sk_add_keyed_child(builder, source, "else");
}

static SkStatus tick_switch(const SkNode *node, SkRun *run) {
    const Switch *branch = node->settings;
    const float value = sk_number(&branch->value, run);
    int i = 0;
    while (i < branch->count &&
           !(value >= branch->cases[i].low && value <= branch->cases[i].high)) {
        i++;
    }
    return i < node->child_count ? sk_try(node->children[i], run) : SK_FAILURE;
}

static SkTerm *switch_stays(SkBuilder *builder, const SkNode *node, int child) {
    const Switch *branch = node->settings;
    SkCompiler *compiler = &builder->compiler;
    SkTerm *value = (SkTerm *)branch->value.term, *all = sk_constant_condition(builder, true);
    for (int i = 0; i <= child && i < branch->count && all; i++) {
        const Case range = branch->cases[i];
        const SkTerm *takes =
            sk_make_operation(compiler, range.low == range.high ? SK_OP_EQUAL : SK_OP_AT_MOST,
                              value, sk_make_number(compiler, range.high));
        all = sk_and_terms(builder, all, sk_condition_term_is(builder, takes, i == child));
    }
    return all;
}

typedef struct {
    const SkExpr *weights;
    int32_t keep_ticks;
    uint32_t draw_at;
} Random;

typedef struct {
    int32_t child, until;
} Draw;

static void build_random(SkBuilder *builder, SkNode *node, const SkJson *source) {
    Random *random = SK_KEEP(builder, Random, 1);
    int count;
    node->settings = random;
    random->keep_ticks = sk_read_ticks(builder, source, "keep", 0);
    if (random->keep_ticks) {
        random->draw_at = sk_reserve_persistent_state(builder, sizeof(Draw));
        sk_describe(builder, "kept for %g s", (double)sk_seconds(random->keep_ticks));
    }
    random->weights = sk_add_weighted_children(builder, source, "random", &count);
}

static int draw_child(const SkNode *node, SkRun *run) {
    const Random *random = node->settings;
    float weights[SK_MAX_CHOICES];
    for (int i = 0; i < node->child_count; i++) {
        weights[i] = sk_number(&random->weights[i], run);
    }
    return sk_pick_by_weight(weights, node->child_count, run);
}

static SkStatus tick_random(const SkNode *node, SkRun *run) {
    const Random *random = node->settings;
    Draw unkept = {0},
         *draw = random->keep_ticks ? sk_persistent_state(run, random->draw_at) : &unkept;
    if (sk_this_tick(run) >= draw->until || draw->child < 0) {
        *draw = (Draw){draw_child(node, run), sk_this_tick(run) + random->keep_ticks};
    } else {
        SK_NOTE(run, node->id, "keeps its earlier draw");
    }
    return draw->child < 0 ? SK_FAILURE : sk_try(node->children[draw->child], run);
}

static const SkKey TEST_KEYS[] = {
    {"test", SK_KEY_EXPRESSION | SK_KEY_REQUIRED, "a condition", NULL},
    {"then", SK_KEY_NODE | SK_KEY_REQUIRED, "runs while it is true", NULL},
    {"else", SK_KEY_NODE, "runs while it is false; without this, the node then fails", NULL},
    {0},
};

static const SkKey SWITCH_KEYS[] = {
    {"switch", SK_KEY_EXPRESSION | SK_KEY_REQUIRED, "a number", NULL},
    {"cases", SK_KEY_NODE | SK_KEY_LIST | SK_KEY_REQUIRED, "the first that takes the number runs",
     CASE_KEYS},
    {"else", SK_KEY_NODE, "runs when none does; without this, the node then fails", NULL},
    {0},
};

static const SkKey RANDOM_KEYS[] = {
    {"random", SK_KEY_NODE | SK_KEY_LIST | SK_KEY_REQUIRED, "its branches", SK_WEIGHT_KEYS},
    {"keep", SK_KEY_NUMBER, "seconds for which a draw stands; by default it draws on every tick",
     NULL},
    {0},
};

static const SkFastPathHooks TEST_HOOKS = {.stays = test_stays, .fails = test_fails};
static const SkFastPathHooks SWITCH_HOOKS = {.stays = switch_stays};

static const SkMethod FORMS[] = {
    {"test", "branches on a condition", TEST_KEYS, SK_EXCLUSIVE, build_test, .tick = tick_test},
    {"switch", "branches on a number", SWITCH_KEYS, SK_EXCLUSIVE, build_switch,
     .tick = tick_switch},
    {"random", "draws a branch by weight", RANDOM_KEYS, SK_EXCLUSIVE, build_random,
     .tick = tick_random},
    {0},
};

const SkMethod SK_DECISION_TREE = {"decision_tree", "a tree of tests, walked on every tick",
                                   SK_ROOT_KEYS, .build = sk_build_root, .forms = FORMS};
