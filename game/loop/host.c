// Assembles the brain host from the tables of senses and actions, and lists the steering modes.
#include "game/loop/host.h"

#include "game/actions/actions.h"
#include "game/policy/neural.h"
#include "game/policy/playback.h"
#include "game/search/search_method.h"
#include "game/senses/rule_senses.h"
#include "game/senses/senses.h"
#include "game/senses/tactical_senses.h"

const SkSteeringRow SK_STEERINGS[] = {
    [SK_STEERING_SEPARATE] = {"separate", "keeps a little room, and steps round bodies in its way"},
    [SK_STEERING_AVOID] = {"avoid", "also swerves early from those that it is going to meet"},
    [SK_STEERING_DIRECT] = {"direct", "heads straight on, whoever is in its way"},
};
const size_t SK_STEERING_COUNT = SK_COUNT(SK_STEERINGS);

// The methods that need this game, and not just any host.
static const SkMethod *const METHODS[] = {&SK_SEARCH, &SK_NEURAL, &SK_PLAYBACK};

static const SkMethod *const WRITTEN[] = {&SK_SEARCH, &SK_NEURAL};
const SkHost SK_WRITTEN_METHODS = {.methods = WRITTEN, .method_count = SK_COUNT(WRITTEN)};

SkHost sk_squad_host(const SkScenario *scenario, SkArena *arena) {
    SkVocabulary vocabulary = sk_squad_vocabulary(scenario);
    sk_add_tactical_senses(&vocabulary, arena);
    sk_add_rule_senses(&vocabulary, scenario, arena);
    sk_add_fast_paths(&vocabulary, scenario, arena);
    return (SkHost){.vocabulary = vocabulary,
                    .actions = SK_ACTIONS,
                    .action_count = SK_ACTION_COUNT,
                    .post = sk_radio_post,
                    .can_start = sk_can_start_action,
                    .methods = METHODS,
                    .method_count = SK_COUNT(METHODS)};
}
