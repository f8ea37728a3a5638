#include "lab/output/output.h"

#include "lab/output/folder.h"
#include "lab/output/inputs.h"
#include "lab/output/manifest.h"
#include "lab/runner/interrupt.h"
#include "lab/store/store.h"
#include "sim/base/file_paths.h"

#include <dirent.h>
#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

// Output on its way into one folder.
typedef struct {
    LabOutput output;
    const char *folder; // empty, or ending with a slash
    bool removes_leftovers;
    const char *staging;
    struct dirent **staged;
    int staged_count;
    LabManifest manifest;
    SkArena arena;
    SkError *error;
} Delivery;

static bool cannot_write(const char *path, SkError *error) {
    return sk_fail(error, "%s: cannot write: %s", path, strerror(errno));
}

static const char *target_path(Delivery *delivery, const char *name) {
    return sk_arena_format(&delivery->arena, "%s%s", delivery->folder, name);
}

static const char *staged_path(Delivery *delivery, int index) {
    return sk_arena_format(&delivery->arena, "%s/%s", delivery->staging,
                           delivery->staged[index]->d_name);
}

// Why the file that is there must stay, or NULL if it is this purpose's own.
static const char *reason_to_keep(Delivery *delivery, const char *name, const struct stat *file) {
    const char *path = target_path(delivery, name);
    const char *reason = "it exists, and Skirmish has no record of writing it";
    if (!S_ISREG(file->st_mode)) {
        return reason;
    }
    if (access(path, W_OK) != 0) {
        return "it is write-protected";
    }
    for (size_t i = 0; i < delivery->manifest.count; i++) {
        const LabManifestEntry *entry = &delivery->manifest.entries[i];
        uint64_t hash = 0;
        if (strcmp(entry->name, name) != 0) {
            continue;
        }
        if (strcmp(entry->purpose, delivery->output.purpose) != 0) {
            reason = sk_arena_format(&delivery->arena, "Skirmish wrote it for another purpose (%s)",
                                     entry->purpose);
        } else if (delivery->output.is_cache ||
                   (lab_hash_file(path, &hash) && hash == entry->hash)) {
            return NULL;
        } else {
            reason = "it was changed after Skirmish wrote it";
        }
    }
    return file->st_size == 0 ? NULL : reason;
}

static bool may_replace(Delivery *delivery, const char *name) {
    const char *path = target_path(delivery, name);
    SkError *error = delivery->error;
    struct stat file;
    if (strchr(name, '\n') || strcmp(name, LAB_MANIFEST_NAME) == 0) {
        return sk_reject(error, "%s: no output can have that name; choose another", path);
    }
    if (lstat(path, &file) != 0) {
        return errno == ENOENT || cannot_write(path, error);
    }
    if (S_ISDIR(file.st_mode)) {
        errno = EISDIR;
        return cannot_write(path, error);
    }
    if (lab_is_input(&file)) {
        return sk_reject(error,
                         "%s: this command reads it, so not even --overwrite replaces it; write "
                         "somewhere else",
                         path);
    }
    const char *reason = delivery->output.overwrite ? NULL : reason_to_keep(delivery, name, &file);
    return lab_may_overwrite(path, error) &&
           (!reason ||
            sk_reject(error, "%s: %s; write somewhere else, or add --overwrite", path, reason));
}

static bool is_staged(const Delivery *delivery, const char *name) {
    for (int i = 0; i < delivery->staged_count; i++) {
        if (strcmp(delivery->staged[i]->d_name, name) == 0) {
            return true;
        }
    }
    return false;
}

