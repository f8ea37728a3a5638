// Doors in play: timed toggles, opening and shutting, and the terrain that matches them.
#include "sim/base/math/ticks.h"
#include "sim/motion/crowding.h"
#include "sim/motion/wall_collision.h"
#include "sim/rules/rules.h"
#include "sim/world/phases.h"

static void change_generated_map(SkWorld *world, int map_seed) {
    for (int kept = 0; kept < SK_TERRAINS_KEPT; kept++) {
        sk_terrain_destroy(world->terrains[kept]);
        world->terrains[kept] = NULL;
    }
    sk_generated_map_destroy(world->generated_map);
    world->generated_map = sk_generated_map_create(world->model->scenario, map_seed);
}

void sk_select_terrain(SkWorld *world) {
    const int map_seed = world->progress->map_seed;
    if (map_seed != (world->generated_map ? world->generated_map->seed : 0)) {
        change_generated_map(world, map_seed);
    }
    const uint64_t doors = world->progress->doors;
    SkTerrain **kept = &world->terrains[doors != sk_doors_at_start(world->model->scenario)];
    if (!*kept) {
        *kept = sk_terrain_create(sk_played_scenario(world), doors);
        (*kept)->map_seed = map_seed;
    }
    sk_terrain_set_doors(*kept, doors);
    world->terrain = *kept;
}

// Pushes bodies out of doors that have shut on them, in the order of slots, which favours no side.
static void push_bodies_out_of_walls(SkWorld *world) {
    for (int slot = 0; slot < world->model->block_count * SK_BLOCK; slot++) {
        const SkBody body = sk_slot_body(world->blocks, slot);
        if (sk_alive(body) &&
            !sk_body_fits(&world->terrain->floor, sk_position(body), SK_STAT(body, radius))) {
            sk_place_where_free(world, body, sk_position(body));
        }
    }
}

static void report_doors(SkWorld *world, uint64_t changed) {
    for (; changed; changed &= changed - 1) {
        const int door = __builtin_ctzll(changed);
        sk_log_rule_event(world, world->progress->doors >> door & 1 ? SK_EVENT_OPEN : SK_EVENT_SHUT,
                          SK_NOBODY, SK_NOBODY, (float)door, sk_prop_subject(door));
    }
}

// Returns a bit for each door that changed.
static uint64_t move_doors(SkWorld *world, uint64_t doors) {
    SkProgress *progress = world->progress;
    const uint64_t changed = doors ^ progress->doors;
    if (!changed) {
        return 0;
    }
    const uint64_t change[SK_BLOCK / 2] = {doors, (uint64_t)progress->tick};
    progress->doors = doors;
    progress->perception_dirty = true;
    world->hash_rows(progress->rules_hash, change, sizeof change);
    sk_select_terrain(world);
    push_bodies_out_of_walls(world);
    return changed;
}

// An effect that undoes a timed toggle of the same tick cancels both events.
void sk_set_doors(SkWorld *world, uint64_t doors) {
    const uint64_t changed = move_doors(world, doors);
    report_doors(world, changed & ~world->toggled);
    world->toggled &= ~changed;
}

// A door that toggles at tick t does so as tick t - 1 ends, so that tick t perceives it.
void sk_toggle_doors(SkWorld *world) {
    SkProgress *progress = world->progress;
    const SkScenario *scenario = world->model->scenario;
    uint64_t doors = progress->doors;
    progress->next_toggle = SK_FOREVER;
    for (int index = 0; index < scenario->door_count; index++) {
        const SkDoorDef *door = &scenario->doors[index];
        int32_t *done = &progress->toggles_done[index];
        for (; *done < door->toggle_count && door->toggles[*done] <= progress->tick + 1; ++*done) {
            doors ^= UINT64_C(1) << index;
        }
        if (*done < door->toggle_count && door->toggles[*done] < progress->next_toggle) {
            progress->next_toggle = door->toggles[*done];
        }
    }
    world->toggled = move_doors(world, doors);
}

void sk_report_toggles(SkWorld *world) {
    if (world->progress->winner == SK_UNDECIDED) {
        report_doors(world, world->toggled);
    }
    world->toggled = 0;
}
