// Rewards: an expression of what one step changed, for an agent and its squad.
#pragma once

#include "sim/expr/expr.h"
#include "sim/world/world.h"

#define SK_SQUAD_FIGURES(X)                                                                        \
    X(result) X(dealt) X(taken) X(lead) X(points) X(enemy_points) X(kills) X(deaths) X(seconds)
#define SK_OWN_FIGURES(X) X(own_dealt) X(own_taken) X(own_healed) X(died)

// Totals of a game so far. A reward reads their change; docs/guides/python.md says what each is.
#define SK_AS_FIGURE(name) float name;
typedef struct {
    SK_SQUAD_FIGURES(SK_AS_FIGURE)
    SK_OWN_FIGURES(SK_AS_FIGURE)
} SkRewardFigures;
#undef SK_AS_FIGURE

// Compiles the expression, or the default if `text` is NULL. NULL on errors.
const SkExpr *sk_compile_reward(const char *text, SkArena *arena, SkError *error);

// `totals` and `rewards` have an entry for each of the squad's agents. Updates the totals, and
// writes the rewards for their change, unless `rewards` is NULL.
void sk_reward_squad(const SkExpr *reward, const SkWorld *world, SkSquad squad,
                     SkRewardFigures *totals, float *rewards);
