// Parameter tuning with CMA-ES, and the held-out check of its result.
#include "analysis/experiments/search/tune.h"

#include "analysis/stats/cma_es.h"

#include <stdlib.h>
#include <string.h>

enum {
    LEAST_GENERATIONS = 2,
    MOST_GENERATIONS = 200,
    DIGITS = 3 // of a range, which keeps the games' inputs the same on every machine
};

static bool is_chosen(const Tuning *tuning, const SkParameter *parameter) {
    const Texts chosen = tuning->chosen;
    return chosen.count == 0 ||
           sk_find_row(parameter->name, chosen.items, chosen.count, sizeof *chosen.items) >= 0;
}

static bool choose_parameters(Tuning *tuning, const SkOutline *outline, SkError *error) {
    tuning->parameters = SK_NEW(&tuning->arena, SkParameter, outline->parameter_count);
    SkParameter *ranged = SK_NEW(&tuning->arena, SkParameter, outline->parameter_count);
    size_t ranged_count = 0;
    for (int32_t i = 0; i < outline->parameter_count; i++) {
        SkParameter parameter = outline->parameters[i];
        if (parameter.has_range && parameter.low < parameter.high) {
            parameter.name = sk_arena_text(&tuning->arena, parameter.name);
            ranged[ranged_count++] = parameter;
            tuning->parameters[tuning->parameter_count] = parameter;
            tuning->parameter_count += is_chosen(tuning, &parameter);
        }
    }
    for (size_t i = 0; i < tuning->chosen.count; i++) {
        SkHint hint = {.typed = tuning->chosen.items[i]};
        if (sk_find_row(hint.typed, ranged, ranged_count, sizeof *ranged) < 0) {
            sk_hint_offer_rows(&hint, ranged, ranged_count, sizeof *ranged);
            return sk_reject(error, "--param: %s has no parameter \"%s\" with a range%s",
                             tuning->label, hint.typed, sk_hint_text(&hint));
        }
    }
    return ranged_count > 0 ||
           sk_reject(error,
                     "%s has nothing to tune; give it \"params\", such as {\"flee_below\": "
                     "{\"value\": 0.25, \"range\": [0, 0.8]}}",
                     tuning->label);
}

// The author's file, with its notes; but one that uses others must stand alone wherever it is put.
static cJSON *document_of(const SkJson *source, const SkMatch *match, const SkMatchBrain *brain) {
    cJSON *definition = sk_match_document(match);
    const cJSON *flat = cJSON_GetObjectItem(cJSON_GetObjectItem(definition, "brains"), brain->id);
    cJSON *document =
        cJSON_Duplicate(cJSON_HasObjectItem(flat, "subtrees") ? flat : source->node, true);
    cJSON_Delete(definition);
    return sk_allocated(document);
}

static bool read_brain(Tuning *tuning, SkError *error) {
    const Evaluator *evaluator = tuning->evaluator;
    const size_t name_length = strcspn(tuning->brain, "(");
    if (tuning->brain[name_length] && tuning->brain[strlen(tuning->brain) - 1] == ')') {
        return sk_reject(error,
                         "--ai: tune sets the parameters itself, so give the brain alone, as in "
                         "--ai %.*s; --param chooses which to tune",
                         (int)name_length, tuning->brain);
    }
    SkFiles files = {0};
    SkJson source;
    SkMatch *match = evaluator_find_brain(evaluator, &files, tuning->brain, &source, error)
                         ? evaluator_match(evaluator, 0, tuning->brain, error)
                         : NULL;
    bool ok = match != NULL;
    if (ok) {
        const SkRole *role = &match->roles[match->scenario.squads[evaluator->side].first];
        const SkMatchBrain *brain = &match->brains[role->brain];
        tuning->label = sk_path_stem(source.file, &tuning->arena);
        tuning->document = document_of(&source, match, brain);
        ok = choose_parameters(tuning, sk_brain_outline(brain->brain), error);
    }
    sk_match_destroy(match);
    sk_files_free(&files);
    return ok;
}

int64_t tune_search_games(const Tuning *tuning) {
    return (int64_t)(tuning->generations * tuning->population) * tuning->samples *
           evaluator_seats(tuning->evaluator);
}

// As many generations as samples for each member: more of either alone soon stops helping.
int64_t tune_plan(Tuning *tuning, SkError *error) {
    const Evaluator *evaluator = tuning->evaluator;
    if (!read_brain(tuning, error) ||
        !evaluator_check(evaluator, &(Trial){.lineup = tuning->brain}, 1, error)) {
        return 0;
    }
    tuning->population = cma_es_population(tuning->parameter_count);
    const int64_t round = (int64_t)tuning->population * evaluator_seats(evaluator);
    const int64_t rounds = tuning->budget / round;
    tuning->generations = (size_t)fmin(sqrt((double)rounds), MOST_GENERATIONS);
    if (tuning->generations < LEAST_GENERATIONS) {
        sk_reject(error, "--budget: a search needs at least %lld games",
                  (long long)round * LEAST_GENERATIONS * LEAST_GENERATIONS);
        return 0;
    }
    tuning->samples = rounds / (int64_t)tuning->generations;
    return tune_search_games(tuning) +
           2 * evaluator_samples(evaluator, tuning->games) * evaluator_seats(evaluator);
}

