// Opens a results database: checks its format, and creates or upgrades its tables.
#include "lab/store/store.h"

#include "lab/output/folder.h"
#include "lab/store/connection.h"
#include "sim/base/file_paths.h"
#include "sim/base/portable_paths.h"

#include <arpa/inet.h>
#include <errno.h>
#include <libgen.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/statfs.h>

enum {
    APPLICATION_ID = 0x536b726d, // "Skrm"
    OLDEST_FORMAT = 2,
    FORMAT = 3
};

// The scripts that make a database and that upgrade one, each joined from several files.
extern const char LAB_SCHEMA[], LAB_UPGRADE[];
__asm__(".pushsection .rodata\n"
        ".global LAB_SCHEMA, LAB_UPGRADE\n"
        ".hidden LAB_SCHEMA, LAB_UPGRADE\n"
        "LAB_SCHEMA: .incbin \"lab/store/schema.sql\"\n"
        ".incbin \"lab/store/views.sql\"\n"
        ".incbin \"lab/store/requests.sql\"\n"
        ".incbin \"lab/store/timings.sql\"\n"
        ".byte 0\n"
        "LAB_UPGRADE: .incbin \"lab/store/upgrade.sql\"\n"
        ".incbin \"lab/store/views.sql\"\n"
        ".incbin \"lab/store/requests.sql\"\n"
        ".incbin \"lab/store/upgrade_rows.sql\"\n"
        ".byte 0\n"
        ".popsection");

static bool check_format(const char *path, int64_t application, int64_t format, SkError *error) {
    if (application != APPLICATION_ID) {
        return sk_reject(error,
                         "%s: not a Skirmish database, so it is left alone; name another "
                         "file",
                         path);
    }
    if (format < OLDEST_FORMAT) {
        return sk_reject(error, "%s: has format %d, which no release wrote; name another file",
                         path, (int)format);
    }
    return format <= FORMAT ||
           sk_reject(error,
                     "%s: has format %d, and this Skirmish knows only up to %d; upgrade, or "
                     "name another file",
                     path, (int)format, FORMAT);
}

// Reads the header by hand, as SQLite may recover or checkpoint a file just by opening it.
static bool check_file(const char *path, LabAccess access, SkError *error) {
    struct stat status;
    if (strcmp(path, ":memory:") == 0) {
        return sk_reject(error, "a database can't be kept in memory; name a file, such as "
                                "/tmp/scratch.db, or ./:memory: for one of that name");
    }
    if (stat(path, &status) != 0 && errno == ENOENT) {
        return access == LAB_WRITE ||
               sk_reject(error,
                         "%s: no such database; play some games with `skirmish run`, or "
                         "name another file",
                         path);
    }
    FILE *file = fopen(path, "rbe");
    if (!file) {
        return sk_reject(error, "%s: %s", path, strerror(errno));
    }
    struct {
        char magic[60];
        uint32_t user_version, incremental_vacuum, application_id;
    } header = {0};
    const bool regular = S_ISREG(status.st_mode);
    const size_t size = regular ? fread(&header, 1, sizeof header, file) : 0;
    fclose(file);
    if (!regular) {
        return sk_reject(error, "%s: not a file; name one, such as results/skirmish.db", path);
    }
    return size == 0 ||
           check_format(path, ntohl(header.application_id), ntohl(header.user_version), error);
}

bool lab_may_overwrite(const char *path, SkError *error) {
    static const char SIGN[] = "SQLite format 3";
    struct stat status;
    FILE *file = stat(path, &status) == 0 && S_ISREG(status.st_mode) ? fopen(path, "rbe") : NULL;
    if (!file) {
        return true;
    }
    char start[sizeof SIGN];
    const bool database = fread(start, sizeof start, 1, file) && !memcmp(start, SIGN, sizeof SIGN);
    fclose(file);
    return !database ||
           sk_reject(error, "%s: that is a database; name another file to write", path);
}

static bool is_blank(LabStore *store) {
    return lab_run(store, "SELECT count(*) FROM sqlite_schema", NULL) == 0;
}

static void enter_format(LabStore *store, const char *script) {
    lab_script(store, sk_arena_format(&store->arena,
                                      "PRAGMA application_id = %d; PRAGMA user_version = %d",
                                      APPLICATION_ID, FORMAT));
    lab_script(store, script);
}

static void upgrade(LabStore *store) {
    lab_begin(store);
    if (lab_format(store) < FORMAT) { // unless another run was quicker
        enter_format(store, LAB_UPGRADE);
    }
    lab_commit(store, &(SkError){0});
}

