// An objective in words: what each squad must do, its progress, and how a game ended. The words
// follow from what is stored with a game, so replays need no match and hold no rule.
#pragma once

#include "sim/objectives/objective.h"

#include <cjson/cJSON.h>

// The terms on which a game was played.
typedef struct {
    const char *meaning;             // of the objective's row
    const struct SkWording *wording; // of the objective's row; may be NULL
    const cJSON *settings;           // the scenario's `objective`, for a key that isn't below
    float win_at;
    int32_t attacker;   // or SK_NONE
    int32_t time_limit; // in ticks; 0 if unknown
    const char *who;    // its tags in words; NULL for anyone
    bool play_on, one_squad;
    bool effects_score, effects_win; // the scenario has a `score` effect; a `win` effect
} SkObjectiveTerms;

typedef struct {
    SkVerdict verdict;
    double scores[SK_SQUAD_COUNT];
    const char *trigger; // that ended the game, if known
} SkEnding;

typedef struct SkWording {
    const char *unit, *units; // of the score: "flag", "flags"
    const char *scored;       // before an amount: "brought home"
    // "bring home 2 flags"
    const char *(*task)(const SkObjectiveTerms *terms, SkSquad squad, SkArena *arena);

    // The remaining members are optional.
    // Whether the squad's score can decide anything. Without this, it can.
    bool (*keeps_score)(const SkObjectiveTerms *terms, SkSquad squad);
    // Words for an ending of the objective's own, or NULL to have the shared ones.
    const char *(*ending)(const SkObjectiveTerms *terms, const SkEnding *ending, SkArena *arena);
    // Other words that the scenario's `objective` calls for, or NULL to have these.
    const struct SkWording *(*variant)(const cJSON *settings);
} SkWording;

// `wording` and `settings` may be NULL.
const SkWording *sk_wording_for(const SkWording *wording, const cJSON *settings);

const char *sk_task_text(const SkObjectiveTerms *terms, SkSquad squad, SkArena *arena);
// What qualifies both tasks, such as `play_on`; empty if nothing does.
const char *sk_conditions_text(const SkObjectiveTerms *terms, SkArena *arena);
bool sk_keeps_score(const SkObjectiveTerms *terms, SkSquad squad);
// "1 of 2 flags"; empty for a squad that keeps no score.
const char *sk_progress_text(const SkObjectiveTerms *terms, SkSquad squad, double score,
                             SkArena *arena);
// "blue brought home 2 flags"
const char *sk_ending_text(const SkObjectiveTerms *terms, const SkEnding *ending, SkArena *arena);

// For the objectives' own words. "2 flags"
const char *sk_score_text(const SkObjectiveTerms *terms, double score, SkArena *arena);
// "EVENT with red at 2 flags and blue at 1 flag"
const char *sk_scores_after(const char *event, const SkObjectiveTerms *terms,
                            const SkEnding *ending, SkArena *arena);
// "VERB 2 flags", or `open_ended` if no score wins at once.
const char *sk_scoring_task(const char *verb, const char *open_ended, const SkObjectiveTerms *terms,
                            SkArena *arena);
// "red", "blue" or "each squad".
const char *sk_loser_text(const SkEnding *ending);
