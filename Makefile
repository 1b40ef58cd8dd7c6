# make          build/winnow; installs no system package, and names any that is missing
# make demo     install what is missing, build, and print a pack
# make test     install what is missing, and run every test under ASan and UBSan
# make release  the programs for Linux, macOS and Windows: see docs/maintainers/release.md
# make lint     install what is missing, and run every linter
# make install  copy the program and its manual under PREFIX; docs/reference/install.md has the packages too
# make fuzz     run the fuzzers; make coverage shows what the tests reach: see docs/maintainers/fuzzing.md
# make format   rewrite the sources in the project's style
#
# Source files are found by their folder. A part with build steps of its own has a file in mk/.

MAKEFLAGS += --no-builtin-rules --no-print-directory
ifeq ($(filter -j% --jobserver%,$(MAKEFLAGS))$(filter-out 0,$(MAKELEVEL)),)
MAKEFLAGS += -j$(shell getconf _NPROCESSORS_ONLN)
endif
.DEFAULT_GOAL := all
.DELETE_ON_ERROR:
.SECONDARY:

# TARGET is set by mk/release.mk, to such as macos-arm64. Without it the build is for this machine.
TARGET :=
SYSTEM := $(if $(TARGET),$(firstword $(subst -, ,$(TARGET))),$(if $(filter Darwin,$(shell uname -s)),macos,linux))
# Which of the two folders in src/os/ is compiled.
FAMILY := $(if $(filter windows,$(SYSTEM)),windows,posix)

# SANITIZE=1 builds into build/sanitize, and PORTABLE=1 into build/portable: that one takes on Linux the paths that
# macOS does. Third-party objects are shared by them all.
OUT := build$(if $(TARGET),/release/$(TARGET))$(if $(PORTABLE),/portable)$(if $(SANITIZE),/sanitize)
SHARED := $(if $(TARGET),$(OUT),build)/shared
PROGRAM := $(OUT)/winnow$(if $(filter windows,$(SYSTEM)),.exe)
MODULES := deps/node_modules
# The tarball of `make dist` holds the packages already.
MODULES_READY := $(or $(wildcard $(MODULES)/.bundled),$(MODULES)/.installed)
PAGE_MODULES := deps/page/node_modules
PAGE_MODULES_READY := $(or $(wildcard $(MODULES)/.bundled),$(PAGE_MODULES)/.installed)
TOOLS := node_modules/.bin
TOOLS_READY := node_modules/.installed
VENV := build/venv
VENV_READY := $(VENV)/.installed
TRAINING_VENV := build/training-venv
TRAINING_READY := $(TRAINING_VENV)/.installed

CFLAGS ?= -O2 -g
WARNINGS := -Wall -Wextra -Wshadow -Wconversion -Wstrict-prototypes -Wmissing-prototypes -Wformat=2 -Wvla \
	-Wno-enum-float-conversion -Werror=implicit-function-declaration $(if $(WERROR),-Werror)
SANITIZERS := -O1 -fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer -DWINNOW_SANITIZE
HARDENING := -fstack-protector-strong -U_FORTIFY_SOURCE -D_FORTIFY_SOURCE=2
# Outside src/os/, the product is shown only what ISO C declares, so a call that only POSIX has does not compile.
ISO_C_SOURCES = $(filter-out src/os/%,$(filter src/%,$<))
PIE_CFLAGS := $(if $(filter linux,$(SYSTEM)),-fPIE)
PROJECT_CPPFLAGS = -std=c11 $(if $(ISO_C_SOURCES),,-D_GNU_SOURCE) $(if $(PORTABLE),-DWINNOW_PORTABLE) -Isrc
# A fused multiply and add rounds otherwise, and scores would then differ between processors.
PROJECT_CFLAGS = $(WARNINGS) $(PIE_CFLAGS) -ffp-contract=off $(CFLAGS) $(if $(SANITIZE),$(SANITIZERS),$(HARDENING))
LDFLAGS_linux := -pie -pthread -Wl,-z,relro,-z,now
PROJECT_LDFLAGS := $(LDFLAGS_$(SYSTEM))

# The system's libraries, each before those that it calls. ICU is C++. libcurl is loaded when it is first needed.
LINKED := sqlite3 stemmer libutf8proc nettle yaml-0.1 libzstd minizip zlib expat libpcre2-8 libuv civetweb icu-i18n icu-uc
HEADERS_ONLY := libxxhash libcurl cmocka
LAST_LIBRARIES_linux = $(shell CC='$(CC)' scripts/libraries link stdc++) -static-libgcc -lm -ldl
LAST_LIBRARIES_macos := -lc++ -liconv
ifndef TARGET
PROJECT_CPPFLAGS += $(LIBRARY_CPPFLAGS)
LIBRARY_CPPFLAGS := $(shell scripts/libraries compile $(LINKED) $(HEADERS_ONLY))
LIBRARIES = $(shell CC='$(CC)' scripts/libraries link $(LINKED)) $(LAST_LIBRARIES_$(SYSTEM))
endif
LINK = $(CC) $(PROJECT_CFLAGS) $(PROJECT_LDFLAGS) $(LDFLAGS) $^ $(LIBRARIES)

