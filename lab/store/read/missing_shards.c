// Finds the shards whose games are not all stored.
#include "lab/store/read/missing_shards.h"

#include "lab/store/epoch.h"
#include "lab/store/sql.h"

typedef struct {
    LabGap *items;
    size_t count, capacity;
} Gaps;

// The games from 1 to `games` that fall to shards 1 to `last` of `count`.
static int64_t share_up_to(int64_t games, int64_t last, int64_t count) {
    return games / count * last + (games % count < last ? games % count : last);
}

static void add_gap(Gaps *gaps, LabGap gap) {
    if (gap.games <= 0) {
        return;
    }
    LabGap *last = gaps->count ? &gaps->items[gaps->count - 1] : NULL;
    if (last && last->epoch == gap.epoch && last->count == gap.count &&
        last->last + 1 == gap.first) {
        last->last = gap.last;
        last->games += gap.games;
    } else {
        gaps->items = sk_reserve(gaps->items, &gaps->capacity, gaps->count + 1, sizeof gap);
        gaps->items[gaps->count++] = gap;
    }
}

static void find_epoch_gaps(LabStore *store, int64_t epoch, int32_t count, int64_t games,
                            Gaps *gaps) {
    LabQuery *row = lab_query(store,
                              "SELECT (number - 1) % ? + 1, count(*) FROM game_rows "
                              "WHERE epoch = ? AND number BETWEEN 1 AND ? GROUP BY 1 ORDER BY 1",
                              LAB_VALUES(lab_int(count), lab_int(epoch), lab_int(games)));
    for (int32_t done = 0; done < count;) {
        const bool seen = lab_next(row);
        const int32_t shard = seen ? (int32_t)lab_int_at(row, 0) : count;
        const int64_t before = share_up_to(games, shard - 1, count);
        add_gap(gaps, (LabGap){epoch, done + 1, shard - 1, count,
                               before - share_up_to(games, done, count)});
        add_gap(gaps, (LabGap){epoch, shard, shard, count,
                               share_up_to(games, shard, count) - before -
                                   (seen ? lab_int_at(row, 1) : 0)});
        done = shard;
    }
    lab_end(row);
}

bool lab_find_gaps(LabStore *store, LabGap **gaps, size_t *gap_count, SkError *error) {
    Gaps found = {0};
    LabQuery *row =
        lab_query(store,
                  "SELECT epoch, shards, max(games) FROM requests WHERE shards "
                  "BETWEEN 2 AND ?1 AND games BETWEEN 1 AND ?1 GROUP BY 1, 2 ORDER BY 1, 2",
                  LAB_VALUES(lab_int(LAB_MAX_GAMES)));
    while (lab_next(row)) {
        find_epoch_gaps(store, lab_int_at(row, 0), (int32_t)lab_int_at(row, 1), lab_int_at(row, 2),
                        &found);
    }
    lab_end(row);
    *gaps = found.items;
    *gap_count = found.count;
    return lab_check(store, error);
}
