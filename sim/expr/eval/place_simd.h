// The SIMD evaluator of `best_place`, for a host's *.simd.c file; see batching.h. Each step of the
// program runs over all the places that are left, so a step is decoded once, not once a batch.
#pragma once

#include "sim/expr/eval/steps_simd.h"

// The analyser can't see that a program loads each register before it reads it.
// NOLINTBEGIN(clang-analyzer-core.*)

enum {
    SK_PLACE_BATCHES = 64 * SK_PLACE_WORDS / SK_LANES
};

typedef struct {
    const SkQuery *query;
    SkFrame *frame;
    const SkPlaces *places;
    SkVec2 here;
    union {
        SkPlaceBits left;
        uint8_t lanes[SK_PLACE_BATCHES];
    };
    size_t begin, end; // the batches that hold those left
    int best;          // an index, or -1
    float highest;     // its key, or NaN
    SkFloats registers[SK_QUERY_REGISTERS][SK_PLACE_BATCHES];
} SkPlaceSearch;

#define SK_EACH_BATCH(batch, search)                                                               \
    _Pragma("GCC unroll 1") for (size_t batch = (search)->begin, end = (search)->end;              \
                                 (batch) < end; (batch)++)

// An operand's values for all batches. A constant has one vector, and a stride of 0.
typedef struct {
    const float *first;
    size_t stride;
} SkPlaceOperand;

SK_HOT SkPlaceOperand sk_place_operand(const SkPlaceSearch *search, SkLanesSource source) {
    return source.base == SK_IN_QUERY
               ? (SkPlaceOperand){(const float *)((const char *)search->query + source.offset), 0}
               : (SkPlaceOperand){
                     (const float *)search->registers[source.offset / sizeof(SkFloats)], SK_LANES};
}

SK_HOT SkFloats sk_operand_lanes(SkPlaceOperand operand, size_t batch) {
    return sk_load(operand.first + batch * operand.stride);
}

SK_HOT SkFloats sk_place_xs(const SkPlaces *places, size_t batch) {
    return places->centre.x + sk_load(places->x + batch * SK_LANES);
}

SK_HOT SkFloats sk_place_ys(const SkPlaces *places, size_t batch) {
    return places->centre.y + sk_load(places->y + batch * SK_LANES);
}

// Drops the empty batches at either end.
SK_HOT void sk_trim_batches(SkPlaceSearch *search) {
    size_t first = search->begin / 8, last = (search->end - 1) / 8;
    const uint64_t *words = search->left.words;
    while (last > first && !words[last]) {
        last--;
    }
    while (first < last && !words[first]) {
        first++;
    }
    search->begin = words[first] ? 8 * first + (size_t)__builtin_ctzll(words[first]) / 8 : 0;
    search->end = words[last] ? 8 * last + 8 - (size_t)__builtin_clzll(words[last]) / 8 : 0;
}

SK_HOT void sk_compare_places(SkPlaceSearch *search, const SkQueryStep *step,
                              SkQueryOperation operation) {
    const SkQueryStep own = *step; // which the stores below can't change
    const SkPlaceOperand a = sk_place_operand(search, own.a), b = sk_place_operand(search, own.b);
    SK_EACH_BATCH(batch, search) {
        search->lanes[batch] &= (uint8_t)sk_compare_lanes(
            operation, &own, sk_operand_lanes(a, batch), sk_operand_lanes(b, batch));
    }
    sk_trim_batches(search);
}

SK_HOT void sk_calculate_places(SkPlaceSearch *search, const SkQueryStep *step,
                                SkQueryOperation operation) {
    const SkPlaceOperand a = sk_place_operand(search, step->a),
                         b = sk_place_operand(search, step->b);
    SkFloats *out = search->registers[step->target];
    SK_EACH_BATCH(batch, search) {
        out[batch] =
            sk_calculate_lanes(operation, sk_operand_lanes(a, batch), sk_operand_lanes(b, batch));
    }
}

// Drops the places whose keys can't beat the best's. Nothing wins a tie with the first place.
SK_HOT void sk_keep_contenders(SkPlaceSearch *search, SkPlaceOperand keys) {
    if (search->best < 0) {
        return;
    }
    const SkFloats highest = sk_splat(search->highest);
    const bool ties_lose = search->best == search->places->first;
    SK_EACH_BATCH(batch, search) {
        const SkFloats key = sk_operand_lanes(keys, batch);
        search->lanes[batch] &=
            (uint8_t)~sk_bits(ties_lose ? sk_at_most(key, highest) : sk_below(key, highest));
    }
    sk_trim_batches(search);
}