OTHER_FAMILY := src/os/$(filter-out $(FAMILY),posix windows)/%
SOURCES := $(filter-out $(OTHER_FAMILY),$(sort $(shell find src -name '*.c')))
OBJECTS := $(SOURCES:%.c=$(OUT)/obj/%.o)
MAIN := $(OUT)/obj/src/front/main.o
# The old names of src/front/cli/names.c.
LINKS := $(OUT)/context-control $(OUT)/lode $(OUT)/loded
UNIT_SOURCES := $(sort $(wildcard tests/unit/test_*.c))
UNIT_TESTS := $(UNIT_SOURCES:tests/unit/%.c=$(OUT)/tests/%)

# The files in mk/ add to these.
EXTRA_OBJECTS :=
TEST_NEEDS :=
LINTERS :=
include $(sort $(wildcard mk/*.mk))

.PHONY: all program demo test run-tests unit-tests cli-tests platform-tests browser-tests packages clean

all: $(PROGRAM) $(LINKS)

program: $(PROGRAM)

packages:
	@scripts/packages check build

$(MODULES)/.bundled: | packages

$(MODULES)/.installed: deps/package-lock.json | packages
	cd deps && npm ci --silent
	@touch $@

$(TOOLS_READY): package-lock.json
	npm ci --silent
	@touch $@

$(VENV_READY): deps/requirements.txt
	python3 -m venv --clear $(VENV)
	$(VENV)/bin/pip install --quiet --disable-pip-version-check -r $<
	@touch $@

$(OUT)/obj/%.o: %.c | $(MODULES_READY)
	@mkdir -p $(@D)
	@echo "CC $<"
	@$(CC) $(PROJECT_CPPFLAGS) $(CPPFLAGS) $(PROJECT_CFLAGS) -MMD -MP -c $< -o $@

$(OUT)/libwinnow.a: $(filter-out $(MAIN),$(OBJECTS)) $(EXTRA_OBJECTS)
	@rm -f $@
	@$(AR) qcs $@ $^

$(PROGRAM): $(MAIN) $(OUT)/libwinnow.a
	@echo "LINK $@"
	@$(LINK) -o $@

$(LINKS): | $(OUT)/winnow
	@ln -sf winnow $@

$(OUT)/tests/%: $(OUT)/obj/tests/unit/%.o $(OUT)/libwinnow.a
	@mkdir -p $(@D)
	@$(LINK) $$(scripts/libraries link cmocka) -o $@

demo:
	@scripts/packages install build
	@$(MAKE) all
	build/winnow context "who calls fs_write_atomic" --budget 700 --data-dir build/demo
	@echo; echo "winnow is built, and that was its answer. Next: sudo make install, or build/winnow --help"

test:
	@scripts/packages install build test
	@$(MAKE) SANITIZE=1 run-tests

run-tests: unit-tests fuzz-cases
	@$(MAKE) cli-tests
	@$(MAKE) browser-tests

unit-tests: $(UNIT_TESTS) | $(OUT)/winnow
	@for test in $(UNIT_TESTS); do $$test || exit 1; done

# PYTEST_ARGS picks tests: make cli-tests PYTEST_ARGS='-k budget'
cli-tests: all $(VENV_READY) $(TEST_NEEDS)
	WINNOW=$(CURDIR)/$(OUT)/winnow $(VENV)/bin/pytest --numprocesses=auto --maxprocesses=4 $(PYTEST_ARGS)

# Those that other systems run too.
platform-tests:
	@$(MAKE) cli-tests TEST_NEEDS='$(TOOLS_READY) $(filter $(FAULTS),$(TEST_NEEDS))' PYTEST_ARGS='@tests/cli/platform-tests.txt $(PYTEST_ARGS)'

# BROWSER_ARGS picks tests: make browser-tests BROWSER_ARGS=--test-name-pattern=cancel. CHROMIUM names the browser.
browser-tests: all $(TOOLS_READY)
	WINNOW=$(CURDIR)/$(OUT)/winnow node --test --test-concurrency=2 --test-reporter=spec $(BROWSER_ARGS) tests/browser/test_*.js

clean:
	rm -rf build

-include $(OBJECTS:.o=.d) $(UNIT_SOURCES:%.c=$(OUT)/obj/%.d)