static const char *value_text(Tuning *tuning, const SkParameter *parameter, double share) {
    const double low = (double)parameter->low, high = (double)parameter->high;
    const double unit = pow(10, floor(log10(high - low)) - DIGITS);
    double steps = round((low + share * (high - low)) / unit);
    steps += ((float)(steps * unit) < parameter->low) - ((float)(steps * unit) > parameter->high);
    return sk_arena_format(&tuning->arena, "%.12g", steps * unit + 0);
}

static const char *lineup_at(Tuning *tuning, const double *shares) {
    const char *text = tuning->brain;
    for (size_t i = 0; i < tuning->parameter_count; i++) {
        const SkParameter *parameter = &tuning->parameters[i];
        text = sk_arena_format(&tuning->arena, "%s%c%s=%s", text, i ? ',' : '(', parameter->name,
                               value_text(tuning, parameter, shares[i]));
    }
    return sk_arena_format(&tuning->arena, "%s)", text);
}

// Common random numbers: a generation's members share one seed, and each generation has a new one.
static bool play_generation(Tuning *tuning, CmaEs *cma_es, size_t turn, SkError *error) {
    const size_t count = tuning->population;
    Trial *trials = SK_NEW(&tuning->arena, Trial, count);
    Tally *tallies = SK_NEW(&tuning->arena, Tally, count);
    double *scores = SK_NEW(&tuning->arena, double, count);
    const double *points = cma_es_ask(cma_es);
    Trial member = {.seed = derive_seed(tuning->evaluator->pattern.seed, SEED_OF_GENERATION, turn),
                    .samples = tuning->samples,
                    .turn = turn};
    evaluator_mark_search(tuning->evaluator, "tune", &member, &tuning->arena);
    for (size_t i = 0; i < count; i++) {
        member.lineup = lineup_at(tuning, points + i * tuning->parameter_count);
        member.tally = &tallies[i];
        trials[i] = member;
    }
    const bool ok = evaluator_play(tuning->evaluator, trials, count, error);
    for (size_t i = 0; i < count; i++) {
        scores[i] = tally_estimate(&tallies[i]).score;
        tally_free(&tallies[i]);
    }
    if (ok) {
        cma_es_tell(cma_es, scores);
    }
    return ok;
}

// The result is the mean centre of the last third of the generations, which is steadier than the
// last one, and far steadier than the luckiest member.
static bool search(Tuning *tuning, double *result, SkError *error) {
    const size_t n = tuning->parameter_count, averaged = (tuning->generations + 2) / 3;
    double *centre = tuning->centres =
        SK_NEW(&tuning->arena, double, (tuning->generations + 1) * n);
    for (size_t i = 0; i < n; i++) {
        const SkParameter *parameter = &tuning->parameters[i];
        centre[i] =
            (double)((parameter->value - parameter->low) / (parameter->high - parameter->low));
    }
    CmaEs *cma_es =
        cma_es_create(centre, n, derive_seed(tuning->evaluator->pattern.seed, SEED_OF_RNG, 0));
    bool ok = true;
    for (size_t turn = 0; ok && turn < tuning->generations; turn++) {
        ok = play_generation(tuning, cma_es, turn, error);
        centre += n;
        for (size_t i = 0; i < n; i++) {
            centre[i] = cma_es_mean(cma_es)[i];
            result[i] += turn + averaged >= tuning->generations ? centre[i] / (double)averaged : 0;
        }
    }
    cma_es_destroy(cma_es);
    return ok;
}

static void write_values(Tuning *tuning, const double *shares) {
    const cJSON *table = cJSON_GetObjectItem(tuning->document, "params");
    tuning->tuned = SK_NEW(&tuning->arena, const char *, tuning->parameter_count);
    for (size_t i = 0; i < tuning->parameter_count; i++) {
        const SkParameter *parameter = &tuning->parameters[i];
        tuning->tuned[i] = value_text(tuning, parameter, shares[i]);
        cJSON_ReplaceItemInObject(cJSON_GetObjectItem(table, parameter->name), "value",
                                  cJSON_CreateNumber(strtod(tuning->tuned[i], NULL)));
    }
}

bool tune_play(Tuning *tuning, SkError *error) {
    const Evaluator *evaluator = tuning->evaluator;
    double *shares = SK_NEW(&tuning->arena, double, tuning->parameter_count);
    if (!search(tuning, shares, error)) {
        return false;
    }
    write_values(tuning, shares);
    Trial trials[2] = {{.lineup = tuning->brain,
                        .seed = evaluator->pattern.seed,
                        .samples = evaluator_samples(evaluator, tuning->games),
                        .tally = &tuning->before}};
    trials[1] = trials[0];
    trials[1].lineup = lineup_at(tuning, shares);
    trials[1].tally = &tuning->after;
    const bool ok = evaluator_play(evaluator, trials, SK_COUNT(trials), error);
    tuning->gain = gain_of(&tuning->after, &tuning->before);
    return ok;
}

void tune_free(Tuning *tuning) {
    tally_free(&tuning->before);
    tally_free(&tuning->after);
    cJSON_Delete(tuning->document);
    sk_arena_free(&tuning->arena);
}
