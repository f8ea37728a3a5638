// Reward shaping: what an agent earns in a step of training. A win comes too late, and from too
// many choices, to tell which of them were good.
#pragma once

#include "game/env/rewards.h"
#include "sim/perception/percept.h"

// An agent when it chose, which its reward compares with the end of the step.
typedef struct {
    bool chose, at_objective, carries;
    SkVec2 objective;
    float distance; // to the objective
    float supplies;
} StepStart;

StepStart step_start(const SkPercept *percept);

// The reward for damage, for sk_reward_squad().
const SkExpr *compile_fight_reward(double health_unit, SkArena *arena, SkError *error);
// A step's reward, but for points and the result. `fight` is the value of that expression.
float step_reward(const SkPercept *percept, const StepStart *start, float fight, float seconds);
// The reward of the last step of a game that ended with these totals.
float result_reward(const SkRewardFigures *totals);
// What each point gained on the rival was worth, in such a game.
float point_reward(const SkScenario *scenario, const SkRewardFigures *totals);
