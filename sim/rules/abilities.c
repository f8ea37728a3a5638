// Using abilities: readiness, range, wind-up and cooldown.
#include "sim/rules/rules.h"
#include "sim/world/combat.h"

bool sk_is_ready(const SkWorld *world, int agent, int ability) {
    const SkAbilityState *charge = sk_ability_state(world->rules, agent, ability);
    return charge->uses > 0 && charge->ready_at <= world->progress->tick;
}

bool sk_ability_reaches(const SkWorld *world, SkBody user, const SkAbilityDef *ability,
                        SkThing target) {
    const float size = target.id >= 0 ? SK_STAT(sk_body(world, target.id), radius) : 0;
    const bool is_door =
        sk_is_prop(target) && sk_prop_of(target) < world->model->scenario->door_count;
    if (is_door) {
        return sk_is_at(
            user, target.at,
            sk_max(ability->range, world->rules->def->props[sk_prop_of(target)].radius));
    }
    const float reach = sk_reach(ability->range, user, size);
    return sk_distance2(sk_position(user), target.at) <= reach * reach &&
           sk_no_wall_between(world, sk_position(user), target.at);
}

// Advances the ability's wind-up. Returns whether it is complete.
static bool wind_up(SkAbilityState *charge, int32_t takes, int32_t tick) {
    if (charge->winding_until != tick) {
        charge->winding_since = tick;
    }
    charge->winding_until = tick + 1;
    return tick + 1 - charge->winding_since >= takes;
}

static void use(SkWorld *world, const SkUse *intent) {
    const SkRules *rules = world->rules;
    const SkAbilityDef *ability = &rules->def->abilities[intent->ability];
    const SkBody user = sk_body(world, intent->agent);
    const int32_t tick = world->progress->tick;
    SkAgentRuleState *agent_state = &rules->agent_states[intent->agent];
    SkAbilityState *charge = sk_ability_state(rules, intent->agent, intent->ability);
    if (!sk_is_ready(world, intent->agent, intent->ability) ||
        !sk_ability_reaches(world, user, ability, intent->target) ||
        !wind_up(charge, ability->takes, tick)) {
        return;
    }
    charge->uses -= charge->uses < SK_FOREVER;
    charge->ready_at = tick + ability->cooldown;
    charge->winding_until = 0;
    agent_state->used_until = tick + 1;
    const SkEffectSource source = {
        intent->agent, (int32_t)sk_squad_of(world, intent->agent), sk_position(user),
        sk_ability_subject(rules->def, intent->ability), agent_state->damage_boost};
    sk_log_rule_event(world, SK_EVENT_USE, intent->agent, sk_target_number(intent->target), 0,
                      source.subject);
    sk_queue_effect(world, &ability->effect, &source, intent->target);
}

void sk_use_abilities(SkWorld *world) {
    for (int index = 0; index < world->rules->use_count; index++) {
        use(world, &world->rules->uses[index]);
    }
    world->rules->use_count = 0;
}
