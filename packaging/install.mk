# make install, make uninstall, make deb. Included by the Makefile.
VERSION := $(shell sed -n 's/^.define SK_VERSION "\(.*\)"/\1/p' include/skirmish/base.h)
MAJOR := $(firstword $(subst ., ,$(VERSION)))
SONAME := libskirmish.so.$(MAJOR)
PREFIX ?= /usr/local
DEB = $(BUILD)/skirmish_$(VERSION)_$(shell dpkg --print-architecture).deb

to = "$(DESTDIR)$(PREFIX)/$(1)"
# $(call copy,FILES,FOLDER) keeps the files' paths, and whether they are executable.
copy = install -d $(call to,$(2)) && tar -c --mode=u=rwX,go=rX $(1) | \
       tar -xp --no-same-owner -C $(call to,$(2))
DATA_FILES = $(shell find scenarios analysis web/replay web/shared web/studio -type f ! -name '*.[ch]') cluster examples
# With the files that the manual links to, which the Python package's sources leave out.
MANUAL_FILES = README.md docs \
  $(wildcard CHANGELOG.md results/bench results/search results/study tests/checks/additions)

# What is installed differs from the build in one object: the one that knows where the data lies.
HOME_OBJECT := $(BUILD)/sim/base/home.o
RELATIVE_HOME := $(BUILD)/packaging/relative_home.o
FIXED_HOME := $(BUILD)/installed/home.o
homeless = $(filter-out $(HOME_OBJECT),$(1))
EMBEDDED_OBJECTS := $(call homeless,$(ENGINE_OBJECTS)) $(FINGERPRINT_OBJECT)

$(RELATIVE_HOME): private COMPILE += $(FOR_LIBRARY)
$(BUILD)/installed/home: FORCE
	@$(call replace_if_changed,echo "$(PREFIX)/share/skirmish")
$(FIXED_HOME): sim/base/home.c $(HOME_OBJECT) $(BUILD)/installed/home
	$(call compile,$(FOR_LIBRARY) -DSK_INSTALLED_HOME='"$(PREFIX)/share/skirmish"')
$(BUILD)/installed/libskirmish.a: $(EMBEDDED_OBJECTS) $(FIXED_HOME)
$(BUILD)/installed/skirmish: $(CLI_OBJECTS) $(call homeless,$(LIBRARY_OBJECTS)) $(RELATIVE_HOME)
	@mkdir -p $(@D)
	$(link_program)

# The first is for use in place, with the sources' data.
$(BUILD)/$(SONAME): $(EMBEDDED_OBJECTS) $(HOME_OBJECT)
$(BUILD)/installed/$(SONAME): $(EMBEDDED_OBJECTS) $(RELATIVE_HOME)
$(BUILD)/$(SONAME) $(BUILD)/installed/$(SONAME):
	@mkdir -p $(@D) && echo "link $@"
	@$(LINK) -shared -Wl,-soname,$(SONAME),-Bsymbolic-functions -o $@ $^ $(ENGINE_LIBS)
$(BUILD)/libskirmish.so: $(BUILD)/$(SONAME)
	@ln -sf $(SONAME) $@

# $(call fill,TEMPLATE,FILE,NAME,LIBS) installs a template of packaging/library/.
fill = sed 's|@VERSION@|$(VERSION)|; s|@MAJOR@|$(MAJOR)|; s|@NAME@|$(3)|; s|@LIBS@|$(4)|' \
       packaging/library/$(1) | install -D -m 644 /dev/stdin $(call to,$(2))
SHARED_LIBS = -L$${prefix}/lib -Wl,-rpath,$${prefix}/lib -lskirmish -lcjson -lm
STATIC_LIBS = -L$${prefix}/lib -l:libskirmish.a $(ENGINE_LIBS) -pthread

.PHONY: install uninstall deb
install: $(addprefix $(BUILD)/installed/,skirmish libskirmish.a $(SONAME))
	@packaging/manual $< "$(PREFIX)" $(VERSION) > $(BUILD)/installed/skirmish.1
	@install -D $< $(call to,bin/skirmish)
	@install -D -m 644 $(BUILD)/installed/libskirmish.a $(call to,lib/libskirmish.a)
	@install -m 644 $(BUILD)/installed/$(SONAME) $(call to,lib/$(SONAME))
	@ln -sf $(SONAME) $(call to,lib/libskirmish.so)
	@$(call fill,skirmish.pc.in,lib/pkgconfig/skirmish.pc,skirmish,$(SHARED_LIBS))
	@$(call fill,skirmish.pc.in,lib/pkgconfig/skirmish-static.pc,skirmish-static,$(STATIC_LIBS))
	@$(call fill,skirmish-config.cmake,lib/cmake/skirmish/skirmish-config.cmake)
	@$(call fill,skirmish-config-version.cmake.in,lib/cmake/skirmish/skirmish-config-version.cmake)
	@install -D -m 644 $(BUILD)/installed/skirmish.1 $(call to,share/man/man1/skirmish.1)
	@install -D -m 644 packaging/completion.bash $(call to,share/bash-completion/completions/skirmish)
	@# An earlier release's headers must not stay among the new ones.
	@rm -rf $(call to,include/skirmish)
	@install -D -m 644 -t $(call to,include/skirmish) include/skirmish/*.h
	@install -m 644 include/skirmish.h $(call to,include)
	@$(call copy,$(DATA_FILES),share/skirmish)
	@# Plug-ins that `skirmish new` starts look for the headers beside the data.
	@install -d $(call to,share/skirmish/include)
	@ln -sf ../../../include/skirmish $(call to,share/skirmish/include)
	@$(call copy,$(MANUAL_FILES),share/doc/skirmish)
	@# The manual links to the headers, the examples and the data too.
	@ln -sf $(addprefix ../../skirmish/,include examples scenarios analysis) $(call to,share/doc/skirmish)
	@echo "installed" $(call to,bin/skirmish)

uninstall:
	rm -rf $(foreach path,bin/skirmish lib/libskirmish.a lib/libskirmish.so lib/$(SONAME) \
	  lib/pkgconfig/skirmish.pc lib/pkgconfig/skirmish-static.pc lib/cmake/skirmish \
	  include/skirmish.h include/skirmish share/skirmish share/doc/skirmish \
	  share/man/man1/skirmish.1 share/bash-completion/completions/skirmish,$(call to,$(path)))

deb:
	@.ci/setup build deb
	@rm -rf $(BUILD)/deb
	+@$(SUBMAKE) install PREFIX=/usr DESTDIR=$(abspath $(BUILD)/deb)
	@packaging/deb $(BUILD)/deb $(VERSION) $(DEB)
