// Parameter tuning with CMA-ES, and the held-out check of its result.
#include "analysis/experiments/search/tune.h"

#include "analysis/stats/optimisers/cma_es.h"

#include <stdlib.h>
#include <string.h>

enum {
    LEAST_GENERATIONS = 2,
    MOST_GENERATIONS = 200,
    DIGITS = 3 // of a range, which keeps the games' inputs the same on every machine
};

// The start of a choice's coordinates: the written one leads, but others are drawn often.
#define CHOSEN_START 0.6
#define OTHER_START 0.45

// Choices have no order, so each has a coordinate, and the highest wins.
static size_t dimensions_of(const SkParameter *parameter) {
    return parameter->type == SK_CHOICE_PARAMETER ? (size_t)parameter->high + 1 : 1;
}

static void keep_texts(SkParameter *parameter, SkArena *arena) {
    parameter->name = sk_arena_text(arena, parameter->name);
    if (parameter->choices) {
        const char **choices = SK_NEW(arena, const char *, dimensions_of(parameter));
        for (size_t i = 0; i < dimensions_of(parameter); i++) {
            choices[i] = sk_arena_text(arena, parameter->choices[i]);
        }
        parameter->choices = choices;
    }
}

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
            keep_texts(&parameter, &tuning->arena);
            ranged[ranged_count++] = parameter;
            if (is_chosen(tuning, &parameter)) {
                tuning->parameters[tuning->parameter_count++] = parameter;
                tuning->dimensions += dimensions_of(&parameter);
            }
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
        tuning->document = evaluator_standalone_brain(evaluator, &source, match);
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
    tuning->population = cma_es_population(tuning->dimensions);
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

// The value that a parameter's coordinates stand for. Whole numbers get equal parts of the axis.
static double value_at(const SkParameter *parameter, const double *shares) {
    const double low = (double)parameter->low, high = (double)parameter->high;
    if (parameter->type == SK_CHOICE_PARAMETER) {
        size_t best = (size_t)parameter->value;
        for (size_t i = 0; i < dimensions_of(parameter); i++) {
            best = shares[i] > shares[best] ? i : best;
        }
        return (double)best;
    }
    if (parameter->type != SK_NUMBER_PARAMETER) {
        return fmax(low, fmin(high, low + floor(*shares * (high - low + 1))));
    }
    const double unit = pow(10, floor(log10(high - low)) - DIGITS);
    double steps = round((low + *shares * (high - low)) / unit);
    steps += ((float)(steps * unit) < parameter->low) - ((float)(steps * unit) > parameter->high);
    return steps * unit + 0;
}

// The coordinates of the value as written.
static void write_start(const SkParameter *parameter, double *shares) {
    const float above = parameter->value - parameter->low, width = parameter->high - parameter->low;
    if (parameter->type == SK_CHOICE_PARAMETER) {
        for (size_t i = 0; i < dimensions_of(parameter); i++) {
            shares[i] = i == (size_t)above ? CHOSEN_START : OTHER_START;
        }
    } else {
        *shares = (double)(parameter->type == SK_NUMBER_PARAMETER ? above / width
                                                                  : (above + 0.5f) / (width + 1));
    }
}

static const char *lineup_at(Tuning *tuning, const double *shares) {
    const char *text = tuning->brain;
    for (size_t i = 0; i < tuning->parameter_count; i++) {
        const SkParameter *parameter = &tuning->parameters[i];
        text = sk_arena_format(
            &tuning->arena, "%s%c%s=%s", text, i ? ',' : '(', parameter->name,
            sk_parameter_text(parameter, value_at(parameter, shares), &tuning->arena));
        shares += dimensions_of(parameter);
    }
    return sk_arena_format(&tuning->arena, "%s)", text);
}

static void record_centre(Tuning *tuning, size_t generation, const double *shares) {
    double *centre = tuning->centres + generation * tuning->parameter_count;
    for (size_t i = 0; i < tuning->parameter_count; i++) {
        const SkParameter *parameter = &tuning->parameters[i];
        centre[i] = parameter->type == SK_NUMBER_PARAMETER
                        ? *shares
                        : (value_at(parameter, shares) - (double)parameter->low) /
                              (double)(parameter->high - parameter->low);
        shares += dimensions_of(parameter);
    }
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
        member.lineup = lineup_at(tuning, points + i * tuning->dimensions);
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
    const size_t n = tuning->dimensions, averaged = (tuning->generations + 2) / 3;
    tuning->centres =
        SK_NEW(&tuning->arena, double, (tuning->generations + 1) * tuning->parameter_count);
    double *centre = SK_NEW(&tuning->arena, double, n);
    for (size_t i = 0, first = 0; i < tuning->parameter_count; i++) {
        write_start(&tuning->parameters[i], centre + first);
        first += dimensions_of(&tuning->parameters[i]);
    }
    record_centre(tuning, 0, centre);
    CmaEs *cma_es =
        cma_es_create(centre, n, derive_seed(tuning->evaluator->pattern.seed, SEED_OF_RNG, 0));
    bool ok = true;
    for (size_t turn = 0; ok && turn < tuning->generations; turn++) {
        ok = play_generation(tuning, cma_es, turn, error);
        record_centre(tuning, turn + 1, cma_es_mean(cma_es));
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
    tuning->tuned = SK_NEW(&tuning->arena, double, tuning->parameter_count);
    for (size_t i = 0; i < tuning->parameter_count; i++) {
        const SkParameter *parameter = &tuning->parameters[i];
        tuning->tuned[i] = value_at(parameter, shares);
        shares += dimensions_of(parameter);
        cJSON_ReplaceItemInObject(cJSON_GetObjectItem(table, parameter->name), "value",
                                  sk_parameter_json(parameter, tuning->tuned[i]));
    }
}

bool tune_play(Tuning *tuning, SkError *error) {
    const Evaluator *evaluator = tuning->evaluator;
    double *shares = SK_NEW(&tuning->arena, double, tuning->dimensions);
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
