// Evaluates queries over agent blocks with SIMD; remembered agents take the scalar path. It loads
// whole blocks and masks out the agents that aren't known, so it is part of the percept.
#define SK_PERCEPT_IMPLEMENTATION
#include "game/senses/batched_queries.h"

#include "game/loop/controller.h"
#include "game/senses/known_blocks.h"
#include "game/senses/weakest.h"
#include "sim/expr/eval/place_simd.h"

_Static_assert(SK_TAG_BITS == 32, "a body has a bit for each tag that can be asked for");
static const uint32_t SIDES = 1 << SK_TAG_ALLY | 1 << SK_TAG_ENEMY;
static const uint32_t TAG_OF[] = {[SK_ENEMIES] = 1 << SK_TAG_ENEMY, [SK_ALLIES] = 1 << SK_TAG_ALLY};

// The key to minimise. Without a term, it is the share of health.
typedef struct {
    const SkTerm *term;
    SkFrame *frame;
    float sign; // of the key, or 0 for none
} Search;

static bool tags_allow(uint32_t tags, SkRelation relation) {
    return !(tags & SIDES & ~TAG_OF[relation]);
}

// Gives false as sk_run_query() does.
SK_HOT bool offer_batch(SkLeast *least, Search search, SkBatch batch, bool may_call) {
    const SkBlock *block = batch.rows;
    SkFloats keys = sk_splat(0);
    if (!search.term) {
        keys = sk_load(block->now.health) / sk_load(block->stats.max_health);
    } else if (!sk_run_query(search.term->query, search.frame, &batch, &keys, may_call)) {
        return false;
    }
    keys *= search.sign;
    if (batch.of.lanes) {
        sk_offer_batch(least, &batch, search.sign == 0 ? NULL : &keys);
    }
    return true;
}

static void offer_all(SkLeast *least, const SkPercept *percept, const Search *search,
                      const SkKnownBatches *all) {
    for (int i = 0; i < all->batch_count; i++) {
        offer_batch(least, *search, sk_gathered_batch(percept, all, i), true);
    }
    if (all->remembered_count && !search->term) {
        sk_offer_weak(least, percept, all->remembered, all->remembered_count);
    } else if (all->remembered_count && search->term->query->wants_remembered) {
        sk_offer_things(least, search->term, search->frame, all->remembered, all->remembered_count);
    }
}

// False if the scalar path must decide.
static bool offer_known(SkLeast *least, SkController *controller, const Search *search,
                        SkWanted wanted, float within2) {
    SkKnownBatches all;
    if (!sk_gather_considered(controller, wanted, within2, &all)) {
        return false;
    }
    offer_all(least, &controller->percept, search, &all);
    return true;
}

SK_HOT SkWanted wanted_by(const SkQuery *query, SkRelation relation) {
    return (SkWanted){relation, query->tag_bits & ~SIDES, query->wants_remembered};
}

// A squared distance beyond which the filter passes nobody.
SK_HOT float reach2_of(const SkTerm *term, const SkFrame *frame) {
    const SkRangeSense *reach = &term->vocabulary->reach;
    const float range = sk_max(sk_fact(frame, reach->sure_at), sk_outer_range(reach, frame));
    return sk_min(term->query->within2, term->query->only_in_range ? range * range : INFINITY);
}

// Fast path: the known enemies, or allies, usually lie in one block. False if they don't, or if
// some are only remembered.
SK_HOT bool find_only_batch(const SkPercept *percept, SkRelation relation, uint32_t tags,
                            bool wants_remembered, SkBatch *batch) {
    const SkSetWord *word, *end;
    sk_known_words(percept, relation, &word, &end);
    const SkKnownSummaryRows *summary = &percept->self->knows[relation];
    if (word + 1 != end ||
        (wants_remembered ? summary->remembered[0] : summary->count[0] > SK_CONSIDERED)) {
        return false;
    }
    const uint32_t bits = (uint32_t)word->bits[(unsigned)percept->slot % SK_BLOCK];
    const int shift = bits ? __builtin_ctz(bits) & -SK_BLOCK : 0, slot = word->first_slot + shift;
    const SkBlock *block = sk_block_at(percept, slot);
    *batch = sk_batch_of(block, slot, bits >> shift, sk_distances2_to(percept, block));
    if (batch->of.lanes >> SK_BLOCK) {
        return false;
    }
    if (tags) {
        batch->of.lanes &= sk_bits(sk_with_tags(block, tags));
    }
    return true;
}

