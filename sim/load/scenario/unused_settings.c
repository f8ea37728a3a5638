// Tracks which settings have had an effect, and reports those that had none.
#include "sim/load/scenario/unused_settings.h"

#include "sim/load/files/reader.h"

#include <stdlib.h>

SkWatch *sk_unused_settings_add(SkUnusedSettings *unused_settings, const SkJson *at,
                                const char *who) {
    SkError message = {0};
    sk_json_reject(at, &message, "affects nothing");
    char *key = sk_format("%s %s", message.text, who ? who : "");
    SkWatch *watch =
        sk_names_value(&unused_settings->watched, key, sizeof *watch, &unused_settings->arena);
    free(key);
    if (!watch->place) {
        watch->place = sk_arena_text(&unused_settings->arena, message.text);
        watch->who = who ? sk_arena_text(&unused_settings->arena, who) : NULL;
    }
    return watch;
}

static void reject_unused(const SkUnusedSettings *unused_settings, const SkWatch *watch,
                          SkError *error) {
    const SkNames *players = &unused_settings->players;
    if (!watch->who) {
        sk_reject(error, "%s: it is overridden, or names what no scenario here has; remove it",
                  watch->place);
    } else if (sk_names_find(players, watch->who) >= 0) {
        sk_reject(error,
                  "%s: the squad has no \"%s\", or something more specific overrides it; remove it",
                  watch->place, watch->who);
    } else {
        SkHint hint = {.typed = watch->who};
        sk_hint_offer_rows(&hint, players->items, (size_t)players->count, sizeof(SkNamed));
        sk_reject(error, "%s: no agent has the type or name \"%s\"%s", watch->place, watch->who,
                  sk_hint_text(&hint));
    }
}

bool sk_unused_settings_check(const SkUnusedSettings *unused_settings, int first, SkError *error) {
    int idle = 0;
    for (int i = first; i < unused_settings->watched.count && idle < SK_MAX_MESSAGES; i++) {
        const SkWatch *watch = unused_settings->watched.items[i].value;
        if (!watch->seen) {
            reject_unused(unused_settings, watch, error);
            idle++;
        }
    }
    return idle == 0;
}

void sk_unused_settings_forget(const SkUnusedSettings *unused_settings, int first) {
    for (int i = first; i < unused_settings->watched.count; i++) {
        sk_watch_mark_used(unused_settings->watched.items[i].value);
    }
}
