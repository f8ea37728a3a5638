// Words the study's answers. A difference that isn't shown is given as its bound.
#include "analysis/study/answers.h"

#include "analysis/experiments/compare/display_names.h"

#include <gsl/gsl_sort_double.h>
#include <string.h>

// A measure by which the methods are ranked.
typedef struct {
    MeasureSearch *measure;
    const char *winner; // "is the strongest"
    const char *unit;   // of the mean
    const char *step;   // of a difference; NULL for logarithms, whose differences are factors
    bool less_is_better, grammars_only;
} Ranking;

// No two scores are further apart.
static const double ALL_POINTS = 100;

// Rounds a bound up, so that it stays true.
static double rounded_up(double bound) {
    return ceil(10 * bound) / 10;
}

static const char *amount_text(SkArena *arena, const Ranking *ranking, double difference) {
    difference = *ranking->unit == '%' ? fmin(difference, ALL_POINTS) : difference;
    return ranking->step ? sk_arena_format(arena, "%.1f %s", rounded_up(difference), ranking->step)
                         : sk_arena_format(arena, "a factor of %.1f", rounded_up(exp(difference)));
}

// Leaves out the methods without a grammar if asked, and names those that stay.
static Samples samples_of(const Study *study, MeasureSearch *measure, bool grammars_only,
                          const char **names, SkArena *arena) {
    const Samples all = measure_searches(study, measure, 0, arena);
    Samples kept = {0};
    for (size_t i = 0; i < all.count; i++) {
        if (!grammars_only || study->def.methods[i]->grammar) {
            names[kept.count] = study->def.methods[i]->name;
            kept.groups[kept.count++] = all.groups[i];
        }
    }
    return kept;
}

static void say_ranking(Document *document, const Study *study, const Ranking *ranking) {
    SkArena *arena = &document->arena;
    const char *names[MOST_STUDY_METHODS], *beaten[MOST_STUDY_METHODS], *close[MOST_STUDY_METHODS];
    const Samples samples =
        samples_of(study, ranking->measure, ranking->grammars_only, names, arena);
    if (samples.count < 2) {
        return;
    }
    double keys[MOST_STUDY_METHODS];
    size_t order[MOST_STUDY_METHODS], beaten_count = 0, close_count = 0;
    for (size_t i = 0; i < samples.count; i++) {
        keys[i] = (ranking->less_is_better ? 1 : -1) * group_mean(samples.groups[i]).value;
    }
    gsl_sort_index(order, keys, 1, samples.count);
    for (size_t rank = 1; rank < samples.count; rank++) {
        const size_t best = order[0], other = order[rank];
        Estimate lead = ranking->less_is_better ? samples_difference(&samples, other, best)
                                                : samples_difference(&samples, best, other);
        if (lead.interval.low > 0) {
            lead = ranking->step ? lead : estimate_exp(lead);
            beaten[beaten_count++] = sk_arena_format(
                arena, "%s by %s%.1f%s%s (%.1f to %.1f)", names[other],
                ranking->step ? "" : "a factor of ", lead.value, ranking->step ? " " : "",
                ranking->step ? ranking->step : "", lead.interval.low, lead.interval.high);
        } else {
            close[close_count++] = sk_arena_format(
                arena, "%s of %s", amount_text(arena, ranking, estimate_bound(lead)), names[other]);
        }
    }
    Estimate mean = group_mean(samples.groups[order[0]]);
    mean = ranking->step ? mean : estimate_exp(mean);
    const int digits = ranking->step ? 1 : 0;
    document_say(document, "%s %s%s: %.*f%s (95%% interval %.*f to %.*f).%s%s", names[order[0]],
                 ranking->winner, close_count ? " here" : "", digits, mean.value, ranking->unit,
                 digits, fmax(0, mean.interval.low), digits,
                 *ranking->unit == '%' ? fmin(100, mean.interval.high) : mean.interval.high,
                 beaten_count ? sk_arena_format(arena, " It beats %s.",
                                                list_in_words(arena, beaten, beaten_count))
                              : "",
                 close_count ? sk_arena_format(arena, " It is within %s.",
                                               list_in_words(arena, close, close_count))
                             : "");
}

