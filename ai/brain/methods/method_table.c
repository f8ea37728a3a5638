// The table of built-in decision methods, and of the leaves that all of them share.
#include "ai/brain/compiled_brain.h"

#define EACH_METHOD(X)                                                                             \
    X(SK_BT)                                                                                       \
    X(SK_FSM)                                                                                      \
    X(SK_DECISION_TREE)                                                                            \
    X(SK_UTILITY)                                                                                  \
    X(SK_RULES)                                                                                    \
    X(SK_FUZZY)                                                                                    \
    X(SK_GOAP)                                                                                     \
    X(SK_DECIDER)

#define DECLARE(method) extern const SkMethod method;
EACH_METHOD(DECLARE)
#define ROW(method) &(method),
static const SkMethod *const METHODS[] = {EACH_METHOD(ROW)};

const SkMethod *const SK_LEAF_FORMS[] = {&SK_DO, &SK_USE, &SK_SET, &SK_SEND, NULL};

const SkMethod *sk_method_at(const SkHost *host, size_t index) {
    if (index < SK_COUNT(METHODS)) {
        return METHODS[index];
    }
    index -= SK_COUNT(METHODS);
    return host && index < host->method_count ? host->methods[index] : NULL;
}
