// Lists the memory that a step of one game reads.
#include "game/env/hot_memory.h"

#include "game/loop/game_internal.h"
#include "sim/perception/perception_scratch.h"

enum {
    MOST_AGENTS = 128
};

void sk_add_hot_memory(SkHotMemory *hot, const void *start, size_t size) {
    for (size_t offset = 0; offset < size; offset += SK_HOT_PIECE_BYTES) {
        hot->pieces = sk_reserve(hot->pieces, &hot->capacity, hot->count + 1, sizeof *hot->pieces);
        hot->pieces[hot->count++].start = (const char *)start + offset;
    }
}

bool sk_add_hot_game(SkHotMemory *hot, const SkGame *game) {
    const SkWorld *world = game->world;
    const int agents = game->match->scenario.agent_count;
    if (agents > MOST_AGENTS) {
        return false;
    }
    sk_add_hot_memory(hot, game, sizeof *game);
    sk_add_hot_memory(hot, world, sizeof *world);
    // Few of the agents' memories, which end the state, are in use at a time.
    sk_add_hot_memory(hot, world->state, (size_t)((char *)world->memories - (char *)world->state));
    sk_add_hot_memory(hot, game->head, game->ai_size);
    for (int agent = 0; agent < agents; agent++) {
        sk_add_hot_memory(hot, &game->controllers[agent], SK_HOT_PIECE_BYTES);
    }
    sk_add_hot_memory(hot, world->scratch, sizeof *world->scratch);
    sk_add_hot_memory(hot, game->steering_input.orders,
                      (size_t)world->model->block_count * sizeof(SkMoveOrders));
    return true;
}
