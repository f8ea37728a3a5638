// Runs outside programs as players: starts them, asks for orders, and handles forfeits.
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
    if (sk_add_keyed_child(builder, source, "brain")) {
        uint32_t *offset = SK_KEEP(builder, uint32_t, 1);
        *offset = sk_reserve_persistent_state(builder, sizeof(bool));
        node->settings = offset;
    }
}

// Whether the node's child has the agent. It is in the brain's state, for a node that has a child.
static bool *child_is_in_charge(const SkNode *node, void *state) {
    return (bool *)state + *(const uint32_t *)node->settings;
}

static SkStatus tick(const SkNode *node, SkRun *run) {
    ((SkController *)run->frame.subject.host)->asks_program = true;
    if (node->child_count > 0 && *child_is_in_charge(node, run->frame.memory)) {
        sk_try(node->children[0], run);
    } else if (node->child_count > 0) {
        sk_halt(node->children[0], run);
    }
    return SK_RUNNING;
}

static const SkKey KEYS[] = {
    {"occasion", SK_KEY_TEXT, "NAME@VERSION, or else differs from run to run", NULL},
    {"brain", SK_KEY_NODE, "plays the agents that the program hands back", NULL},
    {0}};

const SkMethod SK_PROGRAM = {"program", "an outside program, named by --agent", KEYS,
                             .build = build, .tick = tick};

const char *sk_program_name(const SkBrain *brain) {
    return strcmp(sk_brain_method(brain), SK_PROGRAM.name) == 0 ? sk_brain_node_name(brain, 0)
                                                                : NULL;
}

cJSON *sk_program_with_brain(const SkJson *source, const SkJson *with) {
    const SkJson method = sk_json_get(source, "method"),
                 brain = with ? sk_json_get(with, "brain") : (SkJson){0};
    const char *name = cJSON_GetStringValue(method.node);
    if (!name || strcmp(name, SK_PROGRAM.name) != 0 || !brain.node) {
        return NULL;
    }
    cJSON *document = sk_allocated(cJSON_Duplicate(source->node, true));
    cJSON *use = cJSON_AddObjectToObject(document, "brain");
    cJSON *settings = sk_allocated(cJSON_Duplicate(with->node, true));
    cJSON_AddItemToObject(use, "use", cJSON_DetachItemFromObject(settings, "brain"));
    cJSON_AddItemToObject(use, "with", settings);
    return document;
}

// One program on one side.
typedef struct {
    const char *name, *command;
    SkSquad squad;
    SkChild child;
    SkMessageOptions options;
    bool forfeited;
    bool was_asked; // in this game
} SquadProgram;

struct SkProgramHost {
    SkGame *game;
    const SkExtensionsDef *def;
    SkChildLimits limits;
    SquadProgram *squad_programs;
    int squad_program_count;
    const char **programs;  // by brain; NULL for those of other kinds
    SkProgramOrder *orders; // by agent
    SkOrderLanguage language;
    const char *const *json_prefixes;
    int32_t *commanded; // by one program, in this tick
    SkError failure;
};

SkProgramHost *sk_program_host_create(SkGame *game) {
    const SkMatch *match = game->match;
    const SkNames *commands = &match->extensions->commands;
    SkArena *arena = &game->arena;
    SkProgramHost *program_host = SK_NEW(arena, SkProgramHost, 1);
    program_host->game = game;
    program_host->def = &match->extensions->def;
    program_host->limits =
        (SkChildLimits){program_host->def->timeout_ms, program_host->def->interrupted};
    program_host->squad_program_count = 2 * commands->count;
    program_host->squad_programs = SK_NEW(arena, SquadProgram, program_host->squad_program_count);
    for (int i = 0; i < program_host->squad_program_count; i++) {
        const SkNamed *program = &commands->items[i / 2];
        program_host->squad_programs[i] =
            (SquadProgram){program->name, program->value, .squad = i % 2 ? SK_BLUE : SK_RED};
    }
    program_host->programs = SK_NEW(arena, const char *, match->brain_count);
    for (int i = 0; i < match->brain_count; i++) {
        program_host->programs[i] = sk_program_name(match->brains[i].brain);
    }
    program_host->orders = SK_NEW(arena, SkProgramOrder, match->scenario.agent_count);
    program_host->commanded = SK_NEW(arena, int32_t, match->scenario.agent_count);
    program_host->language = sk_order_language(match, arena);
    program_host->json_prefixes = sk_agent_json_prefixes(&match->scenario, arena);
    return program_host;
}

void sk_program_host_reset(SkProgramHost *program_host) {
    for (int agent = 0; agent < program_host->game->match->scenario.agent_count; agent++) {
        sk_order_clear(&program_host->orders[agent]);
    }
    for (int i = 0; i < program_host->squad_program_count; i++) {
        program_host->squad_programs[i].forfeited = program_host->squad_programs[i].was_asked =
            false;
    }
    program_host->game->forfeited = false;
}

