// The Bradley-Terry fit by Newton's method, and its sandwich variance.
#include "analysis/stats/ratings.h"

#include "analysis/stats/missing.h"
#include "sim/base/memory.h"

#include <gsl/gsl_cdf.h>
#include <gsl/gsl_linalg.h>
#include <gsl/gsl_statistics_double.h>
#include <math.h>
#include <stdbool.h>
#include <string.h>

enum {
    MOST_NEWTON_STEPS = 100
};

#define ELO_PER_LOGIT (400 / M_LN10)
// For the intervals, each player wins and loses this much of a result more, spread over its
// opponents, so that a small or one-sided sample never looks certain.
#define VARIANCE_FLOOR 0.4

typedef struct {
    const Contest *contests;
    size_t contest_count, cluster_count, players;
    double *points;    // [player][opponent]
    double *curvature; // [player][player]: its Cholesky factor, at the last step
    double *step;
    SkArena arena;
} Model;

static bool have_met(const Model *model, size_t a, size_t b) {
    return model->points[a * model->players + b] + model->points[b * model->players + a] > 0;
}

// Ford's condition: a chain of points won leads from each player to each of its opponents.
static bool has_finite_fit(Model *model) {
    const size_t n = model->players;
    bool *reaches = SK_NEW(&model->arena, bool, n *n);
    for (size_t i = 0; i < n * n; i++) {
        reaches[i] = model->points[i] > 0;
    }
    for (size_t via = 0; via < n; via++) {
        for (size_t from = 0; from < n; from++) {
            for (size_t to = 0; reaches[from * n + via] && to < n; to++) {
                reaches[from * n + to] |= reaches[via * n + to];
            }
        }
    }
    for (size_t a = 0; a < n; a++) {
        for (size_t b = 0; b < n; b++) {
            if (have_met(model, a, b) && !reaches[a * n + b]) {
                return false;
            }
        }
    }
    return true;
}

static void solve(const Model *model, double *values) {
    const gsl_matrix_view matrix =
        gsl_matrix_view_array(model->curvature, model->players, model->players);
    gsl_vector_view vector = gsl_vector_view_array(values, model->players);
    gsl_linalg_cholesky_svx(&matrix.matrix, &vector.vector);
}

// Returns the largest change.
static double newton_step(const Model *model, double credit, double *strengths) {
    const size_t n = model->players;
    double *curvature = memset(model->curvature, 0, n * n * sizeof *curvature);
    double *step = memset(model->step, 0, n * sizeof *step), weights = 0;
    for (size_t a = 0; a < n; a++) {
        for (size_t b = 0; b < n; b++) {
            if (have_met(model, a, b)) {
                const double won = model->points[a * n + b] + credit;
                const double all = won + model->points[b * n + a] + credit;
                const double expected = 1 / (1 + exp(strengths[b] - strengths[a]));
                const double weight = all * expected * (1 - expected);
                step[a] += won - all * expected;
                curvature[a * n + a] += weight;
                curvature[a * n + b] -= weight;
                weights += weight;
            }
        }
    }
    // Only differences are determined. More curvature along the mean keeps it where it is, and a
    // trace on the diagonal does so for groups that never met.
    for (size_t a = 0; a < n; a++) {
        for (size_t b = 0; b < n; b++) {
            curvature[a * n + b] += (1 + weights) * (1 / (double)(n * n) + (a == b ? 1e-10 : 0));
        }
    }
    gsl_matrix_view matrix = gsl_matrix_view_array(curvature, n, n);
    gsl_linalg_cholesky_decomp1(&matrix.matrix);
    solve(model, step);
    const double largest = fmax(gsl_stats_max(step, 1, n), -gsl_stats_min(step, 1, n));
    for (size_t i = 0; i < n; i++) {
        strengths[i] += step[i] / fmax(1, largest); // long steps overshoot
    }
    return largest;
}

// Any two who met each get a pseudo-count of `credit` points.
static double *fit(Model *model, double credit) {
    double *strengths = SK_NEW(&model->arena, double, model->players);
    int steps = 0;
    while (newton_step(model, credit, strengths) > 1e-7 && steps < MOST_NEWTON_STEPS) {
        steps++;
    }
    return strengths;
}

