// Builds a match from its definition. Every match comes this way, so a stored one is the same.
#include "game/extensions/extensions.h"
#include "game/extensions/programs/program_host.h"
#include "game/fork/moment.h"
#include "game/match/definition.h"
#include "game/match/definition_parts.h"
#include "game/match/match_shared.h"
#include "sim/base/c_locale.h"
#include "sim/expr/compile/compiler.h"
#include "sim/load/files/canonical_json.h"

#include <stdlib.h>

// Shortcuts take most of a compiled brain's memory, and so many brains would miss the caches
// anyway.
enum {
    MOST_FAST_BRAINS = 1000
};

bool sk_match_spec_resolve(SkMatchSpec *spec, SkMatch *match) {
    const SkSquadChanges *const changes[] = {&spec->lineups[SK_RED].changes,
                                             &spec->lineups[SK_BLUE].changes,
                                             &spec->lineups[SK_NEUTRAL].changes};
    spec->reader.interner = match->brain_cache ? sk_brain_cache_interner(match->brain_cache) : NULL;
    const bool complete =
        sk_spec_resolve(&spec->reader, &spec->plan, changes, &match->arena, &match->scenario);
    match->host = sk_squad_host(&match->scenario, &match->arena);
    sk_extend_host(match->extensions, &match->host, &match->arena);
    return complete;
}

bool sk_match_spec_assign_roles(SkMatchSpec *spec, SkMatch *match) {
    bool complete = true;
    SkRole *roles = SK_NEW(&match->arena, SkRole, match->scenario.agent_count);
    for (SkSquad side = 0; side < sk_spec_team_count(&spec->plan); side++) {
        complete &= sk_lineup_assign_roles(&spec->reader, &spec->lineups[side], side, match, roles);
    }
    match->roles = roles;
    return complete;
}

static const SkJson *part(SkReader *reader, const SkJson *object, const char *key) {
    const SkJson *member = sk_reader_keep(reader, sk_json_get(object, key));
    sk_json_present(member, reader->error);
    return member;
}

static const char *read_label(SkReader *reader, const SkJson *at, SkArena *arena) {
    const char *text = "";
    sk_json_string(at, &text, reader->error);
    return sk_arena_text(arena, text);
}

// A table of SkMatchBrain by id, without names.
static SkNames compile_brains(SkReader *reader, const SkJson *sources, SkMatch *match) {
    const bool compact = cJSON_GetArraySize(sources->node) > MOST_FAST_BRAINS;
    SkTermTable terms = {0};
    SkNames compiled = {0};
    for (const SkJson *source = sk_first_member(reader, sources); source;
         source = sk_next_entry(reader, source)) {
        SkMatchBrain *row = sk_names_value(&compiled, source->key, sizeof *row, &reader->arena);
        row->brain = sk_brain_cache_get(match, source, compact ? &terms : NULL, reader->error);
    }
    sk_term_table_free(&terms);
    return compiled;
}

// Adds a row to `rows` for each of the lineup's brains, and points its uses to them.
static void bind_brains(SkReader *reader, const SkLineup *lineup, const SkJson *labels,
                        const SkNames *compiled, SkMatchBrain *rows, SkMatch *match) {
    const int first = match->brain_count;
    SkNames ids = {0};
    for (const SkJson *label = sk_first_member(reader, labels); label;
         label = sk_next_entry(reader, label)) {
        const SkMatchBrain *known = sk_names_get(compiled, label->key);
        if (known && sk_names_claim(&ids, label->key, &reader->arena)) {
            rows[match->brain_count++] =
                (SkMatchBrain){read_label(reader, label, &match->arena), known->brain,
                               sk_arena_text(&match->arena, label->key)};
        }
    }
    for (int i = 0; i < sk_lineup_brain_count(lineup); i++) {
        SkBrainUse *use = sk_lineup_brain(lineup, i);
        const SkJson *id = sk_brain_use_name(use);
        const int row = id ? sk_names_find(&ids, id->node->valuestring) : -1;
        if (row >= 0) {
            use->index = first + row;
        } else if (id) {
            sk_json_reject(id, reader->error, "this brain is missing from the definition");
        }
    }
}

// Makes the plug-ins that a side uses part of its lineup's hash. Its brains end at `end`.
static void note_side_extensions(SkMatch *match, SkSquad side, int first, int end, SkError *error) {
    const SkSquadDef *squad = &match->scenario.squads[side];
    uint32_t needs = 0;
    for (int agent = squad->first; agent < squad->first + squad->count; agent++) {
        for (int i = 0; i < match->roles[agent].switch_count; i++) {
            needs |= sk_expr_needs(match->roles[agent].switches[i].condition);
        }
    }
    for (int i = first; i < end; i++) {
        const char *program = sk_program_name(match->brains[i].brain);
        match->has_programs |= program != NULL;
        if (program && side == SK_NEUTRAL) {
            sk_reject(error, "--agent %s: a program can't command neutrals; give it red or blue",
                      program);
        }
    }
    const uint32_t plugins = sk_plugins_used(match, match->brains + first, end - first, needs);
    uint64_t *hash = side <= SK_BLUE ? &match->lineup_hashes[side] : &match->scenario_hash;
    *hash = sk_hash_with_plugins(match, *hash, plugins);
    match->plugins |= plugins;
}

