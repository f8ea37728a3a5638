// CMA-ES, as in figure 6 of Hansen's tutorial and with its names, with positive weights only.
#include "analysis/stats/optimisers/cma_es.h"

#include "sim/base/math/pcg.h"
#include "sim/base/memory.h"

#include <gsl/gsl_cdf.h>
#include <gsl/gsl_eigen.h>
#include <gsl/gsl_sort_double.h>
#include <math.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

enum {
    LEAST_POPULATION = 12
};
#define FIRST_STEP 0.3
#define LEAST_STEP 1e-12
#define LEAST_VARIANCE 1e-14

struct CmaEs {
    size_t n, lambda, mu, generation;
    double *weights, mu_eff, c_sigma, d_sigma, c_c, c_1, c_mu;

    double *mean, sigma, *covariance, *p_sigma, *p_c;
    double *axes, *lengths; // of the covariance: eigenvectors by column, and roots of eigenvalues
    double *points, *steps; // a step is (point - mean) / sigma
    double *scratch, *shift;
    size_t *order;
    SkPcg rng;
    SkArena arena;
};

size_t cma_es_population(size_t dimensions) {
    const size_t usual = 4 + (size_t)(3 * log((double)dimensions));
    return 3 * usual / 2 > LEAST_POPULATION ? 3 * usual / 2 : LEAST_POPULATION;
}

static void choose_rates(CmaEs *e) {
    double sum = 0, squares = 0;
    for (size_t i = 0; i < e->mu; i++) {
        sum += e->weights[i] = log(((double)e->lambda + 1) / 2) - log((double)i + 1);
    }
    for (size_t i = 0; i < e->mu; i++) {
        e->weights[i] /= sum;
        squares += e->weights[i] * e->weights[i];
    }
    const double n = (double)e->n, mu = e->mu_eff = 1 / squares;
    e->c_sigma = (mu + 2) / (n + mu + 5);
    e->d_sigma = 1 + 2 * fmax(0, sqrt((mu - 1) / (n + 1)) - 1) + e->c_sigma;
    e->c_c = (4 + mu / n) / (n + 4 + 2 * mu / n);
    e->c_1 = 2 / ((n + 1.3) * (n + 1.3) + mu);
    e->c_mu = fmin(1 - e->c_1, 2 * (mu - 2 + 1 / mu) / ((n + 2) * (n + 2) + mu));
}

CmaEs *cma_es_create(const double *start, size_t dimensions, uint64_t seed) {
    CmaEs *e = sk_alloc(1, sizeof *e);
    const size_t n = dimensions, lambda = cma_es_population(n);
    *e = (CmaEs){n, lambda, lambda / 2, .sigma = FIRST_STEP, .rng = sk_pcg_seed(seed, 0)};
    SkArena *arena = &e->arena;
    e->weights = SK_NEW(arena, double, e->mu);
    e->mean = sk_arena_copy(arena, start, n, sizeof *start);
    e->covariance = SK_NEW(arena, double, n *n);
    e->axes = SK_NEW(arena, double, n *n);
    e->scratch = SK_NEW(arena, double, n *n);
    e->p_sigma = SK_NEW(arena, double, n);
    e->p_c = SK_NEW(arena, double, n);
    e->lengths = SK_NEW(arena, double, n);
    e->shift = SK_NEW(arena, double, n);
    e->points = SK_NEW(arena, double, lambda *n);
    e->steps = SK_NEW(arena, double, lambda *n);
    e->order = SK_NEW(arena, size_t, lambda);
    for (size_t i = 0; i < n; i++) {
        e->covariance[i * n + i] = 1;
    }
    choose_rates(e);
    return e;
}

void cma_es_destroy(CmaEs *cma_es) {
    sk_arena_free(&cma_es->arena);
    free(cma_es);
}

static void find_axes(CmaEs *e) {
    const size_t n = e->n;
    memcpy(e->scratch, e->covariance, n * n * sizeof(double));
    gsl_matrix_view matrix = gsl_matrix_view_array(e->scratch, n, n);
    gsl_matrix_view axes = gsl_matrix_view_array(e->axes, n, n);
    gsl_vector_view variances = gsl_vector_view_array(e->lengths, n);
    gsl_eigen_symmv_workspace *workspace = gsl_eigen_symmv_alloc(n);
    gsl_eigen_symmv(&matrix.matrix, &variances.vector, &axes.matrix, workspace);
    gsl_eigen_symmv_free(workspace);
    for (size_t i = 0; i < n; i++) {
        e->lengths[i] = sqrt(fmax(e->lengths[i], LEAST_VARIANCE));
    }
}

