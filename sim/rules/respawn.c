// Respawning: schedules the dead agents' return, and revives them.
#include "sim/motion/crowding.h"
#include "sim/rules/rules.h"
#include "sim/world/phases.h"

void sk_reset_loadout(SkWorld *world, int agent) {
    const SkRules *rules = world->rules;
    SkAgentRuleState *agent_state = &rules->agent_states[agent];
    *agent_state = (SkAgentRuleState){.home = agent_state->home,
                                      .home_facing = agent_state->home_facing,
                                      .deaths = agent_state->deaths,
                                      .damage_boost = 1};
    const uint32_t owned = world->model->scenario->agents[agent].abilities;
    for (int ability = 0; ability < rules->def->ability_count; ability++) {
        *sk_ability_state(rules, agent, ability) = (SkAbilityState){
            .uses = owned >> ability & 1 ? rules->def->abilities[ability].uses : 0};
    }
}

void sk_schedule_respawns(SkWorld *world) {
    for (int index = 0; index < world->newly_dead_count; index++) {
        const SkSquad squad = sk_squad_of(world, world->newly_dead[index]);
        const SkSquadDef *def = &world->model->scenario->squads[squad];
        SkAgentRuleState *agent_state = &world->rules->agent_states[world->newly_dead[index]];
        // A fork may allow fewer lives than an agent has already spent.
        if (def->respawn && (++agent_state->deaths < def->lives || !def->lives)) {
            agent_state->returns_at = world->progress->tick + 1 + def->respawn;
            world->rules->totals->waiting[squad]++;
            world->rules->totals->next_return = 0;
        }
    }
}

// Resets the body to its prototype, but keeps its hashes and its count of stuck ticks.
static void reset_body(SkWorld *world, int agent) {
    const SkBody body = sk_body(world, agent);
    const int32_t hashes[] = {SK_FIELD(body, hashes[0]), SK_FIELD(body, hashes[1])};
    const int32_t stuck_ticks = SK_FIELD(body, stuck_ticks);
    sk_copy_lane(body, sk_slot_body(world->model->prototypes, agent), sizeof(SkBlock));
    SK_FIELD(body, hashes[0]) = hashes[0];
    SK_FIELD(body, hashes[1]) = hashes[1];
    SK_FIELD(body, stuck_ticks) = stuck_ticks;
    SK_FIELD(body, anchor_tick) = world->progress->tick;
}

// Perception skips a block with nobody alive, so its sets may still hold what the agent last knew.
static void forget_all(SkWorld *world, int slot) {
    for (SkRelation relation = 0; relation < SK_RELATION_COUNT; relation++) {
        const SkSparseSets *known = &world->known[relation];
        const int32_t *starts = &known->starts[slot / SK_BLOCK];
        for (int32_t at = starts[0]; at < starts[1]; at++) {
            known->words[at].bits[slot % SK_BLOCK] = 0;
        }
    }
}

static void revive(SkWorld *world, int agent) {
    SkProgress *progress = world->progress;
    const SkAgentRuleState *agent_state = &world->rules->agent_states[agent];
    const SkBody body = sk_body(world, agent);
    reset_body(world, agent);
    forget_all(world, world->slots[agent]);
    sk_reset_loadout(world, agent);
    sk_place_where_free(world, body, agent_state->home);
    SK_NOW(body, facing_x) = agent_state->home_facing.x;
    SK_NOW(body, facing_y) = agent_state->home_facing.y;

    SkAgentRecord *life = &world->lives[agent];
    life->ticks_dead += progress->tick - life->died_at;
    life->died_at = life->hurt_until[false] = life->hurt_until[true] = 0;
    life->damage_factor = 1;
    world->rules->totals->waiting[sk_squad_of(world, agent)]--;
    progress->alive[sk_squad_of(world, agent)]++;
    progress->living_count++;
    world->respawned[world->respawned_count++] = agent;
    sk_log_rule_event(world, SK_EVENT_SPAWN, agent, SK_NOBODY, SK_NOW(body, health), 0);
}

void sk_respawn(SkWorld *world) {
    int32_t *next = &world->rules->totals->next_return;
    const int32_t tick = world->progress->tick;
    world->respawned_count = 0;
    if (tick < *next) {
        return;
    }
    *next = SK_FOREVER;
    for (int agent = 0; agent < world->model->scenario->agent_count; agent++) {
        const int32_t due = world->rules->agent_states[agent].returns_at;
        if (due == tick) {
            revive(world, agent);
        }
        *next = due > tick && due < *next ? due : *next;
    }
    if (world->respawned_count) {
        sk_list_living(world);
    }
}
