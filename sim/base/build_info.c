// Facts about this build: its source hash, its data folder and its compiler flags.
#include "sim/base/build_info.h"

#include "build_facts.h"

const char *sk_version(void) {
    return SK_VERSION;
}

const char *sk_source_hash(void) {
    return SK_SOURCES;
}

const char *sk_build_flags(void) {
    return SK_FLAGS;
}
