// Small scenes on an open field of 30 by 5 metres, for tests of the rules.
#pragma once

#include "sim/rules/rules.h"
#include "tests/unit/support/near.h"
#include "tests/unit/support/playing.h"

// The text of a squad at `x`, with one brain. `agents` is the inside of a list, `more` ends with a
// comma or is empty.
#define SQUAD(name, x, brain, agents, more)                                                        \
    "'" name "': {" more "'base': [" #x ", 2.5], 'ai': <<" brain ">>, 'agents': [" agents "]}"
#define DO(action) "{'do': '" action "'}"
#define SOLDIER_AT(x, more) "{" more "'type': 'soldier', 'at': [" #x ", 2.5]}"
// One soldier at its base, who does one action.
#define RED_DOES(action) SQUAD("red", 2.5, DO(action), SOLDIER_AT(2.5, ""), "")
#define BLUE_DOES(action) SQUAD("blue", 27.5, DO(action), SOLDIER_AT(27.5, ""), "")

// Soldiers have 100 health, deal 10 a second, never miss and see all round.
static inline Play scene(const char *keys) {
    return play_text("{'map': [" OPEN_ROWS "], 'time_limit': 60, 'types': {'soldier': {"
                     "'accuracy': 1, 'max_health': 100, 'damage': 10, 'cooldown': 1, 'speed': 3,"
                     "'range': 8, 'view_angle': 360, 'view_distance': 12, 'radius': 0.4}}, %s}",
                     keys);
}

static inline float health_of(const Play *play, int agent) {
    return SK_NOW(play_body(play, agent), health);
}

static inline float x_of(const Play *play, int agent) {
    return SK_NOW(play_body(play, agent), x);
}

// The value of an expression for an agent, now.
static inline float ask(Play *play, int agent, const char *expression) {
    SkError error = {0};
    cJSON *text = cJSON_CreateString(expression);
    const SkJson source = sk_json_root(text, "test");
    const SkExpr *compiled =
        sk_expr_compile(&source, &play->match->host.vocabulary, &play->match->arena, &error);
    cJSON_Delete(text);
    assert_string_equal(error.text, "");
    return sk_expr_number(compiled, &play->game->controllers[agent].thinker.subject);
}

#define assert_asks(play, agent, expression, value)                                                \
    assert_near(ask(play, agent, expression), value, 1e-4f)
