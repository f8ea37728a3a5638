// Reads a logged game's map, and seeks in its track.
#include "lab/store/read/playback.h"

#include "lab/store/packed_rows.h"

#include <stdlib.h>
#include <string.h>

static void read_doors(LabPlayback *playback, const char *doors) {
    LabQuery *row = lab_query(playback->history->store,
                              "SELECT json_extract(value, '$[0]'), json_extract(value, '$[1]'),"
                              " json_extract(value, '$[2]'), json_extract(value, '$[3]') "
                              "FROM json_each(?)",
                              LAB_VALUES(lab_text(doors)));
    while (playback->door_count < SK_MAX_DOORS && lab_next(row)) {
        playback->doors[playback->door_count++] =
            (LabDoor){(int16_t)lab_int_at(row, 0), (int16_t)lab_int_at(row, 1),
                      (int16_t)lab_int_at(row, 2), (int16_t)lab_int_at(row, 3)};
    }
    lab_end(row);
}

bool lab_playback_open(LabPlayback *playback, const LabHistory *history, SkError *error) {
    *playback = (LabPlayback){history, .track = lab_track_reader_create(history->member_count)};
    LabQuery *row =
        lab_query(history->store,
                  "SELECT width, height, cells, doors FROM logs JOIN epoch_rows AS e "
                  "USING (epoch) JOIN maps ON maps.map = coalesce(logs.map, e.map) "
                  "WHERE game = ?1 AND min(width, height) > 0 AND max(width, height) <= ?2",
                  LAB_VALUES(lab_int(history->game), lab_int(SK_MAX_GRID_SIDE)));
    if (lab_next(row) &&
        (int64_t)strlen(lab_text_at(row, 2)) == lab_int_at(row, 0) * lab_int_at(row, 1)) {
        playback->width = (int)lab_int_at(row, 0);
        playback->height = (int)lab_int_at(row, 1);
        playback->cells = sk_allocated(strdup(lab_text_at(row, 2)));
        read_doors(playback, lab_text_at(row, 3));
    } else {
        lab_damaged(history->store, "the map of game", history->game);
    }
    lab_end(row);
    return lab_check(history->store, error);
}

void lab_playback_close(LabPlayback *playback) {
    free(playback->cells);
    lab_track_reader_destroy(playback->track);
}

const LabFrame *lab_playback_frame(LabPlayback *playback, int32_t tick, SkError *error) {
    const LabFrame *frame = lab_track_seek(playback->track, tick);
    if (frame) {
        return frame;
    }
    const LabHistory *history = playback->history;
    LabQuery *row = lab_query(
        history->store, "SELECT id, chunk FROM tracks WHERE id BETWEEN ? AND ? ORDER BY id DESC",
        LAB_VALUES(lab_int(lab_key(history->game, 0)), lab_int(lab_key(history->game, tick))));
    if (lab_next(row) && lab_track_load(playback->track, lab_chunk_at(row))) {
        frame = lab_track_seek(playback->track, tick);
    }
    lab_end(row);
    if (!frame) {
        lab_damaged(history->store, "the track of game", history->game);
    }
    return lab_check(history->store, error) ? frame : NULL;
}

char lab_playback_ground(const LabPlayback *playback, const LabFrame *frame, int x, int y) {
    if (x < 0 || y < 0 || x >= playback->width || y >= playback->height) {
        return ' ';
    }
    for (int i = 0; i < playback->door_count; i++) {
        const LabDoor *door = &playback->doors[i];
        if (x >= door->x && x < door->x + door->width && y >= door->y &&
            y < door->y + door->height) {
            return sk_ground_symbol(frame->doors >> i & 1 ? SK_FLOOR : SK_WALL);
        }
    }
    return playback->cells[y * playback->width + x];
}

LabQuery *lab_chunks(LabStore *store, int64_t game) {
    return lab_query(store, "SELECT id, chunk FROM tracks WHERE id BETWEEN ? AND ? ORDER BY id",
                     LAB_VALUES(lab_int(lab_key(game, 0)), lab_int(lab_key(game, LAB_KEY_MASK))));
}

LabChunk lab_chunk_at(const LabQuery *row) {
    const uint8_t *bytes = sqlite3_column_blob(row->statement, 1);
    return (LabChunk){(int32_t)(lab_int_at(row, 0) & LAB_KEY_MASK), bytes,
                      (size_t)sqlite3_column_bytes(row->statement, 1)};
}

void lab_read_checksums(LabStore *store, int64_t game, LabChecksums *checks) {
    checks->count = 0;
    LabQuery *row = lab_chunks(store, game);
    while (lab_next(row)) {
        const LabChunk chunk = lab_chunk_at(row);
        const size_t room = chunk.size / sizeof(LabChecksum);
        checks->items =
            sk_reserve(checks->items, &checks->capacity, checks->count + room, sizeof(LabChecksum));
        const int32_t count =
            lab_track_checksums(chunk, checks->items + checks->count, (int32_t)room);
        if (count == 0) {
            lab_damaged(store, "the track of game", game);
        }
        checks->count += (size_t)count;
    }
    lab_end(row);
}
