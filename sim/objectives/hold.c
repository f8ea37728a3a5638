// The `hold` objective: score by being the only squad in a zone.
#include "sim/objectives/common.h"
#include "sim/objectives/wording.h"

#define DEFAULT_RADIUS 4.0f

static int default_places(const SkScenario *scenario, SkPropDef places[SK_SQUAD_COUNT]) {
    places[0].at = sk_between_bases(scenario);
    places[0].radius = DEFAULT_RADIUS;
    return 1;
}

static void play(SkWorld *world) {
    const SkObjectiveDef *def = sk_objective(world);
    for (int index = 0; index < def->place_count; index++) {
        const int32_t squad = sk_contest_zone(world, def->places[index]);
        if (squad != SK_NONE) {
            sk_award(world, (SkSquad)squad, SK_TICK_SECONDS);
        }
    }
}

// One agent keeps a zone, and the others are free to take the next.
static bool needs(const SkWorld *world, int agent, int zone) {
    return world->rules->props[zone].holder == agent ||
           sk_holding_squad(world, zone) != (int32_t)sk_squad_of(world, agent);
}

static SkPlace place(const SkWorld *world, int agent) {
    int zone = sk_nearest_place(world, agent, needs);
    zone = zone == SK_NONE ? sk_nearest_place(world, agent, NULL) : zone;
    return zone == SK_NONE ? sk_own_base(world, agent) : sk_prop_place(world, zone);
}

static const char *task(const SkObjectiveTerms *terms, __attribute__((unused)) SkSquad squad,
                        SkArena *arena) {
    return sk_scoring_task("hold zones for", "hold zones the longest", terms, arena);
}

static const SkWording WORDING = {
    .unit = "s", .units = "s", .scored = "held zones for", .task = task};

const SkObjective SK_HOLD = {
    .keys = SK_OBJECTIVE_KEYS("win_at", "who"),
    .win_at = 60,
    .attacker = SK_NONE,
    .place_tag = SK_TAG_ZONE,
    .place = place,
    .judge = sk_judge_by_score,
    .play = play,
    .default_places = default_places,
    .wording = &WORDING,
};
