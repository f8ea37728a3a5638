// Copies a game's state at a fork. Only fields that need more than a plain copy are named here, so
// new state is carried over automatically.
#include "sim/world/fork_state.h"

#include "sim/motion/wall_collision.h"
#include "sim/rules/rules.h"
#include "sim/world/phases.h"

#include <stdlib.h>
#include <string.h>

static size_t agents_of(const SkWorld *world) {
    return (size_t)world->model->scenario->agent_count;
}

// A part whose size grew with the roster is an array by agent, and is remapped.
static void copy_parts(SkWorld *world, const SkForkState *fork_state) {
    const SkWorld *past = fork_state->past;
    for (int index = 0; index < world->part_count; index++) {
        const SkStatePart *to = &world->parts[index], *from = &past->parts[index];
        const size_t each = from->size / agents_of(past);
        if (to->size == from->size || to->size != each * agents_of(world)) {
            memcpy(to->start, from->start, to->size < from->size ? to->size : from->size);
            continue;
        }
        for (size_t agent = 0; agent < agents_of(past); agent++) {
            memcpy(to->start + each * (size_t)fork_state->agent_remap[agent],
                   from->start + each * agent, each);
        }
    }
}

// Takes each field from the past, unless the fork has changed its starting value.
static void merge_body(SkBody body, SkBody past, SkBody old_prototype, SkBody prototype) {
    for (size_t row = 0; row < sizeof(SkBlock); row += sizeof(SkRow)) {
        const char *anew = (char *)prototype + row;
        const bool changed = memcmp((char *)old_prototype + row, anew, sizeof(float)) != 0;
        memcpy((char *)body + row, changed ? anew : (char *)past + row, sizeof(float));
    }
    sk_copy_lane(&body->now, &past->now, sizeof body->now);
}

static float amount_now(float present, float was_given, float given, float most) {
    return given >= 0 && given != was_given ? given : sk_min(present, most);
}

