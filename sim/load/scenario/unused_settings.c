#include "sim/load/scenario/unused_settings.h"

#include "sim/load/files/reader.h"

#include <stdlib.h>

SkWatch *sk_watchlist_add(SkWatchlist *watchlist, const SkJson *at, const char *who) {
    SkError message = {0};
    sk_json_reject(at, &message, "affects nothing");
    char *key = sk_format("%s %s", message.text, who ? who : "");
    SkWatch *watch = sk_names_value(&watchlist->watched, key, sizeof *watch, &watchlist->arena);
    free(key);
    if (!watch->place) {
        watch->place = sk_arena_text(&watchlist->arena, message.text);
        watch->who = who ? sk_arena_text(&watchlist->arena, who) : NULL;
    }
    return watch;
}

static void reject_idle(const SkWatchlist *watchlist, const SkWatch *watch, SkError *error) {
    const SkNames *players = &watchlist->players;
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

bool sk_watchlist_check(const SkWatchlist *watchlist, int first, SkError *error) {
    int idle = 0;
    for (int i = first; i < watchlist->watched.count && idle < SK_MAX_MESSAGES; i++) {
        const SkWatch *watch = watchlist->watched.items[i].value;
        if (!watch->seen) {
            reject_idle(watchlist, watch, error);
            idle++;
        }
    }
    return idle == 0;
}

void sk_watchlist_forget(const SkWatchlist *watchlist, int first) {
    for (int i = first; i < watchlist->watched.count; i++) {
        sk_watch_seen(watchlist->watched.items[i].value);
    }
}
