// The reference-counted cache of compiled brains that one loader's matches share.
#include "game/match/brain_cache.h"

#include "game/match/definition_parts.h"
#include "sim/base/c_locale.h"
#include "sim/base/name_table.h"
#include "sim/expr/eval/batching.h"

#include <inttypes.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <xxhash.h>

struct SkBrainCache {
    atomic_int references; // matches may end on any thread
    SkInterner *interner;
    SkNavCache *navs;
    SkNames brains;
    SkMatch **brain_owners;
    size_t owner_count, owner_capacity;
    SkArena arena;
};

SkBrainCache *sk_brain_cache_create(void) {
    SkBrainCache *brain_cache = sk_alloc(1, sizeof *brain_cache);
    atomic_init(&brain_cache->references, 1);
    brain_cache->interner = sk_interner_create();
    brain_cache->navs = sk_nav_cache_create();
    return brain_cache;
}

SkInterner *sk_brain_cache_interner(const SkBrainCache *brain_cache) {
    return brain_cache->interner;
}

SkNavCache *sk_brain_cache_navs(const SkBrainCache *brain_cache) {
    return brain_cache->navs;
}

static void free_match(SkMatch *match) {
    sk_arena_free(&match->arena);
    free(match);
}

void sk_brain_cache_release(SkBrainCache *brain_cache) {
    if (--brain_cache->references == 0) {
        for (size_t i = 0; i < brain_cache->owner_count; i++) {
            free_match(brain_cache->brain_owners[i]);
        }
        free(brain_cache->brain_owners);
        sk_nav_cache_destroy(brain_cache->navs);
        sk_interner_destroy(brain_cache->interner);
        sk_arena_free(&brain_cache->arena);
        free(brain_cache);
    }
}

SkMatch *sk_match_allocate(SkBrainCache *brain_cache) {
    SkMatch *match = sk_alloc(1, sizeof *match);
    match->brain_cache = brain_cache ? brain_cache : sk_brain_cache_create();
    match->brain_cache->references += brain_cache != NULL;
    return match;
}

void sk_match_deallocate(SkMatch *match) {
    SkBrainCache *brain_cache = match->brain_cache;
    if (!match->owns_cached_brains) {
        free_match(match);
    }
    sk_brain_cache_release(brain_cache);
}

// A brain compiles alike for the same scenario and tags; a lineup can add to the latter, or leave
// one unused.
static const SkBrain **cache_entry(const SkMatch *match, const char *id, bool compact) {
    uint64_t hash = match->scenario_hash;
    for (int tag = 0; tag < match->scenario.tag_count; tag++) {
        const char *name = match->scenario.tag_names[tag];
        hash = XXH3_64bits_withSeed(name, strlen(name), hash);
        hash += match->host.vocabulary.batching->is_unused_tag[tag];
    }
    SkBrainCache *brain_cache = match->brain_cache;
    char *key = sk_format("%s %d %" PRIx64, id, compact, hash);
    const SkBrain **place =
        sk_names_value(&brain_cache->brains, key, sizeof(void *), &brain_cache->arena);
    free(key);
    return place;
}

const SkBrain *sk_brain_cache_get(SkMatch *match, const SkJson *source,
                                  struct SkTermTable *shared_terms, SkError *error) {
    const bool compact = shared_terms != NULL;
    const SkBrain **brain = cache_entry(match, source->key, compact);
    if (*brain) {
        return *brain;
    }
    if (!match->owns_cached_brains) {
        SkBrainCache *brain_cache = match->brain_cache;
        brain_cache->brain_owners =
            sk_reserve(brain_cache->brain_owners, &brain_cache->owner_capacity,
                       brain_cache->owner_count + 1, sizeof(SkMatch *));
        brain_cache->brain_owners[brain_cache->owner_count++] = match;
        match->owns_cached_brains = true;
    }
    // A parsed brain is ten times the size of its text, so only one is held at a time.
    const char *text = sk_part_text(match->brain_cache->interner, source->node);
    cJSON *part = text ? sk_cjson_parse(text, NULL, false) : NULL;
    SkBrainDef def = {.source = *source, .host = &match->host, .compact = compact};
    def.source.node = part ? part : source->node;
    *brain = sk_brain_compile_sharing(&def, shared_terms, &match->arena, error);
    cJSON_Delete(part);
    return *brain;
}
