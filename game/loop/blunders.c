// Blunders: with the chance `blunder_rate`, an agent spends a tick on a random action.
#include "game/actions/actions.h"
#include "game/loop/game_internal.h"

#include <string.h>

bool sk_blunder(SkController *controller) {
    const SkPercept *percept = &controller->percept;
    const float rate = SK_STAT(percept->self, blunder_rate);
    SkPcg *rng = &controller->ai_state->blunder_rng;
    if (sk_pcg_unit(rng) >= rate) {
        return false;
    }
    SkDecision *decision = &controller->decision;
    SkThing known[SK_CONSIDERED];
    const uint32_t enemies = (uint32_t)sk_list_known(percept, SK_ENEMIES, 0, known);
    memset(&controller->blunder_state, 0, sizeof controller->blunder_state);
    decision->action = (int32_t)sk_pcg_below(rng, enemies ? SK_ATTACK + 1 : SK_WANDER + 1);
    decision->node = SK_BLUNDER_NODE;
    decision->previous = SK_HALTED;
    decision->call.state = &controller->blunder_state;
    decision->call.argument_count = decision->action > SK_WANDER;
    if (decision->call.argument_count) {
        decision->call.arguments[0].thing = known[sk_pcg_below(rng, enemies)];
        if (SK_ACTIONS[decision->action].check(controller, &decision->call) != SK_RUNNING) {
            decision->action = SK_IDLE;
            decision->call.argument_count = 0;
        }
    }
    return true;
}
