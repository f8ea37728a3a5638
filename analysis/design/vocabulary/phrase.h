// Phrases as text: draws one at random, and finds the holes of one that was drawn or written.
#pragma once

#include "analysis/design/vocabulary/vocabulary.h"

// A hole in a phrase's text.
typedef struct {
    PhraseKind kind; // KIND_COUNT for a number
    double low, high;
    bool whole;
    const char *end; // past its brace
} Hole;

// `text` is at a brace. False if what follows is neither a kind nor a range.
bool hole_read(const char *text, Hole *hole);

// What drawing needs. Texts that are drawn lie in the arena.
typedef struct {
    const Vocabulary *vocabulary;
    SkPcg rng;
    SkArena arena;
} Drawer;

static inline bool draw_chance(Drawer *drawer, double probability) {
    return (double)sk_pcg_unit(&drawer->rng) < probability;
}

static inline int draw_below(Drawer *drawer, int bound) {
    return (int)sk_pcg_below(&drawer->rng, (uint32_t)bound);
}

// A round number in the range.
double draw_number(Drawer *drawer, double low, double high);
// A round number near this one, and of the same sign.
double draw_near(Drawer *drawer, double value);
// The vocabulary must have the kind.
const char *draw_phrase(Drawer *drawer, PhraseKind kind);
// Fills the holes of a phrase's text.
const char *draw_holes(Drawer *drawer, const char *pattern);
// The text with one of its holes drawn again, or one of its numbers moved. NULL if it has neither.
const char *draw_variation(Drawer *drawer, PhraseKind kind, const char *text);

bool is_phrase(const Vocabulary *vocabulary, PhraseKind kind, const char *text);
// What the text says in plain words; NULL if it is no phrase of the kind, or one without a name.
const char *phrase_name(const Vocabulary *vocabulary, PhraseKind kind, const char *text,
                        SkArena *arena);
// Whether the word stands in the text as a whole name, in any letter case.
bool mentions(const char *text, const char *word);
