// Finds the cells in sight of a cell, once for each cell, distance and state of the doors.
#include "web/server/visibility.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>

static void follow_doors(Visibility *visibility, const LabFrame *frame) {
    if (visibility->sight.windows && visibility->doors == frame->doors) {
        return;
    }
    const LabPlayback *playback = visibility->playback;
    sk_arena_free(&visibility->sight_arena);
    SkGrid clear = {playback->width, playback->height, NULL};
    clear.open = SK_NEW(&visibility->sight_arena, uint8_t, sk_grid_cells(&clear));
    for (int y = 0; y < clear.height; y++) {
        for (int x = 0; x < clear.width; x++) {
            clear.open[sk_grid_index(&clear, x, y)] =
                lab_playback_ground(playback, frame, x, y) != sk_ground_symbol(SK_WALL);
        }
    }
    visibility->sight = sk_sight_create(&clear, 1, &visibility->sight_arena);
    visibility->doors = frame->doors;
}

static bool is_in_sight(SkSightCache *sight, SkCell from, int dx, int dy) {
    return sk_grid_open(&sight->clear, from.x + dx, from.y + dy) &&
           sk_in_sight(sight, from, sk_cell(from.x + dx, from.y + dy));
}

static void put_strips(Visibility *visibility, SkCell from, int reach) {
    for (int dy = -reach; dy <= reach; dy++) {
        const int half = (int)sqrt(reach * reach - dy * dy);
        for (int dx = -half, length = 0; dx <= half + 1; dx++) {
            if (dx <= half && is_in_sight(&visibility->sight, from, dx, dy)) {
                length++;
            } else if (length) {
                SERIES_PUT(&visibility->records, dy, dx - length, length);
                length = 0;
            }
        }
    }
}

int32_t visibility_from(Visibility *visibility, const LabFrame *frame, SkVec2 at, float distance) {
    follow_doors(visibility, frame);
    const SkCell from = sk_cell_at(&visibility->sight.clear, at, false);
    // To the centre of any cell that the cone touches.
    const int reach = (int)fminf(distance, VISIBILITY_FARTHEST) + 3;
    char key[64];
    snprintf(key, sizeof key, "%d %d %d %" PRIx64, from.x, from.y, reach, frame->doors);
    const int32_t known = (int32_t)visibility->record_keys.list.count,
                  number = texts_number(&visibility->record_keys, key);
    if (number == known) {
        SERIES_PUT(&visibility->records, from.x, from.y);
        if (sk_grid_open(&visibility->sight.clear, from.x, from.y)) {
            put_strips(visibility, from, reach);
        }
        series_end_record(&visibility->records);
    }
    return number;
}

cJSON *visibility_finish(Visibility *visibility) {
    texts_free(&visibility->record_keys);
    sk_arena_free(&visibility->arena);
    sk_arena_free(&visibility->sight_arena);
    return series_finish(&visibility->records);
}
