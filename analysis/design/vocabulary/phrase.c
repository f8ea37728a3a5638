// Draws phrases, and matches texts against them so that one hole at a time can change.
#include "analysis/design/vocabulary/phrase.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    MOST_FILLS = 32,
    MOST_KIND_NAME = 32,
    STEPS_IN_RANGE = 12, // at least
    MOST_HOLE_NUMBER = 1000000
};

bool hole_read(const char *text, Hole *hole) {
    const char *close = strchr(text, '}'), *dots = strstr(text, "..");
    if (!close || close - text > MOST_KIND_NAME) {
        return false;
    }
    char inside[MOST_KIND_NAME] = "";
    memcpy(inside, text + 1, (size_t)(close - text - 1));
    *hole = (Hole){.kind = KIND_COUNT, .end = close + 1};
    if (!dots || dots > close) {
        const int row = sk_find_row(inside, PHRASE_KINDS, KIND_COUNT, sizeof *PHRASE_KINDS);
        hole->kind = row < 0 ? KIND_COUNT : (PhraseKind)row;
        return row >= 0;
    }
    inside[dots - text - 1] = 0;
    const char *second = inside + (dots - text) + 1;
    char *first_end = NULL, *second_end = NULL;
    hole->low = strtod(inside, &first_end);
    hole->high = strtod(second, &second_end);
    hole->whole = !strchr(inside, '.') && !strchr(second, '.');
    return *inside && *second && !*first_end && !*second_end && hole->low < hole->high &&
           hole->low >= -MOST_HOLE_NUMBER && hole->high <= MOST_HOLE_NUMBER;
}

// The greatest of 0.01, 0.05, 0.1, 0.5 and so on that is no more than `most`, in hundredths.
static double step_within(double most) {
    int64_t step = 1;
    for (int factor = 5; (double)(step * factor) <= 100 * most; factor = 7 - factor) {
        step *= factor;
    }
    return (double)step;
}

static double rounded(double value, double step) {
    return round(value * 100 / step) * step / 100 + 0;
}

static double step_of(const Hole *hole) {
    return fmax(step_within((hole->high - hole->low) / STEPS_IN_RANGE), hole->whole ? 100 : 1);
}

static double draw_in(Drawer *drawer, const Hole *hole) {
    const double step = step_of(hole), span = hole->high - hole->low + step / 100;
    const double value = hole->low - step / 200 + span * (double)sk_pcg_unit(&drawer->rng);
    return fmin(fmax(rounded(value, step), hole->low), hole->high);
}

double draw_number(Drawer *drawer, double low, double high) {
    return draw_in(drawer, &(Hole){.low = low, .high = high});
}

double draw_near(Drawer *drawer, double value) {
    const double factor = 1.1 + 0.5 * (double)sk_pcg_unit(&drawer->rng);
    const double moved = draw_chance(drawer, 0.5) ? value * factor : value / factor;
    return rounded(moved, step_within(fmin(fabs(moved), MOST_HOLE_NUMBER) / 5));
}

// A step of up to a third of the range.
static double draw_near_in(Drawer *drawer, const Hole *hole, double value) {
    const double step = step_of(hole);
    const double length =
        step / 100 + (hole->high - hole->low) / 3 * (double)sk_pcg_unit(&drawer->rng);
    const double moved = rounded(value + (draw_chance(drawer, 0.5) ? length : -length), step);
    return fmin(fmax(moved, hole->low), hole->high);
}

static const char *draw_fill(Drawer *drawer, const Hole *hole) {
    return hole->kind == KIND_COUNT ? sk_arena_format(&drawer->arena, "%.9g", draw_in(drawer, hole))
                                    : draw_phrase(drawer, hole->kind);
}

const char *draw_holes(Drawer *drawer, const char *pattern) {
    const char *text = "";
    Hole hole;
    for (const char *brace; (brace = strchr(pattern, '{')) && hole_read(brace, &hole);
         pattern = hole.end) {
        text = sk_arena_format(&drawer->arena, "%s%.*s%s", text, (int)(brace - pattern), pattern,
                               draw_fill(drawer, &hole));
    }
    return sk_arena_format(&drawer->arena, "%s%s", text, pattern);
}

const char *draw_phrase(Drawer *drawer, PhraseKind kind) {
    const Vocabulary *vocabulary = drawer->vocabulary;
    double left = vocabulary->totals[kind] * (double)sk_pcg_unit(&drawer->rng);
    const char *pattern = "";
    for (size_t i = 0; i < vocabulary->count && left >= 0; i++) {
        if (vocabulary->phrases[i].kind == kind) {
            pattern = vocabulary->phrases[i].text;
            left -= vocabulary->phrases[i].weight;
        }
    }
    return draw_holes(drawer, pattern);
}

// The text that stands in a hole.
typedef struct {
    Hole hole;
    const char *start, *end;
    const Phrase *phrase; // NULL for a number
} Fill;

// A parse: each fill comes before those inside it.
typedef struct {
    const Vocabulary *vocabulary;
    Fill fills[MOST_FILLS];
    int count;
} Parse;

