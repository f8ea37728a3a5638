# The pins, and the checks that are too slow for every change. Included by the Makefile.
FUZZ_SECONDS ?= 300
KILLS ?= 100
GAMES ?= 10000000

.PHONY: pins fuzz check-kills check-memory check-cluster check-arm64 check-package
.PHONY: check-browsers check-manual check-additions check-ppo
check-kills check-memory check-cluster check-manual check-browsers: export SKIRMISH = $(abspath $(BUILD)/skirmish)

$(BUILD)/hashes: $(BUILD)/tests/pins/hashes.o $(ENGINE_OBJECTS)
	@$(LINK) -o $@ $^ $(ENGINE_LIBS)

$(BUILD)/fuzzer: $(BUILD)/tests/fuzz/libfuzzer.o $(BUILD)/tests/fuzz/targets.o \
                 $(ENGINE_OBJECTS) $(BUILD)/lab/store/track/track_reader.o
	@$(LINK) -fsanitize=fuzzer -o $@ $^ $(LDLIBS)

pins: $(BUILD)/hashes $(BUILD)/skirmish
	$(BUILD)/hashes > tests/pins/hashes.txt
	tests/pins/keep-format $(BUILD)/skirmish

fuzz:
	@CC=clang .ci/setup build test fuzz
	+@$(SUBMAKE) CC=clang BUILD=$(BUILD)/fuzz OPTIMIZE=-O1 $(BUILD)/fuzz/fuzzer \
	  CFLAGS='-fsanitize=fuzzer-no-link,address,undefined'
	tests/fuzz/run $(BUILD)/fuzz/fuzzer $(FUZZ_SECONDS) $(FUZZ_TARGETS)

check-kills: $(BUILD)/skirmish
	@.ci/setup test
	tests/checks/kills $(KILLS)

check-memory: $(BUILD)/skirmish
	@.ci/setup test memory
	tests/checks/limits
	tests/checks/memory $(GAMES)

check-cluster: $(BUILD)/skirmish
	@.ci/setup test cluster
	tests/checks/cluster

check-arm64:
	@.ci/setup arm64
	+tests/checks/arm64 $(BUILD)/arm64

check-package:
	@.ci/setup build plots deb
	+tests/checks/package

check-manual: $(BUILD)/skirmish $(BUILD)/product.a
	@.ci/setup plots test readers python
	@$(call pip_install,$(PYTHON_TOOLS))
	PYTHONPATH=$(abspath $(BUILD)/site) /usr/bin/python3 -B tests/manual/examples_test.py --slow

check-browsers: $(BUILD)/skirmish
	@.ci/setup plots test web browsers
	+@$(SUBMAKE) $(NODE_TOOLS)
	node --test tests/web/other_browsers.js

check-ppo:
	@.ci/setup build plots test ppo
	@$(call pip_install,build/conda/ppo)
	PYTHONPATH=$(abspath $(BUILD)/site) tests/checks/ppo $(abspath build/conda/ppo/bin/python)

check-additions:
	@.ci/setup build test
	+tests/checks/additions/run

-include $(wildcard $(BUILD)/tests/pins/*.d $(BUILD)/tests/fuzz/*.d)
