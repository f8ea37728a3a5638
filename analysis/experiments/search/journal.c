// The journal's file: each answer's bytes, followed by their hash, which is seeded with its key.
#include "analysis/experiments/search/journal.h"

#include "sim/base/file_paths.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <sys/uio.h>
#include <unistd.h>
#include <xxhash.h>

struct Journal {
    int file; // -1 while another process has it
    off_t offset;
    bool appending;
    const char *path;
    SkArena arena;
};

Journal *journal_open(const char *path, SkError *error) {
    Journal *journal = sk_alloc(1, sizeof *journal);
    journal->path = sk_arena_text(&journal->arena, path);
    // If this fails, so does open(), which says why.
    mkdir(sk_path_folder(path, &journal->arena), 0777);
    journal->file = open(path, O_RDWR | O_CREAT | O_CLOEXEC | O_NOFOLLOW, 0666);
    if (journal->file < 0) {
        sk_fail(error, "%s: cannot write: %s", path, strerror(errno));
        journal_close(journal);
        return NULL;
    }
    if (flock(journal->file, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
        close(journal->file);
        journal->file = -1;
    }
    return journal;
}

bool journal_recall(Journal *journal, uint64_t key, void *answer, size_t size) {
    uint64_t hash = 0;
    const struct iovec parts[] = {{answer, size}, {&hash, sizeof hash}};
    const ssize_t length = (ssize_t)(size + sizeof hash);
    if (!journal || journal->file < 0 || journal->appending ||
        preadv(journal->file, parts, SK_COUNT(parts), journal->offset) != length ||
        hash != XXH3_64bits_withSeed(answer, size, key)) {
        return false;
    }
    journal->offset += length;
    return true;
}

bool journal_append(Journal *journal, uint64_t key, const void *answer, size_t size,
                    SkError *error) {
    if (!journal || journal->file < 0) {
        return true;
    }
    uint64_t hash = XXH3_64bits_withSeed(answer, size, key);
    const struct iovec parts[] = {{(void *)answer, size}, {&hash, sizeof hash}};
    const ssize_t length = (ssize_t)(size + sizeof hash);
    errno = ENOSPC; // a short write sets none
    if ((!journal->appending && ftruncate(journal->file, journal->offset) != 0) ||
        pwritev(journal->file, parts, SK_COUNT(parts), journal->offset) != length) {
        return sk_fail(error, "%s: cannot write: %s", journal->path, strerror(errno));
    }
    journal->appending = true;
    journal->offset += length;
    return true;
}

void journal_close(Journal *journal) {
    if (journal) {
        if (journal->file >= 0) {
            close(journal->file);
        }
        sk_arena_free(&journal->arena);
        free(journal);
    }
}
