// Writes the sentences that say who is stronger, how surely, and what is still open.
#include "analysis/experiments/compare/verdict.h"

#include "analysis/document/name_list.h"
#include "analysis/document/table.h"
#include "analysis/experiments/compare/display_names.h"
#include "analysis/experiments/compare/opponent_pool.h"
#include "analysis/experiments/compare/sample_size.h"

#include <string.h>

enum {
    MOST_LISTED = 5 // matchups that the verdict names one by one
};

typedef struct {
    const Tournament *tournament;
    SkArena *arena;
    Verdict verdict;
} Writer;

static void add_sentence(Writer *writer, const char *sentence) {
    Verdict *verdict = &writer->verdict;
    verdict->sentences = list_grow(writer->arena, verdict->sentences, verdict->count,
                                   &verdict->capacity, sizeof sentence);
    verdict->sentences[verdict->count++] = sentence;
}

#define SAY(writer, ...) add_sentence(writer, sk_arena_format((writer)->arena, __VA_ARGS__))

static const char *percent(const Writer *writer, double share) {
    return format_number(writer->arena, COLUMN_PERCENT, 1, share);
}

static const char *whole(const Writer *writer, double count) {
    return format_number(writer->arena, COLUMN_FIXED, 0, count);
}

static const char *evidence(const Writer *writer, const Finding *finding) {
    const char *p = format_number(writer->arena, COLUMN_P_VALUE, 0, finding->p_holm);
    const ScoreEstimate *found = &finding->estimate;
    // Beside the scores against a pool, another score would be taken for one of them.
    const char *size =
        writer->tournament->results_are_pairs
            ? sk_arena_format(writer->arena, "a lead of %.1f points, 95%% interval %+.1f to %+.1f",
                              100 * lead_of(found->score), 100 * lead_of(found->interval.low),
                              100 * lead_of(found->interval.high))
            : sk_arena_format(writer->arena, "score %s, 95%% interval %s to %s",
                              percent(writer, found->score), percent(writer, found->interval.low),
                              percent(writer, found->interval.high));
    return sk_arena_format(writer->arena, "%s, p %s%s", size, *p == '<' ? "< " : "= ",
                           p + (*p == '<'));
}

static const char *games_needed_text(const Writer *writer, size_t a, size_t b, double score) {
    const SampleSize advice = sample_size_for(writer->tournament, a, b);
    return sk_arena_format(writer->arena,
                           "%s would take about %s more games to show (--games %.0f)",
                           fabs(score - 0.5) < SMALL_GAP
                               ? (writer->tournament->results_are_pairs ? "a true lead of 2 points"
                                                                        : "a true score of 51%")
                               : "a gap of that size",
                           whole(writer, advice.more_games), advice.games);
}

static const char *beats(const Tournament *tournament) {
    return tournament->opponent && !tournament->single_candidate ? "does better than" : "beats";
}

static void say_head_to_head(Writer *writer, size_t a, size_t b, Finding finding) {
    const Tournament *tournament = writer->tournament;
    const bool reversed = finding.estimate.score < 0.5;
    const char *better = tournament->lineups[reversed ? b : a];
    const char *worse = tournament->lineups[reversed ? a : b];
    finding = reversed ? finding_reversed(finding) : finding;
    if (finding.deterministic) {
        SAY(writer,
            "%s against %s is deterministic: every game repeats the first, with a score of %s, so "
            "there is no interval or p. Add chance, as with \"spawn\": \"scatter\".",
            better, worse, percent(writer, finding.estimate.score));
    } else if (finding.alike) {
        SAY(writer, "No difference shown between %s and %s: they played identical games.", better,
            worse);
    } else if (is_significant(&finding)) {
        SAY(writer, "%s %s %s (%s).", better, beats(tournament), worse, evidence(writer, &finding));
    } else {
        SAY(writer, "No difference shown between %s and %s (%s); %s.", better, worse,
            evidence(writer, &finding), games_needed_text(writer, a, b, finding.estimate.score));
    }
}

bool beats_significantly(const Tournament *tournament, size_t a, size_t b) {
    Finding finding;
    return tournament_finding(tournament, a, b, &finding) && finding.estimate.score > 0.5 &&
           (is_significant(&finding) || finding.deterministic);
}

