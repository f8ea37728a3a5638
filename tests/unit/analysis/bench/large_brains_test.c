// The generated large brains, optimised, against their plain evaluation: with a vocabulary that has
// no batches and folds no tags, and with a tracer, which takes no fast path.
#include "analysis/bench/large_brains.h"
#include "game/senses/rule_senses.h"
#include "game/senses/senses.h"
#include "game/senses/tactical_senses.h"
#include "tests/unit/support/playing.h"

#include <stdlib.h>
#include <string.h>

static const char *const METHODS[] = {"bt",      "rules", "decision_tree", "fsm",
                                      "utility", "fuzzy", "goap",          "decider"};

// A brain that decides for every agent of a game without acting.
typedef struct {
    const SkBrain *brain;
    unsigned char *states;
    const SkTracer *tracer;
} Shadow;

static void ignore_step(void *context, const SkTraceStep *step) {
    (void)context, (void)step;
}

static Shadow make_shadow(const char *text, const SkHost *host, int agents, SkArena *arena) {
    const SkBrainText texts[] = {{"large", text}, {"advance", "{\"do\": \"explore\"}"}};
    SkError error = {0};
    const SkBrain *brain = sk_brain_parse(texts, SK_COUNT(texts), host, arena, &error);
    assert_string_equal(error.text, "");
    return (Shadow){brain, sk_arena_alloc(arena, (size_t)agents, sk_brain_state_size(brain)), NULL};
}

static SkDecision decide(const Shadow *shadow, const Play *play, int agent) {
    const SkThinker thinker = {play->game->controllers[agent].thinker.subject,
                               shadow->states + (size_t)agent * sk_brain_state_size(shadow->brain),
                               play->world->progress->tick, shadow->tracer};
    SkDecision decision;
    sk_brain_decide(shadow->brain, &thinker, &decision);
    return decision;
}

// Returns how many decisions changed the action.
static int compare_over_a_game(const char *scenario, const char *method, uint64_t seed) {
    Play play = play_shipped(scenario, "bt", "bt", false);
    const SkScenario *def = &play.match->scenario;
    SkArena arena = {0};
    SkHost host = play.match->host;
    host.vocabulary = sk_squad_vocabulary(def);
    sk_add_tactical_senses(&host.vocabulary, &arena);
    sk_add_rule_senses(&host.vocabulary, def, &arena);
    char *text = large_brain_text(method, seed);
    const Shadow optimised = make_shadow(text, &play.match->host, def->agent_count, &arena);
    Shadow plain = make_shadow(text, &host, def->agent_count, &arena);
    plain.tracer = &(SkTracer){NULL, ignore_step};
    int changes = 0;
    for (int tick = 0; tick < 600 && sk_game_step(play.game); tick++) {
        const int agent = play.world->living[tick / 20 % play.world->progress->living_count];
        const SkDecision quick = decide(&optimised, &play, agent);
        const SkDecision slow = decide(&plain, &play, agent);
        assert_int_equal(quick.node, slow.node);
        assert_int_equal(quick.previous, slow.previous);
        if (slow.call.argument_count > 0) {
            assert_memory_equal(quick.call.arguments, slow.call.arguments, sizeof(SkThing));
        }
        changes += slow.previous != SK_CONTINUED;
    }
    assert_memory_equal(optimised.states, plain.states,
                        (size_t)def->agent_count * sk_brain_state_size(plain.brain));
    free(text);
    sk_arena_free(&arena);
    play_close(&play);
    return changes;
}

static void optimising_changes_no_decision(void **state) {
    (void)state;
    static const char *const scenarios[] = {"arena", "quarry", "battle"};
    for (size_t method = 0; method < SK_COUNT(METHODS); method++) {
        int changes = 0;
        for (size_t i = 0; i < SK_COUNT(scenarios); i++) {
            changes += compare_over_a_game(scenarios[i], METHODS[method], 10 * method + i);
        }
        assert_true(changes > 60);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(optimising_changes_no_decision)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
