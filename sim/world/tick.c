// One tick of the simulation: its phases in order, then the conditions under which each runs.
#include "sim/perception/perception_scratch.h"
#include "sim/rules/rules.h"
#include "sim/world/phases.h"

enum {
    SORT_SLOTS_EVERY_TICKS = 16
};

static void queue_rule_effects(SkWorld *world);
static void resolve_combat(SkWorld *world);
static void toggle_doors(SkWorld *world);
static void remove_dead(SkWorld *world);
static void apply_rule_effects(SkWorld *world);
static void advance_clock(SkWorld *world);
static void judge_game(SkWorld *world);
static void prepare_next_tick(SkWorld *world);
static bool sort_slots_if_due(SkWorld *world);

bool sk_resolve(SkWorld *world) {
    world->begin_tick(world);
    queue_rule_effects(world);
    resolve_combat(world);
    world->move_bodies(world);
    toggle_doors(world);
    world->hash_bodies(world);
    remove_dead(world);
    apply_rule_effects(world);
    advance_clock(world);
    judge_game(world);
    prepare_next_tick(world);
    return world->progress->winner == SK_UNDECIDED;
}

bool sk_perceive(SkWorld *world) {
    world->sense(world, true);
    world->newly_dead_count = 0;
    return sort_slots_if_due(world);
}

static void queue_rule_effects(SkWorld *world) {
    if (world->rules) {
        sk_rules_queue_effects(world);
    }
}

static void resolve_combat(SkWorld *world) {
    if (world->interaction_count) {
        sk_resolve_interactions(world);
    }
}

static void toggle_doors(SkWorld *world) {
    if (world->progress->tick + 1 >= world->progress->next_toggle) {
        sk_toggle_doors(world);
    }
}

static void remove_dead(SkWorld *world) {
    if (world->newly_dead_count) {
        sk_remove_dead(world);
    }
}

static void apply_rule_effects(SkWorld *world) {
    if (world->rules) {
        sk_rules_apply_effects(world);
    }
}

static void advance_clock(SkWorld *world) {
    world->progress->tick++;
}

// Without rules, only the clock or the last death in a squad can end a game.
static bool may_be_over(const SkWorld *world) {
    const SkProgress *progress = world->progress;
    return world->rules || !progress->alive[SK_RED] || !progress->alive[SK_BLUE] ||
           progress->tick >= world->model->scenario->time_limit;
}

static void judge_game(SkWorld *world) {
    if (may_be_over(world)) {
        const SkVerdict verdict = sk_judge(world);
        world->progress->winner = verdict.winner;
        world->progress->reason = verdict.reason;
        world->respawned_count = 0;
    }
}

static void prepare_next_tick(SkWorld *world) {
    if (world->rules && world->progress->winner == SK_UNDECIDED) {
        sk_rules_prepare_tick(world);
    }
    if (world->toggled) {
        sk_report_toggles(world);
    }
}

// Perception's sets are by slot, so they are rebuilt after a sort.
static bool sort_slots_if_due(SkWorld *world) {
    if (!world->scratch->is_large || world->progress->tick % SORT_SLOTS_EVERY_TICKS) {
        return false;
    }
    sk_sort_slots(world);
    world->sense(world, false);
    return true;
}
