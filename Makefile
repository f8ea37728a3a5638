# make          build/skirmish and build/libskirmish.so
# make demo     compare the study's best brain of each of four methods, and draw the plots
# make test     every test
# make lint     formatting, static analysis, the include direction and circles
# make results  the benchmarks' tables and plots, under results/
# make study    the study of all methods, in results/study/; it takes under an hour on two cores
# make reference  docs/reference/tables.md and the JSON Schemas, from the engine's tables
# make pictures the README's picture of the replay page
# make gallery  docs/reference/gallery.md, with a picture of each shipped map
# make setup    install the libraries that a plain `make` needs
# make install  the program, its data, the library and its headers, under PREFIX and DESTDIR
# make deb      the same as a Debian package
# make pins     record the hashes of today's games; docs/development/reliability.md has this and the slow checks:
#               fuzz, check-kills, check-memory, check-cluster, check-arm64, check-package,
#               check-manual, check-additions, check-browsers, check-ppo
BUILD ?= build
OPTIMIZE ?= -O3
DEBUG ?= -g
HOME_DIR ?= $(CURDIR)
SEARCHES ?= 10

WARNINGS := -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wdouble-promotion -Wformat=2 -Wvla \
            -Wstrict-prototypes -Wmissing-prototypes -Wno-psabi $(if $(STRICT),-Werror)
# Games must not depend on the compiler, so no operation may be fused or reordered.
EXACT_FLOATS := -ffp-contract=off -fno-math-errno -fno-trapping-math
LANGUAGE := -std=c17 -D_GNU_SOURCE -I. -Iinclude -I$(BUILD)/generated -pthread
# Only what include/skirmish/ declares is exported.
COMPILE = $(CC) $(LANGUAGE) $(WARNINGS) $(EXACT_FLOATS) -fvisibility=hidden $(OPTIMIZE) $(DEBUG) $(CFLAGS)
LINK = $(CC) -pthread $(OPTIMIZE) $(CFLAGS) $(LDFLAGS)
ENGINE_LIBS := -lcjson -lxxhash -lresolv -lm -ldl
LDLIBS := -lsqlite3 -lzstd -lz -lgsl -lgslcblas $(ENGINE_LIBS)

# A *.simd.c file is compiled once for each instruction set; see sim/base/math/isa.h.
ISAS := baseline $(if $(findstring x86_64,$(shell $(CC) -dumpmachine)),avx2 avx512)
ISA_FLAGS_avx2 := -mavx2 -mbmi -mbmi2 -mpopcnt
ISA_FLAGS_avx512 := $(ISA_FLAGS_avx2) -mavx512f -mavx512vl -mavx512dq -mavx512bw

sources = $(sort $(shell find $(1) -name '*.c'))
objects = $(patsubst %.c,$(BUILD)/%.o,$(filter-out %.simd.c,$(1))) \
          $(foreach isa,$(ISAS),$(patsubst %.simd.c,$(BUILD)/%.$(isa).o,$(filter %.simd.c,$(1))))
ENGINE_FILES := $(sort $(shell find include sim ai game -name '*.[ch]'))
FINGERPRINT_OBJECT := $(BUILD)/sim/base/fingerprint.o
ENGINE_OBJECTS := $(filter-out $(FINGERPRINT_OBJECT),$(call objects,$(call sources,sim ai game)))
LIBRARY_OBJECTS := $(call objects,$(call sources,sim ai game lab analysis web/server))
CLI_OBJECTS := $(call objects,$(call sources,cli))
TEST_SOURCES := $(call sources,tests/unit) tests/fuzz/targets.c
UNIT_TESTS := $(patsubst %.c,$(BUILD)/%,$(filter %_test.c,$(TEST_SOURCES)))
TEST_SUPPORT := $(call objects,$(filter-out %_test.c,$(TEST_SOURCES)))
WEB_TESTS ?= $(wildcard tests/web/*.test.js)
PYTHON_TESTS ?= $(if $(shell command -v micromamba),tests/python/run)
PYTHON_TOOLS := build/conda/python
NODE_TOOLS := web/node_modules/.package-lock.json

# Builds on every core, unless the caller has chosen a number.
SUBMAKE = $(MAKE) --no-print-directory $(if $(filter -j%,$(MAKEFLAGS)),,-j$(shell nproc))

.PHONY: gallery all pictures demo test test-programs unit-tests lint reference results study setup clean FORCE
.SECONDARY:
all: $(BUILD)/skirmish $(BUILD)/libskirmish.so

setup:
	@.ci/setup build

# A report replaces no file that its folder's manifest lacks, so a folder without one is set aside.
demo:
	@.ci/setup build plots
	+@$(SUBMAKE) all
	@[ ! -d results/report ] || [ -e results/report/.skirmish-outputs ] || \
	  mv --verbose --backup=numbered --no-target-directory results/report results/report.old
	$(BUILD)/skirmish compare squares --games 500 \
	  $(foreach method,bt fsm decision_tree utility,--ai results/study/best-$(method).json)
	$(BUILD)/skirmish report
	@ls results/report/win-rate.svg results/report/timing.svg
	@echo "Open results/report/index.html for all plots, or watch $$(ls results/report/game-*.html | head -1)."

# $(call pip_install,TOOLS) installs the Python package for tests. Its build inherits this one's
# options, and so only links.
pip_install = rm -rf $(BUILD)/site && $(1)/bin/python -m pip install --quiet --no-index --no-deps \
              --no-build-isolation --root-user-action ignore --target $(BUILD)/site .

test:
	@.ci/setup build plots test $(if $(WEB_TESTS),web) $(if $(PYTHON_TESTS),python)
	+@$(SUBMAKE) test-programs $(if $(WEB_TESTS),$(NODE_TOOLS))
	$(if $(PYTHON_TESTS),@$(call pip_install,$(PYTHON_TOOLS)), \
	  @echo "Leaving out the tests of the Python package, which need micromamba.")
	@SKIRMISH=$(abspath $(BUILD)/skirmish) tests/run $(WEB_TESTS) $(PYTHON_TESTS) $(UNIT_TESTS) \
	  $(wildcard tests/manual/*_test.py tests/cli/*/*.bats)

