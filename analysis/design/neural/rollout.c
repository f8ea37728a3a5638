// Draws the learners' actions in a game, and works out each sample's return.
#include "analysis/design/neural/rollout.h"

#include "ai/brain/methods/choice.h"
#include "game/loop/game_internal.h"
#include "game/policy/playback.h"

#include <stdlib.h>

// For each half second.
static const float DISCOUNT = 0.94f, TRACE_DECAY = 0.6f;

Rollout *rollout_create(const ActorCritic *model, const SkExpr *reward, SkArena *arena) {
    Rollout *rollout = SK_NEW(arena, Rollout, 1);
    rollout->model = model;
    rollout->reward = reward;
    rollout->units = sk_aligned_floats((size_t)model->unit_count, arena);
    for (size_t index = 0; index <= MOST_SAMPLES; index++) {
        Sample *sample = index < MOST_SAMPLES ? &rollout->samples[index] : &rollout->spare;
        sample->observation = SK_NEW(arena, float, model->layers[0].inputs);
        sample->mask = SK_NEW(arena, uint8_t, model->action_count);
    }
    return rollout;
}

static void free_agent_rows(Rollout *rollout) {
    free(rollout->totals);
    free(rollout->starts);
    free(rollout->fights);
    rollout->totals = NULL;
    rollout->starts = NULL;
    rollout->fights = NULL;
}

void rollout_start(Rollout *rollout, SkSquad side, uint64_t seed, int ticks_per_step) {
    rollout->side = side;
    rollout->rng = sk_pcg_seed(seed, 0);
    rollout->ticks_per_step = ticks_per_step;
    rollout->sample_count = rollout->step_count = rollout->choices = 0;
    free_agent_rows(rollout);
}

void rollout_end(Rollout *rollout) {
    free_agent_rows(rollout);
    free(rollout->steps);
}

// Reservoir sampling.
static Sample *next_sample(Rollout *rollout) {
    rollout->choices++;
    const size_t row = rollout->sample_count < MOST_SAMPLES
                           ? rollout->sample_count++
                           : sk_pcg_below(&rollout->rng, rollout->choices);
    return row < MOST_SAMPLES ? &rollout->samples[row] : &rollout->spare;
}

// Returns the value; NaN for an agent that is dead or has another brain.
static float choose(Rollout *rollout, const SkController *controller, size_t step) {
    const SkPlayback *playback =
        sk_alive(controller->percept.self) ? sk_playback_of(controller->brain) : NULL;
    if (!playback || playback->list_count > 0) {
        return NAN;
    }
    const ActorCritic *model = rollout->model;
    Sample *sample = next_sample(rollout);
    SkPolicyView view;
    float chances[SK_MAX_POLICY_ACTIONS];
    sk_playback_observe(playback, controller, &view, sample->observation, sample->mask);
    const float *outputs = actor_critic_forward(model, sample->observation, rollout->units);
    SK_ISA_PICK(model->isa, sk_masked_softmax)
    (outputs, sample->mask, model->action_count, 1, chances);
    const int drawn = sk_draw_by_weight(chances, model->action_count, &rollout->rng);
    sample->action = drawn < 0 ? 0 : drawn;
    sample->chance = chances[sample->action];
    sample->step = step;
    sk_playback_hand_in(playback, controller, &view, sample->action);
    return outputs[model->action_count];
}

// Turns each reward into the lambda-return. The dead share in what their squad earns afterwards.
static void find_returns(Rollout *rollout, size_t agents) {
    const float steps_in_half_second = 0.5f / sk_seconds(rollout->ticks_per_step);
    const float discount = sk_max(1 - (1 - DISCOUNT) / steps_in_half_second, 0);
    const float decay = sk_max(1 - (1 - TRACE_DECAY) / steps_in_half_second, 0);
    for (size_t row = rollout->step_count; row-- > agents;) {
        const AgentStep *next = &rollout->steps[row];
        rollout->steps[row - agents].reward +=
            discount *
            (isnan(next->value) ? next->reward : decay * next->reward + (1 - decay) * next->value);
    }
    for (size_t index = 0; index < rollout->sample_count; index++) {
        Sample *sample = &rollout->samples[index];
        sample->target = rollout->steps[sample->step].reward;
        sample->advantage = sample->target - rollout->steps[sample->step].value;
    }
}

static float lead_of(const SkRewardFigures *totals) {
    return totals->points - totals->enemy_points;
}

static void reward_last_step(Rollout *rollout, const SkGame *game, const SkSquadDef *squad) {
    const size_t agents = (size_t)squad->count;
    if (!rollout->totals) {
        rollout->totals = sk_alloc(agents, sizeof *rollout->totals);
        rollout->starts = sk_alloc(agents, sizeof *rollout->starts);
        rollout->fights = sk_alloc(agents, sizeof *rollout->fights);
    }
    const float lead_before = lead_of(rollout->totals);
    sk_reward_squad(rollout->reward, game->world, rollout->side, rollout->totals, rollout->fights);
    for (size_t agent = 0; rollout->step_count > 0 && agent < agents; agent++) {
        AgentStep *step = &rollout->steps[rollout->step_count - agents + agent];
        step->lead = lead_of(rollout->totals) - lead_before;
        step->reward = result_reward(rollout->totals) +
                       step_reward(&game->controllers[(size_t)squad->first + agent].percept,
                                   &rollout->starts[agent], rollout->fights[agent],
                                   sk_seconds(rollout->ticks_per_step));
    }
}

static void reward_points(Rollout *rollout, const SkScenario *scenario) {
    const float reward = point_reward(scenario, rollout->totals);
    for (size_t row = 0; row < rollout->step_count; row++) {
        rollout->steps[row].reward += reward * rollout->steps[row].lead;
    }
}

void rollout_observe(void *context, SkGame *game) {
    Rollout *rollout = context;
    const bool is_over = sk_game_is_over(game);
    if (!is_over && game->world->progress->tick % rollout->ticks_per_step != 0) {
        return;
    }
    const SkSquadDef *squad = &game->match->scenario.squads[rollout->side];
    const size_t agents = (size_t)squad->count;
    reward_last_step(rollout, game, squad);
    if (is_over) {
        reward_points(rollout, &game->match->scenario);
        find_returns(rollout, agents);
        return;
    }
    rollout->steps = sk_reserve(rollout->steps, &rollout->step_capacity,
                                rollout->step_count + agents, sizeof *rollout->steps);
    for (int agent = 0; agent < squad->count; agent++) {
        const SkController *controller = &game->controllers[squad->first + agent];
        const size_t step = rollout->step_count++;
        const float value = choose(rollout, controller, step);
        rollout->steps[step] = (AgentStep){.value = value};
        rollout->starts[agent] = isnan(value) ? (StepStart){0} : step_start(&controller->percept);
    }
}
