// Computes each game's measures, and runs Wilcoxon tests on them.
#include "analysis/experiments/compare/measures.h"

#include "analysis/stats/missing.h"
#include "analysis/stats/score.h"
#include "lab/store/sql.h"
#include "sim/base/math/ticks.h"

#include <stdlib.h>

const MeasureName MEASURE_NAMES[MEASURE_COUNT] = {
    [MEASURE_DAMAGE] = {"damage", "damage dealt"},
    [MEASURE_SURVIVAL] = {"survival", "agents surviving (%)"},
    [MEASURE_ACCURACY] = {"accuracy", "shots that hit (%)"},
    [MEASURE_HEALING] = {"healing", "healing given"},
    [MEASURE_LENGTH] = {"length", "game length (s)"},
    [MEASURE_TIME_TO_WIN] = {"time_to_win", "length of won games (s)"},
    [MEASURE_STUCK] = {"stuck", "time stuck (%)"},
    [MEASURE_ACTION_CHANGES] = {"action_changes", "action changes a second"},
    [MEASURE_DECISION_COST] = {"decision_ns", "decision cost (ns)"},
    [MEASURE_TICK_COST] = {"game_p99_tick_ns", "a game's p99 tick (ns)"},
};

Members members_of(LabStore *store, const Seat *seat) {
    LabQuery *query =
        lab_query(store, "SELECT min(agent), count(*) FROM roster WHERE epoch = ? AND squad = ?",
                  LAB_VALUES(lab_int(seat->epoch.id), lab_text(sk_squad_name(seat->squad))));
    const Members members = lab_next(query)
                                ? (Members){(int)lab_int_at(query, 0), (int)lab_int_at(query, 1)}
                                : (Members){0};
    lab_end(query);
    return members;
}

float result_of(const LabResult *game, SkSquad squad) {
    return sk_result_for(game->result.winner, squad);
}

static double ratio(double part, double whole) {
    return whole > 0 ? part / whole : MISSING;
}

Measures measures_of(const LabResult *game, SkSquad squad, Members members) {
    double damage = 0, alive = 0, shots = 0, hits = 0, healing = 0, ticks = 0, stuck = 0;
    double changes = 0;
    for (int i = members.first; i < members.first + members.count; i++) {
        const SkAgentResult *agent = &game->agents[i];
        damage += (double)agent->damage_dealt;
        alive += agent->survived;
        shots += agent->shots;
        hits += agent->hits;
        healing += (double)agent->healing_given;
        ticks += agent->ticks;
        stuck += agent->stuck_ticks;
        changes += agent->action_changes;
    }
    const double seconds = (double)game->result.ticks / SK_TICKS_PER_SECOND;
    CostTotals timed = {0};
    cost_add_game(&timed, game, squad);
    const Cost cost = cost_of(&timed);
    const double weight = timed.agent_ticks;
    cost_free(&timed);
    return (Measures){.timed_agent_ticks = weight,
                      .of = {
                          [MEASURE_DAMAGE] = damage,
                          [MEASURE_SURVIVAL] = ratio(100 * alive, members.count),
                          [MEASURE_ACCURACY] = ratio(100 * hits, shots),
                          [MEASURE_HEALING] = healing,
                          [MEASURE_LENGTH] = seconds,
                          [MEASURE_TIME_TO_WIN] = result_of(game, squad) == 1 ? seconds : MISSING,
                          [MEASURE_STUCK] = ratio(100 * stuck, ticks),
                          [MEASURE_ACTION_CHANGES] = ratio(SK_TICKS_PER_SECOND * changes, ticks),
                          [MEASURE_DECISION_COST] = cost.mean,
                          [MEASURE_TICK_COST] = cost.tick_p99,
                      }};
}

static void add_to_mean(MeasureMean *mean, const Measures *sample, Measure measure) {
    if (!isnan(sample->of[measure])) {
        const double weight = measure == MEASURE_DECISION_COST ? sample->timed_agent_ticks : 1;
        mean->sum += weight * sample->of[measure];
        mean->weight += weight;
        mean->count++;
    }
}

Measures mean_measures(const Measures *a, const Measures *b) {
    Measures both = {.timed_agent_ticks = a->timed_agent_ticks + b->timed_agent_ticks};
    for (Measure measure = 0; measure < MEASURE_COUNT; measure++) {
        MeasureMean mean = {0};
        add_to_mean(&mean, a, measure);
        add_to_mean(&mean, b, measure);
        both.of[measure] = ratio(mean.sum, mean.weight);
    }
    return both;
}

