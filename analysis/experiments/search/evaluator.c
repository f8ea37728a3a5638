// Loads candidate lineups in batches, plays their games, and tallies the results.
#include "analysis/experiments/search/evaluator.h"

#include "game/policy/neural.h"
#include "sim/base/math/pcg.h"

#include <stdlib.h>

enum {
    // A smaller epoch would cost more to load and store than to play.
    LEAST_EPOCH_SAMPLES = 4,
    // Matches in memory at once.
    BATCH_SEATS = 128,
    BATCH_CELLS = 1 << 22
};

uint64_t derive_seed(uint64_t seed, SeedUse use, size_t index) {
    SkPcg rng = sk_pcg_stream(seed, index, UINT32_MAX, use);
    const uint64_t high = sk_pcg_next(&rng);
    return high << 32 | sk_pcg_next(&rng);
}

int64_t evaluator_samples(const Evaluator *evaluator, int64_t games) {
    const int64_t instances = (int64_t)evaluator_instances(evaluator),
                  round = instances * evaluator_seats(evaluator);
    return (games + round - 1) / round * instances;
}

static Texts settings_of(const Evaluator *evaluator, const Trial *trial) {
    return trial->settings.count
               ? trial->settings
               : (Texts){evaluator->pattern.settings, (size_t)evaluator->pattern.setting_count};
}

void evaluator_mark_search(const Evaluator *evaluator, const char *name, Trial *trial,
                           SkArena *arena) {
    const size_t count = (size_t)evaluator->pattern.setting_count;
    const char **settings = SK_NEW(arena, const char *, count + 1);
    for (size_t i = 0; i < count; i++) {
        settings[i] = evaluator->pattern.settings[i];
    }
    settings[count] = sk_arena_format(arena, "search=%s", name);
    trial->settings = (Texts){settings, count + 1};
    trial->annotation_count = 1;
}

static SkLoader *loader_for(const Evaluator *evaluator, const Trial *trial, SkError *error) {
    const Texts settings = settings_of(evaluator, trial);
    SkLoader *loader =
        sk_loader_create(settings.items, (int)(settings.count - trial->annotation_count), error);
    if (loader) {
        sk_loader_extend(loader, evaluator->extensions);
    }
    if (loader && evaluator->folder) {
        sk_loader_look_in(loader, evaluator->folder);
    }
    return loader;
}

SkLoader *evaluator_loader(const Evaluator *evaluator, SkError *error) {
    return loader_for(evaluator, &(Trial){0}, error);
}

SkMatch *evaluator_load(const Evaluator *evaluator, SkLoader *loader, size_t scenario,
                        const char *lineup, const char *opponent, SkSquad side, SkError *error) {
    return sk_match_load(loader, evaluator->scenarios.items[scenario],
                         side == SK_RED ? lineup : opponent, side == SK_RED ? opponent : lineup,
                         error);
}

// Instances go through the scenarios first, and each round of them meets every opponent.
static SkMatch *load(const Evaluator *evaluator, SkLoader *loader, const Trial *trial,
                     size_t instance, SkSquad side, SkError *error) {
    const size_t scenario = instance % evaluator->scenarios.count;
    const size_t rival =
        (instance / evaluator->scenarios.count + scenario) % evaluator->opponents.count;
    const char *opponent = trial->opponent ? trial->opponent : evaluator->opponents.items[rival];
    return evaluator_load(evaluator, loader, scenario, trial->lineup, opponent, side, error);
}

static SkSquad side_of(const Evaluator *evaluator, int seat) {
    return seat == 0 ? evaluator->side : sk_rival(evaluator->side);
}

SkMatch *evaluator_match(const Evaluator *evaluator, size_t scenario, const char *lineup,
                         SkError *error) {
    SkLoader *loader = evaluator_loader(evaluator, error);
    SkMatch *match = loader ? load(evaluator, loader, &(Trial){.lineup = lineup}, scenario,
                                   evaluator->side, error)
                            : NULL;
    sk_loader_destroy(loader);
    return match;
}

bool evaluator_find_brain(const Evaluator *evaluator, SkFiles *files, const char *name,
                          SkJson *brain, SkError *error) {
    if (evaluator->folder) {
        files->earlier_folder = sk_arena_format(&files->arena, "%s/", evaluator->folder);
    }
    files->scenario_folder = sk_path_folder(evaluator->scenarios.items[0], &files->arena);
    const cJSON text = {.type = cJSON_String, .valuestring = (char *)name};
    const SkJson at = sk_json_root(&text, "--ai");
    return sk_files_open(files, &at, SK_BRAIN_FILE, brain, error);
}

cJSON *evaluator_standalone_brain(const Evaluator *evaluator, const SkJson *source,
                                  const SkMatch *match) {
    const SkRole *role = &match->roles[match->scenario.squads[evaluator->side].first];
    cJSON *definition = sk_match_document(match);
    const cJSON *flat = cJSON_GetObjectItem(cJSON_GetObjectItem(definition, "brains"),
                                            match->brains[role->brain].id);
    const bool names_files = cJSON_HasObjectItem(flat, "subtrees") ||
                             sk_brain_uses_method(match->brains[role->brain].brain, &SK_NEURAL);
    cJSON *document = cJSON_Duplicate(names_files ? flat : source->node, true);
    cJSON_Delete(definition);
    return sk_allocated(document);
}

