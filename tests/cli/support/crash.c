// A plug-in whose sense crashes on its 20,000th reading, unless MENDED is set.
#include <skirmish/plugin.h>

#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <unistd.h>

static SkValue read_fuse(void *host, const SkValue *arguments, uint32_t data) {
    (void)host, (void)arguments, (void)data;
    static atomic_int readings;
    if (++readings == 20000 && !getenv("MENDED")) {
        sleep(2); // so that the games before it are more than a second old
        signal(SIGSEGV, SIG_DFL);
        raise(SIGSEGV);
    }
    return (SkValue){.number = 1};
}

static const SkSense SENSES[] = {{.name = "fuse",
                                  .parameters = "",
                                  .result = SK_NUMBER,
                                  .read = read_fuse,
                                  .usage = "fuse",
                                  .meaning = "1"},
                                 {0}};

const SkPlugin SKIRMISH_PLUGIN = {SK_PLUGIN_VERSION, .senses = SENSES};
