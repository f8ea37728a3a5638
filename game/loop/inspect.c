// Reports what an agent knows and how, its current action and its route.
#include "game/loop/inspect.h"

#include "game/loop/game_internal.h"
#include "sim/map/clearance.h"
#include "sim/rules/rules.h"
#include "sim/world/fork_state.h"

#include <stdlib.h>

const char *const SK_SOURCE_NAMES[SK_SOURCE_COUNT] = {"seen", "heard", "told", "remembered"};

static bool sees(const SkWorld *world, SkBody observer, SkBody other) {
    return sk_sees(world, observer, sk_position(other), sk_body_cell(other));
}

static bool hears(const SkWorld *world, const SkPercept *percept, SkThing other) {
    const bool fired = world->lanes[other.detail / SK_BLOCK].fired >> other.detail % SK_BLOCK & 1;
    return fired && sk_distance2(other.at, sk_position(percept->self)) <=
                        SK_FIELD(percept->self, derived.hearing2);
}

static bool reaches(SkBody sender, SkBody receiver) {
    return sk_alive(sender) && sk_distance2(sk_position(sender), sk_position(receiver)) <=
                                   SK_FIELD(sender, derived.comm2);
}

// The allies whose radio reaches it, and NULL. Release with free().
static SkBody *find_senders(const SkWorld *world, const SkPercept *percept) {
    const SkSquadDef *squad = &sk_scenario(percept)->squads[percept->squad];
    SkBody *senders = sk_alloc((size_t)squad->count + 1, sizeof(SkBody)), *next = senders;
    for (int32_t ally = squad->first; ally < squad->first + squad->count; ally++) {
        if (reaches(sk_body(world, ally), percept->self)) {
            *next++ = sk_body(world, ally);
        }
    }
    return senders;
}

static int32_t find_teller(const SkWorld *world, const SkPercept *percept, const SkBody *senders,
                           SkThing thing) {
    const SkBody other = sk_body(world, thing.id);
    const SkSquadDef *squad = &sk_scenario(percept)->squads[percept->squad];
    if (thing.id >= squad->first && thing.id < squad->first + squad->count &&
        reaches(other, percept->self)) {
        return thing.id;
    }
    for (; *senders; senders++) {
        if (*senders != other && sees(world, *senders, other)) {
            return sk_agent_of(*senders);
        }
    }
    return SK_NOBODY;
}

static SkKnown describe(const SkWorld *world, const SkPercept *percept, const SkBody *senders,
                        SkThing thing) {
    SkKnown known = {.agent = thing.id,
                     .source = SK_BY_MEMORY,
                     .teller = SK_NOBODY,
                     .age = sk_age_ticks(percept, thing),
                     .at = thing.at,
                     .health = SK_LAST_KNOWN(percept, thing, health),
                     .enemy = sk_is_enemy(percept, thing)};
    if (!sk_is_current(thing)) {
        return known;
    }
    if (sees(world, percept->self, sk_body(world, thing.id))) {
        known.source = SK_BY_SIGHT;
        return known;
    }
    known.teller =
        hears(world, percept, thing) ? SK_NOBODY : find_teller(world, percept, senders, thing);
    known.source = known.teller == SK_NOBODY ? SK_BY_HEARING : SK_BY_RADIO;
    return known;
}

// Before its moment a fork only copies its past. The brains run there, and the agent may have
// another number.
static bool in_past(const SkGame *game) {
    return game->world->progress->tick < game->past_ticks;
}

static int past_agent(const SkGame *game, int agent) {
    const SkMoment *moment = game->match->moment;
    int old = moment->past->scenario.agent_count - 1;
    while (old > 0 && moment->agent_remap[old] > agent) {
        old--;
    }
    return old;
}

int32_t sk_game_traced_agent(const SkGame *game, int32_t traced) {
    return in_past(game) && traced >= 0 && traced < game->past->match->scenario.agent_count
               ? game->match->moment->agent_remap[sk_game_traced_agent(game->past, traced)]
               : traced;
}

int sk_game_known(const SkGame *game, int agent, SkKnown *known) {
    if (in_past(game)) {
        const int count = sk_game_known(game->past, past_agent(game, agent), known);
        for (int i = 0; i < count; i++) {
            known[i].agent = sk_remapped_agent(game->match->moment->agent_remap, known[i].agent);
            known[i].teller = sk_remapped_agent(game->match->moment->agent_remap, known[i].teller);
        }
        return count;
    }
    SkController *controller = &game->controllers[agent];
    SkBody *senders = find_senders(game->world, &controller->percept);
    int count = 0;
    for (int other = 0; other < game->match->scenario.agent_count; other++) {
        const SkThing thing = game->match->host.vocabulary.recall(controller, other);
        if (other != agent && thing.id != SK_NOTHING) {
            known[count++] = describe(game->world, &controller->percept, senders, thing);
        }
    }
    free(senders);
    return count;
}

bool sk_game_knows_prop(const SkGame *game, int agent, int prop, SkVec2 *at) {
    *at = game->world->rules->props[prop].at;
    return sk_knows_prop(&game->controllers[agent].percept, prop);
}

void sk_game_trace(SkGame *game, int agent, const SkTracer *tracer) {
    game->controllers[agent].thinker.tracer = tracer;
    if (game->past) {
        sk_game_trace(game->past, past_agent(game, agent), in_past(game) ? tracer : NULL);
    }
}

SkSpan sk_game_action(const SkGame *game, int agent) {
    return in_past(game) ? sk_inherit_span(game->match->moment,
                                           sk_game_action(game->past, past_agent(game, agent)))
                         : game->ai_states[agent].span;
}

int sk_game_route(const SkGame *game, int agent, SkVec2 points[SK_ROUTE_POINTS]) {
    if (in_past(game)) {
        return sk_game_route(game->past, past_agent(game, agent), points);
    }
    const SkPathProgress *path = &game->ai_states[agent].path;
    if (!path->planned || path->followed_until != game->world->progress->tick) {
        return 0;
    }
    const int size = sk_body_size(game->match->scenario.agents[agent].stats.radius);
    int count = 0;
    for (int index = path->next; index < path->route.count; index++) {
        points[count++] = sk_node_centre(path->route.points[index], size);
    }
    if (count > 0 && path->route.end == SK_ROUTE_COMPLETE) {
        points[count - 1] = path->last_goal;
    }
    return count;
}
