#include "game/extensions/programs/program_host.h"

#include "ai/brain/compile/builder.h"
#include "game/extensions/extensions.h"
#include "game/extensions/programs/child_process.h"
#include "game/extensions/programs/messages.h"
#include "game/loop/game_internal.h"
#include "sim/base/c_locale.h"

#include <inttypes.h>
#include <stdlib.h>
#include <strings.h>

enum {
    MOST_QUOTED = 60 // bytes of a bad answer
};

static void build(SkBuilder *builder, SkNode *node, const SkJson *source) {
    if (node->id != 0 || !sk_json_get(source, "occasion").node) {
        sk_build_error(builder, source,
                       "an outside program can't be part of a brain; name it in a lineup");
    }
    builder->compiler.needs |= SK_NEEDS_ALLIES;
}

static SkStatus tick(__attribute__((unused)) const SkNode *node, SkRun *run) {
    ((SkActor *)run->frame.subject.host)->asks_program = true;
    return SK_RUNNING;
}

static const SkKey KEYS[] = {
    {"occasion", SK_KEY_TEXT, "NAME@VERSION, or else differs from run to run", NULL}, {0}};

const SkMethod SK_PROGRAM = {"program", "an outside program, named by --agent", KEYS,
                             .build = build, .tick = tick};

const char *sk_program_name(const SkBrain *brain) {
    return strcmp(sk_brain_method(brain), SK_PROGRAM.name) == 0 ? sk_brain_node_name(brain, 0)
                                                                : NULL;
}

// One program on one side.
typedef struct {
    const char *name, *command;
    SkSquad squad;
    SkChild child;
    SkWishes wishes;
    bool forfeited;
    bool consulted; // in this game
} Commander;

struct SkDirector {
    SkGame *game;
    const SkExtensionsDef *def;
    SkChildLimits limits;
    Commander *commanders;
    int commander_count;
    const char **programs; // by brain; NULL for those of other kinds
    SkOrder *orders;       // by agent
    SkOrderWords words;
    const char *const *introductions;
    int32_t *commanded; // by one commander, in this tick
    SkError failure;
};

SkDirector *sk_director_create(SkGame *game) {
    const SkMatch *match = game->match;
    const SkNames *commands = &match->extensions->commands;
    SkArena *arena = &game->arena;
    SkDirector *director = SK_NEW(arena, SkDirector, 1);
    director->game = game;
    director->def = &match->extensions->def;
    director->limits = (SkChildLimits){director->def->timeout_ms, director->def->interrupted};
    director->commander_count = 2 * commands->count;
    director->commanders = SK_NEW(arena, Commander, director->commander_count);
    for (int i = 0; i < director->commander_count; i++) {
        const SkNamed *program = &commands->items[i / 2];
        director->commanders[i] =
            (Commander){program->name, program->value, .squad = i % 2 ? SK_BLUE : SK_RED};
    }
    director->programs = SK_NEW(arena, const char *, match->brain_count);
    for (int i = 0; i < match->brain_count; i++) {
        director->programs[i] = sk_program_name(match->brains[i].brain);
    }
    director->orders = SK_NEW(arena, SkOrder, match->scenario.agent_count);
    director->commanded = SK_NEW(arena, int32_t, match->scenario.agent_count);
    director->words = sk_order_words(match, arena);
    director->introductions = sk_introductions(&match->scenario, arena);
    return director;
}

void sk_director_reset(SkDirector *director) {
    for (int agent = 0; agent < director->game->match->scenario.agent_count; agent++) {
        sk_order_clear(&director->orders[agent]);
    }
    for (int i = 0; i < director->commander_count; i++) {
        director->commanders[i].forfeited = director->commanders[i].consulted = false;
    }
    director->game->forfeited = false;
}

void sk_director_destroy(SkDirector *director) {
    if (director) {
        sk_director_reset(director);
        for (int i = 0; i < director->commander_count; i++) {
            sk_child_stop(&director->commanders[i].child, true);
        }
    }
}

const SkError *sk_game_failure(const SkGame *game) {
    return game->director && game->director->failure.count ? &game->director->failure : NULL;
}

