// Search is fair: changes all that a squad can't know in mid-game, and the game's future luck, and
// requires that the forward model's playouts and the `search` method's decisions stay the same.
#include "game/search/forward_model.h"
#include "tests/unit/support/scenes.h"

#include <stdlib.h>
#include <string.h>
#define XXH_INLINE_ALL
#include <xxhash.h>

enum {
    TICKS = 400,
    TICKS_BETWEEN_TRIALS = 20, // a multiple of the ticks between searches
    PLAYOUT_TICKS = 15
};

// Unlike the shipped brain, it searches under every objective.
static const char SEARCHER[] =
    "{\"method\": \"search\", \"every\": 2, \"horizon\": 1.5, \"budget\": 30,"
    " \"portfolio\": [{\"use\": \"bt\"}, {\"do\": \"flee(nearest_enemy)\"}]}";

// How often each kind of secret was changed, so that no part of the test is idle.
typedef struct {
    int unknown, remembered, props;
    int trials, noticed; // trials with an enemy in sight; those in which changing it mattered
} Coverage;

typedef struct {
    uint64_t playout, decisions;
} Answer;

static Answer ask_red(const Play *play) {
    SkForwardModel *model = sk_forward_model(play->game, SK_RED);
    const SkBrain *rival = sk_forward_action(model, "attack(nearest_enemy)", &(SkError){0});
    sk_forward_sample(model, 5);
    const SkSquadDef *blue = &play->match->scenario.squads[SK_BLUE];
    for (int agent = blue->first; agent < blue->first + blue->count; agent += 2) {
        assert_true(sk_forward_give(model, agent, rival));
    }
    sk_forward_play(model, PLAYOUT_TICKS);
    Answer answer = {sk_game_hash(model->playout), 0};
    for (int index = 0; index < play->world->progress->alive[SK_RED]; index++) {
        SkController *controller = &play->game->controllers[play->world->living[index]];
        controller->thinker.tick = play->world->progress->tick;
        sk_brain_decide(controller->brain, &controller->thinker, &controller->decision);
        // The state holds the pick and each candidate's value.
        answer.decisions =
            XXH3_64bits_withSeed(controller->thinker.state, sk_brain_state_size(controller->brain),
                                 answer.decisions + (uint64_t)controller->decision.node);
    }
    return answer;
}

typedef enum {
    UNKNOWN,
    REMEMBERED,
    PERCEIVED
} Knowledge;

// By what red's brains could recall, which the forward model doesn't use.
static Knowledge knowledge_of(const Play *play, int other) {
    Knowledge best = UNKNOWN;
    for (int index = 0; index < play->world->progress->alive[SK_RED]; index++) {
        const SkThing thing = play->match->host.vocabulary.recall(
            &play->game->controllers[play->world->living[index]], other);
        const Knowledge own = thing.id == SK_NOTHING ? UNKNOWN
                              : sk_is_current(thing) ? PERCEIVED
                                                     : REMEMBERED;
        best = own > best ? own : best;
    }
    return best;
}

static bool red_sees(const Play *play, SkVec2 at) {
    bool sees = false;
    for (int index = 0; index < play->world->progress->alive[SK_RED]; index++) {
        sees |= sk_sees_point(&play->game->controllers[play->world->living[index]].percept, at);
    }
    return sees;
}

static SkVec2 unseen_point(const Play *play, SkVec2 fallback, SkPcg *rng) {
    const SkGrid *floor = &play->world->terrain->floor;
    for (int draws = 0; draws < 100; draws++) {
        const int x = (int)sk_pcg_below(rng, (uint32_t)floor->width);
        const int y = (int)sk_pcg_below(rng, (uint32_t)floor->height);
        const SkVec2 at = {(float)x + 0.5f, (float)y + 0.5f};
        if (sk_grid_open(floor, x, y) && !red_sees(play, at)) {
            return at;
        }
    }
    return fallback;
}

