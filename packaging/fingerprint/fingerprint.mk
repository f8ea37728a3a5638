# The engine's fingerprint, which comes from playing games. Included by the Makefile.
CC_FOR_BUILD ?= cc
# Set when this machine can't run what CC builds. Games are the same on every processor, so a
# second, native engine then plays them.
CROSS ?= $(if $(filter $(shell uname -m)-%,$(shell $(CC) -dumpmachine)),,1)
FINGERPRINTER := $(BUILD)$(if $(CROSS),/native)/fingerprinter

$(BUILD)/fingerprinter: $(BUILD)/packaging/fingerprint/main.o $(ENGINE_OBJECTS)
	@$(LINK) -o $@ $^ $(ENGINE_LIBS)

$(BUILD)/native/fingerprinter: FORCE
	+@$(MAKE) --no-print-directory BUILD=$(@D) CROSS= CC='$(CC_FOR_BUILD)' OPTIMIZE=-O1 DEBUG= \
	  CFLAGS= LDFLAGS= $@

$(BUILD)/generated/fingerprint: $(FINGERPRINTER) packaging/fingerprint/matches.jsonl
	@hash=$$($^) && echo "$$hash" > $@

$(FINGERPRINT_OBJECT): $(BUILD)/generated/fingerprint
$(FINGERPRINT_OBJECT): private COMPILE += -DSK_FINGERPRINT=\"$$(cat $(BUILD)/generated/fingerprint)\"

-include $(BUILD)/packaging/fingerprint/main.d
