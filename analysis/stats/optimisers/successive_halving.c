// Successive halving, with a ridge regression that ranks the candidates.
#include "analysis/stats/optimisers/successive_halving.h"

#include "sim/base/math/pcg.h"
#include "sim/base/memory.h"

#include <gsl/gsl_sort_double.h>
#include <stdlib.h>

enum {
    MANY_CANDIDATES = 16, // of more candidates than this a quarter go on, of fewer half
    LEAST_SAMPLES = 4,
    BLOCK_SIZE = 32,
    FITTING_PASSES = 60
};

// Ridge penalties: the samples at which an effect is shrunk by half. The first takes a combination
// to differ from the sum of its choices by about 4%.
#define CANDIDATE_PENALTY 80.0
#define CHOICE_PENALTY 4.0

size_t halving_size(const HalvingDef *def) {
    size_t size = 1;
    for (size_t factor = 0; factor < def->factor_count && size <= MOST_HALVING_CANDIDATES;
         factor++) {
        size *= def->levels[factor];
    }
    return size <= MOST_HALVING_CANDIDATES ? size : MOST_HALVING_CANDIDATES + 1;
}

size_t halving_choice(const HalvingDef *def, size_t candidate, size_t factor) {
    for (size_t lower = 0; lower < factor; lower++) {
        candidate /= def->levels[lower];
    }
    return candidate % def->levels[factor];
}

static size_t survivors_of(size_t candidates) {
    return candidates > MANY_CANDIDATES ? (candidates + 3) / 4 : (candidates + 1) / 2;
}

static HalvingPlan plan_for(size_t starters, int64_t budget) {
    HalvingPlan plan = {0};
    for (size_t candidates = starters; candidates > 1; candidates = survivors_of(candidates)) {
        plan.rounds[plan.round_count++].candidates = candidates;
    }
    for (size_t index = 0; index < plan.round_count; index++) {
        HalvingRound *round = &plan.rounds[index];
        const int64_t share = (budget - plan.samples) / (int64_t)(plan.round_count - index);
        round->samples = share / (int64_t)round->candidates;
        plan.samples += round->samples * (int64_t)round->candidates;
    }
    return plan;
}

// On a small budget only some start; others can join later, if the model rates their choices well.
HalvingPlan halving_plan(const HalvingDef *def) {
    size_t starters = halving_size(def);
    HalvingPlan plan = plan_for(starters, def->budget);
    while (starters > 2 && plan.rounds[0].samples < LEAST_SAMPLES) {
        starters -= 1 + starters / 16;
        plan = plan_for(starters, def->budget);
    }
    return plan;
}

// An evaluation's score is taken to be a sum of effects, one from each term: its block, each of its
// choices, and the candidate itself.
typedef struct {
    size_t size;
    double ridge_penalty;
    double *effects, *sums, *weights;
} Term;

typedef struct {
    const HalvingDef *def;
    Evaluation *evaluations;
    size_t evaluation_count;
    Term terms[MOST_HALVING_FACTORS + 2]; // the choices, the candidate, the block
} Model;

static size_t level_in(const Model *model, size_t term, const Evaluation *evaluation) {
    const size_t factors = model->def->factor_count;
    return term < factors    ? halving_choice(model->def, evaluation->candidate, term)
           : term == factors ? evaluation->candidate
                             : evaluation->block;
}

static double sum_of_effects(const Model *model, const Evaluation *evaluation, size_t term_count) {
    double sum = 0;
    for (size_t term = 0; term < term_count; term++) {
        sum += model->terms[term].effects[level_in(model, term, evaluation)];
    }
    return sum;
}

// `levels` has the term's level in each evaluation.
static void fit_term(Model *model, const Term *term, const size_t *levels, double *residuals) {
    for (size_t i = 0; i < model->evaluation_count; i++) {
        residuals[i] += term->effects[levels[i]];
        term->sums[levels[i]] = 0;
        term->weights[levels[i]] = term->ridge_penalty;
    }
    for (size_t i = 0; i < model->evaluation_count; i++) {
        term->sums[levels[i]] += (double)model->evaluations[i].samples * residuals[i];
        term->weights[levels[i]] += (double)model->evaluations[i].samples;
    }
    for (size_t i = 0; i < model->evaluation_count; i++) {
        term->effects[levels[i]] = term->sums[levels[i]] / term->weights[levels[i]];
        residuals[i] -= term->effects[levels[i]];
    }
}

