// The forward model: a second game, which plays on from samples of what a squad knows.
#include "game/search/forward_model.h"

#include "ai/brain/compiled_brain.h"
#include "game/extensions/programs/program_host.h"
#include "game/search/determinize.h"

#include <string.h>

static size_t agents_of(const SkForwardModel *model) {
    return (size_t)model->match.scenario.agent_count;
}

// A game's layout depends on its brains, so the playout moves to a new game.
void sk_forward_add_brain(SkForwardModel *model, const SkBrain *brain) {
    SkMatch *match = &model->match;
    SkMatchBrain *brains = SK_NEW(&model->real->arena, SkMatchBrain, match->brain_count + 1);
    memcpy(brains, match->brains, (size_t)match->brain_count * sizeof *brains);
    brains[match->brain_count++] = (SkMatchBrain){"", brain, ""};
    match->brains = brains;

    SkGame *old = model->playout, *game = sk_game_create_playout(match);
    model->playout = model->real->playouts[model->squad] = game;
    if (old) {
        sk_world_restore(game->world, old->world->state);
        memcpy(game->head, old->head, (size_t)(old->brain_states - (unsigned char *)old->head));
        for (size_t agent = 0; agent < agents_of(model); agent++) {
            memcpy(game->brain_states + agent * game->brain_stride,
                   old->brain_states + agent * old->brain_stride, old->brain_stride);
        }
        sk_restore_controllers(game);
        sk_game_destroy(old);
    }
}

static const SkBrain *compile_idle(SkGame *real) {
    const SkBrainText text = {"idle", "{\"do\": \"idle\"}"};
    return sk_allocated(
        (void *)sk_brain_parse(&text, 1, &real->match->host, &real->arena, &(SkError){0}));
}

SkForwardModel *sk_forward_model(SkGame *real, SkSquad squad) {
    if (real->forward_models[squad]) {
        return real->forward_models[squad];
    }
    SkArena *arena = &real->arena;
    SkForwardModel *model = real->forward_models[squad] = SK_NEW(arena, SkForwardModel, 1);
    *model = (SkForwardModel){.real = real, .squad = squad, .match = *real->match};
    const size_t agents = agents_of(model);
    model->match.moment = NULL;
    model->match.has_programs = false;
    model->match.roles = model->roles =
        sk_arena_copy(arena, real->match->roles, agents, sizeof(SkRole));
    for (size_t agent = 0; agent < agents; agent++) {
        const SkSquad other = model->match.scenario.agents[agent].squad;
        model->roles[agent].switch_count = 0;
        if (other != squad && other != SK_NEUTRAL) {
            model->roles[agent].think = (SkThink){0};
        }
    }
    model->sightings = SK_NEW(arena, SkSighting, agents);
    model->members = SK_NEW(arena, SkSearchMember, agents);
    model->sampled_world = sk_arena_alloc(arena, real->world->state_size, 1);
    model->sampled_ai_states = SK_NEW(arena, SkAiState, agents);
    model->idle = model->match.brain_count;
    sk_forward_add_brain(model, compile_idle(real));
    sk_forward_sample(model, 0);
    return model;
}

SkForwardModel *sk_agent_forward_model(void *host) {
    const SkController *controller = host;
    return controller->game->is_playout
               ? NULL
               : sk_forward_model(controller->game, controller->percept.squad);
}

SkForwardModel *sk_run_forward_model(const SkRun *run) {
    return sk_agent_forward_model(run->frame.subject.host);
}

// A node's state has the same place whichever node is the root, and its actions' fast paths ask no
// less than they would need to, so the whole brain serves with another root.
const SkBrain *sk_forward_subtree(SkForwardModel *model, const SkRun *run, const SkNode *node) {
    for (int32_t brain = model->idle; brain < model->match.brain_count; brain++) {
        if (model->match.brains[brain].brain->root == node) {
            return model->match.brains[brain].brain;
        }
    }
    const SkController *controller = run->frame.subject.host;
    SkBrain *subtree = sk_arena_copy(&model->real->arena, controller->brain, 1, sizeof *subtree);
    subtree->root = node;
    sk_forward_add_brain(model, subtree);
    return subtree;
}

