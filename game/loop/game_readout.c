// Reads a game's state for callers: its log, poses, standing, hash and results.
#include "game/loop/game_internal.h"
#include "sim/rules/rules.h"

SkStepLog sk_game_log(const SkGame *game) {
    return (SkStepLog){game->world->events, game->world->event_count, game->spans,
                       game->span_count};
}

void sk_game_poses(const SkGame *game, SkPose *poses) {
    for (int agent = 0; agent < game->match->scenario.agent_count; agent++) {
        const SkBody body = sk_body(game->world, agent);
        poses[agent] = (SkPose){sk_position(body), sk_facing(body), SK_NOW(body, health),
                                SK_NOW(body, ammo), SK_NOW(body, supplies)};
    }
}

void sk_game_pose_rows(const SkGame *game, SkPoseRows *rows) {
    const unsigned count = (unsigned)game->match->scenario.agent_count;
    for (unsigned agent = 0; agent < count; agent++) {
        const SkBody body = sk_body(game->world, (int)agent);
        SkPoseRows *to = &rows[agent / SK_BLOCK];
        const unsigned lane = agent % SK_BLOCK;
        to->x[lane] = SK_NOW(body, x);
        to->y[lane] = SK_NOW(body, y);
        to->facing_x[lane] = SK_NOW(body, facing_x);
        to->facing_y[lane] = SK_NOW(body, facing_y);
        to->health[lane] = SK_NOW(body, health);
        to->ammo[lane] = SK_NOW(body, ammo);
        to->supplies[lane] = SK_NOW(body, supplies);
    }
}

const SkMap *sk_game_map(const SkGame *game) {
    return &sk_played_scenario(game->world)->map;
}

void sk_game_standing(const SkGame *game, float *figures) {
    const SkWorld *world = game->world;
    for (SkSquad squad = 0; squad < SK_SQUAD_COUNT; squad++) {
        *figures++ = sk_score(world, squad);
    }
    for (int prop = 0; prop < game->match->scenario.rules.prop_count; prop++) {
        const SkProp *state = &world->rules->props[prop];
        figures[SK_PROP_STATE] =
            (float)(state->present ? SK_PROP_HELD + sk_holding_squad(world, prop) : SK_PROP_ABSENT);
        figures[SK_PROP_X] = state->at.x;
        figures[SK_PROP_Y] = state->at.y;
        figures[SK_PROP_AMOUNT] = state->amount;
        figures += SK_PROP_FIGURES;
    }
}

uint64_t sk_game_doors(const SkGame *game) {
    return game->world->progress->doors;
}

uint64_t sk_game_hash(const SkGame *game) {
    return sk_world_hash(game->world);
}

SkGameResult sk_game_result(const SkGame *game) {
    const SkProgress *progress = game->world->progress;

    return (SkGameResult){.winner = progress->winner,
                          .reason = game->forfeited ? "forfeit" : SK_REASON_NAMES[progress->reason],
                          .scores = {sk_score(game->world, SK_RED), sk_score(game->world, SK_BLUE)},
                          .ticks = progress->tick,
                          .agent_ticks = progress->agent_ticks,
                          .hash = sk_world_hash(game->world)};
}

void sk_game_agent_results(const SkGame *game, SkAgentResult *results) {
    const SkWorld *world = game->world;
    for (int agent = 0; agent < game->match->scenario.agent_count; agent++) {
        const SkAgentRecord *life = &world->lives[agent];
        const SkBody body = sk_body(world, agent);
        results[agent] =
            (SkAgentResult){.survived = sk_alive(body),
                            .damage_dealt = life->damage_dealt,
                            .damage_taken = life->damage_taken,
                            .healing_given = life->healing_given,
                            .shots = life->shots,
                            .hits = life->hits,
                            .action_changes = game->ai_states[agent].action_changes,
                            .ticks = (sk_alive(body) ? world->progress->tick : life->died_at) -
                                     life->born_at - life->ticks_dead,
                            .stuck_ticks = SK_FIELD(body, stuck_ticks),
                            .dither_ticks = game->ai_states[agent].dithering.ticks};
    }
}
