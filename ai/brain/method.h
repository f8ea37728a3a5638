// What the built-in methods use beyond <skirmish/method.h>.
#pragma once

#include "ai/brain/keys.h"
#include "ai/brain/run/node.h"
#include "sim/base/math/ticks.h"

enum {
    SK_MAX_CHILDREN = 65535,
    SK_MAX_CHOICES = 1024 // of a node that weighs all its children against each other
};

// The built-in methods, then the host's, then NULL. `host` may be NULL.
const SkMethod *sk_method_at(const SkHost *host, size_t index);
bool sk_brain_uses_method(const SkBrain *brain, const SkMethod *method);
// The forms that belong to no method: do, use, set, send.
extern const SkMethod *const SK_LEAF_FORMS[];

// As sk_keep_score() and sk_keep_condition(), by value.
SkExpr sk_read_score(SkBuilder *builder, const SkJson *source, const char *key, float fallback);
// All zero when the key is absent.
SkExpr sk_read_condition(SkBuilder *builder, const SkJson *source, const char *key);
