// Helpers shared by the objectives: winners, bases, tie-breaks and zone contests.
#include "sim/objectives/common.h"

SkWinner sk_winner_of(bool red, bool blue) {
    return red && blue ? SK_DRAW : red ? SK_RED_WINS : blue ? SK_BLUE_WINS : SK_UNDECIDED;
}

SkWinner sk_leader(const SkWorld *world) {
    const float red = sk_score(world, SK_RED), blue = sk_score(world, SK_BLUE);
    return sk_winner_of(red >= blue, blue >= red);
}

SkVerdict sk_judge_by_score(const SkWorld *world, bool time_is_up) {
    return (SkVerdict){time_is_up ? sk_leader(world) : SK_UNDECIDED, SK_BY_TIME_LIMIT};
}

SkPlace sk_base_place(const SkWorld *world, SkSquad squad) {
    return (SkPlace){sk_point(world->model->scenario->squads[squad].base),
                     sk_objective(world)->base_radius};
}

SkPlace sk_own_base(const SkWorld *world, int agent) {
    return sk_base_place(world, sk_squad_of(world, agent));
}

bool sk_takes_part(const SkWorld *world, int agent) {
    const SkSquad squad = sk_squad_of(world, agent);
    const SkFilter who = sk_objective(world)->who;
    return squad != SK_NEUTRAL && (who.count == 0 || sk_matches_filter(world->model->scenario, who,
                                                                       agent, (int32_t)squad));
}

int sk_participants_at(const SkWorld *world, int prop) {
    const SkRules *rules = world->rules;
    const int there = rules->props[prop].present
                          ? sk_agents_at(world, rules->props[prop].at,
                                         rules->def->props[prop].radius, rules->present)
                          : 0;
    int count = 0;
    for (int index = 0; index < there; index++) {
        rules->present[count] = rules->present[index];
        count += sk_takes_part(world, rules->present[index]);
    }
    return count;
}

// Each squad prefers the place on its left or right, as the game's handedness says. List order
// would favour one squad.
bool sk_wins_tie(const SkWorld *world, int agent, SkVec2 place, SkVec2 best) {
    const SkSquadDef *squads = world->model->scenario->squads;
    const SkSquad squad = sk_squad_of(world, agent);
    const SkVec2 forward = sk_sub(squads[sk_rival(squad)].base, squads[squad].base);
    const float side = sk_cross(forward, sk_sub(place, best)) * world->progress->handedness;
    return side != 0 ? side > 0 : sk_dot(forward, sk_sub(place, best)) < 0;
}

SkVec2 sk_between_bases(const SkScenario *scenario) {
    return sk_scale(sk_add(scenario->squads[SK_RED].base, scenario->squads[SK_BLUE].base), 0.5f);
}

void sk_set_holder(SkWorld *world, int prop, int32_t holder) {
    const int32_t before = sk_holding_squad(world, prop);
    world->rules->props[prop].holder = holder;
    if (sk_holding_squad(world, prop) != before) {
        sk_log_rule_event(world, holder == SK_NOBODY ? SK_EVENT_RELEASE : SK_EVENT_HOLD, holder,
                          SK_NOBODY, 0, sk_prop_subject(prop));
    }
}

int32_t sk_contest_zone(SkWorld *world, int prop) {
    const int32_t *players = world->rules->present;
    const int count = sk_participants_at(world, prop);
    // The list is in the order of slots, and so of squads.
    const bool alone =
        count > 0 && sk_squad_of(world, players[0]) == sk_squad_of(world, players[count - 1]);
    const SkVec2 centre = world->rules->props[prop].at;
    sk_set_holder(world, prop, alone ? sk_nearest_agent(world, centre, players, count) : SK_NOBODY);
    return sk_holding_squad(world, prop);
}
