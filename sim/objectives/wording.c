// Text that describes an objective's task and a game's ending: the shared and default phrases.
#include "sim/objectives/wording.h"

const SkWording *sk_wording_for(const SkWording *wording, const cJSON *settings) {
    const SkWording *variant = wording && wording->variant ? wording->variant(settings) : NULL;
    return variant ? variant : wording;
}

// Points from effects mix with the objective's own, so the sum is in no unit of the objective's.
static bool has_own_unit(const SkObjectiveTerms *terms) {
    return terms->wording && !terms->effects_score;
}

static double to_hundredths(double score) {
    return round(score * 100) / 100;
}

const char *sk_score_text(const SkObjectiveTerms *terms, double score, SkArena *arena) {
    const bool own = has_own_unit(terms);
    const char *unit = own ? terms->wording->unit : "point";
    const char *units = own ? terms->wording->units : "points";
    return sk_arena_format(arena, "%.10g %s", to_hundredths(score), score == 1 ? unit : units);
}

const char *sk_scoring_task(const char *verb, const char *open_ended, const SkObjectiveTerms *terms,
                            SkArena *arena) {
    if (terms->win_at <= 0) {
        return open_ended;
    }
    const char *goal = sk_score_text(terms, (double)terms->win_at, arena);
    return has_own_unit(terms) ? sk_arena_format(arena, "%s %s", verb, goal)
                               : sk_arena_format(arena, "score %s, or %s", goal, open_ended);
}

const char *sk_task_text(const SkObjectiveTerms *terms, SkSquad squad, SkArena *arena) {
    return terms->wording ? terms->wording->task(terms, squad, arena) : terms->meaning;
}

const char *sk_conditions_text(const SkObjectiveTerms *terms, SkArena *arena) {
    const char *conditions[] = {
        terms->who ? sk_arena_format(arena, "only agents tagged %s count", terms->who) : NULL,
        terms->play_on ? "judged at the time limit" : NULL,
        terms->effects_score ? "the scenario's own rules give points too" : NULL,
        terms->effects_win ? "the scenario's own rules can end the game" : NULL};
    const char *text = "";
    for (size_t i = 0; i < SK_COUNT(conditions); i++) {
        if (conditions[i]) {
            text = sk_arena_format(arena, "%s%s%s", text, *text ? "; " : "", conditions[i]);
        }
    }
    return text;
}

bool sk_keeps_score(const SkObjectiveTerms *terms, SkSquad squad) {
    return !has_own_unit(terms) || !terms->wording->keeps_score ||
           terms->wording->keeps_score(terms, squad);
}

const char *sk_progress_text(const SkObjectiveTerms *terms, SkSquad squad, double score,
                             SkArena *arena) {
    if (!sk_keeps_score(terms, squad)) {
        return "";
    }
    return terms->win_at > 0 ? sk_arena_format(arena, "%.10g of %s", to_hundredths(score),
                                               sk_score_text(terms, (double)terms->win_at, arena))
                             : sk_score_text(terms, score, arena);
}

const char *sk_scores_after(const char *event, const SkObjectiveTerms *terms,
                            const SkEnding *ending, SkArena *arena) {
    const char *text = event, *joint = "with";
    for (SkSquad squad = 0; squad < (terms->one_squad ? 1 : SK_SQUAD_COUNT); squad++) {
        if (sk_keeps_score(terms, squad)) {
            text = sk_arena_format(arena, "%s %s %s at %s", text, joint, sk_squad_name(squad),
                                   sk_score_text(terms, ending->scores[squad], arena));
            joint = "and";
        }
    }
    return text;
}

static const char *winner_text(const SkEnding *ending) {
    const SkWinner winner = ending->verdict.winner;
    return winner == SK_DRAW ? "each squad" : sk_squad_name((SkSquad)winner);
}

const char *sk_loser_text(const SkEnding *ending) {
    const SkWinner winner = ending->verdict.winner;
    return winner == SK_DRAW ? "each squad" : sk_squad_name(sk_rival((SkSquad)winner));
}

const char *sk_ending_text(const SkObjectiveTerms *terms, const SkEnding *ending, SkArena *arena) {
    const SkWording *wording = terms->wording;
    const char *own = wording && wording->ending ? wording->ending(terms, ending, arena) : NULL;
    if (own) {
        return own;
    }
    switch (ending->verdict.reason) {
    case SK_BY_ELIMINATION:
        return sk_arena_format(arena, "%s has nobody left", sk_loser_text(ending));
    case SK_BY_SCORE:
        return sk_arena_format(
            arena, "%s %s %s", winner_text(ending),
            wording && has_own_unit(terms) ? wording->scored : "scored",
            sk_score_text(terms, fmax(ending->scores[SK_RED], ending->scores[SK_BLUE]), arena));
    case SK_BY_TRIGGER:
        return sk_arena_format(arena, "%s gave the game to %s",
                               ending->trigger
                                   ? sk_arena_format(arena, "the trigger \"%s\"", ending->trigger)
                                   : "a rule of the scenario",
                               winner_text(ending));
    default:
        return sk_scores_after("time ran out", terms, ending, arena);
    }
}
