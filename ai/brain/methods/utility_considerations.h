// A utility option's score: an expression, considerations with response curves, or both.
#pragma once

#include "ai/brain/method.h"

typedef struct {
    SkExpr total;
    const SkExpr *parts; // for a tracer
    int part_count;
} SkScore;

extern const SkKey SK_CONSIDERATION_KEYS[], SK_COMBINATIONS[];

enum {
    SK_MOST_CURVE_SETTINGS = 3
};

typedef struct {
    const char *key; // NULL after the last
    float fallback;
} SkCurveSetting;

// For each choice of `curve`: its keys, in the order of the function's arguments.
extern const SkCurveSetting SK_CURVE_SETTINGS[][SK_MOST_CURVE_SETTINGS];

// Reads the keys `score`, `considerations` and `combine` of the node `owner`.
SkScore sk_read_considerations(SkBuilder *builder, const SkJson *source, int32_t owner);

SK_HOT float sk_score(const SkScore *score, SkRun *run) {
    for (int i = 0; SK_RARELY(run->tracer) && i < score->part_count; i++) {
        if (!(score->parts[i].term->traits & SK_DRAWS)) {
            sk_number(&score->parts[i], run);
        }
    }
    return sk_number(&score->total, run);
}
