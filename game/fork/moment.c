// Reads moments. moment_file.c writes them, moment_fit.c joins them to a match, and fork.c plays
// on.
#include "game/fork/moment.h"

#include "sim/load/files/canonical_json.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// JSON's numbers don't hold 64 bits, so these are strings.
static bool read_word(const SkJson *moment, const char *key, int base, uint64_t *out,
                      SkError *error) {
    const SkJson at = sk_json_get(moment, key);
    const char *text = "";
    char *end = NULL;
    if (!sk_json_present(&at, error) || !sk_json_string(&at, &text, error)) {
        return false;
    }
    errno = 0;
    *out = strtoull(text, &end, base);
    return (!errno && end > text && !*end) ||
           sk_json_reject(&at, error, "is damaged; save the moment again with `fork --save`");
}

static bool read_count(const SkJson *moment, const char *key, int least, int *out, SkError *error) {
    const SkJson at = sk_json_get(moment, key);
    return sk_json_present(&at, error) && sk_json_int(&at, least, INT32_MAX, out, error);
}

static bool read_when(const SkJson *at, SkMoment *moment, SkError *error) {
    int number = 0;
    const bool ok = read_word(at, "seed", 10, &moment->seed, error) &&
                    read_count(at, "number", 1, &number, error) &&
                    read_count(at, "tick", 0, &moment->tick, error);
    moment->number = (uint64_t)number;
    return ok;
}

static SkMatch *build_past(const SkExtensions *extensions, SkBrainCache *brain_cache,
                           const SkJson *past, SkError *error) {
    if (!sk_json_present(past, error)) {
        return NULL;
    }
    char *text = sk_canonical_text(past->node);
    SkMatch *match = sk_match_build(extensions, brain_cache, text, past->file, error);
    free(text);
    return match;
}

static bool replays(const SkExtensions *extensions, const SkJson *past, const SkMoment *moment,
                    uint64_t hash) {
    SkMatch *match = build_past(extensions, NULL, past, &(SkError){0});
    if (!match) {
        return false;
    }
    SkGame *game = sk_game_create(match, false);
    const bool same = sk_game_seek(game, moment->seed, moment->number, moment->tick) &&
                      sk_game_result(game).hash == hash;
    sk_game_destroy(game);
    sk_match_destroy(match);
    return same;
}

// Release with free().
static char *written_in_place(const char *label, const cJSON *document) {
    char *json = sk_canonical_text(document), *name = sk_format("%s", label ? label : "");
    for (char *brace = name; (brace = strpbrk(brace, "{}"));) {
        *brace = *brace == '{' ? '(' : ')';
    }
    char *text = sk_format("%s:%s", name, json);
    free(name);
    free(json);
    return text;
}

// Replaces each id of a brain by the brain.
static void spell_out_brains(cJSON *node, const cJSON *brains, const cJSON *labels) {
    const cJSON *brain = cJSON_GetObjectItem(brains, cJSON_GetStringValue(node));
    if (brain) {
        char *text = written_in_place(
            cJSON_GetStringValue(cJSON_GetObjectItem(labels, node->valuestring)), brain);
        sk_allocated(cJSON_SetValuestring(node, text));
        free(text);
    }
    for (cJSON *child = node->child; child; child = child->next) {
        spell_out_brains(child, brains, labels);
    }
}

static void give_past_lineup(SkDraft *draft, const SkJson *past, SkSquad side, bool with_roster) {
    const char *name = sk_squad_name(side);
    const cJSON *labels = cJSON_GetObjectItem(cJSON_GetObjectItem(past->node, "labels"), name);
    cJSON *lineup = cJSON_Duplicate(
        cJSON_GetObjectItem(cJSON_GetObjectItem(past->node, "lineups"), name), true);
    if (!lineup) {
        return;
    }
    if (!with_roster) {
        cJSON_DeleteItemFromObject(lineup, "agents");
    }
    spell_out_brains(lineup, cJSON_GetObjectItem(past->node, "brains"),
                     cJSON_GetObjectItem(labels, "brains"));
    char *text =
        written_in_place(cJSON_GetStringValue(cJSON_GetObjectItem(labels, "lineup")), lineup);
    SkSquadPlan *squad = &draft->plan.squads[side];
    squad->ai = squad->top_ai = SK_NEW(&draft->reader.arena, SkAiLayer, 1);
    squad->ai->at = sk_reader_adopt(&draft->reader, past, cJSON_CreateString(text));
    free(text);
    cJSON_Delete(lineup);
}

const char *sk_moment_open(SkDraft *draft) {
    static const char *const KEYS[] = {"tick", "seed", "number", "hash", "past", "layout", NULL};
    SkReader *reader = &draft->reader;
    const SkJson *at = draft->plan.moment;
    SkMoment moment = {0};
    uint64_t hash = 0;
    if (!sk_json_keys(at, KEYS, reader->error) || !read_when(at, &moment, reader->error) ||
        !read_word(at, "hash", 16, &hash, reader->error)) {
        return NULL;
    }
    const SkJson *past = sk_reader_keep(reader, sk_json_get(at, "past"));
    const SkJson *layout = sk_reader_keep(reader, sk_json_get(at, "layout"));
    const bool exact = replays(draft->extensions, past, &moment, hash);
    for (SkSquad side = 0; side < sk_plan_teams(&draft->plan); side++) {
        if (!draft->plan.squads[side].ai) {
            give_past_lineup(draft, past, side, exact);
        }
    }
    if (exact || !sk_json_present(layout, reader->error)) {
        return NULL;
    }
    const SkJson *file = draft->plan.at;
    sk_plan_read(reader, layout, &draft->plan);
    draft->plan.at = file;
    draft->plan.moment = NULL;
    return "This engine plays the saved game differently, so games start from its layout: the "
           "agents' places, health, ammunition and supplies. All else starts afresh.";
}

void sk_moment_write(const SkDraft *draft, cJSON *definition) {
    if (!draft->plan.moment) {
        return;
    }
    cJSON *moment = sk_allocated(cJSON_Duplicate(draft->plan.moment->node, true));
    cJSON *past = cJSON_DetachItemFromObject(moment, "past");
    cJSON_DeleteItemFromObject(moment, "layout");
    // The scenario's hash must cover the past, but not its labels.
    cJSON *labels = cJSON_DetachItemFromObject(past, "labels");
    cJSON *earlier = cJSON_DetachItemFromObject(past, "past");
    char content[sizeof "0123456789abcdef"];
    snprintf(content, sizeof content, "%016" PRIx64, sk_canonical_hash(past));
    cJSON_AddItemToObject(past, "labels", labels);
    cJSON_AddItemToObject(past, "past", earlier);
    cJSON_AddStringToObject(moment, "past", content);
    cJSON_AddItemToObject(cJSON_GetObjectItem(definition, "scenario"), "moment", moment);
    cJSON_AddItemToObject(definition, "past", past);
}

bool sk_moment_read(const SkMatch *match, const SkJson *definition, SkMoment *moment,
                    SkError *error) {
    const SkJson scenario = sk_json_get(definition, "scenario");
    const SkJson at = sk_json_get(&scenario, "moment"), past = sk_json_get(definition, "past");
    if (at.node && read_when(&at, moment, error)) {
        moment->past = build_past(match->extensions, match->brain_cache, &past, error);
    }
    return moment->past != NULL;
}
