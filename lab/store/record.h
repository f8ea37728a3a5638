// A record: one whole game on its way into a database, just played or from another database.
#pragma once

#include "lab/store/packed_rows.h"
#include "lab/store/track/track.h"
#include "lab/store/write/spool.h"

// An agent's position or place of death, for the heat maps.
typedef struct {
    uint16_t x, y; // the cell
    uint32_t agent : 31;
    uint32_t died : 1;
} LabHeatSample;

// Comes before each chunk's bytes.
typedef struct {
    int32_t first_tick;
    uint32_t size;
} LabChunkHead;

typedef enum {
    LAB_ACTIONS, // of LabActionRow
    LAB_EVENTS,  // of LabEventRow
    LAB_CHUNKS,
    LAB_HEAT_SAMPLES,
    LAB_SPOOL_COUNT
} LabSpoolKind;

typedef struct {
    int64_t epoch, number;
    int64_t legend; // 0 when it has no log
    char *map;      // its cells, if it has a log and a map of its own; else NULL
    SkGameResult result;
    unsigned char *tick_times[SK_SQUAD_COUNT]; // the bytes of the result's, if it owns them
    SkAgentResult *agents;
    int agent_count;
    LabSpool spools[LAB_SPOOL_COUNT];
} LabRecord;

// `beside` is the database's path.
LabRecord lab_record(int64_t epoch, int64_t number, int agent_count, const char *beside);
void lab_record_free(LabRecord *record);
// The memory that it holds.
size_t lab_record_size(const LabRecord *record);
// Puts a copy into the result.
void lab_record_timing(LabRecord *record, SkTiming timing);
void lab_record_chunk(LabRecord *record, LabChunk chunk);

// Heat maps look at one frame a second, and the last.
static inline bool lab_heat_sample_due(int32_t tick, bool last) {
    return last || tick % SK_TICKS_PER_SECOND == 0;
}

// Takes each agent of those frames in turn, with its place in steps. It notes who is alive in
// `agents[].survived`, which must start false.
static inline void lab_record_heat_sample(LabRecord *record, int agent, int32_t x, int32_t y,
                                          bool alive, bool last) {
    if (alive ? !last : record->agents[agent].survived) {
        *(LabHeatSample *)lab_spool_add(&record->spools[LAB_HEAT_SAMPLES], sizeof(LabHeatSample)) =
            (LabHeatSample){(uint16_t)(x / LAB_STEPS_PER_METRE),
                            (uint16_t)(y / LAB_STEPS_PER_METRE), (uint32_t)agent & INT32_MAX,
                            !alive};
    }
    record->agents[agent].survived = alive;
}
