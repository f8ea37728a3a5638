// Rule tables: rows of a condition and an action, read from the top.
#include "ai/brain/compile/builder.h"
#include "ai/brain/compile/fast_path.h"
#include "ai/brain/methods/choice.h"

typedef enum {
    FIRST,
    ALL,
    RANDOM
} Match;

typedef struct {
    Match match;
    const SkExpr *weights; // for RANDOM
} Table;

static const SkKey MATCHES[] = {
    {"first", 0, "the first whose action can run; rules above it that take no time fire too", NULL},
    {"all", 0, "all that match run; the body goes to the highest `priority`, then the first", NULL},
    {"random", 0, "one that matches, drawn by `weight` and kept while it matches and runs", NULL},
    {0},
};

static const SkFastPathHooks HOOKS;

static void build_table(SkBuilder *builder, SkNode *node, const SkJson *source) {
    node->hooks = &HOOKS;
    Table *table = SK_KEEP(builder, Table, 1);
    node->settings = table;
    table->match = (Match)sk_read_choice(builder, source, "match", MATCHES);
    sk_describe(builder, "%s", MATCHES[table->match].name);
    int count;
    if (table->match == RANDOM) {
        table->weights = sk_add_weighted_children(builder, source, "rules", &count);
        return;
    }
    const SkJson list = sk_read_list(builder, source, "rules", SK_MAX_CHILDREN, &count);
    SkFallbackCheck earlier = {0};
    for (SkJson item = sk_json_first(&list); item.node; item = sk_json_next(&item)) {
        SkNode *rule = sk_add_child(builder, &item, SK_WEIGHT_KEYS);
        const SkJson weight = sk_json_get(&item, "weight");
        if (weight.node) {
            sk_build_error(builder, &weight,
                           "a rule has a weight only under \"match\": \"random\"; or give one rule "
                           "several \"outcomes\"");
        }
        rule->concurrent = table->match == ALL;
        if (table->match == FIRST) {
            sk_check_fallback(builder, &earlier, &item, &rule->guard,
                              !rule->can_fail_inside && !rule->can_succeed);
        }
    }
}

// Tries the children in an order drawn by weight until one doesn't fail. Overwrites the weights.
static SkStatus try_by_weight(const SkNode *node, float *weights, bool allowed_already,
                              SkRun *run) {
    for (int drawn; (drawn = sk_pick_by_weight(weights, node->child_count, run)) >= 0;) {
        const SkNode *child = node->children[drawn];
        const SkStatus status = allowed_already ? sk_try_chosen(child, run) : sk_try(child, run);
        if (status != SK_FAILURE) {
            return status;
        }
        weights[drawn] = 0;
    }
    return SK_FAILURE;
}

__attribute__((noinline)) static SkStatus tick_random(const SkNode *node, SkRun *run) {
    const Table *table = node->settings;
    const int running = sk_running_child(node, run);
    if (running >= 0 && sk_try(node->children[running], run) == SK_RUNNING) {
        return SK_RUNNING;
    }
    float weights[SK_MAX_CHOICES];
    for (int i = 0; i < node->child_count; i++) {
        const bool matches = i != running && sk_allows(&node->children[i]->guard, run);
        weights[i] = matches ? sk_number(&table->weights[i], run) : 0;
    }
    return try_by_weight(node, weights, true, run);
}

static SkStatus tick_table(const SkNode *node, SkRun *run) {
    const Table *table = node->settings;
    if (table->match == RANDOM) {
        return tick_random(node, run);
    }
    SkStatus result = SK_FAILURE;
    for (int i = 0; i < node->child_count; i++) {
        const SkStatus status = sk_try(node->children[i], run);
        if (status == SK_RUNNING && table->match == FIRST) {
            return SK_RUNNING;
        }
        result = status == SK_FAILURE || result == SK_RUNNING ? result : status;
    }
    return result;
}

static SkTerm *table_stays(SkBuilder *builder, const SkNode *node, int child) {
    return sk_earlier_children_fail(builder, node,
                                    ((const Table *)node->settings)->match == FIRST ? child : 0);
}

static void build_outcomes(SkBuilder *builder, SkNode *node, const SkJson *source) {
    int count;
    node->settings = sk_add_weighted_children(builder, source, "outcomes", &count);
}

static SkStatus tick_outcomes(const SkNode *node, SkRun *run) {
    const int running = sk_running_child(node, run);
    if (running >= 0) {
        return sk_try(node->children[running], run);
    }
    const SkExpr *shares = node->settings;
    float weights[SK_MAX_CHOICES];
    for (int i = 0; i < node->child_count; i++) {
        weights[i] = sk_number(&shares[i], run);
    }
    return try_by_weight(node, weights, false, run);
}

static const SkKey OUTCOME_KEYS[] = {
    {"outcomes", SK_KEY_NODE | SK_KEY_LIST | SK_KEY_REQUIRED, "what may happen", SK_WEIGHT_KEYS},
    {0}};

static const SkMethod FORMS[] = {
    {"outcomes", "draws by weight among those that can start, and keeps to the draw until it ends",
     OUTCOME_KEYS, SK_EXCLUSIVE | SK_HANDLES_HOLDS | SK_KEEPS_RUNNING_CHILD | SK_FALLS_BACK,
     build_outcomes, .tick = tick_outcomes},
    {0},
};

static const SkKey KEYS[] = {
    {"rules", SK_KEY_NODE | SK_KEY_LIST | SK_KEY_REQUIRED,
     "the rows: each an `if`, with a `do`, `outcomes` or any other node", SK_WEIGHT_KEYS},
    {"match", SK_KEY_CHOICE, "which of the rules that match are run; `first` by default", MATCHES},
    {0},
};

static const SkFastPathHooks HOOKS = {.stays = table_stays};

const SkMethod SK_RULES = {.name = "rules",
                           .meaning = "a table of conditions and actions",
                           .keys = KEYS,
                           .traits = SK_FALLS_BACK,
                           .build = build_table,
                           .tick = tick_table,
                           .forms = FORMS};
