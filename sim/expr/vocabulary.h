// What the engine's own vocabulary uses beyond <skirmish/host.h>.
#pragma once

#include <skirmish/host.h>

// The `read` of a number that is `data` for every agent throughout. Tests of it cost nothing.
SkValue sk_read_fixed(void *host, const SkValue *arguments, uint32_t data);
