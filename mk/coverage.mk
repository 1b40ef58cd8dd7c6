# make coverage: which lines of src/ the tests run. See docs/maintainers/fuzzing.md.

COVERAGE := build/coverage
COVERAGE_MIN := 90
COVERAGE_TESTS ?= run-tests

.PHONY: coverage

# tests/coverage/exit.c says why these calls are wrapped.
ifeq ($(OUT),$(COVERAGE))
EXTRA_OBJECTS += $(OUT)/obj/tests/coverage/exit.o
PROJECT_LDFLAGS += -Wl,--wrap=_Exit,--wrap=kill
PROJECT_CFLAGS += --coverage -fprofile-update=atomic -O0 -U_FORTIFY_SOURCE
endif

coverage:
	@scripts/packages install build test
	@mkdir -p $(COVERAGE) && find $(COVERAGE) -name '*.gcda' -delete
	@$(MAKE) OUT=$(COVERAGE) $(COVERAGE_TESTS)
	@scripts/coverage.py $(COVERAGE)/obj/src --minimum $(COVERAGE_MIN)
