// Decision tracing: reports nodes, conditions, scores and their inputs to an SkTracer.

#include "ai/brain/compiled_brain.h"
#include "sim/base/c_locale.h"
#include "sim/expr/parse/definition.h"
#include "sim/expr/parse/tokens.h"

#include <skirmish/brain.h>

#include <stdio.h>
#include <strings.h>

enum {
    MAX_INPUTS = 16
};

typedef struct {
    const SkTerm *terms[MAX_INPUTS];
    int count;
} Inputs;

typedef struct {
    const SkNamedTerm *items[SK_MAX_DEFINITIONS];
    int count;
} Mentions;

static void report(const SkRun *run, SkTraceStep step) {
    step.label = step.label ? step.label : "";
    step.text = step.text ? step.text : "";
    run->tracer->step(run->tracer->context, &step);
}

void sk_trace_event(const SkRun *run, int kind, const SkNode *node, SkStatus status) {
    if (run->tracer) {
        report(run, (SkTraceStep){.kind = (SkTraceKind)kind, .node = node->id, .status = status});
    }
}

void sk_trace_note(const SkRun *run, int32_t node, const char *format, ...) {
    char text[512];
    va_list arguments;
    va_start(arguments, format);
    sk_vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    report(run, (SkTraceStep){.kind = SK_TRACE_NOTE, .node = node, .text = text});
}

// Whether the term reads the world or a variable, rather than computing on other numbers.
static bool is_input(const SkTerm *term) {
    const char *parameters = term->function ? term->function->parameters : "";
    return parameters[0] != 'n' && parameters[0] != 'c';
}

static bool has_input(const Inputs *inputs, const SkTerm *term) {
    for (int i = 0; i < inputs->count; i++) {
        if (inputs->terms[i] == term) {
            return true;
        }
    }
    return false;
}

static void gather_inputs(const SkTerm *term, Inputs *inputs) {
    if (term->form == SK_CONSTANT || term->traits & (SK_READS_IT | SK_READS_PLACE) ||
        inputs->count == MAX_INPUTS || has_input(inputs, term)) {
        return;
    }
    if (is_input(term) && term->text && !(term->traits & SK_DRAWS)) {
        inputs->terms[inputs->count++] = term;
    }
    for (int i = 0; i < term->count; i++) {
        gather_inputs(term->operands[i], inputs);
    }
}

static bool contains(const SkTerm *term, const SkTerm *part) {
    bool found = term == part;
    for (int i = 0; i < term->count && !found && term->depth > part->depth; i++) {
        found = contains(term->operands[i], part);
    }
    return found;
}

// Whether it has one value in this expression: not one for each candidate, nor a random one, and
// not folded away.
static bool has_value_in(const SkExpr *expr, const SkTerm *term) {
    return !(term->traits & (SK_READS_IT | SK_READS_PLACE | SK_DRAWS)) &&
           (term->form == SK_CONSTANT || contains(expr->term, term));
}

// A name has a term for each meaning of `it`. Prefers the one that the expression holds.
static const SkNamedTerm *find_named(const SkExpr *expr, SkToken token) {
    const int quotes = token.kind == SK_TOKEN_QUOTED;
    const size_t length = (size_t)(token.end - token.start - 2 * (ptrdiff_t)quotes);
    const SkNamedTerm *found = NULL;
    for (const SkNamedTerm *named = expr->names; named; named = named->next) {
        if (strncasecmp(named->name, token.start + quotes, length) == 0 && !named->name[length]) {
            found = named;
            if (has_value_in(expr, named->term)) {
                break;
            }
        }
    }
    return found;
}

// Adds the named expressions that the text mentions, each before those that it mentions itself.
static void gather_mentions(const SkExpr *expr, const char *text, Mentions *mentions) {
    bool is_member = false;
    for (SkToken token = sk_scan(text); token.kind != SK_TOKEN_END; token = sk_scan(token.end)) {
        const bool is_name = !is_member &&
                             (token.kind == SK_TOKEN_NAME || token.kind == SK_TOKEN_QUOTED) &&
                             sk_scan(token.end).kind != SK_TOKEN_OPEN;
        is_member = token.kind == SK_TOKEN_DOT;
        const SkNamedTerm *named = is_name ? find_named(expr, token) : NULL;
        for (int i = 0; named && i < mentions->count; i++) {
            named = mentions->items[i] == named ? NULL : named;
        }
        if (named && mentions->count < SK_MAX_DEFINITIONS) {
            mentions->items[mentions->count++] = named;
            gather_mentions(expr, named->text, mentions);
        }
    }
}

static void report_input(const SkExpr *expr, SkRun *run, const char *text, const SkTerm *term) {
    report(run, (SkTraceStep){.kind = SK_TRACE_INPUT,
                              .node = expr->owner,
                              .text = text,
                              .type = term->type,
                              .value = sk_term_value(term, &run->frame)});
}

// Reports the named expressions, and returns their terms in `shown`.
static void report_mentions(const SkExpr *expr, SkRun *run, Inputs *shown) {
    Mentions mentions = {0};
    gather_mentions(expr, expr->text, &mentions);
    for (int i = 0; i < mentions.count && shown->count < MAX_INPUTS; i++) {
        const SkNamedTerm *named = mentions.items[i];
        if (has_value_in(expr, named->term) && strcasecmp(named->name, expr->text) != 0) {
            shown->terms[shown->count++] = named->term;
            report_input(expr, run, named->name, named->term);
        }
    }
}

static void report_expression(const SkExpr *expr, SkRun *run, SkTraceKind kind, SkValue value) {
    report(run, (SkTraceStep){kind, expr->owner, expr->label, expr->text, expr->term->type, value,
                              SK_RUNNING});
    Inputs named = {0}, inputs = {0};
    if (expr->names && expr->text) {
        report_mentions(expr, run, &named);
    }
    gather_inputs(expr->term, &inputs);
    for (int i = 0; i < inputs.count; i++) {
        const SkTerm *term = inputs.terms[i];
        if ((term == expr->term && kind == SK_TRACE_VALUE) || has_input(&named, term)) {
            continue;
        }
        char text[256];
        snprintf(text, sizeof text, "%.*s", term->text_length, term->text);
        report_input(expr, run, text, term);
    }
}

bool sk_trace_test(const SkExpr *expr, SkRun *run) {
    const bool holds = sk_tests_hold(expr->test, &run->frame);
    report_expression(expr, run, SK_TRACE_TEST, (SkValue){.number = holds});
    return holds;
}

SkValue sk_trace_value(const SkExpr *expr, SkRun *run) {
    const SkValue value = sk_term_value(expr->term, &run->frame);
    if (expr->term->type != SK_TAG) {
        report_expression(expr, run, SK_TRACE_VALUE, value);
    }
    return value;
}
