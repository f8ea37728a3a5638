// Helpers shared by the objectives: comparing scores, choosing places, and contesting zones.
#pragma once

#include "sim/rules/rules.h"

#define SK_OBJECTIVE_KEYS(...) ((const char *const[]){"play_on", __VA_ARGS__, NULL})

typedef bool SkPlaceFilter(const SkWorld *world, int agent, int prop);

// SK_NONE if there is no such flag.
int sk_nearest_flag(const SkWorld *world, int agent, bool own);

// When the time is up, the higher score wins.
SkVerdict sk_judge_by_score(const SkWorld *world, bool time_is_up);
SkWinner sk_leader(const SkWorld *world);
// The result, given whether each squad has won: SK_UNDECIDED for neither, a draw for both.
SkWinner sk_winner_of(bool red, bool blue);

static inline const SkObjectiveDef *sk_objective(const SkWorld *world) {
    return &world->model->scenario->rules.objective;
}

static inline SkPlace sk_prop_place(const SkWorld *world, int prop) {
    return (SkPlace){sk_prop_thing(world, prop), world->rules->def->props[prop].radius};
}

static inline bool sk_is_place(const SkWorld *world, int prop) {
    return sk_lists_tag(sk_objective(world)->places, sk_objective(world)->place_count, prop);
}

SkPlace sk_own_base(const SkWorld *world, int agent);
SkPlace sk_base_place(const SkWorld *world, SkSquad squad);
// Whether the agent is red's or blue's, and matches the objective's `who`.
bool sk_takes_part(const SkWorld *world, int agent);
// Lists in the rules' `present` the agents that take part and are at a prop. Returns their count.
int sk_participants_at(const SkWorld *world, int prop);
// Whether the agent prefers `place` to the equally near `best`.
__attribute__((cold)) bool sk_wins_tie(const SkWorld *world, int agent, SkVec2 place, SkVec2 best);
// The nearest of the objective's places that are present and that `suits`, which may be NULL,
// accepts; or SK_NONE.
__attribute__((always_inline)) static inline int sk_nearest_place(const SkWorld *world, int agent,
                                                                  SkPlaceFilter *accepts) {
    const SkObjectiveDef *def = sk_objective(world);
    const SkProp *props = world->rules->props;
    const SkVec2 here = sk_position(sk_body(world, agent));
    int nearest = SK_NONE;
    float least = INFINITY;
    for (const int32_t *prop = def->places; prop < def->places + def->place_count; prop++) {
        const float distance2 = sk_distance2(props[*prop].at, here);
        if (props[*prop].present && distance2 <= least &&
            (!accepts || accepts(world, agent, *prop)) &&
            (distance2 < least || sk_wins_tie(world, agent, props[*prop].at, props[nearest].at))) {
            nearest = *prop;
            least = distance2;
        }
    }
    return nearest;
}

SkVec2 sk_between_bases(const SkScenario *scenario);
// Gives a zone to the agent's squad, or to none with SK_NOBODY, and logs a change of squad.
void sk_set_holder(SkWorld *world, int prop, int32_t holder);
// Makes the nearest agent at a zone its holder, if only one squad is there. Gives that squad, or
// SK_NONE.
int32_t sk_contest_zone(SkWorld *world, int prop);
