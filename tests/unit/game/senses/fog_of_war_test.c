// The fog of war: changes all that one agent can't know in mid-game, and requires that every sense,
// member and action in the tables, and the agent's decision, stay the same.
#include "ai/brain/method.h"
#include "tests/unit/support/scenes.h"

#include <skirmish/plugin.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    TICKS = 600,
    TICKS_BETWEEN_TRIALS = 7,
    MOST_ACTION_STATE = 64,
    LINE = 160
};

// What one agent makes of the game, a line for each question.
typedef struct {
    char (*lines)[LINE];
    size_t count, capacity;
} Answers;

// How often each kind of secret was changed, so that no part of the test is idle.
typedef struct {
    int unknown, remembered, props;
} Coverage;

static void note(Answers *answers, const char *question, int about, double a, double b, double c) {
    answers->lines = sk_reserve(answers->lines, &answers->capacity, answers->count + 1, LINE);
    snprintf(answers->lines[answers->count++], LINE, "%s of %d: %.9g %.9g %.9g", question, about, a,
             b, c);
}

static void note_value(Answers *answers, const char *question, int about, SkType type,
                       SkValue value) {
    if (type == SK_THING) {
        note(answers, question, about, value.thing.id, (double)value.thing.at.x,
             (double)value.thing.at.y);
    } else {
        note(answers, question, about, (double)value.number, 0, 0);
    }
}

// An argument for each parameter, optional ones too. False if the scenario has no ability for one.
static bool fill_call(SkCall *call, const char *parameters, const SkMatch *match, SkThing thing) {
    const SkRulesDef *rules = &match->scenario.rules;
    for (const char *letter = parameters; *letter; letter++) {
        SkValue *argument = &call->arguments[call->argument_count];
        switch (*letter) {
        case SK_THING:
            argument->thing = thing;
            break;
        case SK_NUMBER:
            argument->number = 3;
            break;
        case SK_TAG:
            argument->tag = SK_TAG_ENEMY;
            break;
        case SK_ABILITY:
            if (rules->ability_count == 0) {
                return false;
            }
            argument->tag = rules->abilities[0].tag;
            break;
        default:
            continue;
        }
        call->argument_count++;
    }
    return true;
}

static SkValue read_sense(const SkSense *sense, SkController *controller, const SkCall *call) {
    if (sense->read) {
        return sense->read(controller, call->arguments, sense->data);
    }
    const void *row = (const char *)controller->percept.self + sense->data;
    return sense->result == SK_THING ? (SkValue){.thing = sk_thing_in(row)}
                                     : (SkValue){.number = *(const float *)row};
}

static void ask_senses(Answers *answers, const SkMatch *match, SkController *controller,
                       SkThing thing) {
    const SkVocabulary *words = &match->host.vocabulary;
    for (const SkSense *sense = words->senses; sense < words->senses + words->sense_count;
         sense++) {
        SkCall call = {0};
        if ((*sense->parameters || thing.id == controller->percept.agent) &&
            fill_call(&call, sense->parameters, match, thing)) {
            note_value(answers, sense->name, thing.id, sense->result,
                       read_sense(sense, controller, &call));
        }
    }
    for (size_t row = 0; row < words->member_count; row++) {
        const SkMember *member = &words->members[row];
        note(answers, member->name, thing.id, (double)member->read(controller, thing, member->data),
             0, 0);
    }
}

// Runs an action for a tick, notes what it asks of the body, and undoes that.
static void try_action(Answers *answers, const Play *play, SkController *controller,
                       const SkAction *action, const SkCall *call) {
    const SkStatus status = action->check ? action->check(controller, call) : SK_RUNNING;
    note(answers, action->usage, call->arguments[0].thing.id, status, 0, 0);
    if (status != SK_RUNNING) {
        return;
    }
    const SkAiState before = *controller->ai_state;
    SkRules *rules = play->world->rules;
    sk_order_move(controller, (SkVec2){0, 0}, 0);
    sk_order_look(controller, (SkVec2){0, 0});
    action->act(controller, call);
    const SkBody self = controller->percept.self;
    note(answers, action->name, 0, (double)SK_FIELD(controller->orders, to_target_x),
         (double)SK_FIELD(controller->orders, to_target_y),
         (double)SK_FIELD(controller->orders, overshoot));
    note(answers, action->name, 1, (double)SK_FIELD(self, look_x), (double)SK_FIELD(self, look_y),
         play->world->interaction_count + (rules ? rules->use_count : 0));
    sk_order_move(controller, (SkVec2){0, 0}, 0);
    *controller->ai_state = before;
    play->world->interaction_count = 0;
    if (rules) {
        rules->use_count = 0;
    }
}

static void ask_action(Answers *answers, const Play *play, SkController *controller,
                       const SkAction *action, SkThing thing) {
    _Alignas(8) unsigned char state[MOST_ACTION_STATE] = {0};
    SkCall call = {.state = state};
    assert_true(action->state_size <= sizeof state);
    if (fill_call(&call, action->parameters, play->match, thing)) {
        try_action(answers, play, controller, action, &call);
    }
}

