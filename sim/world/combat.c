// Combat: shots, healing, resupply and deaths. Every interaction is judged on the state at the
// start of the tick, and their effects are summed before anyone dies.
#include "sim/world/combat.h"

#include "sim/base/math/ticks.h"
#include "sim/world/phases.h"

static bool within(SkBody body, SkBody target, float range) {
    const float reach = sk_reach(range, body, SK_STAT(target, radius));
    return sk_distance2(sk_position(body), sk_position(target)) <= reach * reach;
}

float sk_add_damage(SkWorld *world, int agent, int target, float damage, bool melee) {
    SkAgentRecord *victim = &world->lives[target];
    damage *= victim->damage_factor;
    victim->damage_taken += damage;
    victim->hurt_until[melee] = world->progress->tick + 1 + SK_RECENT_TICKS;
    if (agent != SK_NOBODY) {
        world->lives[agent].damage_dealt += damage;
    }
    world->effects[target].damage += damage;
    world->effects[target].last_hit_by = agent;
    return damage;
}

float sk_heal(SkWorld *world, int agent, int target, float healing) {
    const SkBody body = sk_body(world, target);
    SkVitalsChange *effect = &world->effects[target];
    const float missing =
        SK_STAT(body, max_health) - SK_NOW(body, health) + effect->damage - effect->healing;
    const float given = sk_clamp(missing, 0, healing);
    effect->healing += healing;
    if (agent != SK_NOBODY) {
        world->lives[agent].healing_given += given;
    }
    return given;
}

static void shoot(SkWorld *world, SkInteraction interaction) {
    const SkBody body = sk_body(world, interaction.agent),
                 target = sk_body(world, interaction.target);
    const int32_t tick = world->progress->tick;
    if (tick < SK_FIELD(body, weapon_ready) || !sk_can_shoot(body) ||
        !within(body, target, SK_STAT(body, range)) ||
        !sk_sees(world, body, sk_position(target), sk_body_cell(target))) {
        return;
    }
    SK_FIELD(body, weapon_ready) = tick + sk_ticks(SK_STAT(body, cooldown));
    SK_NOW(body, ammo)--;
    SK_FIELD(body, fired_at) = tick;
    world->progress->perception_dirty |= world->model->anyone_hears;
    world->lanes[world->slots[interaction.agent] / SK_BLOCK].fired |=
        (uint8_t)(1 << world->slots[interaction.agent] % SK_BLOCK);
    SK_FIELD(target, shot_at) = tick;

    const SkCell front =
        sk_cell_at(&world->terrain->floor,
                   sk_cover_point(sk_position(target), SK_STAT(target, radius), sk_position(body)),
                   world->progress->mirrored);
    const bool shielded =
        sk_behind_cover(world->terrain, front, sk_sub(sk_position(body), sk_position(target)));
    const float chance =
        SK_STAT(body, accuracy) * SK_STAT(body, aim) * (shielded ? SK_COVER_FACTOR : 1);
    SkAgentRecord *life = &world->lives[interaction.agent];
    life->shots++;
    if (sk_pcg_unit(&life->aim) >= chance) {
        sk_log_event(world, SK_EVENT_MISS, interaction.agent, interaction.target, 0);
        return;
    }
    life->hits++;
    const float damage =
        sk_add_damage(world, interaction.agent, interaction.target, SK_STAT(body, damage),
                      SK_STAT(body, range) <= SK_MELEE_RANGE);
    sk_log_event(world, SK_EVENT_HIT, interaction.agent, interaction.target, damage);
}

// Spends a supply if the aid can be given now.
static bool begin_aid(SkWorld *world, SkBody body, SkBody target) {
    const int32_t tick = world->progress->tick;
    if (tick < SK_FIELD(body, aid_ready) || !within(body, target, SK_STAT(body, aid_range)) ||
        !sk_in_sight(&world->terrain->sight, sk_body_cell(body), sk_body_cell(target))) {
        return false;
    }
    SK_FIELD(body, aid_ready) = tick + sk_ticks(SK_STAT(body, aid_cooldown));
    SK_NOW(body, supplies)--;
    return true;
}

static void heal(SkWorld *world, SkInteraction interaction) {
    const SkBody body = sk_body(world, interaction.agent),
                 target = sk_body(world, interaction.target);
    if (!sk_can_heal(body) || !begin_aid(world, body, target)) {
        return;
    }
    const float given =
        sk_heal(world, interaction.agent, interaction.target, SK_STAT(body, heal_amount));
    sk_log_event(world, SK_EVENT_HEAL, interaction.agent, interaction.target, given);
}

