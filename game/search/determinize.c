// Builds a world from what a squad knows. It starts from a new game and copies in only what is
// known, so state that is added to the world later stays hidden unless it is named here.
#include "game/search/determinize.h"

#include "sim/motion/wall_collision.h"
#include "sim/perception/percept.h"
#include "sim/perception/perception_scratch.h"
#include "sim/world/phases.h"

#include <string.h>

enum {
    GUESSES = 12,                    // for a place that is out of the squad's sight
    RNG_GUESSES = SK_RNG_AI + 0x100, // clear of the controllers' streams
};

#define GROUP_SCATTER 5.0f // metres from where an unknown agent is expected
#define SCATTER_STEP 0.75f // metres more with each guess that fails

typedef struct {
    SkWorld *sample, *real;
    SkSquad squad;
    SkSighting *sightings;
    SkPcg rng;
} Sampler;

static bool is_own(const Sampler *sampler, int agent) {
    return sk_squad_of(sampler->real, agent) == sampler->squad;
}

// The clock, the map, doors, deaths, and the draws that break ties.
static void copy_progress(const Sampler *sampler) {
    SkProgress *progress = sampler->sample->progress;
    *progress = *sampler->real->progress;
    memset(progress->rules_hash, 0, sizeof progress->rules_hash);
    sk_select_terrain(sampler->sample);
}

static void copy_own(const Sampler *sampler, int agent) {
    SkWorld *sample = sampler->sample;
    const SkWorld *real = sampler->real;
    sample->slots[agent] = real->slots[agent];
    const SkBody body = sk_body(sample, agent);
    sk_copy_lane(body, sk_body(real, agent), sizeof(SkBlock));
    *sk_memory(sample, agent, SK_ENEMIES) = *sk_memory(real, agent, SK_ENEMIES);
    // Whether a game keeps memories of allies depends on who watches it.
    body->knows[SK_ALLIES].remembered[0] = body->knows[SK_ALLIES].oldest[0] = 0;

    SkAgentRecord *life = &sample->lives[agent];
    const SkAgentRecord luck = *life;
    *life = real->lives[agent];
    life->aim = luck.aim;
    life->survives_lethal_hit = luck.survives_lethal_hit;
    if (real->rules) {
        sample->rules->agent_states[agent] = real->rules->agent_states[agent];
        memcpy(sk_ability_state(sample->rules, agent, 0), sk_ability_state(real->rules, agent, 0),
               (size_t)real->rules->def->ability_count * sizeof(SkAbilityState));
    }
}

// Deaths are common knowledge.
static void copy_deaths(const Sampler *sampler, int agent) {
    SkWorld *sample = sampler->sample;
    const SkWorld *real = sampler->real;
    const SkBody body = sk_body(sample, agent);
    SK_FIELD(body, anchor_tick) = real->progress->tick;
    if (!sk_alive(sk_body(real, agent))) {
        SK_FIELD(body, alive) = 0;
        SK_NOW(body, health) = 0;
        sample->lives[agent].died_at = real->lives[agent].died_at;
    }
    if (real->rules) {
        sample->rules->agent_states[agent].deaths = real->rules->agent_states[agent].deaths;
        sample->rules->agent_states[agent].returns_at = real->rules->agent_states[agent].returns_at;
    }
}

static void apply_sighting(const Sampler *sampler, int agent) {
    const SkSighting *sighting = &sampler->sightings[agent];
    const SkBody body = sk_body(sampler->sample, agent);
#define WRITE_FIELD(name) SK_NOW(body, name) = sighting->looks.name;
    SK_VISIBLE_FIELDS(WRITE_FIELD)
#undef WRITE_FIELD
    sk_place_body(sampler->sample, body, sk_position(body));
    SK_FIELD(body, weapon_ready) = sighting->weapon_ready;
    SK_FIELD(body, carrying) = sighting->carrying;
    if (sighting->age == 0 && sighting->weapon_ready > 0) { // so that one who was heard still is
        SK_FIELD(body, fired_at) = sighting->weapon_ready - sk_ticks(SK_STAT(body, cooldown));
    }
}

static bool is_perceived(const Sampler *sampler, int agent) {
    return sampler->sightings[agent].known && sampler->sightings[agent].age == 0;
}

// Everyone knows where a flag is, but who carries it only by seeing. So an unseen carrier is the
// first of its squad that isn't perceived, or better one that was last known to carry.
static int32_t guess_carrier(const Sampler *sampler, int flag) {
    const int32_t holder = sampler->real->rules->props[flag].holder;
    if (is_own(sampler, holder) || is_perceived(sampler, holder)) {
        return holder;
    }
    const SkSquadDef *squad =
        &sampler->real->model->scenario->squads[sk_squad_of(sampler->real, holder)];
    int32_t guess = SK_NOBODY;
    for (int agent = squad->first + squad->count; agent-- > squad->first;) {
        if (sk_alive(sk_body(sampler->sample, agent)) && !is_perceived(sampler, agent) &&
            (guess == SK_NOBODY ||
             sampler->sightings[agent].carrying >= sampler->sightings[guess].carrying)) {
            guess = agent;
        }
    }
    if (guess != SK_NOBODY) {
        const SkBody body = sk_body(sampler->sample, guess);
        sk_place_body(sampler->sample, body,
                      sk_nearest_free_position(
                          &sampler->sample->terrain->floor, sampler->real->rules->props[flag].at,
                          SK_STAT(body, radius), sampler->sample->progress->mirrored));
        SK_FIELD(body, carrying) = 1;
        sampler->sightings[guess] =
            (SkSighting){.known = true, .looks = sk_visible_state(&body->now)};
    }
    return guess;
}

