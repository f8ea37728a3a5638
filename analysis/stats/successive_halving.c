#include "analysis/stats/successive_halving.h"

#include "sim/base/math/pcg.h"
#include "sim/base/memory.h"

#include <gsl/gsl_sort_double.h>
#include <stdlib.h>

enum {
    CROWD = 16, // of more racers than this a quarter go on, of fewer half
    LEAST_SAMPLES = 4,
    HEAT_SIZE = 32,
    FITTING_PASSES = 60
};

// How many samples an effect needs before it is half believed. The first takes a combination to
// differ from the sum of its choices by about 4%.
#define DOUBT_OF_RACERS 80.0
#define DOUBT_OF_CHOICES 4.0

size_t halving_size(const HalvingDef *def) {
    size_t size = 1;
    for (size_t factor = 0; factor < def->factor_count && size <= MOST_RACERS; factor++) {
        size *= def->levels[factor];
    }
    return size <= MOST_RACERS ? size : MOST_RACERS + 1;
}

size_t halving_choice(const HalvingDef *def, size_t racer, size_t factor) {
    for (size_t lower = 0; lower < factor; lower++) {
        racer /= def->levels[lower];
    }
    return racer % def->levels[factor];
}

static size_t survivors_of(size_t racers) {
    return racers > CROWD ? (racers + 3) / 4 : (racers + 1) / 2;
}

static HalvingPlan plan_for(size_t starters, int64_t budget) {
    HalvingPlan plan = {0};
    for (size_t racers = starters; racers > 1; racers = survivors_of(racers)) {
        plan.rounds[plan.round_count++].racers = racers;
    }
    for (size_t index = 0; index < plan.round_count; index++) {
        HalvingRound *round = &plan.rounds[index];
        const int64_t share = (budget - plan.samples) / (int64_t)(plan.round_count - index);
        round->samples = share / (int64_t)round->racers;
        plan.samples += round->samples * (int64_t)round->racers;
    }
    return plan;
}

// On a small budget only some start; the others can still join later, on their choices' record.
HalvingPlan halving_plan(const HalvingDef *def) {
    size_t starters = halving_size(def);
    HalvingPlan plan = plan_for(starters, def->budget);
    while (starters > 2 && plan.rounds[0].samples < LEAST_SAMPLES) {
        starters -= 1 + starters / 16;
        plan = plan_for(starters, def->budget);
    }
    return plan;
}

// A lap's score is taken to be a sum of effects, one from each term: its heat, each of its
// choices, and the racer itself.
typedef struct {
    size_t size;
    double doubt;
    double *effects, *sums, *weights;
} Term;

typedef struct {
    const HalvingDef *def;
    Lap *laps;
    size_t lap_count;
    Term terms[MOST_HALVING_FACTORS + 2]; // the choices, the racer, the heat
} Model;

static size_t level_in(const Model *model, size_t term, const Lap *lap) {
    const size_t factors = model->def->factor_count;
    return term < factors    ? halving_choice(model->def, lap->racer, term)
           : term == factors ? lap->racer
                             : lap->heat;
}

static double sum_of_effects(const Model *model, const Lap *lap, size_t term_count) {
    double sum = 0;
    for (size_t term = 0; term < term_count; term++) {
        sum += model->terms[term].effects[level_in(model, term, lap)];
    }
    return sum;
}

// `levels` has the term's level in each lap.
static void fit_term(Model *model, const Term *term, const size_t *levels, double *residuals) {
    for (size_t i = 0; i < model->lap_count; i++) {
        residuals[i] += term->effects[levels[i]];
        term->sums[levels[i]] = 0;
        term->weights[levels[i]] = term->doubt;
    }
    for (size_t i = 0; i < model->lap_count; i++) {
        term->sums[levels[i]] += (double)model->laps[i].samples * residuals[i];
        term->weights[levels[i]] += (double)model->laps[i].samples;
    }
    for (size_t i = 0; i < model->lap_count; i++) {
        term->effects[levels[i]] = term->sums[levels[i]] / term->weights[levels[i]];
        residuals[i] -= term->effects[levels[i]];
    }
}

// Ridge regression, one term at a time, starting with the heat.
static void fit(Model *model) {
    const size_t terms = model->def->factor_count + 2, laps = model->lap_count;
    double *residuals = sk_alloc(laps, sizeof *residuals);
    size_t *levels = sk_alloc(terms * laps, sizeof *levels);
    for (size_t i = 0; i < laps; i++) {
        residuals[i] = model->laps[i].score - sum_of_effects(model, &model->laps[i], terms);
        for (size_t term = 0; term < terms; term++) {
            levels[term * laps + i] = level_in(model, term, &model->laps[i]);
        }
    }
    for (size_t step = 0; step < FITTING_PASSES * terms; step++) {
        const size_t term = (step + terms - 1) % terms;
        fit_term(model, &model->terms[term], levels + term * laps, residuals);
    }
    free(levels);
    free(residuals);
}

static Model make_model(const HalvingDef *def, size_t laps, SkArena *arena) {
    Model model = {def, .laps = SK_NEW(arena, Lap, laps)};
    for (size_t factor = 0; factor < def->factor_count; factor++) {
        model.terms[factor] = (Term){def->levels[factor], .doubt = DOUBT_OF_CHOICES};
    }
    model.terms[def->factor_count] = (Term){halving_size(def), .doubt = DOUBT_OF_RACERS};
    model.terms[def->factor_count + 1] = (Term){.size = laps};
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
static void rank(const Model *model, size_t *racers, size_t count) {
    SkArena arena = {0};
    const size_t *before = sk_arena_copy(&arena, racers, count, sizeof *racers);
    double *weaknesses = SK_NEW(&arena, double, count);
    for (size_t i = 0; i < count; i++) {
        weaknesses[i] =
            -sum_of_effects(model, &(Lap){.racer = racers[i]}, model->def->factor_count + 1);
    }
    gsl_sort_index(racers, weaknesses, 1, count);
    for (size_t i = 0; i < count; i++) {
        racers[i] = before[racers[i]];
    }
    sk_arena_free(&arena);
}

bool halving_run(const HalvingDef *def, RunLaps *run, void *context, size_t *winner) {
    const HalvingPlan plan = halving_plan(def);
    const size_t size = halving_size(def);
    SkArena arena = {0};
    Model model = make_model(def, 2 * plan.rounds[0].racers + CROWD, &arena);
    size_t *racers = SK_NEW(&arena, size_t, size), heats = 0;
    for (size_t racer = 0; racer < size; racer++) {
        racers[racer] = racer;
    }
    SkPcg rng = sk_pcg_seed(def->seed, 0);
    bool ok = true;
    for (size_t index = 0; ok && index < plan.round_count; index++) {
        const HalvingRound *round = &plan.rounds[index];
        const size_t new_heats = (round->racers + HEAT_SIZE - 1) / HEAT_SIZE;
        shuffle(racers, index == 0 ? size : round->racers, &rng);
        Lap *laps = model.laps + model.lap_count;
        for (size_t i = 0; i < round->racers; i++) {
            laps[i] = (Lap){racers[i], heats + i * new_heats / round->racers, round->samples, 0};
        }
        heats += new_heats;
        model.lap_count += round->racers;
        ok = run(context, laps, round->racers);
        fit(&model);
        // While many race, one that was dropped or never started may come back.
        rank(&model, racers, index == 0 || round->racers > CROWD ? size : round->racers);
    }
    *winner = racers[0];
    sk_arena_free(&arena);
    return ok;
}
