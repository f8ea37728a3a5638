// Opens and closes the SQLite connection: file locks, busy waiting, WAL mode and checkpoints.
#include "lab/store/connection.h"

#include "lab/runner/interrupt.h"
#include "lab/store/locks.h"
#include "sim/base/file_paths.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/magic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/statfs.h>
#include <unistd.h>

enum {
    RETRY_MILLISECONDS = 2,
    RETRIES_A_SECOND = 1000 / RETRY_MILLISECONDS,
    MOST_RETRIES = 10 * 60 * RETRIES_A_SECOND,
    MOST_RETRIES_ONCE_INTERRUPTED = 2 * RETRIES_A_SECOND,
    SILENT_RETRIES = 10 * RETRIES_A_SECOND,
    CHECKPOINT_PAGES = 1000, // SQLite's default
    VERSION_OFFSET = 18,     // of the header's byte that tells the journal mode
    WAL_VERSION = 2,
    ZFS_MAGIC = 0x2fc12fc1
};

// Sleeps briefly; false when it is time to give up. Jitter keeps other waiters out of step.
static int busy_wait(void *context, int retries) {
    LabStore *store = context;
    if (retries == SILENT_RETRIES && !store->said_wait) {
        store->said_wait = true;
        fputs("Waiting for another program that is using the database.\n", stderr);
    }
    uint8_t chance = 0;
    sqlite3_randomness(1, &chance);
    sqlite3_sleep(RETRY_MILLISECONDS - 1 + chance % 3);
    return retries < (lab_interrupted() ? MOST_RETRIES_ONCE_INTERRUPTED : MOST_RETRIES);
}

static void refuse_as_open(LabStore *store) {
    sk_fail(&store->failure, "%s: another program has it open; try again when that has ended",
            store->path);
}

static bool is_local(const char *path) {
    static const uint32_t LOCAL[] = {EXT4_SUPER_MAGIC, XFS_SUPER_MAGIC, BTRFS_SUPER_MAGIC,
                                     F2FS_SUPER_MAGIC, TMPFS_MAGIC,     OVERLAYFS_SUPER_MAGIC,
                                     ZFS_MAGIC};
    struct statfs system;
    const uint32_t type = statfs(path, &system) == 0 ? (uint32_t)system.f_type : 0;
    bool local = false;
    for (size_t i = 0; i < SK_COUNT(LOCAL); i++) {
        local |= type == LOCAL[i];
    }
    return local;
}

// Opening -----------------------------------------------------------------------------------------

static bool try_locks(const LabStore *store, LabAccess access) {
    const int file = store->file;
    return (access == LAB_EXCLUSIVE ? lab_lock_exclusive : lab_lock_shared)(file, LAB_LOCK_OPEN) &&
           (access == LAB_READ || (lab_lock_shared(file, LAB_LOCK_WRITING) &&
                                   !lab_locked_by_others(file, LAB_LOCK_IMMUTABLE)));
}

static void take_locks(LabStore *store, LabAccess access) {
    for (int retries = 0; !try_locks(store, access); retries++) {
        if (!busy_wait(store, retries) ||
            (access == LAB_EXCLUSIVE && retries == RETRIES_A_SECOND)) {
            refuse_as_open(store);
            return;
        }
    }
}

// In WAL mode, but with all of its content in the file itself, as other programs leave one.
static bool is_idle_wal(LabStore *store, const char *real) {
    uint8_t version = 0;
    struct stat log;
    return !lab_locked_by_others(store->file, LAB_LOCK_WRITING) &&
           pread(store->file, &version, 1, VERSION_OFFSET) == 1 && version == WAL_VERSION &&
           (stat(sk_arena_format(&store->arena, "%s-wal", real), &log) != 0 || log.st_size == 0);
}

// A program that read the file while it was read-only left these with that mode.
static void make_logs_writable(LabStore *store, const char *real) {
    static const char *const ENDINGS[] = {"-wal", "-shm"};
    struct stat status;
    for (size_t i = 0; i < SK_COUNT(ENDINGS); i++) {
        const char *path = sk_arena_format(&store->arena, "%s%s", real, ENDINGS[i]);
        if (access(path, W_OK) != 0 && errno == EACCES && fstat(store->file, &status) == 0) {
            fchmodat(AT_FDCWD, path, status.st_mode & ACCESSPERMS, AT_SYMLINK_NOFOLLOW);
        }
    }
}

static void open_database(LabStore *store, const char *real, const char *parameters) {
    sqlite3_str *uri = sqlite3_str_new(NULL);
    sqlite3_str_appendall(uri, "file:");
    for (const char *c = real; *c; c++) {
        sqlite3_str_appendf(uri, *c == '/' ? "/" : "%%%02x", (unsigned char)*c);
    }
    sqlite3_str_appendf(uri, "?%s", parameters);
    char *name = sk_allocated(sqlite3_str_finish(uri));
    const int flags = SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX | SQLITE_OPEN_URI;
    lab_note_status(store, sqlite3_open_v2(name, &store->db, flags, NULL));
    sqlite3_free(name);
    sqlite3_busy_handler(store->db, busy_wait, store);
}

// Readers open for writing where they may, to recover and tidy up after a run that was killed.
// Elsewhere they must make no file: it would have their mode and owner, and stop every writer.
static void open_reader(LabStore *store, const char *real, bool writable) {
    lab_lock_shared(store->file, LAB_LOCK_IMMUTABLE); // first, so that no writer slips in
    const bool idle_wal = is_idle_wal(store, real);
    if (idle_wal && !(writable && is_local(real))) {
        open_database(store, real, "immutable=1");
        return;
    }
    lab_unlock(store->file, LAB_LOCK_IMMUTABLE);
    store->leaves_wal_on_close = writable && !idle_wal;
    open_database(store, real, writable ? "mode=rw" : "mode=ro&readonly_shm=1");
}

