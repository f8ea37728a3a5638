// Writes output files atomically: stages them, checks what they would replace, then renames.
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

// One update of a folder's output files.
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
} FolderUpdate;

static bool cannot_write(const char *path, SkError *error) {
    return sk_fail(error, "%s: cannot write: %s", path, strerror(errno));
}

static const char *target_path(FolderUpdate *update, const char *name) {
    return sk_arena_format(&update->arena, "%s%s", update->folder, name);
}

static const char *staged_path(FolderUpdate *update, int index) {
    return sk_arena_format(&update->arena, "%s/%s", update->staging, update->staged[index]->d_name);
}

// Why the existing file must not be replaced, or NULL if it was written for this purpose.
static const char *reason_to_keep(FolderUpdate *update, const char *name, const struct stat *file) {
    const char *path = target_path(update, name);
    const char *reason = "it exists, and Skirmish has no record of writing it";
    if (!S_ISREG(file->st_mode)) {
        return reason;
    }
    if (access(path, W_OK) != 0) {
        return "it is write-protected";
    }
    for (size_t i = 0; i < update->manifest.count; i++) {
        const LabManifestEntry *entry = &update->manifest.entries[i];
        uint64_t hash = 0;
        if (strcmp(entry->name, name) != 0) {
            continue;
        }
        if (strcmp(entry->purpose, update->output.purpose) != 0) {
            reason = sk_arena_format(&update->arena, "Skirmish wrote it for another purpose (%s)",
                                     entry->purpose);
        } else if (update->output.is_cache || (lab_hash_file(path, &hash) && hash == entry->hash)) {
            return NULL;
        } else {
            reason = "it was changed after Skirmish wrote it";
        }
    }
    return file->st_size == 0 ? NULL : reason;
}

static bool may_replace(FolderUpdate *update, const char *name) {
    const char *path = target_path(update, name);
    SkError *error = update->error;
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
    const char *reason = update->output.overwrite ? NULL : reason_to_keep(update, name, &file);
    return lab_may_overwrite(path, error) &&
           (!reason ||
            sk_reject(error, "%s: %s; write somewhere else, or add --overwrite", path, reason));
}

static bool is_staged(const FolderUpdate *update, const char *name) {
    for (int i = 0; i < update->staged_count; i++) {
        if (strcmp(update->staged[i]->d_name, name) == 0) {
            return true;
        }
    }
    return false;
}

// Drops those of the first `earlier` entries whose files are replaced, gone, or removed here.
static void prune(FolderUpdate *update, size_t earlier) {
    LabManifest *manifest = &update->manifest;
    bool *dropped = SK_NEW(&update->arena, bool, manifest->count);
    for (size_t i = 0; i < earlier; i++) {
        const LabManifestEntry *entry = &manifest->entries[i];
        const char *path = target_path(update, entry->name);
        struct stat file;
        dropped[i] = is_staged(update, entry->name) || lstat(path, &file) != 0 ||
                     (update->removes_leftovers &&
                      strcmp(entry->purpose, update->output.purpose) == 0 && !lab_is_input(&file) &&
                      !reason_to_keep(update, entry->name, &file) && unlink(path) == 0);
    }
    size_t kept = 0;
    for (size_t i = 0; i < manifest->count; i++) {
        if (!dropped[i]) {
            manifest->entries[kept++] = manifest->entries[i];
        }
    }
    manifest->count = kept;
}

static bool move_in(FolderUpdate *update, int index) {
    const char *from = staged_path(update, index);
    const char *to = target_path(update, update->staged[index]->d_name);
    struct stat old;
    if (stat(to, &old) == 0) {
        chmod(from, old.st_mode & ACCESSPERMS);
    }
    return rename(from, to) == 0 || cannot_write(to, update->error);
}

// Opens the manifest, and says whether every staged file may move in.
static bool open_and_check(FolderUpdate *update, bool to_write) {
    update->manifest = lab_manifest_open(update->folder, to_write);
    bool ok = true;
    for (int i = 0; i < update->staged_count; i++) {
        ok &= may_replace(update, update->staged[i]->d_name);
    }
    return ok;
}

