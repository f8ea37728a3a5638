// Builds the final scenario: each agent's name, tags and stats, then the rules and the map.
#include "sim/load/scenario/resolve.h"

#include "sim/load/rules/rules.h"
#include "sim/load/scenario/doors.h"
#include "sim/load/scenario/map_recipe.h"
#include "sim/load/scenario/types.h"

#include <string.h>

typedef struct {
    SkReader *reader;
    const SkScenarioSpec *spec;
    SkArena *arena;
    SkScenario *scenario;
    SkAgentDef *agents;
    SkNames tags;
    const SkTrait *last_tags, *last_abilities; // of the last agent
} Resolver;

// One squad while its agents are made.
typedef struct {
    SkSquad side;
    const SkNames *sets[2]; // the scenario's, then the lineup's
    SkNames numbers;        // of int: how many agents have been named after each stem
    SkNames names;
} Squad;

const char *sk_agent_selector(const SkAgentDef *agent, int way) {
    return way == SK_BY_ALL    ? "all"
           : way == SK_BY_TYPE ? agent->type
                               : strchr(agent->name, '.') + 1;
}

static void gather_own_tags(SkReader *reader, const SkTraits *traits, SkNames *tags) {
    const SkTrait *trait = traits->of[SK_TRAIT_TAGS];
    for (int i = 0; trait && i < trait->tags.count; i++) {
        sk_names_add(tags, ((const char **)trait->tags.items)[i], &reader->arena);
    }
}

static void gather_squad_tags(SkReader *reader, const SkRoster *roster, const SkNames *set,
                              SkNames *tags) {
    for (int i = 0; i < roster->groups.count; i++) {
        gather_own_tags(reader, &((const SkGroup *)roster->groups.items)[i].traits, tags);
    }
    for (int i = 0; i < set->count; i++) {
        gather_own_tags(reader, set->items[i].value, tags);
    }
}

void sk_gather_tags(SkReader *reader, const SkScenarioSpec *spec, const SkSquadChanges *changes,
                    SkNames *tags) {
    sk_names_add(tags, "ally", &reader->arena);
    sk_names_add(tags, "enemy", &reader->arena);
    for (int i = 0; i < spec->types.count; i++) {
        sk_names_add(tags, spec->types.items[i].name, &reader->arena);
    }
    for (int i = 0; i < spec->types.count; i++) {
        gather_own_tags(reader, &((const SkAgentType *)spec->types.items[i].value)->traits, tags);
    }
    for (SkSquad side = 0; side < SK_TEAM_COUNT; side++) {
        gather_squad_tags(reader, &spec->squads[side].roster, &spec->squads[side].set, tags);
    }
    if (changes) {
        gather_squad_tags(reader, &changes->roster, &changes->set, tags);
    }
    sk_gather_rule_tags(reader, spec, tags);
}

void sk_set_scenario_tags(SkScenario *scenario, const SkNames *tags, SkArena *arena) {
    const char **names = SK_NEW(arena, const char *, tags->count);
    for (int i = 0; i < tags->count; i++) {
        names[i] = sk_arena_text(arena, tags->items[i].name);
    }
    scenario->tag_names = names;
    scenario->tag_count = tags->count;
}

static void add_tag(const Resolver *resolver, const char *name, int32_t *tags, int *count) {
    tags[*count] = sk_names_find(&resolver->tags, name);
    *count += !sk_lists_tag(tags, *count, tags[*count]);
}

static void give_tags(Resolver *resolver, const SkTrait *own, const SkTrait *abilities,
                      SkAgentDef *agent) {
    if (agent > resolver->agents && agent[-1].type == agent->type &&
        agent[-1].squad == agent->squad && resolver->last_tags == own &&
        resolver->last_abilities == abilities) {
        agent->tags = agent[-1].tags;
        agent->tag_count = agent[-1].tag_count;
        agent->abilities = agent[-1].abilities;
        return;
    }
    const int own_count = own ? own->tags.count : 0,
              ability_count = abilities ? abilities->tags.count : 0;
    int32_t *tags = SK_NEW(resolver->arena, int32_t, 2 + own_count + ability_count);
    add_tag(resolver, agent->type, tags, &agent->tag_count);
    for (int i = 0; i < own_count; i++) {
        add_tag(resolver, ((const char **)own->tags.items)[i], tags, &agent->tag_count);
    }
    add_tag(resolver, sk_squad_name(agent->squad), tags, &agent->tag_count);
    for (int i = 0; i < ability_count; i++) {
        const char *name = ((const char **)abilities->tags.items)[i];
        const int ability = sk_find_named(resolver->reader, abilities->at, "ability", name,
                                          &resolver->spec->abilities.members);
        if (ability >= 0 && ability < SK_MAX_ABILITIES) {
            agent->abilities |= 1u << ability;
            add_tag(resolver, name, tags, &agent->tag_count);
        }
    }
    agent->tags = tags;
    resolver->last_tags = own;
    resolver->last_abilities = abilities;
}

