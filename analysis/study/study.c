// Plans and plays the study: the searches, their tests, the shipped brains and a draft.
#include "analysis/study/study.h"

#include "ai/brain/method.h"
#include "ai/brain/outline.h"
#include "game/search/search_method.h"
#include "sim/objectives/objective.h"

#include <gsl/gsl_sort_double.h>
#include <inttypes.h>
#include <string.h>

// What the test's games are divided by, for each of these.
enum {
    CHECK_DIVISOR = 4,
    CURVE_DIVISOR = 32,
    PACE_DIVISOR = 16,
    BRAIN_DIVISOR = 4,
    SEARCHING_BRAIN_DIVISOR = 16,
    SQUAD_DIVISOR = 2
};

enum {
    FINALISTS = 3,
    DRAFT_BUDGET = 4, // times the test's games
    LEAST_DRAFT_BUDGET = 400
};

const double STUDY_PACE_SECONDS[STUDY_PACES] = {0.5, 1, 2, 4};
// In simulated ticks, for the shipped brain `search`.
static const int SEARCH_BUDGETS[] = {50, 150, 450};

static int64_t share_of_games(const Study *study, int64_t divisor) {
    return 1 + (study->def.games - 1) / divisor;
}

static int64_t rounded_games(const Evaluator *evaluator, int64_t games) {
    return evaluator_samples(evaluator, games) * evaluator_seats(evaluator);
}

static size_t search_count(const Study *study) {
    return study->def.method_count * study->def.searches;
}

// No two searches share a seed: with one, different grammars would draw the same first rules.
static uint64_t seed_of(const Study *study, size_t method_row, size_t number) {
    return study->def.evaluator->pattern.seed + method_row * MOST_STUDY_SEARCHES + number;
}

static Evaluator test_evaluator(const Study *study, uint64_t seed) {
    Evaluator test = *study->def.evaluator;
    test.scenarios = study->def.test_scenarios.count ? study->def.test_scenarios : test.scenarios;
    test.opponents = study->def.test_opponents;
    test.pattern.seed = seed;
    test.pattern.shard = (LabShard){0};
    return test;
}

static Trial trial_of(const Evaluator *evaluator, const char *lineup, int64_t games, Tally *tally) {
    return (Trial){.lineup = lineup,
                   .seed = evaluator->pattern.seed,
                   .samples = evaluator_samples(evaluator, games),
                   .tally = tally};
}

static const char *path_of(Study *study, const char *file) {
    return sk_arena_format(&study->arena, "%s/%s", study->def.folder, file);
}

static bool describe_test(Study *study, SkError *error) {
    const Evaluator *test = &study->finals;
    const Texts met = study->def.evaluator->opponents;
    for (size_t i = 0; i < test->opponents.count; i++) {
        if (sk_find_row(test->opponents.items[i], met.items, met.count, sizeof *met.items) >= 0) {
            return sk_reject(error,
                             "the searches play against %s, so the test can't; name other "
                             "opponents with --test-against",
                             test->opponents.items[i]);
        }
    }
    study->scenario_labels = SK_NEW(&study->arena, const char *, test->scenarios.count);
    study->objectives = SK_NEW(&study->arena, const char *, test->scenarios.count);
    for (size_t i = 0; i < test->scenarios.count; i++) {
        SkMatch *match = evaluator_match(test, i, "bt", error);
        if (!match) {
            return false;
        }
        study->scenario_labels[i] = sk_arena_text(&study->arena, match->scenario_label);
        study->objectives[i] = SK_OBJECTIVES[match->scenario.rules.objective.row].name;
        study->generated_maps += match->scenario.varied_maps != NULL;
        sk_match_destroy(match);
    }
    return evaluator_check(test, &(Trial){.lineup = "bt"}, 1, error);
}

