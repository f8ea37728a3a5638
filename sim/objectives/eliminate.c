// The `eliminate` objective: kill every enemy.
#include "sim/objectives/common.h"
#include "sim/objectives/wording.h"

static SkPlace place(const SkWorld *world, int agent) {
    return sk_base_place(world, sk_rival(sk_squad_of(world, agent)));
}

static SkVerdict judge(__attribute__((unused)) const SkWorld *world, bool time_is_up) {
    return (SkVerdict){time_is_up ? SK_DRAW : SK_UNDECIDED, SK_BY_TIME_LIMIT};
}

static float state_score(const SkWorld *world, SkSquad squad) {
    return (float)world->progress->deaths[sk_rival(squad)];
}

static const char *task(const SkObjectiveTerms *terms, __attribute__((unused)) SkSquad squad,
                        SkArena *arena) {
    return sk_scoring_task("make", "kill every enemy", terms, arena);
}

static bool keeps_score(const SkObjectiveTerms *terms, __attribute__((unused)) SkSquad squad) {
    return terms->win_at > 0;
}

static const SkWording WORDING = {
    .unit = "kill", .units = "kills", .scored = "made", .task = task, .keeps_score = keeps_score};

const SkObjective SK_ELIMINATE = {
    .keys = SK_OBJECTIVE_KEYS("win_at"),
    .attacker = SK_NONE,
    .needs_rival = true,
    .place_tag = SK_NONE,
    .place = place,
    .judge = judge,
    .hunters = SK_ALL_HUNT,
    .state_score = state_score,
    .wording = &WORDING,
};
