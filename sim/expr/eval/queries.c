// Scalar evaluation of the queries `nearest`, `lowest`, `highest`, `count` and `sum`.
#include "sim/expr/eval/queries.h"

static int list(const SkTerm *term, SkFrame *frame, SkThing out[SK_MAX_CANDIDATES]) {
    const SkQuery *query = term->query;
    return sk_tests_hold(query->precondition, frame)
               ? term->vocabulary->candidates(frame->subject.host, query->tags, query->tag_count,
                                              out)
               : 0;
}

int sk_filter_things(const SkTerm *query, SkFrame *frame, SkThing *things, int count) {
    const SkThing *outer = frame->it;
    int kept = 0;
    for (int i = 0; i < count; i++) {
        things[kept] = things[i];
        frame->it = &things[kept];
        kept += sk_tests_hold(query->query->filter, frame);
    }
    frame->it = outer;
    return kept;
}

int sk_list_matches(const SkTerm *query, SkFrame *frame, SkThing out[SK_MAX_CANDIDATES]) {
    return sk_filter_things(query, frame, out, list(query, frame, out));
}

int sk_query_matches(const SkTerm *query, SkFrame *frame, SkThing out[SK_MAX_CANDIDATES]) {
    return query->query->steps ? query->vocabulary->batching->matches(query, frame, out)
                               : sk_list_matches(query, frame, out);
}

void sk_offer_things(SkLeast *least, const SkTerm *query, SkFrame *frame, const SkThing *things,
                     int count) {
    const float sign = query->function == &SK_QUERIES[SK_HIGHEST] ? -1 : 1;
    const SkTerm *key = query->query->key;
    const SkThing *outer = frame->it;
    const SkVec2 here = sk_own_position(query->vocabulary, frame);
    const bool may_skip = !key && !(query->traits & SK_DRAWS);
    for (const SkThing *thing = things; thing < things + count; thing++) {
        const float distance2 = sk_distance2(here, thing->at);
        frame->it = thing;
        if ((may_skip && distance2 > least->distance2) ||
            !sk_tests_hold(query->query->filter, frame)) {
            continue;
        }
        if (sk_takes_lead(least, key ? sign * sk_term_number(key, frame) : 0, distance2)) {
            least->thing = *thing;
        }
    }
    frame->it = outer;
}

static SkValue least_of(const SkTerm *term, SkFrame *frame) {
    SkThing things[SK_MAX_CANDIDATES];
    SkLeast least = sk_none_offered();
    sk_offer_things(&least, term, frame, things, list(term, frame, things));
    return (SkValue){.thing = least.thing};
}

static float count(const SkTerm *term, SkFrame *frame) {
    SkThing things[SK_MAX_CANDIDATES];
    return (float)sk_list_matches(term, frame, things);
}

float sk_add_keys(float total, const SkTerm *query, SkFrame *frame, const SkThing *things,
                  int count) {
    const SkThing *outer = frame->it;
    for (const SkThing *thing = things; thing < things + count; thing++) {
        frame->it = thing;
        const float value = sk_term_number(query->query->key, frame);
        total += isnan(value) ? 0 : value;
    }
    frame->it = outer;
    return total;
}

static float sum(const SkTerm *term, SkFrame *frame) {
    SkThing things[SK_MAX_CANDIDATES];
    return sk_add_keys(0, term, frame, things, sk_list_matches(term, frame, things));
}

enum {
    QUERY = SK_SITUATIONAL | SK_COSTLY
};

const SkFunction SK_QUERIES[] = {
    {"nearest",
     "q",
     SK_THING,
     QUERY,
     {.value = least_of},
     "nearest(filter)",
     "the nearest that passes the filter"},
    {"lowest",
     "k|q",
     SK_THING,
     QUERY,
     {.value = least_of},
     "lowest(value[, filter])",
     "the one with the lowest value; the nearer on a tie"},
    {"highest",
     "k|q",
     SK_THING,
     QUERY,
     {.value = least_of},
     "highest(value[, filter])",
     "the one with the highest value; the nearer on a tie"},
    {"count", "q", SK_NUMBER, QUERY, {count}, "count(filter)", "how many pass the filter"},
    {"sum",
     "k|q",
     SK_NUMBER,
     QUERY,
     {sum},
     "sum(value[, filter])",
     "the total of the values that are known"},
    {0},
};
