// The engine's fingerprint. It has a file of its own, as the rest of the engine is built first and
// plays the games that give it.
#include "sim/base/build_info.h"

const char *sk_engine_fingerprint(void) {
    return SK_FINGERPRINT;
}
