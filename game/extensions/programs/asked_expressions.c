// Compiles the expressions that an outside program asks for.
#include "game/extensions/programs/asked_expressions.h"

#include "sim/expr/compile/compiler.h"

#include <stdlib.h>

enum {
    MOST_EXPRESSIONS = 256
};

static SkTerm *parse(SkCompiler *compiler, const SkOrderLanguage *language, const SkJson *source) {
    if (!cJSON_IsString(source->node)) {
        return sk_parse(compiler, source, SK_ANY_TYPE);
    }
    char *text = sk_number_agents(language, source, source->node->valuestring, compiler->error);
    if (!text) {
        return NULL;
    }
    cJSON *string = sk_allocated(cJSON_CreateString(text));
    SkJson numbered = *source;
    numbered.node = string;
    SkTerm *term = sk_parse(compiler, &numbered, SK_ANY_TYPE);
    cJSON_Delete(string);
    free(text);
    return term;
}

bool sk_asked_expressions_read(SkAskedExpressions *asked, const SkJson *table,
                               const SkOrderLanguage *language, SkError *error) {
    sk_asked_expressions_clear(asked);
    if (!sk_json_object(table, error)) {
        return false;
    }
    const int count = cJSON_GetArraySize(table->node);
    if (count > MOST_EXPRESSIONS) {
        return sk_json_reject(table, error, "has %d items, and the limit is %d", count,
                              MOST_EXPRESSIONS);
    }
    asked->items = SK_NEW(&asked->arena, SkAskedExpression, count);
    SkCompiler compiler = {
        .vocabulary = &language->host.vocabulary, .arena = &asked->arena, .error = error};
    for (SkJson item = sk_json_first(table); item.node; item = sk_json_next(&item)) {
        SkTerm *term = parse(&compiler, language, &item);
        if (term) {
            sk_finish_value(&compiler, term);
            asked->items[asked->count++] =
                (SkAskedExpression){sk_arena_text(&asked->arena, item.key), term};
        }
    }
    sk_compiler_end(&compiler);
    return asked->count == count;
}

void sk_asked_expressions_clear(SkAskedExpressions *asked) {
    sk_arena_free(&asked->arena);
    *asked = (SkAskedExpressions){0};
}