static void read_brains_and_labels(SkMatchSpec *spec, const SkJson *root, SkMatch *match) {
    SkReader *reader = &spec->reader;
    const SkNames compiled = compile_brains(reader, part(reader, root, "brains"), match);
    const SkJson *labels = part(reader, root, "labels");
    SkMatchBrain *rows = SK_NEW(&match->arena, SkMatchBrain, SK_TEAM_COUNT * compiled.count);
    match->brains = rows;
    match->scenario_label = read_label(reader, part(reader, labels, "scenario"), &match->arena);
    for (SkSquad side = 0; side < sk_spec_team_count(&spec->plan); side++) {
        const SkJson *own = part(reader, labels, sk_squad_name(side));
        match->labels[side] = read_label(reader, part(reader, own, "lineup"), &match->arena);
        bind_brains(reader, &spec->lineups[side], part(reader, own, "brains"), &compiled, rows,
                    match);
        spec->brain_ends[side] = match->brain_count;
    }
}

SkMatch *sk_match_build_past(const SkExtensions *extensions, SkBrainCache *brain_cache,
                             const SkJson *past, SkError *error) {
    if (!sk_json_present(past, error)) {
        return NULL;
    }
    char *text = sk_canonical_text(past->node);
    SkMatch *match = sk_match_build(extensions, brain_cache, text, past->file, error);
    free(text);
    return match;
}

static void read_moment(SkMatch *match, const SkJson *root, SkError *error) {
    const SkJson scenario = sk_json_get(root, "scenario");
    const SkJson at = sk_json_get(&scenario, "moment"), past = sk_json_get(root, "past");
    SkMoment moment = {0};
    if (at.node && sk_moment_read(&at, &moment, error)) {
        moment.past = sk_match_build_past(match->extensions, match->brain_cache, &past, error);
    }
    if (moment.past) {
        sk_moment_attach(match, moment, root, error);
    }
}

static bool read_definition(SkMatchSpec *spec, const SkJson *root, SkMatch *match) {
    SkReader *reader = &spec->reader;
    const int errors = reader->error->count;
    const SkJson *scenario = part(reader, root, "scenario");
    const SkJson *lineups = part(reader, root, "lineups"), *sides[SK_TEAM_COUNT] = {0};
    sk_spec_read(reader, scenario, &spec->plan);
    sk_spec_finish(reader, NULL, &spec->plan);
    for (SkSquad side = 0; side < sk_spec_team_count(&spec->plan); side++) {
        sides[side] = part(reader, lineups, sk_squad_name(side));
        sk_lineup_read(reader, sides[side], &spec->lineups[side]);
        sk_lineup_finish(reader, sides[side], &spec->lineups[side]);
    }
    if (reader->error->count > errors) {
        return false;
    }
    // The neutrals' lineup is part of the scenario.
    match->scenario_hash = sk_canonical_hash(scenario->node) +
                           (sides[SK_NEUTRAL] ? sk_canonical_hash(sides[SK_NEUTRAL]->node) : 0);
    for (SkSquad side = 0; side < SK_SQUAD_COUNT; side++) {
        match->lineup_hashes[side] = sk_canonical_hash(sides[side]->node);
    }
    sk_match_spec_resolve(spec, match);
    read_brains_and_labels(spec, root, match);
    sk_match_spec_assign_roles(spec, match);
    for (SkSquad side = 0; side < sk_spec_team_count(&spec->plan) && reader->error->count == errors;
         side++) {
        note_side_extensions(match, side, side ? spec->brain_ends[side - 1] : 0,
                             spec->brain_ends[side], reader->error);
    }
    if (reader->error->count == errors) {
        read_moment(match, root, reader->error);
    }
    return reader->error->count == errors;
}

SkMatch *sk_match_build(const SkExtensions *extensions, SkBrainCache *brain_cache,
                        const char *definition, const char *file, SkError *error) {
    // Not sk_json_parse(): brains lie deeper here than the limit for users' files.
    cJSON *document = sk_json_try_parse(definition);
    if (!cJSON_IsObject(document)) {
        cJSON_Delete(document);
        sk_reject(error, "%s: its definition is damaged: not a JSON object", file);
        return NULL;
    }
    SkMatch *match = sk_match_allocate(brain_cache);
    match->extensions = extensions;
    // Readers stop once there are many messages, and those that the caller has don't count.
    SkError faults = {0};
    SkMatchSpec spec = {.reader = sk_squad_reader(NULL, &faults)};
    const SkJson root = sk_json_root(document, file);
    const bool ok = sk_require_extensions(extensions, document, file, &faults) &&
                    read_definition(&spec, &root, match);
    sk_error_append(error, &faults);
    sk_reader_free(&spec.reader);
    if (ok) {
        sk_note_extensions(match, document);
        char *outline = sk_outline_write(document, sk_brain_cache_interner(match->brain_cache));
        match->outline = sk_arena_text(&match->arena, outline);
        free(outline);
    }
    cJSON_Delete(document);
    match->origin = "{}";
    match->shared = ok ? sk_match_shared_create(match, error) : NULL;
    if (!match->shared) {
        sk_match_destroy(match);
        return NULL;
    }
    return match;
}

const char *sk_match_part(const SkMatch *match, uint64_t hash) {
    return sk_interned(sk_brain_cache_interner(match->brain_cache), hash);
}

static const char *find_part(void *match, uint64_t hash) {
    return sk_match_part(match, hash);
}

char *sk_match_definition(const SkMatch *match) {
    return sk_outline_fill(match->outline, find_part, (void *)match);
}

cJSON *sk_match_document(const SkMatch *match) {
    char *definition = sk_match_definition(match);
    cJSON *document = sk_allocated(sk_cjson_parse(definition, NULL, false));
    free(definition);
    return document;
}

SkMatch *sk_match_restore(const SkExtensions *extensions, const char *definition, SkError *error) {
    return sk_match_build(extensions, NULL, definition, "stored epoch", error);
}

void sk_match_destroy(SkMatch *match) {
    if (match) {
        sk_match_shared_destroy(match->shared);
        sk_match_destroy(match->moment ? match->moment->past : NULL);
        sk_match_deallocate(match);
    }
}