// Starting values that the fork changes become the current values.
static void apply_given(SkWorld *world, SkBody body, const SkAgentDef *was, const SkAgentDef *is) {
#define APPLY_AMOUNT(name, ...)                                                                    \
    SK_NOW(body, name) =                                                                           \
        amount_now(SK_NOW(body, name), was->given.name, is->given.name, is->stats.max_##name);
    SK_STARTING_STATS(APPLY_AMOUNT)
#undef APPLY_AMOUNT
    const bool moved = is->placed && (!was->placed || sk_distance2(was->at, is->at) > 0);
    if (moved || is->stats.radius > was->stats.radius) {
        sk_place_body(world, body,
                      sk_nearest_free_position(&world->terrain->floor,
                                               moved ? is->at : sk_position(body), is->stats.radius,
                                               world->progress->mirrored));
    }
    if (is->turned && (!was->turned || was->facing != is->facing)) {
        SK_NOW(body, facing_x) = sk_heading(is->facing).x;
        SK_NOW(body, facing_y) = sk_heading(is->facing).y;
    }
}

// Reapplies a running boost to the stats that the fork changes.
static void keep_boost(const SkAgentRuleState *agent_state, SkBody body, SkBody past,
                       const SkStats *was, const SkStats *is) {
    if (is->damage != was->damage) {
        SK_STAT(body, damage) = is->damage * agent_state->damage_boost;
    }
    if (is->speed != was->speed && was->speed > 0) {
        SK_STAT(body, speed) = is->speed * (SK_STAT(past, speed) / was->speed);
    }
}

static void apply_given_prop(SkProp *prop, const SkPropDef *was, const SkPropDef *is) {
    if (prop->present) {
        prop->at = sk_distance2(was->at, is->at) > 0 ? is->at : prop->at;
        prop->amount = is->amount != was->amount ? is->amount : prop->amount;
    } else if (prop->due == was->appears_at) {
        prop->due = is->appears_at;
    }
}

// As with agents, starting values that the fork changes become the current values.
static void apply_given_rules(SkRules *rules, const SkRulesDef *was) {
    const SkRulesDef *is = rules->def;
    for (int variable = 0; variable < is->variable_count; variable++) {
        if (is->variables[variable].value != was->variables[variable].value) {
            rules->totals->variables[variable] = is->variables[variable].value;
        }
    }
    for (int prop = 0; prop < is->prop_count; prop++) {
        apply_given_prop(&rules->props[prop], &was->props[prop], &is->props[prop]);
    }
}

// Remaps the agent numbers in an agent's memory.
static void renumber(SkWorld *world, int agent, const int32_t *agent_remap) {
    for (SkRelation relation = 0; relation < SK_RELATION_COUNT; relation++) {
        int32_t *known = sk_memory(world, agent, relation)->agent;
        uint32_t used = (uint32_t)SK_FIELD(sk_body(world, agent), knows[relation].remembered);
        for (; used; used &= used - 1) {
            known[__builtin_ctz(used)] = agent_remap[known[__builtin_ctz(used)]];
        }
    }
}

static void inherit(SkWorld *world, const SkForkState *fork_state, int old,
                    const SkAgentRecord *fresh) {
    const SkModel *model = world->model, *old_model = fork_state->past->model;
    const int agent = fork_state->agent_remap[old];
    const SkAgentDef *is = &model->scenario->agents[agent];
    const SkAgentDef *was = &old_model->scenario->agents[old];
    world->slots[agent] = fork_state->past->slots[old] - old_model->squads[is->squad].first_slot +
                          model->squads[is->squad].first_slot;
    const SkBody body = sk_body(world, agent);
    merge_body(body, sk_body(fork_state->past, old), sk_slot_body(old_model->prototypes, old),
               sk_slot_body(model->prototypes, agent));
    renumber(world, agent, fork_state->agent_remap);
    if (fork_state->changes_apply && sk_alive(body)) {
        apply_given(world, body, was, is);
        if (world->rules) {
            keep_boost(&world->rules->agent_states[agent], body, sk_body(fork_state->past, old),
                       &was->stats, &is->stats);
        }
        if (is->stats.survival != was->stats.survival) {
            world->lives[agent].survives_lethal_hit = fresh->survives_lethal_hit;
        }
    }
}

static void add_new_agent(SkWorld *world, int agent, bool present) {
    const SkBody body = sk_body(world, agent);
    SkProgress *progress = world->progress;
    if (!present) {
        SK_FIELD(body, alive) = 0;
        SK_NOW(body, health) = 0;
        return;
    }
    SK_FIELD(body, anchor_tick) = world->lives[agent].born_at = progress->tick;
    progress->alive[SK_FIELD(body, derived.squad)]++;
    progress->living_count++;
    sk_log_event(world, SK_EVENT_SPAWN, agent, SK_NOBODY, SK_NOW(body, health));
}

// The same place in a copy of the world's state.
static void *in_copy(const SkWorld *world, unsigned char *copy, const void *part) {
    return copy + ((const char *)part - (const char *)world->state);
}

void sk_world_copy_at_fork(SkWorld *world, const SkForkState *fork_state) {
    const SkModel *model = world->model, *old_model = fork_state->past->model;
    SkArena arena = {0};
    unsigned char *fresh = sk_arena_copy(&arena, world->state, world->state_size, 1);
    const SkAgentRecord *fresh_lives = in_copy(world, fresh, world->lives);
    const int32_t *fresh_slots = in_copy(world, fresh, world->slots);
    copy_parts(world, fork_state);
    memset(world->blocks, 0, (size_t)model->block_count * sizeof(SkBlock));
    world->progress->map_seed = 0; // the past's generated map is now the scenario's own
    sk_select_terrain(world);

    int newcomers[SK_COUNT(model->squads)] = {0};
    for (int agent = 0, old = 0; agent < model->scenario->agent_count; agent++) {
        if (old < old_model->scenario->agent_count && fork_state->agent_remap[old] == agent) {
            inherit(world, fork_state, old++, &fresh_lives[agent]);
            continue;
        }
        const SkSquad squad = model->scenario->agents[agent].squad;
        world->slots[agent] =
            model->squads[squad].first_slot + old_model->squads[squad].count + newcomers[squad]++;
        sk_copy_lane(sk_body(world, agent),
                     sk_slot_body(in_copy(world, fresh, world->blocks), fresh_slots[agent]),
                     sizeof(SkBlock));
        add_new_agent(world, agent, fork_state->changes_apply);
    }
    for (int prop = 0; prop < model->scenario->rules.prop_count; prop++) {
        int32_t *holder = &world->rules->props[prop].holder;
        *holder = sk_remapped_agent(fork_state->agent_remap, *holder);
    }
    if (world->rules && fork_state->changes_apply) {
        apply_given_rules(world->rules, &old_model->scenario->rules);
    }
    sk_arena_free(&arena);
    world->progress->next_toggle = 0; // the doors may have other times now
    sk_list_living(world);
    world->sense(world, false);
}
