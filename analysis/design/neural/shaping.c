// The terms of the training reward, and their weights.
#include "analysis/design/neural/shaping.h"

#include "sim/objectives/objective.h"

// A loss costs nothing, or the discount would pay it to put the loss off.
static const float WIN = 0.5f;
// For a use of its supplies. Without it, the unarmed earn most by running away.
static const float AID = 0.15f;
static const float METRE_NEARER = 0.01f, SECOND_AT_OBJECTIVE = 0.01f, TAKE_OR_DELIVER = 0.1f;

static bool kills_win(const SkScenario *scenario) {
    return SK_OBJECTIVES[scenario->rules.objective.row].rules->hunters == SK_ALL_HUNT;
}

StepStart step_start(const SkPercept *percept) {
    const SkPlace place = sk_own_objective(percept);
    const SkVec2 here = sk_position(percept->self);
    const SkVec2 objective = place.thing.id == SK_NOTHING ? here : place.thing.at;
    const float distance = sqrtf(sk_distance2(objective, here));
    return (StepStart){.chose = true,
                       .at_objective = distance <= place.radius,
                       .carries = SK_FIELD(percept->self, carrying) > 0,
                       .objective = objective,
                       .distance = distance,
                       .supplies = SK_NOW(percept->self, supplies)};
}

// An agent's own damage counts again, as it tells more of its own choices than the squad's does.
// Wounds cost less than they pay, or a squad that still loses its fights would learn to hide. Its
// own cost little, or it would learn to step back and leave them to its allies.
const SkExpr *compile_fight_reward(double health_unit, SkArena *arena, SkError *error) {
    const char *text = sk_arena_format(
        arena, "2 * dealt - 1.4 * taken + (own_dealt - 0.1 * own_taken) / %g", 1.5 * health_unit);
    return sk_compile_reward(text, arena, error);
}

// The objective is the one of the step's start, so that its moving on costs nothing.
static float objective_reward(SkBody self, const StepStart *start, float seconds) {
    const float distance = sqrtf(sk_distance2(start->objective, sk_position(self)));
    return METRE_NEARER * (start->distance - distance) +
           (start->at_objective ? SECOND_AT_OBJECTIVE * seconds : 0) +
           (start->carries != (SK_FIELD(self, carrying) > 0) ? TAKE_OR_DELIVER : 0);
}

float step_reward(const SkPercept *percept, const StepStart *start, float fight, float seconds) {
    const SkScenario *scenario = sk_scenario(percept);
    const bool by_kills = kills_win(scenario);
    const float fight_weight = by_kills || !scenario->squads[percept->squad].respawn ? 1 : 0.3f;
    if (!start->chose || !sk_alive(percept->self)) {
        return fight_weight * fight;
    }
    const float aid = SK_NOW(percept->self, supplies) < start->supplies ? AID : 0;
    return fight_weight * (fight + aid) +
           (by_kills ? 0.5f : 1) * objective_reward(percept->self, start, seconds);
}

float result_reward(const SkRewardFigures *totals) {
    return totals->result > 0 ? WIN : 0;
}

// As a share of the game's points, so that two flags count as much as a hundred seconds in a zone.
float point_reward(const SkScenario *scenario, const SkRewardFigures *totals) {
    return (kills_win(scenario) ? 0.5f : 2) /
           (fabsf(totals->points) + fabsf(totals->enemy_points) + 2);
}