static float starting_amount(SkReader *reader, const SkTrait *given, float full,
                             const SkAgentDef *agent) {
    if (given && given->number > full) {
        sk_json_reject(given->at, reader->error,
                       "%g is more than the %g that %s can have; lower it, or raise the maximum",
                       (double)given->number, (double)full, agent->name);
    }
    return given ? given->number : full;
}

static void give_stats(SkReader *reader, const SkTraits *traits, SkAgentDef *agent) {
    SkStats *stats = &agent->stats;
    for (int index = 0; index < SK_STAT_COUNT; index++) {
        const SkStatRow *row = &SK_STAT_ROWS[index];
        const float value = traits->of[index] ? traits->of[index]->number : row->lowest;
        memcpy((char *)stats + row->offset, &value, sizeof value);
    }
    const SkTrait *const *given = traits->of;
    stats->health = starting_amount(reader, given[SK_STAT_TRAIT(health)], stats->max_health, agent);
    stats->ammo = starting_amount(reader, given[SK_STAT_TRAIT(ammo)], stats->max_ammo, agent);
    stats->supplies =
        starting_amount(reader, given[SK_STAT_TRAIT(supplies)], stats->max_supplies, agent);
#define NOTE_GIVEN(name, ...) agent->given.name = given[SK_STAT_TRAIT(name)] ? stats->name : -1;
    SK_STARTING_STATS(NOTE_GIVEN)
#undef NOTE_GIVEN
    if (!given[SK_STAT_TRAIT(aim)]) {
        stats->aim = (1 + stats->expertise) / 2;
    }
    if (!given[SK_STAT_TRAIT(blunder_rate)]) {
        stats->blunder_rate = (1 - stats->expertise) / 4;
    }
}

int sk_spec_default_pathfinder(const SkReader *reader, const SkScenarioSpec *spec) {
    const bool maps_vary = sk_spec_has_recipe(spec) && !spec->recipe.seed;
    return maps_vary ? reader->unprepared_pathfinder : 0;
}

static void give_traits(Resolver *resolver, const SkTraits *traits, SkAgentDef *agent) {
    SkReader *reader = resolver->reader;
    for (int index = 0; index < SK_TRAIT_COUNT; index++) {
        sk_watch_mark_used(traits->of[index] ? traits->of[index]->watch : NULL);
    }
    give_stats(reader, traits, agent);
    give_tags(resolver, traits->of[SK_TRAIT_TAGS], traits->of[SK_TRAIT_ABILITIES], agent);
    const SkTrait *pathfinder = traits->of[SK_TRAIT_PATHFINDER];
    const SkTrait *steering = traits->of[SK_TRAIT_STEERING];
    const int default_pathfinder = sk_spec_default_pathfinder(reader, resolver->spec);
    agent->pathfinder =
        sk_choice_name(reader->pathfinders, pathfinder ? pathfinder->choice : default_pathfinder);
    agent->steering = sk_choice_name(reader->steerings, steering ? steering->choice : 0);
    const SkTrait *at = traits->of[SK_TRAIT_AT], *facing = traits->of[SK_TRAIT_FACING];
    if (at) {
        sk_spec_check_point(reader, resolver->spec, at->at, at->point);
        agent->placed = true;
        agent->at = at->point;
    }
    if (facing) {
        agent->turned = true;
        agent->facing = facing->number;
    }
}

static void give_name(Resolver *resolver, Squad *squad, const SkGroup *group, SkAgentDef *agent) {
    SkReader *reader = resolver->reader;
    agent->name =
        sk_arena_format(resolver->arena, "%s.%s", sk_squad_name(squad->side),
                        sk_next_agent_name(group, agent->type, &squad->numbers, &reader->arena));
    if (!sk_names_claim(&squad->names, agent->name, &reader->arena)) {
        sk_json_reject(group->at, reader->error, "two agents are named %s; give one another name",
                       agent->name);
    }
    for (int way = 0; reader->unused_settings && way < SK_SELECTOR_COUNT; way++) {
        SkUnusedSettings *unused_settings = reader->unused_settings;
        sk_names_add(&unused_settings->players, sk_agent_selector(agent, way),
                     &unused_settings->arena);
    }
}

static void add_group(Resolver *resolver, Squad *squad, const SkGroup *group) {
    SkReader *reader = resolver->reader;
    const SkNames *types = &resolver->spec->types;
    const int type = group->type ? sk_find_type(reader, types, group->type) : -1;
    if (type < 0 || group->count == 0) {
        return;
    }
    const SkAgentType *own = types->items[type].value;
    sk_type_mark_used(own);
    // Stops at the first error, which would repeat for every agent of the group.
    const int errors = reader->error->count;
    for (int i = 0; i < group->count && reader->error->count == errors; i++) {
        SkAgentDef *agent = &resolver->agents[resolver->scenario->agent_count++];
        agent->squad = squad->side;
        agent->type = resolver->scenario->tag_names[SK_TAG_ENEMY + 1 + type];
        give_name(resolver, squad, group, agent);
        SkTraits traits = own->traits;
        sk_traits_overlay(&traits, &group->traits);
        for (size_t set = 0; set < SK_COUNT(squad->sets); set++) {
            for (int way = 0; way < SK_SELECTOR_COUNT; way++) {
                sk_traits_overlay(&traits,
                                  sk_names_get(squad->sets[set], sk_agent_selector(agent, way)));
            }
        }
        give_traits(resolver, &traits, agent);
    }
}

