// Creates and resets the rules' state, and runs the rules' phases of a tick.
#include "sim/rules/rules.h"

#include <string.h>
#define XXH_INLINE_ALL // on a few bytes, a call costs more than the hash
#include <xxhash.h>

SkRules *sk_rules_create(const SkScenario *scenario, SkArena *arena) {
    const int agents = scenario->agent_count;
    SkRules *rules = SK_NEW(arena, SkRules, 1);
    *rules =
        (SkRules){.def = &scenario->rules,
                  .loud = SK_NEW(arena, int32_t, agents),
                  .uses = SK_NEW(arena, SkUse, agents),
                  .pending_agents = SK_NEW(arena, SkPending, agents),
                  .pending_props = SK_NEW(arena, SkPending, scenario->rules.prop_count),
                  .affected = SK_NEW(arena, int32_t, agents),
                  .granted_uses = SK_NEW(arena, int32_t, agents * scenario->rules.ability_count),
                  .present = SK_NEW(arena, int32_t, agents),
                  .reached = SK_NEW(arena, int32_t, agents)};
    for (int agent = 0; agent < agents; agent++) {
        if (sk_has_tag(scenario, agent, scenario->rules.builtin_tags[SK_TAG_LOUD], SK_NONE)) {
            rules->loud[rules->loud_count++] = agent;
        }
    }
    return rules;
}

// Agents tagged `loud` are heard as if they had fired in the last tick.
static void make_noise(SkWorld *world) {
    for (int index = 0; index < world->rules->loud_count; index++) {
        const int agent = world->rules->loud[index], slot = world->slots[agent];
        SkLaneBits *lanes = &world->lanes[slot / SK_BLOCK];
        SK_FIELD(sk_body(world, agent), fired_at) = world->progress->tick - 1;
        world->progress->perception_dirty = true;
        lanes->fired |= (uint8_t)(lanes->alive & 1 << slot % SK_BLOCK);
    }
}

void sk_rules_reset(SkWorld *world) {
    SkRules *rules = world->rules;
    const SkRulesDef *def = rules->def;
    rules->totals->next_return = SK_FOREVER;
    for (int variable = 0; variable < def->variable_count; variable++) {
        rules->totals->variables[variable] = def->variables[variable].value;
    }
    for (int prop = 0; prop < def->prop_count; prop++) {
        rules->props[prop] = (SkProp){.due = def->props[prop].appears_at, .holder = SK_NOBODY};
    }
    for (int agent = 0; agent < world->model->scenario->agent_count; agent++) {
        rules->agent_states[agent].home = sk_position(sk_body(world, agent));
        rules->agent_states[agent].home_facing = sk_facing(sk_body(world, agent));
        sk_reset_loadout(world, agent);
    }
    sk_rules_prepare_tick(world);
}

void sk_rules_queue_effects(SkWorld *world) {
    sk_fire_triggers(world);
    sk_use_abilities(world);
    sk_touch_props(world);
}

// Variables and abilities are stored by name; summing their hashes keeps names out of the result.
static uint64_t hash_named_state(const SkWorld *world) {
    const SkRules *rules = world->rules;
    uint64_t sum = 0;
    for (int variable = 0; variable < rules->def->variable_count; variable++) {
        const float values[] = {rules->def->variables[variable].value,
                                rules->totals->variables[variable]};
        sum += XXH3_64bits(values, sizeof values);
    }
    const int abilities = rules->def->ability_count;
    for (int agent = 0; abilities > 0 && agent < world->model->scenario->agent_count; agent++) {
        for (int ability = 0; ability < abilities; ability++) {
            sum += XXH3_64bits_withSeed(sk_ability_state(rules, agent, ability),
                                        sizeof(SkAbilityState), (uint64_t)agent);
        }
    }
    return sum;
}

void sk_rules_apply_effects(SkWorld *world) {
    const SkRules *rules = world->rules;
    const SkObjective *objective = world->model->objective;
    sk_apply_pending_effects(world);
    sk_apply_pending_props(world);
    if (objective->play) {
        objective->play(world);
    }
    sk_schedule_respawns(world);
    uint64_t rest[SK_BLOCK / 2] = {hash_named_state(world)};
    _Static_assert(offsetof(SkRuleTotals, variables) <= sizeof rest - sizeof *rest,
                   "the tally fits");
    memcpy(rest + 1, rules->totals, offsetof(SkRuleTotals, variables));
    world->hash_rows(world->progress->rules_hash, rest, sizeof rest);
    world->hash_rows(world->progress->rules_hash, rules->props,
                     (size_t)((const char *)rules->charges - (const char *)rules->props));
}

void sk_rules_prepare_tick(SkWorld *world) {
    sk_end_boosts(world);
    sk_respawn(world);
    sk_spawn_due_props(world);
    make_noise(world);
}