static void say_leader(Writer *writer) {
    const Tournament *tournament = writer->tournament;
    const size_t leader = tournament->standings[0].lineup;
    const char *beaten[MOST_LINEUPS], *name = tournament->lineups[leader];
    size_t count = 0;
    for (size_t rank = 1; rank < tournament->lineup_count; rank++) {
        if (beats_significantly(tournament, leader, tournament->standings[rank].lineup)) {
            beaten[count++] = tournament->lineups[tournament->standings[rank].lineup];
        }
    }
    if (count == 0) {
        SAY(writer, "No lineup is shown to be the strongest.");
    } else {
        SAY(writer, "%s %s %s %s.", name,
            count + 1 == tournament->lineup_count ? "is the strongest: it"
                                                  : "is rated highest, and",
            beats(tournament), list_in_words(writer->arena, beaten, count));
    }
}

static void say_open_questions(Writer *writer) {
    const Tournament *tournament = writer->tournament;
    const char **open = SK_NEW(writer->arena, const char *, tournament->head_to_head_count);
    const char *outlook = NULL;
    size_t count = 0, special = 0;
    for (size_t i = 0; i < tournament->lineup_count; i++) {
        for (size_t j = i + 1; j < tournament->lineup_count; j++) {
            const size_t a = tournament->standings[i].lineup, b = tournament->standings[j].lineup;
            Finding finding;
            if (!tournament_finding(tournament, a, b, &finding) || is_significant(&finding)) {
                continue;
            }
            if (finding.deterministic || finding.alike) {
                if (special++ < MOST_LISTED) {
                    say_head_to_head(writer, a, b, finding);
                }
                continue;
            }
            open[count++] = sk_arena_format(writer->arena, "%s v %s", tournament->lineups[a],
                                            tournament->lineups[b]);
            outlook = outlook ? outlook : games_needed_text(writer, a, b, finding.estimate.score);
        }
    }
    if (count == 0) {
        return;
    }
    if (count == tournament->head_to_head_count) {
        SAY(writer, "No difference shown %s.",
            tournament->results_are_pairs ? "between any two of them" : "in any matchup");
    } else if (count > MOST_LISTED) {
        SAY(writer, "No difference shown in %zu of the matchups.", count);
    } else {
        SAY(writer, "No difference shown in %s.", list_in_words(writer->arena, open, count));
    }
    SAY(writer, "%s%s, %s.", count > 1 ? "In " : "There", count > 1 ? open[0] : "", outlook);
}

size_t find_cycle(const Tournament *tournament, size_t first, size_t members[MOST_LINEUPS]) {
    size_t queue[MOST_LINEUPS] = {first}, end = 1, previous[MOST_LINEUPS];
    size_t lengths[MOST_LINEUPS] = {0};
    lengths[first] = 1;
    for (size_t next = 0; next < end; next++) {
        size_t last = queue[next];
        if (beats_significantly(tournament, last, first)) {
            const size_t length = lengths[last];
            for (members[0] = first; last != first; last = previous[last]) {
                members[lengths[last] - 1] = last;
            }
            return length;
        }
        for (size_t other = 0; other < tournament->lineup_count; other++) {
            if (lengths[other] == 0 && beats_significantly(tournament, last, other)) {
                lengths[other] = lengths[last] + 1;
                previous[other] = last;
                queue[end++] = other;
            }
        }
    }
    return 0;
}

static void say_cycles(Writer *writer) {
    const Tournament *tournament = writer->tournament;
    bool mentioned[MOST_LINEUPS] = {0};
    for (size_t first = 0; first < tournament->lineup_count; first++) {
        size_t members[MOST_LINEUPS];
        const char *links[MOST_LINEUPS];
        const size_t length = mentioned[first] ? 0 : find_cycle(tournament, first, members);
        for (size_t i = 0; i < length; i++) {
            mentioned[members[i]] = true;
            links[i] =
                sk_arena_format(writer->arena, "%s beats %s", tournament->lineups[members[i]],
                                tournament->lineups[members[(i + 1) % length]]);
        }
        if (length > 0) {
            SAY(writer, "There is a cycle, which no rating can express: %s.",
                list_in_words(writer->arena, links, length));
        }
    }
}

