// The `assault` objective: the attacker scores by holding a goal; the defender wins on time.
#include "sim/objectives/common.h"
#include "sim/objectives/wording.h"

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

static const char *task(const SkObjectiveTerms *terms, SkSquad squad, SkArena *arena) {
    return (int32_t)squad == terms->attacker
               ? sk_scoring_task("hold the goal for", "kill every defender", terms, arena)
               : "defend the goal until time runs out";
}

static bool keeps_score(const SkObjectiveTerms *terms, SkSquad squad) {
    return (int32_t)squad == terms->attacker;
}

static const char *ending_text(const SkObjectiveTerms *terms, const SkEnding *ending,
                               SkArena *arena) {
    if (ending->verdict.reason != SK_BY_DEFENCE) {
        return NULL;
    }
    const SkSquad attacker = (SkSquad)terms->attacker;
    return sk_arena_format(arena, "%s defended the goal until time ran out; %s had %s",
                           sk_squad_name(sk_rival(attacker)), sk_squad_name(attacker),
                           sk_progress_text(terms, attacker, ending->scores[attacker], arena));
}

static const SkWording WORDING = {.unit = "s",
                                  .units = "s",
                                  .scored = "held the goal for",
                                  .task = task,
                                  .keeps_score = keeps_score,
                                  .ending = ending_text};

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
    .wording = &WORDING,
};
