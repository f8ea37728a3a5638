// Effects of abilities, props and triggers: queued during a tick, and applied together at its end.
#include "sim/rules/rules.h"
#include "sim/world/combat.h"
#include "sim/world/phases.h"

// The agent's pending changes. The first call also queues its SkVitalsChange with the tick's
// interactions.
static SkPending *pending_for(SkWorld *world, int agent) {
    SkRules *rules = world->rules;
    SkPending *pending = &rules->pending_agents[agent];
    if (!pending->affected) {
        pending->affected = true;
        rules->affected[rules->affected_count++] = agent;
        world->interactions[world->interaction_count++] = (SkInteraction){SK_AFFECT, agent, agent};
    }
    return pending;
}

static void change_vitals(SkWorld *world, const SkEffectDef *effect, const SkEffectSource *source,
                          int agent) {
    const SkBody body = sk_body(world, agent);
    SkVitalsChange *sum = &world->effects[agent];
    if (effect->damage > 0) {
        const float damage = sk_add_damage(world, source->agent, agent,
                                           effect->damage * source->damage_factor, effect->melee);
        SK_FIELD(body, shot_at) = world->progress->tick;
        sk_log_rule_event(world, SK_EVENT_HIT, source->agent, agent, damage, source->subject);
    }
    const float healing = effect->heal + effect->heal_share * SK_STAT(body, max_health);
    if (healing > 0) {
        sk_log_rule_event(world, SK_EVENT_HEAL, source->agent, agent,
                          sk_heal(world, source->agent, agent, healing), source->subject);
    }
    if (effect->ammo + effect->supplies > 0) {
        sum->ammo += effect->ammo;
        sum->supplies += effect->supplies;
        sk_log_rule_event(world, SK_EVENT_SUPPLY, source->agent, agent,
                          effect->ammo + effect->supplies, source->subject);
    }
}

static void push(SkWorld *world, const SkEffectDef *effect, const SkEffectSource *source,
                 SkThing thing, SkPending *pending) {
    if (effect->push > 0) {
        SkVec2 away = sk_sub(thing.at, source->at);
        if (sk_dot(away, away) == 0 && source->agent != SK_NOBODY) {
            away = sk_facing(sk_body(world, source->agent));
        }
        pending->push = sk_add(pending->push, sk_with_length(away, effect->push));
        sk_log_rule_event(world, SK_EVENT_PUSH, source->agent, sk_target_number(thing),
                          effect->push, source->subject);
    }
}

static void affect_agent(SkWorld *world, const SkEffectDef *effect, const SkEffectSource *source,
                         int agent) {
    SkRules *rules = world->rules;
    SkPending *pending = pending_for(world, agent);
    change_vitals(world, effect, source, agent);
    push(world, effect, source, (SkThing){sk_position(sk_body(world, agent)), agent, 0}, pending);
    if (effect->give != SK_NONE) {
        rules->granted_uses[agent * rules->def->ability_count + effect->give]++;
    }
    if (effect->boost) {
        const SkBoost *boost = effect->boost, sum = pending->boost;
        pending->boost =
            (SkBoost){sk_max(sum.damage, boost->damage), sk_max(sum.speed, boost->speed),
                      sk_max(sum.damage_taken, boost->damage_taken)};
        pending->boost_ticks =
            effect->lasts > pending->boost_ticks ? effect->lasts : pending->boost_ticks;
        sk_log_rule_event(world, SK_EVENT_BOOST, source->agent, agent, sk_seconds(effect->lasts),
                          source->subject);
    }
}

static void affect(SkWorld *world, const SkEffectDef *effect, const SkEffectSource *source,
                   int32_t id) {
    const SkScenario *scenario = world->model->scenario;
    const SkThing thing = {.id = id};
    if (!sk_matches_filter(scenario, effect->affects, id, source->squad)) {
        return;
    }
    if (id >= 0) {
        affect_agent(world, effect, source, id);
    } else if (sk_is_prop(thing) && sk_prop_of(thing) >= scenario->door_count) {
        SkPending *pending = &world->rules->pending_props[sk_prop_of(thing)];
        pending->hidden |= effect->remove;
        push(world, effect, source, sk_prop_thing(world, sk_prop_of(thing)), pending);
    }
}

static void affect_area(SkWorld *world, const SkEffectDef *effect, const SkEffectSource *source,
                        SkThing centre) {
    const SkRules *rules = world->rules;
    const bool everywhere = centre.id == SK_NOTHING;
    const float radius = everywhere ? INFINITY : effect->radius;
    SkEffectSource from_centre = *source;
    from_centre.at = everywhere ? source->at : centre.at;
    const int count = sk_agents_at(world, centre.at, radius, rules->reached);
    for (int index = 0; index < count; index++) {
        const int32_t agent = rules->reached[index];
        if (everywhere ||
            sk_no_wall_between(world, centre.at, sk_position(sk_body(world, agent)))) {
            affect(world, effect, agent == centre.id ? source : &from_centre, agent);
        }
    }
    const bool moves_props = effect->push > 0 || effect->remove;
    for (int prop = 0; moves_props && prop < rules->def->prop_count; prop++) {
        const SkThing thing = sk_prop_thing(world, prop);
        if (rules->props[prop].present && sk_prop_subject(prop) != source->subject &&
            sk_distance2(thing.at, centre.at) <= radius * radius &&
            (everywhere || sk_no_wall_between(world, centre.at, thing.at))) {
            affect(world, effect, thing.id == centre.id ? source : &from_centre, thing.id);
        }
    }
}

