// Reads the processor's name and the build's facts for a benchmark run.
#include "analysis/bench/machine.h"

#include "lab/store/sql.h"
#include "sim/base/build_info.h"
#include "sim/base/file.h"
#include "sim/base/math/isa.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <xxhash.h>

#ifdef __clang__
#define COMPILER __VERSION__
#else
#define COMPILER "gcc " __VERSION__
#endif

static const char *processor(SkArena *arena) {
    char *facts = sk_read_text("/proc/cpuinfo", &(SkError){0});
    const char *line = facts ? strstr(facts, "model name") : NULL;
    const char *model = line ? strstr(line, ": ") + 2 : "an unnamed processor";
    const char *name = sk_arena_format(arena, "%.*s with %s instructions",
                                       (int)strcspn(model, "\n"), model, sk_isa_name(sk_isa()));
    free(facts);
    return name;
}

bool read_machine(LabBenchRun *facts, bool quick, const char *suites, SkArena *arena,
                  SkError *error) {
    FILE *program = fopen(THIS_PROGRAM, "rbe");
    if (!program) {
        return sk_fail(error, "%s: %s", THIS_PROGRAM, strerror(errno));
    }
    uint64_t hash = 0;
    char bytes[BUFSIZ];
    for (size_t size; (size = fread(bytes, 1, sizeof bytes, program));) {
        hash = XXH3_64bits_withSeed(bytes, size, hash);
    }
    fclose(program);
    *facts = (LabBenchRun){sk_arena_text(arena, lab_hex(hash).text),
                           sk_engine_fingerprint(),
                           COMPILER,
                           sk_build_flags(),
                           processor(arena),
                           quick,
                           suites};
    return true;
}

const char *describe_machine(SkArena *arena) {
    return sk_arena_format(arena, "Measured on %s; built by %s with %s; engine %s.",
                           processor(arena), COMPILER, sk_build_flags(), sk_engine_fingerprint());
}
