// Collects the squad variables and messages sent in a tick, and delivers them to allies in range.
#include "game/loop/radio.h"

#include "game/loop/game_internal.h"
#include "sim/base/math/spatial_grid.h"
#include "sim/base/name_table.h"

#include <stdio.h>

enum {
    NOT_DECLARED = -1
};

// What one squad has sent on one channel in this tick.
typedef struct {
    int count;
    int32_t *agents;
    float *x, *y;
    SkValue *values;
    float longest_range;
} Outbox;

// Channels of one name and kind are the same in all brains of the match.
typedef struct {
    bool is_message;
    int32_t *in_brain; // its number in each brain, or NOT_DECLARED
    Outbox outbox[SK_TEAM_COUNT];
} Channel;

struct SkRadio {
    Channel ***of_brain; // by brain, then by that brain's channel number
    SkNames channels;
    SkBins senders;
};

static Channel *find_channel(SkRadio *radio, const SkMatch *match, SkChannel declared,
                             SkArena *arena) {
    char key[128];
    snprintf(key, sizeof key, "%d%c%s", declared.is_message, declared.type, declared.name);
    Channel *channel = sk_names_value(&radio->channels, key, sizeof *channel, arena);
    if (channel->in_brain) {
        return channel;
    }
    channel->is_message = declared.is_message;
    channel->in_brain = SK_NEW(arena, int32_t, match->brain_count);
    for (int brain = 0; brain < match->brain_count; brain++) {
        channel->in_brain[brain] = NOT_DECLARED;
    }
    for (SkSquad squad = 0; squad < SK_TEAM_COUNT; squad++) {
        const int size = match->scenario.squads[squad].count;
        channel->outbox[squad] = (Outbox){.agents = SK_NEW(arena, int32_t, size),
                                          .x = SK_NEW(arena, float, size),
                                          .y = SK_NEW(arena, float, size),
                                          .values = SK_NEW(arena, SkValue, size)};
    }
    return channel;
}

SkRadio *sk_radio_create(const SkMatch *match, int agents, SkArena *arena) {
    SkRadio *radio = SK_NEW(arena, SkRadio, 1);
    radio->of_brain = SK_NEW(arena, Channel **, match->brain_count);
    for (int index = 0; index < match->brain_count; index++) {
        const SkBrain *brain = match->brains[index].brain;
        radio->of_brain[index] = SK_NEW(arena, Channel *, sk_brain_channel_count(brain));
        for (int32_t own = 0; own < sk_brain_channel_count(brain); own++) {
            Channel *channel = find_channel(radio, match, sk_brain_channel(brain, own), arena);
            channel->in_brain[index] = own;
            radio->of_brain[index][own] = channel;
        }
    }
    if (radio->channels.count == 0) {
        return NULL;
    }
    radio->senders = sk_bins_make(arena, agents);
    return radio;
}

void sk_radio_post(void *host, int32_t channel, SkValue value) {
    const SkController *controller = host;
    const SkPercept *percept = &controller->percept;
    Outbox *outbox =
        &controller->radio->of_brain[controller->ai_state->brain][channel]->outbox[percept->squad];
    // Agents decide one after another, so if this one has already sent, that is the last entry.
    outbox->count += outbox->count == 0 || outbox->agents[outbox->count - 1] != percept->agent;
    const int entry = outbox->count - 1;
    outbox->agents[entry] = percept->agent;
    outbox->x[entry] = sk_here(controller).x;
    outbox->y[entry] = sk_here(controller).y;
    outbox->values[entry] = value;
    outbox->longest_range = sk_max(outbox->longest_range, SK_STAT(percept->self, comm_range));
}

// The entry that the agent hears, or -1. A writer hears its own variable, but not its own message.
static int nearest_sender(const SkWorld *world, const SkBins *bins, const Outbox *outbox,
                          bool is_message, const SkController *receiver) {
    const SkPercept *percept = &receiver->percept;
    const SkBinBox box = sk_bins_around(bins, sk_here(receiver), outbox->longest_range);
    int nearest = -1;
    float least_distance2 = INFINITY;
    for (int row = box.first_row; row <= box.last_row; row++) {
        const SkBinRun run = sk_bins_run(bins, box, row);
        for (int at = run.begin; at < run.end; at++) {
            const int entry = bins->order[at];
            const float distance2 =
                sk_distance2(sk_here(receiver), (SkVec2){bins->x[at], bins->y[at]});
            if (distance2 > least_distance2 || (distance2 == least_distance2 && entry > nearest)) {
                continue;
            }
            const int32_t agent = outbox->agents[entry];
            const float range = SK_STAT(sk_body(world, agent), comm_range);
            if (agent == percept->agent ? !is_message : range > 0 && distance2 <= range * range) {
                nearest = entry;
                least_distance2 = distance2;
            }
        }
    }
    return nearest;
}

static void broadcast(SkGame *game, const Channel *channel, SkSquad squad) {
    const SkProgress *progress = game->world->progress;
    const int32_t *agents = sk_living_of(game->world, squad);
    const Outbox *outbox = &channel->outbox[squad];
    SkBins *senders = &game->radio->senders;
    sk_bins_sort(senders, outbox->x, outbox->y, outbox->count, sk_max(outbox->longest_range, 1));
    for (int index = 0; index < progress->alive[squad]; index++) {
        SkController *receiver = &game->controllers[agents[index]];
        const int32_t own = channel->in_brain[receiver->ai_state->brain];
        const int entry = own == NOT_DECLARED ? -1
                                              : nearest_sender(game->world, senders, outbox,
                                                               channel->is_message, receiver);
        if (entry >= 0) {
            sk_brain_receive(receiver->brain, receiver->thinker.state, own, outbox->values[entry],
                             progress->tick + 1);
            receiver->ai_state->pacing.events |= channel->is_message ? SK_ON_MESSAGE : 0;
        }
    }
}

void sk_radio_deliver(SkGame *game) {
    for (int index = 0; index < game->radio->channels.count; index++) {
        Channel *channel = game->radio->channels.items[index].value;
        for (SkSquad squad = 0; squad < SK_TEAM_COUNT; squad++) {
            if (channel->outbox[squad].count > 0) {
                broadcast(game, channel, squad);
                channel->outbox[squad].count = 0;
                channel->outbox[squad].longest_range = 0;
            }
        }
    }
}