// If the SIMD path gives up or meets a tie, the scalar evaluator decides, by the order of
// candidates.
__attribute__((noinline)) static SkValue least_of_many(const SkTerm *term, SkFrame *frame,
                                                       float sign) {
    const SkQuery *query = term->query;
    const Search search = {term, frame, sign};
    SkLeast least = sk_none_offered();
    bool decided = true;
    for (SkRelation relation = 0; relation < SK_RELATION_COUNT; relation++) {
        decided &= !tags_allow(query->tag_bits, relation) ||
                   offer_known(&least, frame->subject.host, &search, wanted_by(query, relation),
                               reach2_of(term, frame));
    }
    return decided && !least.tied ? (SkValue){.thing = least.thing}
                                  : term->function->evaluate.value(term, frame);
}

// Whether no other is as near as the nearest. Among more than SK_CONSIDERED, a query may break ties
// otherwise than perception did.
static bool is_nearest_alone(const SkPercept *percept, SkRelation relation, SkVec2 nearest) {
    SkKnownBatches all;
    return sk_gather(percept, (SkWanted){relation, 0, true},
                     sk_distance2(nearest, sk_position(percept->self)), &all) &&
           all.count == 1;
}

// Whether the filter passes the nearest enemy, or ally, which the query `nearest` then gives.
SK_HOT bool nearest_passes(const SkTerm *term, SkFrame *frame, SkRelation relation,
                           const SkThing *thing) {
    const SkPercept *percept = sk_percept_of(frame->subject.host);
    const SkThing *outer = frame->it;
    frame->it = thing;
    const bool passes =
        !(term->query->tag_bits & ~SIDES) && sk_tests_hold(term->query->filter, frame);
    frame->it = outer;
    return passes && (SK_FIELD(percept->self, knows[relation].count) <= SK_CONSIDERED ||
                      is_nearest_alone(percept, relation, thing->at));
}

SK_HOT SkRelation side_of(const SkQuery *query) {
    return query->tag_bits & TAG_OF[SK_ALLIES] ? SK_ALLIES : SK_ENEMIES;
}

SK_HOT bool has_one_side(const SkQuery *query) {
    return (query->tag_bits & SIDES) == TAG_OF[side_of(query)];
}

SK_HOT bool knows_none(const SkQuery *query, const SkFrame *frame) {
    return has_one_side(query) &&
           SK_FIELD(sk_percept_of(frame->subject.host)->self, knows[side_of(query)].count) == 0;
}

SK_HOT bool find_only_candidates(const SkQuery *query, const SkFrame *frame, SkBatch *batch) {
    return has_one_side(query) &&
           find_only_batch(sk_percept_of(frame->subject.host), side_of(query),
                           query->tag_bits & ~SIDES, query->wants_remembered, batch);
}

// False if it takes more than one batch.
SK_HOT bool least_of_one_batch(const SkTerm *term, SkFrame *frame, float sign, bool may_call,
                               SkLeast *least) {
    SkBatch batch;
    return find_only_candidates(term->query, frame, &batch) &&
           offer_batch(least, (Search){term, frame, sign}, batch, may_call) && !least->tied;
}

__attribute__((noinline)) static SkValue least_with_calls(const SkTerm *term, SkFrame *frame,
                                                          float sign) {
    const SkQuery *query = term->query;
    SkLeast least = sk_none_offered();
    if (query->calls && least_of_one_batch(term, frame, sign, true, &least)) {
        return (SkValue){.thing = least.thing};
    }
    const SkThing thing = sk_nearest_of(sk_percept_of(frame->subject.host), side_of(query));
    return sign == 0 && has_one_side(query) && nearest_passes(term, frame, side_of(query), &thing)
               ? (SkValue){.thing = thing}
               : least_of_many(term, frame, sign);
}

SK_HOT SkValue least_of(const SkTerm *term, SkFrame *frame, float sign) {
    SkLeast least = sk_none_offered();
    if (knows_none(term->query, frame) ||
        (!term->query->calls && least_of_one_batch(term, frame, sign, false, &least))) {
        return (SkValue){.thing = least.thing};
    }
    return least_with_calls(term, frame, sign);
}

static SkValue nearest(const SkTerm *term, SkFrame *frame) {
    return least_of(term, frame, 0);
}

static SkValue lowest(const SkTerm *term, SkFrame *frame) {
    return least_of(term, frame, 1);
}

static SkValue highest(const SkTerm *term, SkFrame *frame) {
    return least_of(term, frame, -1);
}

// The count of the agents that pass a filter, and optionally their sum or their list.
typedef struct {
    bool sums, lists;
    int count;
    float total;
    SkThing *things;
} Tally;

