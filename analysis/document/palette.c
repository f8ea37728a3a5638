// Colours that people with any common kind of colour blindness can tell apart: Okabe and Ito's for
// the shipped brains, and Paul Tol's muted set for the rest.
#include "analysis/document/palette.h"

#include "sim/base/error.h"

#include <string.h>
#include <xxhash.h>

static const struct {
    const char *lineup;
    unsigned colour;
} SHIPPED[] = {{"bt", 0x0072B2},      {"fsm", 0xE69F00},    {"decision_tree", 0x009E73},
               {"utility", 0xCC79A7}, {"goap", 0x56B4E9},   {"rules", 0xD55E00},
               {"fuzzy", 0x333333},   {"decider", 0xF0E442}};
static const unsigned MUTED[] = {0x332288, 0xDDCC77, 0x882255, 0x117733, 0xCC6677,
                                 0x999933, 0xAA4499, 0xBBBBBB, 0x88CCEE, 0x44AA99};
enum {
    MUTED_FOR_LINEUPS = 8 // the last two look like shipped brains'
};

static int find_shipped(const char *lineup) {
    return sk_find_row(lineup, SHIPPED, SK_COUNT(SHIPPED), sizeof *SHIPPED);
}

static unsigned take_colour(Palette *palette, const char *lineup) {
    const int shipped = find_shipped(lineup);
    if (shipped >= 0) {
        return SHIPPED[shipped].colour;
    }
    const uint64_t hash = XXH3_64bits(lineup, strlen(lineup));
    for (size_t i = 0; i < MUTED_FOR_LINEUPS; i++) {
        const size_t place = (hash % MUTED_FOR_LINEUPS + i) % MUTED_FOR_LINEUPS;
        if (!(palette->taken >> place & 1)) {
            palette->taken |= 1U << place;
            return MUTED[place];
        }
    }
    // Any colour that is neither near white nor near black.
    return (unsigned)(hash & 0x7F7F7F) + (unsigned)(hash >> 32 & 0x3F3F3F) + 0x202020;
}

void palette_add(Palette *palette, SkArena *arena, const char *lineup) {
    const size_t count = palette->lineups.count;
    if (name_list_add(&palette->lineups, arena, lineup) == count) {
        palette->colours =
            list_grow(arena, palette->colours, count, &palette->capacity, sizeof(unsigned));
        palette->colours[count] = take_colour(palette, lineup);
    }
}

static bool is_lineup(const Palette *palette, const char *name) {
    return name_list_find(&palette->lineups, name) < palette->lineups.count ||
           find_shipped(name) >= 0;
}

unsigned palette_colour(const Palette *palette, const NameList *series, size_t index) {
    size_t lineups = 0;
    while (lineups < series->count && is_lineup(palette, series->names[lineups])) {
        lineups++;
    }
    if (lineups == series->count) {
        const char *name = series->names[index];
        const int shipped = find_shipped(name);
        return shipped >= 0 ? SHIPPED[shipped].colour
                            : palette->colours[name_list_find(&palette->lineups, name)];
    }
    return palette->lineups.count == 0 && series->count <= SK_COUNT(SHIPPED)
               ? SHIPPED[index].colour
               : MUTED[index % SK_COUNT(MUTED)];
}
