// Builds the model: the slot layout, each agent's starting state, and the spawn plan.
#include "sim/world/model.h"

#include "sim/base/math/ticks.h"
#include "sim/objectives/objective.h"
#include "sim/perception/knowledge.h"

#include <stdlib.h>

// Contact ranges beyond the body's surface, in metres; at least one tick's movement is used.
#define DEFAULT_CONTACT_RANGE 0.25f
#define ALERT_CONTACT_RANGE 1.5f

static float squared_range(float range) {
    return range > 0 ? range * range : -1;
}

static void derive(SkBody body, const SkStats *stats, float speed_boost, bool alert) {
    const float cosine = sk_heading(stats->view_angle / 2).x;
    const SkVec2 turn = sk_heading(sk_min(stats->turn_rate * SK_TICK_SECONDS, 180));
    const float progress = sk_min(0.75f, sk_min(0.4f * stats->speed, 0.08f * stats->acceleration));
    const float step = stats->speed * speed_boost * SK_TICK_SECONDS;
    SK_FIELD(body, derived.view2) = squared_range(stats->view_distance);
    // Beyond -1, so that rounding cannot hide what is straight behind.
    SK_FIELD(body, derived.cone) = stats->view_angle < 360 ? cosine * fabsf(cosine) : -2;
    SK_FIELD(body, derived.hearing2) = squared_range(stats->hearing);
    SK_FIELD(body, derived.comm2) = squared_range(stats->comm_range);
    SK_FIELD(body, derived.turn_cos) = turn.x;
    SK_FIELD(body, derived.turn_sin) = turn.y;
    SK_FIELD(body, derived.progress2) = progress * progress;
    SK_FIELD(body, derived.contact_range) =
        stats->radius + sk_max(step, alert ? ALERT_CONTACT_RANGE : DEFAULT_CONTACT_RANGE);
    SK_FIELD(body, derived.memory_ticks) = sk_ticks(stats->memory);
}

static void set_point(SkThingRows *rows, SkVec2 at) {
    rows->x[0] = at.x;
    rows->y[0] = at.y;
    rows->id[0] = SK_POINT;
}

static void make_prototype(SkBody body, const SkScenario *scenario, int number, bool alert) {
    const SkAgentDef *agent = &scenario->agents[number];
#define COPY_STAT(name, ...) SK_STAT(body, name) = agent->stats.name;
    SK_STATS(COPY_STAT)
#undef COPY_STAT
    derive(body, &agent->stats, scenario->rules.top_speed_boost, alert);
    const SkObjectiveDef *objective = &scenario->rules.objective;
    const bool sides_differ = objective->attacker != SK_NONE,
               attacks = objective->attacker == (int32_t)agent->squad;
    const SkHunters hunters = SK_OBJECTIVES[objective->row].rules->hunters;
    SK_FIELD(body, derived.defending) =
        (float)(agent->squad != SK_NEUTRAL && sides_differ && !attacks);
    SK_FIELD(body, derived.hunting) =
        (float)(agent->squad != SK_NEUTRAL &&
                (hunters == SK_ALL_HUNT || (hunters == SK_ATTACKER_HUNTS && attacks)));
    SK_FIELD(body, derived.agent) = number;
    SK_FIELD(body, derived.squad) = (int32_t)agent->squad;
    for (int index = 0; index < agent->tag_count; index++) {
        SK_FIELD(body, derived.tags) |=
            agent->tags[index] < SK_TAG_BITS ? (int32_t)(1u << agent->tags[index]) : 0;
    }
    set_point(&body->bases[SK_ALLIES], scenario->squads[agent->squad].base);
    set_point(&body->bases[SK_ENEMIES], scenario->squads[sk_rival(agent->squad)].base);
    for (SkRelation relation = 0; relation < SK_RELATION_COUNT; relation++) {
        SK_FIELD(body, knows[relation].nearest.id) = SK_NOTHING;
    }
    SK_NOW(body, health) = agent->stats.health;
    SK_NOW(body, ammo) = agent->stats.ammo;
    SK_NOW(body, supplies) = agent->stats.supplies;
    SK_FIELD(body, fired_at) = SK_FIELD(body, shot_at) = -SK_FOREVER;
    SK_FIELD(body, alive) = -1;
}

