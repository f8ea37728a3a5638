#include "game/loop/game_internal.h"

static uint32_t notice_events(SkActor *actor) {
    SkPacing *pacing = &actor->ai_state->pacing;
    const SkPercept *percept = &actor->percept;
    const float enemies = SK_FIELD(percept->self, knows[SK_ENEMIES].count);
    const float damage_taken = sk_damage_taken(percept);
    const uint32_t events = pacing->events | (enemies > pacing->enemies ? SK_ON_ENEMY_SEEN : 0) |
                            (damage_taken > pacing->damage_taken ? SK_ON_HIT : 0);
    pacing->enemies = enemies;
    pacing->damage_taken = damage_taken;
    pacing->events = 0;
    return events;
}

static bool is_its_turn(const SkActor *actor, int32_t tick) {
    return actor->think.ticks != SK_FOREVER &&
           (tick + actor->ai_state->pacing.place) % actor->think.ticks == 0;
}

static void enqueue(SkGame *game, SkThinkQueue *queue, int32_t agent) {
    if (queue->length++ == 0) {
        queue->first = agent;
    } else {
        game->ai_states[queue->last].pacing.behind = agent;
    }
    queue->last = agent;
    game->ai_states[agent].pacing.queued = true;
}

static void admit(SkGame *game, SkThinkQueue *queue) {
    for (int32_t admitted = 0, left = queue->length; left > 0; left--) {
        const int32_t agent = queue->first;
        const SkActor *actor = &game->actors[agent];
        SkPacing *pacing = &actor->ai_state->pacing;
        const bool counts = sk_alive(actor->percept.self) && actor->think.budget > 0;
        if (counts && admitted++ >= actor->think.budget) {
            return;
        }
        pacing->admitted = true;
        pacing->queued = false;
        queue->first = pacing->behind;
        queue->length--;
        // One who is always due keeps its turn among those admitted with it.
        if (counts && actor->think.ticks == 1) {
            enqueue(game, queue, agent);
        }
    }
}

void sk_schedule_thinking(SkGame *game, const int32_t *agents, int count) {
    if (count == 0) {
        return;
    }
    const int32_t tick = game->world->progress->tick;
    SkThinkQueue *queue = &game->head->think_queues[game->actors[agents[0]].percept.squad];
    for (int index = 0; index < count; index++) {
        SkActor *actor = &game->actors[agents[index]];
        SkPacing *pacing = &actor->ai_state->pacing;
        if (!sk_is_paced(actor->think)) {
            continue;
        }
        // The brain that it switches to may mind events that this one doesn't.
        const bool minds_events = actor->think.events || actor->role->switch_count;
        if ((minds_events && notice_events(actor) & actor->think.events) || !pacing->has_thought ||
            is_its_turn(actor, tick)) {
            pacing->due = true;
        }
        if (actor->think.budget > 0 && pacing->due && !pacing->queued && !pacing->admitted) {
            enqueue(game, queue, agents[index]);
        }
    }
    admit(game, queue);
}

void sk_decide_at_own_pace(SkActor *actor) {
    SkPacing *pacing = &actor->ai_state->pacing;
    const bool free = actor->think.budget == 0;
    const bool due = free ? pacing->due || !pacing->has_thought : pacing->admitted;
    const SkPace pace = due                                                ? SK_THINK
                        : free && actor->think.events & SK_ON_ACTION_ENDED ? SK_THINK_IF_ENDED
                                                                           : SK_CARRY_ON;
    if (sk_brain_step(actor->brain, &actor->thinker, pace, &actor->decision)) {
        pacing->has_thought = true;
        pacing->due = pacing->admitted = false;
    } else if (actor->decision.previous == SK_SUCCEEDED || actor->decision.previous == SK_GAVE_UP) {
        pacing->events |= SK_ON_ACTION_ENDED;
    }
}
