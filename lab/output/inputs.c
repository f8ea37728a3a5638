// Keeps the set of files that this process has read, by device and inode.
#include "lab/output/inputs.h"

#include "sim/base/file.h"

#include <pthread.h>
#include <search.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    uint64_t device, inode;
} FileId;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static void *inputs; // a tsearch() tree of FileId

static int compare_ids(const void *a, const void *b) {
    return memcmp(a, b, sizeof(FileId));
}

static void note_input(int descriptor) {
    struct stat file;
    if (fstat(descriptor, &file) != 0) {
        return;
    }
    FileId *id = sk_alloc(1, sizeof *id);
    *id = (FileId){file.st_dev, file.st_ino};
    pthread_mutex_lock(&lock);
    const FileId *const *kept = sk_allocated(tsearch(id, &inputs, compare_ids));
    if (*kept != id) {
        free(id);
    }
    pthread_mutex_unlock(&lock);
}

void lab_track_inputs(void) {
    sk_observe_reads(note_input);
}

bool lab_is_input(const struct stat *file) {
    pthread_mutex_lock(&lock);
    const bool found = tfind(&(FileId){file->st_dev, file->st_ino}, &inputs, compare_ids);
    pthread_mutex_unlock(&lock);
    return found;
}
