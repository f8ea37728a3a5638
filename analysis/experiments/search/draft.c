// The draft: successive halving over brains for roles and over switches, then a held-out check.
#include "analysis/experiments/search/draft.h"

#include "analysis/experiments/compare/display_names.h"
#include "lab/output/folder.h"
#include "lab/output/save_json.h"
#include "sim/base/build_info.h"
#include "sim/base/portable_paths.h"

#include <stdlib.h>
#include <string.h>

enum {
    SWITCH_BUDGET_PARTS = 5 // of which switches get one
};

Texts draft_usual_conditions(void) {
    static const char *const CONDITIONS[] = {"enemies > 0", "health < max_health / 2",
                                             "time >= 30"};
    return (Texts){CONDITIONS, SK_COUNT(CONDITIONS)};
}

size_t draft_pure_lineup(size_t brain) {
    return 1 + brain;
}

size_t draft_swap_lineup(const Draft *draft, size_t role, size_t brain) {
    const size_t others = draft->brains.count - 1, pick = draft->picks[role];
    return brain == pick ? 0 : 1 + draft->brains.count + role * others + brain - (brain > pick);
}

const char *draft_who(const Draft *draft, DraftSwitch change) {
    return change.who < draft->roles.count ? draft->roles.items[change.who] : "all";
}

bool draft_switch_is_idle(const Draft *draft) {
    const DraftSwitch change = draft->best_switch;
    return change.who < draft->roles.count && draft->picks[change.who] == change.to &&
           !draft_switch_helps(draft);
}

bool draft_switch_helps(const Draft *draft) {
    const Gain gain = draft->gains[draft->lineup_count - 1];
    return draft->conditions.count > 0 && gain_is_significant(gain) && gain.value > 0;
}

static cJSON *write_lineup(const Draft *draft, const char *const *brains, const size_t *picks,
                           const DraftSwitch *change) {
    cJSON *lineup = cJSON_CreateObject();
    cJSON_AddStringToObject(lineup, "default", brains[0]);
    for (size_t role = 0; role < draft->roles.count; role++) {
        cJSON_AddStringToObject(lineup, draft->roles.items[role], brains[picks[role]]);
    }
    if (change) {
        cJSON *entry = cJSON_CreateObject();
        cJSON_AddStringToObject(entry, "who", draft_who(draft, *change));
        cJSON_AddStringToObject(entry, "if", draft->conditions.items[change->condition]);
        cJSON_AddStringToObject(entry, "to", brains[change->to]);
        cJSON_AddItemToArray(cJSON_AddArrayToObject(lineup, "switches"), entry);
    }
    return lineup;
}

static const char *lineup_text(Draft *draft, const size_t *picks, const DraftSwitch *change) {
    SkArena scratch = {0};
    const char *label = "";
    for (size_t role = 0; role < draft->roles.count; role++) {
        label = sk_arena_format(&scratch, "%s,%s=%s", label, draft->roles.items[role],
                                draft->labels[picks[role]]);
    }
    if (change) {
        label =
            sk_arena_format(&scratch, "%s; %s to %s if %s", label, draft_who(draft, *change),
                            draft->labels[change->to], draft->conditions.items[change->condition]);
    }
    cJSON *lineup = write_lineup(draft, draft->brains.items, picks, change);
    char *json = sk_allocated(cJSON_PrintUnformatted(lineup));
    const char *text = sk_arena_format(&draft->arena, "%s:%s", label + 1, json);
    free(json);
    cJSON_Delete(lineup);
    sk_arena_free(&scratch);
    return text;
}

// Adds how lineups can name the agents that are drafted for: by type, and if asked also by name.
static bool gather_roles(Draft *draft, bool with_agents, SkNames *names, SkError *error) {
    const Evaluator *evaluator = draft->evaluator;
    for (size_t scenario = 0; scenario < evaluator->scenarios.count; scenario++) {
        SkMatch *match = evaluator_match(evaluator, scenario, draft->brains.items[0], error);
        if (!match) {
            return false;
        }
        for (int i = 0; i < match->scenario.agent_count; i++) {
            const SkAgentDef *agent = &match->scenario.agents[i];
            if (agent->squad == evaluator->side ||
                (agent->squad == sk_rival(evaluator->side) && !evaluator->one_sided)) {
                sk_names_add(names, agent->type, &draft->arena);
                if (with_agents) {
                    sk_names_add(names, strchr(agent->name, '.') + 1, &draft->arena);
                }
            }
        }
        sk_match_destroy(match);
    }
    return true;
}

