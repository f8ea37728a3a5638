// sk_home() for the installed program and shared library, in place of sim/base/home.c. The data is
// in ../share/skirmish from the file that holds this code, so an installation can be moved.
#include "sim/base/build_info.h"

#include <dlfcn.h>
#include <libgen.h>
#include <limits.h>
#include <link.h>
#include <stdio.h>
#include <stdlib.h>

#define DATA "share/skirmish"

static char home[PATH_MAX + sizeof DATA] = DATA;

// Runs at loading, as a library's path may be relative to a working folder that changes later.
__attribute__((constructor)) static void find_home(void) {
    Dl_info symbol;
    struct link_map *object = NULL;
    char path[PATH_MAX];
    // The program itself has no name among the loaded objects.
    if (dladdr1(home, &symbol, (void **)&object, RTLD_DL_LINKMAP) &&
        realpath(object->l_name[0] ? object->l_name : "/proc/self/exe", path)) {
        snprintf(home, sizeof home, "%s/" DATA, dirname(dirname(path)));
    }
}

const char *sk_home(void) {
    return home;
}
