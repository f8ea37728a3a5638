// A write-once buffer that spills to a temporary file.
#include "lab/store/write/spool.h"

#include "sim/base/memory.h"

#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

enum {
    LEAST_BYTES = 4096,
    MOST_BYTES = 2 * 1024 * 1024
};

static void open_file(LabSpool *spool) {
    char *name = sk_format("%s-spool-XXXXXX", spool->beside);
    const int descriptor = mkstemp(name);
    if (descriptor < 0) {
        spool->failure = errno;
    } else {
        unlink(name);
        spool->file = sk_allocated(fdopen(descriptor, "w+b"));
    }
    free(name);
}

static void spill(LabSpool *spool) {
    if (!spool->file && !spool->failure) {
        open_file(spool);
    }
    if (spool->file && (fwrite(spool->bytes, 1, spool->size, spool->file) != spool->size ||
                        fflush(spool->file) != 0)) {
        spool->failure = errno;
    }
    spool->size = 0;
}

void lab_spool_make_room(LabSpool *spool, size_t size) {
    if (spool->size > 0 && spool->size + size > MOST_BYTES) {
        spill(spool);
    }
    const size_t needed = spool->size + size;
    spool->bytes =
        sk_reserve(spool->bytes, &spool->capacity, needed < LEAST_BYTES ? LEAST_BYTES : needed, 1);
}

void lab_spool_rewind(LabSpool *spool) {
    if (spool->file) {
        spill(spool);
        rewind(spool->file);
    }
    spool->position = 0;
}

size_t lab_spool_take(LabSpool *spool, size_t item_size, size_t most, const void **items) {
    if (spool->file) {
        spool->bytes = sk_reserve(spool->bytes, &spool->capacity, item_size * most, 1);
        const size_t count = fread(spool->bytes, item_size, most, spool->file);
        spool->failure = ferror(spool->file) ? errno : spool->failure;
        *items = spool->bytes;
        return count;
    }
    const size_t left = (spool->size - spool->position) / item_size;
    const size_t count = left < most ? left : most;
    *items = count ? spool->bytes + spool->position : NULL;
    spool->position += count * item_size;
    return count;
}

void lab_spool_free(LabSpool *spool) {
    if (spool->file) {
        fclose(spool->file);
    }
    free(spool->bytes);
    *spool = (LabSpool){.beside = spool->beside};
}
