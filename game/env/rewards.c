// Rewards: their vocabulary, and the totals whose change they read.
#include "game/env/rewards.h"

#include "game/env/texts.h"
#include "game/loop/game.h"
#include "game/policy/spaces.h"

#define DEFAULT_REWARD "result + dealt - taken + lead"

enum {
    NEEDS_OWN_FIGURES = 1
};

#define SENSE(name, needs)                                                                         \
    {#name, "", SK_NUMBER, NULL, offsetof(SkRewardFigures, name), needs, #name, ""},
#define SQUAD_SENSE(name) SENSE(name, 0)
#define OWN_SENSE(name) SENSE(name, NEEDS_OWN_FIGURES)
static const SkSense SENSES[] = {SK_SQUAD_FIGURES(SQUAD_SENSE) SK_OWN_FIGURES(OWN_SENSE)};

const SkExpr *sk_compile_reward(const char *text, SkArena *arena, SkError *error) {
    const SkVocabulary vocabulary = {.senses = SENSES, .sense_count = SK_COUNT(SENSES)};
    return sk_compile_expr_text(text ? text : DEFAULT_REWARD, "reward", SK_NO_DRAWS, &vocabulary,
                                arena, error);
}

static SkRewardFigures squad_totals(const SkWorld *world, SkSquad squad) {
    const SkScenario *scenario = world->model->scenario;
    const SkProgress *progress = world->progress;
    const uint32_t enemies = scenario->squads[squad].enemies;
    SkRewardFigures totals = {.points = sk_score(world, squad),
                              .enemy_points = sk_score(world, sk_rival(squad)),
                              .deaths = (float)progress->deaths[squad],
                              .seconds = sk_seconds(progress->tick)};
    float own_health = 0, enemy_health = 0;
    for (int agent = 0; agent < scenario->agent_count; agent++) {
        const SkAgentDef *def = &scenario->agents[agent];
        if (def->squad == squad) {
            own_health += def->stats.max_health;
            totals.dealt += world->lives[agent].damage_dealt;
            totals.taken += world->lives[agent].damage_taken;
        } else if (enemies >> def->squad & 1) {
            enemy_health += def->stats.max_health;
        }
    }
    for (SkSquad team = 0; team < SK_TEAM_COUNT; team++) {
        totals.kills += enemies >> team & 1 ? (float)progress->deaths[team] : 0;
    }
    totals.dealt = enemy_health > 0 ? totals.dealt / enemy_health : 0;
    totals.taken /= own_health;
    totals.lead = (totals.points - totals.enemy_points) /
                  (fabsf(totals.points) + fabsf(totals.enemy_points) + 10);
    totals.result = 2 * sk_result_for(progress->winner, squad) - 1;
    return totals;
}

// The rules count deaths only in a squad that respawns.
static int32_t deaths_of(const SkWorld *world, int agent) {
    return world->model->scenario->squads[sk_squad_of(world, agent)].respawn
               ? world->rules->agent_states[agent].deaths
               : !sk_alive(sk_body(world, agent));
}

void sk_reward_squad(const SkExpr *reward, const SkWorld *world, SkSquad squad,
                     SkRewardFigures *totals, float *rewards) {
    const SkSquadDef *def = &world->model->scenario->squads[squad];
    SkRewardFigures now = squad_totals(world, squad), change;
    const SkSubject subject = {.facts = &change};
    const bool is_common = rewards && !(sk_expr_needs(reward) & NEEDS_OWN_FIGURES);
    for (int index = 0; index < def->count; index++) {
        const SkAgentRecord *life = &world->lives[def->first + index];
        now.own_dealt = life->damage_dealt;
        now.own_taken = life->damage_taken;
        now.own_healed = life->healing_given;
        now.died = (float)deaths_of(world, def->first + index);
        if (is_common && index > 0) {
            rewards[index] = rewards[0];
        } else if (rewards) {
#define CHANGE(name) change.name = now.name - totals[index].name;
            SK_SQUAD_FIGURES(CHANGE)
            SK_OWN_FIGURES(CHANGE)
            rewards[index] = sk_finite(sk_expr_number(reward, &subject));
        }
        totals[index] = now;
    }
}