SK_HOT void sk_load_place_distances(SkPlaceSearch *search, SkThing thing, SkFloats *out) {
    const SkPlaces places = *search->places;
    SK_EACH_BATCH(batch, search) {
        out[batch] =
            sk_distances_to(sk_place_xs(&places, batch), sk_place_ys(&places, batch), thing);
    }
}

SK_HOT void sk_narrow_places(const SkPlaceSearch *search, const SkQueryStep *step,
                             SkPlaceBits *bits) {
    const SkThing other = sk_term_thing(step->term->operands[!step->position], search->frame);
    step->form->narrow_places[step->position](search->frame->subject.host, other, search->places,
                                              bits);
}

SK_HOT void sk_load_place_sense(SkPlaceSearch *search, const SkQueryStep *step, SkFloats *out) {
    static const int32_t POINTS[SK_LANES] = {SK_POINT, SK_POINT, SK_POINT, SK_POINT,
                                             SK_POINT, SK_POINT, SK_POINT, SK_POINT};
    if (step->form->narrow_places[step->position]) {
        SkPlaceBits holds = search->left;
        sk_narrow_places(search, step, &holds);
        SK_EACH_BATCH(batch, search) {
            out[batch] =
                sk_choose(sk_mask(((const uint8_t *)holds.words)[batch]), sk_splat(1), sk_splat(0));
        }
        return;
    }
    void *host = search->frame->subject.host;
    SkValue arguments[SK_MAX_BATCHED_ARGUMENTS] = {0};
    sk_read_other_argument(step, search->frame, arguments);
    SK_EACH_BATCH(batch, search) {
        const SkFloats x = sk_place_xs(search->places, batch),
                       y = sk_place_ys(search->places, batch);
        const SkCandidates candidates = {(const float *)&x, (const float *)&y, POINTS, 0,
                                         search->lanes[batch]};
        out[batch] = sk_splat(0);
        if (candidates.lanes) {
            step->form->read_batch(host, arguments, step->term->data, &candidates, step->position,
                                   (float *)&out[batch]);
        }
    }
}

SK_HOT void sk_load_each_place(SkPlaceSearch *search, const SkTerm *term, SkFloats *out) {
    SK_EACH_BATCH(batch, search) {
        out[batch] = sk_splat(0);
        for (uint32_t lanes = search->lanes[batch]; lanes; lanes &= lanes - 1) {
            const size_t lane = sk_lowest_bit(lanes);
            search->frame->place = sk_place_at(search->places, batch * SK_LANES + lane);
            out[batch][lane] = sk_term_number(term, search->frame);
        }
    }
}

SK_HOT float sk_key_at(SkPlaceOperand keys, int index) {
    return keys.first[(size_t)index / SK_LANES * keys.stride + (size_t)index % SK_LANES];
}

// Of the places left with the highest key, the one that is preferred; or -1 if none has a key.
SK_HOT int sk_highest_place(const SkPlaceSearch *search, SkPlaceOperand keys) {
    SkFloats most = sk_splat(-INFINITY);
    SK_EACH_BATCH(batch, search) {
        most = sk_maxes(
            sk_choose(sk_mask(search->lanes[batch]), sk_operand_lanes(keys, batch), most), most);
    }
    most = -sk_min_lane(-most);
    const int first = search->places->first;
    if (sk_has_place(&search->left, first) && sk_key_at(keys, first) == most[0]) {
        return first;
    }
    SK_EACH_BATCH(batch, search) {
        const uint32_t lanes =
            search->lanes[batch] & sk_bits(sk_at_most(most, sk_operand_lanes(keys, batch)));
        if (lanes) {
            return (int)(batch * SK_LANES + sk_lowest_bit(lanes));
        }
    }
    return -1;
}

SK_HOT bool sk_beats_best(const SkPlaceSearch *search, int index, float key) {
    const int first = search->places->first;
    return search->best < 0 || key > search->highest ||
           (key == search->highest && search->best != first &&
            (index == first || index < search->best));
}

