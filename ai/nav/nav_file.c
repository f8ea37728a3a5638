// The .nav file of saved preprocessing: a header, the root of the tables, then each of their
// arrays.
#include "ai/nav/pathfinder.h"
#include "sim/base/build_info.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <xxhash.h>

typedef struct {
    uint64_t contents_hash, definition_hash;
    size_t root_bytes, count;
    SkTable arrays[SK_MAX_TABLES];
    uint64_t header_hash; // of all above
} Header;

static uint64_t hash_header(const Header *header) {
    return XXH3_64bits(header, offsetof(Header, header_hash));
}

static uint64_t hash_definition(const SkNavDef *def) {
    char *text =
        sk_format("%s %s %d %d %d %zu", sk_source_hash(), SK_PATHFINDERS[def->pathfinder].name,
                  def->grid->width, def->grid->height, def->region_size, def->field_bytes);
    const uint64_t seed = XXH3_64bits(text, strlen(text));
    free(text);
    return XXH3_64bits_withSeed(def->grid->open, sk_grid_cells(def->grid), seed);
}

bool sk_nav_save(const SkNav *nav, const char *path, SkError *error) {
    const SkTables *tables = &nav->tables;
    const size_t bytes = sk_tables_bytes(tables);
    char *contents = sk_tables_pack(tables);
    Header header = {.contents_hash = XXH3_64bits(contents, bytes),
                     .definition_hash = hash_definition(&nav->def),
                     .root_bytes = tables->root_bytes,
                     .count = tables->count};
    memcpy(header.arrays, tables->arrays, sizeof header.arrays);
    header.header_hash = hash_header(&header);

    FILE *file = fopen(path, "wb");
    bool ok = file && fwrite(&header, sizeof header, 1, file) == 1 &&
              fwrite(contents, 1, bytes, file) == bytes;
    ok = file && fclose(file) == 0 && ok;
    if (!ok) {
        sk_fail(error, "%s: cannot write: %s", path, strerror(errno));
    }
    free(contents);
    return ok;
}

static SkNavFile read_tables(FILE *file, SkNav *nav) {
    Header header;
    if (fread(&header, sizeof header, 1, file) != 1 || header.header_hash != hash_header(&header)) {
        return SK_NAV_FILE_DAMAGED;
    }
    if (header.definition_hash != hash_definition(&nav->def)) {
        return SK_NAV_FILE_STALE;
    }
    SkTables tables = {.root_bytes = header.root_bytes, .count = header.count};
    memcpy(tables.arrays, header.arrays, sizeof tables.arrays);
    const size_t bytes = sk_tables_bytes(&tables);
    char *contents = sk_alloc(bytes + 1, 1);
    const bool whole = fread(contents, 1, bytes + 1, file) == bytes &&
                       XXH3_64bits(contents, bytes) == header.contents_hash;
    if (whole) {
        sk_tables_unpack(&tables, contents);
        nav->tables = tables;
    }
    free(contents);
    return whole ? SK_NAV_FILE_LOADED : SK_NAV_FILE_DAMAGED;
}

SkNav *sk_nav_load(const SkNavDef *def, const char *path, SkNavFile *found) {
    SkNav *nav = sk_nav_create_unprepared(def);
    FILE *file = fopen(path, "rb");
    *found = SK_NAV_FILE_MISSING;
    if (file) {
        *found = read_tables(file, nav);
        fclose(file);
    }
    if (*found != SK_NAV_FILE_LOADED) {
        sk_nav_prepare(nav);
    }
    return nav;
}