static void switch_props(SkWorld *world, const SkEffectDef *effect) {
    SkRules *rules = world->rules;
    for (int prop = 0; prop < rules->def->prop_count; prop++) {
        const int32_t *tags = rules->def->props[prop].tags;
        const int count = rules->def->props[prop].tag_count;
        if (prop < world->model->scenario->door_count) {
            rules->opening |= (uint64_t)sk_lists_tag(tags, count, effect->open) << prop;
            rules->shutting |= (uint64_t)sk_lists_tag(tags, count, effect->shut) << prop;
        } else {
            rules->pending_props[prop].shown |= sk_lists_tag(tags, count, effect->show);
            rules->pending_props[prop].hidden |= sk_lists_tag(tags, count, effect->hide);
        }
    }
}

static void affect_game(SkWorld *world, const SkEffectDef *effect, const SkEffectSource *source) {
    SkRules *rules = world->rules;
    if (effect->show != SK_NONE || effect->hide != SK_NONE || effect->open != SK_NONE ||
        effect->shut != SK_NONE) {
        switch_props(world, effect);
    }
    for (int index = 0; index < effect->assignment_count; index++) {
        const SkAssignment *assignment = &effect->assignments[index];
        const float value = assignment->expression ? sk_evaluate(world, assignment->expression)
                                                   : assignment->number;
        float *assigned = &rules->assigned[assignment->variable];
        *assigned = rules->assigning >> assignment->variable & 1 ? sk_max(*assigned, value) : value;
        rules->assigning |= 1u << assignment->variable;
    }
    const int32_t squad = effect->squad == SK_NONE ? source->squad : effect->squad;
    if (squad == SK_RED || squad == SK_BLUE) {
        rules->totals->winners |= (uint32_t)effect->win << squad;
        if (effect->score != 0) {
            rules->scored[squad] += effect->score;
            sk_log_rule_event(world, SK_EVENT_SCORE, source->agent, SK_NOBODY, effect->score,
                              source->subject);
        }
    }
}

void sk_queue_effect(SkWorld *world, const SkEffectDef *effect, const SkEffectSource *source,
                     SkThing target) {
    if (effect->radius > 0 || target.id == SK_NOTHING) {
        affect_area(world, effect, source, target);
    } else {
        affect(world, effect, source, target.id);
    }
    affect_game(world, effect, source);
}

static void set_boost(SkWorld *world, int agent, SkBoost boost, int32_t until) {
    const SkStats *stats = &world->model->scenario->agents[agent].stats;
    const SkBody body = sk_body(world, agent);
    SK_STAT(body, damage) = stats->damage * boost.damage;
    SK_STAT(body, speed) = stats->speed * boost.speed;
    world->lives[agent].damage_factor = boost.damage_taken;
    world->rules->agent_states[agent].damage_boost = boost.damage;
    world->rules->agent_states[agent].boosted_until = until;
}

static void apply_pending_to_agent(SkWorld *world, int agent) {
    SkRules *rules = world->rules;
    const SkPending pending = rules->pending_agents[agent];
    const SkBody body = sk_body(world, agent);
    rules->pending_agents[agent] = (SkPending){0};
    for (int ability = 0; ability < rules->def->ability_count; ability++) {
        int32_t *granted_uses = &rules->granted_uses[agent * rules->def->ability_count + ability];
        SkAbilityState *charge = sk_ability_state(rules, agent, ability);
        charge->uses += charge->uses < SK_FOREVER - *granted_uses ? *granted_uses : 0;
        *granted_uses = 0;
    }
    if (pending.boost_ticks > 0) {
        set_boost(world, agent, pending.boost, world->progress->tick + 1 + pending.boost_ticks);
    }
    if (sk_alive(body) && sk_dot(pending.push, pending.push) > 0) {
        sk_place_body(
            world, body,
            sk_position_after_push(world, sk_position(body), pending.push, SK_STAT(body, radius)));
    }
}

void sk_apply_pending_effects(SkWorld *world) {
    SkRules *rules = world->rules;
    for (int index = 0; index < rules->affected_count; index++) {
        apply_pending_to_agent(world, rules->affected[index]);
    }
    rules->affected_count = 0;
    for (; rules->assigning; rules->assigning &= rules->assigning - 1) {
        const int variable = __builtin_ctz(rules->assigning);
        const float value = rules->assigned[variable];
        if (value != rules->totals->variables[variable]) {
            rules->totals->variables[variable] = value;
            sk_log_rule_event(world, SK_EVENT_SET, SK_NOBODY, SK_NOBODY, value,
                              sk_variable_subject(rules->def, variable));
        }
    }
    for (SkSquad squad = 0; squad < SK_SQUAD_COUNT; squad++) {
        sk_award(world, squad, rules->scored[squad]);
        rules->scored[squad] = 0;
    }
    if (rules->opening | rules->shutting) {
        sk_set_doors(world, (world->progress->doors & ~rules->shutting) | rules->opening);
        rules->opening = rules->shutting = 0;
    }
}

void sk_end_boosts(SkWorld *world) {
    const bool any = world->rules->def->has_boosts && world->progress->tick > 0;
    for (int agent = 0; any && agent < world->model->scenario->agent_count; agent++) {
        if (world->rules->agent_states[agent].boosted_until == world->progress->tick) {
            set_boost(world, agent, (SkBoost){1, 1, 1}, 0);
        }
    }
}