// Asks the rest of the filter about the places left, from the highest key down, until one passes.
SK_HOT void sk_choose_place(SkPlaceSearch *search, SkPlaceOperand keys) {
    for (int index; (index = sk_highest_place(search, keys)) >= 0 &&
                    sk_beats_best(search, index, sk_key_at(keys, index));) {
        search->frame->place = sk_place_at(search->places, (size_t)index);
        if (sk_tests_hold(search->query->late_filter, search->frame)) {
            search->best = index;
            search->highest = sk_key_at(keys, index);
            return;
        }
        search->left.words[index / 64] ^= UINT64_C(1) << index % 64;
    }
}

// Runs the program on the places in `left`, one of which may become the best.
static inline void sk_offer_places(SkPlaceSearch *search) {
    search->begin = 0;
    search->end = SK_PLACE_BATCHES;
    sk_trim_batches(search);
    for (const SkQueryStep *step = search->query->steps; search->end; step++) {
        SkFloats *out = search->registers[step->target];
        switch (step->operation) {
#define COMPARE(operation)                                                                         \
    case operation:                                                                                \
        sk_compare_places(search, step, operation);                                                \
        break;
#define CALCULATE(operation)                                                                       \
    case operation:                                                                                \
        sk_calculate_places(search, step, operation);                                              \
        break;
            SK_COMPARING_STEPS(COMPARE)
            SK_ARITHMETIC_STEPS(CALCULATE)
#undef COMPARE
#undef CALCULATE
        case SK_QUERY_END:
            sk_choose_place(search, sk_place_operand(search, step->a));
            return;
        case SK_KEEP_CONTENDERS:
            sk_keep_contenders(search, sk_place_operand(search, step->a));
            break;
        case SK_NARROW_PLACES:
            sk_narrow_places(search, step, &search->left);
            sk_trim_batches(search);
            break;
        case SK_LOAD_DISTANCE:
            sk_load_place_distances(search, sk_point(search->here), out);
            break;
        case SK_LOAD_DISTANCE_TO:
            sk_load_place_distances(search, sk_term_thing(step->term, search->frame), out);
            break;
        case SK_LOAD_SENSE:
            sk_load_place_sense(search, step, out);
            break;
        case SK_LOAD_COMMON: {
            const SkFloats values = sk_splat(sk_term_number(step->term, search->frame));
            SK_EACH_BATCH(batch, search) {
                out[batch] = values;
            }
            break;
        }
        case SK_LOAD_EACH:
            sk_load_each_place(search, step->term, out);
            break;
        default:
            __builtin_unreachable();
        }
    }
}

// Where senses are read, the likely place goes first and alone, as its score rules out most others.
// Not inlined, so that queries nested in the centre don't each hold registers on the stack.
static __attribute__((noinline)) SkThing sk_search_places(const SkTerm *term, SkFrame *frame,
                                                          SkVec2 centre, float radius) {
    SkPlaces places;
    if (!term->vocabulary->batching->places(frame->subject.host, centre, radius, &places)) {
        return sk_nothing();
    }
    SkPlaceSearch search; // its registers are too large to clear
    search.query = term->query;
    search.frame = frame;
    search.places = &places;
    search.here = sk_own_position(term->vocabulary, frame);
    search.best = -1;
    search.highest = NAN;
    const SkVec2 outer = frame->place;
    if (term->query->reads_senses) {
        const uint64_t bit = UINT64_C(1) << places.likely % 64;
        search.left = (SkPlaceBits){0};
        search.left.words[places.likely / 64] = bit;
        places.all.words[places.likely / 64] ^= bit;
        sk_offer_places(&search);
    }
    if (search.best != places.first || term->query->key->form != SK_CONSTANT) {
        search.left = places.all;
        sk_offer_places(&search);
    }
    frame->place = outer;
    return search.best < 0 ? sk_nothing() : sk_point(sk_place_at(&places, (size_t)search.best));
}

// As the evaluator in place_query.c.
static inline SkValue sk_best_place(const SkTerm *term, SkFrame *frame) {
    SkVec2 centre;
    float radius;
    return (SkValue){.thing = sk_place_circle(term, frame, &centre, &radius)
                                  ? sk_search_places(term, frame, centre, radius)
                                  : sk_nothing()};
}

// NOLINTEND(clang-analyzer-core.*)
