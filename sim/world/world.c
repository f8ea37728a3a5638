// Creates, restores and hashes a world, and lays out its flat state buffer.
#include "sim/world/world.h"

#include "sim/perception/perception_scratch.h"
#include "sim/rules/rules.h"
#include "sim/world/phases.h"

#include <stdlib.h>
#include <string.h>
#include <xxhash.h>

enum {
    CONTACTS_PER_AGENT = 2,
    STATE_ALIGNMENT = 64
};

typedef struct {
    SkWorld *world;
    size_t bytes;
} StateLayout;

static void *allocate_part(unsigned char *state, StateLayout *used, size_t count, size_t size) {
    void *part = state ? state + used->bytes : NULL;
    used->bytes += (count * size + STATE_ALIGNMENT - 1) / STATE_ALIGNMENT * STATE_ALIGNMENT;
    if (part) {
        used->world->parts[used->world->part_count++] = (SkStatePart){part, count * size};
    }
    return part;
}

static void lay_out_rules(SkRules *rules, size_t agents, unsigned char *state, StateLayout *used) {
    const SkRulesDef *def = rules->def;
    rules->totals = allocate_part(state, used, 1, sizeof *rules->totals);
    rules->props = allocate_part(state, used, (size_t)def->prop_count, sizeof *rules->props);
    rules->agent_states = allocate_part(state, used, agents, sizeof *rules->agent_states);
    rules->triggers =
        allocate_part(state, used, (size_t)def->trigger_count, sizeof *rules->triggers);
    rules->charges =
        allocate_part(state, used, agents * (size_t)def->ability_count, sizeof *rules->charges);
    rules->rng = allocate_part(state, used, 1, sizeof *rules->rng);
}

// With a NULL `state`, only measures.
static size_t lay_out_state(SkWorld *world, unsigned char *state) {
    const size_t blocks = (size_t)world->model->block_count;
    const size_t agents = (size_t)world->model->scenario->agent_count;
    StateLayout used = {.world = world};
    world->progress = allocate_part(state, &used, 1, sizeof *world->progress);
    world->blocks = allocate_part(state, &used, blocks, sizeof *world->blocks);
    world->lanes = allocate_part(state, &used, blocks, sizeof *world->lanes);
    world->lives = allocate_part(state, &used, agents, sizeof *world->lives);
    world->slots = allocate_part(state, &used, agents, sizeof *world->slots);
    world->living = allocate_part(state, &used, agents + 1, sizeof *world->living);
    if (world->rules) {
        lay_out_rules(world->rules, agents, state, &used);
    }
    world->memories =
        allocate_part(state, &used, agents * SK_RELATION_COUNT, sizeof *world->memories);
    return used.bytes;
}

SkWorld *sk_world_create(const SkModel *model, const SkWorldDef *def) {
    SkWorld *world = sk_alloc(1, sizeof *world);
    SkArena *arena = &world->arena;
    const int slots = model->block_count * SK_BLOCK;
    world->model = model;
    world->def = *def;
    world->rules = model->scenario->rules.used ? sk_rules_create(model->scenario, arena) : NULL;
    world->state_size = lay_out_state(world, NULL);
    world->state = sk_arena_alloc(arena, world->state_size, 1);
    lay_out_state(world, world->state);

    for (SkRelation relation = 0; relation < SK_RELATION_COUNT; relation++) {
        world->known[relation] = sk_sets_create(model, arena);
    }
    world->contacts = sk_reserve(NULL, &world->contact_capacity, (size_t)slots * CONTACTS_PER_AGENT,
                                 sizeof(SkContact));
    world->interactions = SK_NEW(arena, SkInteraction, 2 * slots);
    world->effects = SK_NEW(arena, SkVitalsChange, slots);
    world->newly_dead = SK_NEW(arena, int32_t, slots);
    world->respawned = SK_NEW(arena, int32_t, slots);
    sk_reserve_events(world, 0);
    world->taken = SK_NEW(arena, uint8_t, sk_grid_cells(&model->spawn.floor));
    world->places = SK_NEW(arena, SkVec2, slots);
    world->scratch = sk_perception_scratch_create(model, def, arena);

    const SkIsa isa = sk_isa();
    world->sense = SK_ISA_PICK(isa, sk_sense);
    world->begin_tick = SK_ISA_PICK(isa, sk_begin_tick);
    world->move_bodies = SK_ISA_PICK(isa, sk_move_bodies);
    world->hash_bodies = SK_ISA_PICK(isa, sk_hash_bodies);
    world->hash_rows = SK_ISA_PICK(isa, sk_hash_rows);
    return world;
}

void sk_world_destroy(SkWorld *world) {
    if (!world) {
        return;
    }
    for (int kept = 0; kept < SK_TERRAINS_KEPT; kept++) {
        sk_terrain_destroy(world->terrains[kept]);
    }
    sk_generated_map_destroy(world->generated_map);
    for (SkRelation relation = 0; relation < SK_RELATION_COUNT; relation++) {
        free(world->known[relation].words);
    }
    sk_perception_scratch_destroy(world->scratch);
    free(world->contacts);
    free(world->events);
    sk_arena_free(&world->arena);
    free(world);
}

void sk_world_restore(SkWorld *world, const void *state) {
    memcpy(world->state, state, world->state_size);
    world->event_count = world->newly_dead_count = world->respawned_count = 0;
    sk_select_terrain(world);
    world->sense(world, false);
}

uint64_t sk_world_hash(const SkWorld *world) {
    const int count = world->model->scenario->agent_count;
    int32_t *hashes = world->scratch->hashes;
    for (int agent = 0; agent < count; agent++) {
        const SkBody body = sk_body(world, agent);
        *hashes++ = SK_FIELD(body, hashes[0]);
        *hashes++ = SK_FIELD(body, hashes[1]);
    }
    const uint64_t rules =
        XXH3_64bits(world->progress->rules_hash, sizeof world->progress->rules_hash);
    return XXH3_64bits_withSeed(world->scratch->hashes, 2 * (size_t)count * sizeof *hashes, rules);
}
