// The batched environment's public calls: loading, checking of arguments, and recordings.
#include "game/env/batch_internal.h"
#include "game/env/texts.h"
#include "sim/base/c_locale.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum {
    MAX_GAMES = 1 << 20,
    MAX_THREADS = 1024
};

// In the command line's form. NULL on errors.
static const char *learners_lineup(SkBatch *batch, const char *spaces, SkError *error) {
    cJSON *checked = sk_json_parse(spaces ? spaces : "{}", "spaces", error);
    if (!checked) {
        return NULL;
    }
    cJSON_Delete(checked);
    return sk_arena_format(&batch->arena, "learners:{\"method\":\"%s\",\"spaces\":%s}",
                           SK_PLAYBACK.name, spaces ? spaces : "{}");
}

static void compile_expressions(SkBatch *batch, const SkBatchDef *def, SkBatchMatch *versus,
                                SkError *error) {
    const SkVocabulary *vocabulary = &versus->match->host.vocabulary;
    SkArena *arena = &batch->arena;
    if (def->bonus) {
        versus->bonus =
            sk_compile_expr_text(def->bonus, "bonus", SK_NO_DRAWS, vocabulary, arena, error);
    }
    uint32_t needs = versus->bonus ? sk_expr_needs(versus->bonus) : 0;
    versus->state = def->state ? SK_NEW(arena, const SkExpr *, batch->state_width) : NULL;
    for (int column = 0; def->state && column < batch->state_width; column++) {
        const char *location = sk_arena_format(arena, "state[%d]", column);
        versus->state[column] = sk_compile_expr_text(def->state[column], location, SK_NO_DRAWS,
                                                     vocabulary, arena, error);
        needs |= versus->state[column] ? sk_expr_needs(versus->state[column]) : 0;
    }
    versus->needs_allies = needs & SK_NEEDS_ALLIES;
}

static void find_playbacks(const SkBatch *batch, SkBatchMatch *versus, SkError *error) {
    const SkMatch *match = versus->match;
    for (SkSquad squad = batch->first_squad; squad <= batch->last_squad; squad++) {
        const SkSquadDef *def = &match->scenario.squads[squad];
        if (def->count == 0) {
            sk_reject(error, "%s has no %s agents to learn", match->scenario_label,
                      sk_squad_name(squad));
        } else {
            versus->playbacks[squad] =
                sk_playback_of(match->brains[match->roles[def->first].brain].brain);
        }
    }
}

static void load_matches(SkBatch *batch, const SkBatchDef *def, SkError *error) {
    const char *learners = learners_lineup(batch, def->spaces, error);
    SkLoader *loader =
        learners ? sk_loader_create(def->settings, sk_count_texts(def->settings), error) : NULL;
    const int opponents = sk_count_texts(def->opponents);
    batch->match_count = opponents ? opponents : 1;
    batch->matches = SK_NEW(&batch->arena, SkBatchMatch, batch->match_count);
    for (int index = 0; error->count == 0 && index < batch->match_count; index++) {
        SkBatchMatch *versus = &batch->matches[index];
        const char *opponent = opponents ? def->opponents[index] : NULL;
        versus->match =
            sk_match_load(loader, def->scenario, batch->first_squad == SK_RED ? learners : opponent,
                          batch->last_squad == SK_BLUE ? learners : opponent, error);
        if (versus->match) {
            find_playbacks(batch, versus, error);
            compile_expressions(batch, def, versus, error);
        }
    }
    if (error->count == 0) {
        sk_loader_check_used(loader, error);
    }
    sk_loader_destroy(loader);
}

// Flattened, so that it plays the same from any folder, whatever becomes of the files.
static const char *learners_brain(SkBatch *batch) {
    const SkMatch *match = batch->matches[0].match;
    const SkRole *role = &match->roles[match->scenario.squads[batch->first_squad].first];
    cJSON *document = sk_match_document(match);
    char *json = sk_cjson_print(cJSON_GetObjectItem(cJSON_GetObjectItem(document, "brains"),
                                                    match->brains[role->brain].id));
    const char *kept = sk_arena_text(&batch->arena, json);
    free(json);
    cJSON_Delete(document);
    return kept;
}