// How far each player's point would move this one's strength, at the last fit, but for a constant.
static double *influences_on(Model *model, size_t player) {
    double *influences = SK_NEW(&model->arena, double, model->players);
    for (size_t i = 0; i < model->players; i++) {
        influences[i] = (i == player) - 1 / (double)model->players;
    }
    solve(model, influences);
    return influences;
}

// A strength is locally a weighted total of the results; this is that total's spread.
static Spread weighted_spread(const Model *model, Spread spread, const double *residuals,
                              const double *influences, double *totals) {
    memset(totals, 0, model->cluster_count * sizeof *totals);
    for (size_t c = 0; c < model->contest_count; c++) {
        const Contest *contest = &model->contests[c];
        const double weight = influences[contest->a] - influences[contest->b];
        for (size_t i = 0; i < contest->series.count; i++) {
            const double residual = weight * *residuals++;
            totals[contest->series.clusters[i]] += residual;
            spread.variances.independent += residual * residual;
        }
    }
    spread.variances.clustered = gsl_stats_tss_m(totals, 1, model->cluster_count, 0);
    return spread;
}

// The variance that the credited wins and losses add to a strength.
static double credit_variance(const Model *model, double credit, const double *strengths,
                              const double *influences) {
    double variance = 0;
    for (size_t a = 0; a < model->players; a++) {
        for (size_t b = 0; b < model->players; b++) {
            const double surprise =
                (influences[a] - influences[b]) / (1 + exp(strengths[a] - strengths[b]));
            variance += have_met(model, a, b) ? credit * surprise * surprise : 0;
        }
    }
    return variance;
}

static void add_intervals(Model *model, Rating *ratings) {
    const size_t n = model->players;
    Series *series = SK_NEW(&model->arena, Series, model->contest_count);
    size_t results = 0, meetings = 0;
    for (size_t c = 0; c < model->contest_count; c++) {
        series[c] = model->contests[c].series;
        results += series[c].count;
    }
    for (size_t a = 0; a < n; a++) {
        for (size_t b = 0; b < n; b++) {
            meetings += have_met(model, a, b);
        }
    }
    double *residuals = SK_NEW(&model->arena, double, results);
    double *totals = SK_NEW(&model->arena, double, model->cluster_count);
    const Spread all =
        spread_residuals(series, model->contest_count, model->cluster_count, residuals);
    if (spread_uncertainty(&all).degrees_of_freedom == 0) {
        return;
    }
    const double credit = VARIANCE_FLOOR * (double)n / (double)meetings;
    const double *centres = fit(model, credit);
    for (size_t i = 0; i < n; i++) {
        const double *influences = influences_on(model, i);
        const Spread spread = weighted_spread(model, all, residuals, influences, totals);
        const Uncertainty uncertainty = spread_uncertainty(&spread);
        const double guard = credit_variance(model, credit, centres, influences);
        const double half_width =
            gsl_cdf_tdist_Qinv(SIGNIFICANCE / 2, uncertainty.degrees_of_freedom) *
            sqrt(uncertainty.variance + uncertainty.design_effect * guard);
        ratings[i].interval =
            (Interval){fmin(ratings[i].elo, ELO_PER_LOGIT * (centres[i] - half_width)),
                       fmax(ratings[i].elo, ELO_PER_LOGIT * (centres[i] + half_width))};
    }
}

void rate_players(const Contest *contests, size_t contest_count, size_t cluster_count,
                  Rating *ratings, size_t player_count) {
    const size_t n = player_count;
    Model model = {contests, contest_count, cluster_count, .players = n};
    model.points = SK_NEW(&model.arena, double, n *n);
    model.curvature = SK_NEW(&model.arena, double, n *n);
    model.step = SK_NEW(&model.arena, double, n);
    for (const Contest *contest = contests; contest < contests + contest_count; contest++) {
        for (size_t i = 0; i < contest->series.count; i++) {
            model.points[contest->a * n + contest->b] += (double)contest->series.scores[i];
            model.points[contest->b * n + contest->a] += 1 - (double)contest->series.scores[i];
        }
    }
    const double *strengths = fit(&model, has_finite_fit(&model) ? 0 : PSEUDO_COUNT);
    for (size_t i = 0; i < n; i++) {
        ratings[i] = (Rating){ELO_PER_LOGIT * strengths[i], {MISSING, MISSING}};
    }
    add_intervals(&model, ratings);
    sk_arena_free(&model.arena);
}
