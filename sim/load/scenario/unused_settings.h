// Finds the settings and lineup entries that affect nothing in any match of a command.
#pragma once

#include "sim/base/json.h"
#include "sim/base/name_table.h"

// A watch: records whether one value in the input has had an effect.
typedef struct {
    bool seen;         // whether it has affected something
    const char *place; // how its message starts
    const char *who;   // the type or agent that it is about, or NULL
} SkWatch;

// Zero-initialised, it is empty. Release with sk_arena_free().
typedef struct {
    SkNames watched; // of SkWatch
    SkNames players; // the types and agents that have played
    SkArena arena;
} SkUnusedSettings;

// The same place gives the same watch in every match.
SkWatch *sk_unused_settings_add(SkUnusedSettings *unused_settings, const SkJson *at,
                                const char *who);
// These two concern the watches that were added from index `first` on.
bool sk_unused_settings_check(const SkUnusedSettings *unused_settings, int first, SkError *error);
void sk_unused_settings_forget(const SkUnusedSettings *unused_settings, int first);

// Records that the value had an effect. `watch` may be NULL.
static inline void sk_watch_mark_used(SkWatch *watch) {
    if (watch) {
        watch->seen = true;
    }
}
