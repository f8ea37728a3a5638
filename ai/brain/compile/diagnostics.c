// The brain compiler's diagnostics: errors, findings (warnings) and the limits that stop a build.
#include "ai/brain/compile/builder.h"
#include "sim/base/c_locale.h"

bool sk_build_failed(const SkBuilder *builder) {
    return builder->compiler.error->count > builder->errors_before;
}

bool sk_build_gave_up(const SkBuilder *builder) {
    return builder->stopped ||
           builder->compiler.error->count - builder->errors_before >= SK_MAX_MESSAGES;
}

bool sk_build_has_room(SkBuilder *builder) {
    if (sk_compiler_is_full(&builder->compiler)) {
        sk_build_error(
            builder, &builder->def->source,
            "past the limit of %d MB of expressions or %d MB when compiled, counting each use",
            SK_MAX_COMPILER_TEXT >> 20, SK_MAX_COMPILER_WORK >> 20);
        builder->stopped = true;
    }
    return !sk_build_gave_up(builder);
}

SK_PRINTF(3, 0)
static void add_message(const SkJson *at, SkError *error, const char *format, va_list arguments) {
    char message[600];
    sk_vsnprintf(message, sizeof message, format, arguments);
    sk_json_reject(at, error, "%s", message);
}

void sk_build_error(SkBuilder *builder, const SkJson *at, const char *format, ...) {
    if (sk_build_gave_up(builder)) {
        return;
    }
    va_list arguments;
    va_start(arguments, format);
    add_message(at, builder->compiler.error, format, arguments);
    va_end(arguments);
}

void sk_build_warning(SkBuilder *builder, const SkJson *at, const char *format, ...) {
    if (!builder->def->findings || sk_build_failed(builder) ||
        sk_json_info(builder, at->node)->has_finding) {
        return;
    }
    sk_json_info(builder, at->node)->has_finding = true;
    va_list arguments;
    va_start(arguments, format);
    add_message(at, builder->def->findings, format, arguments);
    va_end(arguments);
}
