// A whole objective: the first squad to have an agent at the other's base wins.
#include "sim/objectives/common.h"

#define REACH 2.0f

static SkPlace place(const SkWorld *world, int agent) {
    return sk_base_place(world, sk_rival(sk_squad_of(world, agent)));
}

static bool has_invaded(const SkWorld *world, SkSquad squad) {
    const SkSquadDef *squads = world->model->scenario->squads;
    for (int agent = squads[squad].first; agent < squads[squad].first + squads[squad].count;
         agent++) {
        const SkBody body = sk_body(world, agent);
        if (sk_alive(body) && sk_takes_part(world, agent) &&
            sk_distance(sk_position(body), squads[sk_rival(squad)].base) < REACH) {
            return true;
        }
    }
    return false;
}

static SkVerdict judge(const SkWorld *world, bool time_is_up) {
    const SkWinner winner = sk_winner_of(has_invaded(world, SK_RED), has_invaded(world, SK_BLUE));
    return winner == SK_UNDECIDED ? sk_judge_by_score(world, time_is_up)
                                  : (SkVerdict){winner, SK_BY_SCORE};
}

const SkObjective SK_INVADE = {
    .keys = SK_OBJECTIVE_KEYS("who"),
    .attacker = SK_NONE,
    .needs_rival = true,
    .place_tag = SK_NONE,
    .place = place,
    .judge = judge,
};
