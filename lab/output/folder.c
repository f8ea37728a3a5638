// Makes a folder and its parents, like `mkdir -p`.
#include "lab/output/folder.h"

#include "sim/base/memory.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

bool lab_make_folder(const char *path, SkError *error) {
    char *prefix = sk_format("%s/", path);
    bool made = *path || sk_reject(error, "--out: give a folder's name");
    for (char *slash = strchr(prefix + 1, '/'); made && slash; slash = strchr(slash + 1, '/')) {
        *slash = 0;
        made = mkdir(prefix, 0777) == 0 || errno == EEXIST ||
               sk_fail(error, "%s: cannot make the folder: %s", prefix, strerror(errno));
        *slash = '/';
    }
    free(prefix);
    return made;
}
