# make install and make uninstall, with PREFIX and DESTDIR. OLD_NAMES=1 also installs the replaced tools' names.

PREFIX ?= /usr/local
ZSH_FUNCTIONS ?= site-functions
VERSION := $(shell sed -n 's/.*WINNOW_VERSION "\(.*\)"/\1/p' src/base/version.h)

# Through the environment, so that a path may hold spaces and quotes.
install uninstall: export TO = $(DESTDIR)$(PREFIX)
install uninstall: export ZSH_FUNCTIONS := $(ZSH_FUNCTIONS)

.PHONY: install uninstall

install: $(OUT)/winnow
	@packaging/install add $< $(if $(filter-out 0,$(OLD_NAMES)),$(notdir $(LINKS)))
	@echo "Installed $$TO/bin/winnow"
	@command -v winnow >/dev/null || echo "Add its folder to your PATH, to run it as: winnow"

uninstall:
	@packaging/install remove winnow $(notdir $(LINKS))
