// Unknown names: collects those that the host lacks, and reports each once.
#include "sim/expr/compile/missing_names.h"

#include <stdio.h>

enum {
    EXPLAINED_BYTES = 1200, // of an SkError's text
    LINE_BYTES = 600        // of names; a message is cut at about 1,000
};

bool sk_note_missing(SkCompiler *compiler, SkMissingKind kind, const char *name) {
    SkMissing *missing = compiler->missing;
    if (!missing) {
        return true;
    }
    missing->brief |= missing->uses++ > 0 && strlen(compiler->error->text) > EXPLAINED_BYTES;
    const bool explain = sk_names_claim(&missing->names[kind], name, &missing->arena) &&
                         (!missing->brief || kind == SK_MISSING_CALLBACK);
    missing->explained[kind] += explain;
    return explain;
}

void sk_end_missing(SkMissing *missing, const SkJson *source, SkError *error) {
    static const char *const PLURALS[SK_MISSING_KINDS] = {[SK_MISSING_NAME] = "names",
                                                          [SK_MISSING_MEMBER] = "members",
                                                          [SK_MISSING_ACTION] = "actions"};
    for (SkMissingKind kind = 0; kind < SK_MISSING_KINDS; kind++) {
        const SkNames *names = &missing->names[kind];
        for (int next = missing->explained[kind]; next < names->count;) {
            char line[LINE_BYTES + sizeof ", \"\"" + SK_MAX_NAME_LENGTH];
            for (size_t used = 0; next < names->count && used < LINE_BYTES; next++) {
                used += (size_t)snprintf(line + used, sizeof line - used, "%s\"%s\"",
                                         used ? ", " : "", names->items[next].name);
            }
            sk_json_reject(source, error, "more unknown %s: %s", PLURALS[kind], line);
        }
    }
    sk_arena_free(&missing->arena);
}
