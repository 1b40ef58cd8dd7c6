# Fuzzers: see docs/maintainers/fuzzing.md.
# `make fuzz` runs them under libFuzzer; `make test` replays their saved cases without it.

FUZZERS := $(patsubst tests/fuzz/fuzz_%.c,%,$(sort $(wildcard tests/fuzz/fuzz_*.c)))
FUZZ_OBJECTS := $(patsubst %.c,$(OUT)/obj/%.o,$(wildcard tests/fuzz/*.c))
FUZZ_LINKED = $(OUT)/obj/tests/fuzz/fuzz_%.o $(OUT)/obj/tests/fuzz/fuzz.o
FUZZ ?= $(FUZZERS)

.PHONY: fuzz fuzzers fuzz-cases

fuzz: fuzzers
	scripts/fuzz.py $(FUZZ_ARGS) $(FUZZ)

fuzzers:
	@scripts/packages install build fuzz
	@$(MAKE) SANITIZE=1 OUT=build/fuzz CC=clang CFLAGS='-gline-tables-only -fsanitize=fuzzer-no-link' \
		$(FUZZ:%=build/fuzz/fuzz_%)

$(OUT)/fuzz_%: $(FUZZ_LINKED) $(OUT)/libwinnow.a
	@echo "LINK $@"
	@$(LINK) -fsanitize=fuzzer -o $@

$(OUT)/tests/replay_%: $(FUZZ_LINKED) $(OUT)/obj/tests/fuzz/replay.o $(OUT)/libwinnow.a
	@mkdir -p $(@D)
	@$(LINK) -o $@

# The last name in the log is the case that failed.
fuzz-cases: $(FUZZ:%=$(OUT)/tests/replay_%)
	@for name in $(FUZZ); do \
		log=$(OUT)/tests/replay_$$name.log; \
		$(OUT)/tests/replay_$$name tests/fuzz/cases/$$name/* 2>$$log || { cat $$log; exit 1; }; \
		echo "fuzz_$$name: $$(wc -l <$$log) saved cases pass"; \
	done

-include $(FUZZ_OBJECTS:.o=.d)
