// Compiles the brains and actions that a forward model is asked for by text.
#include "game/match/brain_library.h"
#include "game/search/forward_model.h"
#include "sim/base/c_locale.h"

typedef const SkBrain *Compile(SkGame *real, const char *text, SkError *error);

static const SkBrain *compile_brain(SkGame *real, const char *name, SkError *error) {
    SkFiles files = {0};
    const SkBrainLibrary library = sk_library_of_files(&files);
    SkBrainDef def = {.host = &real->match->host, .library = &library};
    cJSON *text = sk_allocated(cJSON_CreateString(name));
    const SkJson at = sk_json_root(text, "brain");
    const SkBrain *brain = library.find(library.context, &at, &def.source, error)
                               ? sk_brain_compile(&def, &real->arena, error)
                               : NULL;
    cJSON_Delete(text);
    sk_files_free(&files);
    return brain;
}

static const SkBrain *compile_action(SkGame *real, const char *action, SkError *error) {
    return sk_compile_action_text(action, "action", &real->match->host, &real->arena, error);
}

static const SkBrain *compile_once(SkForwardModel *model, SkNames *kept, Compile *compile,
                                   const char *text, SkError *error) {
    const SkBrain **brain = sk_names_value(kept, text, sizeof(void *), &model->real->arena);
    if (!*brain) {
        SK_C_LOCALE_SCOPE;
        *brain = compile(model->real, text, error);
        if (*brain) {
            sk_forward_add_brain(model, *brain);
        }
    }
    return *brain;
}

const SkBrain *sk_forward_brain(SkForwardModel *model, const char *name, SkError *error) {
    return compile_once(model, &model->brains, compile_brain, name, error);
}

const SkBrain *sk_forward_action(SkForwardModel *model, const char *action, SkError *error) {
    return compile_once(model, &model->actions, compile_action, action, error);
}
