// Compiles an expression that an environment's definition gives as text.
#include "game/env/texts.h"

#include "sim/base/json.h"
#include "sim/expr/eval/term.h"

const SkExpr *sk_compile_expr_text(const char *text, const char *location, SkDraws draws,
                                   const SkVocabulary *vocabulary, SkArena *arena, SkError *error) {
    cJSON *node = sk_allocated(cJSON_CreateString(text));
    const SkJson at = sk_json_root(node, location);
    const SkExpr *expr = sk_expr_compile(&at, vocabulary, arena, error);
    if (expr && draws == SK_NO_DRAWS && expr->term->traits & SK_DRAWS) {
        sk_json_reject(&at, error, "it can't use random(), which would change the game");
        expr = NULL;
    }
    cJSON_Delete(node);
    return expr;
}
