// A lineup as it is written: which brain each agent gets. It is read in layers, like a scenario,
// and lives in the reader's arena. It names agents only by type and name, so it is the same on
// either side.
#pragma once

#include "game/match/match.h"
#include "sim/load/scenario/resolve.h"

// A brain's name, or values for the parameters of the brain under it.
typedef struct SkBrainUse {
    const SkJson *name, *with; // one of them
    struct SkBrainUse *under;
    SkWatch *watch;
    const char *id; // the hash of the brain's content, once that is known
    int32_t index;  // into the match's brains, once it is compiled
} SkBrainUse;

// What "all", a type or an agent is given.
typedef struct {
    SkBrainUse *brain;
    const SkJson *default_brain_values; // its `with`, if that applies to the default's brain
    const SkJson *think_at;
    SkThink think;
    SkWatch *think_watch;
} SkLineupEntry;

typedef struct {
    const SkJson *at, *condition;
    const char *who;
    SkBrainUse *to;
    SkWatch *watch;
} SkSwitchPlan;

typedef struct {
    const char *label;
    SkNames entries; // of SkLineupEntry
    SkSquadChanges changes;
    SkList switches; // of SkSwitchPlan
} SkLineup;

// A reader that knows this game's pathfinders and steering modes. `unused_settings` may be NULL.
SkReader sk_squad_reader(SkUnusedSettings *unused_settings, SkError *error);

// An object of entries.
void sk_lineup_read(SkReader *reader, const SkJson *at, SkLineup *lineup);
void sk_lineup_read_entry(SkReader *reader, const SkJson *at, const char *who, SkLineup *lineup);
// The first of these characters that is outside all brackets, or the end of the text.
char *sk_find_outside(char *text, const char *wanted);
// What to call a brain or lineup that is given as a name, a path or inline JSON.
const char *sk_file_label(SkReader *reader, const char *name);
// Like strsep(), but blind to separators inside brackets, and trimming.
char *sk_cut_outside(char **rest, const char *separator);
// A string in the command line's form.
void sk_lineup_read_text(SkReader *reader, SkFiles *files, const SkJson *at, SkLineup *lineup);
// `bt` or `bt(flee_below=0.4)`; NULL after an error.
SkBrainUse *sk_read_brain_use(SkReader *reader, const SkJson *at);
bool sk_lineup_has_default(const SkLineup *lineup);
// After the last layer. `place` is where `bt` is looked for, if there is still no default.
void sk_lineup_finish(SkReader *reader, const SkJson *place, SkLineup *lineup);

// Its entries' brains, then its switches'. The brain may be NULL.
int sk_lineup_brain_count(const SkLineup *lineup);
SkBrainUse *sk_lineup_brain(const SkLineup *lineup, int index);
// The values of a use and of all under it, as one object; NULL if there are none.
const SkJson *sk_brain_use_values(SkReader *reader, const SkBrainUse *use);
const SkJson *sk_brain_use_name(const SkBrainUse *use);
const char *sk_brain_use_label(SkReader *reader, const SkBrainUse *use);
// For a lineup that was written as an object.
const char *sk_lineup_describe(SkReader *reader, const SkLineup *lineup);

// With each brain's `id` for its name.
cJSON *sk_lineup_write(const SkReader *reader, const SkLineup *lineup);
// Compiles the switches into the match's arena, and fills in the roles of the side's agents.
// False if an error left agents out.
bool sk_lineup_assign_roles(SkReader *reader, const SkLineup *lineup, SkSquad side, SkMatch *match,
                            SkRole *roles);