// While files move, the manifest lists both their old and their new bytes, so that after a kill
// the same command still knows them all.
static bool commit(FolderUpdate *update) {
    LabManifest *manifest = &update->manifest;
    // Reading first, as a refusal must not leave a new manifest behind.
    bool ok = open_and_check(update, false);
    if (ok) {
        lab_manifest_close(manifest);
        ok = open_and_check(update, true);
    }
    const size_t earlier = manifest->count;
    for (int i = 0; ok && i < update->staged_count; i++) {
        LabManifestEntry entry = {0, update->output.purpose, update->staged[i]->d_name};
        ok = lab_hash_file(staged_path(update, i), &entry.hash) ||
             cannot_write(target_path(update, entry.name), update->error);
        lab_manifest_add(manifest, entry);
    }
    if (ok) {
        lab_manifest_save(manifest);
    }
    for (int i = 0; ok && i < update->staged_count; i++) {
        ok = move_in(update, i);
    }
    if (ok) {
        prune(update, earlier);
        lab_manifest_save(manifest);
    }
    lab_manifest_close(manifest);
    return ok;
}

static int is_not_dots(const struct dirent *entry) {
    return strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0;
}

static bool stage_and_commit(FolderUpdate *update, LabFillFolder *fill, const void *context) {
    char *staging = sk_arena_format(&update->arena, "%s.skirmish-XXXXXX", update->folder);
    update->staging = mkdtemp(staging);
    if (!update->staging) {
        return cannot_write(*update->folder ? update->folder : ".", update->error);
    }
    const bool filled = fill(context, staging, update->error);
    update->staged_count = scandir(staging, &update->staged, is_not_dots, alphasort);
    const bool ok = filled && (update->staged_count >= 0 || cannot_write(staging, update->error)) &&
                    commit(update);
    for (int i = 0; i < update->staged_count; i++) {
        unlink(staged_path(update, i));
        free(update->staged[i]);
    }
    free(update->staged);
    rmdir(staging);
    return ok;
}

static bool update_folder(FolderUpdate update, const char *folder, LabFillFolder *fill,
                          const void *context) {
    const bool needs_slash = *folder && folder[strlen(folder) - 1] != '/';
    update.folder = sk_arena_format(&update.arena, "%s%s", folder, needs_slash ? "/" : "");
    sigset_t mask;
    pthread_sigmask(SIG_BLOCK, NULL, &mask);
    lab_defer_interrupts(); // or Ctrl-C would leave the staging folder behind
    const bool ok =
        (!update.output.makes_folder || !*folder || lab_make_folder(folder, update.error)) &&
        stage_and_commit(&update, fill, context);
    pthread_sigmask(SIG_SETMASK, &mask, NULL);
    sk_arena_free(&update.arena);
    return ok;
}

bool lab_add_outputs(LabOutput output, const char *folder, LabFillFolder *fill, const void *context,
                     SkError *error) {
    return update_folder((FolderUpdate){output, .error = error}, folder, fill, context);
}

bool lab_replace_outputs(LabOutput output, const char *folder, LabFillFolder *fill,
                         const void *context, SkError *error) {
    return update_folder((FolderUpdate){output, .removes_leftovers = true, .error = error}, folder,
                         fill, context);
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

// For a folder that doesn't exist yet, tests its nearest ancestor.
static bool can_write_in(FolderUpdate *update, const char *folder) {
    if (access(*folder ? folder : ".", W_OK | X_OK) == 0) {
        return true;
    }
    if (errno != ENOENT || !update->output.makes_folder || !*folder) {
        return false;
    }
    const char *name = sk_arena_format(&update->arena, "%.*s", (int)strlen(folder) - 1, folder);
    return can_write_in(update, sk_path_folder(name, &update->arena));
}

bool lab_check_output(LabOutput output, const char *path, SkError *error) {
    if (is_stream(path)) {
        return true;
    }
    FolderUpdate update = {output, .error = error};
    path = follow_link(path, &update.arena);
    update.folder = sk_path_folder(path, &update.arena);
    update.manifest = lab_manifest_open(update.folder, false);
    const bool ok = (can_write_in(&update, update.folder) || cannot_write(path, error)) &&
                    may_replace(&update, path + strlen(update.folder));
    lab_manifest_close(&update.manifest);
    sk_arena_free(&update.arena);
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