static int64_t plan_search(Study *study, size_t method, size_t number, SkError *error) {
    const StudyDef *def = &study->def;
    StudySearch *search = study_search(study, method, number);
    search->evaluator = *def->evaluator;
    search->evaluator.pattern.seed =
        seed_of(study, (size_t)(def->methods[method] - DESIGN_METHODS), number);
    search->evaluator.pattern.shard = (LabShard){0};
    search->evaluator.opponents_checked = method + number > 0;
    search->design.def = (DesignDef){.evaluator = &search->evaluator,
                                     .method = def->methods[method],
                                     .budget = def->budget,
                                     .check_games = share_of_games(study, CHECK_DIVISOR),
                                     .label = sk_arena_format(&study->arena, "%s-seed-%" PRIu64,
                                                              def->methods[method]->name,
                                                              search->evaluator.pattern.seed),
                                     .curve_games = share_of_games(study, CURVE_DIVISOR),
                                     .jobs = def->jobs,
                                     .journals = def->journals,
                                     .watch = def->watch,
                                     .context = def->context};
    const int64_t games = design_plan(&search->design, error);
    if (games && study_is_shard(study) && !search->design.journal) {
        sk_reject(error, "--shard: searches that meet an outside program can't be stored");
        return 0;
    }
    return games ? games + rounded_games(&study->finals, def->games) +
                       (STUDY_PACES + 1) *
                           rounded_games(&study->finals, share_of_games(study, PACE_DIVISOR))
                 : 0;
}

static void add_brain(Study *study, BrainKind kind, const char *name, const char *lineup) {
    study->brains[study->brain_count++] =
        (StudyBrain){kind, name, lineup, .games = share_of_games(study, BRAIN_DIVISOR)};
}

// A brain that searches is tens of times as slow, so it gets fewer games.
static bool size_shipped_brain(Study *study, StudyBrain *brain, SkError *error) {
    SkMatch *match = evaluator_match(&study->finals, 0, brain->lineup, error);
    if (!match) {
        return false;
    }
    const SkRole *role = &match->roles[match->scenario.squads[study->finals.side].first];
    const SkOutline *outline = sk_brain_outline(match->brains[role->brain].brain);
    for (int i = 0; i < outline->node_count; i++) {
        if (strcmp(outline->nodes[i].kind, SK_SEARCH.name) == 0) {
            brain->games = share_of_games(study, SEARCHING_BRAIN_DIVISOR);
        }
    }
    sk_match_destroy(match);
    return true;
}

static bool is_method(const char *name) {
    const SkMethod *method = NULL;
    for (size_t i = 0; (method = sk_method_at(NULL, i)) && strcmp(method->name, name) != 0; i++) {
    }
    return method != NULL;
}

static void add_shipped_brain(Study *study, const char *name) {
    if (strcmp(name, "search") == 0) {
        for (size_t i = 0; i < SK_COUNT(SEARCH_BUDGETS); i++) {
            const char *lineup =
                sk_arena_format(&study->arena, "search(budget=%d)", SEARCH_BUDGETS[i]);
            add_brain(study, OTHER_BRAIN, lineup, lineup);
        }
    } else if (strcmp(name, "neural") == 0) {
        add_brain(study, OTHER_BRAIN, name, name);
    } else if (strncmp(name, "level-", strlen("level-")) == 0 || strcmp(name, "champion") == 0) {
        add_brain(study, LADDER_BRAIN, name, name);
    } else if (is_method(name) || strcmp(name, "tactician") == 0) {
        add_brain(study, WRITTEN_BRAIN, name, name);
    }
}

