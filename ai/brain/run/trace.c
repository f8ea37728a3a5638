// Decision tracing: reports nodes, conditions, scores and their inputs to an SkTracer.

#include "ai/brain/compiled_brain.h"
#include "sim/base/c_locale.h"
#include "sim/expr/eval/functions.h"

#include <skirmish/brain.h>

#include <stdio.h>

enum {
    MAX_INPUTS = 16
};

typedef struct {
    const SkTerm *terms[MAX_INPUTS];
    int count;
} Inputs;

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

static void gather_inputs(const SkTerm *term, Inputs *inputs) {
    if (term->form == SK_CONSTANT || term->traits & (SK_READS_IT | SK_READS_PLACE) ||
        inputs->count == MAX_INPUTS) {
        return;
    }
    for (int i = 0; i < inputs->count; i++) {
        if (inputs->terms[i] == term) {
            return;
        }
    }
    if (is_input(term) && term->text && !(term->traits & SK_DRAWS)) {
        inputs->terms[inputs->count++] = term;
    }
    for (int i = 0; i < term->count; i++) {
        gather_inputs(term->operands[i], inputs);
    }
}

static void report_expression(const SkExpr *expr, SkRun *run, SkTraceKind kind, SkValue value) {
    report(run, (SkTraceStep){kind, expr->owner, expr->label, expr->text, expr->term->type, value,
                              SK_RUNNING});
    Inputs inputs = {0};
    gather_inputs(expr->term, &inputs);
    for (int i = 0; i < inputs.count; i++) {
        const SkTerm *term = inputs.terms[i];
        if (term == expr->term && kind == SK_TRACE_VALUE) {
            continue;
        }
        char text[256];
        snprintf(text, sizeof text, "%.*s", term->text_length, term->text);
        report(run, (SkTraceStep){.kind = SK_TRACE_INPUT,
                                  .node = expr->owner,
                                  .text = text,
                                  .type = term->type,
                                  .value = sk_term_value(term, &run->frame)});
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
