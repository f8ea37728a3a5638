// Writes what a batch shows of one game: observations, masks, who lives, and the global state.
#include "game/env/batch_internal.h"

static void write_default_state(const SkGame *game, int agent, float *out) {
    const SkBody body = sk_body(game->world, agent);
    const SkGrid *map = &game->world->terrain->floor;
    const int32_t reloading = SK_FIELD(body, weapon_ready) - game->world->progress->tick;
    *out++ = 1;
    *out++ = 2 * SK_NOW(body, x) / (float)map->width - 1;
    *out++ = 2 * SK_NOW(body, y) / (float)map->height - 1;
    *out++ = SK_NOW(body, health) / SK_STAT(body, max_health);
    *out++ = SK_NOW(body, ammo) / sk_max(SK_STAT(body, max_ammo), 1);
    *out = sk_clamp(sk_seconds(reloading), 0, 2);
}

static void write_state(const SkBatch *batch, const SkBatchGame *place, float *out) {
    const SkGame *game = place->game;
    const SkScenario *scenario = &game->match->scenario;
    const SkExpr **expressions = batch->matches[place->opponent].state;
    memset(out, 0, (size_t)batch->shape.state_size * sizeof *out);
    *out++ = 1 - (float)game->world->progress->tick / (float)scenario->time_limit;
    *out++ = sk_squashed(sk_score(game->world, SK_RED));
    *out++ = sk_squashed(sk_score(game->world, SK_BLUE));
    for (SkSquad team = 0; team < SK_TEAM_COUNT; team++) {
        for (int row = 0; row < batch->state_rows[team]; row++, out += batch->state_width) {
            const int agent = scenario->squads[team].first + row;
            if (row >= scenario->squads[team].count || !sk_alive(sk_body(game->world, agent))) {
                continue;
            }
            if (!expressions) {
                write_default_state(game, agent, out);
            }
            for (int column = 0; expressions && column < batch->state_width; column++) {
                out[column] = sk_finite(
                    sk_expr_number(expressions[column], &game->controllers[agent].thinker.subject));
            }
        }
    }
}

void sk_write_batch_view(const SkBatch *batch, int index, const SkBatchView *view) {
    const SkBatchGame *place = &batch->games[index];
    const SkGame *game = place->game;
    const SkWorld *world = game->world;
    const size_t features = (size_t)batch->shape.observation_size;
    const size_t actions = (size_t)batch->shape.action_count;
    const int first = game->match->scenario.squads[batch->first_squad].first;
    for (int learner = 0; learner < batch->shape.agents; learner++) {
        const size_t row = (size_t)index * (size_t)batch->shape.agents + (size_t)learner;
        const SkController *controller = &game->controllers[first + learner];
        float *observation = view->observations + row * features;
        uint8_t *mask = (uint8_t *)view->masks + row * actions;
        const bool alive = view->alive[row] = sk_alive(controller->percept.self);
        view->respawning[row] =
            !alive && world->rules &&
            world->rules->agent_states[first + learner].returns_at >= world->progress->tick;
        if (alive) {
            sk_playback_observe(
                batch->matches[place->opponent].playbacks[controller->percept.squad], controller,
                &place->views[learner], observation, mask);
        } else {
            memset(observation, 0, features * sizeof *observation);
            memset(mask, 0, actions);
            mask[0] = 1;
        }
    }
    write_state(batch, place, view->states + (size_t)index * (size_t)batch->shape.state_size);
}