// The neutrals' brains are part of the scenario. An outside program can't be asked in a playout.
static int32_t known_brain(const SkForwardModel *model, int agent) {
    const SkSquad squad = model->match.scenario.agents[agent].squad;
    const int32_t brain = squad == model->squad ? model->real->ai_states[agent].brain
                          : squad == SK_NEUTRAL ? model->real->match->roles[agent].brain
                                                : model->idle;
    return model->real->program_host && sk_program_name(model->match.brains[brain].brain)
               ? model->idle
               : brain;
}

void sk_forward_sample(SkForwardModel *model, uint64_t seed) {
    SkGame *game = model->playout;
    sk_determinize(game->world, model->real->world, model->squad, seed, model->sightings);
    memset(game->head, 0, game->ai_size);
    for (int agent = 0; agent < (int)agents_of(model); agent++) {
        model->roles[agent].brain = known_brain(model, agent);
    }
    sk_start_controllers(game, seed, SK_SAMPLE_NUMBER);
    const SkSquadDef *own = &model->match.scenario.squads[model->squad];
    for (int agent = own->first; agent < own->first + own->count; agent++) {
        const SkAiState *real = &model->real->ai_states[agent];
        game->ai_states[agent].path = real->path;
        game->ai_states[agent].approach = real->approach;
        game->ai_states[agent].explored = real->explored;
    }
    memcpy(model->sampled_world, game->world->state, game->world->state_size);
    memcpy(model->sampled_ai_states, game->ai_states, agents_of(model) * sizeof(SkAiState));
}

void sk_forward_rewind(SkForwardModel *model) {
    SkGame *game = model->playout;
    sk_world_restore(game->world, model->sampled_world);
    memset(game->head, 0, game->ai_size);
    memcpy(game->ai_states, model->sampled_ai_states, agents_of(model) * sizeof(SkAiState));
    sk_restore_controllers(game);
}

bool sk_forward_give(SkForwardModel *model, int agent, const SkBrain *brain) {
    if (agent < 0 || agent >= sk_forward_agent_count(model)) {
        return false;
    }
    for (int32_t row = model->idle; row < model->match.brain_count; row++) {
        if (model->match.brains[row].brain == brain) {
            sk_give_brain(model->playout, &model->playout->controllers[agent], row);
            return true;
        }
    }
    return false;
}

int32_t sk_forward_play(SkForwardModel *model, int32_t ticks) {
    int32_t played = 0;
    for (; played < ticks && !sk_game_is_over(model->playout); played++) {
        sk_game_step(model->playout);
    }
    return played;
}

SkForwardScore sk_forward_score(const SkForwardModel *model) {
    const SkWorld *world = model->playout->world;
    const SkWinner winner = world->progress->winner;
    const bool can_win = model->squad != SK_NEUTRAL;
    SkForwardScore score = {.over = winner != SK_UNDECIDED,
                            .result = can_win ? sk_result_for(winner, model->squad) : 0.5f};
    for (int side = 0; side < (can_win ? 2 : 1); side++) {
        const SkSquad squad = side ? sk_rival(model->squad) : model->squad;
        score.points[side] = can_win ? sk_score(world, squad) : 0;
        score.alive[side] = world->progress->alive[squad];
        // By number, not by slot, so that the sum's rounding is the same in every sample.
        const SkSquadDef *def = &model->match.scenario.squads[squad];
        for (int agent = def->first; agent < def->first + def->count; agent++) {
            score.health[side] += sk_forward_agent(model, agent).health;
        }
    }
    return score;
}

int sk_forward_squad(const SkForwardModel *model) {
    return (int)model->squad;
}

int sk_forward_agent_count(const SkForwardModel *model) {
    return model->match.scenario.agent_count;
}

SkEnvAgent sk_describe_agent(const SkGame *game, int agent) {
    if (agent < 0 || agent >= game->match->scenario.agent_count) {
        return (SkEnvAgent){0};
    }
    const SkAgentDef *def = &game->match->scenario.agents[agent];
    SkBody body = sk_body(game->world, agent);
    return (SkEnvAgent){def->name, (int)def->squad, sk_alive(body) ? SK_NOW(body, health) : 0,
                        sk_position(body)};
}

SkEnvAgent sk_forward_agent(const SkForwardModel *model, int agent) {
    return sk_describe_agent(model->playout, agent);
}
