// A search's schedule: which scenario, side and opponent come next. Cheap scenarios come more often
// than dear ones, and those that the champion loses more often than those that it wins.
#pragma once

#include "analysis/design/missions.h"

typedef struct {
    const char *lineup, *name;
    bool given;   // by the user, and so always in the pool
    bool in_pool; // else it waits until it beats a champion
    double score; // the champion's against it, lately
} Opponent;

typedef struct {
    double score, cost; // the champion's, lately; in agent-ticks
    double credit;      // how overdue it is
    int64_t fixtures;
} ScenarioShare;

typedef struct {
    const Evaluator *evaluator;
    const Missions *missions;
    ScenarioShare *scenarios;
    Opponent *opponents;
    size_t opponent_count, opponent_capacity;
    size_t fixtures;
    SkPcg rng;
} Schedule;

// With the evaluator's opponents. `matches` has one for each scenario.
Schedule schedule_create(const Evaluator *evaluator, SkMatch *const *matches,
                         const Missions *missions);
// Its texts must outlive the schedule.
void schedule_add(Schedule *schedule, Opponent opponent);
// Each has a seed of its own, which no check uses.
Fixture schedule_next(Schedule *schedule);
// The same, but only in these missions.
Fixture schedule_next_in(Schedule *schedule, MissionSet missions);
// The index of its opponent.
size_t schedule_opponent_of(const Schedule *schedule, const Fixture *fixture);
// Takes note of a champion's game.
void schedule_record(Schedule *schedule, const Fixture *fixture, const Outcome *outcome);
// Whether its games cost several times those of the cheapest scenario.
bool schedule_is_dear(const Schedule *schedule, size_t scenario);
void schedule_free(Schedule *schedule);
