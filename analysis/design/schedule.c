// Deals fixtures: scenarios by smooth weighted round robin, and opponents by weighted draws.
#include "analysis/design/schedule.h"

#include "sim/base/math/pcg.h"

#include <stdlib.h>

enum {
    USUAL_TICKS = 400, // of a game, until some have been played
    DEAR_FACTOR = 4
};

static const double LEARNING_RATE = 0.04;
// What a scenario or an opponent weighs once the champion always wins; a sure loss adds 1.
static const double LEAST_NEED = 0.25;

Schedule schedule_create(const Evaluator *evaluator, SkMatch *const *matches,
                         const Missions *missions) {
    Schedule schedule = {
        evaluator, missions, sk_alloc(evaluator->scenarios.count, sizeof(ScenarioShare)),
        .rng = sk_pcg_seed(derive_seed(evaluator->pattern.seed, SEED_OF_RNG, 1), 0)};
    for (size_t i = 0; i < evaluator->scenarios.count; i++) {
        schedule.scenarios[i] =
            (ScenarioShare){.score = 0.5, .cost = USUAL_TICKS * matches[i]->scenario.agent_count};
    }
    for (size_t i = 0; i < evaluator->opponents.count; i++) {
        const char *lineup = evaluator->opponents.items[i];
        schedule_add(&schedule, (Opponent){lineup, lineup, true, true, 0.5});
    }
    return schedule;
}

void schedule_add(Schedule *schedule, Opponent opponent) {
    schedule->opponents = sk_reserve(schedule->opponents, &schedule->opponent_capacity,
                                     schedule->opponent_count + 1, sizeof opponent);
    schedule->opponents[schedule->opponent_count++] = opponent;
}

static double need_at(double score) {
    return LEAST_NEED + 1 - score;
}

// For a given cost in all, the mean is surest when games go by the inverse root of their cost.
static size_t next_scenario(Schedule *schedule, MissionSet missions) {
    size_t next = 0;
    double total = 0;
    for (size_t i = 0; i < schedule->evaluator->scenarios.count; i++) {
        const MissionSet *sides = schedule->missions->of_seat[i];
        if ((sides[SK_RED] | sides[SK_BLUE]) & missions) {
            ScenarioShare *share = &schedule->scenarios[i];
            const double weight = need_at(share->score) / sqrt(share->cost + 1);
            share->credit += weight;
            next = total == 0 || share->credit > schedule->scenarios[next].credit ? i : next;
            total += weight;
        }
    }
    schedule->scenarios[next].credit -= total;
    return next;
}

// Half of the games go to the given opponents, so that a long line of champions can't swamp them.
static const char *next_opponent(Schedule *schedule) {
    const bool only_given = sk_pcg_below(&schedule->rng, 2);
    const char *chosen = NULL;
    double total = 0;
    for (size_t i = 0; i < schedule->opponent_count; i++) {
        const Opponent *opponent = &schedule->opponents[i];
        if (only_given ? opponent->given : opponent->in_pool) {
            total += need_at(opponent->score);
            if ((double)sk_pcg_unit(&schedule->rng) * total < need_at(opponent->score)) {
                chosen = opponent->lineup;
            }
        }
    }
    return chosen;
}

Fixture schedule_next_in(Schedule *schedule, MissionSet missions) {
    const size_t scenario = next_scenario(schedule, missions);
    const Evaluator *evaluator = schedule->evaluator;
    const SkSquad side =
        schedule->scenarios[scenario].fixtures++ % 2 ? sk_rival(evaluator->side) : evaluator->side;
    return (Fixture){
        scenario, next_opponent(schedule),
        schedule->missions->of_seat[scenario][side] & missions ? side : sk_rival(side),
        derive_seed(evaluator->pattern.seed, SEED_OF_GENERATION, schedule->fixtures++)};
}

Fixture schedule_next(Schedule *schedule) {
    return schedule_next_in(schedule, every_mission(schedule->missions));
}

size_t schedule_opponent_of(const Schedule *schedule, const Fixture *fixture) {
    size_t index = 0;
    while (schedule->opponents[index].lineup != fixture->opponent) {
        index++;
    }
    return index;
}

static void learn(double *mean, float value) {
    *mean += LEARNING_RATE * ((double)value - *mean);
}

void schedule_record(Schedule *schedule, const Fixture *fixture, const Outcome *outcome) {
    learn(&schedule->scenarios[fixture->scenario].score, outcome->result);
    learn(&schedule->scenarios[fixture->scenario].cost, outcome->agent_ticks);
    learn(&schedule->opponents[schedule_opponent_of(schedule, fixture)].score, outcome->result);
}

bool schedule_is_dear(const Schedule *schedule, size_t scenario) {
    bool dear = false;
    for (size_t i = 0; i < schedule->evaluator->scenarios.count; i++) {
        dear |= schedule->scenarios[scenario].cost > DEAR_FACTOR * schedule->scenarios[i].cost;
    }
    return dear;
}

void schedule_free(Schedule *schedule) {
    free(schedule->scenarios);
    free(schedule->opponents);
}
