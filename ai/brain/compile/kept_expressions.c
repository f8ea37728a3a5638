// Expressions behind handles, for methods that are compiled outside the library.
#include "ai/brain/method.h"

static const SkExpr *free_nothing(SkBuilder *builder, SkExpr expr) {
    SkExpr *kept = SK_KEEP(builder, SkExpr, 1);
    *kept = expr;
    return kept;
}

const SkExpr *sk_keep_score(SkBuilder *builder, const SkJson *source, const char *key,
                            float fallback) {
    return free_nothing(builder, sk_read_score(builder, source, key, fallback));
}

const SkExpr *sk_keep_condition(SkBuilder *builder, const SkJson *source, const char *key) {
    const SkExpr condition = sk_read_condition(builder, source, key);
    return condition.test ? free_nothing(builder, condition) : NULL;
}