static bool find_roles(Draft *draft, SkError *error) {
    SkNames types = {0};
    const bool ok = gather_roles(draft, false, &types, error);
    const char **roles = SK_NEW(&draft->arena, const char *, types.count);
    for (int i = 0; i < types.count; i++) {
        roles[i] = types.items[i].name;
    }
    draft->roles = (Texts){roles, (size_t)types.count};
    return ok;
}

static bool check_roles(Draft *draft, SkError *error) {
    SkNames known = {0};
    if (!gather_roles(draft, true, &known, error)) {
        return false;
    }
    for (size_t role = 0; role < draft->roles.count; role++) {
        SkHint hint = {.typed = draft->roles.items[role]};
        if (sk_names_find(&known, hint.typed) < 0) {
            sk_hint_offer_rows(&hint, known.items, (size_t)known.count, sizeof *known.items);
            return sk_reject(error, "--role: no agent has the type or name \"%s\"%s", hint.typed,
                             sk_hint_text(&hint));
        }
    }
    return true;
}

static bool find_labels(Draft *draft, SkError *error) {
    const Evaluator *evaluator = draft->evaluator;
    const size_t count = draft->brains.count;
    uint64_t *hashes = SK_NEW(&draft->arena, uint64_t, count);
    draft->labels = SK_NEW(&draft->arena, const char *, count);
    for (size_t brain = 0; brain < count; brain++) {
        SkMatch *match = evaluator_match(evaluator, 0, draft->brains.items[brain], error);
        if (!match) {
            return false;
        }
        draft->labels[brain] = sk_arena_text(&draft->arena, match->labels[evaluator->side]);
        hashes[brain] = match->lineup_hashes[evaluator->side];
        sk_match_destroy(match);
        for (size_t other = 0; other < brain; other++) {
            if (hashes[other] == hashes[brain]) {
                return sk_reject(error, "--ai: \"%s\" and \"%s\" are the same brain; keep one",
                                 draft->brains.items[other], draft->brains.items[brain]);
            }
        }
    }
    disambiguate_names(draft->labels, draft->brains.items, count);
    return true;
}

// Every brain, role and condition is in one of these lineups.
static bool check_choices(Draft *draft, SkError *error) {
    const size_t conditions = draft->conditions.count;
    const size_t count = conditions > draft->brains.count ? conditions : draft->brains.count;
    Trial *trials = SK_NEW(&draft->arena, Trial, count);
    for (size_t i = 0; i < count; i++) {
        size_t picks[MOST_HALVING_FACTORS];
        for (size_t role = 0; role < draft->roles.count; role++) {
            picks[role] = i % draft->brains.count;
        }
        const DraftSwitch change = {draft->roles.count, i, 0};
        trials[i].lineup = lineup_text(draft, picks, i < conditions ? &change : NULL);
    }
    return evaluator_check(draft->evaluator, trials, count, error);
}

static bool plan_races(Draft *draft, SkError *error) {
    const size_t brains = draft->brains.count, roles = draft->roles.count;
    const uint64_t seed = draft->evaluator->pattern.seed;
    const int64_t budget = draft->budget / evaluator_seats(draft->evaluator);
    if (budget < (int64_t)LEAST_HALVING_BUDGET * SWITCH_BUDGET_PARTS) {
        return sk_reject(error, "--budget: a race needs at least %d games",
                         LEAST_HALVING_BUDGET * SWITCH_BUDGET_PARTS *
                             evaluator_seats(draft->evaluator));
    }
    if (draft->conditions.count) {
        draft->switch_race = (HalvingDef){3,
                                          {roles + 1, draft->conditions.count, brains},
                                          budget / SWITCH_BUDGET_PARTS,
                                          derive_seed(seed, SEED_OF_RNG, 1)};
    }
    draft->race = (HalvingDef){.budget = budget - draft->switch_race.budget,
                               .seed = derive_seed(seed, SEED_OF_RNG, 0)};
    while (draft->race.factor_count < roles && draft->race.factor_count < MOST_HALVING_FACTORS) {
        draft->race.levels[draft->race.factor_count++] = brains;
    }
    return (roles <= MOST_HALVING_FACTORS &&
            halving_size(&draft->race) <= MOST_HALVING_CANDIDATES &&
            halving_size(&draft->switch_race) <= MOST_HALVING_CANDIDATES) ||
           sk_reject(error,
                     "draft: %zu brains over %zu roles are more than %d squads; name fewer with "
                     "--ai or --role",
                     brains, roles, MOST_HALVING_CANDIDATES);
}

