# Real Zoekt nodes: see docs/reference/zoekt.md. `make test` needs none of this.

ZOEKT_VERSION := v0.0.0-20260114143800-c747a3bccc2a
ZOEKT_BIN ?= $(CURDIR)/build/zoekt
ZOEKT_READY := $(ZOEKT_BIN)/.$(ZOEKT_VERSION)
ZOEKT_PACKAGES := $(foreach name,index git-index webserver,github.com/sourcegraph/zoekt/cmd/zoekt-$(name)@$(ZOEKT_VERSION))

.PHONY: zoekt zoekt-tests

zoekt: $(ZOEKT_READY)

# Go checks each module against the sums in Zoekt's own go.sum.
$(ZOEKT_READY):
	@command -v go >/dev/null || { echo "Zoekt is built with Go 1.24 or later: install that first" >&2; exit 1; }
	GOBIN=$(ZOEKT_BIN) CGO_ENABLED=0 go install -ldflags='-s -w' $(ZOEKT_PACKAGES)
	@touch $@

# With SANITIZE=1, on the build that `make test` has made.
zoekt-tests: all $(VENV_READY) $(ZOEKT_READY)
	WINNOW=$(CURDIR)/$(OUT)/winnow ZOEKT_BIN=$(ZOEKT_BIN) $(VENV)/bin/pytest tests/cli/real_zoekt.py $(PYTEST_ARGS)
