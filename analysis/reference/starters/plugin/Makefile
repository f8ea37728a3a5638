# The headers of the Skirmish that wrote this file. Where it is gone, pkg-config finds another's.
SKIRMISH_HOME ?= @HOME@
HEADERS := $(if $(shell test -d "$(SKIRMISH_HOME)/include" || echo gone),$(shell pkg-config --cflags skirmish),-I"$(SKIRMISH_HOME)/include")
CFLAGS ?= -O2 -Wall -Wextra

# Without -ffp-contract=off, games could differ from one processor to another.
@NAME@.so: @NAME@.c
	$(CC) -std=c17 -shared -fPIC -ffp-contract=off -MMD -MP $(HEADERS) $(CFLAGS) -o $@ $<

-include @NAME@.d
