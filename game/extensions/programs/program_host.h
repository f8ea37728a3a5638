// Lets outside programs play. Each squad of each SkGame has its own process of each program, so
// no process sees both sides. A process lasts from game to game, until it forfeits one.
#pragma once

#include "ai/brain/method.h"
#include "game/loop/game.h"

// The brain of an agent that a program commands. Thinking, for it, is asking the program.
extern const SkMethod SK_PROGRAM;
// NULL for any other brain.
const char *sk_program_name(const SkBrain *brain);
// For a program's document and settings such as `brain=bt,flee_below=0.4`: the document with that
// brain inside, which gets the other settings. Else NULL. Release with cJSON_Delete().
cJSON *sk_program_with_brain(const SkJson *source, const SkJson *with);

typedef struct SkProgramHost SkProgramHost;

SkProgramHost *sk_program_host_create(SkGame *game);
void sk_program_host_destroy(SkProgramHost *program_host);
// Before each game.
void sk_program_host_reset(SkProgramHost *program_host);
// After a squad's brains have run: consults its programs, and makes their agents' decisions.
void sk_ask_programs(SkProgramHost *program_host, const int32_t *agents, int count);
// After a tick is resolved: ends a game that was forfeited. Returns whether the game goes on.
bool sk_program_host_judge(SkProgramHost *program_host, bool goes_on);
