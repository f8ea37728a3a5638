// The `decider` method, which separates deciding from acting: a tree whose branches choose among
// their children, and whose leaves hand jobs to a scheduler. The jobs are the decider's own
// children; a branch only points to them, so it is never running and holds no state.
#include "ai/brain/compile/builder.h"
#include "ai/brain/compile/fast_path.h"
#include "ai/brain/methods/choice.h"
#include "ai/brain/methods/decider_scheduler.h"

#include <stdlib.h>

enum {
    MAX_LABELS = 32,
    MAX_JOBS = 1024,
    MAX_CONDITIONS = 64
};

// In the order of FORMS.
typedef enum {
    ALL_VALID,
    FIRST_VALID,
    HIGHEST_SCORE,
    RANDOM_VALID,
    BRANCH_KINDS
} BranchKind;

// What is gathered while a decider is built.
typedef struct {
    SkScheduler *scheduler;
    SkJob *jobs[MAX_JOBS];
    const char *labels[MAX_LABELS], *queues[MAX_JOBS];
    int label_count, queue_count;
} DeciderBuild;

typedef struct {
    SkExpr guard, score; // either may be absent
    const SkNode *branch;
    const SkJob *job;
} Entry;

typedef struct {
    DeciderBuild *build_state; // only while building
    const SkScheduler *scheduler;
    int count;
    Entry entries[];
} Branch;

extern const SkMethod SK_DECIDER;
static const SkMethod FORMS[BRANCH_KINDS + 1];

static const SkKey CONDITION_KEYS[] = {
    {"if", SK_KEY_EXPRESSION | SK_KEY_REQUIRED, "a condition", NULL},
    {"score", SK_KEY_EXPRESSION | SK_KEY_REQUIRED, "what it adds while it holds", NULL},
    {0},
};

#define SCORE_KEYS                                                                                 \
    {"score", SK_KEY_EXPRESSION, "valid only above 0; 1 by default, or 0 beside `conditions`",     \
     NULL},                                                                                        \
    {                                                                                              \
        "conditions", SK_KEY_RECORD | SK_KEY_LIST, "add to its score", CONDITION_KEYS              \
    }

static const SkKey BRANCH_KEYS[] = {SCORE_KEYS, {0}};

static const SkKey LEAF_KEYS[] = {
    SCORE_KEYS,
    {"stop", SK_KEY_EXPRESSION, "a leaf: ends it when true; its `if` only lets it be scheduled",
     NULL},
    {"delay", SK_KEY_NUMBER | SK_KEY_OR_LIST,
     "a leaf: seconds before each run, or [least, most] to draw from", NULL},
    {"repeat", SK_KEY_NUMBER, "a leaf: how many times it runs, unless it fails; 1 by default",
     NULL},
    {"stack", SK_KEY_NUMBER, "a leaf: how many times it can be on the schedule; 1 by default",
     NULL},
    {"queue", SK_KEY_TEXT, "a leaf: those with one queue run in turn, as they were scheduled",
     NULL},
    {"state", SK_KEY_TEXT | SK_KEY_OR_LIST, "a leaf: labels that are on while it runs", NULL},
    {"blocked_by", SK_KEY_TEXT | SK_KEY_OR_LIST,
     "a leaf: isn't scheduled while another has one of these labels on", NULL},
    {"cancelled_by", SK_KEY_TEXT | SK_KEY_OR_LIST,
     "a leaf: is dropped when another starts with one of these labels", NULL},
    {0},
};

static int find_label(const DeciderBuild *build_state, const char *name) {
    return sk_find_row(name, build_state->labels, (size_t)build_state->label_count,
                       sizeof *build_state->labels);
}

static float read_label(const SkTerm *term, SkFrame *frame) {
    return (float)(*(const uint32_t *)(frame->memory + term->data) >> term->value.tag & 1);
}

static const SkFunction LABEL = {.name = "",
                                 .parameters = "",
                                 .result = SK_NUMBER,
                                 .traits = SK_SITUATIONAL | SK_VOLATILE | SK_BOOLEAN,
                                 .evaluate = {read_label}};

// Declares "a.b.c" and with it "a.b" and "a".
static void declare_label(SkBuilder *builder, DeciderBuild *build_state, const SkJson *source) {
    const char *text = "";
    if (!sk_json_string(source, &text, builder->compiler.error)) {
        return;
    }
    for (size_t start = 0, end = 0; end == 0 || text[end]; start = end + 1) {
        end = start + strcspn(text + start, ".");
        const char *name = sk_arena_format(&builder->scratch, "state.%.*s", (int)end, text);
        const char *label = name + strlen("state.");
        if (!sk_check_name(builder, source, label + start)) {
            return;
        }
        if (find_label(build_state, label) >= 0) {
            continue;
        }
        if (build_state->label_count == MAX_LABELS || strlen(name) > SK_MAX_NAME_LENGTH) {
            sk_build_error(builder, source, "past the limit of %d labels, each of %d bytes",
                           MAX_LABELS, SK_MAX_NAME_LENGTH - (int)(label - name));
            return;
        }
        build_state->labels[build_state->label_count] = label;
        sk_bind(builder, name,
                sk_make_reader(&builder->compiler, &LABEL, build_state->scheduler->labels_at,
                               build_state->label_count++));
    }
}

