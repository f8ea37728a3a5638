// Turns the sample size that a matchup needs into a value for --games, and the games it adds.
#include "analysis/experiments/compare/sample_size.h"

// A smaller increase would cost a second run, and hardly add power.
#define LEAST_GROWTH 1.1

// To two significant digits.
static double rounded_up(double count) {
    const double unit = fmax(1, pow(10, floor(log10(count)) - 1));
    return unit * ceil(count / unit);
}

static double last_number(const Matchup *matchup) {
    uint32_t last = 0;
    for (size_t i = 0; i < matchup->count; i++) {
        const uint32_t number = (uint32_t)matchup->pairs[i].luck;
        last = number > last ? number : last;
    }
    return last;
}

double games_per_pair(const Tournament *tournament) {
    return !tournament->opponent ? 2
           : tournament->single_candidate
               ? 1
               : (tournament->results_are_pairs ? 4 : 2) / (double)(tournament->lineup_count - 1);
}

SampleSize sample_size_for(const Tournament *tournament, size_t a, size_t b) {
    Finding finding;
    tournament_finding(tournament, a, b, &finding);
    double open = 0, met = 0, played = 0;
    for (size_t i = 0; i < tournament->head_to_head_count; i++) {
        open += tournament->head_to_heads[i].finding.p_holm >= SIGNIFICANCE;
    }
    const Matchup *end = tournament->matchups + tournament->matchup_count;
    for (const Matchup *matchup = tournament->matchups; matchup < end; matchup++) {
        if ((matchup->a == a && matchup->b == b) || (matchup->a == b && matchup->b == a)) {
            met++;
            played = fmax(played, last_number(matchup));
        }
    }
    const Spread *scores = &finding.scores;
    const double gap = fmax(fabs(scores->mean - 0.5), SMALL_GAP);
    const double growth =
        scores_needed(scores, gap, SIGNIFICANCE / fmax(1, open)) / (double)scores->count;
    const double more = (fmax(growth, LEAST_GROWTH) - 1) * (double)scores->results / met;
    const double pairs = rounded_up(played + more);
    double added = 0;
    for (const Matchup *matchup = tournament->matchups; matchup < end; matchup++) {
        added += fmax(0, pairs - last_number(matchup));
    }
    return (SampleSize){tournament->opponent && !tournament->results_are_pairs ? pairs : 2 * pairs,
                        round(added * games_per_pair(tournament))};
}
