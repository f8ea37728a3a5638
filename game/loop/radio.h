// The radio: carries squad variables and messages to the allies within the sender's `comm_range`.
// It holds nothing between ticks: what is received goes into the receiver's brain state.
#pragma once

#include "game/loop/game.h"

typedef struct SkRadio SkRadio;

// NULL if no brain of the match has anything to send.
SkRadio *sk_radio_create(const SkMatch *match, int agents, SkArena *arena);
// The host's `post`.
void sk_radio_post(void *host, int32_t channel, SkValue value);
// Call after all have decided. Of several senders on one channel, each receiver takes the nearest.
void sk_radio_deliver(SkGame *game);
