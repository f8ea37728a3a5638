// Plans and plays the study of all methods: round robins, tuning, a draft and a sweep.
#include "analysis/experiments/study.h"

#include "ai/brain/method.h"
#include "lab/output/save_json.h"

enum {
    FINALISTS = 4, // the strongest tuned brains, which are drafted from and made to think less
    // In games, for each of a study's `games`.
    TUNING_BUDGET = 64,
    DRAFT_BUDGET = 200,
    CHECK_GAMES = 16,
    CONTROL_GAMES = 10
};

static const char *const CONTROL_BRAINS[] = {"control-bt", "control-fsm", "control-decision_tree",
                                             "control-utility"};
static const char *const CONTROL_SCENARIO[] = {"yardstick-5v5"};
static const char THINKING[] = "ai.all.think=0.1,0.2,0.5,1,2,4";

static bool find_methods(Study *study, SkError *error) {
    int count = 0;
    const SkShipped *brains = sk_list_shipped(SK_BRAIN_FILE, &count, &study->arena, error);
    const char **names = SK_NEW(&study->arena, const char *, count);
    const SkMethod *method = NULL;
    for (size_t index = 0; brains && (method = sk_method_at(NULL, index)); index++) {
        if (sk_find_row(method->name, brains, (size_t)count, sizeof *brains) >= 0) {
            names[study->methods.count++] = method->name;
        }
    }
    study->methods.items = names;
    return study->methods.count >= FINALISTS ||
           sk_reject(error, "study: the shipped brains are missing; install Skirmish again");
}

static int64_t round_robin_games(Texts lineups, Texts scenarios, int64_t games) {
    return (int64_t)(lineups.count * (lineups.count - 1) / 2 * scenarios.count) * games;
}

static bool play_round_robin(Study *study, StudyRoundRobin which, Texts lineups, Texts scenarios,
                             int64_t games, SkError *error) {
    Evaluator evaluator = *study->evaluator;
    if (which == CONTROLS) {
        evaluator.pattern.setting_count = 0; // they are for the suite
    }
    CompareDef def = {.scenarios = scenarios.items,
                      .scenario_count = scenarios.count,
                      .lineups = lineups.items,
                      .lineup_count = lineups.count,
                      .pattern = evaluator.pattern,
                      .seed_per_scenario = true};
    def.pattern.games = games / 2;
    Comparison *comparison = &study->comparisons[which];
    SkLoader *loader = evaluator_loader(&evaluator, error);
    const bool ok =
        loader && compare_load(comparison, &def, loader, error) &&
        compare_play(comparison, evaluator.store, evaluator.play, evaluator.context, error);
    sk_loader_destroy(loader);
    return ok;
}

static void free_finals(Study *study) {
    draft_free(&study->draft);
    sweep_free(&study->thinking);
}

// How many games these take doesn't depend on who the finalists are.
static int64_t plan_finals(Study *study, Texts finalists, SkError *error) {
    free_finals(study);
    Evaluator *evaluator = &study->finals_evaluator;
    *evaluator = *study->evaluator;
    evaluator->pattern.seed += evaluator->scenarios.count; // past those that chose the finalists
    evaluator->opponents = finalists;
    study->draft =
        (Draft){evaluator, finalists, .conditions = draft_usual_conditions(),
                .budget = DRAFT_BUDGET * study->games, .games = CHECK_GAMES * study->games};
    study->thinking = (Sweep){evaluator, finalists, .games = study->games / 3, .axis_count = 1};
    const int64_t drafting = draft_plan(&study->draft, error);
    const int64_t thinking =
        drafting && axis_parse(study->thinking.axes, THINKING, &study->arena, error)
            ? sweep_plan(&study->thinking, error)
            : 0;
    return thinking ? drafting + thinking : 0;
}

static const char *tuned_path(Study *study, size_t method) {
    return sk_arena_format(&study->arena, "%s/%s-tuned.json", study->folder,
                           study->tunings[method].label);
}

static const char *drafted_path(Study *study) {
    return sk_arena_format(&study->arena, "%s/drafted.json", study->folder);
}

int64_t study_plan(Study *study, SkError *error) {
    if (!find_methods(study, error)) {
        return 0;
    }
    const Texts methods = study->evaluator->opponents = study->methods;
    study->tunings = SK_NEW(&study->arena, Tuning, methods.count);
    int64_t games = 2 * round_robin_games(methods, study->evaluator->scenarios, study->games) +
                    round_robin_games((Texts){CONTROL_BRAINS, SK_COUNT(CONTROL_BRAINS)},
                                      (Texts){CONTROL_SCENARIO, 1}, CONTROL_GAMES * study->games);
    for (size_t i = 0; i < methods.count; i++) {
        study->tunings[i] =
            (Tuning){study->evaluator, methods.items[i], .budget = TUNING_BUDGET * study->games,
                     .games = CHECK_GAMES * study->games};
        const int64_t own = tune_plan(&study->tunings[i], error);
        if (own == 0 || !can_save_json(study->saving, tuned_path(study, i), error)) {
            return 0;
        }
        study->evaluator->opponents_checked = true;
        games += own;
    }
    const int64_t finals = plan_finals(study, (Texts){methods.items, FINALISTS}, error);
    return finals && can_save_json(study->saving, drafted_path(study), error) ? games + finals : 0;
}

static bool tune_all(Study *study, const char **paths, SkError *error) {
    for (size_t i = 0; i < study->methods.count; i++) {
        Tuning *tuning = &study->tunings[i];
        paths[i] = tuned_path(study, i);
        if (!tune_play(tuning, error) ||
            !save_json(tuning->document, study->saving, paths[i], error)) {
            return false;
        }
    }
    return true;
}

static bool play_finals(Study *study, const char *const *paths, SkError *error) {
    const char **finalists = SK_NEW(&study->arena, const char *, FINALISTS);
    for (size_t rank = 0; rank < FINALISTS; rank++) {
        finalists[rank] = paths[study->comparisons[AS_TUNED].tournament.standings[rank].lineup];
    }
    return plan_finals(study, (Texts){finalists, FINALISTS}, error) > 0 &&
           draft_play(&study->draft, error) &&
           draft_save(&study->draft, study->saving, drafted_path(study), error) &&
           sweep_play(&study->thinking, error);
}

bool study_play(Study *study, SkError *error) {
    const Texts scenarios = study->evaluator->scenarios, methods = study->methods;
    const char **paths = SK_NEW(&study->arena, const char *, methods.count);
    return play_round_robin(study, AS_WRITTEN, methods, scenarios, study->games, error) &&
           tune_all(study, paths, error) &&
           play_round_robin(study, AS_TUNED, (Texts){paths, methods.count}, scenarios, study->games,
                            error) &&
           play_round_robin(study, CONTROLS, (Texts){CONTROL_BRAINS, SK_COUNT(CONTROL_BRAINS)},
                            (Texts){CONTROL_SCENARIO, 1}, CONTROL_GAMES * study->games, error) &&
           play_finals(study, paths, error);
}

void study_free(Study *study) {
    free_finals(study);
    for (size_t i = 0; study->tunings && i < study->methods.count; i++) {
        tune_free(&study->tunings[i]);
    }
    for (StudyRoundRobin which = 0; which < STUDY_ROUND_ROBINS; which++) {
        compare_free(&study->comparisons[which]);
    }
    sk_arena_free(&study->arena);
}
