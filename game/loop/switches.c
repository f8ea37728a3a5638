// Brain switches: an agent changes to another brain when a condition of its lineup first holds.
#include "game/loop/game_internal.h"

// All that are due fire in order, since a condition may hold for only this tick.
void sk_fire_switches(SkGame *game, SkController *controller) {
    const SkRole *role = controller->role;
    for (int index = 0; index < role->switch_count; index++) {
        if (!(controller->ai_state->switched >> index & 1) &&
            sk_expr_true(role->switches[index].condition, &controller->thinker.subject)) {
            controller->ai_state->switched |= 1u << index;
            sk_give_brain(game, controller, role->switches[index].brain);
            sk_reserve_events(game->world, (size_t)game->world->event_count + 1);
            sk_log_event(game->world, SK_EVENT_SWITCH, controller->percept.agent, SK_NOBODY,
                         (float)controller->ai_state->brain);
        }
    }
}
