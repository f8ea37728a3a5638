// Tournaments: scores, standings, verdicts and sample sizes, on made-up results.
#include "analysis/experiments/compare/sample_size.h"
#include "analysis/experiments/compare/verdict.h"

#include <setjmp.h>
#include <string.h>

#include <cmocka.h>

enum {
    MOST_MATCHUPS = 8
};

static Tournament among(size_t lineups, size_t scenarios) {
    Tournament tournament = {.lineup_count = lineups, .scenario_count = scenarios};
    const char *const names[] = {"rock", "paper", "scissors", "well"};
    tournament.lineups = sk_arena_copy(&tournament.arena, names, lineups, sizeof *names);
    tournament.matchups = SK_NEW(&tournament.arena, Matchup, MOST_MATCHUPS);
    return tournament;
}

// Each digit of `quarters` is a's score in a pair, and the pattern is played `times` over.
static Matchup *play(Tournament *tournament, size_t scenario, size_t a, size_t b,
                     const char *quarters, size_t times) {
    Matchup *matchup = &tournament->matchups[tournament->matchup_count++];
    const size_t count = strlen(quarters) * times;
    *matchup = (Matchup){
        scenario, a, b, .swapped = true, .pairs = sk_alloc(count, sizeof(Pair)), .count = count};
    for (size_t i = 0; i < count; i++) {
        const float halves = (float)(quarters[i % strlen(quarters)] - '0') / 2;
        matchup->pairs[i] =
            (Pair){.luck = i + 1, .results = {fminf(1, halves), fminf(1, 2 - halves)}};
    }
    return matchup;
}

static void assert_verdict_says(Tournament *tournament, const char *words) {
    const Verdict verdict = verdict_of(tournament, &tournament->arena);
    for (size_t i = 0; i < verdict.count; i++) {
        if (strstr(verdict.sentences[i], words)) {
            return;
        }
    }
    fail_msg("no \"%s\" in the verdict that starts: %s", words, verdict.sentences[0]);
}

static void results_are_counted_by_game(void **state) {
    (void)state;
    Tournament tournament = among(2, 1);
    const Matchup *matchup = play(&tournament, 0, 0, 1, "0123444", 1);
    tournament_analyse(&tournament);
    assert_int_equal(matchup->finding.wins, 8);
    assert_int_equal(matchup->finding.draws, 2);
    assert_int_equal(matchup->finding.losses, 4);
    assert_true(matchup->finding.estimate.score == 9.0 / 14);
    assert_verdict_says(&tournament, "No difference shown between rock and paper");
    assert_verdict_says(&tournament, "more games to show (--games ");
    tournament_free(&tournament);
}

static void the_verdict_names_the_winner_whichever_is_first(void **state) {
    (void)state;
    Tournament tournament = among(2, 1);
    play(&tournament, 0, 0, 1, "0012", 20);
    tournament_analyse(&tournament);
    assert_int_equal(tournament.standings[0].lineup, 1);
    assert_verdict_says(&tournament, "paper beats rock (score 81.2%");
    tournament_free(&tournament);
}

static void scenarios_that_share_their_luck_add_no_certainty(void **state) {
    (void)state;
    Tournament tournament = among(2, 2);
    const Matchup *matchup = play(&tournament, 0, 0, 1, "04244", 10);
    play(&tournament, 1, 0, 1, "04244", 10);
    tournament_analyse(&tournament);
    const Finding *overall = &tournament.head_to_heads[0].finding;
    assert_int_equal(overall->scores.count, 50);
    // Both have the same spread; the two copies give it a few more degrees of freedom.
    assert_true(fabs(overall->estimate.interval.low - matchup->finding.estimate.interval.low) <
                1e-3);
    assert_true(overall->p_holm == overall->estimate.p);
    assert_true(matchup->finding.p_holm == 2 * matchup->finding.estimate.p);
    tournament_free(&tournament);
}

