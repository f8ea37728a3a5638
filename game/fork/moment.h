// A moment: a scenario that carries on from a tick of an earlier game. Its file is that game's,
// plus
//
//     "moment": {"tick", "seed", "number", "hash": which tick of which game, and its state's hash,
//                "past":   the definition of that game's match,
//                "layout": a layer of a scenario that puts the living where they stood}
//
// The past is played again to reach the moment, so all state is kept and none is stored. Where a
// later engine plays it differently, games start from the layout.
#pragma once

#include "game/loop/game.h"
#include "game/match/definition.h"

// The moment at which `game` stands, as a scenario.
cJSON *sk_moment_describe(const SkGame *game);

// For the loader, between a scenario's files and the settings: gives the squads the past's lineups,
// and falls back on the layout if it must. Returns what users should then be told, or NULL.
const char *sk_moment_open(SkMatchSpec *spec);
// Adds the plan's moment, if it has one, to a definition.
void sk_moment_write(const SkMatchSpec *spec, cJSON *definition);

// From a "moment" object: the seed, number and tick; and the hash.
bool sk_moment_read(const SkJson *at, SkMoment *moment, SkError *error);
bool sk_moment_read_hash(const SkJson *at, uint64_t *hash, SkError *error);
// Gives a match that has its agents and brains the moment of its definition. The match then owns
// `moment.past`.
void sk_moment_attach(SkMatch *match, SkMoment moment, const SkJson *definition, SkError *error);