static bool match_pattern(Parse *parse, const char *pattern, const char *text, const char *end);

static bool match_fill(Parse *parse, const Hole *hole, const char *text, const char *end) {
    const int place = parse->count;
    if (place == MOST_FILLS) {
        return false;
    }
    parse->fills[place] = (Fill){*hole, text, end, NULL};
    if (hole->kind == KIND_COUNT) {
        char *stop = NULL;
        const double value = strtod(text, &stop);
        parse->count++;
        return stop == end && value >= hole->low && value <= hole->high;
    }
    for (size_t i = 0; i < parse->vocabulary->count; i++) {
        const Phrase *phrase = &parse->vocabulary->phrases[i];
        parse->count = place + 1;
        if (phrase->kind == hole->kind && match_pattern(parse, phrase->text, text, end)) {
            parse->fills[place].phrase = phrase;
            return true;
        }
    }
    return false;
}

static bool match_pattern(Parse *parse, const char *pattern, const char *text, const char *end) {
    for (; *pattern && *pattern != '{'; pattern++, text++) {
        if (text == end || *text != *pattern) {
            return false;
        }
    }
    Hole hole;
    if (!*pattern || !hole_read(pattern, &hole)) {
        return text == end;
    }
    const int count = parse->count;
    int depth = 0;
    for (const char *stop = text + 1; stop <= end && depth >= 0; stop++) {
        depth += (stop[-1] == '(') - (stop[-1] == ')');
        const bool may_end = depth == 0 && (stop == end ? !*hole.end : *stop == *hole.end);
        parse->count = count;
        if (may_end && match_fill(parse, &hole, text, stop) &&
            match_pattern(parse, hole.end, stop, end)) {
            return true;
        }
    }
    return false;
}

static Parse parse_text(const Vocabulary *vocabulary, PhraseKind kind, const char *text) {
    Parse parse = {.vocabulary = vocabulary};
    if (!match_fill(&parse, &(Hole){.kind = kind}, text, text + strlen(text))) {
        parse.count = 0;
    }
    return parse;
}

bool is_phrase(const Vocabulary *vocabulary, PhraseKind kind, const char *text) {
    return parse_text(vocabulary, kind, text).count > 0;
}

static bool is_name_letter(char letter) {
    return isalnum((unsigned char)letter) || letter == '_' || (unsigned char)letter > 127;
}

// For a text that is no phrase: its numbers other than 0, which have no known range.
static void find_numbers(Parse *parse, const char *text) {
    for (const char *at = text; *at && parse->count < MOST_FILLS; at++) {
        if (isdigit((unsigned char)*at) && (at == text || !is_name_letter(at[-1]))) {
            char *end = NULL;
            if (strtod(at, &end) != 0) {
                parse->fills[parse->count++] = (Fill){{.kind = KIND_COUNT}, at, end, NULL};
            }
            at = end - 1;
        }
    }
}

const char *draw_variation(Drawer *drawer, PhraseKind kind, const char *text) {
    Parse parse = parse_text(drawer->vocabulary, kind, text);
    const int first = parse.count > 1;
    if (parse.count == 0) {
        find_numbers(&parse, text);
    }
    if (parse.count == 0) {
        return NULL;
    }
    // The later of two draws, since an inner hole changes less.
    const int one = draw_below(drawer, parse.count - first),
              other = draw_below(drawer, parse.count - first);
    const Fill *fill = &parse.fills[first + (one > other ? one : other)];
    const char *fresh = NULL;
    if (fill->phrase) {
        fresh = draw_phrase(drawer, fill->hole.kind);
    } else {
        const double value = strtod(fill->start, NULL);
        fresh = sk_arena_format(&drawer->arena, "%.9g",
                                fill->hole.end ? draw_near_in(drawer, &fill->hole, value)
                                               : draw_near(drawer, value));
    }
    return sk_arena_format(&drawer->arena, "%.*s%s%s", (int)(fill->start - text), text, fresh,
                           fill->end);
}

static const char *name_of_fill(const Parse *parse, int index, SkArena *arena) {
    const Fill *fill = &parse->fills[index];
    const char *name = fill->phrase ? fill->phrase->name : NULL;
    const char *mark = name ? strchr(name, '$') : NULL;
    if (!mark || index + 1 == parse->count) {
        return name;
    }
    const char *inner = name_of_fill(parse, index + 1, arena);
    return inner ? sk_arena_format(arena, "%.*s%s%s", (int)(mark - name), name, inner, mark + 1)
                 : NULL;
}

const char *phrase_name(const Vocabulary *vocabulary, PhraseKind kind, const char *text,
                        SkArena *arena) {
    const Parse parse = parse_text(vocabulary, kind, text);
    return parse.count > 0 ? name_of_fill(&parse, 0, arena) : NULL;
}

bool mentions(const char *text, const char *word) {
    for (const char *at = text; *word && (at = strcasestr(at, word)); at++) {
        if ((at == text || !is_name_letter(at[-1])) && !is_name_letter(at[strlen(word)])) {
            return true;
        }
    }
    return false;
}