static void describe(SkBatch *batch, int games) {
    const SkScenario *scenario = &batch->matches[0].match->scenario;
    const SkSpaces *spaces = batch->matches[0].playbacks[batch->first_squad]->spaces;
    const SkSquadDef *last = &scenario->squads[batch->last_squad];
    const int first = scenario->squads[batch->first_squad].first;
    const int agents = last->first + last->count - first;
    const char **names = SK_NEW(&batch->arena, const char *, agents);
    for (int learner = 0; learner < agents; learner++) {
        names[learner] = scenario->agents[first + learner].name;
    }
    int rows = 0;
    for (SkSquad team = 0; team < SK_TEAM_COUNT; team++) {
        for (int index = 0; index < batch->match_count; index++) {
            const int count = batch->matches[index].match->scenario.squads[team].count;
            batch->state_rows[team] =
                count > batch->state_rows[team] ? count : batch->state_rows[team];
        }
        rows += batch->state_rows[team];
    }
    batch->shape =
        (SkBatchShape){games,
                       agents,
                       spaces->observation_size,
                       spaces->action_count,
                       SK_STATE_HEAD + rows * batch->state_width,
                       spaces->ticks_per_step,
                       (scenario->time_limit + spaces->ticks_per_step - 1) / spaces->ticks_per_step,
                       names,
                       spaces->observation_names,
                       spaces->action_names,
                       learners_brain(batch)};
}

// Running out of memory ends the process, so a batch that surely can't fit is refused.
static bool check_memory(const SkBatch *batch, SkError *error) {
    const SkBatchShape *shape = &batch->shape;
    const SkScenario *scenario = &batch->matches[0].match->scenario;
    const double own_caches = 4 << 20, arrays = 2, gigabyte = 1 << 30;
    double each = shape->agents * ((double)sizeof(SkPolicyView) +
                                   arrays * shape->observation_size * (double)sizeof(float));
    for (int index = 0; index < batch->match_count; index++) {
        SkGame *game = sk_game_create(batch->matches[index].match, false);
        each += 2 * (double)sk_game_snapshot_size(game);
        each += scenario->varied_maps || game->past ? own_caches : 0;
        sk_game_destroy(game);
    }
    const double memory = (double)sysconf(_SC_PHYS_PAGES) * (double)sysconf(_SC_PAGESIZE);
    return each * shape->games <= memory ||
           sk_reject(error, "%d games need about %.0f GB, and this machine has %.0f; use fewer",
                     shape->games, each * shape->games / gigabyte, memory / gigabyte);
}

static void make_games(SkBatch *batch) {
    SkArena *arena = &batch->arena;
    batch->caches = SK_NEW(arena, SkSharedCaches, batch->thread_count);
    batch->entries = SK_NEW(arena, SkBatchEntry, batch->shape.games);
    for (SkBatchEntry *entry = batch->entries; entry < batch->entries + batch->shape.games;
         entry++) {
        entry->games = SK_NEW(arena, SkGame *, batch->match_count);
        entry->views = SK_NEW(arena, SkPolicyView, batch->shape.agents);
        entry->totals = SK_NEW(arena, SkRewardFigures, batch->shape.agents);
    }
}

static bool check_def(const SkBatchDef *def, SkError *error) {
    if (!def->scenario) {
        sk_reject(error, "the scenario is missing");
    }
    if (def->games < 1 || def->games > MAX_GAMES) {
        sk_reject(error, "a batch has from 1 to %d games, not %d", MAX_GAMES, def->games);
    }
    if (def->threads < 1 || def->threads > MAX_THREADS) {
        sk_reject(error, "a batch has from 1 to %d threads, not %d", MAX_THREADS, def->threads);
    }
    if ((unsigned)def->learners > SK_BOTH_LEARN) {
        sk_reject(error, "the learners are red, blue or both");
    }
    if (def->learners == SK_BOTH_LEARN && sk_count_texts(def->opponents) > 0) {
        sk_reject(error, "when both squads learn, there is no opponent");
    }
    if (sk_count_texts(def->state) > SK_MAX_OBSERVATION_SIZE) {
        sk_reject(error, "the state has at most %d expressions", SK_MAX_OBSERVATION_SIZE);
    }
    return error->count == 0;
}

