// sk_home() as a folder that is fixed at build time: the sources, or for the installed static
// library, the folder under PREFIX.
#include "sim/base/build_info.h"

#include "build_facts.h"

const char *sk_home(void) {
#ifdef SK_INSTALLED_HOME
    return SK_INSTALLED_HOME;
#else
    return SK_HOME;
#endif
}