// Drops those of the first `earlier` entries whose files are replaced, gone, or removed here.
static void prune(Delivery *delivery, size_t earlier) {
    LabManifest *manifest = &delivery->manifest;
    bool *dropped = SK_NEW(&delivery->arena, bool, manifest->count);
    for (size_t i = 0; i < earlier; i++) {
        const LabManifestEntry *entry = &manifest->entries[i];
        const char *path = target_path(delivery, entry->name);
        struct stat file;
        dropped[i] =
            is_staged(delivery, entry->name) || lstat(path, &file) != 0 ||
            (delivery->removes_leftovers && strcmp(entry->purpose, delivery->output.purpose) == 0 &&
             !lab_is_input(&file) && !reason_to_keep(delivery, entry->name, &file) &&
             unlink(path) == 0);
    }
    size_t kept = 0;
    for (size_t i = 0; i < manifest->count; i++) {
        if (!dropped[i]) {
            manifest->entries[kept++] = manifest->entries[i];
        }
    }
    manifest->count = kept;
}

static bool move_in(Delivery *delivery, int index) {
    const char *from = staged_path(delivery, index);
    const char *to = target_path(delivery, delivery->staged[index]->d_name);
    struct stat old;
    if (stat(to, &old) == 0) {
        chmod(from, old.st_mode & ACCESSPERMS);
    }
    return rename(from, to) == 0 || cannot_write(to, delivery->error);
}

// Opens the manifest, and says whether every staged file may move in.
static bool open_and_check(Delivery *delivery, bool to_write) {
    delivery->manifest = lab_manifest_open(delivery->folder, to_write);
    bool ok = true;
    for (int i = 0; i < delivery->staged_count; i++) {
        ok &= may_replace(delivery, delivery->staged[i]->d_name);
    }
    return ok;
}

// While files move, the manifest lists both their old and their new bytes, so that after a kill
// the same command still knows them all.
static bool commit(Delivery *delivery) {
    LabManifest *manifest = &delivery->manifest;
    // Reading first, as a refusal must not leave a new manifest behind.
    bool ok = open_and_check(delivery, false);
    if (ok) {
        lab_manifest_close(manifest);
        ok = open_and_check(delivery, true);
    }
    const size_t earlier = manifest->count;
    for (int i = 0; ok && i < delivery->staged_count; i++) {
        LabManifestEntry entry = {0, delivery->output.purpose, delivery->staged[i]->d_name};
        ok = lab_hash_file(staged_path(delivery, i), &entry.hash) ||
             cannot_write(target_path(delivery, entry.name), delivery->error);
        lab_manifest_add(manifest, entry);
    }
    if (ok) {
        lab_manifest_save(manifest);
    }
    for (int i = 0; ok && i < delivery->staged_count; i++) {
        ok = move_in(delivery, i);
    }
    if (ok) {
        prune(delivery, earlier);
        lab_manifest_save(manifest);
    }
    lab_manifest_close(manifest);
    return ok;
}

static int is_not_dots(const struct dirent *entry) {
    return strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0;
}

static bool stage_and_commit(Delivery *delivery, LabFillFolder *fill, const void *context) {
    char *staging = sk_arena_format(&delivery->arena, "%s.skirmish-XXXXXX", delivery->folder);
    delivery->staging = mkdtemp(staging);
    if (!delivery->staging) {
        return cannot_write(*delivery->folder ? delivery->folder : ".", delivery->error);
    }
    const bool filled = fill(context, staging, delivery->error);
    delivery->staged_count = scandir(staging, &delivery->staged, is_not_dots, alphasort);
    const bool ok = filled &&
                    (delivery->staged_count >= 0 || cannot_write(staging, delivery->error)) &&
                    commit(delivery);
    for (int i = 0; i < delivery->staged_count; i++) {
        unlink(staged_path(delivery, i));
        free(delivery->staged[i]);
    }
    free(delivery->staged);
    rmdir(staging);
    return ok;
}

static bool deliver(Delivery delivery, const char *folder, LabFillFolder *fill,
                    const void *context) {
    const bool needs_slash = *folder && folder[strlen(folder) - 1] != '/';
    delivery.folder = sk_arena_format(&delivery.arena, "%s%s", folder, needs_slash ? "/" : "");
    sigset_t mask;
    pthread_sigmask(SIG_BLOCK, NULL, &mask);
    lab_defer_interrupts(); // or Ctrl-C would leave the staging folder behind
    const bool ok =
        (!delivery.output.makes_folder || !*folder || lab_make_folder(folder, delivery.error)) &&
        stage_and_commit(&delivery, fill, context);
    pthread_sigmask(SIG_SETMASK, &mask, NULL);
    sk_arena_free(&delivery.arena);
    return ok;
}

