// Sums decision times over games, and finds their mean and 99th percentile.
#include "analysis/experiments/compare/decision_cost.h"

#include "analysis/stats/missing.h"

#include <stdlib.h>

static void add_ticks(CostTotals *totals, int bin, int64_t ticks) {
    if (bin >= totals->bin_count) {
        totals->ticks = sk_allocated(reallocarray(totals->ticks, (size_t)bin + 1, sizeof ticks));
        while (totals->bin_count <= bin) {
            totals->ticks[totals->bin_count++] = 0;
        }
    }
    totals->ticks[bin] += ticks;
}

void cost_add_game(CostTotals *totals, const LabResult *game, SkSquad squad) {
    const SkTiming *timing = &game->result.timing;
    totals->nanoseconds += timing->nanoseconds[sk_deciding_phase(squad)];
    totals->agent_ticks += (double)timing->agent_ticks[squad];
    // From the highest bin down, so that the array grows once.
    for (size_t i = sk_tick_times_count(timing->tick_times[squad]); i-- > 0;) {
        const SkTimeBin entry = sk_tick_times_at(timing->tick_times[squad], i);
        add_ticks(totals, entry.bin, entry.ticks);
    }
}

void cost_add(CostTotals *totals, const CostTotals *other) {
    totals->nanoseconds += other->nanoseconds;
    totals->agent_ticks += other->agent_ticks;
    for (int bin = other->bin_count; bin-- > 0;) {
        add_ticks(totals, bin, other->ticks[bin]);
    }
}

void cost_free(CostTotals *totals) {
    free(totals->ticks);
    *totals = (CostTotals){0};
}

// A bin's ticks are taken to lie evenly over it.
static double tick_quantile(const CostTotals *totals, double share) {
    double rank = 0;
    for (int bin = 0; bin < totals->bin_count; bin++) {
        rank += share * (double)totals->ticks[bin];
    }
    for (int bin = 0; bin < totals->bin_count; bin++) {
        const double ticks = (double)totals->ticks[bin];
        if (ticks > 0 && rank <= ticks) {
            const double start = (double)sk_time_bin_start(bin);
            return start + ((double)sk_time_bin_start(bin + 1) - start) * rank / ticks;
        }
        rank -= ticks;
    }
    return MISSING;
}

Cost cost_of(const CostTotals *totals) {
    return (Cost){totals->agent_ticks > 0 ? totals->nanoseconds / totals->agent_ticks : MISSING,
                  tick_quantile(totals, 0.99)};
}