static bool in_writable_folder(LabStore *store, const char *real) {
    return access(sk_path_folder(real, &store->arena), W_OK) == 0;
}

void lab_connect(LabStore *store, LabAccess access) {
    store->file = open(store->path, O_RDWR | O_CLOEXEC | (access == LAB_WRITE ? O_CREAT : 0), 0644);
    bool writable = store->file >= 0;
    if (!writable && access == LAB_READ) {
        store->file = open(store->path, O_RDONLY | O_CLOEXEC);
    }
    char *real = store->file >= 0 ? realpath(store->path, NULL) : NULL;
    writable = writable && real && in_writable_folder(store, real);
    if (!real || (!writable && access != LAB_READ)) {
        sk_reject(&store->failure, "%s: %s; the file and its folder must both be writable",
                  store->path, strerror(errno));
        free(real);
        return;
    }
    take_locks(store, access);
    if (writable) {
        make_logs_writable(store, real);
    }
    if (access == LAB_READ) {
        open_reader(store, real, writable);
    } else {
        open_database(store, real, "mode=rw");
    }
    free(real);
}

// The journal -------------------------------------------------------------------------------------

// Replaces SQLite's automatic checkpoint. Before 3.51.3, that loses pages if another connection
// commits during it (sqlite.org/wal.html, "The WAL-Reset Bug"), so a second connection keeps
// writers out. A FULL checkpoint would too, but it also waits for every reader.
static int checkpoint(void *unused, sqlite3 *db, const char *schema, int pages) {
    (void)unused;
    sqlite3 *guard = NULL;
    if (pages >= CHECKPOINT_PAGES &&
        sqlite3_open_v2(sqlite3_db_filename(db, schema), &guard, SQLITE_OPEN_READWRITE, NULL) ==
            SQLITE_OK &&
        sqlite3_busy_timeout(guard, 1000) == SQLITE_OK &&
        sqlite3_exec(guard, "BEGIN IMMEDIATE", NULL, NULL, NULL) == SQLITE_OK) {
        sqlite3_wal_checkpoint(db, schema);
    }
    sqlite3_close(guard);
    return SQLITE_OK; // the commit stands, and the next one tries again
}

// A change of mode needs the file alone. SQLite's own waiting would keep new readers out meanwhile.
static int change_journal(LabStore *store, const char *sql, int most_retries) {
    sqlite3_busy_handler(store->db, NULL, NULL);
    int status = SQLITE_BUSY, retries = 0;
    do {
        status = sqlite3_exec(store->db, sql, NULL, NULL, NULL);
    } while (status == SQLITE_BUSY && retries < most_retries && busy_wait(store, retries++));
    sqlite3_busy_handler(store->db, busy_wait, store);
    return status;
}

// Other programs' connections to a WAL file hold a shared lock for as long as they are open.
static void lock_out_other_programs(LabStore *store) {
    sqlite3_wal_hook(store->db, NULL, NULL); // its second connection would be kept out too
    sqlite3_busy_timeout(store->db, 1000);
    if (sqlite3_exec(store->db, "PRAGMA locking_mode = EXCLUSIVE; BEGIN EXCLUSIVE; COMMIT", NULL,
                     NULL, NULL) == SQLITE_BUSY) {
        refuse_as_open(store);
    }
}

// WAL lets readers in during a run, but needs shared memory, which network file systems lack.
void lab_choose_journal(LabStore *store, LabAccess access) {
    store->leaves_wal_on_close = true;
    if (is_local(store->path)) {
        // Reading opens the log, which keeps the mode from changing back.
        static const char ENTER_WAL[] =
            "PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL; PRAGMA user_version";
        lab_note_status(store,
                        change_journal(store, ENTER_WAL,
                                       access == LAB_EXCLUSIVE ? RETRIES_A_SECOND : MOST_RETRIES));
    } else {
        // If others have it open in WAL mode, that stays until the last has closed it.
        lab_script(store, "PRAGMA synchronous = FULL");
        change_journal(store, "PRAGMA journal_mode = DELETE", 0);
    }
    sqlite3_wal_hook(store->db, checkpoint, NULL);
    if (access == LAB_EXCLUSIVE && !lab_failed(store)) {
        lock_out_other_programs(store);
    }
}

// Closing -----------------------------------------------------------------------------------------

// Fails while others have the log open. The last of ours then does it, and another program gets a
// second to finish. Only the header changes, within one sector, so no journal file is needed.
static void leave_wal(LabStore *store) {
    for (int retries = 0;
         !lab_lock_exclusive(store->file, LAB_LOCK_CLOSING) && busy_wait(store, retries);) {
        retries++;
    }
    sqlite3_exec(store->db, "ROLLBACK", NULL, NULL, NULL);
    change_journal(store, "PRAGMA query_only = OFF; PRAGMA journal_mode = MEMORY",
                   lab_locked_by_others(store->file, LAB_LOCK_OPEN) ? 0 : RETRIES_A_SECOND);
}

void lab_disconnect(LabStore *store) {
    for (; store->queries; store->queries = store->queries->next) {
        sqlite3_finalize(store->queries->statement);
    }
    if (store->leaves_wal_on_close) {
        leave_wal(store);
    }
    sqlite3_close(store->db);
    // After SQLite's, as closing any descriptor of a file drops the process's POSIX locks on it.
    if (store->file >= 0) {
        close(store->file);
    }
    store->db = NULL;
    store->file = -1;
    store->leaves_wal_on_close = false;
}