static int64_t plan_brains(Study *study, SkError *error) {
    const StudyDef *def = &study->def;
    int count = 0;
    const SkShipped *shipped = sk_list_shipped(SK_BRAIN_FILE, &count, &study->arena, error);
    bool ok = shipped != NULL;
    study->brains = SK_NEW(&study->arena, StudyBrain,
                           def->method_count + (size_t)count + SK_COUNT(SEARCH_BUDGETS));
    for (size_t i = 0; ok && i < def->method_count; i++) {
        const char *name = sk_arena_format(&study->arena, "best-%s", def->methods[i]->name);
        const char *path = path_of(study, sk_arena_format(&study->arena, "%s.json", name));
        add_brain(study, DESIGNED_BRAIN, name, path);
        ok = can_save_json(def->saving, path, error);
    }
    for (int i = 0; ok && i < count; i++) {
        add_shipped_brain(study, shipped[i].name);
    }
    Evaluator finals = study->finals;
    finals.opponents_checked = true;
    Trial *trials = SK_NEW(&study->arena, Trial, study->brain_count);
    int64_t games = 0;
    for (size_t i = 0; ok && i < study->brain_count; i++) {
        ok = i < def->method_count || size_shipped_brain(study, &study->brains[i], error);
        trials[i].lineup = i < def->method_count ? "bt" : study->brains[i].lineup;
        games += rounded_games(&finals, study->brains[i].games);
    }
    return ok && evaluator_check(&finals, trials, study->brain_count, error) ? games : 0;
}

// How many games it takes doesn't depend on who the finalists are.
static int64_t plan_draft(Study *study, const char *const *finalists, SkError *error) {
    const size_t methods = study->def.method_count;
    const int64_t budget = DRAFT_BUDGET * study->def.games;
    draft_free(&study->draft);
    study->draft = (Draft){&study->finals,
                           {finalists, methods < FINALISTS ? methods : FINALISTS},
                           .conditions = draft_usual_conditions(),
                           .budget = budget > LEAST_DRAFT_BUDGET ? budget : LEAST_DRAFT_BUDGET,
                           .games = share_of_games(study, SQUAD_DIVISOR)};
    return draft_plan(&study->draft, error);
}

int64_t study_plan(Study *study, SkError *error) {
    static const char *const STAND_INS[FINALISTS] = {"bt", "fsm", "utility"};
    const StudyDef *def = &study->def;
    study->finals = test_evaluator(study, seed_of(study, MOST_STUDY_METHODS, 0));
    study->searches = SK_NEW(&study->arena, StudySearch, search_count(study));
    int64_t games = 0;
    for (size_t i = 0; i < search_count(study); i++) {
        const int64_t own = plan_search(study, i / def->searches, i % def->searches, error);
        if (own == 0 || (i == 0 && !describe_test(study, error))) {
            return 0;
        }
        games += own;
    }
    if (study_is_shard(study)) {
        return games;
    }
    const int64_t brains = plan_brains(study, error);
    const int64_t draft = brains ? plan_draft(study, STAND_INS, error) : 0;
    return draft && can_save_json(def->saving, path_of(study, STUDY_MIXED_FILE), error)
               ? games + brains + draft
               : 0;
}

// A search that ended earlier, here or in a shard, is read from the database.
static bool find_brain(Design *design, SkError *error) {
    if (!design->journal) {
        return design_search(design, error);
    }
    LabStore *store = design->def.evaluator->store;
    Search *search = &design->search;
    const char *key = strrchr(design->journal, '/') + 1;
    search->checkpoint_count =
        lab_read_checkpoints(store, key, search->checkpoints, MOST_CHECKPOINTS, &search->arena);
    if (!lab_check(store, error)) {
        return false;
    }
    return search->checkpoint_count > 0
               ? design_recall(design, error)
               : design_search(design, error) &&
                     lab_store_checkpoints(store, key, search->checkpoints,
                                           search->checkpoint_count, error);
}

