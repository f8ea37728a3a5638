#include "web/server/sights.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>

static void follow_doors(Sights *sights, const LabFrame *frame) {
    if (sights->sight.windows && sights->doors == frame->doors) {
        return;
    }
    const LabPlayback *playback = sights->playback;
    sk_arena_free(&sights->sight_arena);
    SkGrid clear = {playback->width, playback->height, NULL};
    clear.open = SK_NEW(&sights->sight_arena, uint8_t, sk_grid_cells(&clear));
    for (int y = 0; y < clear.height; y++) {
        for (int x = 0; x < clear.width; x++) {
            clear.open[sk_grid_index(&clear, x, y)] =
                lab_playback_ground(playback, frame, x, y) != sk_ground_symbol(SK_WALL);
        }
    }
    sights->sight = sk_sight_create(&clear, 1, &sights->sight_arena);
    sights->doors = frame->doors;
}

static bool is_in_sight(SkSightCache *sight, SkCell from, int dx, int dy) {
    return sk_grid_open(&sight->clear, from.x + dx, from.y + dy) &&
           sk_in_sight(sight, from, sk_cell(from.x + dx, from.y + dy));
}

static void put_strips(Sights *sights, SkCell from, int reach) {
    for (int dy = -reach; dy <= reach; dy++) {
        const int half = (int)sqrt(reach * reach - dy * dy);
        for (int dx = -half, length = 0; dx <= half + 1; dx++) {
            if (dx <= half && is_in_sight(&sights->sight, from, dx, dy)) {
                length++;
            } else if (length) {
                SERIES_PUT(&sights->records, dy, dx - length, length);
                length = 0;
            }
        }
    }
}

int32_t sights_from(Sights *sights, const LabFrame *frame, SkVec2 at, float distance) {
    follow_doors(sights, frame);
    const SkCell from = sk_cell_at(&sights->sight.clear, at, false);
    // To the centre of any cell that the cone touches.
    const int reach = (int)fminf(distance, SIGHTS_FARTHEST) + 3;
    char key[64];
    snprintf(key, sizeof key, "%d %d %d %" PRIx64, from.x, from.y, reach, frame->doors);
    const int32_t known = (int32_t)sights->worked_out.list.count,
                  number = texts_number(&sights->worked_out, key);
    if (number == known) {
        SERIES_PUT(&sights->records, from.x, from.y);
        if (sk_grid_open(&sights->sight.clear, from.x, from.y)) {
            put_strips(sights, from, reach);
        }
        series_end_record(&sights->records);
    }
    return number;
}

cJSON *sights_finish(Sights *sights) {
    texts_free(&sights->worked_out);
    sk_arena_free(&sights->arena);
    sk_arena_free(&sights->sight_arena);
    return series_finish(&sights->records);
}
