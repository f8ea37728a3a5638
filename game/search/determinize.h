// Determinization: one whole world that agrees with what a squad knows.
#pragma once

#include "game/search/sightings.h"

// Games are numbered from 1, so a sample with this number shares no random stream with any.
enum {
    SK_SAMPLE_NUMBER = 0
};

// Sets the state of `sample`, a world of the same model as `real`, and leaves perception up to
// date. `sightings` is scratch, with room for every agent.
void sk_determinize(SkWorld *sample, SkWorld *real, SkSquad squad, uint64_t seed,
                    SkSighting *sightings);
