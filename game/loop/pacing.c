// Schedules the agents that don't think on every tick: by interval, by event and by squad budget.
#include "game/loop/game_internal.h"

static uint32_t notice_events(SkController *controller) {
    SkPacing *pacing = &controller->ai_state->pacing;
    const SkPercept *percept = &controller->percept;
    const float enemies = SK_FIELD(percept->self, knows[SK_ENEMIES].count);
    const float damage_taken = sk_damage_taken(percept);
    const uint32_t events = pacing->events | (enemies > pacing->enemies ? SK_ON_ENEMY_SEEN : 0) |
                            (damage_taken > pacing->damage_taken ? SK_ON_HIT : 0);
    pacing->enemies = enemies;
    pacing->damage_taken = damage_taken;
    pacing->events = 0;
    return events;
}

static bool is_its_turn(const SkController *controller, int32_t tick) {
    return controller->think.ticks != SK_FOREVER &&
           (tick + controller->ai_state->pacing.stagger) % controller->think.ticks == 0;
}

static void enqueue(SkGame *game, SkThinkQueue *queue, int32_t agent) {
    if (queue->length++ == 0) {
        queue->first = agent;
    } else {
        game->ai_states[queue->last].pacing.next_in_queue = agent;
    }
    queue->last = agent;
    game->ai_states[agent].pacing.queued = true;
}

static void admit(SkGame *game, SkThinkQueue *queue) {
    for (int32_t admitted = 0, left = queue->length; left > 0; left--) {
        const int32_t agent = queue->first;
        const SkController *controller = &game->controllers[agent];
        SkPacing *pacing = &controller->ai_state->pacing;
        const bool counts = sk_alive(controller->percept.self) && controller->think.budget > 0;
        if (counts && admitted++ >= controller->think.budget) {
            return;
        }
        pacing->admitted = true;
        pacing->queued = false;
        queue->first = pacing->next_in_queue;
        queue->length--;
        // An agent that is due on every tick rejoins the queue at once, and so keeps its order.
        if (counts && controller->think.ticks == 1) {
            enqueue(game, queue, agent);
        }
    }
}

void sk_schedule_thinking(SkGame *game, const int32_t *agents, int count) {
    if (count == 0) {
        return;
    }
    const int32_t tick = game->world->progress->tick;
    SkThinkQueue *queue = &game->head->think_queues[game->controllers[agents[0]].percept.squad];
    for (int index = 0; index < count; index++) {
        SkController *controller = &game->controllers[agents[index]];
        SkPacing *pacing = &controller->ai_state->pacing;
        if (!sk_is_paced(controller->think)) {
            continue;
        }
        // A brain that it switches to may react to events that this one ignores.
        const bool reacts_to_events = controller->think.events || controller->role->switch_count;
        if ((reacts_to_events && notice_events(controller) & controller->think.events) ||
            !pacing->has_thought || is_its_turn(controller, tick)) {
            pacing->due = true;
        }
        if (controller->think.budget > 0 && pacing->due && !pacing->queued && !pacing->admitted) {
            enqueue(game, queue, agents[index]);
        }
    }
    admit(game, queue);
}

void sk_decide_at_own_pace(SkController *controller) {
    SkPacing *pacing = &controller->ai_state->pacing;
    const bool free = controller->think.budget == 0;
    const bool due = free ? pacing->due || !pacing->has_thought : pacing->admitted;
    const SkPace pace = due                                                     ? SK_THINK
                        : free && controller->think.events & SK_ON_ACTION_ENDED ? SK_THINK_IF_ENDED
                                                                                : SK_CARRY_ON;
    if (sk_brain_step(controller->brain, &controller->thinker, pace, &controller->decision)) {
        pacing->has_thought = true;
        pacing->due = pacing->admitted = false;
    } else if (controller->decision.previous == SK_SUCCEEDED ||
               controller->decision.previous == SK_GAVE_UP) {
        pacing->events |= SK_ON_ACTION_ENDED;
    }
}
