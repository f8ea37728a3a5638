// Compiles an outside program's order into a one-action brain, and runs it.
#include "game/extensions/programs/order.h"

#include <skirmish/brain.h>

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static SkValue read_agent(void *host, const SkValue *arguments,
                          __attribute__((unused)) uint32_t data) {
    const SkPercept *percept = sk_percept_of(host);
    const float number = arguments[0].number;
    const bool exists = number >= 0 && number < (float)sk_scenario(percept)->agent_count;
    return (SkValue){.thing = exists ? sk_recall(percept, (int32_t)number) : sk_nothing()};
}

SkOrderLanguage sk_order_language(const SkMatch *match, SkArena *arena) {
    SkOrderLanguage language = {.host = match->host};
    SkVocabulary *vocabulary = &language.host.vocabulary;
    SkSense *senses = SK_NEW(arena, SkSense, vocabulary->sense_count + 1);
    memcpy(senses, vocabulary->senses, vocabulary->sense_count * sizeof *senses);
    senses[vocabulary->sense_count++] = (SkSense){.name = "agent",
                                                  .parameters = "n",
                                                  .result = SK_THING,
                                                  .read = read_agent,
                                                  .usage = "agent(number)"};
    vocabulary->senses = senses;
    for (int agent = 0; agent < match->scenario.agent_count; agent++) {
        sk_names_add(&language.agents, match->scenario.agents[agent].name, arena);
    }
    return language;
}

static size_t word_length(const char *text) {
    size_t length = 0;
    while (isalnum((unsigned char)text[length]) || text[length] == '_') {
        length++;
    }
    return length;
}

char *sk_number_agents(const SkOrderLanguage *language, const SkJson *at, const char *text,
                       SkError *error) {
    char *result = NULL;
    size_t size = 0;
    FILE *out = sk_allocated(open_memstream(&result, &size));
    const int errors = error->count;
    for (size_t length; *text; text += length) {
        length = word_length(text);
        const size_t dotted = text[length] == '.' ? length + 1 + word_length(text + length + 1) : 0;
        char *name = sk_format("%.*s", (int)dotted, text);
        const int agent = sk_names_find(&language->agents, name);
        length = agent >= 0 ? dotted : length > 0 ? length : 1;
        if (agent >= 0) {
            fprintf(out, "agent(%d)", agent);
        } else if (strncmp(name, "red.", 4) == 0 || strncmp(name, "blue.", 5) == 0) {
            SkHint hint = {.typed = name};
            sk_hint_offer_rows(&hint, language->agents.items, (size_t)language->agents.count,
                               sizeof(SkNamed));
            sk_json_reject(at, error, "no agent \"%s\"%s", name, sk_hint_text(&hint));
        } else {
            fwrite(text, 1, length, out);
        }
        free(name);
    }
    fclose(out);
    if (error->count > errors) {
        free(result);
        return NULL;
    }
    return result;
}

void sk_order_clear(SkProgramOrder *order) {
    sk_arena_free(&order->arena);
    *order = (SkProgramOrder){0};
}

bool sk_order_give(SkProgramOrder *order, const SkOrderLanguage *language, const char *agent,
                   const char *text, SkError *error) {
    if (order->text && strcmp(order->text, text) == 0) {
        return true;
    }
    sk_order_clear(order);
    cJSON *node = sk_allocated(cJSON_CreateObject());
    const SkBrainDef def = {.source = sk_json_root(node, agent), .host = &language->host};
    char *action = sk_number_agents(language, &def.source, text, error);
    if (action) {
        cJSON_AddStringToObject(node, "do", action);
        order->brain = sk_brain_compile(&def, &order->arena, error);
    }
    if (order->brain) {
        order->text = sk_arena_text(&order->arena, text);
        order->state = sk_arena_alloc(&order->arena, sk_brain_state_size(order->brain), 1);
    }
    free(action);
    cJSON_Delete(node);
    return order->brain;
}

void sk_order_hand_back(SkProgramOrder *order) {
    sk_order_clear(order);
    *order = (SkProgramOrder){.text = SK_HAND_BACK, .handed_back = true};
}

static void note_status(void *order, const SkTraceStep *step) {
    if (step->kind == SK_TRACE_LEAVE) {
        ((SkProgramOrder *)order)->status = step->status;
    }
}

bool sk_order_run(SkProgramOrder *order, SkController *controller) {
    if (!order->brain) {
        return false;
    }
    // A decision alone doesn't tell an action that can't start from one that is done already.
    const SkTracer tracer = {order, note_status};
    SkThinker thinker = controller->thinker;
    thinker.state = order->state;
    thinker.tracer = &tracer;
    const bool was_running = order->status == SK_RUNNING;
    sk_brain_decide(order->brain, &thinker, &controller->decision);
    return was_running && order->status != SK_RUNNING;
}
