// Loads a saved moment: checks that its game still replays, and gives the squads the past's
// lineups.
#include "game/fork/moment.h"
#include "sim/load/files/canonical_json.h"

#include <stdlib.h>
#include <string.h>

static bool replays(const SkExtensions *extensions, const SkJson *past, const SkMoment *moment,
                    uint64_t hash) {
    SkMatch *match = sk_match_build_past(extensions, NULL, past, &(SkError){0});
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
static char *as_inline_text(const char *label, const cJSON *document) {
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
static void inline_brains(cJSON *node, const cJSON *brains, const cJSON *labels) {
    const cJSON *brain = cJSON_GetObjectItem(brains, cJSON_GetStringValue(node));
    if (brain) {
        char *text = as_inline_text(
            cJSON_GetStringValue(cJSON_GetObjectItem(labels, node->valuestring)), brain);
        sk_allocated(cJSON_SetValuestring(node, text));
        free(text);
    }
    for (cJSON *child = node->child; child; child = child->next) {
        inline_brains(child, brains, labels);
    }
}

static void give_past_lineup(SkMatchSpec *spec, const SkJson *past, SkSquad side,
                             bool with_roster) {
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
    inline_brains(lineup, cJSON_GetObjectItem(past->node, "brains"),
                  cJSON_GetObjectItem(labels, "brains"));
    char *text =
        as_inline_text(cJSON_GetStringValue(cJSON_GetObjectItem(labels, "lineup")), lineup);
    SkSquadSpec *squad = &spec->plan.squads[side];
    squad->ai = squad->top_ai = SK_NEW(&spec->reader.arena, SkAiLayer, 1);
    squad->ai->at = sk_reader_adopt(&spec->reader, past, cJSON_CreateString(text));
    free(text);
    cJSON_Delete(lineup);
}

const char *sk_moment_open(SkMatchSpec *spec) {
    static const char *const KEYS[] = {"tick", "seed", "number", "hash", "past", "layout", NULL};
    SkReader *reader = &spec->reader;
    const SkJson *at = spec->plan.moment;
    SkMoment moment = {0};
    uint64_t hash = 0;
    if (!sk_json_keys(at, KEYS, reader->error) || !sk_moment_read(at, &moment, reader->error) ||
        !sk_moment_read_hash(at, &hash, reader->error)) {
        return NULL;
    }
    const SkJson *past = sk_reader_keep(reader, sk_json_get(at, "past"));
    const SkJson *layout = sk_reader_keep(reader, sk_json_get(at, "layout"));
    const bool exact = replays(spec->extensions, past, &moment, hash);
    for (SkSquad side = 0; side < sk_spec_team_count(&spec->plan); side++) {
        if (!spec->plan.squads[side].ai) {
            give_past_lineup(spec, past, side, exact);
        }
    }
    if (exact || !sk_json_present(layout, reader->error)) {
        return NULL;
    }
    const SkJson *file = spec->plan.at;
    sk_spec_read(reader, layout, &spec->plan);
    spec->plan.at = file;
    spec->plan.moment = NULL;
    return "This engine plays the saved game differently, so games start from its layout: the "
           "agents' places, health, ammunition and supplies. All else starts afresh.";
}