static void say_spread(Document *document, const Study *study, bool grammars_only) {
    const char *names[MOST_STUDY_METHODS];
    const Samples samples = samples_of(study, test_score, grammars_only, names, &document->arena);
    if (samples.count < 2 || (grammars_only && samples.count == study->def.method_count)) {
        return;
    }
    const Estimate share = groups_variance_share(samples.groups, samples.count);
    if (isnan(share.value)) {
        document_say(document, "Every search%s scored the same.",
                     grammars_only ? " of a grammar" : "");
        return;
    }
    double widest = 0;
    for (const Group *group = samples.groups; group < samples.groups + samples.count; group++) {
        for (size_t i = 0; i < group->count * group->count; i++) {
            widest =
                fmax(widest, group->values[i / group->count] - group->values[i % group->count]);
        }
    }
    document_say(document,
                 "%s method explains %.0f%% of the variance between brains (95%% interval %.0f%% "
                 "to %.0f%%), and the luck of a search and its test the rest. Two searches in one "
                 "method ended up to %.1f points apart.",
                 grammars_only ? "Without the network, the" : "The", 100 * share.value,
                 100 * share.interval.low, 100 * share.interval.high, widest);
}

void say_strongest(Document *document, const Study *study) {
    say_ranking(document, study,
                &(Ranking){test_score, "has the highest score", "%", .step = "points"});
    say_spread(document, study, false);
    say_spread(document, study, true);
}

static const char *brain_text(SkArena *arena, const StudyBrain *brain) {
    return sk_arena_format(
        arena, "%s, with %.1f%% at %s ns", brain->name, 100 * tally_estimate(&brain->tally).score,
        format_number(arena, COLUMN_FIXED, 0, cost_of(&brain->tally.costs).mean));
}

static const StudyBrain *strongest_of(const StudyBrain *brains, size_t count) {
    const StudyBrain *best = brains;
    for (const StudyBrain *brain = brains; brain < brains + count; brain++) {
        if (tally_estimate(&brain->tally).score > tally_estimate(&best->tally).score) {
            best = brain;
        }
    }
    return best;
}

void say_costs(Document *document, const Study *study) {
    static const Ranking RANKINGS[] = {
        {learning_score, "learns fastest", "% on average over its learning curve", "points", false,
         false},
        {node_count, "gives the smallest brains", " nodes", "nodes", true, true},
        {log_decision_cost, "is the cheapest to run", " ns an agent-tick", NULL, true, false},
        {log_tick_cost, "has the cheapest slow tick", " ns for the squad, at the 99th percentile",
         NULL, true, false}};
    for (size_t i = 0; i < SK_COUNT(RANKINGS); i++) {
        say_ranking(document, study, &RANKINGS[i]);
    }
    const size_t designed = study->def.method_count;
    document_say(document,
                 "Of the designed brains the highest score is that of %s; of the shipped, %s.",
                 brain_text(&document->arena, strongest_of(study->brains, designed)),
                 brain_text(&document->arena,
                            strongest_of(study->brains + designed, study->brain_count - designed)));
}

bool is_first_of_objective(const Study *study, size_t scenario) {
    return sk_find_row(study->objectives[scenario], study->objectives, scenario,
                       sizeof *study->objectives) < 0;
}

size_t objective_count(const Study *study) {
    size_t count = 0;
    for (size_t i = 0; i < study->finals.scenarios.count; i++) {
        count += is_first_of_objective(study, i);
    }
    return count;
}

static const char *leader_text(const Study *study, size_t scenario, SkArena *arena) {
    const Samples scores = measure_searches(study, objective_score, scenario, arena);
    size_t best = 0;
    for (size_t i = 1; i < scores.count; i++) {
        best =
            group_mean(scores.groups[i]).value > group_mean(scores.groups[best]).value ? i : best;
    }
    return sk_arena_format(arena, "%s in %s (%.1f%%)", study->def.methods[best]->name,
                           study->objectives[scenario], group_mean(scores.groups[best]).value);
}

// An interaction: a method's lead over the others in one objective, less its lead in the rest.
static void say_objectives(Document *document, const Study *study) {
    SkArena *arena = &document->arena;
    const size_t family = objective_count(study) * study->def.method_count;
    const char **shown = SK_NEW(arena, const char *, family);
    const char **leaders = SK_NEW(arena, const char *, family);
    size_t shown_count = 0, leader_count = 0;
    double bound = 0;
    for (size_t scenario = 0; scenario < study->finals.scenarios.count; scenario++) {
        if (!is_first_of_objective(study, scenario)) {
            continue;
        }
        leaders[leader_count++] = leader_text(study, scenario, arena);
        const Samples edges = measure_searches(study, objective_edge, scenario, arena);
        for (size_t method = 0; method < edges.count; method++) {
            const Estimate lead = samples_lead(&edges, method, family);
            if (lead.interval.low > 0 || lead.interval.high < 0) {
                shown[shown_count++] = sk_arena_format(
                    arena, "%s by %+.1f points in %s (%+.1f to %+.1f)",
                    study->def.methods[method]->name, lead.value, study->objectives[scenario],
                    lead.interval.low, lead.interval.high);
            } else {
                bound = fmax(bound, estimate_bound(lead));
            }
        }
    }
    const char *rest = sk_arena_format(
        arena,
        "%s method's lead over the others in one objective is within %.1f points of its "
        "lead in the rest.",
        shown_count ? "Otherwise each" : "Each", rounded_up(bound));
    document_say(document, "The highest means are those of %s. %s%s",
                 list_in_words(arena, leaders, leader_count),
                 shown_count
                     ? sk_arena_format(arena, "The objective matters: it moves the lead of %s. ",
                                       list_in_words(arena, shown, shown_count))
                     : "",
                 shown_count < family ? rest : "");
}

