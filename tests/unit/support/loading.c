// Test support: a temporary folder, and loading matches from files in it.
#include "tests/unit/support/loading.h"

#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static struct {
    char folder[64];
    SkMatch *matches[64];
    size_t match_count;
    SkError error;
} test;

void put_file(const char *path, const char *format, ...) {
    char *text = NULL;
    va_list arguments;
    va_start(arguments, format);
    assert_true(vasprintf(&text, format, arguments) >= 0);
    va_end(arguments);
    FILE *file = fopen(path, "wb");
    for (const char *c = text; *c; c++) {
        fputc(*c == '\'' ? '"' : *c, file);
    }
    fclose(file);
    free(text);
}

const char *variant(const char *keys) {
    put_file("s.json", "{'extends': 'base', %s}", keys);
    return "s.json";
}

int loading_setup(void **state) {
    (void)state;
    snprintf(test.folder, sizeof test.folder, "%s/skirmish-XXXXXX", P_tmpdir);
    if (!mkdtemp(test.folder) || chdir(test.folder) != 0) {
        return -1;
    }
    put_file(BASE, "{'map': ['............', '............', '.....##.....', '............',"
                   "         '............', '............'],"
                   " 'types': {'soldier': {'damage': 10, 'speed': 3, 'max_health': 100}},"
                   " 'red': {'base': [2, 3], 'agents': [{'type': 'soldier', 'count': 3},"
                   "     {'type': 'healer'}, {'type': 'tank', 'name': 'anvil', 'speed': 1.25}]},"
                   " 'blue': {'base': [10, 3], 'agents': [{'type': 'soldier', 'count': 2},"
                   "     {'type': 'scout'}]}}");
    put_file("shy.json",
             "{'params': {'near': {'value': 4, 'range': [0, 9]}, 'far': {'value': 8}},"
             " 'if': 'distance(nearest_enemy) < near + far', 'do': 'flee(nearest_enemy)'}");
    return 0;
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *walk) {
    (void)status, (void)kind, (void)walk;
    return remove(path);
}

int loading_teardown(void **state) {
    (void)state;
    while (test.match_count > 0) {
        sk_match_destroy(test.matches[--test.match_count]);
    }
    return chdir("/") | nftw(test.folder, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
}

static SkMatch *try_loading(Asked asked) {
    int count = 0;
    while (count < (int)SK_COUNT(asked.set) && asked.set[count]) {
        count++;
    }
    test.error = (SkError){0};
    SkLoader *loader = sk_loader_create(asked.set, count, &test.error);
    SkMatch *match = loader ? sk_match_load(loader, asked.scenario ? asked.scenario : BASE,
                                            asked.red, asked.blue, &test.error)
                            : NULL;
    if (match) {
        assert_true(test.match_count < SK_COUNT(test.matches));
        test.matches[test.match_count++] = match;
        sk_loader_check_used(loader, &test.error);
    }
    sk_loader_destroy(loader);
    return match;
}

const SkMatch *load_asked(Asked asked) {
    const SkMatch *match = try_loading(asked);
    assert_string_equal(test.error.text, "");
    assert_non_null(match);
    return match;
}

const char *errors_of(Asked asked) {
    try_loading(asked);
    assert_true(test.error.count == 0 || test.error.kind == asked.expected);
    return test.error.text;
}

int index_of(const SkMatch *match, const char *agent) {
    for (int i = 0; i < match->scenario.agent_count; i++) {
        if (strcmp(match->scenario.agents[i].name, agent) == 0) {
            return i;
        }
    }
    fail_msg("no agent %s", agent);
    return 0;
}

const SkStats *stats_of(const SkMatch *match, const char *agent) {
    return &match->scenario.agents[index_of(match, agent)].stats;
}

const char *brain_of(const SkMatch *match, const char *agent) {
    return match->brains[match->roles[index_of(match, agent)].brain].name;
}

void check_contains(const char *text, const char *part) {
    if (!strstr(text, part)) {
        assert_string_equal(text, part);
    }
}
