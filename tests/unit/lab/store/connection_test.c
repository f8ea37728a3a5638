// The locks that a store takes, watched through SQLite's own table of system calls.
#include "lab/store/sql.h"
#include "tests/unit/support/loading.h"

#include <fcntl.h>
#include <unistd.h>

// Bytes of the -shm file; see sqlite.org/walformat.html.
enum {
    WRITE_LOCK = 120,
    CHECKPOINT_LOCK = 121
};

static struct {
    bool writers_kept_out;
    int checkpoints, unguarded;
} seen;

static int watch_fcntl(int file, int command, ...) {
    va_list arguments;
    va_start(arguments, command);
    struct flock *lock = va_arg(arguments, struct flock *);
    va_end(arguments);
    const int result = fcntl(file, command, lock);
    if (command == F_SETLK && result == 0 && lock->l_start == WRITE_LOCK) {
        seen.writers_kept_out = lock->l_type == F_WRLCK;
    } else if (command == F_SETLK && result == 0 && lock->l_start == CHECKPOINT_LOCK) {
        seen.checkpoints += lock->l_type == F_WRLCK;
        seen.unguarded += !seen.writers_kept_out;
    }
    return result;
}

static void nobody_can_commit_during_a_checkpoint(void **state) {
    (void)state;
    LabStore *store = lab_open("a.db", LAB_WRITE, &(SkError){0});
    if (access("a.db-shm", F_OK) != 0) { // no WAL on this file system
        lab_close(store);
        skip();
    }
    sqlite3_vfs *system = sqlite3_vfs_find(NULL);
    system->xSetSystemCall(system, "fcntl", (sqlite3_syscall_ptr)watch_fcntl);
    lab_script(store, "CREATE TABLE filling AS SELECT zeroblob(17000000)");
    system->xSetSystemCall(system, "fcntl", NULL);
    assert_false(lab_failed(store));
    lab_close(store);
    assert_int_equal(seen.checkpoints, 1);
    assert_int_equal(seen.unguarded, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {LOADING_TEST(nobody_can_commit_during_a_checkpoint)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
