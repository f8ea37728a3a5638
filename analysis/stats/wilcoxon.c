// Wilcoxon's signed-rank and rank-sum tests, exact and approximate.
#include "analysis/stats/wilcoxon.h"

#include "sim/base/memory.h"

#include <gsl/gsl_cdf.h>
#include <math.h>
#include <stdbool.h>
#include <stdlib.h>

enum {
    EXACT_BELOW = 50
};

typedef struct {
    double value;
    bool counted; // towards the statistic
} Ranked;

typedef struct {
    double sum;  // of the counted values' ranks; tied values share the mean of theirs
    double ties; // the sum of t^3 - t over runs of t equal values
} Ranks;

static int by_value(const void *left, const void *right) {
    const double a = ((const Ranked *)left)->value, b = ((const Ranked *)right)->value;
    return (a > b) - (a < b);
}

static Ranks rank(Ranked *items, size_t count) {
    qsort(items, count, sizeof *items, by_value);
    Ranks ranks = {0};
    for (size_t first = 0, end = 0; first < count; first = end) {
        double counted = 0;
        do {
            counted += items[end++].counted;
        } while (end < count && items[end].value == items[first].value);
        const double run = (double)(end - first);
        ranks.sum += counted * (double)(first + 1 + end) / 2;
        ranks.ties += run * run * run - run;
    }
    return ranks;
}

static double p_of_tails(double at_most, double at_least, Alternative alternative) {
    return alternative == LESS      ? at_most
           : alternative == GREATER ? at_least
                                    : fmin(1, 2 * fmin(at_most, at_least));
}

static double normal_p(double excess, double variance, Alternative alternative) {
    if (!(variance > 0)) {
        return 1;
    }
    const double deviation = sqrt(variance);
    return p_of_tails(gsl_cdf_gaussian_P(excess + 0.5, deviation),
                      gsl_cdf_gaussian_Q(excess - 0.5, deviation), alternative);
}

// ways[s] is the number of arrangements whose statistic is s.
static double exact_p(const double *ways, size_t most, size_t statistic, Alternative alternative) {
    double all = 0, at_most = 0, at_least = 0;
    for (size_t s = 0; s <= most; s++) {
        all += ways[s];
        at_most += s <= statistic ? ways[s] : 0;
        at_least += s >= statistic ? ways[s] : 0;
    }
    return p_of_tails(at_most / all, at_least / all, alternative);
}

static double exact_signed_rank_p(size_t count, size_t statistic, Alternative alternative) {
    const size_t most = count * (count + 1) / 2;
    double *ways = sk_alloc(most + 1, sizeof *ways);
    ways[0] = 1;
    for (size_t next = 1; next <= count; next++) {
        for (size_t sum = most; sum >= next; sum--) {
            ways[sum] += ways[sum - next];
        }
    }
    const double p = exact_p(ways, most, statistic, alternative);
    free(ways);
    return p;
}

static double exact_rank_sum_p(size_t x_count, size_t y_count, size_t statistic,
                               Alternative alternative) {
    // Row k counts the ways in which k of x can each exceed up to `exceeded` of y.
    const size_t most = x_count * y_count, row = most + 1;
    double *ways = sk_alloc((x_count + 1) * row, sizeof *ways);
    ways[0] = 1;
    for (size_t exceeded = 0; exceeded <= y_count; exceeded++) {
        for (size_t k = 1; k <= x_count; k++) {
            for (size_t sum = exceeded; sum <= k * exceeded; sum++) {
                ways[k * row + sum] += ways[(k - 1) * row + sum - exceeded];
            }
        }
    }
    const double p = exact_p(ways + x_count * row, most, statistic, alternative);
    free(ways);
    return p;
}

RankTest signed_rank_test(const double *differences, size_t count, Alternative alternative) {
    Ranked *items = sk_alloc(count, sizeof *items);
    size_t used = 0;
    for (size_t i = 0; i < count; i++) {
        if (differences[i] != 0) {
            items[used++] = (Ranked){fabs(differences[i]), differences[i] > 0};
        }
    }
    const Ranks ranks = rank(items, used);
    free(items);
    if (used == 0) {
        return (RankTest){.p = 1};
    }
    const double n = (double)used, expected = n * (n + 1) / 4;
    const double variance = n * (n + 1) * (2 * n + 1) / 24 - ranks.ties / 48;
    const bool exact = used == count && count < EXACT_BELOW && ranks.ties == 0;
    return (RankTest){ranks.sum, ranks.sum / expected - 1,
                      exact ? exact_signed_rank_p(count, (size_t)ranks.sum, alternative)
                            : normal_p(ranks.sum - expected, variance, alternative)};
}

RankTest rank_sum_test(const double *x, size_t x_count, const double *y, size_t y_count,
                       Alternative alternative) {
    if (x_count == 0 || y_count == 0) {
        return (RankTest){.p = 1};
    }
    Ranked *items = sk_alloc(x_count + y_count, sizeof *items);
    for (size_t i = 0; i < x_count + y_count; i++) {
        items[i] = (Ranked){i < x_count ? x[i] : y[i - x_count], i < x_count};
    }
    const Ranks ranks = rank(items, x_count + y_count);
    free(items);
    const double m = (double)x_count, n = (double)y_count, expected = m * n / 2;
    const double statistic = ranks.sum - m * (m + 1) / 2;
    const double variance = m * n / 12 * (m + n + 1 - ranks.ties / ((m + n) * (m + n - 1)));
    const bool exact = x_count < EXACT_BELOW && y_count < EXACT_BELOW && ranks.ties == 0;
    return (RankTest){statistic, statistic / expected - 1,
                      exact ? exact_rank_sum_p(x_count, y_count, (size_t)statistic, alternative)
                            : normal_p(statistic - expected, variance, alternative)};
}