bool lab_add_outputs(LabOutput output, const char *folder, LabFillFolder *fill, const void *context,
                     SkError *error) {
    return deliver((Delivery){output, .error = error}, folder, fill, context);
}

bool lab_replace_outputs(LabOutput output, const char *folder, LabFillFolder *fill,
                         const void *context, SkError *error) {
    return deliver((Delivery){output, .removes_leftovers = true, .error = error}, folder, fill,
                   context);
}

static bool is_stream(const char *path) {
    struct stat file, standard_output;
    return stat(path, &file) == 0 && !S_ISDIR(file.st_mode) &&
           (!S_ISREG(file.st_mode) ||
            (fstat(STDOUT_FILENO, &standard_output) == 0 && file.st_dev == standard_output.st_dev &&
             file.st_ino == standard_output.st_ino));
}

// A link stays, and the file that it leads to is the output.
static const char *follow_link(const char *path, SkArena *arena) {
    struct stat file;
    char *target = lstat(path, &file) == 0 && S_ISLNK(file.st_mode) ? realpath(path, NULL) : NULL;
    path = target ? sk_arena_text(arena, target) : path;
    free(target);
    return path;
}

// Of a folder that is yet to be made, its nearest ancestor counts.
static bool can_write_in(Delivery *delivery, const char *folder) {
    if (access(*folder ? folder : ".", W_OK | X_OK) == 0) {
        return true;
    }
    if (errno != ENOENT || !delivery->output.makes_folder || !*folder) {
        return false;
    }
    const char *name = sk_arena_format(&delivery->arena, "%.*s", (int)strlen(folder) - 1, folder);
    return can_write_in(delivery, sk_path_folder(name, &delivery->arena));
}

bool lab_check_output(LabOutput output, const char *path, SkError *error) {
    if (is_stream(path)) {
        return true;
    }
    Delivery delivery = {output, .error = error};
    path = follow_link(path, &delivery.arena);
    delivery.folder = sk_path_folder(path, &delivery.arena);
    delivery.manifest = lab_manifest_open(delivery.folder, false);
    const bool ok = (can_write_in(&delivery, delivery.folder) || cannot_write(path, error)) &&
                    may_replace(&delivery, path + strlen(delivery.folder));
    lab_manifest_close(&delivery.manifest);
    sk_arena_free(&delivery.arena);
    return ok;
}

typedef struct {
    const char *path;
    const void *bytes;
    size_t size;
} Contents;

static bool append_contents(const Contents *contents, const char *path, SkError *error) {
    FILE *out = fopen(path, "abe");
    const bool written = out && fwrite(contents->bytes, 1, contents->size, out) == contents->size;
    return (out && fclose(out) == 0 && written) || cannot_write(contents->path, error);
}

static bool stage_contents(const void *context, const char *staging, SkError *error) {
    const Contents *contents = context;
    char *path = sk_format("%s/%s", staging, basename(contents->path));
    const bool ok = append_contents(contents, path, error);
    free(path);
    return ok;
}

bool lab_write_output(LabOutput output, const char *path, const void *bytes, size_t size,
                      SkError *error) {
    if (is_stream(path)) {
        fflush(stdout);
        return append_contents(&(Contents){path, bytes, size}, path, error);
    }
    SkArena arena = {0};
    const Contents contents = {follow_link(path, &arena), bytes, size};
    const bool ok = lab_check_output(output, path, error) &&
                    lab_add_outputs(output, sk_path_folder(contents.path, &arena), stage_contents,
                                    &contents, error);
    sk_arena_free(&arena);
    return ok;
}