static uint32_t read_one_label(SkBuilder *builder, const DeciderBuild *build_state,
                               const SkJson *source, bool with_parents) {
    int row = -1;
    if (!sk_json_choice(source, "declared state", build_state->labels,
                        (size_t)build_state->label_count, sizeof *build_state->labels, &row,
                        builder->compiler.error) ||
        row < 0) {
        return 0;
    }
    uint32_t labels = 1u << row;
    char *name = sk_arena_text(&builder->scratch, build_state->labels[row]);
    for (char *dot; with_parents && (dot = strrchr(name, '.'));) {
        *dot = '\0';
        labels |= 1u << find_label(build_state, name);
    }
    return labels;
}

static uint32_t read_labels(SkBuilder *builder, const DeciderBuild *build_state,
                            const SkJson *source, const char *key, bool with_parents) {
    const SkJson at = sk_json_get(source, key);
    if (!cJSON_IsArray(at.node)) {
        return read_one_label(builder, build_state, &at, with_parents);
    }
    int count;
    uint32_t labels = 0;
    const SkJson list = sk_read_list(builder, &at, NULL, MAX_LABELS, &count);
    for (SkJson item = sk_json_first(&list); item.node; item = sk_json_next(&item)) {
        labels |= read_one_label(builder, build_state, &item, with_parents);
    }
    return labels;
}

static void read_timing(SkBuilder *builder, SkJob *job, const SkJson *source) {
    const SkJson delay = sk_parent_key(source, "delay"), repeat = sk_parent_key(source, "repeat");
    if (cJSON_IsArray(delay.node) && cJSON_GetArraySize(delay.node) == 2) {
        const SkJson least = sk_json_first(&delay), most = sk_json_next(&least);
        job->least_delay = sk_read_ticks(builder, &least, NULL, 0);
        job->most_delay = sk_read_ticks(builder, &most, NULL, 0);
    } else if (!cJSON_IsArray(delay.node)) {
        job->least_delay = job->most_delay = sk_read_ticks(builder, &delay, NULL, 0);
    } else {
        job->most_delay = -1;
    }
    if (job->most_delay < job->least_delay) {
        sk_build_error(builder, &delay, "expected seconds, or [least, most]");
    }
    job->repeats = sk_read_count(builder, &repeat, NULL, 1, 1000000, 1);
    job->stack = sk_read_count(builder, source, "stack", 1, SK_MAX_STACK, 1);
}

static int read_queue(SkBuilder *builder, DeciderBuild *build_state, const SkJson *source) {
    const SkJson at = sk_json_get(source, "queue");
    const char *name = NULL;
    if (!sk_json_string(&at, &name, builder->compiler.error) || !name) {
        return 0;
    }
    const int known =
        sk_find_row(name, build_state->queues, (size_t)build_state->queue_count, sizeof name);
    if (known >= 0) {
        return known + 1;
    }
    build_state->queues[build_state->queue_count++] = name;
    return build_state->queue_count;
}

static const SkJob *read_job(SkBuilder *builder, DeciderBuild *build_state, SkNode *node,
                             const SkJson *source) {
    if (build_state->scheduler->job_count == MAX_JOBS) {
        sk_build_error(builder, source, "more than the limit of %d leaves in a decider", MAX_JOBS);
        return NULL;
    }
    SkJob *job = SK_KEEP(builder, SkJob, 1);
    job->node = node;
    job->index = build_state->scheduler->job_count++;
    build_state->jobs[job->index] = job;
    node->concurrent = true;
    job->stop = sk_read_condition(builder, source, "stop");
    job->stop.owner = node->id;
    read_timing(builder, job, source);
    job->queue = read_queue(builder, build_state, source);
    job->labels = read_labels(builder, build_state, source, "state", true);
    job->blocked_by = read_labels(builder, build_state, source, "blocked_by", false);
    job->cancelled_by = read_labels(builder, build_state, source, "cancelled_by", false);
    return job;
}

