// The world's event log: growing it, and adding the events of the rules.
#include "sim/rules/rules.h"

// An interaction, a switch, a spawn and a death for each agent leave room to spare.
enum {
    EVENTS_PER_AGENT = 8
};

void sk_reserve_events(SkWorld *world, size_t count) {
    const size_t per_tick = (size_t)world->model->scenario->agent_count * EVENTS_PER_AGENT;
    world->events =
        sk_reserve(world->events, &world->event_capacity, count + per_tick, sizeof(SkEvent));
}

void sk_log_rule_event(SkWorld *world, SkEventKind kind, int32_t agent, int32_t target,
                       float amount, int32_t subject) {
    if (world->def.logged) {
        sk_reserve_events(world, (size_t)world->event_count + 1);
        world->events[world->event_count++] =
            (SkEvent){kind, world->progress->tick, agent, target, amount, subject};
    }
}
