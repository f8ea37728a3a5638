// Prints the engine's fingerprint: a hash of the games of the matches in a file, which has a stored
// definition on each line. The build runs it on matches.jsonl, which needs no shipped file.
#include "game/loop/game.h"
#include "sim/base/file.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <xxhash.h>

enum {
    MOST_GAMES = 8,
    AGENT_TICKS = 40000 // a match starts no game once it has played this many
};

static uint64_t hash_figures(const double *figures, size_t count, uint64_t hash) {
    return XXH3_64bits_withSeed(figures, count * sizeof *figures, hash);
}

// All that is stored of a game without a log, but for the timings.
static uint64_t hash_game(const SkGame *game, int agent_count, uint64_t hash) {
    const SkGameResult result = sk_game_result(game);
    const double outcome[] = {result.winner, result.ticks, (double)result.agent_ticks,
                              (double)result.scores[SK_RED], (double)result.scores[SK_BLUE]};
    hash = hash_figures(outcome, SK_COUNT(outcome), hash ^ result.hash);
    hash = XXH3_64bits_withSeed(result.reason, strlen(result.reason), hash);
    SkAgentResult *agents = sk_alloc((size_t)agent_count, sizeof *agents);
    sk_game_agent_results(game, agents);
    for (const SkAgentResult *agent = agents; agent < agents + agent_count; agent++) {
        const double life[] = {agent->survived,
                               (double)agent->damage_dealt,
                               (double)agent->damage_taken,
                               (double)agent->healing_given,
                               agent->shots,
                               agent->hits,
                               agent->action_changes,
                               agent->ticks,
                               agent->stuck_ticks};
        hash = hash_figures(life, SK_COUNT(life), hash);
    }
    free(agents);
    return hash;
}

static uint64_t hash_match(const SkMatch *match, uint64_t hash) {
    SkGame *game = sk_game_create(match, false);
    int64_t played = 0;
    for (uint64_t number = 1; number <= MOST_GAMES && played < AGENT_TICKS; number++) {
        sk_game_reset(game, 1, number);
        while (sk_game_step(game)) {
        }
        played += sk_game_result(game).agent_ticks;
        hash = hash_game(game, match->scenario.agent_count, hash);
    }
    sk_game_destroy(game);
    return hash;
}

int main(int argc, char **argv) {
    if (argc != 2) {
        fputs("Usage: fingerprint MATCHES.jsonl\n", stderr);
        return EXIT_FAILURE;
    }
    SkError error = {0};
    char *text = sk_read_text(argv[1], &error), *rest = text;
    uint64_t hash = 0;
    for (int line = 1; rest && *rest && error.count == 0; line++) {
        SkMatch *match = sk_match_restore(NULL, strsep(&rest, "\n"), &error);
        if (match) {
            hash = hash_match(match, hash);
        } else {
            sk_reject(&error,
                      "%s:%d: no longer loads, and neither will users' stored epochs like it",
                      argv[1], line);
        }
        sk_match_destroy(match);
    }
    free(text);
    if (error.count > 0) {
        fprintf(stderr, "%s\n", error.text);
        return EXIT_FAILURE;
    }
    printf("%016" PRIx64 "\n", hash);
    return EXIT_SUCCESS;
}