static const char *gain_or_bound(SkArena *arena, Gain gain, const char *other) {
    const Estimate points = {
        100 * gain.value,
        {100 * fmin(gain.value, gain.interval.low), 100 * fmax(gain.value, gain.interval.high)}};
    const char *interval = sk_arena_format(arena, "(%+.1f, 95%% interval %+.1f to %+.1f)",
                                           points.value, points.interval.low, points.interval.high);
    return points.interval.low > 0 || points.interval.high < 0
               ? sk_arena_format(arena, "%s %s %s", points.value > 0 ? "beats" : "is behind", other,
                                 interval)
               : sk_arena_format(arena, "is within %.1f points of %s %s",
                                 rounded_up(estimate_bound(points)), other, interval);
}

static void say_mixing(Document *document, const Draft *draft) {
    SkArena *arena = &document->arena;
    const DraftLineup *mixed = draft->lineups;
    size_t best = 0;
    for (size_t i = 1; i < draft->brains.count; i++) {
        if (draft->gains[draft_pure_lineup(i)].value >
            draft->gains[draft_pure_lineup(best)].value) {
            best = i;
        }
    }
    const Tally *single = &draft->lineups[draft_pure_lineup(best)].tally;
    const char **roles = SK_NEW(arena, const char *, draft->roles.count);
    bool is_pure = true;
    for (size_t i = 0; i < draft->roles.count; i++) {
        roles[i] =
            sk_arena_format(arena, "%s=%s", draft->roles.items[i], draft->labels[draft->picks[i]]);
        is_pure &= draft->picks[i] == best;
    }
    const char *alone = sk_arena_format(arena, "%s alone", draft->labels[best]);
    if (is_pure) {
        document_say(document, "The draft found no mixed squad to prefer to %s.", alone);
    } else {
        document_say(document, "The drafted squad, %s, %s.",
                     list_in_words(arena, roles, draft->roles.count),
                     gain_or_bound(arena, gain_of(&mixed->tally, single), alone));
    }
    const DraftSwitch change = draft->best_switch;
    const Tally *switching = &draft->lineups[draft->lineup_count - 1].tally;
    if (draft_switch_is_idle(draft)) {
        document_say(document, "Of the switches in mid-game that were tried, none did better than "
                               "keeping each brain.");
    } else {
        document_say(
            document,
            "With the best switch that was found, of %s to %s if %s, that squad %s, and %s.",
            draft_who(draft, change), draft->labels[change.to],
            draft->conditions.items[change.condition],
            gain_or_bound(arena, gain_of(switching, single), alone),
            gain_or_bound(arena, gain_of(switching, &mixed->tally), "itself without the switch"));
    }
}

void say_objectives_and_mixing(Document *document, const Study *study) {
    if (objective_count(study) > 1) {
        say_objectives(document, study);
    } else {
        document_say(document, "The test has one objective, %s, so it says nothing of others.",
                     study->objectives[0]);
    }
    say_mixing(document, &study->draft);
}

void say_thinking(Document *document, const Study *study) {
    SkArena *arena = &document->arena;
    const char *paces[STUDY_PACES];
    for (size_t pace = 0; pace < STUDY_PACES; pace++) {
        const Samples changes = measure_searches(study, pace_change, pace, arena),
                      ratios = measure_searches(study, log_pace_cost_ratio, pace, arena);
        const Estimate change = samples_mean(&changes);
        paces[pace] = sk_arena_format(
            arena, "every %g s by %+.1f points (%+.1f to %+.1f) at %.0f%% of the cost",
            STUDY_PACE_SECONDS[pace], change.value, change.interval.low, change.interval.high,
            100 * exp(samples_mean(&ratios).value));
    }
    document_say(document, "Over all designed brains, deciding less often changes the score: %s.",
                 list_in_words(arena, paces, STUDY_PACES));
}
