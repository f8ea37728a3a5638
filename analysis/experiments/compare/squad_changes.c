// Finds and describes the changes that a lineup makes to stats and rosters.
#include "analysis/experiments/compare/squad_changes.h"

#include "sim/load/files/canonical_json.h"

#include <stdlib.h>
#include <string.h>
#include <xxhash.h>

enum {
    MOST_LISTED = 6
};

// A list in words: its first few items, and a hash of them all in any order.
typedef struct {
    SkArena *arena;
    const char *separator, *text;
    size_t count;
    uint64_t hash;
} Listing;

// Releases `item`.
static void list_item(Listing *listing, char *item) {
    listing->hash += XXH3_64bits(item, strlen(item));
    if (listing->count++ == 0) {
        listing->text = sk_arena_text(listing->arena, item);
    } else if (listing->count <= MOST_LISTED) {
        listing->text =
            sk_arena_format(listing->arena, "%s%s%s", listing->text, listing->separator, item);
    }
    free(item);
}

static const char *listing_text(const Listing *listing) {
    return listing->count > MOST_LISTED
               ? sk_arena_format(listing->arena, "%s%s%zu more", listing->text, listing->separator,
                                 listing->count - MOST_LISTED)
               : listing->text;
}

// The stats among the members of an entry of `set`, or of a roster's group.
static void list_stats(Listing *listing, const cJSON *traits, const char *who) {
    static const char *const OTHERS[] = {"pathfinder", "steering", "type", "count", "name"};
    for (const cJSON *trait = traits->child; trait; trait = trait->next) {
        if (sk_find_row(trait->string, OTHERS, SK_COUNT(OTHERS), sizeof *OTHERS) < 0) {
            char *value = sk_canonical_text(trait);
            list_item(listing, sk_format("%s.%s=%s", who, trait->string, value));
            free(value);
        }
    }
}

SquadChanges squad_changes_of(const char *definition, SkSquad side, SkArena *arena) {
    cJSON *document = cJSON_Parse(definition);
    const cJSON *lineup =
        cJSON_GetObjectItem(cJSON_GetObjectItem(document, "lineups"), sk_squad_name(side));
    const cJSON *set = cJSON_GetObjectItem(lineup, "set");
    const cJSON *groups = cJSON_GetObjectItem(lineup, "agents");
    Listing stats = {arena, .separator = ", "}, roster = {arena, .separator = " + "};
    for (const cJSON *entry = set ? set->child : NULL; entry; entry = entry->next) {
        list_stats(&stats, entry, entry->string);
    }
    for (const cJSON *group = groups ? groups->child : NULL; group; group = group->next) {
        const char *type = cJSON_GetStringValue(cJSON_GetObjectItem(group, "type"));
        const char *name = cJSON_GetStringValue(cJSON_GetObjectItem(group, "name"));
        const cJSON *count = cJSON_GetObjectItem(group, "count");
        list_item(&roster, sk_format("%d %s", count ? count->valueint : 1, type ? type : ""));
        list_stats(&stats, group, name ? name : type ? type : "");
    }
    cJSON_Delete(document);
    const char *text = listing_text(&stats);
    if (roster.count > 0) {
        text = sk_arena_format(arena, "%s%sa roster of %s", text ? text : "", text ? ", " : "",
                               listing_text(&roster));
    }
    return (SquadChanges){stats.count > 0, roster.count > 0, text, stats.hash + roster.hash};
}

bool squad_changes_differ(const SquadChanges *changes, size_t count) {
    bool differ = false;
    for (size_t i = 1; i < count; i++) {
        differ |= changes[i].hash != changes[0].hash;
    }
    return differ;
}

const char *squad_changes_sentence(const char *const *names, const SquadChanges *changes,
                                   size_t count, SkArena *arena) {
    if (!squad_changes_differ(changes, count)) {
        return NULL;
    }
    Listing lineups = {arena, .separator = "; "};
    bool stats = false, roster = false;
    for (size_t i = 0; i < count; i++) {
        stats |= changes[i].stats;
        roster |= changes[i].roster;
        if (changes[i].text) {
            list_item(&lineups, sk_format("%s has %s", names[i], changes[i].text));
        }
    }
    return sk_arena_format(arena,
                           "The lineups differ in %s, so this compares more than brains: %s.",
                           stats && roster ? "stats and roster"
                           : stats         ? "stats"
                                           : "roster",
                           listing_text(&lineups));
}