static void say_sprt(Writer *writer) {
    const Tournament *tournament = writer->tournament;
    const Sprt *sprt = &tournament->sprt;
    const double pairs = (double)tournament->head_to_heads[0].finding.scores.results;
    const char *games = whole(writer, pairs * games_per_pair(tournament));
    const char *a = tournament->lineups[0], *b = tournament->lineups[1];
    if (sprt->decision == SPRT_UNDECIDED) {
        SAY(writer,
            "Undecided at the cap, after %s games, whether %s is %g or %g Elo against %s "
            "(log-likelihood ratio %.2f, of ±2.94 needed). Raise --games to carry on.",
            games, a, sprt->elo0, sprt->elo1, b, sprt->ratio);
        return;
    }
    const bool upper = sprt->decision == SPRT_UPPER;
    SAY(writer,
        "%s after %s games: against %s, %s is %g Elo or %s rather than %g or %s "
        "(log-likelihood ratio %.2f, 5%% errors).",
        upper ? "Passed" : "Failed", games, b, a, upper ? sprt->elo1 : sprt->elo0,
        upper ? "more" : "less", upper ? sprt->elo0 : sprt->elo1, upper ? "less" : "more",
        sprt->ratio);
    SAY(writer, "The test stopped when the games favoured an answer, so the score leans that way "
                "and there is no p.");
}

static void say_forfeits(Writer *writer, const HeadToHead *head_to_head) {
    const char *const *lineups = writer->tournament->lineups;
    const size_t *forfeits = head_to_head->finding.forfeits;
    const size_t sides[] = {head_to_head->a, head_to_head->b};
    for (int side = 0; side < 2; side++) {
        if (forfeits[side] > 0) {
            SAY(writer, "Forfeits by %s in its matchup with %s: %s, scored as losses.",
                lineups[sides[side]], lineups[sides[1 - side]],
                whole(writer, (double)forfeits[side]));
        }
    }
    if (forfeits[2] > 0) {
        SAY(writer, "Forfeits by the fixed opponent of %s and %s: %s, scored as its losses.",
            lineups[head_to_head->a], lineups[head_to_head->b], whole(writer, (double)forfeits[2]));
    }
}

static void say_who_is_stronger(Writer *writer) {
    const Tournament *tournament = writer->tournament;
    if (tournament->head_to_head_count < tournament->lineup_count) {
        for (size_t i = 0; i < tournament->head_to_head_count; i++) {
            const HeadToHead *head_to_head = &tournament->head_to_heads[i];
            say_head_to_head(writer, head_to_head->a, head_to_head->b, head_to_head->finding);
        }
    } else {
        say_leader(writer);
        say_cycles(writer);
        say_open_questions(writer);
    }
}

static void say_scores_against_pool(Writer *writer) {
    const Tournament *gauntlet = writer->tournament;
    for (size_t rank = 0; rank < gauntlet->lineup_count; rank++) {
        const Standing *standing = &gauntlet->standings[rank];
        const Interval interval = standing->estimate.interval;
        if (standing->lineup < pool_candidates(gauntlet)) {
            SAY(writer, "Against the pool, %s scores %s (%s).", gauntlet->lineups[standing->lineup],
                percent(writer, standing->estimate.score),
                isnan(interval.low) ? "chance played no part"
                                    : sk_arena_format(writer->arena, "95%% interval %s to %s",
                                                      percent(writer, interval.low),
                                                      percent(writer, interval.high)));
        }
    }
    if (pool_candidates(gauntlet) > 1) {
        Tournament pool = pool_tournament(gauntlet);
        writer->tournament = &pool;
        say_who_is_stronger(writer);
        writer->tournament = gauntlet;
        tournament_free(&pool);
    }
}

Verdict verdict_of(const Tournament *tournament, SkArena *arena) {
    Writer writer = {tournament, arena, {0}};
    if (tournament->pool_size > 0) {
        SAY(&writer, "The pool is %s.",
            list_in_words(arena, tournament->pool, tournament->pool_size));
    }
    if (tournament->sprt.used && !tournament->head_to_heads[0].finding.deterministic) {
        say_sprt(&writer);
    } else if (pool_candidates(tournament) > 0) {
        say_scores_against_pool(&writer);
    } else {
        say_who_is_stronger(&writer);
    }
    if (tournament->same_name_note) {
        add_sentence(&writer, tournament->same_name_note);
    }
    if (tournament->squad_changes_note) {
        add_sentence(&writer, tournament->squad_changes_note);
    }
    for (size_t i = 0; i < tournament->head_to_head_count; i++) {
        say_forfeits(&writer, &tournament->head_to_heads[i]);
    }
    if (tournament->single_candidate) {
        SAY(&writer, "The sides were not swapped, so this measures the side as much as the lineup. "
                     "Add another --ai to compare.");
    }
    return writer.verdict;
}
