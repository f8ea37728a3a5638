// The `eliminate` objective: kill every enemy. With `zone_radius`, the squad that has held a zone
// for longer wins at the time limit, so waiting loses.
#include "sim/objectives/common.h"
#include "sim/objectives/wording.h"

enum {
    HUNTING_ODDS = 2
};

static bool has_zone(const SkObjectiveDef *def) {
    return def->zone_radius > 0;
}

static int default_places(const SkScenario *scenario, SkPropDef places[SK_SQUAD_COUNT]) {
    places[0].at = sk_between_bases(scenario);
    places[0].radius = scenario->rules.objective.zone_radius;
    return 1;
}

// The squad with more agents there takes a zone, so one hidden agent can't block it. It stays
// theirs when they leave, so they are free to hunt.
static void contest(SkWorld *world, int zone) {
    const int32_t *agents = world->rules->present;
    const int count = sk_participants_at(world, zone);
    int red = 0; // the list has red's agents first
    while (red < count && sk_squad_of(world, agents[red]) == SK_RED) {
        red++;
    }
    const int blue = count - red;
    const SkSquad more = red > blue ? SK_RED : SK_BLUE;
    const SkProp *state = &world->rules->props[zone];
    if (!state->present || (red == blue && count > 0)) {
        sk_set_holder(world, zone, SK_NOBODY);
    } else if (count > 0 && sk_holding_squad(world, zone) != (int32_t)more) {
        sk_set_holder(world, zone,
                      more == SK_RED ? sk_nearest_agent(world, state->at, agents, red)
                                     : sk_nearest_agent(world, state->at, agents + red, blue));
    }
}

static void play(SkWorld *world) {
    const SkObjectiveDef *def = sk_objective(world);
    for (int index = 0; index < def->place_count; index++) {
        contest(world, def->places[index]);
        const int32_t squad = sk_holding_squad(world, def->places[index]);
        if (squad != SK_NONE) {
            sk_award(world, (SkSquad)squad, SK_TICK_SECONDS);
        }
    }
}

static bool is_to_take(const SkWorld *world, int agent, int zone) {
    return sk_holding_squad(world, zone) != (int32_t)sk_squad_of(world, agent);
}

// A squad leaves the zones that it holds only for an enemy that is nearly beaten. Otherwise an
// enemy that waits at home could draw it into an ambush.
static int zone_for(const SkWorld *world, int agent) {
    const SkSquad squad = sk_squad_of(world, agent);
    const int zone = sk_nearest_place(world, agent, is_to_take);
    const bool outnumbers =
        world->progress->alive[squad] >= HUNTING_ODDS * world->progress->alive[sk_rival(squad)];
    return zone != SK_NONE || outnumbers ? zone : sk_nearest_place(world, agent, NULL);
}

static SkPlace place(const SkWorld *world, int agent) {
    const int zone = has_zone(sk_objective(world)) ? zone_for(world, agent) : SK_NONE;
    return zone == SK_NONE ? sk_base_place(world, sk_rival(sk_squad_of(world, agent)))
                           : sk_prop_place(world, zone);
}

static SkVerdict judge(const SkWorld *world, bool time_is_up) {
    if (!time_is_up) {
        return (SkVerdict){.winner = SK_UNDECIDED};
    }
    return (SkVerdict){has_zone(sk_objective(world)) ? sk_leader(world) : SK_DRAW,
                       SK_BY_TIME_LIMIT};
}

static float state_score(const SkWorld *world, SkSquad squad) {
    return has_zone(sk_objective(world)) ? 0 : (float)world->progress->deaths[sk_rival(squad)];
}

static const char *zone_task(const SkObjectiveTerms *terms, __attribute__((unused)) SkSquad squad,
                             SkArena *arena) {
    return sk_arena_format(
        arena, "kill every enemy, or %s",
        sk_scoring_task("hold the zone for", "hold the zone the longest", terms, arena));
}

static const SkWording ZONE_WORDING = {
    .unit = "s", .units = "s", .scored = "held the zone for", .task = zone_task};

static const SkWording *wording_for(const cJSON *settings) {
    const cJSON *radius = cJSON_GetObjectItem(settings, "zone_radius");
    return cJSON_GetNumberValue(radius) > 0 ? &ZONE_WORDING : NULL;
}

static const char *task(const SkObjectiveTerms *terms, __attribute__((unused)) SkSquad squad,
                        SkArena *arena) {
    return sk_scoring_task("make", "kill every enemy", terms, arena);
}

static bool keeps_score(const SkObjectiveTerms *terms, __attribute__((unused)) SkSquad squad) {
    return terms->win_at > 0;
}

static const SkWording WORDING = {.unit = "kill",
                                  .units = "kills",
                                  .scored = "made",
                                  .task = task,
                                  .keeps_score = keeps_score,
                                  .variant = wording_for};

const SkObjective SK_ELIMINATE = {
    .keys = SK_OBJECTIVE_KEYS("win_at", "zone_radius"),
    .attacker = SK_NONE,
    .needs_rival = true,
    .place_tag = SK_TAG_ZONE,
    .place = place,
    .judge = judge,
    .hunters = SK_ALL_HUNT,
    .play = play,
    .state_score = state_score,
    .has_places = has_zone,
    .default_places = default_places,
    .wording = &WORDING,
};
