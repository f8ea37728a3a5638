// Reads each measure from a search's tallies, and contrasts the methods' samples.
#include "analysis/study/measures.h"

#include <string.h>

enum {
    LEARNING_STEPS = 40
};

static double points(const Tally *tally) {
    return 100 * tally_estimate(tally).score;
}

double test_score(const Study *study, const StudySearch *search, size_t argument) {
    (void)study, (void)argument;
    return points(&search->test);
}

double check_score(const Study *study, const StudySearch *search, size_t argument) {
    (void)study, (void)argument;
    return points(&search->design.check);
}

double scenario_score(const Study *study, const StudySearch *search, size_t argument) {
    (void)study;
    return points(&search->design.by_scenario[argument]);
}

static double checkpoint_score(const Design *design, size_t index) {
    return points(index + 1 < design->search.checkpoint_count ? &design->curve[index]
                                                              : &design->check);
}

double curve_score(const Study *study, const StudySearch *search, size_t argument) {
    (void)study;
    const Design *design = &search->design;
    const Checkpoint *checkpoints = design->search.checkpoints;
    const int64_t games = (int64_t)argument;
    size_t next = 0;
    while (next + 1 < design->search.checkpoint_count && checkpoints[next].games < games) {
        next++;
    }
    const double after = checkpoint_score(design, next);
    if (next == 0 || checkpoints[next].games <= games) {
        return after;
    }
    return after + (checkpoint_score(design, next - 1) - after) *
                       (double)(checkpoints[next].games - games) /
                       (double)(checkpoints[next].games - checkpoints[next - 1].games);
}

double learning_score(const Study *study, const StudySearch *search, size_t argument) {
    (void)argument;
    double sum = 0;
    for (size_t step = 1; step <= LEARNING_STEPS; step++) {
        sum += curve_score(study, search, (size_t)study->def.budget * step / LEARNING_STEPS);
    }
    return sum / LEARNING_STEPS;
}

static double score_where(const Study *study, const StudySearch *search, size_t scenario,
                          bool same_objective) {
    const size_t opponents = study->finals.opponents.count;
    double sum = 0, count = 0;
    for (size_t i = 0; i < study->finals.scenarios.count; i++) {
        if ((strcmp(study->objectives[i], study->objectives[scenario]) == 0) == same_objective) {
            Tally part = tally_strata(&search->test, i * opponents, opponents);
            sum += points(&part);
            count++;
            tally_free(&part);
        }
    }
    return sum / count;
}

double objective_score(const Study *study, const StudySearch *search, size_t argument) {
    return score_where(study, search, argument, true);
}

double objective_edge(const Study *study, const StudySearch *search, size_t argument) {
    return score_where(study, search, argument, true) - score_where(study, search, argument, false);
}

double pace_change(const Study *study, const StudySearch *search, size_t argument) {
    (void)study;
    return points(&search->paces[argument]) - points(&search->own_pace);
}

double node_count(const Study *study, const StudySearch *search, size_t argument) {
    (void)study, (void)argument;
    return search->design.nodes;
}

// A time below the clock's own noise counts as 1 ns, so that it has a logarithm.
static double log_time(double nanoseconds) {
    return log(nanoseconds < 1 ? 1 : nanoseconds);
}

double log_decision_cost(const Study *study, const StudySearch *search, size_t argument) {
    (void)study, (void)argument;
    return log_time(cost_of(&search->test.costs).mean);
}

double log_tick_cost(const Study *study, const StudySearch *search, size_t argument) {
    (void)study, (void)argument;
    return log_time(cost_of(&search->test.costs).tick_p99);
}

double log_pace_cost_ratio(const Study *study, const StudySearch *search, size_t argument) {
    (void)study;
    return log_time(cost_of(&search->paces[argument].costs).mean) -
           log_time(cost_of(&search->own_pace.costs).mean);
}

Samples measure_searches(const Study *study, MeasureSearch *measure, size_t argument,
                         SkArena *arena) {
    Samples samples = {.count = study->def.method_count};
    for (size_t method = 0; method < samples.count; method++) {
        double *values = SK_NEW(arena, double, study->def.searches);
        for (size_t i = 0; i < study->def.searches; i++) {
            values[i] = measure(study, study_search(study, method, i), argument);
        }
        samples.groups[method] = (Group){values, study->def.searches};
    }
    return samples;
}

Estimate samples_difference(const Samples *samples, size_t method, size_t other) {
    return groups_contrast((Group[]){samples->groups[method], samples->groups[other]},
                           (double[]){1, -1}, 2, samples->count * (samples->count - 1) / 2);
}

Estimate samples_mean(const Samples *samples) {
    double weights[MOST_STUDY_METHODS];
    for (size_t i = 0; i < samples->count; i++) {
        weights[i] = 1 / (double)samples->count;
    }
    return groups_contrast(samples->groups, weights, samples->count, 1);
}

Estimate samples_lead(const Samples *samples, size_t method, size_t family) {
    double weights[MOST_STUDY_METHODS];
    for (size_t i = 0; i < samples->count; i++) {
        weights[i] = i == method ? 1 : -1 / (double)(samples->count - 1);
    }
    return groups_contrast(samples->groups, weights, samples->count, family);
}

Estimate estimate_exp(Estimate logarithm) {
    return (Estimate){exp(logarithm.value),
                      {exp(logarithm.interval.low), exp(logarithm.interval.high)}};
}

double estimate_bound(Estimate difference) {
    return fmax(-difference.interval.low, difference.interval.high);
}