$(NODE_TOOLS): web/package-lock.json
	cd web && npm ci --ignore-scripts --no-audit --no-fund

test-programs: $(BUILD)/skirmish $(BUILD)/hashes $(UNIT_TESTS)

unit-tests: $(UNIT_TESTS)
	@tests/run $^

lint:
	@.ci/setup build test web lint python
	+@$(SUBMAKE) $(BUILD)/skirmish $(NODE_TOOLS)
	@.ci/check-circles $(LIBRARY_OBJECTS) $(CLI_OBJECTS) \
	  $(shell find sim ai game lab analysis web/server cli tests -name '*.h')
	@.ci/lint $(LANGUAGE) -DSK_FINGERPRINT='""'

results:
	@.ci/setup build plots
	+@$(SUBMAKE) all
	$(BUILD)/skirmish bench --out results/bench $(BENCH_ARGS)

# Its games stay in their own database, so a second run with the same engine only redraws.
study:
	@.ci/setup build plots
	+@$(SUBMAKE) all
	$(BUILD)/skirmish study standard --test scenarios/unseen/suite.json --searches $(SEARCHES) \
	  --log results --db results/study.db $(STUDY_ARGS)

reference: $(BUILD)/skirmish
	$< reference > docs/reference/tables.md
	for kind in brain scenario lineup; do \
	  $< reference --schema $$kind > analysis/reference/schemas/$$kind.json || exit; done

pictures:
	@.ci/setup build plots web
	+@$(SUBMAKE) all $(NODE_TOOLS)
	SKIRMISH=$(BUILD)/skirmish node tests/web/picture.js docs/images/replay.png

gallery:
	@.ci/setup build test
	+@$(SUBMAKE) all
	.ci/gallery $(BUILD)/skirmish docs/reference

clean:
	rm -rf $(BUILD)

# Plug-ins call into the program, so it exports the public calls.
link_program = @echo "link $@" && $(LINK) -rdynamic -o $@ $^ $(LDLIBS)
$(BUILD)/skirmish: $(CLI_OBJECTS) $(LIBRARY_OBJECTS)
	$(link_program)

$(BUILD)/%.a:
	@rm -f $@ && $(AR) rcs $@ $^
$(BUILD)/lab/store/store.o: $(wildcard lab/store/*.sql)
$(BUILD)/product.a: $(LIBRARY_OBJECTS)
$(BUILD)/test-support.a: $(TEST_SUPPORT)

$(BUILD)/%_test: $(BUILD)/%_test.o $(BUILD)/test-support.a $(BUILD)/product.a
	@$(LINK) -o $@ $^ $(LDLIBS) -lcmocka

define compile
	@mkdir -p $(@D)
	@echo "cc $< $(2)"
	@$(COMPILE) $(1) -MMD -MP -c -o $@ $<
endef

$(BUILD)/%.o: %.c $(BUILD)/generated/flags | $(BUILD)/generated/build_facts.h
	$(call compile)

# So that a game can link the library into a shared one of its own.
FOR_LIBRARY := -fPIC -fno-semantic-interposition
$(ENGINE_OBJECTS) $(FINGERPRINT_OBJECT): private COMPILE += $(FOR_LIBRARY)

define isa_rule
$(BUILD)/%.$(1).o: %.simd.c $(BUILD)/generated/flags
	$$(call compile,-DSK_ISA=$(1) $(ISA_FLAGS_$(1)),($(1)))
endef
$(foreach isa,$(ISAS),$(eval $(call isa_rule,$(isa))))

# Generated files keep their time stamp while their content stands, so nothing rebuilds in vain.
replace_if_changed = mkdir -p $(@D) && { $(1); } > $@.new && \
                     { cmp -s $@.new $@ && rm $@.new || mv $@.new $@; }

$(BUILD)/generated/libraries-found:
	@CC='$(CC)' .ci/setup --check build
	@mkdir -p $(@D) && touch $@

$(BUILD)/generated/flags: FORCE | $(BUILD)/generated/libraries-found
	@$(call replace_if_changed,echo '$(COMPILE) $(FOR_LIBRARY)')

$(BUILD)/generated/build_facts.h: FORCE
	@$(call replace_if_changed, \
	  echo "#define SK_SOURCES \"$$(cat $(ENGINE_FILES) | sha256sum | cut -c1-16)\""; \
	  echo '#define SK_HOME "$(HOME_DIR)"'; \
	  echo '#define SK_FLAGS "$(strip $(OPTIMIZE) $(CFLAGS))"')

include packaging/fingerprint/fingerprint.mk packaging/install.mk tests/checks.mk

-include $(patsubst %.o,%.d,$(LIBRARY_OBJECTS) $(CLI_OBJECTS) $(call objects,$(TEST_SOURCES)))
