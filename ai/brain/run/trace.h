// Why a brain chose what it did. Give an SkThinker a tracer, and the decision reports its steps in
// order. Tracing changes no decision and draws no random numbers.
#pragma once

#include "ai/brain/host.h"

typedef enum {
    SK_TRACE_ENTER, // `node` is tried; its own steps and its children's follow
    SK_TRACE_LEAVE, // closes the latest open SK_TRACE_ENTER, with `status`
    SK_TRACE_HALT,  // `node` was running, and is stopped
    SK_TRACE_TEST,  // the condition `text` gave `value.number`: 0 or 1
    SK_TRACE_VALUE, // the expression `text` gave `value`
    SK_TRACE_INPUT, // a sense, query or variable in the test or value before: `health` is 20
    SK_TRACE_NOTE   // what a method did, in words: `text` is "goes to flee"
} SkTraceKind;

// Its strings last only as long as the call.
typedef struct {
    SkTraceKind kind;
    int32_t node;      // whose step it is: a score is its option's
    const char *label; // what a test or value is for: "if", "score", "argument"; else ""
    const char *text;  // else ""
    SkType type;
    SkValue value;
    SkStatus status;
} SkTraceStep;

typedef struct SkTracer {
    void *context;
    void (*step)(void *context, const SkTraceStep *step);
} SkTracer;