SK_HOT void tally_batch(Tally *totals, const SkQuery *query, SkFrame *frame, SkBatch batch) {
    SkFloats keys = sk_splat(0);
    sk_run_query(query, frame, &batch, &keys, true);
    for (uint32_t left = batch.of.lanes & sk_bits(sk_known(keys)); totals->sums && left;
         left &= left - 1) {
        totals->total += keys[__builtin_ctz(left)];
    }
    int end = totals->count;
    for (uint32_t left = batch.of.lanes; totals->lists && left; left &= left - 1) {
        totals->things[end++] = sk_candidate(&batch.of, __builtin_ctz(left));
    }
    totals->count += __builtin_popcount(batch.of.lanes);
}

SK_HOT void tally_remembered(Tally *totals, const SkTerm *term, SkFrame *frame,
                             SkKnownBatches *all) {
    const int count = sk_filter_things(term, frame, all->remembered, all->remembered_count);
    if (totals->sums) {
        totals->total = sk_add_keys(totals->total, term, frame, all->remembered, count);
    }
    if (totals->lists) {
        memcpy(totals->things + totals->count, all->remembered, (size_t)count * sizeof(SkThing));
    }
    totals->count += count;
}

// Sums and lists depend on the order of candidates, which batches keep only up to SK_CONSIDERED
// agents.
SK_HOT bool knows_too_many(const SkPercept *percept, uint32_t tags) {
    bool too_many = false;
    for (SkRelation relation = 0; relation < SK_RELATION_COUNT; relation++) {
        too_many |= tags_allow(tags, relation) &
                    (SK_FIELD(percept->self, knows[relation].count) > SK_CONSIDERED);
    }
    return too_many;
}

// False if the scalar path must decide.
SK_HOT bool tally_known(Tally *totals, const SkTerm *term, SkFrame *frame) {
    const SkQuery *query = term->query;
    const SkPercept *percept = sk_percept_of(frame->subject.host);
    if (knows_none(query, frame)) {
        return true;
    }
    if ((totals->sums || totals->lists) && knows_too_many(percept, query->tag_bits)) {
        return false;
    }
    for (SkRelation relation = 0; relation < SK_RELATION_COUNT; relation++) {
        if (!tags_allow(query->tag_bits, relation)) {
            continue;
        }
        SkKnownBatches all;
        if (!sk_gather_considered(frame->subject.host, wanted_by(query, relation),
                                  reach2_of(term, frame), &all)) {
            return false;
        }
        for (int i = 0; i < all.batch_count; i++) {
            tally_batch(totals, query, frame, sk_gathered_batch(percept, &all, i));
        }
        if (all.remembered_count) {
            tally_remembered(totals, term, frame, &all);
        }
    }
    return true;
}

__attribute__((noinline)) static float count_many(const SkTerm *term, SkFrame *frame) {
    Tally totals = {0};
    return tally_known(&totals, term, frame) ? (float)totals.count
                                             : term->function->evaluate.number(term, frame);
}

static float count(const SkTerm *term, SkFrame *frame) {
    const SkQuery *query = term->query;
    SkBatch batch;
    if (!find_only_candidates(query, frame, &batch)) {
        return count_many(term, frame);
    }
    Tally totals = {0};
    tally_batch(&totals, query, frame, batch);
    return (float)totals.count;
}

static float sum(const SkTerm *term, SkFrame *frame) {
    Tally totals = {.sums = true};
    return tally_known(&totals, term, frame) ? totals.total
                                             : term->function->evaluate.number(term, frame);
}

static int matches(const SkTerm *term, SkFrame *frame, SkThing out[SK_MAX_CANDIDATES]) {
    Tally totals = {.lists = true, .things = out};
    return tally_known(&totals, term, frame) ? totals.count : sk_list_matches(term, frame, out);
}

static SkValue read_weakest(void *host, const SkValue *arguments, uint32_t relation) {
    SkLeast least = sk_none_offered();
    const SkWanted wanted = {(SkRelation)relation, 0, true};
    return offer_known(&least, host, &(Search){.sign = 1}, wanted, INFINITY) && !least.tied
               ? (SkValue){.thing = least.thing}
               : sk_read_weakest(host, arguments, relation);
}

SkBatchReaders SK_ISA_NAME(sk_batch_readers)(void) {
    return (SkBatchReaders){.batching.evaluators = {[SK_NEAREST] = {.value = nearest},
                                                    [SK_LOWEST] = {.value = lowest},
                                                    [SK_HIGHEST] = {.value = highest},
                                                    [SK_COUNT_OF] = {.number = count},
                                                    [SK_SUM_OF] = {.number = sum}},
                            .batching.best_place.value = sk_best_place,
                            .batching.matches = matches,
                            .read_weakest = read_weakest};
}
