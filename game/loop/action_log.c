// The log of actions: one span for as long as an agent does the same thing.
#include "game/actions/actions.h"
#include "game/loop/game_internal.h"
#include "sim/rules/rules.h"
#include "sim/world/fork_state.h"

const char *const SK_SPAN_END_NAMES[SK_SPAN_END_COUNT] = {"success",    "failure", "halted",
                                                          "retargeted", "died",    "game_over"};

static void close_span(SkGame *game, SkSpan *span, SkSpanEnd end) {
    span->end = end;
    span->ticks = game->world->progress->tick - span->tick;
    span->stuck_ticks += SK_FIELD(sk_body(game->world, span->agent), stuck_ticks);
    game->spans[game->span_count++] = *span;
}

static int32_t target_of(const SkGame *game, const SkDecision *decision) {
    const int at =
        decision->action == SK_NO_ACTION ? SK_MAX_ARGUMENTS : game->target_at[decision->action];
    return at < decision->call.argument_count ? sk_target_number(decision->call.arguments[at].thing)
                                              : SK_NOBODY;
}

static SkSpanEnd end_of(const SkSpan *span, const SkDecision *decision, int32_t brain) {
    if (span->node < 0 || span->brain != brain) {
        return SK_SPAN_HALTED;
    }
    switch (decision->previous) {
    case SK_SUCCEEDED:
        return SK_SPAN_SUCCESS;
    case SK_GAVE_UP:
        return SK_SPAN_FAILURE;
    default:
        return decision->previous == SK_CONTINUED && span->node == decision->node
                   ? SK_SPAN_RETARGETED
                   : SK_SPAN_HALTED;
    }
}

void sk_log_decision(SkGame *game, SkController *controller) {
    const SkDecision *decision = &controller->decision;
    SkSpan *span = &controller->ai_state->span;
    const int32_t tick = game->world->progress->tick, brain = controller->ai_state->brain;
    const int32_t target = target_of(game, decision);
    const bool idle = decision->action == SK_NO_ACTION;
    if (tick > span->tick) {
        if (span->node == decision->node && span->target == target && span->brain == brain &&
            (idle || decision->previous == SK_CONTINUED)) {
            return;
        }
        close_span(game, span, end_of(span, decision, brain));
    }
    *span = (SkSpan){.agent = controller->percept.agent,
                     .tick = tick,
                     .action = idle ? SK_IDLE : decision->action,
                     .target = target,
                     .brain = brain,
                     .node = decision->node,
                     .at = sk_here(controller),
                     .stuck_ticks = -SK_FIELD(controller->percept.self, stuck_ticks)};
}

void sk_log_endings(SkGame *game, bool game_over) {
    const SkWorld *world = game->world;
    for (const SkEvent *event = world->events; event < world->events + world->event_count;
         event++) {
        if (event->kind == SK_EVENT_DEATH) {
            close_span(game, &game->ai_states[event->agent].span, SK_SPAN_DIED);
        }
    }
    for (int index = 0; game_over && index < world->progress->living_count; index++) {
        close_span(game, &game->ai_states[world->living[index]].span, SK_SPAN_GAME_OVER);
    }
}

SkSpan sk_inherit_span(const SkMoment *moment, SkSpan span) {
    span.agent = moment->agent_remap[span.agent];
    span.target = sk_remapped_agent(moment->agent_remap, span.target);
    span.brain = moment->brains[span.brain];
    return span;
}
