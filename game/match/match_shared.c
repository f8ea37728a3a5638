// Creates the read-only data that all games of a match share.
#include "game/match/match_shared.h"

#include "game/match/brain_cache.h"

#include <stdlib.h>

struct SkMatchShared {
    SkModel *model;
    SkNavCache *navs;
};

SkMatchShared *sk_match_shared_create(const SkMatch *match, SkError *error) {
    bool *avoids = sk_alloc((size_t)match->scenario.agent_count, sizeof *avoids);
    for (int agent = 0; agent < match->scenario.agent_count; agent++) {
        avoids[agent] = match->roles[agent].steering == SK_STEERING_AVOID;
    }
    SkModel *model = sk_model_create(&match->scenario, avoids,
                                     sk_brain_cache_interner(match->brain_cache), error);
    free(avoids);
    if (!model) {
        return NULL;
    }
    SkMatchShared *shared = sk_alloc(1, sizeof *shared);
    *shared = (SkMatchShared){model, sk_brain_cache_navs(match->brain_cache)};
    return shared;
}

void sk_match_shared_destroy(SkMatchShared *shared) {
    if (!shared) {
        return;
    }
    sk_model_destroy(shared->model);
    free(shared);
}

const SkModel *sk_match_shared_model(const SkMatchShared *shared) {
    return shared->model;
}

SkNavCache *sk_match_shared_navs(const SkMatchShared *shared) {
    return shared->navs;
}
