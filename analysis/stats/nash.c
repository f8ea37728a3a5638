// The maximum-entropy Nash equilibrium, as the limit of logit equilibria, and its bootstrap.
#include "analysis/stats/nash.h"

#include "analysis/stats/missing.h"
#include "sim/base/memory.h"

#include <gsl/gsl_blas.h>
#include <gsl/gsl_linalg.h>
#include <gsl/gsl_randist.h>
#include <gsl/gsl_sort_double.h>
#include <gsl/gsl_statistics_double.h>
#include <math.h>
#include <string.h>

enum {
    // Each stage triples the precision. No player gains over log(players) / precision.
    EXACT_STAGES = 19,
    RESAMPLE_STAGES = 10,
    MOST_NEWTON_STEPS = 100,
    MOST_HALVINGS = 30,
    RESAMPLES = 400,
    // Further clusters are dealt among these, which stay independent of each other.
    MOST_GROUPS = 200
};

// Jeffreys' prior: any two players each get half a win more, so no clean sweep looks certain.
#define PRIOR_WINS 0.5

// Solves logits = precision * payoffs * softmax(logits), which has exactly one solution.
typedef struct {
    size_t players;
    const double *payoffs;
    double precision;
    double *weights, *values, *residuals; // at the logits that were evaluated last
    double *logits, *trial, *step, *jacobian;
    gsl_permutation pivots;
} Solver;

static Solver solver_create(const double *payoffs, size_t n, SkArena *arena) {
    return (Solver){.players = n,
                    .payoffs = payoffs,
                    .weights = SK_NEW(arena, double, n),
                    .values = SK_NEW(arena, double, n),
                    .residuals = SK_NEW(arena, double, n),
                    .logits = SK_NEW(arena, double, n),
                    .trial = SK_NEW(arena, double, n),
                    .step = SK_NEW(arena, double, n),
                    .jacobian = SK_NEW(arena, double, n *n),
                    .pivots = {n, SK_NEW(arena, size_t, n)}};
}

// Returns the sum of the squared residuals.
static double evaluate(const Solver *solver, const double *logits) {
    const size_t n = solver->players;
    const double highest = gsl_stats_max(logits, 1, n);
    double total = 0, squares = 0;
    for (size_t i = 0; i < n; i++) {
        total += solver->weights[i] = exp(logits[i] - highest);
    }
    cblas_dscal((int)n, 1 / total, solver->weights, 1);
    for (size_t i = 0; i < n; i++) {
        solver->values[i] = cblas_ddot((int)n, &solver->payoffs[i * n], 1, solver->weights, 1);
        solver->residuals[i] = solver->precision * solver->values[i] - logits[i];
        squares += solver->residuals[i] * solver->residuals[i];
    }
    return squares;
}

// The Jacobian is never singular, as the payoffs are antisymmetric.
static void find_newton_step(Solver *solver) {
    const size_t n = solver->players;
    for (size_t i = 0; i < n; i++) {
        for (size_t j = 0; j < n; j++) {
            solver->jacobian[i * n + j] =
                (i == j) - solver->precision * solver->weights[j] *
                               (solver->payoffs[i * n + j] - solver->values[i]);
        }
    }
    gsl_matrix_view jacobian = gsl_matrix_view_array(solver->jacobian, n, n);
    gsl_vector_view step =
        gsl_vector_view_array(memcpy(solver->step, solver->residuals, n * sizeof(double)), n);
    int sign = 0;
    gsl_linalg_LU_decomp(&jacobian.matrix, &solver->pivots, &sign);
    gsl_linalg_LU_svx(&jacobian.matrix, &solver->pivots, &step.vector);
}

// Newton's method, with each step halved until it helps.
static void solve_stage(Solver *solver) {
    double error = evaluate(solver, solver->logits);
    for (int steps = 0; error > 1e-10 && steps < MOST_NEWTON_STEPS; steps++) {
        find_newton_step(solver);
        const double before = error;
        for (int halvings = 0; !(error < before) && halvings < MOST_HALVINGS; halvings++) {
            for (size_t i = 0; i < solver->players; i++) {
                solver->trial[i] = solver->logits[i] + ldexp(solver->step[i], -halvings);
            }
            error = evaluate(solver, solver->trial);
        }
        if (!(error < before)) {
            evaluate(solver, solver->logits);
            return;
        }
        memcpy(solver->logits, solver->trial, solver->players * sizeof(double));
    }
}

static void solve(Solver *solver, int stages) {
    memset(solver->logits, 0, solver->players * sizeof(double));
    for (int stage = 1; stage <= stages; stage++) {
        solver->precision = pow(3, stage);
        solve_stage(solver);
    }
}

