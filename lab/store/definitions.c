// Stores the shared parts of match definitions, and restores matches from them.
#include "lab/store/definitions.h"

#include "game/match/definition_parts.h"

#include <stdlib.h>

static const char ADD_PART[] = "INSERT OR IGNORE INTO definition_parts VALUES (?, ?)";
static const char FIND_PART[] = "SELECT part, json FROM definition_parts WHERE part = ?";

void lab_store_definition_parts(LabStore *store, const SkMatch *match) {
    uint64_t hash = 0;
    for (const char *at = match->outline; (at = sk_outline_next(at, &hash)); at++) {
        const LabHex part = lab_hex(hash);
        lab_run(store, ADD_PART,
                LAB_VALUES(lab_text(part.text), lab_text(sk_match_part(match, hash))));
    }
}

void lab_copy_parts(LabStore *to, LabStore *from, int64_t epoch) {
    LabQuery *row = lab_query(from, "SELECT definition FROM epoch_rows WHERE epoch = ?",
                              LAB_VALUES(lab_int(epoch)));
    uint64_t hash = 0;
    for (const char *at = lab_next(row) ? lab_text_at(row, 0) : "";
         (at = sk_outline_next(at, &hash)); at++) {
        const LabHex part = lab_hex(hash);
        lab_copy(to, ADD_PART, lab_query(from, FIND_PART, LAB_VALUES(lab_text(part.text))));
    }
    lab_end(row);
}

void lab_forget_unused_parts(LabStore *store) {
    lab_script(store, "DELETE FROM definition_parts WHERE part NOT IN (SELECT atom FROM"
                      " epoch_rows, json_tree(iif(json_valid(definition), definition, '0'))"
                      " WHERE key = '$part' AND type = 'text')");
}

typedef struct {
    LabStore *store;
    SkArena arena;
    bool missing;
} Finder;

static const char *find_part(void *context, uint64_t hash) {
    Finder *finder = context;
    const LabHex part = lab_hex(hash);
    LabQuery *row = lab_query(finder->store, FIND_PART, LAB_VALUES(lab_text(part.text)));
    const char *text = lab_next(row) ? lab_keep_text_at(row, 1, &finder->arena) : NULL;
    lab_end(row);
    finder->missing |= !text;
    return text;
}

char *lab_whole_definition(LabStore *store, const char *outline) {
    Finder finder = {.store = store};
    char *definition = sk_outline_fill(outline, find_part, &finder);
    sk_arena_free(&finder.arena);
    if (finder.missing) {
        free(definition);
        return NULL;
    }
    return definition;
}

SkMatch *lab_restore_match(LabStore *store, const SkExtensions *extensions, const char *outline,
                           SkError *error) {
    char *definition = lab_whole_definition(store, outline);
    SkMatch *match = definition ? sk_match_restore(extensions, definition, error) : NULL;
    if (!definition) {
        sk_reject(error, "%s: an epoch's definition is damaged: a part of it is missing",
                  lab_path(store));
    }
    free(definition);
    return match;
}