// Each search is tested with its own seed, so that the luck of the test is in the spread too.
static bool play_search(Study *study, size_t index, SkError *error) {
    StudySearch *search = &study->searches[index];
    const Evaluator test = test_evaluator(study, search->evaluator.pattern.seed);
    search->evaluator.store = test.store;
    search->evaluator.play = test.play;
    search->evaluator.context = test.context;
    Design *design = &search->design;
    if (!find_brain(design, error) || !design_check(design, error)) {
        return false;
    }
    const int64_t few = share_of_games(study, PACE_DIVISOR);
    SkArena scratch = {0};
    Trial trials[STUDY_PACES + 1] = {trial_of(&test, design->lineup, few, &search->own_pace)};
    for (size_t i = 0; i < STUDY_PACES; i++) {
        const double seconds = STUDY_PACE_SECONDS[i];
        const char *lineup =
            sk_arena_format(&scratch, "%s-think-%g%s,all.think=%g", design->def.label, seconds,
                            strchr(design->lineup, ':'), seconds);
        trials[i + 1] = trial_of(&test, lineup, few, &search->paces[i]);
    }
    const Trial whole = trial_of(&test, design->lineup, study->def.games, &search->test);
    const bool ok = evaluator_play(&test, &whole, 1, error) &&
                    evaluator_play(&test, trials, SK_COUNT(trials), error);
    sk_arena_free(&scratch);
    return ok;
}

void study_rank_methods(const Study *study, size_t order[MOST_STUDY_METHODS]) {
    double losses[MOST_STUDY_METHODS] = {0};
    for (size_t i = 0; i < search_count(study); i++) {
        losses[i / study->def.searches] -= tally_estimate(&study->searches[i].test).score;
    }
    gsl_sort_index(order, losses, 1, study->def.method_count);
}

const StudySearch *study_best_search(const Study *study, size_t method) {
    const StudySearch *best = study_search(study, method, 0);
    for (size_t i = 1; i < study->def.searches; i++) {
        const StudySearch *other = study_search(study, method, i);
        if (tally_estimate(&other->test).score > tally_estimate(&best->test).score) {
            best = other;
        }
    }
    return best;
}

static bool play_finals(Study *study, SkError *error) {
    const StudyDef *def = &study->def;
    study->finals = test_evaluator(study, seed_of(study, MOST_STUDY_METHODS, 0));
    for (size_t i = 0; i < def->method_count; i++) {
        if (!save_json(study_best_search(study, i)->design.brain, def->saving,
                       study->brains[i].lineup, error)) {
            return false;
        }
    }
    Trial *trials = SK_NEW(&study->arena, Trial, study->brain_count);
    for (size_t i = 0; i < study->brain_count; i++) {
        StudyBrain *brain = &study->brains[i];
        trials[i] = trial_of(&study->finals, brain->lineup, brain->games, &brain->tally);
    }
    size_t order[MOST_STUDY_METHODS];
    study_rank_methods(study, order);
    const char **finalists = SK_NEW(&study->arena, const char *, def->method_count);
    for (size_t rank = 0; rank < def->method_count; rank++) {
        finalists[rank] = study->brains[order[rank]].lineup;
    }
    return evaluator_play(&study->finals, trials, study->brain_count, error) &&
           plan_draft(study, finalists, error) > 0 && draft_play(&study->draft, error) &&
           draft_save(&study->draft, def->saving, path_of(study, STUDY_MIXED_FILE), error);
}

// The methods take turns, so that a busy spell of the machine falls on the costs of all.
bool study_play(Study *study, SkError *error) {
    const StudyDef *def = &study->def;
    for (size_t turn = 0; turn < search_count(study); turn++) {
        const size_t index = turn % def->method_count * def->searches + turn / def->method_count;
        if (lab_shard_holds(def->evaluator->pattern.shard, (int64_t)index + 1) &&
            !play_search(study, index, error)) {
            return false;
        }
    }
    return study_is_shard(study) || play_finals(study, error);
}

void study_free(Study *study) {
    for (size_t i = 0; study->searches && i < search_count(study); i++) {
        StudySearch *search = &study->searches[i];
        design_free(&search->design);
        tally_free(&search->test);
        tally_free(&search->own_pace);
        for (size_t pace = 0; pace < STUDY_PACES; pace++) {
            tally_free(&search->paces[pace]);
        }
    }
    for (size_t i = 0; i < study->brain_count; i++) {
        tally_free(&study->brains[i].tally);
    }
    draft_free(&study->draft);
    sk_arena_free(&study->arena);
}
