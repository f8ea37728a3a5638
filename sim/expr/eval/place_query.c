// The query `best_place`: the point with the highest score among those that the host lists.
#include "sim/expr/eval/functions.h"

enum {
    CENTRE,
    RADIUS,
    SCORE,
    FILTER
};

static SkValue place(const SkTerm *term, SkFrame *frame) {
    (void)term;
    return (SkValue){.thing = sk_point(frame->place)};
}

static bool passes(const SkTerm *filter, SkFrame *frame) {
    return !filter || sk_tests_hold(filter->test, frame);
}

// The host lists places in order of preference, so a later one must score strictly higher.
static SkThing best_of(const SkTerm *term, SkFrame *frame, const SkVec2 *places, int count) {
    const SkTerm *score = term->operands[SCORE];
    const SkTerm *filter = term->count > FILTER ? term->operands[FILTER] : NULL;
    // A filter that costs more than the score is asked only about a place that would take the lead.
    const bool filter_last = filter && filter->cost > score->cost;
    SkThing best = sk_nothing();
    float highest = 0;
    for (int i = 0; i < count; i++) {
        frame->place = places[i];
        if (!filter_last && !passes(filter, frame)) {
            continue;
        }
        const float value = sk_term_number(score, frame);
        const bool leads = best.id == SK_NOTHING ? !isnan(value) : value > highest;
        if (leads && (!filter_last || passes(filter, frame))) {
            best = sk_point(places[i]);
            highest = value;
            if (score->form == SK_CONSTANT) {
                break;
            }
        }
    }
    return best;
}

static SkValue best_place(const SkTerm *term, SkFrame *frame) {
    const SkThing centre = sk_term_thing(term->operands[CENTRE], frame);
    const float radius = sk_operand(term, RADIUS, frame);
    if (centre.id == SK_NOTHING || !(radius >= 0)) {
        return (SkValue){.thing = sk_nothing()};
    }
    SkVec2 places[SK_MAX_PLACES];
    const int count = term->vocabulary->places(frame->subject.host, centre.at,
                                               sk_min(radius, SK_MAX_PLACE_RADIUS), places);
    const SkVec2 outer = frame->place;
    const SkThing best = best_of(term, frame, places, count);
    frame->place = outer;
    return (SkValue){.thing = best};
}

const SkFunction SK_PLACE = {.name = "place",
                             .parameters = "",
                             .result = SK_THING,
                             .traits = SK_SITUATIONAL | SK_READS_PLACE,
                             .evaluate.value = place};

const SkFunction SK_PLACE_QUERIES[] = {
    {"best_place",
     "tnp|p",
     SK_THING,
     SK_SITUATIONAL | SK_COSTLY,
     {.value = best_place},
     "best_place(centre, radius, score[, filter])",
     "the `place` with the highest score, within a radius of up to 10 m; of equals, the one that "
     "it is walking to, or else the nearest to the centre"},
    {0},
};
