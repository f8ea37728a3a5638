// The GOAP planner: forward uniform-cost search. Problems are small, so plain arrays beat a heap.
#include "ai/brain/methods/goap_planner.h"

#include <math.h>

typedef struct {
    uint64_t worlds[SK_MAX_SEARCH];
    float costs[SK_MAX_SEARCH];
    float open[SK_MAX_SEARCH]; // the cost, or infinite once it is expanded
    int16_t parents[SK_MAX_SEARCH];
    uint8_t steps[SK_MAX_SEARCH], lengths[SK_MAX_SEARCH];
    int count;
} Search;

static int cheapest_open(const Search *search) {
    int best = 0;
    for (int i = 1; i < search->count; i++) {
        best = search->open[i] < search->open[best] ? i : best;
    }
    return search->open[best] < INFINITY ? best : -1;
}

static void expand(Search *search, int from, const SkPlanningProblem *problem) {
    for (uint64_t left = problem->usable; left; left &= left - 1) {
        const int step = __builtin_ctzll(left);
        if (!sk_facts_hold(problem->steps[step].needs, search->worlds[from])) {
            continue;
        }
        const uint64_t world = sk_facts_apply(problem->steps[step].gives, search->worlds[from]);
        const float cost = search->costs[from] + problem->costs[step];
        int to = 0;
        while (to < search->count && search->worlds[to] != world) {
            to++;
        }
        if (to < search->count ? cost >= search->costs[to] : to == problem->limit) {
            continue;
        }
        search->count += to == search->count;
        search->worlds[to] = world;
        search->costs[to] = search->open[to] = cost;
        search->parents[to] = (int16_t)from;
        search->steps[to] = (uint8_t)step;
        search->lengths[to] = (uint8_t)(search->lengths[from] + 1);
    }
}

SkScenarioSpec sk_plan(const SkPlanningProblem *problem) {
    Search search;
    search.count = 1;
    search.worlds[0] = problem->world;
    search.costs[0] = search.open[0] = 0;
    search.lengths[0] = 0;
    int at;
    while ((at = cheapest_open(&search)) >= 0 && !sk_facts_hold(problem->goal, search.worlds[at])) {
        search.open[at] = INFINITY;
        if (search.lengths[at] < SK_MAX_PLAN_LENGTH) {
            expand(&search, at, problem);
        }
    }
    SkScenarioSpec plan = {.length = at < 0 ? 0 : search.lengths[at]};
    for (; at > 0; at = search.parents[at]) {
        plan.steps[search.lengths[at] - 1] = search.steps[at];
    }
    return plan;
}
