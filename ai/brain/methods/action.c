// The action leaf, `do`: evaluates its arguments, runs the host's check and asks to drive the body.
#include "ai/brain/methods/action.h"

#include "ai/brain/compile/builder.h"
#include "ai/brain/compile/fast_path.h"
#include "sim/expr/compile/missing_names.h"

#include <skirmish/brain.h>

#include <strings.h>

void sk_read_later_arguments(const SkCompiledAction *use, SkFrame *frame, SkCall *call) {
    for (int i = 1; i < use->count; i++) {
        sk_term_store(use->arguments[i].term, frame, &call->arguments[i]);
    }
}

static const SkAction *read_callee(SkBuilder *builder, const SkJson *text) {
    const SkHost *host = builder->host;
    char name[SK_MAX_NAME_LENGTH + 1];
    if (!sk_parse_callee(&builder->compiler, text, name)) {
        return NULL;
    }
    for (size_t row = host->action_count; row-- > 0;) { // a later row hides an earlier one
        if (strcasecmp(name, host->actions[row].name) == 0) {
            return &host->actions[row];
        }
    }
    if (sk_note_missing(&builder->compiler, SK_MISSING_ACTION, name)) {
        SkHint hint = {.typed = name};
        sk_hint_offer_rows(&hint, host->actions, host->action_count, sizeof(SkAction));
        sk_build_error(builder, text, "no action \"%s\"%s", name, sk_hint_text(&hint));
    }
    sk_check_argument_names(&builder->compiler, text);
    return NULL;
}

static unsigned argument_traits(const SkCompiledAction *action) {
    unsigned traits = 0;
    for (int i = 0; i < action->count; i++) {
        traits |= action->arguments[i].term->traits;
    }
    return traits;
}

SK_HOT bool cannot_start(const SkCompiledAction *action, const SkFrame *frame) {
    return action->can_start && !action->can_start(frame->subject.host, action->row);
}

static const SkFastPathHooks HOOKS;

static void build_action(SkBuilder *builder, SkNode *node, const SkJson *source) {
    node->hooks = &HOOKS;
    const SkJson text = sk_json_get(source, "do");
    const SkAction *row = read_callee(builder, &text);
    if (!row) {
        return;
    }
    SkTerm *terms[SK_MAX_OPERANDS];
    const char *texts[SK_MAX_OPERANDS];
    const int count =
        sk_parse_arguments(&builder->compiler, &text, row->parameters ? row->parameters : "",
                           row->usage ? row->usage : row->name, terms, texts);
    if (count > SK_MAX_ARGUMENTS) {
        sk_build_error(builder, &text, "an action takes at most %d arguments", SK_MAX_ARGUMENTS);
    }
    if (count < 0 || count > SK_MAX_ARGUMENTS) {
        return;
    }
    SkCompiledAction *action =
        sk_keep(builder, 1, sizeof(SkCompiledAction) + (size_t)count * sizeof(SkExpr));
    action->check = row->check;
    action->count = count;
    action->yields_body = row->needs & SK_YIELDS_BODY;
    for (int i = 0; i < count; i++) {
        action->arguments[i] = sk_value_expr(builder, terms[i], texts[i], "argument");
    }
    node->settings = action;
    node->action = (int32_t)(row - builder->host->actions);
    const unsigned traits = argument_traits(action);
    action->row = node->action;
    action->can_start =
        traits & SK_COSTLY && !(traits & SK_DRAWS) ? builder->host->can_start : NULL;
    node->state_size = row->state_size;
    node->acts_inside = true;
    node->can_succeed = node->can_fail = row->check;
    builder->compiler.needs |= row->needs & ~SK_YIELDS_BODY;
    sk_describe(builder, "%s", text.node->valuestring);
}

static SkStatus check_traced(const SkCompiledAction *action, SkRun *run, SkCall *call) {
    for (int i = 0; i < action->count; i++) {
        call->arguments[i] = sk_trace_value(&action->arguments[i], run);
    }
    call->argument_count = action->count;
    return sk_check_action(action, &run->frame, call);
}