static void lay_out_squad(SkModel *model, SkSquad squad) {
    const SkSquadDef *def = &model->scenario->squads[squad];
    SkSquadLayout layout = {
        .first_block = model->block_count,
        .end_block = model->block_count + (def->count + SK_BLOCK - 1) / SK_BLOCK,
        .first_slot = model->block_count * SK_BLOCK,
        .count = def->count,
        .first_group = model->group_count,
        .end_group = model->group_count + (def->count + SK_SLOTS_PER_WORD - 1) / SK_SLOTS_PER_WORD};
    for (int agent = def->first; agent < def->first + def->count; agent++) {
        const SkStats *stats = &model->scenario->agents[agent].stats;
        layout.longest_view = sk_max(layout.longest_view, stats->view_distance);
        layout.longest_hearing = sk_max(layout.longest_hearing, stats->hearing);
        layout.longest_comm = sk_max(layout.longest_comm, stats->comm_range);
    }
    model->anyone_hears |= layout.longest_hearing > 0;
    model->squads[squad] = layout;
    model->block_count = layout.end_block;
    model->group_count = layout.end_group;
}

// Those of the first word's slots that belong to the squads, which have a bit each.
static uint32_t slots_of(const SkModel *model, uint32_t squads) {
    uint32_t slots = 0;
    for (; squads; squads &= squads - 1) {
        const SkSquadLayout *layout = &model->squads[__builtin_ctz(squads)];
        const int end = layout->first_slot + layout->count;
        for (int slot = layout->first_slot; slot < end && slot < SK_SLOTS_PER_WORD; slot++) {
            slots |= 1u << slot;
        }
    }
    return slots;
}

static bool plan_spawn(SkModel *model, SkInterner *interner, SkError *error) {
    SkSpawnPlan *plan = &model->spawn;
    SkArena scratch = {0};
    const bool ok = sk_plan_spawn(plan, model->scenario, &scratch, error);
    plan->order = sk_arena_copy(&model->arena, plan->order, (size_t)model->scenario->agent_count,
                                sizeof *plan->order);
    plan->floor.open = sk_intern(interner, plan->floor.open, sk_grid_cells(&plan->floor));
    for (size_t squad = 0; squad < SK_COUNT(plan->pools); squad++) {
        for (int size = 0; size <= SK_MAX_BODY_SIZE; size++) {
            SkSpawnPool *pool = &plan->pools[squad][size];
            if (pool->nodes) {
                pool->nodes =
                    sk_intern(interner, pool->nodes, (size_t)pool->count * sizeof(SkCell));
            }
        }
    }
    sk_arena_free(&scratch);
    return ok;
}

SkModel *sk_model_create(const SkScenario *scenario, const bool *alert, SkInterner *interner,
                         SkError *error) {
    SkModel *model = sk_alloc(1, sizeof *model);
    model->scenario = scenario;
    model->objective = SK_OBJECTIVES[scenario->rules.objective.row].rules;
    if (!plan_spawn(model, interner, error)) {
        sk_model_destroy(model);
        return NULL;
    }
    for (SkSquad squad = 0; squad < SK_TEAM_COUNT; squad++) {
        lay_out_squad(model, squad);
    }
    model->team_count = scenario->squads[SK_NEUTRAL].count ? SK_TEAM_COUNT : SK_SQUAD_COUNT;
    for (SkSquad squad = 0; squad < SK_TEAM_COUNT; squad++) {
        model->enemies[squad] = slots_of(model, scenario->squads[squad].enemies);
        model->allies[squad] = slots_of(model, 1u << squad);
        model->is_enemy[squad] = SK_NEW(&model->arena, bool, scenario->agent_count);
        for (int agent = 0; agent < scenario->agent_count; agent++) {
            model->is_enemy[squad][agent] =
                scenario->squads[squad].enemies >> scenario->agents[agent].squad & 1;
        }
    }
    SkArena scratch = {0};
    SkBlock *prototypes = SK_NEW(&scratch, SkBlock, model->block_count);
    for (int agent = 0; agent < scenario->agent_count; agent++) {
        const SkBody body = sk_slot_body(prototypes, agent);
        make_prototype(body, scenario, agent, alert && alert[agent]);
        model->longest_contact_range =
            sk_max(model->longest_contact_range, SK_FIELD(body, derived.contact_range));
    }
    model->prototypes =
        sk_intern(interner, prototypes, (size_t)model->block_count * sizeof *prototypes);
    sk_arena_free(&scratch);
    return model;
}

void sk_model_destroy(SkModel *model) {
    if (model) {
        sk_arena_free(&model->arena);
        free(model);
    }
}
