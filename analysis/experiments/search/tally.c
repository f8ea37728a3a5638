// Reads scores into tallies, and estimates their means and paired differences.
#include "analysis/experiments/search/tally.h"

#include <stdlib.h>
#include <string.h>

static void append(Floats *list, float value) {
    list->items = sk_reserve(list->items, &list->capacity, list->count + 1, sizeof value);
    list->items[list->count++] = value;
}

static void end_stratum(Tally *tally, size_t end) {
    tally->ends = sk_reserve(tally->ends, &tally->strata_capacity, tally->strata + 1, sizeof end);
    tally->ends[tally->strata++] = end;
}

bool tally_read(Tally *tally, LabStore *store, const Seat *seats, int seat_count, SkError *error) {
    const size_t first = tally->scores.count;
    tally->first_epoch = tally->first_epoch ? tally->first_epoch : seats->epoch.id;
    for (const Seat *seat = seats; seat < seats + seat_count; seat++) {
        LabResults *results = lab_results_open(store, &seat->epoch, 1, LAB_WITHOUT_AGENTS);
        uint64_t first_hash = 0;
        size_t sample = first;
        for (const LabResult *game; (game = lab_results_next(results)); sample++) {
            if (sample == tally->scores.count) {
                append(&tally->scores, 0);
            }
            tally->scores.items[sample] += result_of(game, seat->squad) / (float)seat_count;
            first_hash = sample == first ? game->result.hash : first_hash;
            tally->varies |= game->result.hash != first_hash;
            cost_add_game(&tally->costs, game, seat->squad);
        }
        tally->varies |= sample < first + 2;
        if (!lab_results_close(results, error)) {
            return false;
        }
    }
    end_stratum(tally, tally->scores.count);
    return true;
}

Tally tally_reversed(const Tally *tally) {
    Tally reversed = {.varies = tally->varies, .reversed = true};
    for (size_t i = 0; i < tally->scores.count; i++) {
        append(&reversed.scores, 1 - tally->scores.items[i]);
    }
    for (size_t i = 0; i < tally->strata; i++) {
        end_stratum(&reversed, tally->ends[i]);
    }
    return reversed;
}

Tally tally_strata(const Tally *tally, size_t first, size_t count) {
    Tally part = {.varies = tally->varies, .reversed = tally->reversed};
    for (size_t stratum = first; stratum < first + count; stratum++) {
        for (size_t i = stratum ? tally->ends[stratum - 1] : 0; i < tally->ends[stratum]; i++) {
            append(&part.scores, tally->scores.items[i]);
        }
        end_stratum(&part, part.scores.count);
    }
    return part;
}

void tally_free(Tally *tally) {
    free(tally->scores.items);
    free(tally->ends);
    cost_free(&tally->costs);
    *tally = (Tally){0};
}

// The estimate of 0.5 + the weighted sum of the tallies' distances from 0.5, which must lie in
// 0..1.
static ScoreEstimate estimate_sum(const Tally *const *tallies, const double *weights, int count) {
    size_t samples = SIZE_MAX;
    bool varies = false;
    for (int t = 0; t < count; t++) {
        samples = tallies[t]->scores.count < samples ? tallies[t]->scores.count : samples;
        varies |= tallies[t]->varies;
    }
    float *scores = sk_alloc(samples, sizeof *scores);
    for (size_t i = 0; i < samples; i++) {
        double sum = 0.5;
        for (int t = 0; t < count; t++) {
            sum += weights[t] * ((double)tallies[t]->scores.items[i] - 0.5);
        }
        scores[i] = (float)sum;
    }
    Series *series = sk_alloc(tallies[0]->strata, sizeof *series);
    for (size_t s = 0, first = 0; s < tallies[0]->strata; s++) {
        const size_t end = tallies[0]->ends[s] < samples ? tallies[0]->ends[s] : samples;
        series[s] = (Series){.scores = scores + first, .count = end - first};
        first = end;
    }
    Spread spread = spread_of(series, tallies[0]->strata, 0);
    // One game moves one of four tallies, or two where they are a duel's two sides.
    spread.outcome_size = count == 4 && !tallies[0]->reversed ? 0.5 : 1;
    const ScoreEstimate estimate = spread_estimate(&spread);
    free(series);
    free(scores);
    return varies && samples
               ? estimate
               : (ScoreEstimate){
                     samples ? estimate.score : UNKNOWN, {UNKNOWN, UNKNOWN}, UNKNOWN, UNKNOWN};
}

ScoreEstimate tally_estimate(const Tally *tally) {
    return estimate_sum(&tally, (double[]){1}, 1);
}

static Gain rescaled(ScoreEstimate estimate, double factor) {
    return (Gain){factor * (estimate.score - 0.5),
                  {factor * (estimate.interval.low - 0.5), factor * (estimate.interval.high - 0.5)},
                  estimate.p,
                  estimate.p};
}

Gain gain_of(const Tally *a, const Tally *b) {
    return rescaled(estimate_sum((const Tally *[]){a, b}, (double[]){0.5, -0.5}, 2), 2);
}

Gain gain_change(const Tally *a, const Tally *b, const Tally *c, const Tally *d) {
    return rescaled(
        estimate_sum((const Tally *[]){a, b, c, d}, (double[]){0.25, -0.25, -0.25, 0.25}, 4), 4);
}

void gains_correct(Gain *gains, size_t count) {
    double *p = sk_alloc(count, sizeof *p);
    for (size_t i = 0; i < count; i++) {
        p[i] = gains[i].p;
    }
    holm_adjust(p, p, count);
    for (size_t i = 0; i < count; i++) {
        gains[i].p_holm = p[i];
    }
    free(p);
}
