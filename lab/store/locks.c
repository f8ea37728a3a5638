// Open file description locks, which work over NFS, end with a killed process, and are not dropped
// when SQLite unlocks the whole file.
#include "lab/store/locks.h"

#include <errno.h>
#include <fcntl.h>

enum {
    FIRST_BYTE = 0x40000200 // just past the 512 bytes of SQLite's locks
};

static struct flock byte_of(LabLock lock, short type) {
    return (struct flock){.l_type = type, .l_start = FIRST_BYTE + lock, .l_len = 1};
}

// Only a conflict counts: SQLite reports a file system that has no locks.
static bool set_lock(int file, LabLock lock, short type) {
    const struct flock byte = byte_of(lock, type);
    return fcntl(file, F_OFD_SETLK, &byte) == 0 || (errno != EAGAIN && errno != EACCES);
}

bool lab_lock_shared(int file, LabLock lock) {
    return set_lock(file, lock, F_RDLCK);
}

bool lab_lock_exclusive(int file, LabLock lock) {
    return set_lock(file, lock, F_WRLCK);
}

void lab_unlock(int file, LabLock lock) {
    set_lock(file, lock, F_UNLCK);
}

bool lab_locked_by_others(int file, LabLock lock) {
    struct flock byte = byte_of(lock, F_WRLCK);
    return fcntl(file, F_OFD_GETLK, &byte) == 0 && byte.l_type != F_UNLCK;
}