bool sk_forfeited(const SkGameResult *result, SkSquad squad) {
    return strcmp(result->reason, "forfeit") == 0 &&
           result->winner != (squad == SK_RED ? SK_RED_WINS : SK_BLUE_WINS);
}

// Whether the line names another game than the message does.
static bool is_late(const void *message, const char *line) {
    const cJSON *asked = cJSON_GetObjectItem(message, "game");
    cJSON *reply = asked && strcasestr(line, "\"game\"") ? sk_json_try_parse(line) : NULL;
    const cJSON *named = cJSON_GetObjectItem(reply, "game");
    const bool late = cJSON_IsNumber(named) && !cJSON_Compare(named, asked, true);
    cJSON_Delete(reply);
    return late;
}

// The answer, an object with no keys but these; NULL on errors. Release with cJSON_Delete().
static cJSON *exchange(Commander *commander, const cJSON *message, const char *const *keys,
                       SkError *error) {
    char *line = sk_cjson_print(message);
    const char *answer = sk_child_ask(&commander->child, line, is_late, message, error);
    free(line);
    if (!answer) {
        return NULL;
    }
    const size_t length = strcspn(answer, "\r\n");
    char *what =
        sk_format("answered `%.*s`", length < MOST_QUOTED ? (int)length : MOST_QUOTED, answer);
    cJSON *reply = sk_json_parse(answer, what, error);
    const SkJson root = sk_json_root(reply, what);
    if (reply && !sk_json_keys(&root, keys, error)) {
        cJSON_Delete(reply);
        reply = NULL;
    }
    free(what);
    return reply;
}

static bool greet(const SkDirector *director, Commander *commander, SkError *error) {
    if (!sk_child_start(&commander->child, commander->command, director->limits, error)) {
        return false;
    }
    cJSON *hello = sk_hello_message(director->game->match, commander->squad);
    cJSON *reply =
        exchange(commander, hello, (const char *[]){"text", "menu", "note", NULL}, error);
    const SkJson root = sk_json_root(reply, "its answer to hello");
    const SkJson text = sk_json_get(&root, "text"), menu = sk_json_get(&root, "menu");
    commander->wishes = (SkWishes){0};
    const bool ok = reply && sk_json_bool(&text, &commander->wishes.text, error) &&
                    sk_json_bool(&menu, &commander->wishes.menu, error);
    cJSON_Delete(reply);
    cJSON_Delete(hello);
    return ok;
}

// `told` is the agent's part of the message.
static bool take_order(SkDirector *director, int32_t agent, const cJSON *told, const SkJson *at,
                       SkError *error) {
    const cJSON *menu = cJSON_GetObjectItem(told, "menu");
    const char *text = NULL;
    int choice = 0;
    if (menu && cJSON_IsNumber(at->node)) {
        if (sk_json_int(at, 0, cJSON_GetArraySize(menu) - 1, &choice, error)) {
            text = cJSON_GetArrayItem(menu, choice)->valuestring;
        }
    } else {
        sk_json_string(at, &text, error);
    }
    return text && sk_order_give(&director->orders[agent], &director->words, at->key, text, error);
}

static int by_number(const void *a, const void *b) {
    return *(const int32_t *)a - *(const int32_t *)b;
}

static bool take_orders(SkDirector *director, int count, const cJSON *message, const cJSON *reply,
                        SkError *error) {
    const SkJson root = sk_json_root(reply, "its answer"), orders = sk_json_get(&root, "orders");
    const cJSON *told = cJSON_GetObjectItem(message, "agents");
    bool ok = sk_json_present(&orders, error) && sk_json_object(&orders, error);
    for (SkJson order = sk_json_first(&orders); ok && order.node; order = sk_json_next(&order)) {
        const int32_t agent = sk_names_find(&director->words.agents, order.key);
        const int32_t *place =
            bsearch(&agent, director->commanded, (size_t)count, sizeof agent, by_number);
        if (place) {
            ok = take_order(director, agent,
                            cJSON_GetArrayItem(told, (int)(place - director->commanded)), &order,
                            error);
        } else if (agent < 0 || sk_alive(sk_body(director->game->world, agent))) {
            ok = sk_json_reject(&order, error, "this is none of the agents in the message");
        }
    }
    return ok;
}

