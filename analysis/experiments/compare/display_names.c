// Gives distinct names to lineups and scenarios that have the same label.
#include "analysis/experiments/compare/display_names.h"

#include <stdbool.h>
#include <string.h>

static bool same_text(const char *a, const char *b) {
    return a && b ? strcmp(a, b) == 0 : a == b;
}

// Names every entry that has this name by its typed text. False if that changes nothing.
static bool name_by_text(const char *name, const char **names, const char *const *typed,
                         size_t count) {
    bool changed = false;
    for (size_t i = 0; i < count; i++) {
        if (typed[i] && same_text(names[i], name) && !same_text(typed[i], name)) {
            names[i] = typed[i];
            changed = true;
        }
    }
    return changed;
}

void disambiguate_names(const char **names, const char *const *typed, size_t count) {
    // A typed text may in turn equal another entry's label.
    for (bool changed = true; changed;) {
        changed = false;
        for (size_t i = 0; i < count; i++) {
            for (size_t j = 0; j < i; j++) {
                changed |= same_text(names[i], names[j]) && !same_text(typed[i], typed[j]) &&
                           name_by_text(names[i], names, typed, count);
            }
        }
    }
}

const char *list_in_words(SkArena *arena, const char *const *names, size_t count) {
    const char *text = count ? names[0] : "";
    for (size_t i = 1; i < count; i++) {
        text = sk_arena_format(arena, "%s%s%s", text, i + 1 < count ? ", " : " and ", names[i]);
    }
    return text;
}
