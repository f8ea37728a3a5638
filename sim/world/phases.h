// The phases of a tick, which tick.c calls in order. Private to the kernel.
#pragma once

#include "sim/base/math/isa.h"
#include "sim/world/world.h"

SK_ISA_DECLARE(void, sk_begin_tick, (SkWorld * world))
void sk_resolve_interactions(SkWorld *world);
SK_ISA_DECLARE(void, sk_move_bodies, (SkWorld * world))
// Both add to the target's SkVitalsChange, and return the effective amount. `agent` may be
// SK_NOBODY.
float sk_add_damage(SkWorld *world, int agent, int target, float damage, bool melee);
float sk_heal(SkWorld *world, int agent, int target, float healing);
void sk_toggle_doors(SkWorld *world);
// Logs the timed toggles, once the tick that they are for has begun.
void sk_report_toggles(SkWorld *world);
// Opens those with a bit, and shuts the others.
void sk_set_doors(SkWorld *world, uint64_t doors);
// Points `terrain` at the one for the game's map and the present doors.
void sk_select_terrain(SkWorld *world);
SK_ISA_DECLARE(void, sk_hash_bodies, (SkWorld * world))
// Takes `size` bytes, a whole number of rows, into a row of hash chains.
SK_ISA_DECLARE(void, sk_hash_rows, (int32_t * chain, const void *rows, size_t size))
// Takes the newly dead out of the game, after the tick is hashed.
void sk_remove_dead(SkWorld *world);

// Fills in `known`, `contacts` and the senses in blocks. If time has passed since it last did,
// memories change too.
SK_ISA_DECLARE(void, sk_sense, (SkWorld * world, bool time_has_passed))
// Within sk_sense(), for a large game.
SK_ISA_DECLARE(void, sk_sense_crowd, (SkWorld * world, bool time_has_passed))
// Gives agents that stand near each other neighbouring slots, and the dead the last ones.
void sk_sort_slots(SkWorld *world);
// Makes `living` and the `alive` bits agree with the blocks.
void sk_list_living(SkWorld *world);

// Within sk_move_bodies(). The first shortens steps so that bodies keep apart; the second, once
// they have moved, takes back the steps that still ended too deep in another body.
SK_ISA_DECLARE(void, sk_separate_bodies, (SkWorld * world))
SK_ISA_DECLARE(void, sk_undo_penetration, (SkWorld * world))
