#include "game/match/match_shared.h"

#include "game/match/brain_cache.h"

#include <stdlib.h>

struct SkStage {
    SkModel *model;
    SkNavCache *navs;
};

SkStage *sk_stage_create(const SkMatch *match, SkError *error) {
    bool *alert = sk_alloc((size_t)match->scenario.agent_count, sizeof *alert);
    for (int agent = 0; agent < match->scenario.agent_count; agent++) {
        alert[agent] = match->roles[agent].steering == SK_STEERING_AVOID;
    }
    SkModel *model =
        sk_model_create(&match->scenario, alert, sk_lending_interner(match->lending), error);
    free(alert);
    if (!model) {
        return NULL;
    }
    SkStage *stage = sk_alloc(1, sizeof *stage);
    *stage = (SkStage){model, sk_lending_navs(match->lending)};
    return stage;
}

void sk_stage_destroy(SkStage *stage) {
    if (!stage) {
        return;
    }
    sk_model_destroy(stage->model);
    free(stage);
}

const SkModel *sk_stage_model(const SkStage *stage) {
    return stage->model;
}

SkNavCache *sk_stage_navs(const SkStage *stage) {
    return stage->navs;
}