static void create_tables(LabStore *store) {
    // A file without games has nothing to lose, so a first answer needn't wait for the disk.
    lab_script(store, "PRAGMA page_size = 16384; PRAGMA synchronous = OFF");
    // This takes effect when compiled. Running it would commit a file without our application id.
    sqlite3_stmt *shrinkable = NULL;
    sqlite3_prepare_v2(store->db, "PRAGMA auto_vacuum = INCREMENTAL", -1, &shrinkable, NULL);
    sqlite3_finalize(shrinkable);
    lab_begin(store);
    if (is_blank(store)) { // unless another run was quicker
        enter_format(store, LAB_SCHEMA);
    }
    lab_commit(store, &(SkError){0});
}

// portable(VALUE, FOLDER) in SQL: sk_paths_portable() of a text; any other value as it is.
static void portable(sqlite3_context *call, int count, sqlite3_value **arguments) {
    (void)count;
    const char *folder = (const char *)sqlite3_value_text(arguments[1]);
    if (sqlite3_value_type(arguments[0]) != SQLITE_TEXT || !folder) {
        sqlite3_result_value(call, arguments[0]);
        return;
    }
    SkArena arena = {0};
    const char *text = (const char *)sqlite3_value_text(arguments[0]);
    sqlite3_result_text(call, sk_paths_portable(text, sk_real_folder(folder, &arena), &arena), -1,
                        SQLITE_TRANSIENT);
    sk_arena_free(&arena);
}

static void add_functions(LabStore *store) {
    lab_note_status(store, sqlite3_create_function(store->db, "portable", 2, SQLITE_UTF8, NULL,
                                                   portable, NULL, NULL));
}

static void connect_to_memory(LabStore *store) {
    store->file = -1;
    lab_note_status(store, sqlite3_open(":memory:", &store->db));
    add_functions(store);
    create_tables(store);
}

static void connect_store(LabStore *store, LabAccess access) {
    lab_connect(store, access);
    if (lab_failed(store)) {
        return;
    }
    add_functions(store);
    lab_script(store, "PRAGMA trusted_schema = OFF; PRAGMA secure_delete = OFF");
    if (access == LAB_WRITE && is_blank(store)) {
        create_tables(store);
    } else if (is_blank(store) && !lab_failed(store)) {
        // A run that was stopped at its very start leaves an empty file, which holds no games.
        lab_disconnect(store);
        connect_to_memory(store);
        return;
    }
    const int64_t application = lab_run(store, "PRAGMA application_id", NULL);
    const int64_t format = lab_format(store);
    if (lab_failed(store) || !check_format(store->path, application, format, &store->failure)) {
        store->leaves_wal_on_close = false;
        return;
    }
    if (access == LAB_READ) {
        lab_script(store, "PRAGMA query_only = ON");
        return;
    }
    lab_choose_journal(store, access);
    if (format < FORMAT) {
        upgrade(store);
    }
}

LabStore *lab_open(const char *path, LabAccess access, SkError *error) {
    if (!check_file(path, access, error)) {
        return NULL;
    }
    if (access == LAB_WRITE) {
        char *copy = sk_format("%s", path);
        lab_make_folder(dirname(copy), &(SkError){0}); // a failure shows when the file is opened
        free(copy);
    }
    // Keeping count of memory takes a lock on every allocation. Only the first call has an effect.
    sqlite3_config(SQLITE_CONFIG_MEMSTATUS, 0);
    LabStore *store = sk_alloc(1, sizeof *store);
    store->path = sk_arena_text(&store->arena, path);
    connect_store(store, access);
    if (!lab_check(store, error)) {
        lab_close(store);
        return NULL;
    }
    return store;
}

LabStore *lab_open_scratch(SkError *error) {
    LabStore *store = sk_alloc(1, sizeof *store);
    store->path = "scratch database";
    connect_to_memory(store);
    if (!lab_check(store, error)) {
        lab_close(store);
        return NULL;
    }
    return store;
}

void lab_close(LabStore *store) {
    if (!store) {
        return;
    }
    lab_disconnect(store);
    sk_arena_free(&store->arena);
    free(store);
}

const char *lab_path(const LabStore *store) {
    return store->path;
}

const char *lab_folder(LabStore *store) {
    const char *file = sqlite3_db_filename(store->db, "main");
    return sk_real_folder(sk_path_folder(file ? file : "", &store->arena), &store->arena);
}

int64_t lab_format(LabStore *store) {
    return lab_run(store, "PRAGMA user_version", NULL);
}

int64_t lab_bytes(LabStore *store) {
    return lab_run(store, "PRAGMA page_count", NULL) * lab_run(store, "PRAGMA page_size", NULL);
}

double lab_free_bytes(const LabStore *store) {
    struct statfs system;
    return statfs(store->path, &system) == 0 ? (double)system.f_bavail * (double)system.f_frsize
                                             : HUGE_VAL;
}

sqlite3 *lab_connection(const LabStore *store) {
    return store->db;
}

SkArena *lab_arena(LabStore *store) {
    return &store->arena;
}