void nash_equilibrium(const double *payoffs, size_t player_count, double *weights) {
    SkArena arena = {0};
    Solver solver = solver_create(payoffs, player_count, &arena);
    solve(&solver, EXACT_STAGES);
    memcpy(weights, solver.weights, player_count * sizeof *weights);
    sk_arena_free(&arena);
}

// The points that players took from each other.
typedef struct {
    size_t players, groups;
    double *points; // [player][opponent][group of clusters]
} Results;

static Results results_of(const Contest *contests, size_t contest_count, size_t cluster_count,
                          size_t n, SkArena *arena) {
    const size_t groups = cluster_count < MOST_GROUPS ? cluster_count : MOST_GROUPS;
    double *points = SK_NEW(arena, double, n *n *groups);
    for (const Contest *contest = contests; contest < contests + contest_count; contest++) {
        for (size_t i = 0; i < contest->series.count; i++) {
            const size_t group = contest->series.clusters[i] % groups;
            const double score = (double)contest->series.scores[i];
            points[(contest->a * n + contest->b) * groups + group] += score;
            points[(contest->b * n + contest->a) * groups + group] += 1 - score;
        }
    }
    return (Results){n, groups, points};
}

// A payoff is a score less 0.5. With `rng` they are a resample's, and without, those observed.
static void fill_payoffs(const Results *results, const gsl_rng *rng, double *payoffs) {
    const size_t n = results->players, groups = results->groups;
    double weights[MOST_GROUPS];
    for (size_t group = 0; group < groups; group++) {
        weights[group] = rng ? gsl_ran_exponential(rng, 1) : 1;
    }
    for (size_t a = 0; a < n; a++) {
        for (size_t b = 0; b < a; b++) {
            double won[2];
            for (int side = 0; side < 2; side++) {
                const double *points = &results->points[(side ? b * n + a : a * n + b) * groups];
                won[side] = cblas_ddot((int)groups, points, 1, weights, 1) +
                            (rng ? gsl_ran_gamma(rng, PRIOR_WINS, 1) : 0);
            }
            payoffs[a * n + b] = won[0] / (won[0] + won[1]) - 0.5;
            payoffs[b * n + a] = -payoffs[a * n + b];
        }
    }
}

// Rounds off what the solver's finite precision leaves, so that members score exactly 0.5.
static NashAverage average_at(const Solver *solver, size_t player) {
    const double steps = pow(10, floor(log10(solver->precision)) - 1);
    const double value = round(solver->values[player] * steps) / steps;
    return (NashAverage){round(solver->weights[player] * steps) / steps,
                         0.5 + fmin(0, value),
                         {MISSING, MISSING},
                         {MISSING, MISSING}};
}

// It is widened to hold the estimate, which the prior can leave outside.
static Interval percentile_interval(double *resampled, double estimate) {
    gsl_sort(resampled, 1, RESAMPLES);
    const size_t tail = (size_t)(RESAMPLES * SIGNIFICANCE / 2);
    return (Interval){fmin(estimate, resampled[tail - 1]),
                      fmax(estimate, resampled[RESAMPLES - tail])};
}

void nash_averages(const Contest *contests, size_t contest_count, size_t cluster_count,
                   NashAverage *averages, size_t player_count) {
    const size_t n = player_count;
    SkArena arena = {0};
    const Results results = results_of(contests, contest_count, cluster_count, n, &arena);
    double *payoffs = SK_NEW(&arena, double, n *n);
    Solver solver = solver_create(payoffs, n, &arena);
    fill_payoffs(&results, NULL, payoffs);
    solve(&solver, EXACT_STAGES);
    for (size_t i = 0; i < n; i++) {
        averages[i] = average_at(&solver, i);
    }
    if (cluster_count > 1) {
        double *weights = SK_NEW(&arena, double, n *RESAMPLES);
        double *scores = SK_NEW(&arena, double, n *RESAMPLES);
        gsl_rng *rng = sk_allocated(gsl_rng_alloc(gsl_rng_mt19937));
        for (size_t resample = 0; resample < RESAMPLES; resample++) {
            fill_payoffs(&results, rng, payoffs);
            solve(&solver, RESAMPLE_STAGES);
            for (size_t i = 0; i < n; i++) {
                const NashAverage average = average_at(&solver, i);
                weights[i * RESAMPLES + resample] = average.weight;
                scores[i * RESAMPLES + resample] = average.score;
            }
        }
        gsl_rng_free(rng);
        for (size_t i = 0; i < n; i++) {
            NashAverage *own = &averages[i];
            own->weight_interval = percentile_interval(&weights[i * RESAMPLES], own->weight);
            own->score_interval = percentile_interval(&scores[i * RESAMPLES], own->score);
        }
    }
    sk_arena_free(&arena);
}
