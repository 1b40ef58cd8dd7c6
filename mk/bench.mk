# make bench installs the peers and the corpora under BENCH_DIR (10 GB), and measures everything beside them.
# BENCH_ARGS goes to the code rows: make bench BENCH_ARGS='--corpus django'

BENCH_DIR ?= build/bench
# A cold index is timed beside the first release's.
FIRST_RELEASE := a3cb1f6
BASELINE ?= $(BENCH_DIR)/$(FIRST_RELEASE)/build/winnow
.PHONY: bench run-benchmarks

$(OUT)/parse_only: $(OUT)/obj/benchmarks/parse_only.o $(OUT)/libwinnow.a
	@$(CC) $(PROJECT_CFLAGS) $(PROJECT_LDFLAGS) $(LDFLAGS) $^ $(LIBRARIES) -o $@

$(BENCH_DIR)/$(FIRST_RELEASE)/build/winnow:
	mkdir -p $(BENCH_DIR)/$(FIRST_RELEASE)
	git archive $(FIRST_RELEASE) | tar -x -C $(BENCH_DIR)/$(FIRST_RELEASE)
	$(MAKE) -C $(BENCH_DIR)/$(FIRST_RELEASE)

bench:
	@scripts/packages install build test bench
	@$(MAKE) run-benchmarks

run-benchmarks: all $(OUT)/parse_only $(VENV_READY) $(BASELINE) zoekt
	$(VENV)/bin/python benchmarks/tokens_speed.py $(BENCH_DIR)
	$(VENV)/bin/python benchmarks/data_speed.py $(BENCH_DIR)
	$(VENV)/bin/python benchmarks/code_speed.py $(BENCH_DIR) --baseline $(BASELINE) $(BENCH_ARGS)
	ZOEKT_BIN=$(ZOEKT_BIN) $(VENV)/bin/python benchmarks/grep_speed.py $(BENCH_DIR)