// --games counts for each matchup and scenario, and the advice names all that it plays.
static void advice_names_the_games_that_it_adds(void **state) {
    (void)state;
    for (int one_sided = 0; one_sided < 2; one_sided++) {
        Tournament tournament = among(3, 2);
        tournament.opponent = one_sided ? "fixed" : NULL;
        for (size_t m = 0; m < 6; m++) {
            play(&tournament, m / 3, m % 3 == 2, m % 3 ? 2 : 1, m < 3 ? "04242" : "22440", 2)
                ->swapped = !one_sided;
        }
        tournament_analyse(&tournament);
        const SampleSize advice = sample_size_for(&tournament, 1, 0);
        assert_true(advice.games > 20);
        assert_int_equal(advice.more_games, 6 * (advice.games - (one_sided ? 10 : 20)));
        tournament_free(&tournament);
    }
}

// 0.125 × (2.8 / 0.01)² pairs show 51% between even lineups, which is 19,600 games.
static void one_game_number_gives_advice_for_all_its_scenarios(void **state) {
    (void)state;
    Tournament tournament = among(2, 8);
    for (size_t m = 0; m < 8; m++) {
        play(&tournament, m, 0, 1, (const char *[]){"0", "2", "2", "4"}[m % 4], 1);
    }
    tournament_analyse(&tournament);
    assert_in_range(sample_size_for(&tournament, 0, 1).more_games, 19600, 24000);
    tournament_free(&tournament);
}

static void on_fixed_sides_a_lineups_games_count_once(void **state) {
    (void)state;
    Interval intervals[2];
    for (size_t lineups = 2; lineups < 4; lineups++) {
        Tournament tournament = among(lineups, 1);
        tournament.opponent = "fixed";
        for (size_t m = 0; m < 2 * lineups - 3; m++) {
            play(&tournament, 0, m == 2, m ? 2 : 1, m == 2 ? "2" : "44440", m == 2 ? 20 : 4)
                ->swapped = false;
        }
        tournament_analyse(&tournament);
        for (size_t rank = 0; rank < lineups; rank++) {
            if (tournament.standings[rank].lineup == 0) {
                intervals[lineups - 2] = tournament.standings[rank].estimate.interval;
            }
        }
        tournament_free(&tournament);
    }
    assert_memory_equal(&intervals[0], &intervals[1], sizeof *intervals);
}

static void a_cycle_is_pointed_out(void **state) {
    (void)state;
    Tournament tournament = among(4, 1);
    play(&tournament, 0, 0, 1, "001", 10);
    play(&tournament, 0, 0, 2, "443", 10);
    play(&tournament, 0, 1, 2, "001", 10);
    for (size_t loser = 0; loser < 3; loser++) {
        play(&tournament, 0, loser, 3, "001", 10);
    }
    tournament_analyse(&tournament);
    assert_verdict_says(&tournament, "well is the strongest: it beats rock, paper and scissors.");
    assert_verdict_says(&tournament,
                        "rock beats scissors, scissors beats paper and paper beats rock.");
    size_t members[MOST_LINEUPS];
    assert_int_equal(find_cycle(&tournament, 3, members), 0);
    tournament_free(&tournament);
}

static void a_matchup_without_chance_has_no_interval_or_p(void **state) {
    (void)state;
    Tournament tournament = among(2, 1);
    const Matchup *matchup = play(&tournament, 0, 0, 1, "4", 30);
    for (size_t i = 0; i < matchup->count; i++) {
        matchup->pairs[i].repeats = true;
    }
    tournament_analyse(&tournament);
    assert_true(matchup->finding.deterministic && isfinite(matchup->finding.elo));
    assert_true(isnan(matchup->finding.p_holm) && isnan(matchup->finding.estimate.interval.low));
    assert_true(isnan(tournament.standings[0].rating.interval.high));
    assert_verdict_says(&tournament, "is deterministic");
    tournament_free(&tournament);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(results_are_counted_by_game),
        cmocka_unit_test(the_verdict_names_the_winner_whichever_is_first),
        cmocka_unit_test(scenarios_that_share_their_luck_add_no_certainty),
        cmocka_unit_test(advice_names_the_games_that_it_adds),
        cmocka_unit_test(one_game_number_gives_advice_for_all_its_scenarios),
        cmocka_unit_test(on_fixed_sides_a_lineups_games_count_once),
        cmocka_unit_test(a_cycle_is_pointed_out),
        cmocka_unit_test(a_matchup_without_chance_has_no_interval_or_p),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