int64_t draft_plan(Draft *draft, SkError *error) {
    const size_t brains = draft->brains.count;
    if (brains < 2) {
        sk_reject(error, "draft chooses among brains; give --ai at least twice");
        return 0;
    }
    if (!find_labels(draft, error) ||
        !(draft->roles.count ? check_roles : find_roles)(draft, error) ||
        !plan_races(draft, error) || !check_choices(draft, error)) {
        return 0;
    }
    draft->lineup_count =
        1 + brains + draft->roles.count * (brains - 1) + (draft->conditions.count > 0);
    draft->lineups = SK_NEW(&draft->arena, DraftLineup, draft->lineup_count);
    return (halving_plan(&draft->race).samples + halving_plan(&draft->switch_race).samples +
            (int64_t)draft->lineup_count * evaluator_samples(draft->evaluator, draft->games)) *
           evaluator_seats(draft->evaluator);
}

static void read_picks(const Draft *draft, size_t candidate, size_t *picks) {
    for (size_t role = 0; role < draft->roles.count; role++) {
        picks[role] = halving_choice(&draft->race, candidate, role);
    }
}

static DraftSwitch read_switch(const Draft *draft, size_t candidate) {
    const HalvingDef *race = &draft->switch_race;
    return (DraftSwitch){halving_choice(race, candidate, 0), halving_choice(race, candidate, 1),
                         halving_choice(race, candidate, 2)};
}

typedef struct {
    Draft *draft;
    const HalvingDef *race;
    SkError *error;
} RaceContext;

static const char *candidate_lineup(const RaceContext *search, size_t candidate) {
    Draft *draft = search->draft;
    if (search->race == &draft->switch_race) {
        const DraftSwitch change = read_switch(draft, candidate);
        return lineup_text(draft, draft->picks, &change);
    }
    size_t picks[MOST_HALVING_FACTORS];
    read_picks(draft, candidate, picks);
    return lineup_text(draft, picks, NULL);
}

static bool run_evaluations(void *context, Evaluation *evaluations, size_t count) {
    const RaceContext *search = context;
    Trial *trials = sk_alloc(count, sizeof *trials);
    Tally *tallies = sk_alloc(count, sizeof *tallies);
    Trial candidate = {0};
    evaluator_mark_search(search->draft->evaluator, "draft", &candidate, &search->draft->arena);
    for (size_t i = 0; i < count; i++) {
        candidate.lineup = candidate_lineup(search, evaluations[i].candidate);
        candidate.seed = derive_seed(search->race->seed, SEED_OF_BLOCK, evaluations[i].block);
        candidate.samples = evaluations[i].samples;
        candidate.turn = evaluations[i].block;
        candidate.tally = &tallies[i];
        trials[i] = candidate;
    }
    const bool ok = evaluator_play(search->draft->evaluator, trials, count, search->error);
    for (size_t i = 0; i < count; i++) {
        evaluations[i].score = ok ? tally_estimate(&tallies[i]).score : 0;
        tally_free(&tallies[i]);
    }
    free(tallies);
    free(trials);
    return ok;
}

static void list_final_lineups(Draft *draft) {
    DraftLineup *lineups = draft->lineups;
    for (size_t brain = 0; brain < draft->brains.count; brain++) {
        lineups[draft_pure_lineup(brain)].lineup = draft->brains.items[brain];
        for (size_t role = 0; role < draft->roles.count; role++) {
            size_t picks[MOST_HALVING_FACTORS];
            memcpy(picks, draft->picks, sizeof picks);
            picks[role] = brain;
            lineups[draft_swap_lineup(draft, role, brain)].lineup = lineup_text(draft, picks, NULL);
        }
    }
    if (draft->conditions.count) {
        lineups[draft->lineup_count - 1].lineup =
            lineup_text(draft, draft->picks, &draft->best_switch);
    }
}