static uint32_t enemies_of(const SkScenarioSpec *spec, SkSquad side) {
    const SkSquadSpec *neutral = &spec->squads[SK_NEUTRAL];
    const uint32_t hostile = neutral->at ? (1 << SK_RED | 1 << SK_BLUE) & ~neutral->friendly_to : 0;
    return side == SK_NEUTRAL ? hostile
                              : 1u << sk_rival(side) | (hostile >> side & 1) << SK_NEUTRAL;
}

static void add_squad(Resolver *resolver, SkSquad side, const SkRoster *roster,
                      const SkNames *lineup_set) {
    const SkSquadSpec *spec = &resolver->spec->squads[side];
    SkScenario *scenario = resolver->scenario;
    const int first = scenario->agent_count;
    Squad squad = {.side = side, .sets = {&spec->set, lineup_set}};
    for (int i = 0; i < roster->groups.count; i++) {
        add_group(resolver, &squad, &((const SkGroup *)roster->groups.items)[i]);
    }
    for (const SkRosterChange *change = roster->changes; change; change = change->next) {
        sk_watch_mark_used(change->watch);
    }
    // The scenario's roster is checked even when a lineup replaces it.
    if (roster != &spec->roster) {
        sk_check_roster_types(resolver->reader, &spec->roster, &resolver->spec->types);
    }
    scenario->squads[side] = (SkSquadDef){spec->base,
                                          (SkSpawn)spec->spawn,
                                          first,
                                          scenario->agent_count - first,
                                          enemies_of(resolver->spec, side),
                                          spec->respawn,
                                          spec->lives};
}

static int64_t count_agents(SkReader *reader, const SkSquadSpec *squad, const SkRoster *roster,
                            bool may_be_empty) {
    const SkList *groups = &roster->groups;
    int64_t count = 0;
    for (int i = 0; i < groups->count; i++) {
        count += ((const SkGroup *)groups->items)[i].count;
    }
    if (!groups->at && squad->at) {
        sk_reject_missing(reader, squad->at, "agents");
    } else if (groups->at && count == 0 && !may_be_empty && cJSON_IsArray(groups->at->node) &&
               cJSON_GetArraySize(groups->at->node) == groups->count) {
        sk_json_reject(groups->at, reader->error,
                       "the squad is empty; add an agent, as in {\"type\": \"soldier\"}");
    }
    return count;
}

bool sk_spec_resolve(SkReader *reader, const SkScenarioSpec *spec,
                     const SkSquadChanges *const changes[SK_TEAM_COUNT], SkArena *arena,
                     SkScenario *scenario) {
    *scenario = (SkScenario){.file = sk_arena_text(arena, spec->at->file),
                             .map = spec->map,
                             .time_limit = spec->time_limit,
                             .doors = sk_copy_doors(&spec->doors, arena),
                             .door_count = spec->doors.count};
    Resolver resolver = {.reader = reader, .spec = spec, .arena = arena, .scenario = scenario};
    const SkRoster *rosters[SK_TEAM_COUNT];
    int64_t total = 0;
    for (SkSquad side = 0; side < SK_TEAM_COUNT; side++) {
        const SkSquadSpec *squad = &spec->squads[side];
        rosters[side] =
            changes[side]->roster.groups.at && squad->at ? &changes[side]->roster : &squad->roster;
        total += count_agents(reader, squad, rosters[side], side == SK_NEUTRAL);
        sk_gather_tags(reader, spec, changes[side], &resolver.tags);
    }
    sk_set_scenario_tags(scenario, &resolver.tags, arena);
    if (total > SK_MAX_AGENTS) {
        sk_json_reject(spec->at, reader->error,
                       "%lld agents are more than the limit of %d; lower the counts",
                       (long long)total, SK_MAX_AGENTS);
        return false;
    }
    scenario->agents = resolver.agents = SK_NEW(arena, SkAgentDef, total);
    for (SkSquad side = 0; side < SK_TEAM_COUNT; side++) {
        add_squad(&resolver, side, rosters[side], &changes[side]->set);
    }
    sk_resolve_rules(reader, spec, &resolver.tags, arena, scenario);
    if (sk_spec_has_recipe(spec) && reader->error->count == 0) {
        sk_apply_recipe(scenario, spec->recipe, reader->interner, arena);
    } else {
        const size_t cells = (size_t)spec->map.width * (size_t)spec->map.height;
        scenario->map.cells = reader->interner ? sk_intern(reader->interner, spec->map.cells, cells)
                                               : sk_arena_copy(arena, spec->map.cells, cells, 1);
    }
    return scenario->agent_count == total && scenario->squads[SK_RED].count > 0 &&
           (scenario->squads[SK_BLUE].count > 0 || !spec->squads[SK_BLUE].at);
}
