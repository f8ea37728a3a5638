#include "game/loop/radio.h"

#include "game/loop/game_internal.h"
#include "sim/base/math/spatial_grid.h"
#include "sim/base/name_table.h"

#include <stdio.h>

enum {
    NOT_TUNED = -1
};

// What one squad has sent on one channel in this tick.
typedef struct {
    int count;
    int32_t *agents;
    float *x, *y;
    SkValue *values;
    float longest_range;
} Traffic;

// Channels of one name and kind are the same in all brains of the match.
typedef struct {
    bool is_message;
    int32_t *in_brain; // its number in each brain, or NOT_TUNED
    Traffic traffic[SK_TEAM_COUNT];
} Channel;

struct SkRadio {
    Channel ***of_brain; // by a brain's own number for it
    SkNames channels;
    SkBins senders;
};

static Channel *tune(SkRadio *radio, const SkMatch *match, SkChannel declared, SkArena *arena) {
    char key[128];
    snprintf(key, sizeof key, "%d%c%s", declared.is_message, declared.type, declared.name);
    Channel *channel = sk_names_value(&radio->channels, key, sizeof *channel, arena);
    if (channel->in_brain) {
        return channel;
    }
    channel->is_message = declared.is_message;
    channel->in_brain = SK_NEW(arena, int32_t, match->brain_count);
    for (int brain = 0; brain < match->brain_count; brain++) {
        channel->in_brain[brain] = NOT_TUNED;
    }
    for (SkSquad squad = 0; squad < SK_TEAM_COUNT; squad++) {
        const int size = match->scenario.squads[squad].count;
        channel->traffic[squad] = (Traffic){.agents = SK_NEW(arena, int32_t, size),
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
            Channel *channel = tune(radio, match, sk_brain_channel(brain, own), arena);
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
    const SkActor *actor = host;
    const SkPercept *percept = &actor->percept;
    Traffic *traffic =
        &actor->radio->of_brain[actor->ai_state->brain][channel]->traffic[percept->squad];
    // Agents decide one after another, so an earlier word of its own is the last entry.
    traffic->count += traffic->count == 0 || traffic->agents[traffic->count - 1] != percept->agent;
    const int entry = traffic->count - 1;
    traffic->agents[entry] = percept->agent;
    traffic->x[entry] = sk_here(actor).x;
    traffic->y[entry] = sk_here(actor).y;
    traffic->values[entry] = value;
    traffic->longest_range = sk_max(traffic->longest_range, SK_STAT(percept->self, comm_range));
}

// The entry that the agent hears, or -1. A writer hears its own variable, but not its own message.
static int nearest_sender(const SkWorld *world, const SkBins *bins, const Traffic *traffic,
                          bool is_message, const SkActor *hearer) {
    const SkPercept *percept = &hearer->percept;
    const SkBinBox box = sk_bins_around(bins, sk_here(hearer), traffic->longest_range);
    int nearest = -1;
    float least_distance2 = INFINITY;
    for (int row = box.first_row; row <= box.last_row; row++) {
        const SkBinRun run = sk_bins_run(bins, box, row);
        for (int at = run.begin; at < run.end; at++) {
            const int entry = bins->order[at];
            const float distance2 =
                sk_distance2(sk_here(hearer), (SkVec2){bins->x[at], bins->y[at]});
            if (distance2 > least_distance2 || (distance2 == least_distance2 && entry > nearest)) {
                continue;
            }
            const int32_t agent = traffic->agents[entry];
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
    const Traffic *traffic = &channel->traffic[squad];
    SkBins *senders = &game->radio->senders;
    sk_bins_sort(senders, traffic->x, traffic->y, traffic->count,
                 sk_max(traffic->longest_range, 1));
    for (int index = 0; index < progress->alive[squad]; index++) {
        SkActor *hearer = &game->actors[agents[index]];
        const int32_t own = channel->in_brain[hearer->ai_state->brain];
        const int entry = own == NOT_TUNED ? -1
                                           : nearest_sender(game->world, senders, traffic,
                                                            channel->is_message, hearer);
        if (entry >= 0) {
            sk_brain_receive(hearer->brain, hearer->thinker.state, own, traffic->values[entry],
                             progress->tick + 1);
            hearer->ai_state->pacing.events |= channel->is_message ? SK_ON_MESSAGE : 0;
        }
    }
}

void sk_radio_deliver(SkGame *game) {
    for (int index = 0; index < game->radio->channels.count; index++) {
        Channel *channel = game->radio->channels.items[index].value;
        for (SkSquad squad = 0; squad < SK_TEAM_COUNT; squad++) {
            if (channel->traffic[squad].count > 0) {
                broadcast(game, channel, squad);
                channel->traffic[squad].count = 0;
                channel->traffic[squad].longest_range = 0;
            }
        }
    }
}
