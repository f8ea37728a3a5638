// The `assault` objective: the attacker scores by holding a goal; the defender wins on time.
#include "sim/objectives/common.h"

#define DEFAULT_RADIUS 3.0f

static SkSquad defender(const SkScenario *scenario) {
    return sk_rival((SkSquad)scenario->rules.objective.attacker);
}

static int default_places(const SkScenario *scenario, SkPropDef places[SK_SQUAD_COUNT]) {
    places[0].at = scenario->squads[defender(scenario)].base;
    places[0].radius = DEFAULT_RADIUS;
    return 1;
}

static void play(SkWorld *world) {
    const SkObjectiveDef *def = sk_objective(world);
    for (int index = 0; index < def->place_count; index++) {
        if (sk_contest_zone(world, def->places[index]) == def->attacker) {
            sk_award(world, (SkSquad)def->attacker, SK_TICK_SECONDS);
        }
    }
}

static SkVerdict judge(const SkWorld *world, bool time_is_up) {
    return (SkVerdict){time_is_up ? (SkWinner)defender(world->model->scenario) : SK_UNDECIDED,
                       SK_BY_DEFENCE};
}

static bool is_taken(const SkWorld *world, __attribute__((unused)) int agent, int goal) {
    return sk_holding_squad(world, goal) == sk_objective(world)->attacker;
}

static SkPlace place(const SkWorld *world, int agent) {
    int goal = sk_nearest_place(world, agent, is_taken);
    goal = goal == SK_NONE ? sk_nearest_place(world, agent, NULL) : goal;
    return goal == SK_NONE ? sk_base_place(world, defender(world->model->scenario))
                           : sk_prop_place(world, goal);
}

const SkObjective SK_ASSAULT = {
    .keys = SK_OBJECTIVE_KEYS("win_at", "who", "attacker"),
    .win_at = 10,
    .attacker = SK_RED,
    .needs_rival = true,
    .place_tag = SK_TAG_GOAL,
    .place = place,
    .judge = judge,
    .play = play,
    .default_places = default_places,
};
