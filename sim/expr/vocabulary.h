// What the engine's own vocabulary uses beyond <skirmish/host.h>.
#pragma once

#include <skirmish/host.h>

// The `read` of a number that is `data` for every agent throughout. Tests of it cost nothing.
SkValue sk_read_fixed(void *host, const SkValue *arguments, uint32_t data);
// Likewise, of a thing that never exists.
SkValue sk_read_nothing(void *host, const SkValue *arguments, uint32_t data);

// Such a sense is written with parentheses, so its bare name is free for an author's own use.
static inline bool sk_takes_arguments(const SkSense *sense) {
    return sense->parameters && *sense->parameters;
}