static void scramble_other(const Play *play, int agent, SkPcg *rng, Coverage *coverage) {
    const SkBody body = play_body(play, agent);
    const Knowledge knowledge = knowledge_of(play, agent);
    SK_FIELD(body, aid_ready) += 7;
    SK_FIELD(body, shot_at) = play->world->progress->tick;
    memset(sk_memory(play->world, agent, SK_ENEMIES), 0, sizeof(SkMemory));
    play->game->ai_states[agent].path = (SkPathProgress){0};
    sk_give_brain(play->game, &play->game->controllers[agent], play->match->roles[0].brain);
    if (knowledge != PERCEIVED && sk_alive(body)) {
        const SkVec2 at = unseen_point(play, sk_position(body), rng);
#define SCRAMBLE(name) SK_NOW(body, name) = 0.1f + sk_pcg_unit(rng);
        SK_VISIBLE_FIELDS(SCRAMBLE)
#undef SCRAMBLE
        sk_place_body(play->world, body, at);
        SK_FIELD(body, weapon_ready) += 9;
        SK_FIELD(body, carrying) += 1;
        ++*(knowledge == UNKNOWN ? &coverage->unknown : &coverage->remembered);
    }
}

static void scramble_secrets(const Play *play, SkPcg *rng, Coverage *coverage) {
    const SkScenario *scenario = &play->match->scenario;
    sk_seed_streams(play->game, sk_pcg_next(rng), 99);
    for (int agent = 0; agent < scenario->agent_count; agent++) {
        play->world->lives[agent].survives_lethal_hit ^= true;
        if (scenario->agents[agent].squad != SK_RED) {
            scramble_other(play, agent, rng, coverage);
        }
    }
    for (int prop = 0; prop < scenario->rules.prop_count; prop++) {
        SkProp *state = &play->world->rules->props[prop];
        if (scenario->rules.props[prop].hidden && !sk_is_place(play->world, prop) &&
            !red_sees(play, state->at)) {
            state->at = unseen_point(play, state->at, rng);
            state->present = (int32_t)sk_pcg_below(rng, 2);
            coverage->props++;
        }
    }
}

// The control: what the squad does know must matter.
static void wound_those_in_sight(const Play *play, const Answer *before, Coverage *coverage) {
    bool any = false;
    for (int index = 0; index < play->world->progress->alive[SK_BLUE]; index++) {
        const int agent = sk_living_of(play->world, SK_BLUE)[index];
        if (knowledge_of(play, agent) == PERCEIVED) {
            SK_NOW(play_body(play, agent), health) /= 2;
            any = true;
        }
    }
    if (any) {
        const Answer after = ask_red(play);
        coverage->trials++;
        coverage->noticed +=
            after.playout != before->playout && after.decisions != before->decisions;
    }
}

static void check_game(Play play, Coverage *coverage) {
    SkPcg rng = sk_pcg_seed(17, 1);
    void *snapshot = sk_alloc(sk_game_snapshot_size(play.game), 1);
    for (int tick = 1; tick <= TICKS && sk_game_step(play.game); tick++) {
        if (tick % TICKS_BETWEEN_TRIALS) {
            continue;
        }
        sk_game_snapshot(play.game, snapshot);
        const Answer before = ask_red(&play);
        sk_game_restore(play.game, snapshot);
        scramble_secrets(&play, &rng, coverage);
        const Answer after = ask_red(&play);
        assert_int_equal(after.playout, before.playout);
        assert_int_equal(after.decisions, before.decisions);
        sk_game_restore(play.game, snapshot);
        wound_those_in_sight(&play, &before, coverage);
        sk_game_restore(play.game, snapshot);
    }
    free(snapshot);
    play_close(&play);
}

static void secrets_and_luck_change_no_decision(void **state) {
    (void)state;
    static const char *const SCENARIOS[] = {"arena",  "warren", "wilds",   "flags",
                                            "quarry", "siege",  "rations", "battle"};
    Coverage coverage = {0};
    for (size_t row = 0; row < SK_COUNT(SCENARIOS); row++) {
        check_game(play_shipped(SCENARIOS[row], SEARCHER, "bt", false), &coverage);
    }
    assert_true(coverage.unknown > 100);
    assert_true(coverage.remembered > 20);
    assert_true(coverage.trials > 30);
    assert_true(coverage.noticed > 0.9 * coverage.trials);
}

static void hidden_props_stay_hidden(void **state) {
    (void)state;
    Coverage coverage = {0};
    check_game(scene("'props': [{'name': 'mine', 'at': [20, 2.5], 'hidden': true, 'radius': 9,"
                     "'touch': {'damage': 30}}]," SQUAD(
                         "red", 2.5, "{'method': 'search', 'portfolio': [" DO("idle") "]}",
                         SOLDIER_AT(2.5, ""),
                         "") "," SQUAD("blue", 27.5, DO("idle"), SOLDIER_AT(29.5, ""), "")),
               &coverage);
    assert_true(coverage.props > 10);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(secrets_and_luck_change_no_decision),
                                       cmocka_unit_test(hidden_props_stay_hidden)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
