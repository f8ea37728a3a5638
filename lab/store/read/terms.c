// Reads a game's terms from its legend's scenery and its epoch's definition.
#include "lab/store/read/terms.h"

#include "lab/store/definitions.h"

#include <stdlib.h>
#include <string.h>

static const cJSON *member(const cJSON *object, const char *key) {
    return cJSON_GetObjectItemCaseSensitive(object, key);
}

static double number_or_zero(const cJSON *json) {
    return cJSON_IsNumber(json) ? json->valuedouble : 0;
}

static cJSON *read_definition(LabStore *store, int64_t epoch) {
    LabQuery *row = lab_query(store, "SELECT definition FROM epoch_rows WHERE epoch = ?",
                              LAB_VALUES(lab_int(epoch)));
    char *text = lab_next(row) ? lab_whole_definition(store, lab_text_at(row, 0)) : NULL;
    lab_end(row);
    cJSON *definition = text ? sk_json_parse(text, "definition", &(SkError){0}) : NULL;
    free(text);
    return definition;
}

// Whether the effect is anywhere inside.
static bool has_effect(const cJSON *json, const char *effect) {
    const cJSON *child = NULL;
    cJSON_ArrayForEach(child, json) {
        const bool is_value = cJSON_IsNumber(child) || cJSON_IsString(child) || cJSON_IsTrue(child);
        if (is_value ? child->string && strcmp(child->string, effect) == 0
                     : has_effect(child, effect)) {
            return true;
        }
    }
    return false;
}

static const char *tags_text(const cJSON *tags, SkArena *arena) {
    const char *text = cJSON_GetStringValue(tags);
    const cJSON *tag = NULL;
    cJSON_ArrayForEach(tag, tags) {
        if (cJSON_IsString(tag)) {
            text = text ? sk_arena_format(arena, "%s and %s", text, tag->valuestring)
                        : tag->valuestring;
        }
    }
    return text;
}

static SkObjectiveTerms terms_of_scenery(const char *text, SkArena *arena) {
    cJSON *scenery = sk_json_parse(text, "scenery", &(SkError){0});
    const char *name = cJSON_GetStringValue(member(scenery, "objective"));
    SkObjectiveTerms terms = {.meaning = sk_arena_text(arena, name ? name : "?"),
                              .win_at = (float)number_or_zero(member(scenery, "win_at")),
                              .attacker = SK_NONE,
                              .one_squad = cJSON_GetArraySize(member(scenery, "bases")) == 1};
    cJSON_Delete(scenery);
    const int row =
        sk_find_row(terms.meaning, SK_OBJECTIVES, SK_OBJECTIVE_COUNT, sizeof *SK_OBJECTIVES);
    if (row >= 0) {
        terms.meaning = SK_OBJECTIVES[row].meaning;
        terms.wording = SK_OBJECTIVES[row].rules->wording;
        terms.attacker = SK_OBJECTIVES[row].rules->attacker;
    }
    return terms;
}

LabTerms lab_terms_read(LabStore *store, int64_t epoch, const char *scenery, SkArena *arena) {
    cJSON *definition = read_definition(store, epoch);
    const cJSON *scenario = member(definition, "scenario");
    SkObjectiveTerms terms = terms_of_scenery(scenery, arena);
    terms.settings = member(scenario, "objective");
    terms.wording = sk_wording_for(terms.wording, terms.settings);
    terms.who = tags_text(member(terms.settings, "who"), arena);
    terms.play_on = cJSON_IsTrue(member(terms.settings, "play_on"));
    const double ticks = number_or_zero(member(scenario, "time_limit")) * SK_TICKS_PER_SECOND;
    terms.time_limit = (int32_t)lrint(fmin(fmax(ticks, 0), INT32_MAX));
    const char *attacker = cJSON_GetStringValue(member(terms.settings, "attacker"));
    for (SkSquad squad = 0; attacker && squad < SK_SQUAD_COUNT; squad++) {
        if (strcmp(attacker, sk_squad_name(squad)) == 0) {
            terms.attacker = (int32_t)squad;
        }
    }
    const cJSON *triggers = member(scenario, "triggers"), *props = member(scenario, "props");
    const cJSON *abilities = member(scenario, "abilities");
    const bool others_win = has_effect(props, "win") || has_effect(abilities, "win");
    terms.effects_win = others_win || has_effect(triggers, "win");
    terms.effects_score = has_effect(triggers, "score") || has_effect(props, "score") ||
                          has_effect(abilities, "score");
    return (LabTerms){terms, !others_win, definition};
}

void lab_terms_free(LabTerms *terms) {
    cJSON_Delete(terms->definition);
}