static SkExpr read_score(SkBuilder *builder, const SkJson *source) {
    SkCompiler *compiler = &builder->compiler;
    int count;
    const SkJson list = sk_read_list(builder, source, "conditions", MAX_CONDITIONS, &count);
    const SkJson base = sk_json_get(source, "score");
    if (!list.node) {
        return base.node ? sk_read_score(builder, source, "score", 1) : (SkExpr){0};
    }
    SkTerm *total = sk_read_operand(builder, source, "score", 0);
    const char *text = base.node ? sk_source_text(builder, &base) : "0";
    for (SkJson item = sk_json_first(&list); item.node; item = sk_json_next(&item)) {
        const SkJson condition = sk_json_get(&item, "if"), score = sk_json_get(&item, "score");
        sk_read_record(builder, &item, CONDITION_KEYS);
        SkTerm *operands[3] = {sk_read_operand(builder, &condition, NULL, 0)};
        operands[1] = sk_read_operand(builder, &score, NULL, 0);
        operands[2] = sk_make_number(compiler, 0);
        total = sk_make_operation(compiler, SK_OP_ADD, total,
                                  sk_make_call(compiler, sk_find_function("if"), operands, 3));
        text =
            sk_arena_format(compiler->arena, "%.400s + (%.99s if %.200s)", text,
                            sk_source_text(builder, &score), sk_source_text(builder, &condition));
    }
    return sk_value_expr(builder, total, text, "score");
}

static Entry read_entry(SkBuilder *builder, DeciderBuild *build_state, const SkJson *source) {
    bool branches = false;
    for (int kind = 0; kind < BRANCH_KINDS; kind++) {
        branches |= sk_json_get(source, FORMS[kind].name).node != NULL;
    }
    SkNode *child = sk_add_child(builder, source, branches ? BRANCH_KEYS : LEAF_KEYS);
    Entry entry = {.guard = sk_take_guard(child), .score = read_score(builder, source)};
    entry.score.owner = child->id;
    if (entry.score.term) {
        sk_describe_edge(builder, child->outline_id, "score %s", entry.score.text);
    }
    if (branches) {
        entry.branch = child;
    } else if (sk_detach_child(builder, child)) {
        entry.job = read_job(builder, build_state, child, source);
    }
    return entry;
}

static Branch *make_branch(SkBuilder *builder, SkNode *node, DeciderBuild *build_state, int count) {
    Branch *branch = sk_keep(builder, 1, sizeof(Branch) + (size_t)count * sizeof(Entry));
    *branch = (Branch){build_state, build_state->scheduler, count};
    node->settings = branch;
    return branch;
}

static void build_branch(SkBuilder *builder, SkNode *node, const SkJson *source) {
    const SkNode *parent = node->parent;
    if (parent->method != &SK_DECIDER && parent->method->build != build_branch) {
        sk_build_error(builder, source, "\"%s\" belongs in the tree of a \"decider\"",
                       node->method->name);
        return;
    }
    int count;
    const SkJson list = sk_read_list(builder, source, node->method->name, SK_MAX_CHOICES, &count);
    Branch *branch =
        make_branch(builder, node, ((const Branch *)parent->settings)->build_state, count);
    SkFallbackCheck earlier = {0};
    for (SkJson item = sk_json_first(&list); item.node; item = sk_json_next(&item)) {
        const Entry entry = branch->entries[item.index] =
            read_entry(builder, branch->build_state, &item);
        if (node->method == &FORMS[FIRST_VALID]) {
            sk_check_fallback(builder, &earlier, &item, &entry.guard,
                              entry.job && !entry.score.term && !entry.job->blocked_by &&
                                  !entry.job->stop.test);
        }
    }
    branch->build_state = NULL;
}

static const SkFastPathHooks HOOKS;

static void build_decider(SkBuilder *builder, SkNode *node, const SkJson *source) {
    node->hooks = &HOOKS;
    DeciderBuild *build_state = sk_alloc(1, sizeof *build_state);
    SkScheduler *scheduler = build_state->scheduler = SK_KEEP(builder, SkScheduler, 1);
    scheduler->node = node;
    scheduler->labels_at = sk_reserve_persistent_state(builder, sizeof(uint32_t));
    SkBinding *outside = builder->compiler.bindings;
    int count;
    const SkJson states = sk_read_list(builder, source, "states", MAX_LABELS, &count);
    for (SkJson item = sk_json_first(&states); item.node; item = sk_json_next(&item)) {
        declare_label(builder, build_state, &item);
    }
    const SkJson root = sk_json_get(source, "root");
    Branch *top = make_branch(builder, node, build_state, 1);
    top->entries[0] = read_entry(builder, build_state, &root);
    top->build_state = NULL;
    builder->compiler.bindings = outside;
    for (int i = 0; i < scheduler->job_count; i++) {
        sk_attach_child(builder, build_state->jobs[i]->node);
    }
    node->state_size = sk_scheduler_lay_out(scheduler, build_state->jobs);
    node->can_succeed = false;
    scheduler->jobs = sk_arena_copy(builder->compiler.arena, build_state->jobs,
                                    (size_t)scheduler->job_count, sizeof(SkJob *));
    free(build_state);
}

