#include "game/match/brain_cache.h"

#include "game/match/definition_parts.h"
#include "sim/base/c_locale.h"
#include "sim/base/name_table.h"

#include <inttypes.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <xxhash.h>

struct SkLending {
    atomic_int holders; // matches may end on any thread
    SkInterner *interner;
    SkNavCache *navs;
    SkNames brains;
    SkMatch **lenders;
    size_t lender_count, lender_capacity;
    SkArena arena;
};

SkLending *sk_lending_create(void) {
    SkLending *lending = sk_alloc(1, sizeof *lending);
    atomic_init(&lending->holders, 1);
    lending->interner = sk_interner_create();
    lending->navs = sk_nav_cache_create();
    return lending;
}

SkInterner *sk_lending_interner(const SkLending *lending) {
    return lending->interner;
}

SkNavCache *sk_lending_navs(const SkLending *lending) {
    return lending->navs;
}

static void free_match(SkMatch *match) {
    sk_arena_free(&match->arena);
    free(match);
}

void sk_lending_release(SkLending *lending) {
    if (--lending->holders == 0) {
        for (size_t i = 0; i < lending->lender_count; i++) {
            free_match(lending->lenders[i]);
        }
        free(lending->lenders);
        sk_nav_cache_destroy(lending->navs);
        sk_interner_destroy(lending->interner);
        sk_arena_free(&lending->arena);
        free(lending);
    }
}

SkMatch *sk_match_allocate(SkLending *lending) {
    SkMatch *match = sk_alloc(1, sizeof *match);
    match->lending = lending ? lending : sk_lending_create();
    match->lending->holders += lending != NULL;
    return match;
}

void sk_match_deallocate(SkMatch *match) {
    SkLending *lending = match->lending;
    if (!match->lends) {
        free_match(match);
    }
    sk_lending_release(lending);
}

// A brain compiles alike for the same scenario and tags; a lineup can add to the latter.
static const SkBrain **place_for(const SkMatch *match, const char *id, bool compact) {
    uint64_t words = match->scenario_hash;
    for (int tag = 0; tag < match->scenario.tag_count; tag++) {
        const char *name = match->scenario.tag_names[tag];
        words = XXH3_64bits_withSeed(name, strlen(name), words);
    }
    SkLending *lending = match->lending;
    char *key = sk_format("%s %d %" PRIx64, id, compact, words);
    const SkBrain **place = sk_names_value(&lending->brains, key, sizeof(void *), &lending->arena);
    free(key);
    return place;
}

const SkBrain *sk_lend_brain(SkMatch *match, const SkJson *source, bool compact, SkError *error) {
    const SkBrain **brain = place_for(match, source->key, compact);
    if (*brain) {
        return *brain;
    }
    if (!match->lends) {
        SkLending *lending = match->lending;
        lending->lenders = sk_reserve(lending->lenders, &lending->lender_capacity,
                                      lending->lender_count + 1, sizeof(SkMatch *));
        lending->lenders[lending->lender_count++] = match;
        match->lends = true;
    }
    // A parsed brain is ten times the size of its text, so only one is held at a time.
    const char *text = sk_part_text(match->lending->interner, source->node);
    cJSON *part = text ? sk_cjson_parse(text, NULL, false) : NULL;
    SkBrainDef def = {.source = *source, .host = &match->host, .compact = compact};
    def.source.node = part ? part : source->node;
    *brain = sk_brain_compile(&def, &match->arena, error);
    cJSON_Delete(part);
    return *brain;
}