static void resupply(SkWorld *world, SkInteraction interaction) {
    const SkBody body = sk_body(world, interaction.agent),
                 target = sk_body(world, interaction.target);
    if (!sk_can_resupply(body) || !begin_aid(world, body, target)) {
        return;
    }
    SkVitalsChange *effect = &world->effects[interaction.target];
    const float amount = SK_STAT(body, supply_amount);
    const float ammo =
        sk_clamp(SK_STAT(target, max_ammo) - SK_NOW(target, ammo) - effect->ammo, 0, amount);
    const float supplies = sk_clamp(
        SK_STAT(target, max_supplies) - SK_NOW(target, supplies) - effect->supplies, 0, amount);
    effect->ammo += amount;
    effect->supplies += amount;
    sk_log_event(world, SK_EVENT_SUPPLY, interaction.agent, interaction.target, ammo + supplies);
}

// Amounts such as 0.2 aren't exact, and what rounding leaves over must not cost one more blow or
// supply.
static float health_after(SkBody body, SkVitalsChange effect) {
    const float full = SK_STAT(body, max_health), epsilon = sk_min(1e-5f * full, 0.01f);
    const float change = effect.healing - effect.damage;
    const float health = SK_NOW(body, health) + effect.healing - effect.damage;
    if (change < 0 && health < epsilon) {
        return 0;
    }
    return change > 0 && health > full - epsilon ? full : sk_clamp(health, 0, full);
}

static void apply_effect(SkWorld *world, int agent) {
    const SkBody body = sk_body(world, agent);
    const SkVitalsChange effect = world->effects[agent];
    if (effect.damage + effect.healing + effect.ammo + effect.supplies == 0) {
        return;
    }
    world->effects[agent] = (SkVitalsChange){0};
    SK_NOW(body, ammo) = sk_min(SK_NOW(body, ammo) + effect.ammo, SK_STAT(body, max_ammo));
    SK_NOW(body, supplies) =
        sk_min(SK_NOW(body, supplies) + effect.supplies, SK_STAT(body, max_supplies));
    SK_NOW(body, health) = health_after(body, effect);
    SkAgentRecord *life = &world->lives[agent];
    if (SK_NOW(body, health) > 0) {
        return;
    }
    if (life->survives_lethal_hit) {
        life->survives_lethal_hit = false;
        SK_NOW(body, health) = sk_min(1, SK_STAT(body, max_health));
        sk_log_event(world, SK_EVENT_SURVIVE, agent, effect.last_hit_by, SK_NOW(body, health));
        return;
    }
    life->died_at = world->progress->tick + 1;
    world->progress->alive[SK_FIELD(body, derived.squad)]--;
    world->progress->deaths[SK_FIELD(body, derived.squad)]++;
    world->progress->living_count--;
    world->newly_dead[world->newly_dead_count++] = agent;
    sk_log_event(world, SK_EVENT_DEATH, agent, effect.last_hit_by, 0);
}

void sk_resolve_interactions(SkWorld *world) {
    const SkInteraction *interactions = world->interactions,
                        *end = interactions + world->interaction_count;
    for (const SkInteraction *interaction = interactions; interaction < end; interaction++) {
        if (interaction->kind == SK_SHOOT) {
            shoot(world, *interaction);
        }
    }
    // Aid comes after the shots, so that it is credited with healing this tick's damage.
    for (const SkInteraction *interaction = interactions; interaction < end; interaction++) {
        if (interaction->kind == SK_HEAL) {
            heal(world, *interaction);
        } else if (interaction->kind == SK_RESUPPLY) {
            resupply(world, *interaction);
        }
    }
    for (const SkInteraction *interaction = interactions; interaction < end; interaction++) {
        apply_effect(world, interaction->target);
    }
    world->interaction_count = 0;
}

void sk_remove_dead(SkWorld *world) {
    world->progress->perception_dirty = true;
    for (int index = 0; index < world->newly_dead_count; index++) {
        const SkBody body = sk_body(world, world->newly_dead[index]);
        const int slot = world->slots[world->newly_dead[index]];
        SK_FIELD(body, alive) = 0;
        SK_NOW(body, vx) = SK_NOW(body, vy) = 0;
        world->lanes[slot / SK_BLOCK].alive &= (uint8_t) ~(1 << slot % SK_BLOCK);
    }
    const int listed = world->progress->living_count + world->newly_dead_count;
    for (int from = 0, to = 0; from < listed; from++) {
        const int agent = world->living[from];
        world->living[to] = agent;
        to += !world->lives[agent].died_at;
    }
}
