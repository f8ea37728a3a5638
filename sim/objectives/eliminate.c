// The `eliminate` objective: kill every enemy.
#include "sim/objectives/common.h"

static SkPlace place(const SkWorld *world, int agent) {
    return sk_base_place(world, sk_rival(sk_squad_of(world, agent)));
}

static SkVerdict judge(__attribute__((unused)) const SkWorld *world, bool time_is_up) {
    return (SkVerdict){time_is_up ? SK_DRAW : SK_UNDECIDED, SK_BY_TIME_LIMIT};
}

static float state_score(const SkWorld *world, SkSquad squad) {
    return (float)world->progress->deaths[sk_rival(squad)];
}

const SkObjective SK_ELIMINATE = {
    .keys = SK_OBJECTIVE_KEYS("win_at"),
    .attacker = SK_NONE,
    .needs_rival = true,
    .place_tag = SK_NONE,
    .place = place,
    .judge = judge,
    .hunters = SK_ALL_HUNT,
    .state_score = state_score,
};
