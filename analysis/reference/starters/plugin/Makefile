SKIRMISH_HOME ?= @HOME@
CFLAGS ?= -O2 -Wall -Wextra

# Without -ffp-contract=off, games could differ from one processor to another.
@NAME@.so: @NAME@.c
	$(CC) -std=c17 -shared -fPIC -ffp-contract=off -MMD -I"$(SKIRMISH_HOME)/include" $(CFLAGS) -o $@ $<

-include @NAME@.d