// Each member as the key of a query, as those have SIMD code of their own.
static const SkExpr **compile_queries(SkMatch *match) {
    const SkVocabulary *words = &match->host.vocabulary;
    const SkExpr **queries = SK_NEW(&match->arena, const SkExpr *, words->member_count);
    for (size_t row = 0; row < words->member_count; row++) {
        const char *name = words->members[row].name;
        cJSON *text = cJSON_CreateString(sk_arena_format(
            &match->arena, "sum(it.%s, enemy) + 1000 * count(ally and it.%s > 1)", name, name));
        const SkJson source = sk_json_root(text, "test");
        queries[row] = sk_expr_compile(&source, words, &match->arena, &(SkError){0});
        assert_non_null(queries[row]);
        cJSON_Delete(text);
    }
    return queries;
}

// A plug-in can hand back a thing from an earlier tick, when the other agent was in sight.
static void ask_as_a_plugin(Answers *answers, const Play *play, SkController *controller,
                            int other) {
    const SkThing stale = {play->match->scenario.squads[SK_BLUE].base, other,
                           play->world->slots[other]};
    const SkHost *host = &play->match->host;
    for (size_t row = 0; row < host->vocabulary.member_count; row++) {
        const char *name = host->vocabulary.members[row].name;
        note(answers, name, other, (double)sk_agent_member(controller, stale, name), 0, 0);
    }
    for (size_t row = 0; row < host->action_count; row++) {
        ask_action(answers, play, controller, sk_builtin_action(host->actions[row].name), stale);
    }
}

static Answers ask_everything(const Play *play, int agent, const SkExpr **queries) {
    const SkScenario *scenario = &play->match->scenario;
    const SkVocabulary *words = &play->match->host.vocabulary;
    SkController *controller = &play->game->controllers[agent];
    Answers answers = {0};
    for (int32_t id = SK_POINT - scenario->rules.prop_count; id < scenario->agent_count; id++) {
        const SkThing thing = id == SK_POINT || id == SK_NOTHING
                                  ? sk_point(scenario->squads[SK_BLUE].base)
                                  : words->recall(controller, id);
        note_value(&answers, "recall", id, SK_THING, (SkValue){.thing = thing});
        if (thing.id != SK_NOTHING) {
            ask_senses(&answers, play->match, controller, thing);
            for (size_t row = 0; row < play->match->host.action_count; row++) {
                ask_action(&answers, play, controller, &play->match->host.actions[row], thing);
            }
        }
        if (id >= 0) {
            ask_as_a_plugin(&answers, play, controller, id);
        }
    }
    for (int32_t tag = 0; tag < scenario->tag_count; tag++) {
        SkThing things[SK_MAX_CANDIDATES];
        for (int index = words->candidates(controller, &tag, 1, things); index-- > 0;) {
            note_value(&answers, "candidate", tag, SK_THING, (SkValue){.thing = things[index]});
        }
    }
    for (size_t row = 0; row < words->member_count; row++) {
        note(&answers, words->members[row].name, SK_NOTHING,
             (double)sk_expr_number(queries[row], &controller->thinker.subject), 0, 0);
    }
    SkDecision decision = {0};
    controller->thinker.tick = play->world->progress->tick;
    sk_brain_decide(controller->brain, &controller->thinker, &decision);
    note(&answers, "decision", decision.node, decision.action, decision.previous,
         decision.call.argument_count);
    for (int index = 0; decision.action != SK_NO_ACTION && index < decision.call.argument_count;
         index++) {
        // A thing's x lies where a number does.
        note(&answers, "argument", index, (double)decision.call.arguments[index].number, 0, 0);
    }
    return answers;
}

// A random point on the floor that the agent doesn't see, or else `fallback`.
static SkVec2 unseen_point(const SkPercept *percept, SkVec2 fallback, SkPcg *rng) {
    const SkGrid *floor = &sk_terrain(percept)->floor;
    for (int draws = 0; draws < 100; draws++) {
        const int x = (int)sk_pcg_below(rng, (uint32_t)floor->width);
        const int y = (int)sk_pcg_below(rng, (uint32_t)floor->height);
        const SkVec2 at = {(float)x + 0.5f, (float)y + 0.5f};
        if (sk_grid_open(floor, x, y) && !sk_sees_point(percept, at)) {
            return at;
        }
    }
    return fallback;
}

// What nobody can perceive of another agent, even in plain sight.
static void scramble_private_state(SkWorld *world, int agent, SkPcg *rng) {
    const SkBody body = sk_body(world, agent);
    SK_FIELD(body, aid_ready) += 1 + (int32_t)sk_pcg_below(rng, 50);
    SK_FIELD(body, under_fire) = 1 - SK_FIELD(body, under_fire);
    SK_FIELD(body, knows[SK_ENEMIES].count) += 1;
    world->lives[agent].damage_taken += 1;
    memset(sk_memory(world, agent, SK_ENEMIES), 0, sizeof(SkMemory));
}

