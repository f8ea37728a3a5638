// The state at the start of a game.
#include "sim/perception/perception_scratch.h"
#include "sim/rules/rules.h"
#include "sim/world/phases.h"

#include <string.h>

typedef struct {
    uint64_t seed, number;
} Luck;

static SkPcg rng_for(Luck luck, uint32_t owner, uint32_t purpose) {
    return sk_pcg_stream(luck.seed, luck.number, owner, purpose);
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

static void enter(SkWorld *world, int number, Luck luck) {
    const SkScenario *scenario = world->model->scenario;
    const SkAgentDef *agent = &scenario->agents[number];
    const SkBody body = sk_body(world, number);
    sk_copy_lane(body, sk_slot_body(world->model->prototypes, number), sizeof(SkBlock));
    sk_place_body(world, body, world->places[number]);
    const SkVec2 facing = first_facing(world, agent, world->places[number]);
    SK_NOW(body, facing_x) = facing.x;
    SK_NOW(body, facing_y) = facing.y;

    const uint32_t owner = sk_rng_owner(scenario, number);
    SkPcg fate = rng_for(luck, owner, SK_RNG_SURVIVAL);
    world->lives[number] =
        (SkLife){.lucky = sk_pcg_unit(&fate) < agent->stats.survival, .damage_factor = 1};
    sk_note_event(world, SK_EVENT_SPAWN, number, SK_NOBODY, agent->stats.health);
}

static void draw_slots(SkWorld *world, SkSquad squad, SkPcg rng) {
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
    const Luck luck = {seed, number};
    if (world->rules) {
        *world->rules->rng = rng_for(luck, 1, SK_RNG_GAME);
    }
    for (int agent = 0; agent < scenario->agent_count; agent++) {
        world->lives[agent].aim = rng_for(luck, sk_rng_owner(scenario, agent), SK_RNG_AIM);
    }
}

void sk_world_reset(SkWorld *world, uint64_t seed, uint64_t number) {
    const SkScenario *scenario = world->model->scenario;
    const Luck luck = {seed, number};
    // Memories are written before they are read, and are the larger part.
    memset(world->state, 0, (size_t)((char *)world->memories - (char *)world->state));
    world->event_count = world->interaction_count = world->newly_dead_count =
        world->respawned_count = 0;

    SkPcg coin = rng_for(luck, 0, SK_RNG_GAME);
    SkProgress *progress = world->progress;
    progress->winner = SK_UNDECIDED;
    progress->mirrored = sk_pcg_below(&coin, 2);
    progress->hand = sk_pcg_below(&coin, 2) ? 1 : -1;
    progress->favoured = sk_pcg_below(&coin, 2) ? SK_RED : SK_BLUE;
    progress->doors = sk_doors_at_start(scenario);
    progress->map_seed = scenario->varied_maps ? sk_draw_map_seed(&coin) : 0;
    sk_select_terrain(world);

    SkPcg spawn_rng[SK_TEAM_COUNT];
    for (SkSquad squad = 0; squad < world->model->team_count; squad++) {
        spawn_rng[squad] = rng_for(luck, squad, SK_RNG_SPAWN);
        draw_slots(world, squad, rng_for(luck, squad, SK_RNG_SLOTS));
    }
    sk_spawn(world->generated_map ? &world->generated_map->spawn : &world->model->spawn, spawn_rng,
             progress->mirrored, world->taken, world->places);
    for (int agent = 0; agent < scenario->agent_count; agent++) {
        enter(world, agent, luck);
    }
    sk_world_seed_streams(world, seed, number);
    (world->scratch->is_large ? sk_regroup : sk_list_living)(world);
    if (world->rules) {
        sk_rules_reset(world);
    }
    world->sense(world, false);
}