static bool check_instance(const Evaluator *evaluator, SkLoader *loader, const Trial *trial,
                           size_t instance, SkError *error) {
    bool ok = true;
    for (int seat = 0; ok && seat < evaluator_seats(evaluator); seat++) {
        SkMatch *match = load(evaluator, loader, trial, instance, side_of(evaluator, seat), error);
        ok = match != NULL;
        sk_match_destroy(match);
    }
    return ok;
}

// It is enough that the first trial meets every opponent everywhere.
bool evaluator_check(const Evaluator *evaluator, const Trial *trials, size_t count,
                     SkError *error) {
    SkLoader *loader = loader_for(evaluator, trials, error);
    bool ok = loader != NULL;
    for (size_t i = 0; i < count; i++) {
        const size_t instances = i == 0 && !evaluator->opponents_checked
                                     ? evaluator_instances(evaluator)
                                     : evaluator->scenarios.count;
        for (size_t instance = 0; ok && instance < instances; instance++) {
            ok = check_instance(evaluator, loader, &trials[i], instance, error);
        }
    }
    ok = ok && sk_loader_check_used(loader, error);
    sk_loader_destroy(loader);
    return ok;
}

// Shares that divide evenly cover every instance, however small they are.
static int64_t samples_at(const Evaluator *evaluator, const Trial *trial, size_t instance) {
    const int64_t all = (int64_t)evaluator_instances(evaluator),
                  many = trial->samples / LEAST_EPOCH_SAMPLES;
    const int64_t used = trial->samples % all == 0 || many > all ? all : many < 1 ? 1 : many;
    const int64_t place = ((int64_t)instance + all - (int64_t)trial->turn * used % all) % all;
    return place < used ? (trial->samples + used - 1 - place) / used : 0;
}

typedef struct {
    const Evaluator *evaluator;
    SkLoader *loader;
    const char *const *loaded_settings;
    LabEpoch epochs[BATCH_SEATS];
    Tally *tallies[BATCH_SEATS];
    size_t count, cells;
} Batch;

static void clear_batch(Batch *batch) {
    for (size_t i = 0; i < batch->count; i++) {
        sk_match_destroy((SkMatch *)batch->epochs[i].match);
    }
    sk_loader_destroy(batch->loader);
    *batch = (Batch){.evaluator = batch->evaluator};
}

static bool play_batch(Batch *batch, SkError *error) {
    const Evaluator *evaluator = batch->evaluator;
    const int seat_count = evaluator_seats(evaluator);
    bool ok = batch->count == 0 ||
              evaluator->play(evaluator->context, batch->epochs, batch->count, error);
    for (size_t i = 0; ok && i < batch->count; i += (size_t)seat_count) {
        const Seat seats[] = {{batch->epochs[i], side_of(evaluator, 0)},
                              {batch->epochs[i + (size_t)seat_count - 1], side_of(evaluator, 1)}};
        ok = tally_read(batch->tallies[i], evaluator->store, seats, seat_count, error);
    }
    clear_batch(batch);
    return ok;
}

static bool add_instance(Batch *batch, const Trial *trial, size_t instance, SkError *error) {
    const Evaluator *evaluator = batch->evaluator;
    const Texts settings = settings_of(evaluator, trial);
    if (!batch->loader || batch->loaded_settings != settings.items) {
        sk_loader_destroy(batch->loader);
        batch->loader = loader_for(evaluator, trial, error);
        batch->loaded_settings = settings.items;
    }
    for (int seat = 0; seat < evaluator_seats(evaluator); seat++) {
        const SkMatch *match = batch->loader ? load(evaluator, batch->loader, trial, instance,
                                                    side_of(evaluator, seat), error)
                                             : NULL;
        if (!match) {
            return false;
        }
        batch->cells += (size_t)match->scenario.map.width * (size_t)match->scenario.map.height;
        batch->tallies[batch->count] = trial->tally;
        batch->epochs[batch->count++] = (LabEpoch){
            .match = match,
            .seed = instance ? derive_seed(trial->seed, SEED_OF_INSTANCE, instance) : trial->seed,
            .games = samples_at(evaluator, trial, instance),
            .shard = evaluator->pattern.shard,
            .settings = settings.items,
            .setting_count = (int)settings.count};
    }
    return (batch->count < BATCH_SEATS && batch->cells < BATCH_CELLS) || play_batch(batch, error);
}

// Scenario by scenario, so that game runners keep their caches of a map.
bool evaluator_play(const Evaluator *evaluator, const Trial *trials, size_t count, SkError *error) {
    Batch batch = {.evaluator = evaluator};
    const size_t opponents = evaluator->opponents.count;
    bool ok = true;
    for (size_t i = 0; ok && i < evaluator_instances(evaluator); i++) {
        const size_t instance = i % opponents * evaluator->scenarios.count + i / opponents;
        for (const Trial *trial = trials; ok && trial < trials + count; trial++) {
            ok = samples_at(evaluator, trial, instance) == 0 ||
                 add_instance(&batch, trial, instance, error);
        }
    }
    ok = ok && play_batch(&batch, error);
    clear_batch(&batch);
    return ok;
}