// Above 0 if the entry is valid.
SK_HOT float validity(const Entry *entry, SkRun *run) {
    return !sk_allows(&entry->guard, run) ? 0
           : entry->score.term            ? sk_number(&entry->score, run)
                                          : 1;
}

// Schedules the entry's job, or ticks its branch. Returns whether that led to a job.
SK_HOT bool take(const Branch *branch, const Entry *entry, SkRun *run) {
    return entry->job ? sk_schedule(branch->scheduler, entry->job, run)
                      : sk_try_chosen(entry->branch, run) == SK_SUCCESS;
}

static SkStatus tick_in_order(const SkNode *node, SkRun *run) {
    const Branch *branch = node->settings;
    const bool takes_all = node->method == &FORMS[ALL_VALID];
    bool taken = false;
    for (int i = 0; i < branch->count && (takes_all || !taken); i++) {
        taken |= validity(&branch->entries[i], run) > 0 && take(branch, &branch->entries[i], run);
    }
    return taken ? SK_SUCCESS : SK_FAILURE;
}

static SkStatus tick_by_score(const SkNode *node, SkRun *run) {
    const Branch *branch = node->settings;
    float scores[SK_MAX_CHOICES];
    for (int i = 0; i < branch->count; i++) {
        scores[i] = validity(&branch->entries[i], run);
    }
    for (;;) {
        const int chosen = node->method == &FORMS[HIGHEST_SCORE]
                               ? sk_pick_highest(scores, branch->count)
                               : sk_pick_by_weight(scores, branch->count, run);
        if (chosen < 0 || take(branch, &branch->entries[chosen], run)) {
            return chosen < 0 ? SK_FAILURE : SK_SUCCESS;
        }
        scores[chosen] = 0;
    }
}

static bool holds_a_job(const SkNode *node, const SkRun *run) {
    for (int i = 0; node->holds_inside && i < node->child_count; i++) {
        if (sk_is_running(node->children[i], run) && sk_is_held(node->children[i], run)) {
            return true;
        }
    }
    return false;
}

static SkStatus tick_decider(const SkNode *node, SkRun *run) {
    const Branch *top = node->settings;
    if (!holds_a_job(node, run) && validity(top->entries, run) > 0) {
        take(top, top->entries, run);
    }
    return sk_run_jobs(top->scheduler, run) ? SK_RUNNING : SK_FAILURE;
}

static void carry_on(const SkNode *node, SkRun *run) {
    sk_run_jobs(((const Branch *)node->settings)->scheduler, run);
}

static SkTerm *only_carries_on(SkBuilder *builder, const SkNode *node, int child) {
    const SkScheduler *scheduler = ((const Branch *)node->settings)->scheduler;
    const int branches = node->child_count - scheduler->job_count; // the root, if it is one
    return sk_job_runs_alone(builder, scheduler, child - branches);
}

static void halt(const SkNode *node, SkRun *run) {
    *(uint32_t *)sk_persistent_state(run, ((const Branch *)node->settings)->scheduler->labels_at) =
        0;
}

#define BRANCH(key, text, function)                                                                \
    {                                                                                              \
        key, text,                                                                                 \
            (const SkKey[]){{key, SK_KEY_NODE | SK_KEY_LIST | SK_KEY_REQUIRED,                     \
                             "branches, and leaves: any other node", LEAF_KEYS},                   \
                            {0}},                                                                  \
            .build = build_branch, .tick = (function)                                              \
    }

static const SkMethod FORMS[] = {
    BRANCH("all_valid", "takes every valid child", tick_in_order),
    BRANCH("first_valid", "takes the first valid child that leads to a job", tick_in_order),
    BRANCH("highest_score", "the same, best score first", tick_by_score),
    BRANCH("random_valid", "the same, drawn with scores as weights", tick_by_score),
    {0},
};

static const SkKey KEYS[] = {
    {"root", SK_KEY_NODE | SK_KEY_REQUIRED, "a branch", LEAF_KEYS},
    {"states", SK_KEY_TEXT | SK_KEY_LIST,
     "labels such as \"combat.melee\", which conditions read as `state.combat.melee` or "
     "`state.combat`",
     NULL},
    {0},
};

static const SkFastPathHooks HOOKS = {.only_carries_on = only_carries_on};

const SkMethod SK_DECIDER = {.name = "decider",
                             .meaning = "a tree whose leaves hand jobs to a scheduler, where they "
                                        "run on between decisions; fails when it has none",
                             .keys = KEYS,
                             .traits = SK_HANDLES_HOLDS,
                             .build = build_decider,
                             .tick = tick_decider,
                             .halt = halt,
                             .carry_on = carry_on,
                             .forms = FORMS};
