// The grammar of `utility`: options with scores, response curves, a choice of target, and inertia.
#include "analysis/design/grammars/grammar.h"

#include <math.h>
#include <string.h>

static const double LEAST_SCORE = 0.1, SCORE_STEP = 0.2;

static void start(cJSON *brain, cJSON *node) {
    if (cJSON_HasObjectItem(node,
                            "for_each")) { // as in `search`; an option would take it as its own
        cJSON *rows = list_of(node, NULL);
        node = object_with("method", cJSON_CreateString("rules"));
        set_item(node, "rules", rows);
    }
    set_item(node, "score", cJSON_CreateNumber(LEAST_SCORE));
    set_item(brain, "options", list_of(node, NULL));
}

static void add_curve(Drawer *drawer, cJSON *option) {
    const PhraseKind kind = cJSON_HasObjectItem(option, "for_each") && draw_chance(drawer, 0.7)
                                ? KIND_TARGET_CURVE
                                : KIND_CURVE;
    if (!vocabulary_has(drawer->vocabulary, kind)) {
        return;
    }
    cJSON *list = cJSON_GetObjectItem(option, "considerations");
    if (!list) {
        list = cJSON_AddArrayToObject(option, "considerations");
    }
    if (cJSON_IsArray(list)) {
        cJSON_AddItemToArray(list, cJSON_CreateString(draw_phrase(drawer, kind)));
    }
}

// An attack then scores each enemy, in place of naming one.
static void score_each_target(Drawer *drawer, cJSON *option) {
    const char *action = text_at(option, "do");
    if (action && strncmp(action, "attack(", strlen("attack(")) == 0 &&
        vocabulary_has(drawer->vocabulary, KIND_ENEMY_FILTER)) {
        set_text(option, "for_each", draw_phrase(drawer, KIND_ENEMY_FILTER));
        set_text(option, "do", "attack(it)");
        add_curve(drawer, option);
    }
}

static double score_of(const cJSON *option) {
    return cJSON_GetNumberValue(cJSON_GetObjectItem(option, "score"));
}

// Halfway from the option's score to that of the one before it; NAN if either is no number.
static double score_above(const cJSON *options, const cJSON *option) {
    const double score = score_of(option);
    const double next = option == options->child ? score + 2 * SCORE_STEP : score_of(option->prev);
    return round(50 * (score + next)) / 100;
}

static void add(Drawer *drawer, cJSON *brain, Rule rule, cJSON *below) {
    cJSON *options = cJSON_GetObjectItem(brain, "options"), *option = rule_node(rule);
    const cJSON *rival = item_around(options, below);
    const double score = rival ? score_above(options, rival) : (double)NAN;
    set_item(option, "score",
             cJSON_CreateNumber(isnan(score) ? draw_number(drawer, LEAST_SCORE, 1) : score));
    if (draw_chance(drawer, 0.15)) {
        score_each_target(drawer, option);
    } else if (draw_chance(drawer, 0.15)) {
        add_curve(drawer, option);
    }
    insert_above(drawer, options, option, rival);
}

static void reshape(Drawer *drawer, cJSON *brain) {
    cJSON *options = cJSON_GetObjectItem(brain, "options");
    cJSON *option = cJSON_GetArrayItem(options, draw_below(drawer, cJSON_GetArraySize(options)));
    const int way = draw_below(drawer, 10);
    if (way < 4) {
        set_item(option, "score", cJSON_CreateNumber(draw_number(drawer, LEAST_SCORE / 2, 1.2)));
    } else if (way < 7) {
        add_curve(drawer, option);
    } else if (way == 7) {
        score_each_target(drawer, option);
    } else if (way == 8) {
        toggle_number(drawer, option, draw_chance(drawer, 0.5) ? "cooldown" : "hold", 0.2, 4);
    } else {
        toggle_number(drawer, brain, "inertia", 0.05, 0.4);
    }
}

// Options stand in order of their scores, where these are numbers, so that they read as priorities.
static void tidy(cJSON *brain, SkArena *arena) {
    (void)arena;
    cJSON *options = cJSON_GetObjectItem(brain, "options");
    for (int left = cJSON_GetArraySize(options); left > 0; left--) {
        cJSON *best = options->child, *option = best;
        for (int i = 0; i < left; i++, option = option->next) {
            best = score_of(option) > score_of(best) ? option : best;
        }
        const cJSON *curves = cJSON_GetObjectItem(best, "considerations");
        if (cJSON_IsArray(curves) && !curves->child) {
            cJSON_DeleteItemFromObject(best, "considerations");
        }
        cJSON_AddItemToArray(options, cJSON_DetachItemViaPointer(options, best));
    }
}

const Grammar UTILITY_GRAMMAR = {start, add, reshape, tidy, NULL};