SkBatch *sk_batch_create(const SkBatchDef *def, SkError *error) {
    SK_C_LOCALE_SCOPE;
    SkError faults = {0};
    SkBatch *batch = sk_alloc(1, sizeof *batch);
    *batch =
        (SkBatch){.first_squad = def->learners == SK_BLUE_LEARNS ? SK_BLUE : SK_RED,
                  .last_squad = def->learners == SK_RED_LEARNS ? SK_RED : SK_BLUE,
                  .state_width = def->state ? sk_count_texts(def->state) : SK_DEFAULT_STATE_WIDTH,
                  .restarts = def->restarts,
                  .records = def->records,
                  .thread_count = def->threads < def->games ? def->threads : def->games};
    if (check_def(def, &faults)) {
        load_matches(batch, def, &faults);
        batch->reward = sk_compile_reward(def->reward, &batch->arena, &faults);
    }
    if (faults.count == 0) {
        describe(batch, def->games);
    }
    if (faults.count == 0 && check_memory(batch, &faults)) {
        make_games(batch);
        batch->workers =
            sk_workers_create(batch->thread_count, sk_play_batch_share, batch, &faults);
    }
    if (faults.count > 0) {
        sk_error_append(error, &faults);
        sk_batch_destroy(batch);
        return NULL;
    }
    return batch;
}

void sk_batch_destroy(SkBatch *batch) {
    if (!batch) {
        return;
    }
    sk_workers_destroy(batch->workers);
    for (int thread = 0; batch->entries && thread < batch->thread_count; thread++) {
        sk_release_batch_share(batch, thread);
    }
    for (int index = 0; index < batch->match_count; index++) {
        sk_match_destroy(batch->matches[index].match);
    }
    free(batch->recording);
    sk_arena_free(&batch->arena);
    free(batch);
}

const SkBatchShape *sk_batch_shape(const SkBatch *batch) {
    return &batch->shape;
}

void sk_batch_reset(SkBatch *batch, uint64_t seed, uint64_t first, const SkBatchArrays *arrays) {
    for (int index = 0; index < batch->shape.games; index++) {
        batch->entries[index].number = first + (uint64_t)index;
    }
    batch->seed = seed;
    batch->actions = NULL;
    batch->arrays = arrays;
    sk_workers_run(batch->workers);
}

bool sk_batch_step(SkBatch *batch, const int64_t *actions, const SkBatchArrays *arrays,
                   SkError *error) {
    const SkBatchShape *shape = &batch->shape;
    const int64_t *action = actions;
    for (int index = 0; index < shape->games; index++) {
        if (!batch->entries[index].game) {
            return sk_fail(error, "no game is in play; reset first");
        }
        for (int learner = 0; learner < shape->agents; learner++, action++) {
            if (*action < 0 || *action >= shape->action_count) {
                return sk_reject(
                    error, "%s in game %d of the batch: no action %" PRId64 "; use 0 to %d",
                    shape->agent_names[learner], index, *action, shape->action_count - 1);
            }
        }
    }
    batch->actions = actions;
    batch->arrays = arrays;
    sk_workers_run(batch->workers);
    return true;
}

static cJSON *choices_of(const SkRecording *recording, size_t learner, size_t agents) {
    char *text = sk_alloc(recording->count / agents + 1, sizeof "65535 "), *end = text;
    for (size_t at = learner; at < recording->count; at += agents) {
        end += sprintf(end, at == learner ? "%d" : " %d", recording->actions[at]);
    }
    cJSON *choices = sk_allocated(cJSON_CreateString(text));
    free(text);
    return choices;
}

const char *sk_batch_recording(SkBatch *batch, int game, int squad, SkError *error) {
    if (game < 0 || game >= batch->shape.games) {
        sk_reject(error, "the batch has no game %d; use 0 to %d", game, batch->shape.games - 1);
        return NULL;
    }
    if (squad < (int)batch->first_squad || squad > (int)batch->last_squad) {
        sk_reject(error, "squad %d doesn't learn", squad);
        return NULL;
    }
    const SkRecording *recording = &batch->entries[game].ended;
    if (recording->count == 0) {
        sk_fail(error, batch->records ? "no episode has ended there yet" : "recording is off");
        return NULL;
    }
    const SkSquadDef *squads = batch->matches[0].match->scenario.squads;
    const int first = squads[squad].first - squads[batch->first_squad].first;
    cJSON *brain = sk_allocated(sk_cjson_parse(batch->shape.brain, NULL, true));
    cJSON *lists = cJSON_AddArrayToObject(brain, "choices");
    for (int learner = first; learner < first + squads[squad].count; learner++) {
        cJSON_AddItemToArray(lists,
                             choices_of(recording, (size_t)learner, (size_t)batch->shape.agents));
    }
    free(batch->recording);
    batch->recording = sk_cjson_print(brain);
    cJSON_Delete(brain);
    return batch->recording;
}
