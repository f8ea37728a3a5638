// The `capture_the_flag` objective: score by carrying the enemy's flag home.
#include "sim/objectives/common.h"
#include "sim/objectives/wording.h"

#define DEFAULT_RADIUS 1.5f

static int default_places(const SkScenario *scenario, SkPropDef places[SK_SQUAD_COUNT]) {
    for (SkSquad squad = 0; squad < SK_SQUAD_COUNT; squad++) {
        places[squad].at = scenario->squads[squad].base;
        places[squad].radius = DEFAULT_RADIUS;
        places[squad].squad = (int32_t)squad;
    }
    return SK_SQUAD_COUNT;
}

static bool owns(const SkWorld *world, int agent, int flag) {
    return world->rules->def->props[flag].squad == (int32_t)sk_squad_of(world, agent);
}

static bool is_home(const SkWorld *world, int flag) {
    const SkProp *state = &world->rules->props[flag];
    return state->holder == SK_NOBODY &&
           sk_distance2(state->at, world->rules->def->props[flag].at) == 0;
}

// The nearest home position of its squad's flags, or its base if it has none.
static SkPlace home_of(const SkWorld *world, int agent) {
    const SkObjectiveDef *def = sk_objective(world);
    const SkVec2 here = sk_position(sk_body(world, agent));
    SkPlace home = sk_own_base(world, agent);
    float least = INFINITY;
    for (int index = 0; index < def->place_count; index++) {
        const SkPropDef *flag = &world->rules->def->props[def->places[index]];
        if (owns(world, agent, def->places[index]) && sk_distance2(flag->at, here) < least) {
            home = (SkPlace){sk_point(flag->at), flag->radius};
            least = sk_distance2(flag->at, here);
        }
    }
    return home;
}

static void carry(SkWorld *world, int flag) {
    SkProp *state = &world->rules->props[flag];
    const int32_t carrier = state->holder;
    const SkBody body = sk_body(world, carrier);
    const SkPlace home = home_of(world, carrier);
    state->at = sk_position(body);
    if (!sk_alive(body)) {
        sk_log_rule_event(world, SK_EVENT_DROP, carrier, SK_NOBODY, 1, sk_prop_subject(flag));
    } else if (sk_is_at(body, home.thing.at, home.radius)) {
        sk_award(world, sk_squad_of(world, carrier), 1);
        sk_log_rule_event(world, SK_EVENT_SCORE, carrier, SK_NOBODY, 1, sk_prop_subject(flag));
        state->at = world->rules->def->props[flag].at;
    } else {
        return;
    }
    *sk_carrying(world, carrier) = 0;
    state->holder = SK_NOBODY;
}

// The nearest agent at the flag among its owners or, if not `owner`, among others carrying nothing.
static int32_t claimant(SkWorld *world, int flag, int there, bool owner) {
    const SkRules *rules = world->rules;
    int count = 0;
    for (int index = 0; index < there; index++) {
        const int32_t agent = rules->present[index];
        rules->reached[count] = agent;
        count += owns(world, agent, flag) == owner && (owner || *sk_carrying(world, agent) == 0);
    }
    return sk_nearest_agent(world, rules->props[flag].at, rules->reached, count);
}

static void pick_up(SkWorld *world, int flag) {
    SkProp *state = &world->rules->props[flag];
    const int there = sk_participants_at(world, flag);
    state->holder = claimant(world, flag, there, false);
    if (state->holder != SK_NOBODY) {
        *sk_carrying(world, state->holder) = 1;
        sk_log_rule_event(world, SK_EVENT_TAKE, state->holder, SK_NOBODY, 1, sk_prop_subject(flag));
        return;
    }
    const int32_t owner = is_home(world, flag) ? SK_NOBODY : claimant(world, flag, there, true);
    if (owner != SK_NOBODY) {
        state->at = world->rules->def->props[flag].at;
        sk_log_rule_event(world, SK_EVENT_RETURN, owner, SK_NOBODY, 0, sk_prop_subject(flag));
    }
}

static void play(SkWorld *world) {
    const SkObjectiveDef *def = sk_objective(world);
    for (int index = 0; index < def->place_count; index++) {
        if (world->rules->props[def->places[index]].holder != SK_NOBODY) {
            carry(world, def->places[index]);
        }
    }
    for (int index = 0; index < def->place_count; index++) {
        if (world->rules->props[def->places[index]].holder == SK_NOBODY) {
            pick_up(world, def->places[index]);
        }
    }
}

static bool is_foreign(const SkWorld *world, int agent, int flag) {
    return !owns(world, agent, flag);
}

int sk_nearest_flag(const SkWorld *world, int agent, bool own) {
    return sk_nearest_place(world, agent, own ? owns : is_foreign);
}

static bool offers(const SkWorld *world, int agent, int flag) {
    return is_foreign(world, agent, flag) && world->rules->props[flag].holder == SK_NOBODY;
}

static bool is_with_ally(const SkWorld *world, int agent, int flag) {
    return sk_holding_squad(world, flag) == (int32_t)sk_squad_of(world, agent);
}

static bool is_wanted(const SkWorld *world, int agent, int flag) {
    return owns(world, agent, flag) ? !is_home(world, flag) : !is_with_ally(world, agent, flag);
}

static SkPlace place(const SkWorld *world, int agent) {
    if (*sk_carrying(world, agent) > 0) {
        return home_of(world, agent);
    }
    int flag = sk_nearest_place(world, agent, is_wanted);
    flag = flag == SK_NONE ? sk_nearest_place(world, agent, is_with_ally) : flag;
    return flag == SK_NONE ? home_of(world, agent) : sk_prop_place(world, flag);
}

static const char *task(const SkObjectiveTerms *terms, __attribute__((unused)) SkSquad squad,
                        SkArena *arena) {
    return sk_scoring_task("bring home", "bring home the most flags", terms, arena);
}

static const SkWording WORDING = {
    .unit = "flag", .units = "flags", .scored = "brought home", .task = task};

const SkObjective SK_CAPTURE_THE_FLAG = {
    .keys = SK_OBJECTIVE_KEYS("win_at", "who"),
    .win_at = 3,
    .attacker = SK_NONE,
    .needs_rival = true,
    .place_tag = SK_TAG_FLAG,
    .place = place,
    .judge = sk_judge_by_score,
    .play = play,
    .default_places = default_places,
    .offers = offers,
    .wording = &WORDING,
};
