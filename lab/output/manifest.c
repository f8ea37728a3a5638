// Reads, locks and saves a folder's manifest of output files.
#include "lab/output/manifest.h"

#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>
#include <xxhash.h>

void lab_manifest_add(LabManifest *manifest, LabManifestEntry entry) {
    manifest->entries =
        sk_reserve(manifest->entries, &manifest->capacity, manifest->count + 1, sizeof entry);
    manifest->entries[manifest->count++] =
        (LabManifestEntry){entry.hash, sk_arena_text(&manifest->arena, entry.purpose),
                           sk_arena_text(&manifest->arena, entry.name)};
}

// A line that isn't understood is ignored, and none can name a file in another folder.
static void read_entries(LabManifest *manifest) {
    char *line = NULL;
    size_t capacity = 0;
    while (getline(&line, &capacity, manifest->file) > 0) {
        char *rest = line;
        const char *hash = strsep(&rest, "\t"), *purpose = strsep(&rest, "\t");
        const char *name = strsep(&rest, "\n");
        if (name && *name && !strchr(name, '/')) {
            lab_manifest_add(manifest, (LabManifestEntry){strtoull(hash, NULL, 16), purpose, name});
        }
    }
    free(line);
}

LabManifest lab_manifest_open(const char *folder, bool to_write) {
    LabManifest manifest = {0};
    const int descriptor =
        open(sk_arena_format(&manifest.arena, "%s" LAB_MANIFEST_NAME, folder),
             (to_write ? O_RDWR | O_CREAT : O_RDONLY) | O_CLOEXEC | O_NOFOLLOW, DEFFILEMODE);
    if (descriptor >= 0) {
        flock(descriptor, to_write ? LOCK_EX : LOCK_SH);
        manifest.file = sk_allocated(fdopen(descriptor, to_write ? "r+" : "r"));
        read_entries(&manifest);
    }
    return manifest;
}

// In place, as the lock belongs to this very file. A line that gets lost only causes a refusal.
void lab_manifest_save(LabManifest *manifest) {
    FILE *file = manifest->file;
    if (!file || fseek(file, 0, SEEK_SET) != 0) {
        return;
    }
    for (size_t i = 0; i < manifest->count; i++) {
        const LabManifestEntry *entry = &manifest->entries[i];
        fprintf(file, "%016" PRIx64 "\t%s\t%s\n", entry->hash, entry->purpose, entry->name);
    }
    if (fflush(file) != 0 || ftruncate(fileno(file), ftell(file)) != 0) {
        perror("warning: " LAB_MANIFEST_NAME);
    }
}

void lab_manifest_close(LabManifest *manifest) {
    if (manifest->file) {
        fclose(manifest->file);
    }
    free(manifest->entries);
    sk_arena_free(&manifest->arena);
}

bool lab_hash_file(const char *path, uint64_t *hash) {
    FILE *file = fopen(path, "rbe");
    if (!file) {
        return false;
    }
    XXH3_state_t *state = sk_allocated(XXH3_createState());
    XXH3_64bits_reset(state);
    char block[BUFSIZ];
    while (!feof(file) && !ferror(file)) {
        XXH3_64bits_update(state, block, fread(block, 1, sizeof block, file));
    }
    *hash = XXH3_64bits_digest(state);
    XXH3_freeState(state);
    const bool whole = !ferror(file);
    fclose(file);
    return whole;
}