void sk_program_host_destroy(SkProgramHost *program_host) {
    if (program_host) {
        sk_program_host_reset(program_host);
        for (int i = 0; i < program_host->squad_program_count; i++) {
            sk_child_stop(&program_host->squad_programs[i].child, true);
            sk_asked_expressions_clear(&program_host->squad_programs[i].options.expressions);
        }
    }
}

const SkError *sk_game_failure(const SkGame *game) {
    return game->program_host && game->program_host->failure.count ? &game->program_host->failure
                                                                   : NULL;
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
static cJSON *exchange(SquadProgram *squad_program, const cJSON *message, const char *const *keys,
                       SkError *error) {
    char *line = sk_cjson_print(message);
    const char *answer = sk_child_ask(&squad_program->child, line, is_late, message, error);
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

static bool handshake(const SkProgramHost *program_host, SquadProgram *squad_program,
                      SkError *error) {
    if (!sk_child_start(&squad_program->child, squad_program->command, program_host->limits,
                        error)) {
        return false;
    }
    cJSON *hello = sk_hello_message(program_host->game->match, squad_program->squad);
    cJSON *reply = exchange(squad_program, hello,
                            (const char *[]){"text", "menu", "expressions", "note", NULL}, error);
    const SkJson root = sk_json_root(reply, "its answer to hello");
    const SkJson text = sk_json_get(&root, "text"), menu = sk_json_get(&root, "menu");
    const SkJson expressions = sk_json_get(&root, "expressions");
    squad_program->options.text = squad_program->options.menu = false;
    const bool ok = reply && sk_json_bool(&text, &squad_program->options.text, error) &&
                    sk_json_bool(&menu, &squad_program->options.menu, error) &&
                    sk_asked_expressions_read(&squad_program->options.expressions, &expressions,
                                              &program_host->language, error);
    cJSON_Delete(reply);
    cJSON_Delete(hello);
    return ok;
}

static bool hand_back(SkProgramHost *program_host, int32_t agent, const SkJson *at,
                      SkError *error) {
    const SkBrain *brain = program_host->game->controllers[agent].brain;
    if (brain->root->child_count == 0) {
        return sk_json_reject(
            at, error, "it has no brain to go back to; name one in the lineup, as in %s(brain=bt)",
            sk_program_name(brain));
    }
    sk_order_hand_back(&program_host->orders[agent]);
    return true;
}

// `agent_message` is the agent's part of the message.
static bool take_order(SkProgramHost *program_host, int32_t agent, const cJSON *agent_message,
                       const SkJson *at, SkError *error) {
    const cJSON *menu = cJSON_GetObjectItem(agent_message, "menu");
    const char *text = NULL;
    int choice = 0;
    if (menu && cJSON_IsNumber(at->node)) {
        if (sk_json_int(at, 0, cJSON_GetArraySize(menu) - 1, &choice, error)) {
            text = cJSON_GetArrayItem(menu, choice)->valuestring;
        }
    } else {
        sk_json_string(at, &text, error);
    }
    if (text && strcasecmp(text, SK_HAND_BACK) == 0) {
        return hand_back(program_host, agent, at, error);
    }
    return text && sk_order_give(&program_host->orders[agent], &program_host->language, at->key,
                                 text, error);
}

static int by_number(const void *a, const void *b) {
    return *(const int32_t *)a - *(const int32_t *)b;
}

static bool take_orders(SkProgramHost *program_host, int count, const cJSON *message,
                        const cJSON *reply, SkError *error) {
    const SkJson root = sk_json_root(reply, "its answer"), orders = sk_json_get(&root, "orders");
    const cJSON *agent_message = cJSON_GetObjectItem(message, "agents");
    bool ok = sk_json_present(&orders, error) && sk_json_object(&orders, error);
    for (SkJson order = sk_json_first(&orders); ok && order.node; order = sk_json_next(&order)) {
        const int32_t agent = sk_names_find(&program_host->language.agents, order.key);
        const int32_t *place =
            bsearch(&agent, program_host->commanded, (size_t)count, sizeof agent, by_number);
        if (place) {
            ok = take_order(
                program_host, agent,
                cJSON_GetArrayItem(agent_message, (int)(place - program_host->commanded)), &order,
                error);
        } else if (agent < 0 || sk_alive(sk_body(program_host->game->world, agent))) {
            ok = sk_json_reject(&order, error, "this is none of the agents in the message");
        }
    }
    return ok;
}

static void forfeit(SkProgramHost *program_host, SquadProgram *squad_program, const char *cause) {
    const SkGame *game = program_host->game;
    squad_program->forfeited = true;
    sk_child_stop(&squad_program->child, false);
    if (sk_child_interrupted(&program_host->limits)) {
        sk_fail(&program_host->failure, "--agent %s: interrupted", squad_program->name);
    } else if (program_host->def->forfeited) {
        char *why = sk_format("%s (%s) forfeits game number %" PRIu64 " at tick %d: %s",
                              squad_program->name, sk_squad_name(squad_program->squad),
                              game->head->number, game->world->progress->tick, cause);
        program_host->def->forfeited(program_host->def->context, why);
        free(why);
    }
}

static void request_orders(SkProgramHost *program_host, SquadProgram *squad_program, int count) {
    SkError error = {0};
    // What a process does after one game is no fault in the next: a new one takes its place.
    if (!squad_program->was_asked && squad_program->child.pid &&
        !sk_child_catch_up(&squad_program->child, '{')) {
        sk_child_stop(&squad_program->child, false);
    }
    squad_program->was_asked = true;
    if (!squad_program->child.pid && !handshake(program_host, squad_program, &error)) {
        sk_child_stop(&squad_program->child, false);
        squad_program->forfeited = true;
        sk_fail(&program_host->failure,
                "--agent %s: `%s` never started, so nothing is scored:", squad_program->name,
                squad_program->command);
        sk_error_append(&program_host->failure, &error);
        return;
    }
    qsort(program_host->commanded, (size_t)count, sizeof(int32_t), by_number);
    cJSON *message =
        sk_decide_message(program_host->game, program_host->commanded, count, program_host->orders,
                          program_host->json_prefixes, &squad_program->options);
    cJSON *reply =
        exchange(squad_program, message, (const char *[]){"orders", "game", "note", NULL}, &error);
    if (!reply || !take_orders(program_host, count, message, reply, &error)) {
        forfeit(program_host, squad_program, error.text);
    }
    cJSON_Delete(reply);
    cJSON_Delete(message);
}

// When the agent changes hands, decides anew, so that its brain starts or is halted in this tick.
static void change_hands(SkController *controller, bool handed_back) {
    const SkNode *root = controller->brain->root;
    bool *in_charge =
        root->child_count > 0 ? child_is_in_charge(root, controller->thinker.state) : NULL;
    if (in_charge && *in_charge != handed_back) {
        *in_charge = handed_back;
        sk_brain_step(controller->brain, &controller->thinker, SK_THINK, &controller->decision);
        controller->asks_program = false;
    }
}

static void command(SkProgramHost *program_host, SquadProgram *squad_program, const int32_t *agents,
                    int count) {
    SkController *controllers = program_host->game->controllers;
    int commanded = 0;
    bool asked = false;
    for (const int32_t *agent = agents; agent < agents + count; agent++) {
        SkController *controller = &controllers[*agent];
        const char *program = program_host->programs[controller->ai_state->brain];
        if (program && controller->percept.squad == squad_program->squad &&
            strcasecmp(program, squad_program->name) == 0) {
            program_host->commanded[commanded++] = *agent;
            asked |= controller->asks_program;
            controller->asks_program = false;
            controller->ai_state->pacing.stagger = 0; // they think together, in one message
        }
    }
    if (asked && program_host->failure.count == 0) {
        request_orders(program_host, squad_program, commanded);
    }
    for (int i = 0; i < commanded; i++) {
        SkController *controller = &controllers[program_host->commanded[i]];
        SkProgramOrder *order = &program_host->orders[program_host->commanded[i]];
        if (controller->decision.node == SK_BLUNDER_NODE) {
            continue;
        }
        change_hands(controller, order->handed_back);
        if (sk_order_run(order, controller)) {
            controller->ai_state->pacing.events |= SK_ON_ACTION_ENDED;
        }
    }
}

void sk_ask_programs(SkProgramHost *program_host, const int32_t *agents, int count) {
    for (int i = 0; i < program_host->squad_program_count; i++) {
        command(program_host, &program_host->squad_programs[i], agents, count);
    }
}

static void announce_end(const SkGame *game, SquadProgram *squad_program) {
    cJSON *message = sk_end_message(game, squad_program->squad);
    char *line = sk_cjson_print(message);
    if (!sk_child_send(&squad_program->child, line, &(SkError){0})) {
        sk_child_stop(&squad_program->child, false);
    }
    free(line);
    cJSON_Delete(message);
}

bool sk_program_host_judge(SkProgramHost *program_host, bool goes_on) {
    SkGame *game = program_host->game;
    bool red = false, blue = false;
    for (int i = 0; i < program_host->squad_program_count; i++) {
        *(program_host->squad_programs[i].squad == SK_RED ? &red : &blue) |=
            program_host->squad_programs[i].forfeited;
    }
    if (red || blue) {
        game->forfeited = true;
        game->world->progress->winner = red && blue ? SK_DRAW : red ? SK_BLUE_WINS : SK_RED_WINS;
    } else if (goes_on) {
        return true;
    }
    for (int i = 0; i < program_host->squad_program_count; i++) {
        if (program_host->squad_programs[i].child.pid) {
            announce_end(game, &program_host->squad_programs[i]);
        }
    }
    return false;
}
