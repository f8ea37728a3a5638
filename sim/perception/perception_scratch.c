// Allocates perception's working memory.
#include "sim/perception/perception_scratch.h"

static void lay_out_small_game(SkSmallGameScratch *small, const SkModel *model,
                               const SkWorldDef *def) {
    small->group.block_count = model->block_count;
    for (SkSquad squad = 0; squad < SK_TEAM_COUNT; squad++) {
        small->occupied |= model->allies[squad];
        small->far_sighted |=
            model->squads[squad].longest_view > SK_WINDOW_RANGE ? model->allies[squad] : 0;
        for (uint32_t slots = model->allies[squad]; slots; slots &= slots - 1) {
            const int slot = __builtin_ctz(slots);
            small->squad[slot] = model->allies[squad];
            small->tracked[SK_ENEMIES][slot] = model->enemies[squad];
            small->tracked[SK_ALLIES][slot] =
                def->tracks_allies[squad] ? model->allies[squad] & ~(1u << slot) : 0;
        }
    }
}

SkPerceptionScratch *sk_perception_scratch_create(const SkModel *model, const SkWorldDef *def,
                                                  SkArena *arena) {
    const int blocks = model->block_count;
    SkPerceptionScratch scratch = {.is_large = blocks > SK_FEW_BLOCKS,
                                   .crowd = sk_crowd_scratch_create(model, arena),
                                   .agent_bits =
                                       SK_NEW(arena, SkAgentBit, model->scenario->agent_count),
                                   .undone = SK_NEW(arena, SkMaskRow, blocks),
                                   .stepped_back = SK_NEW(arena, uint8_t, blocks),
                                   .keys = SK_NEW(arena, uint64_t, blocks * SK_BLOCK),
                                   .hashes = SK_NEW(arena, int32_t, 2 * blocks * SK_BLOCK),
                                   .sort_buffer = SK_NEW(arena, SkBlock, blocks)};
    if (!scratch.is_large) {
        lay_out_small_game(&scratch.small, model, def);
    }
    return sk_arena_copy(arena, &scratch, 1, sizeof scratch);
}

void sk_perception_scratch_destroy(SkPerceptionScratch *scratch) {
    sk_crowd_scratch_destroy(&scratch->crowd);
}
