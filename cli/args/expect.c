// Compiles and evaluates --expect conditions, and explains those that are false.
#include "cli/args/expect.h"

#include "cli/print/text.h"
#include "sim/expr/parse/tokens.h"

#include <stdlib.h>
#include <string.h>

// The facts are floats: a place for `distance` to start from, then one for each name.
enum {
    FIRST_VALUE = 2
};

bool cli_expect_compile(const CliArgs *args, const char *const *names, size_t name_count,
                        SkArena *arena, CliExpectations *out, SkError *error) {
    SkSense *senses = SK_NEW(arena, SkSense, name_count);
    for (size_t i = 0; i < name_count; i++) {
        senses[i] = (SkSense){.name = names[i],
                              .parameters = "",
                              .result = SK_NUMBER,
                              .data = (uint32_t)((FIRST_VALUE + i) * sizeof(float))};
    }
    SkVocabulary *vocabulary = SK_NEW(arena, SkVocabulary, 1);
    *vocabulary =
        (SkVocabulary){.senses = senses, .sense_count = name_count, .y_offset = sizeof(float)};
    const CliList texts = cli_values(args, &CLI_EXPECT);
    *out = (CliExpectations){texts, SK_NEW(arena, const SkExpr *, texts.count), names, name_count};
    bool ok = true;
    for (int i = 0; i < texts.count; i++) {
        cJSON *text = sk_allocated(cJSON_CreateString(texts.items[i]));
        const SkJson source = sk_json_root(text, "--expect");
        out->conditions[i] = sk_expr_compile(&source, vocabulary, arena, error);
        ok &= out->conditions[i] != NULL;
        cJSON_Delete(text);
    }
    return ok;
}

// Whether the name is all of a run of words and dots in the text.
static bool mentions(const char *text, const char *name) {
    const char *rest = name; // what the run so far has yet to spell; NULL once it has differed
    for (SkToken token = sk_scan(text);; token = sk_scan(token.end)) {
        const bool quoted = token.kind == SK_TOKEN_QUOTED;
        if (quoted || token.kind == SK_TOKEN_NAME || token.kind == SK_TOKEN_DOT) {
            const size_t length = (size_t)(token.end - token.start) - (quoted ? 2 : 0);
            rest =
                rest && strncasecmp(rest, token.start + quoted, length) == 0 ? rest + length : NULL;
        } else if (rest && !*rest) {
            return true;
        } else if (token.kind == SK_TOKEN_END) {
            return false;
        } else {
            rest = name;
        }
    }
}

// The first of these names that the text mentions, or NULL.
static const char *first_mentioned(const char *text, const char *const *names, size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (mentions(text, names[i])) {
            return names[i];
        }
    }
    return NULL;
}

bool cli_expect_split(CliExpectations *expectations, size_t first, SkArena *arena,
                      CliExpectations *out, SkError *error) {
    const CliExpectations all = *expectations;
    CliExpectations *const parts[] = {expectations, out};
    const char **texts[SK_COUNT(parts)];
    for (size_t part = 0; part < SK_COUNT(parts); part++) {
        texts[part] = SK_NEW(arena, const char *, all.texts.count);
        *parts[part] = (CliExpectations){{.items = texts[part]},
                                         SK_NEW(arena, const SkExpr *, all.texts.count),
                                         all.names,
                                         all.name_count};
    }
    for (int i = 0; i < all.texts.count; i++) {
        const char *text = all.texts.items[i];
        const char *early = first_mentioned(text, all.names, first);
        const char *late = first_mentioned(text, all.names + first, all.name_count - first);
        if (early && late) {
            return sk_reject(error,
                             "--expect '%s': %s and %s are figures of different things; give each "
                             "its own --expect",
                             text, early, late);
        }
        CliExpectations *part = parts[late != NULL];
        texts[late != NULL][part->texts.count] = text;
        part->conditions[part->texts.count++] = all.conditions[i];
    }
    return true;
}

static void explain(const CliExpectations *expectations, const char *text, const double *values,
                    const char *subject) {
    fflush(stdout);
    char *claim = sk_format("--expect '%s' is false of %s", text, subject);
    cli_put(stderr, claim);
    free(claim);
    const char *separator = ": ";
    for (size_t i = 0; i < expectations->name_count; i++) {
        if (mentions(text, expectations->names[i])) {
            fputs(separator, stderr);
            cli_put(stderr, expectations->names[i]);
            fprintf(stderr, isnan(values[i]) ? " is unknown" : " = %.7g", values[i]);
            separator = ", ";
        }
    }
    fputc('\n', stderr);
}

bool cli_expect_holds(const CliExpectations *expectations, const double *values,
                      const char *subject) {
    float *facts = sk_alloc(FIRST_VALUE + expectations->name_count, sizeof *facts);
    for (size_t i = 0; i < expectations->name_count; i++) {
        facts[FIRST_VALUE + i] = (float)values[i];
    }
    SkPcg random = sk_pcg_seed(0, 0);
    const SkSubject result = {.facts = facts, .random = &random};
    bool holds = true;
    for (int i = 0; i < expectations->texts.count; i++) {
        if (!sk_expr_true(expectations->conditions[i], &result)) {
            explain(expectations, expectations->texts.items[i], values, subject);
            holds = false;
        }
    }
    free(facts);
    return holds;
}