// Ridge regression, one term at a time, starting with the block.
static void fit(Model *model) {
    const size_t terms = model->def->factor_count + 2, evaluations = model->evaluation_count;
    double *residuals = sk_alloc(evaluations, sizeof *residuals);
    size_t *levels = sk_alloc(terms * evaluations, sizeof *levels);
    for (size_t i = 0; i < evaluations; i++) {
        residuals[i] =
            model->evaluations[i].score - sum_of_effects(model, &model->evaluations[i], terms);
        for (size_t term = 0; term < terms; term++) {
            levels[term * evaluations + i] = level_in(model, term, &model->evaluations[i]);
        }
    }
    for (size_t step = 0; step < FITTING_PASSES * terms; step++) {
        const size_t term = (step + terms - 1) % terms;
        fit_term(model, &model->terms[term], levels + term * evaluations, residuals);
    }
    free(levels);
    free(residuals);
}

static Model make_model(const HalvingDef *def, size_t evaluations, SkArena *arena) {
    Model model = {def, .evaluations = SK_NEW(arena, Evaluation, evaluations)};
    for (size_t factor = 0; factor < def->factor_count; factor++) {
        model.terms[factor] = (Term){def->levels[factor], .ridge_penalty = CHOICE_PENALTY};
    }
    model.terms[def->factor_count] = (Term){halving_size(def), .ridge_penalty = CANDIDATE_PENALTY};
    model.terms[def->factor_count + 1] = (Term){.size = evaluations};
    for (Term *term = model.terms; term < model.terms + def->factor_count + 2; term++) {
        term->effects = SK_NEW(arena, double, term->size);
        term->sums = SK_NEW(arena, double, term->size);
        term->weights = SK_NEW(arena, double, term->size);
    }
    return model;
}

static void shuffle(size_t *items, size_t count, SkPcg *rng) {
    for (size_t i = count; i > 1; i--) {
        const size_t other = sk_pcg_below(rng, (uint32_t)i), item = items[i - 1];
        items[i - 1] = items[other];
        items[other] = item;
    }
}

// Puts the best of the first `count` first.
static void rank(const Model *model, size_t *candidates, size_t count) {
    SkArena arena = {0};
    const size_t *before = sk_arena_copy(&arena, candidates, count, sizeof *candidates);
    double *negated_scores = SK_NEW(&arena, double, count);
    for (size_t i = 0; i < count; i++) {
        negated_scores[i] = -sum_of_effects(model, &(Evaluation){.candidate = candidates[i]},
                                            model->def->factor_count + 1);
    }
    gsl_sort_index(candidates, negated_scores, 1, count);
    for (size_t i = 0; i < count; i++) {
        candidates[i] = before[candidates[i]];
    }
    sk_arena_free(&arena);
}

bool halving_run(const HalvingDef *def, RunEvaluations *run, void *context, size_t *winner) {
    const HalvingPlan plan = halving_plan(def);
    const size_t size = halving_size(def);
    SkArena arena = {0};
    Model model = make_model(def, 2 * plan.rounds[0].candidates + MANY_CANDIDATES, &arena);
    size_t *candidates = SK_NEW(&arena, size_t, size), blocks = 0;
    for (size_t candidate = 0; candidate < size; candidate++) {
        candidates[candidate] = candidate;
    }
    SkPcg rng = sk_pcg_seed(def->seed, 0);
    bool ok = true;
    for (size_t index = 0; ok && index < plan.round_count; index++) {
        const HalvingRound *round = &plan.rounds[index];
        const size_t new_blocks = (round->candidates + BLOCK_SIZE - 1) / BLOCK_SIZE;
        shuffle(candidates, index == 0 ? size : round->candidates, &rng);
        Evaluation *evaluations = model.evaluations + model.evaluation_count;
        for (size_t i = 0; i < round->candidates; i++) {
            evaluations[i] = (Evaluation){
                candidates[i], blocks + i * new_blocks / round->candidates, round->samples, 0};
        }
        blocks += new_blocks;
        model.evaluation_count += round->candidates;
        ok = run(context, evaluations, round->candidates);
        fit(&model);
        // While many are left, one that was dropped or never started may come back.
        rank(&model, candidates,
             index == 0 || round->candidates > MANY_CANDIDATES ? size : round->candidates);
    }
    *winner = candidates[0];
    sk_arena_free(&arena);
    return ok;
}
