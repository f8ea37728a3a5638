// Sorts slots along a Hilbert curve. Perception and collisions work on whole blocks, so they are
// fast when a block's agents stand close together.
#include "sim/perception/perception_scratch.h"
#include "sim/world/phases.h"

#include <stdlib.h>
#include <string.h>

static uint32_t hilbert_index(uint32_t x, uint32_t y, uint32_t side) {
    uint32_t index = 0;
    for (uint32_t half = side / 2; half > 0; half /= 2) {
        const uint32_t right = (x & half) != 0, down = (y & half) != 0;
        const uint32_t flip = -(right & ~down), swap = (x ^ y) & (down - 1);
        index = 4 * index + (3 * right ^ down);
        x ^= flip ^ swap;
        y ^= flip ^ swap;
    }
    return index;
}

static int compare_keys(const void *first, const void *second) {
    const uint64_t a = *(const uint64_t *)first, b = *(const uint64_t *)second;
    return (a > b) - (a < b);
}

// A mirrored game has the curve turned by half.
static uint64_t key_of(const SkWorld *world, int slot, uint32_t side) {
    const SkGrid *floor = &world->terrain->floor;
    const SkCell cell = sk_body_cell(sk_slot_body(world->blocks, slot));
    const bool mirrored = world->progress->mirrored;
    const uint32_t x = (uint32_t)(mirrored ? floor->width - 1 - cell.x : cell.x);
    const uint32_t y = (uint32_t)(mirrored ? floor->height - 1 - cell.y : cell.y);
    return (uint64_t)hilbert_index(x, y, side) << 32 | (uint32_t)slot;
}

static void sort_squad_slots(SkWorld *world, const SkSquadLayout *layout, uint32_t side) {
    uint64_t *keys = world->scratch->keys;
    int living = 0, used = layout->count;
    // The dead that are already last stay where they are.
    while (used > 0 && !sk_alive(sk_slot_body(world->blocks, layout->first_slot + used - 1))) {
        used--;
    }
    for (int index = 0, last = used; index < used; index++) {
        const int slot = layout->first_slot + index;
        if (sk_alive(sk_slot_body(world->blocks, slot))) {
            keys[living++] = key_of(world, slot, side);
        } else {
            keys[--last] = (uint64_t)slot;
        }
    }
    qsort(keys, (size_t)living, sizeof *keys, compare_keys);
    SkBlock *old = world->scratch->sort_buffer;
    memcpy(old, world->blocks + layout->first_block,
           (size_t)(used + SK_BLOCK - 1) / SK_BLOCK * sizeof *old);
    for (int index = 0; index < used; index++) {
        const int from = (int)(uint32_t)keys[index] - layout->first_slot;
        const SkBody body = sk_slot_body(world->blocks, layout->first_slot + index);
        if (from != index) {
            sk_copy_lane(body, sk_slot_body(old, from), sizeof(SkBlock));
            world->slots[sk_agent_of(body)] = layout->first_slot + index;
        }
    }
}

void sk_sort_slots(SkWorld *world) {
    const SkGrid *floor = &world->terrain->floor;
    uint32_t side = 1;
    while (side < (uint32_t)floor->width || side < (uint32_t)floor->height) {
        side *= 2;
    }
    for (SkSquad squad = 0; squad < world->model->team_count; squad++) {
        sort_squad_slots(world, &world->model->squads[squad], side);
    }
    sk_list_living(world);
}

void sk_list_living(SkWorld *world) {
    int32_t *living = world->living;
    for (int index = 0; index < world->model->block_count; index++) {
        const SkBlock *block = &world->blocks[index];
        uint32_t alive = 0, fired = 0;
        for (int lane = 0; lane < SK_BLOCK; lane++) {
            *living = block->derived.agent[lane];
            living -= block->alive[lane];
            alive |= (uint32_t)(block->alive[lane] & 1 << lane);
            fired |= (uint32_t)(block->fired_at[lane] == world->progress->tick - 1) << lane;
        }
        world->lanes[index] =
            (SkLaneBits){(uint8_t)alive, (uint8_t)(alive & fired), UINT8_MAX, UINT8_MAX};
    }
}
