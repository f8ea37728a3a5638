// The query `best_place`: the point with the highest score among those that the host lists.
#include "sim/expr/eval/queries.h"

static SkValue place(const SkTerm *term, SkFrame *frame) {
    (void)term;
    return (SkValue){.thing = sk_point(frame->place)};
}

bool sk_place_circle(const SkTerm *query, SkFrame *frame, SkVec2 *centre, float *radius) {
    const SkThing thing = sk_term_thing(query->operands[SK_PLACE_CENTRE], frame);
    const float asked = sk_operand(query, SK_PLACE_RADIUS, frame);
    *centre = thing.at;
    *radius = sk_min(asked, SK_MAX_PLACE_RADIUS);
    return thing.id != SK_NOTHING && asked >= 0;
}

// The host lists places in order of preference, so a later one must score strictly higher.
static SkThing best_of(const SkQuery *query, SkFrame *frame, const SkVec2 *places, int count) {
    SkThing best = sk_nothing();
    float highest = 0;
    for (int i = 0; i < count; i++) {
        frame->place = places[i];
        if (!sk_tests_hold(query->filter, frame)) {
            continue;
        }
        const float value = sk_term_number(query->key, frame);
        const bool leads = best.id == SK_NOTHING ? !isnan(value) : value > highest;
        if (leads && sk_tests_hold(query->late_filter, frame)) {
            best = sk_point(places[i]);
            highest = value;
            if (query->key->form == SK_CONSTANT) {
                break;
            }
        }
    }
    return best;
}

static SkValue best_place(const SkTerm *term, SkFrame *frame) {
    SkVec2 centre, places[SK_MAX_PLACES];
    float radius;
    const int count = sk_place_circle(term, frame, &centre, &radius)
                          ? term->vocabulary->places(frame->subject.host, centre, radius, places)
                          : 0;
    const SkVec2 outer = frame->place;
    const SkThing best = best_of(term->query, frame, places, count);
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
