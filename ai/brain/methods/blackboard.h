// The blackboard: variables and messages, each at a fixed place in the agent's state. Their names
// hold throughout a brain and in all that it uses.
#pragma once

#include "ai/brain/compile/builder.h"

// Also leaves the variables as the only bindings.
void sk_declare_variables(SkBuilder *builder, const SkJson *brain);
bool sk_declares_variable(const SkJson *brain, const char *name);
void sk_find_unused_variables(SkBuilder *builder, const SkJson *brain);
// A variable without a name, for a method's own use.
SkTerm *sk_make_thing_variable(SkBuilder *builder, const SkJson *at);
void sk_write_variable(const SkTerm *variable, SkRun *run, SkValue value);