static void scramble_body(const SkPercept *percept, SkBody body, SkPcg *rng) {
    const SkVec2 at = unseen_point(percept, sk_position(body), rng);
#define SCRAMBLE(name) SK_NOW(body, name) = 0.1f + sk_pcg_unit(rng);
    SK_VISIBLE_FIELDS(SCRAMBLE)
#undef SCRAMBLE
    SK_NOW(body, x) = at.x;
    SK_NOW(body, y) = at.y;
    SK_FIELD(body, cell_x) = sk_cell_of(percept, at).x;
    SK_FIELD(body, cell_y) = sk_cell_of(percept, at).y;
    SK_FIELD(body, carrying) += 1;
    SK_FIELD(body, weapon_ready) += 1 + (int32_t)sk_pcg_below(rng, 50);
    // As a boost does.
    SK_STAT(body, damage) *= 2;
    SK_STAT(body, speed) *= 2;
}

static void scramble_props(SkWorld *world, const SkPercept *percept, SkPcg *rng,
                           Coverage *coverage) {
    for (int prop = 0; prop < sk_scenario(percept)->rules.prop_count; prop++) {
        SkProp *state = &world->rules->props[prop];
        if (sk_prop_def(percept, prop)->hidden && !sk_is_place(world, prop) &&
            !sk_sees_point(percept, state->at)) {
            state->at = unseen_point(percept, state->at, rng);
            state->amount += 1;
            state->present = (int32_t)sk_pcg_below(rng, 2);
            coverage->props++;
        }
    }
}

static void scramble_secrets(const Play *play, int agent, SkPcg *rng, Coverage *coverage) {
    SkController *controller = &play->game->controllers[agent];
    for (int other = 0; other < play->match->scenario.agent_count; other++) {
        const SkThing known = play->match->host.vocabulary.recall(controller, other);
        play->world->lives[other].aim = sk_pcg_seed(sk_pcg_next(rng), 1); // future luck
        play->world->lives[other].survives_lethal_hit ^= true;
        if (other != agent) {
            scramble_private_state(play->world, other, rng);
        }
        if (known.id == SK_NOTHING || !sk_is_current(known)) {
            scramble_body(&controller->percept, play_body(play, other), rng);
            ++*(known.id == SK_NOTHING ? &coverage->unknown : &coverage->remembered);
        }
    }
    scramble_props(play->world, &controller->percept, rng, coverage);
}

static void check_game(Play play, Coverage *coverage) {
    SkPcg rng = sk_pcg_seed(13, 1);
    const SkExpr **queries = compile_queries(play.match);
    void *snapshot = sk_alloc(sk_game_snapshot_size(play.game), 1);
    for (int tick = 0; tick < TICKS && sk_game_step(play.game); tick++) {
        const uint32_t living = (uint32_t)play.world->progress->living_count;
        if (tick % TICKS_BETWEEN_TRIALS || living == 0) {
            continue;
        }
        const int agent = play.world->living[sk_pcg_below(&rng, living)];
        sk_game_snapshot(play.game, snapshot);
        sk_game_restore(play.game, snapshot);
        const Answers before = ask_everything(&play, agent, queries);
        sk_game_restore(play.game, snapshot);
        scramble_secrets(&play, agent, &rng, coverage);
        const Answers after = ask_everything(&play, agent, queries);
        for (size_t line = 0; line < before.count && line < after.count; line++) {
            assert_string_equal(after.lines[line], before.lines[line]);
        }
        assert_int_equal(after.count, before.count);
        sk_game_restore(play.game, snapshot);
        free(before.lines);
        free(after.lines);
    }
    free(snapshot);
    play_close(&play);
}

static void secrets_change_nothing_in_shipped_scenarios(void **state) {
    (void)state;
    static const char *const GAMES[][3] = {{"arena", "bt", "utility"},
                                           {"warren", "goap", "fsm"},
                                           {"flags", "rules", "decider"},
                                           {"wilds", "fuzzy", "decision_tree"},
                                           {"mining"},
                                           {"siege"},
                                           {"burglary"},
                                           {"lair"},
                                           {"rations"},
                                           {"farm"}};
    Coverage coverage = {0};
    for (size_t game = 0; game < SK_COUNT(GAMES); game++) {
        check_game(play_shipped(GAMES[game][0], GAMES[game][1], GAMES[game][2], false), &coverage);
    }
    assert_true(coverage.unknown > 100);
    assert_true(coverage.remembered > 100);
}

static void hidden_props_stay_hidden(void **state) {
    (void)state;
    Coverage coverage = {0};
    check_game(scene("'props': [{'name': 'cache', 'at': [15, 2.5], 'hidden': true}]," RED_DOES(
                   "wander") "," BLUE_DOES("wander")),
               &coverage);
    assert_true(coverage.props > 10);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(secrets_change_nothing_in_shipped_scenarios),
        cmocka_unit_test(hidden_props_stay_hidden)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
