# make install, make uninstall, make deb. Included by the Makefile.
VERSION := 1.0.0
PREFIX ?= /usr/local
DEB = $(BUILD)/skirmish_$(VERSION)_$(shell dpkg --print-architecture).deb

to = "$(DESTDIR)$(PREFIX)/$(1)"
# $(call copy,FILES,FOLDER) keeps the files' paths, and whether they are executable.
copy = install -d $(call to,$(2)) && tar -c --mode=u=rwX,go=rX $(1) | \
       tar -xp --no-same-owner -C $(call to,$(2))
PUBLIC_HEADERS = $(sort $(filter sim/% ai/% game/%,$(shell $(CC) -I. -MM include/skirmish.h)))
DATA_FILES = $(shell find scenarios analysis web/replay web/shared web/studio -type f ! -name '*.[ch]') cluster examples

# What is installed differs from the build in one object: the one that knows where the data lies.
HOME_OBJECT := $(BUILD)/sim/base/build_info.o
installed = $(patsubst $(HOME_OBJECT),$(BUILD)/installed/build.o,$(1))

$(BUILD)/installed/home: FORCE
	@$(call replace_if_changed,echo "$(PREFIX)/share/skirmish")
$(BUILD)/installed/build.o: sim/base/build_info.c $(HOME_OBJECT) $(BUILD)/installed/home
	$(call compile,$(FOR_LIBRARY) -DSK_INSTALLED_HOME='"$(PREFIX)/share/skirmish"')
$(BUILD)/installed/libskirmish.a: $(call installed,$(ENGINE_OBJECTS)) $(FINGERPRINT_OBJECT)
$(BUILD)/installed/skirmish: $(CLI_OBJECTS) $(call installed,$(LIBRARY_OBJECTS))
	$(link_program)

.PHONY: install uninstall deb
install: $(BUILD)/installed/skirmish $(BUILD)/installed/libskirmish.a
	@packaging/manual $< "$(PREFIX)" $(VERSION) > $(BUILD)/installed/skirmish.1
	@sed 's|@PREFIX@|$(subst $() ,\\ ,$(PREFIX))|; s|@VERSION@|$(VERSION)|' packaging/skirmish.pc.in \
	  > $(BUILD)/installed/skirmish.pc
	@install -D $< $(call to,bin/skirmish)
	@install -D -m 644 $(BUILD)/installed/libskirmish.a $(call to,lib/libskirmish.a)
	@install -D -m 644 $(BUILD)/installed/skirmish.pc $(call to,lib/pkgconfig/skirmish.pc)
	@install -D -m 644 $(BUILD)/installed/skirmish.1 $(call to,share/man/man1/skirmish.1)
	@install -D -m 644 packaging/completion.bash $(call to,share/bash-completion/completions/skirmish)
	@install -D -m 644 include/skirmish.h $(call to,include/skirmish/skirmish.h)
	@$(call copy,$(PUBLIC_HEADERS),include/skirmish)
	@$(call copy,$(DATA_FILES),share/skirmish)
	@# Plug-ins that `skirmish new` starts look for the headers beside the data.
	@ln -sf ../../include/skirmish/sim ../../include/skirmish/ai ../../include/skirmish/game $(call to,share/skirmish)
	@$(call copy,README.md docs,share/doc/skirmish)
	@echo "installed" $(call to,bin/skirmish)

uninstall:
	rm -rf $(foreach path,bin/skirmish lib/libskirmish.a lib/pkgconfig/skirmish.pc include/skirmish \
	  share/skirmish share/doc/skirmish share/man/man1/skirmish.1 \
	  share/bash-completion/completions/skirmish,$(call to,$(path)))

deb:
	@.ci/setup build deb
	@rm -rf $(BUILD)/deb
	+@$(SUBMAKE) install PREFIX=/usr DESTDIR=$(abspath $(BUILD)/deb)
	@packaging/deb $(BUILD)/deb $(VERSION) $(DEB)
