// Allocates, fills and frees a LabRecord.
#include "lab/store/record.h"

#include <stdlib.h>
#include <string.h>

LabRecord lab_record(int64_t epoch, int64_t number, int agent_count, const char *beside) {
    LabRecord record = {.epoch = epoch, .number = number, .agent_count = agent_count};
    record.agents = sk_alloc((size_t)agent_count, sizeof *record.agents);
    for (int i = 0; i < LAB_SPOOL_COUNT; i++) {
        record.spools[i].beside = beside;
    }
    return record;
}

void lab_record_free(LabRecord *record) {
    free(record->agents);
    free(record->map);
    for (SkSquad squad = 0; squad < SK_SQUAD_COUNT; squad++) {
        free(record->tick_times[squad]);
    }
    for (int i = 0; i < LAB_SPOOL_COUNT; i++) {
        lab_spool_free(&record->spools[i]);
    }
}

size_t lab_record_size(const LabRecord *record) {
    size_t size = sizeof *record + (size_t)record->agent_count * sizeof *record->agents;
    for (int i = 0; i < LAB_SPOOL_COUNT; i++) {
        size += record->spools[i].capacity;
    }
    for (SkSquad squad = 0; squad < SK_SQUAD_COUNT; squad++) {
        size += record->result.timing.tick_times[squad].size;
    }
    return size + (record->map ? strlen(record->map) : 0);
}

void lab_record_timing(LabRecord *record, SkTiming timing) {
    for (SkSquad squad = 0; squad < SK_SQUAD_COUNT; squad++) {
        SkTickTimes *times = &timing.tick_times[squad];
        record->tick_times[squad] = sk_alloc(times->size, 1);
        times->bytes = memcpy(record->tick_times[squad], times->bytes, times->size);
    }
    record->result.timing = timing;
}

void lab_record_chunk(LabRecord *record, LabChunk chunk) {
    const LabChunkHead head = {chunk.first_tick, (uint32_t)chunk.size};
    unsigned char *room = lab_spool_add(&record->spools[LAB_CHUNKS], sizeof head + chunk.size);
    memcpy(room, &head, sizeof head);
    memcpy(room + sizeof head, chunk.bytes, chunk.size);
}