static void note_mean(MeasureTest *test, int side, const MeasureMean *mean) {
    test->counts[side] = mean->count;
    test->means[side] = ratio(mean->sum, mean->weight);
}

// Copies the measure's values, without the missing ones, and notes their number and mean.
static double *gather(const Measures *samples, size_t count, Measure measure, MeasureTest *test,
                      int side) {
    double *values = sk_alloc(count, sizeof *values);
    size_t found = 0;
    MeasureMean mean = {0};
    for (size_t i = 0; i < count; i++) {
        add_to_mean(&mean, &samples[i], measure);
        if (!isnan(samples[i].of[measure])) {
            values[found++] = samples[i].of[measure];
        }
    }
    note_mean(test, side, &mean);
    return values;
}

static void apply_holm(MeasureTest tests[MEASURE_COUNT]) {
    double p[MEASURE_COUNT], adjusted[MEASURE_COUNT];
    for (Measure measure = 0; measure < MEASURE_COUNT; measure++) {
        p[measure] = tests[measure].test.p;
    }
    holm_adjust(p, adjusted, MEASURE_COUNT);
    for (Measure measure = 0; measure < MEASURE_COUNT; measure++) {
        tests[measure].p_holm = adjusted[measure];
    }
}

static const RankTest UNTESTED = {MISSING, MISSING, MISSING};

void paired_measures_add(PairedMeasure paired[MEASURE_COUNT], const Measures *a,
                         const Measures *b) {
    for (Measure measure = 0; measure < MEASURE_COUNT; measure++) {
        PairedMeasure *one = &paired[measure];
        add_to_mean(&one->means[0], a, measure);
        add_to_mean(&one->means[1], b, measure);
        const double difference = a->of[measure] - b->of[measure];
        if (!isnan(difference)) {
            one->differences =
                sk_reserve(one->differences, &one->capacity, one->count + 1, sizeof(double));
            // Equal differences must tie, despite rounding errors.
            one->differences[one->count++] = round(difference * 1e9) / 1e9;
        }
    }
}

void paired_measures_free(PairedMeasure paired[MEASURE_COUNT]) {
    for (Measure measure = 0; measure < MEASURE_COUNT; measure++) {
        free(paired[measure].differences);
    }
}

void test_paired_measures(const PairedMeasure paired[MEASURE_COUNT],
                          MeasureTest tests[MEASURE_COUNT]) {
    for (Measure measure = 0; measure < MEASURE_COUNT; measure++) {
        const PairedMeasure *one = &paired[measure];
        note_mean(&tests[measure], 0, &one->means[0]);
        note_mean(&tests[measure], 1, &one->means[1]);
        tests[measure].test =
            one->count ? signed_rank_test(one->differences, one->count, TWO_SIDED) : UNTESTED;
    }
    apply_holm(tests);
}

static Measures *read_measures(LabStore *store, const Seat *seat, size_t *count, SkError *error) {
    const Members members = members_of(store, seat);
    Measures *games = NULL;
    size_t capacity = 0;
    LabResults *results = lab_results_open(store, &seat->epoch, 1, LAB_WITH_AGENTS);
    for (const LabResult *game; (game = lab_results_next(results));) {
        games = sk_reserve(games, &capacity, *count + 1, sizeof *games);
        games[(*count)++] = measures_of(game, seat->squad, members);
    }
    lab_results_close(results, error);
    return games;
}

bool test_epoch_measures(LabStore *store, const Seat seats[2], Alternative alternative,
                         MeasureTest tests[MEASURE_COUNT], SkError *error) {
    size_t counts[2] = {0};
    Measures *first = read_measures(store, &seats[0], &counts[0], error);
    Measures *second = read_measures(store, &seats[1], &counts[1], error);
    for (Measure measure = 0; measure < MEASURE_COUNT; measure++) {
        MeasureTest *test = &tests[measure];
        double *x = gather(first, counts[0], measure, test, 0);
        double *y = gather(second, counts[1], measure, test, 1);
        test->test = test->counts[0] && test->counts[1]
                         ? rank_sum_test(x, test->counts[0], y, test->counts[1], alternative)
                         : UNTESTED;
        free(x);
        free(y);
    }
    free(first);
    free(second);
    apply_holm(tests);
    return error->count == 0;
}
