# The Windows program's tests, under Wine. See docs/maintainers/release.md.

WINDOWS := build/release/windows-x86_64
WINE_TESTS := @tests/cli/platform-tests.txt

.PHONY: lint-windows wine-tests wine-tests-short run-wine-tests

$(WINDOWS)/wine/git.exe: tests/wine/git.c
	@mkdir -p $(@D)
	@$(ZIG) cc -target $(TRIPLE_windows-x86_64) $(WARNINGS) -O1 -s $< packaging/release/windows.manifest -o $@

wine-tests:
	@scripts/packages install build test wine
	@NEWER_IF_GONE=1 $(MAKE) release-windows-x86_64
	@$(MAKE) run-wine-tests

wine-tests-short:
	@$(MAKE) wine-tests WINE_TESTS='$(patsubst %,tests/cli/test_%.py,platform code_read data_select agents_hook)'

run-wine-tests: $(WINDOWS)/wine/git.exe $(VENV_READY) $(TOOLS_READY)
	PYTHONPATH=tests/wine tests/wine/run $(WINDOWS) $(VENV)/bin/pytest -p under_wine --numprocesses=auto --maxprocesses=4 \
		$(WINE_TESTS) $(PYTEST_ARGS)

# After release-tools. zig brings Windows's headers.
lint-windows: $(patsubst %.c,build/tidy/%.windows,$(filter $(WINDOWS_FILES),$(filter %.c,$(C_FILES))))

build/tidy/%.windows: %.c .clang-tidy $(wildcard src/os/*.h src/os/windows/*.h)
	@mkdir -p $(@D)
	@clang-tidy --quiet $< -- --target=x86_64-w64-mingw32 -std=c11 -D_GNU_SOURCE -D_UCRT -Isrc $(WARNINGS) -nostdlibinc \
		-isystem $(dir $(ZIG))lib/libc/include/any-windows-any -isystem $(RELEASE)/sources/libuv1/include \
		>$@.log 2>&1 || { cat $@.log; exit 1; }
	@touch $@
