// Preloaded by tests, to make every file system look like a network's with FREE_MB free.
#include <linux/magic.h>
#include <stdlib.h>
#include <sys/statfs.h>

// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name): libc's are reserved
int statfs(const char *path, struct statfs *system) {
    (void)path;
    const char *megabytes = getenv("FREE_MB");
    *system = (struct statfs){.f_type = NFS_SUPER_MAGIC,
                              .f_frsize = 1000000,
                              .f_bavail = strtoul(megabytes ? megabytes : "100", NULL, 10)};
    return 0;
}