static void forfeit(SkDirector *director, Commander *commander, const char *cause) {
    const SkGame *game = director->game;
    commander->forfeited = true;
    sk_child_stop(&commander->child, false);
    if (sk_child_interrupted(&director->limits)) {
        sk_fail(&director->failure, "--agent %s: interrupted", commander->name);
    } else if (director->def->forfeited) {
        char *why = sk_format("%s (%s) forfeits game number %" PRIu64 " at tick %d: %s",
                              commander->name, sk_squad_name(commander->squad), game->head->number,
                              game->world->progress->tick, cause);
        director->def->forfeited(director->def->context, why);
        free(why);
    }
}

static void consult(SkDirector *director, Commander *commander, int count) {
    SkError error = {0};
    // What a process does after one game is no fault in the next: a new one takes its place.
    if (!commander->consulted && commander->child.pid &&
        !sk_child_catch_up(&commander->child, '{')) {
        sk_child_stop(&commander->child, false);
    }
    commander->consulted = true;
    if (!commander->child.pid && !greet(director, commander, &error)) {
        sk_child_stop(&commander->child, false);
        commander->forfeited = true;
        sk_fail(&director->failure,
                "--agent %s: `%s` never started, so nothing is scored:", commander->name,
                commander->command);
        sk_error_append(&director->failure, &error);
        return;
    }
    qsort(director->commanded, (size_t)count, sizeof(int32_t), by_number);
    cJSON *message = sk_decide_message(director->game, director->commanded, count, director->orders,
                                       director->introductions, commander->wishes);
    cJSON *reply =
        exchange(commander, message, (const char *[]){"orders", "game", "note", NULL}, &error);
    if (!reply || !take_orders(director, count, message, reply, &error)) {
        forfeit(director, commander, error.text);
    }
    cJSON_Delete(reply);
    cJSON_Delete(message);
}

static void command(SkDirector *director, Commander *commander, const int32_t *agents, int count) {
    SkActor *actors = director->game->steered.actors;
    int commanded = 0;
    bool asked = false;
    for (const int32_t *agent = agents; agent < agents + count; agent++) {
        SkActor *actor = &actors[*agent];
        const char *program = director->programs[actor->mind->brain];
        if (program && actor->percept.squad == commander->squad &&
            strcasecmp(program, commander->name) == 0) {
            director->commanded[commanded++] = *agent;
            asked |= actor->asks_program;
            actor->asks_program = false;
            actor->mind->pacing.place = 0; // they think together, in one message
        }
    }
    if (asked && director->failure.count == 0) {
        consult(director, commander, commanded);
    }
    for (int i = 0; i < commanded; i++) {
        SkActor *actor = &actors[director->commanded[i]];
        if (actor->decision.node != SK_BLUNDER_NODE &&
            sk_order_obey(&director->orders[director->commanded[i]], actor)) {
            actor->mind->pacing.events |= SK_ON_ACTION_ENDED;
        }
    }
}

void sk_direct(SkDirector *director, const int32_t *agents, int count) {
    for (int i = 0; i < director->commander_count; i++) {
        command(director, &director->commanders[i], agents, count);
    }
}

static void announce_end(SkDirector *director) {
    cJSON *message = sk_end_message(director->game);
    char *line = sk_cjson_print(message);
    for (int i = 0; i < director->commander_count; i++) {
        SkChild *child = &director->commanders[i].child;
        if (child->pid && !sk_child_tell(child, line, &(SkError){0})) {
            sk_child_stop(child, false);
        }
    }
    free(line);
    cJSON_Delete(message);
}

bool sk_director_judge(SkDirector *director, bool goes_on) {
    SkGame *game = director->game;
    bool red = false, blue = false;
    for (int i = 0; i < director->commander_count; i++) {
        *(director->commanders[i].squad == SK_RED ? &red : &blue) |=
            director->commanders[i].forfeited;
    }
    if (red || blue) {
        game->forfeited = true;
        game->world->progress->winner = red && blue ? SK_DRAW : red ? SK_BLUE_WINS : SK_RED_WINS;
    } else if (goes_on) {
        return true;
    }
    announce_end(director);
    return false;
}
