// Working memory for perception in a large game. It takes one slot group of observers at a time.
// What that group perceives is a matrix with a word for each pair of another group and an observer;
// the pair's number is the group's times 32, plus the observer's lane.
#pragma once

#include "sim/perception/slot_group.h"
#include "sim/world/world.h"

// Eight boxes; an empty one has its low edges at infinity.
typedef struct {
    SkRow low_x, low_y, high_x, high_y;
} SkBoxRows;

enum {
    SK_REPORT_WORDS = 128
};

// What one group's agents see of another's.
typedef struct {
    // For every few observers a vector, which has for each subset of them what that subset sees.
    _Alignas(64) uint32_t unions[SK_REPORT_WORDS];
    uint32_t group, seen_by_any;
} SkReport;

typedef struct {
    SkReport *reports;
    size_t capacity;
    int32_t *starts; // by the observers' group, and one more
} SkReports;

// Whose radio, in one group, reaches each of the observers.
typedef struct {
    uint32_t senders[SK_SLOTS_PER_WORD]; // unset if `whole`
    uint32_t group;
    bool whole; // everyone's reaches everyone
} SkRadioLink;

typedef struct {
    SkSlotGroup *groups;
    int32_t *group_of_block;
    SkBoxRows *group_boxes;            // around each group
    SkBoxRows *outer_boxes;            // around each eight groups
    SkReports seen[SK_RELATION_COUNT]; // of one squad
    SkSparseSets next_known[SK_RELATION_COUNT];

    // For one group of observers.
    uint32_t *near; // a list of groups
    SkRadioLink *links;
    uint32_t *perceived, *found, *lost; // matrices; the first two are zero between uses
    uint32_t *perceived_by_all;         // by group; likewise
    uint64_t *used_groups;              // a bit for each that may not be zero in these
    uint32_t *pairs, *losing_pairs;     // lists
} SkCrowdScratch;

SkCrowdScratch sk_crowd_scratch_create(const SkModel *model, SkArena *arena);
void sk_crowd_scratch_destroy(SkCrowdScratch *crowd);
void sk_reserve_reports(SkReports *list, size_t needed);
SkSparseSets sk_sets_create(const SkModel *model, SkArena *arena);
