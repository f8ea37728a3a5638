// Writes what a batch shows of one game: observations, masks, who lives, and the global state.
#include "game/env/batch_internal.h"

static void write_default_rows(const SkWorld *world, const SkSquadDef *team, float *restrict out) {
    const SkGrid *map = &world->terrain->floor;
    for (int row = 0; row < team->count; row++, out += SK_DEFAULT_STATE_WIDTH) {
        const SkBody body = sk_body(world, team->first + row);
        if (sk_alive(body)) {
            out[0] = 1;
            out[1] = 2 * SK_NOW(body, x) / (float)map->width - 1;
            out[2] = 2 * SK_NOW(body, y) / (float)map->height - 1;
            out[3] = SK_NOW(body, health) / SK_STAT(body, max_health);
            out[4] = SK_NOW(body, ammo) / sk_max(SK_STAT(body, max_ammo), 1);
            out[5] = sk_reloading_seconds(SK_FIELD(body, weapon_ready) - world->progress->tick);
        }
    }
}

static void write_rows(const SkGame *game, const SkSquadDef *team, const SkExpr **expressions,
                       int width, float *out) {
    for (int row = 0; row < team->count; row++, out += width) {
        const SkController *controller = &game->controllers[team->first + row];
        for (int column = 0; column < width && sk_alive(controller->percept.self); column++) {
            out[column] =
                sk_finite(sk_expr_number(expressions[column], &controller->thinker.subject));
        }
    }
}

static void write_state(const SkBatch *batch, const SkBatchEntry *entry, float *out) {
    const SkGame *game = entry->game;
    const SkScenario *scenario = &game->match->scenario;
    const SkExpr **expressions = batch->matches[entry->opponent].state;
    memset(out, 0, (size_t)batch->shape.state_size * sizeof *out);
    *out++ = 1 - (float)game->world->progress->tick / (float)scenario->time_limit;
    *out++ = sk_squashed(sk_score(game->world, SK_RED));
    *out++ = sk_squashed(sk_score(game->world, SK_BLUE));
    for (SkSquad team = 0; team < SK_TEAM_COUNT; team++) {
        if (expressions) {
            write_rows(game, &scenario->squads[team], expressions, batch->state_width, out);
        } else {
            write_default_rows(game->world, &scenario->squads[team], out);
        }
        out += (ptrdiff_t)batch->state_rows[team] * batch->state_width;
    }
}

void sk_write_batch_view(const SkBatch *batch, int index, const SkBatchView *view,
                         const SkHotMemory *next) {
    const SkBatchEntry *entry = &batch->entries[index];
    const SkGame *game = entry->game;
    const SkWorld *world = game->world;
    const size_t features = (size_t)batch->shape.observation_size;
    const size_t actions = (size_t)batch->shape.action_count;
    const int first = game->match->scenario.squads[batch->first_squad].first;
    for (int learner = 0; learner < batch->shape.agents; learner++) {
        sk_prefetch_hot_part(next, learner, batch->shape.agents);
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
                batch->matches[entry->opponent].playbacks[controller->percept.squad], controller,
                &entry->views[learner], observation, mask);
        } else {
            memset(observation, 0, features * sizeof *observation);
            memset(mask, 0, actions);
            mask[0] = 1;
        }
    }
    write_state(batch, entry, view->states + (size_t)index * (size_t)batch->shape.state_size);
}
