// Per-tick state history with SIMD: the bodies' previous state, and the determinism hash.
#include "sim/base/math/simd.h"
#include "sim/world/phases.h"

enum {
    HASHED_ROWS = offsetof(SkBlock, hashes) / sizeof(SkRow)
};

void SK_ISA_NAME(sk_begin_tick)(SkWorld *world) {
    world->progress->agent_ticks += world->progress->living_count;
    uint32_t fired = 0;
    for (int index = 0; index < world->model->block_count; index++) {
        SkBlock *block = &world->blocks[index];
        if (world->lanes[index].alive) {
#define KEEP_ROW(name) sk_store(block->before.name, sk_load(block->now.name));
            SK_VISIBLE_FIELDS(KEEP_ROW)
#undef KEEP_ROW
            sk_store_ints(block->weapon_ready_before, sk_load_ints(block->weapon_ready));
            sk_store(block->carrying_before, sk_load(block->carrying));
            fired |= world->lanes[index].fired;
            world->lanes[index].fired = 0;
        }
    }
    // Last tick's shots are no longer heard, which changes perception.
    world->progress->perception_dirty = fired && world->model->anyone_hears;
}

// The step is invertible, so a single difference is never lost.
static inline SkWords mix(SkWords chain, const void *rows, size_t row) {
    const SkWords mixed =
        (chain ^ (SkWords)sk_load_ints((const int32_t *)rows + row * SK_BLOCK)) * 0x9E3779B1u;
    return mixed ^ mixed >> 15;
}

// Each agent's state is hashed in its own lane, so a game's hash doesn't depend on slots.
void SK_ISA_NAME(sk_hash_bodies)(SkWorld *world) {
    for (int index = 0; index < world->model->block_count; index++) {
        SkBlock *block = &world->blocks[index];
        if (!world->lanes[index].alive) {
            continue;
        }
        // Two chains, so that one can multiply while the other waits.
        SkWords chains[] = {(SkWords)sk_load_ints(block->hashes[0]),
                            (SkWords)sk_load_ints(block->hashes[1])};
#pragma GCC unroll 16
        for (size_t row = 0; row < HASHED_ROWS; row++) {
            chains[row % 2] = mix(chains[row % 2], block, row);
        }
        for (int chain = 0; chain < 2; chain++) {
            sk_store_ints(block->hashes[chain],
                          sk_choose_ints(sk_load_ints(block->alive), (SkInts)chains[chain],
                                         sk_load_ints(block->hashes[chain])));
        }
    }
}

// Each row is mixed with its index, not with the row before, so the rows hash in parallel.
void SK_ISA_NAME(sk_hash_rows)(int32_t *chain, const void *rows, size_t size) {
    SkWords sum = {0}, place = {0};
    for (size_t row = 0; row < size / sizeof(SkRow); row++) {
        place += 0x85EBCA77u;
        sum += mix(place, rows, row);
    }
    sk_store_ints(chain, (SkInts)mix(sum, chain, 0));
}