SK_HOT SkStatus check_action(const SkNode *node, SkRun *run, SkCall *call) {
    const SkCompiledAction *use = node->settings;
    call->state = sk_state(node, run);
    const SkStatus status = SK_RARELY(run->tracer) ? check_traced(use, run, call)
                            : !sk_is_running(node, run) && cannot_start(use, &run->frame)
                                ? SK_FAILURE
                                : sk_evaluate_action(use, &run->frame, call);
    if (status != SK_RUNNING && node->id == run->last_action) {
        sk_record_outcome(run, status);
    }
    return status;
}

static bool yields_body(const SkNode *node) {
    return ((const SkCompiledAction *)node->settings)->yields_body;
}

static bool outbids(const SkNode *node, const SkNode *earlier) {
    return node->priority == earlier->priority ? yields_body(earlier) && !yields_body(node)
                                               : node->priority > earlier->priority;
}

bool sk_action_has_succeeded(const SkNode *node, SkRun *run) {
    if (node == run->ended) {
        return run->ended_status == SK_SUCCESS;
    }
    if (node->id == run->last_action) {
        SkCall call = {.state = sk_state(node, run)};
        return sk_evaluate_action(node->settings, &run->frame, &call) == SK_SUCCESS;
    }
    for (int i = 0; i < node->child_count; i++) {
        if (sk_is_running(node->children[i], run) &&
            sk_action_has_succeeded(node->children[i], run)) {
            return true;
        }
    }
    return false;
}

__attribute__((noinline)) static SkStatus tick_by_priority(const SkNode *node, SkRun *run) {
    SkCall call;
    const SkStatus status = check_action(node, run, &call);
    if (status == SK_RUNNING && outbids(node, run->chosen_action)) {
        run->chosen_action = node;
        memcpy(run->call, &call,
               offsetof(SkCall, arguments) + (size_t)call.argument_count * sizeof(SkValue));
    }
    return status;
}

static SkStatus tick_action(const SkNode *node, SkRun *run) {
    if (SK_RARELY(run->chosen_action)) {
        return tick_by_priority(node, run);
    }
    const SkStatus status = check_action(node, run, run->call);
    run->chosen_action = status == SK_RUNNING ? node : NULL;
    return status;
}

// Ticks the action between decisions. If it ends, its parent is told at the next decision.
static void carry_action_on(const SkNode *node, SkRun *run) {
    if (node->id != run->last_action) {
        return;
    }
    if (SK_RARELY(run->tracer)) {
        sk_trace_event(run, SK_TRACE_ENTER, node, SK_RUNNING);
    }
    const SkStatus status = tick_action(node, run);
    if (SK_RARELY(run->tracer)) {
        sk_trace_event(run, SK_TRACE_LEAVE, node, status);
    }
    if (status != SK_RUNNING) {
        run->ended = node;
        run->ended_status = status;
    }
}

// The `function` of a term that dry-runs an action's check, to see whether it would fail to start.
typedef struct {
    SkFunction function;
    const SkCompiledAction *action;
} DryRun;

typedef struct {
    uint64_t words[8];
} DryRunState;

static float dry_run_fails(const SkTerm *term, SkFrame *frame) {
    const SkCompiledAction *use = ((const DryRun *)term->function)->action;
    if (cannot_start(use, frame)) {
        return 1;
    }
    DryRunState state = {0};
    SkCall call;
    call.state = &state;
    return sk_evaluate_action(use, frame, &call) == SK_FAILURE ? 1 : 0;
}

static SkTerm *fails_to_start(SkBuilder *builder, const SkNode *node) {
    const SkCompiledAction *action = node->settings;
    if (node->state_size > sizeof(DryRunState) || argument_traits(action) & SK_DRAWS) {
        return NULL;
    }
    DryRun *dry_run = SK_KEEP(builder, DryRun, 1);
    *dry_run = (DryRun){sk_state_test(dry_run_fails), action};
    return sk_make_call(&builder->compiler, &dry_run->function, NULL, 0);
}

static const SkKey DO_KEYS[] = {
    {"do", SK_KEY_ACTION | SK_KEY_REQUIRED, "the action, with its arguments", NULL}, {0}};

static const SkFastPathHooks HOOKS = {.fails = fails_to_start};

const SkMethod SK_DO = {
    .name = "do",
    .meaning =
        "an action: runs until it succeeds or fails; its arguments are read afresh each tick",
    .keys = DO_KEYS,
    .build = build_action,
    .tick = tick_action,
    .carry_on = carry_action_on,
};