// Three questions, and so three families of tests.
static bool check_on_held_out_seeds(Draft *draft, SkError *error) {
    const Evaluator *evaluator = draft->evaluator;
    const size_t count = draft->lineup_count, brains = draft->brains.count;
    list_final_lineups(draft);
    Trial *trials = SK_NEW(&draft->arena, Trial, count);
    for (size_t i = 0; i < count; i++) {
        trials[i] = (Trial){.lineup = draft->lineups[i].lineup,
                            .seed = evaluator->pattern.seed,
                            .samples = evaluator_samples(evaluator, draft->games),
                            .tally = &draft->lineups[i].tally};
    }
    if (!evaluator_play(evaluator, trials, count, error)) {
        return false;
    }
    draft->gains = SK_NEW(&draft->arena, Gain, count);
    for (size_t i = 0; i < count; i++) {
        draft->gains[i] = i ? gain_of(&draft->lineups[i].tally, &draft->lineups[0].tally) : NO_GAIN;
    }
    gains_correct(draft->gains + 1, brains);
    gains_correct(draft->gains + 1 + brains, draft->roles.count * (brains - 1));
    return true;
}

bool draft_play(Draft *draft, SkError *error) {
    size_t winner = 0;
    if (!halving_run(&draft->race, run_evaluations, &(RaceContext){draft, &draft->race, error},
                     &winner)) {
        return false;
    }
    read_picks(draft, winner, draft->picks);
    if (draft->conditions.count) {
        const HalvingDef *race = &draft->switch_race;
        if (!halving_run(race, run_evaluations, &(RaceContext){draft, race, error}, &winner)) {
            return false;
        }
        draft->best_switch = read_switch(draft, winner);
    }
    return check_on_held_out_seeds(draft, error);
}

// A lineup's file looks for brains beside itself, so users' own need their paths.
static const char *brain_path_from(Draft *draft, const char *typed, const char *folder) {
    const char *values = typed[strlen(typed) - 1] == ')' ? strchr(typed, '(') : NULL;
    const char *name =
        sk_arena_format(&draft->arena, "%.*s", values ? (int)(values - typed) : INT32_MAX, typed);
    SkFiles files = {0};
    SkJson brain;
    const bool found = evaluator_find_brain(draft->evaluator, &files, name, &brain, &(SkError){0});
    const bool shipped =
        found && !strchr(name, '/') && strncmp(brain.file, sk_home(), strlen(sk_home())) == 0;
    char *path = found && !shipped ? realpath(brain.file, NULL) : NULL;
    if (path) {
        const char *relative =
            sk_path_relative(path, sk_real_folder(folder, &draft->arena), &draft->arena);
        typed = sk_arena_format(&draft->arena, "%s%s", relative[1] == '/' ? relative + 2 : relative,
                                values ? values : "");
    }
    free(path);
    sk_files_free(&files);
    return typed;
}

bool draft_save(Draft *draft, LabOutput output, const char *path, SkError *error) {
    const char *folder = sk_path_folder(path, &draft->arena);
    if (*folder && !lab_make_folder(folder, error)) { // the brains' paths start there
        return false;
    }
    const char **names = SK_NEW(&draft->arena, const char *, draft->brains.count);
    for (size_t brain = 0; brain < draft->brains.count; brain++) {
        names[brain] = brain_path_from(draft, draft->brains.items[brain], folder);
    }
    cJSON *lineup = write_lineup(draft, names, draft->picks,
                                 draft_switch_helps(draft) ? &draft->best_switch : NULL);
    const bool saved = save_json(lineup, output, path, error);
    cJSON_Delete(lineup);
    return saved;
}

void draft_free(Draft *draft) {
    for (size_t i = 0; i < draft->lineup_count; i++) {
        tally_free(&draft->lineups[i].tally);
    }
    sk_arena_free(&draft->arena);
}