static void copy_prop(const Sampler *sampler, int prop) {
    SkWorld *real = sampler->real;
    const SkPropDef *def = &real->rules->def->props[prop];
    const SkProp *state = &real->rules->props[prop];
    SkProp *guess = &sampler->sample->rules->props[prop];
    const bool is_place = sk_is_place(real, prop);
    const bool seen =
        !def->hidden || (state->present && sk_squad_sees(real, sampler->squad, state->at));
    if (!seen && !is_place) {
        // It is as it was when the game began, unless the squad sees that it isn't there.
        if (sk_squad_sees(real, sampler->squad, def->at)) {
            *guess = (SkProp){.due = SK_FOREVER, .holder = SK_NOBODY};
        }
        return;
    }
    *guess = *state;
    guess->touched = 0;
    if (!seen) {
        guess->amount = def->amount;
        guess->due = SK_FOREVER;
    }
    if (state->holder != SK_NOBODY) { // of a zone's holder, only the squad matters
        guess->holder = is_place && real->model->objective->place_tag == SK_TAG_FLAG
                            ? guess_carrier(sampler, prop)
                            : real->model->scenario->squads[sk_holding_squad(real, prop)].first;
    }
}

// Scores, variables and triggers are common knowledge.
static void copy_rules(const Sampler *sampler) {
    const SkRules *real = sampler->real->rules;
    SkRules *rules = sampler->sample->rules;
    *rules->totals = *real->totals;
    memcpy(rules->triggers, real->triggers, (size_t)real->def->trigger_count * sizeof(int32_t));
    for (int prop = 0; prop < real->def->prop_count; prop++) {
        copy_prop(sampler, prop);
    }
}

// Squads keep together, so an unknown agent is expected beside a known one. If none is known, it is
// on its way to its objective. Neutrals stay where they began.
static SkVec2 expected_place(Sampler *sampler, int agent) {
    const SkWorld *sample = sampler->sample;
    const SkBody body = sk_body(sample, agent);
    const SkSquad squad = sk_squad_of(sample, agent);
    const SkSquadDef *def = &sample->model->scenario->squads[squad];
    if (squad == SK_NEUTRAL) {
        return sk_position(body);
    }
    SkVec2 goal = sk_objective_place(sample, agent).thing.at;
    const int start = (int)sk_pcg_below(&sampler->rng, (uint32_t)def->count);
    for (int index = 0; index < def->count; index++) {
        const SkSighting *mate = &sampler->sightings[def->first + (start + index) % def->count];
        if (mate->known) {
            goal = (SkVec2){mate->looks.x, mate->looks.y};
            break;
        }
    }
    const SkVec2 way = sk_sub(goal, sk_position(body));
    const float reach = SK_STAT(body, speed) * sk_seconds(sample->progress->tick);
    return sk_dot(way, way) <= reach * reach
               ? goal
               : sk_add(sk_position(body), sk_with_length(way, reach));
}

// Moves an agent that isn't perceived to a place that the squad doesn't see. If no guess is one, it
// stays where it began or was last known.
static void guess_place(Sampler *sampler, int agent) {
    SkWorld *sample = sampler->sample;
    const SkBody body = sk_body(sample, agent);
    const bool remembered = sampler->sightings[agent].known;
    const SkVec2 centre = remembered ? sk_position(body) : expected_place(sampler, agent);
    const bool stays = remembered || sk_squad_of(sample, agent) == SK_NEUTRAL;
    SkVec2 place = sk_position(body);
    for (int guess = 0; guess < GUESSES && SK_STAT(body, speed) > 0; guess++) {
        const float scatter = (stays ? 0 : GROUP_SCATTER) + SCATTER_STEP * (float)guess;
        const float x = 2 * sk_pcg_unit(&sampler->rng) - 1, y = 2 * sk_pcg_unit(&sampler->rng) - 1;
        const SkVec2 at = sk_add(
            centre, sk_scale((SkVec2){x, y}, sample->progress->mirrored ? -scatter : scatter));
        if (sk_is_on_map(&sample->terrain->floor, at) &&
            sk_body_fits(&sample->terrain->floor, at, SK_STAT(body, radius)) &&
            !sk_squad_sees(sampler->real, sampler->squad, at)) {
            place = at;
            break;
        }
    }
    sk_place_where_free(sample, body, place);
}

void sk_determinize(SkWorld *sample, SkWorld *real, SkSquad squad, uint64_t seed,
                    SkSighting *sightings) {
    const int agents = real->model->scenario->agent_count;
    Sampler sampler = {sample, real, squad, sightings,
                       sk_pcg_stream(seed, SK_SAMPLE_NUMBER, 0, RNG_GUESSES)};
    sk_pool_sightings(real, squad, sightings);
    sk_world_reset_alike(sample, real->progress, seed, SK_SAMPLE_NUMBER);
    copy_progress(&sampler);
    for (int agent = 0; agent < agents; agent++) {
        (is_own(&sampler, agent) ? copy_own : copy_deaths)(&sampler, agent);
        if (sightings[agent].known) {
            apply_sighting(&sampler, agent);
        }
    }
    sk_list_living(sample);
    if (real->rules) {
        copy_rules(&sampler);
    }
    for (int agent = 0; agent < agents; agent++) {
        if (!is_own(&sampler, agent) && !is_perceived(&sampler, agent) &&
            sk_alive(sk_body(sample, agent))) {
            guess_place(&sampler, agent);
        }
    }
    if (sample->scratch->is_large) {
        sk_sort_slots(sample);
    }
    sample->progress->perception_dirty = true;
    sample->sense(sample, false);
}
