# make release: one program for each system, which needs no other library. See docs/maintainers/release.md.
#
# `make release-TARGET` builds one. It runs make again with TARGET set, which gives the rules of the native build
# another compiler, and libraries compiled from their sources.

RELEASE := build/release
RELEASE_TARGETS := linux-x86_64 linux-aarch64 macos-arm64 macos-x86_64 windows-x86_64

# zig's name for each, with the oldest glibc or macOS that it runs on.
TRIPLE_linux-x86_64 := x86_64-linux-gnu.2.17
TRIPLE_linux-aarch64 := aarch64-linux-gnu.2.17
TRIPLE_macos-arm64 := aarch64-macos.12.0
TRIPLE_macos-x86_64 := x86_64-macos.12.0
TRIPLE_windows-x86_64 := x86_64-windows-gnu

ZIG := $(RELEASE)/zig/ziglang/zig
# Named after the pins, so that a checkout which only touches those files rebuilds nothing.
checksum = $(firstword $(shell cksum $1))
ZIG_READY := $(RELEASE)/zig/.installed-$(call checksum,deps/release-requirements.txt)
SOURCES_READY := $(RELEASE)/sources/.unpacked-$(call checksum,packaging/release/sources.txt)
export ZIG_GLOBAL_CACHE_DIR := $(CURDIR)/$(RELEASE)/cache
export ZIG_LOCAL_CACHE_DIR := $(ZIG_GLOBAL_CACHE_DIR)

.PHONY: release release-tests release-pins release-tools $(RELEASE_TARGETS:%=release-%)

# Where the packages will be had, for the Homebrew formula.
RELEASE_URL ?= file://$(abspath $(RELEASE_DIST))
RELEASE_DIST := $(RELEASE)/dist

# Nettle is linked in under the LGPL, so its source and winnow's go with the programs.
release: $(RELEASE_TARGETS:%=pack-%)
	@$(MAKE) dist DIST=$(RELEASE_DIST)
	@tar -czf $(RELEASE_DIST)/nettle-source.tar.gz -C $(RELEASE)/sources nettle
	@packaging/release/finish $(VERSION) $(RELEASE_DIST) '$(RELEASE_URL)'
	@echo "Made the packages in $(RELEASE_DIST)"

pack-%: release-% $(PROGRAM) $(VENV_READY)
	@rm -rf $(RELEASE)/$*/tree && mkdir -p $(RELEASE_DIST)
	@TO=$(RELEASE)/$*/tree ZSH_FUNCTIONS=site-functions PRINTER=$(PROGRAM) packaging/install add \
		$(RELEASE)/$*/winnow$(if $(filter windows-%,$*),.exe)
	@RELEASE=$(RELEASE) packaging/licences $(MODULE_LICENCES) >$(RELEASE)/$*/tree/share/doc/winnow/copyright
	@packaging/release/pack $(RELEASE)/$*/tree $* $(VERSION) $(RELEASE_DIST)

# After make release.
release-tests: $(VENV_READY)
	@scripts/packages install inspect
	PYTHONPATH=tests/cli $(VENV)/bin/pytest -p conftest tests/release $(PYTEST_ARGS)

release-tools:
	@scripts/packages install build release
	@$(MAKE) $(ZIG_READY) $(SOURCES_READY) $(PAGE_MODULES_READY) token-tables

$(RELEASE_TARGETS:%=release-%): release-%: release-tools
	@$(MAKE) TARGET=$* program

release-pins:
	packaging/release/sources pin $(RELEASE)/sources

$(ZIG_READY): | $(VENV_READY)
	rm -rf $(@D)
	$(VENV)/bin/pip install --quiet --disable-pip-version-check --no-compile --require-hashes --target $(@D) -r deps/release-requirements.txt
	@touch $@

$(SOURCES_READY):
	@rm -f $(@D)/.unpacked-*
	packaging/release/sources unpack $(@D)
	@touch $@

ifdef TARGET
override CC := $(ZIG) cc -target $(TRIPLE_$(TARGET))
override AR := $(ZIG) ar
CFLAGS := -O2

# Sections let the linker drop what is never called.
TARGET_CFLAGS := -g0 -ffunction-sections -fdata-sections $(PIE_CFLAGS)
# With MinGW's printf, numbers are written as they are elsewhere.
TARGET_CPPFLAGS_windows := -D__USE_MINGW_ANSI_STDIO=1
TARGET_CFLAGS += $(TARGET_CPPFLAGS_$(SYSTEM))

include packaging/release/libraries.mk

PROJECT_CPPFLAGS += $(LIBRARY_CPPFLAGS) $(if $(filter macos,$(SYSTEM)),,-DWINNOW_LINKS_CURL)
PROJECT_CFLAGS += $(TARGET_CFLAGS)
THIRD_PARTY_CFLAGS += $(TARGET_CFLAGS)

LINK_linux := -Wl,--gc-sections
LINK_macos := -Wl,-dead_strip -Lpackaging/release -liconv
LINK_windows := -Wl,--gc-sections packaging/release/windows.manifest $(addprefix -l,advapi32 bcrypt crypt32 dbghelp \
	iphlpapi ole32 psapi secur32 shell32 user32 userenv ws2_32)
LIBRARIES := -s $(LINK_$(SYSTEM))

$(PROGRAM): $(OUT)/libraries.a
endif