static double draw_normal(SkPcg *rng) {
    return gsl_cdf_ugaussian_Pinv((sk_pcg_next(rng) + 0.5) * 0x1p-32);
}

// A point outside the cube is moved onto it, and counts as if it had been drawn there.
const double *cma_es_ask(CmaEs *cma_es) {
    CmaEs *e = cma_es;
    const size_t n = e->n;
    find_axes(e);
    for (size_t k = 0; k < e->lambda; k++) {
        for (size_t j = 0; j < n; j++) {
            e->scratch[j] = e->lengths[j] * draw_normal(&e->rng);
        }
        for (size_t i = 0; i < n; i++) {
            double step = 0;
            for (size_t j = 0; j < n; j++) {
                step += e->axes[i * n + j] * e->scratch[j];
            }
            e->points[k * n + i] = fmin(fmax(e->mean[i] + e->sigma * step, 0), 1);
            e->steps[k * n + i] = (e->points[k * n + i] - e->mean[i]) / e->sigma;
        }
    }
    return e->points;
}

static const double *ranked_step(const CmaEs *e, size_t rank) {
    return e->steps + e->order[e->lambda - 1 - rank] * e->n;
}

// Returns the length of the path, over that of one made of random steps.
static double extend_sigma_path(CmaEs *e) {
    const size_t n = e->n;
    for (size_t j = 0; j < n; j++) {
        e->scratch[j] = 0;
        for (size_t i = 0; i < n; i++) {
            e->scratch[j] += e->axes[i * n + j] * e->shift[i] / e->lengths[j];
        }
    }
    double squares = 0;
    for (size_t i = 0; i < n; i++) {
        double whitened = 0;
        for (size_t j = 0; j < n; j++) {
            whitened += e->axes[i * n + j] * e->scratch[j];
        }
        e->p_sigma[i] = (1 - e->c_sigma) * e->p_sigma[i] +
                        sqrt(e->c_sigma * (2 - e->c_sigma) * e->mu_eff) * whitened;
        squares += e->p_sigma[i] * e->p_sigma[i];
    }
    const double size = (double)n;
    return sqrt(squares / size) / (1 - 1 / (4 * size) + 1 / (21 * size * size));
}

static void adapt_covariance(CmaEs *e, bool stalled) {
    const size_t n = e->n;
    const double fill = e->c_c * (2 - e->c_c);
    for (size_t i = 0; i < n; i++) {
        e->p_c[i] = (1 - e->c_c) * e->p_c[i] + (stalled ? 0 : sqrt(fill * e->mu_eff) * e->shift[i]);
    }
    const double kept = 1 - e->c_1 - e->c_mu + (stalled ? e->c_1 * fill : 0);
    for (size_t i = 0; i < n; i++) {
        for (size_t j = 0; j < n; j++) {
            double spread = 0;
            for (size_t rank = 0; rank < e->mu; rank++) {
                spread += e->weights[rank] * ranked_step(e, rank)[i] * ranked_step(e, rank)[j];
            }
            double *entry = &e->covariance[i * n + j];
            *entry = kept * *entry + e->c_1 * e->p_c[i] * e->p_c[j] + e->c_mu * spread;
        }
    }
}

void cma_es_tell(CmaEs *cma_es, const double *scores) {
    CmaEs *e = cma_es;
    gsl_sort_index(e->order, scores, 1, e->lambda);
    for (size_t i = 0; i < e->n; i++) {
        e->shift[i] = 0;
        for (size_t rank = 0; rank < e->mu; rank++) {
            e->shift[i] += e->weights[rank] * ranked_step(e, rank)[i];
        }
        e->mean[i] += e->sigma * e->shift[i];
    }
    const double length = extend_sigma_path(e);
    const double bias_correction = sqrt(1 - pow(1 - e->c_sigma, 2 * (double)++e->generation));
    adapt_covariance(e, length / bias_correction >= 1.4 + 2 / ((double)e->n + 1));
    const double growth = exp(fmin(1, e->c_sigma / e->d_sigma * (length - 1)));
    e->sigma = fmax(e->sigma * growth, LEAST_STEP);
}

const double *cma_es_mean(const CmaEs *cma_es) {
    return cma_es->mean;
}
