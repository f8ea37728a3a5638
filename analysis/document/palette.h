// The colours of plots. A lineup's follows from its label, so that it is the same in every plot.
#pragma once

#include "analysis/document/name_list.h"

// A zeroed one is empty.
typedef struct {
    NameList lineups;
    unsigned *colours; // 0xRRGGBB, for each lineup
    size_t capacity;
    unsigned taken; // a bit for each colour that a lineup has
} Palette;

// Gives the lineup the colour that its label asks for or, if an earlier one has that, a free one.
void palette_add(Palette *palette, SkArena *arena, const char *lineup);
// The colour of one of a plot's series: its lineup's if all are lineups, else by its place.
unsigned palette_colour(const Palette *palette, const NameList *series, size_t index);
