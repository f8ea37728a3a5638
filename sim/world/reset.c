// Resets a world for a new game: random streams, map, slots and spawn positions.
#include "sim/perception/perception_scratch.h"
#include "sim/rules/rules.h"
#include "sim/world/phases.h"

#include <string.h>

typedef struct {
    uint64_t seed, number;
} GameSeed;

static SkPcg rng_for(GameSeed game_seed, uint32_t owner, uint32_t purpose) {
    return sk_pcg_stream(game_seed.seed, game_seed.number, owner, purpose);
}

static SkVec2 first_facing(const SkWorld *world, const SkAgentDef *agent, SkVec2 at) {
    const SkScenario *scenario = world->model->scenario;
    const bool east =
        agent->squad == SK_NEUTRAL ? world->progress->mirrored : agent->squad == SK_RED;
    const SkVec2 to_rival = sk_sub(scenario->squads[sk_rival(agent->squad)].base, at);
    if (agent->turned || sk_dot(to_rival, to_rival) == 0) {
        return sk_heading(agent->turned ? agent->facing : east ? 0 : 180);
    }
    return sk_with_length(to_rival, 1);
}

static void spawn_agent(SkWorld *world, int number, GameSeed game_seed) {
    const SkScenario *scenario = world->model->scenario;
    const SkAgentDef *agent = &scenario->agents[number];
    const SkBody body = sk_body(world, number);
    sk_copy_lane(body, sk_slot_body(world->model->prototypes, number), sizeof(SkBlock));
    sk_place_body(world, body, world->places[number]);
    const SkVec2 facing = first_facing(world, agent, world->places[number]);
    SK_NOW(body, facing_x) = facing.x;
    SK_NOW(body, facing_y) = facing.y;

    const uint32_t owner = sk_rng_owner(scenario, number);
    SkPcg survival_rng = rng_for(game_seed, owner, SK_RNG_SURVIVAL);
    world->lives[number] =
        (SkAgentRecord){.survives_lethal_hit = sk_pcg_unit(&survival_rng) < agent->stats.survival,
                        .damage_factor = 1};
    sk_log_event(world, SK_EVENT_SPAWN, number, SK_NOBODY, agent->stats.health);
}

static void shuffle_slots(SkWorld *world, SkSquad squad, SkPcg rng) {
    const SkSquadLayout *layout = &world->model->squads[squad];
    int32_t *slots = world->slots + world->model->scenario->squads[squad].first;
    for (int index = 0; index < layout->count; index++) {
        const uint32_t other = sk_pcg_below(&rng, (uint32_t)index + 1);
        slots[index] = slots[other];
        slots[other] = layout->first_slot + index;
    }
    world->progress->living_count += layout->count;
    world->progress->alive[squad] = layout->count;
}

void sk_world_seed_streams(SkWorld *world, uint64_t seed, uint64_t number) {
    const SkScenario *scenario = world->model->scenario;
    const GameSeed game_seed = {seed, number};
    if (world->rules) {
        *world->rules->rng = rng_for(game_seed, 1, SK_RNG_GAME);
    }
    for (int agent = 0; agent < scenario->agent_count; agent++) {
        world->lives[agent].aim = rng_for(game_seed, sk_rng_owner(scenario, agent), SK_RNG_AIM);
    }
}

void sk_world_reset_alike(SkWorld *world, const SkProgress *other, uint64_t seed, uint64_t number) {
    const SkScenario *scenario = world->model->scenario;
    const GameSeed game_seed = {seed, number};
    // Memories are not cleared: they are large, and written before they are read.
    memset(world->state, 0, (size_t)((char *)world->memories - (char *)world->state));
    world->event_count = world->interaction_count = world->newly_dead_count =
        world->respawned_count = 0;

    *world->progress = (SkProgress){.winner = SK_UNDECIDED,
                                    .mirrored = other->mirrored,
                                    .handedness = other->handedness,
                                    .favoured = other->favoured,
                                    .doors = sk_doors_at_start(scenario),
                                    .map_seed = other->map_seed};
    sk_select_terrain(world);

    SkPcg spawn_rng[SK_TEAM_COUNT];
    for (SkSquad squad = 0; squad < world->model->team_count; squad++) {
        spawn_rng[squad] = rng_for(game_seed, squad, SK_RNG_SPAWN);
        shuffle_slots(world, squad, rng_for(game_seed, squad, SK_RNG_SLOTS));
    }
    sk_spawn(world->generated_map ? &world->generated_map->spawn : &world->model->spawn, spawn_rng,
             other->mirrored, world->taken, world->places);
    for (int agent = 0; agent < scenario->agent_count; agent++) {
        spawn_agent(world, agent, game_seed);
    }
    sk_world_seed_streams(world, seed, number);
    (world->scratch->is_large ? sk_sort_slots : sk_list_living)(world);
    if (world->rules) {
        sk_rules_reset(world);
    }
}

void sk_world_reset(SkWorld *world, uint64_t seed, uint64_t number) {
    SkPcg game_rng = rng_for((GameSeed){seed, number}, 0, SK_RNG_GAME);
    SkProgress drawn = {0};
    drawn.mirrored = sk_pcg_below(&game_rng, 2);
    drawn.handedness = sk_pcg_below(&game_rng, 2) ? 1 : -1;
    drawn.favoured = sk_pcg_below(&game_rng, 2) ? SK_RED : SK_BLUE;
    drawn.map_seed = world->model->scenario->varied_maps ? sk_draw_map_seed(&game_rng) : 0;
    sk_world_reset_alike(world, &drawn, seed, number);
    world->sense(world, false);
}
