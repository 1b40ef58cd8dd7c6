# Linters and formatters. `make lint` runs each target in LINTERS; so can you, one at a time.

PROJECT_FILES = $(sort $(shell find $(wildcard src tests benchmarks training scripts packaging integrations examples .ci) \
	-name node_modules -prune -o -name fixtures -prune -o -path tests/fuzz/cases -prune -o -type f -print))
C_FILES = $(filter %.c %.cpp %.h,$(PROJECT_FILES))
PYTHON_SOURCES = $(filter-out tests/% training/%,$(filter %.py,$(PROJECT_FILES)))
SHELL_FILES = $(shell grep -lIE '^.!.*[/ ](ba)?sh$$' $(PROJECT_FILES))
WEB_FILES := ui scripts/pictures.js packaging/npm/bin tests/browser tests/cli/mcp_client.js eslint.config.js
# These need Windows's headers: mk/wine.mk has lint-windows.
WINDOWS_FILES := src/os/windows/% tests/wine/%
TIDY_STAMPS := $(patsubst %.c,build/tidy/%.ok,$(filter-out $(WINDOWS_FILES),$(filter %.c,$(C_FILES))))

LINTERS += lint-format lint-tidy lint-layers lint-python lint-shell lint-web
.PHONY: lint format lint-format lint-tidy lint-layers lint-python lint-shell lint-web lint-workflows

lint:
	@scripts/packages install build test lint
	@$(MAKE) $(LINTERS)

lint-format:
	@clang-format --dry-run --Werror $(C_FILES)

lint-tidy: $(TIDY_STAMPS)

build/tidy/%.ok: %.c .clang-tidy | $(MODULES_READY)
	@mkdir -p $(@D)
	@$(CC) $(PROJECT_CPPFLAGS) -MM -MP -MT $@ -MF $(@:.ok=.d) $<
	@clang-tidy --quiet $< -- $(PROJECT_CPPFLAGS) $(WARNINGS) >$(@:.ok=.log) 2>&1 || { cat $(@:.ok=.log); exit 1; }
	@touch $@

lint-layers:
	scripts/check-layers src

lint-python: $(VENV_READY) $(TRAINING_READY)
	$(VENV)/bin/ruff check .
	$(VENV)/bin/ruff format --check .
	$(if $(PYTHON_SOURCES),$(VENV)/bin/mypy $(PYTHON_SOURCES))
	$(VENV)/bin/mypy --python-executable $(TRAINING_VENV)/bin/python training

lint-shell:
	shellcheck $(SHELL_FILES)

lint-web: $(TOOLS_READY)
	$(TOOLS)/eslint --max-warnings 0 .
	$(TOOLS)/tsc
	$(TOOLS)/tsc --project packaging/npm
	$(TOOLS)/prettier --log-level warn --check $(WEB_FILES)

# Not in LINTERS, since it needs Go.
ACTIONLINT := github.com/rhysd/actionlint/cmd/actionlint@v1.7.12
lint-workflows:
	go run $(ACTIONLINT) .github/workflows/*.yml

format: $(VENV_READY) $(TOOLS_READY)
	@$(TOOLS)/prettier --log-level warn --write $(WEB_FILES)
	@clang-format -i $(C_FILES)
	$(VENV)/bin/ruff format .

-include $(TIDY_STAMPS:.ok=.d)
