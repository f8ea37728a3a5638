// One call from the page, and what its handlers share: reading the request, writing the reply.
#pragma once

#include "game/match/match.h"
#include "web/server/studio/studio.h"

enum {
    STUDIO_SEED = 1 // that of the command line, so that `run` plays the same games
};

typedef struct {
    Studio *studio;
    SkJson request;
    cJSON *reply; // an object, for the call to fill
    SkError *error;
    SkArena arena; // lasts as long as the call
} Call;

// NULL, with an error, if the request has no such text.
const char *call_text(Call *call, const char *key);
// NULL if it is absent.
const char *call_optional_text(const Call *call, const char *key);
// A loader that stays within the folder and reads the drafts, but for the one at `saved`, which may
// be NULL. NULL on errors.
SkLoader *call_loader(Call *call, const char *saved);
// Adds an object to the array, and returns it.
cJSON *add_object(cJSON *array);
// Adds the messages to the object, as an array.
void add_messages(cJSON *object, const char *key, const SkError *messages);
