// Portfolio greedy search (Churchill and Buro, 2013): picks a brain for each group of agents in
// turn, by playouts on the forward model.
#pragma once

#include "ai/brain/method.h"
#include "game/search/forward_model.h"

enum {
    SK_MAX_PORTFOLIO = 16
};

typedef enum {
    SK_FOR_EACH_TYPE,
    SK_FOR_EACH_AGENT,
    SK_FOR_THE_SQUAD
} SkGrouping;

typedef struct {
    int size; // of the portfolio
    SkGrouping grouping;
    int32_t budget, horizon, commit; // ticks
    float margin, point_worth, win_worth;
    SkExpr worth; // all zero for the default
} SkSearchSettings;

// What a search has found for one agent. It is part of the agent's brain state.
typedef struct SkPick {
    int32_t until; // it stands until this tick; 0 before the first
    int32_t choice;
    int32_t searched_at, ticks, samples; // `ticks` are those that the whole search simulated
    float values[];                      // by candidate, if `samples` is above 0
} SkPick;

typedef struct {
    const SkSearchSettings *settings;
    SkForwardModel *model;
    const SkBrain *portfolio[SK_MAX_PORTFOLIO], *opponent;
    SkSearchMember *members;
    int member_count, group_count;
} SkPortfolioSearch;

// Sets the pick, but for its `until`, of each member that has a group.
void sk_search_portfolio(const SkPortfolioSearch *search);
