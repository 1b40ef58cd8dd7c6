# make bench installs the peers and the corpora under BENCH_DIR (4 GB), and measures everything beside them.
# BENCH_ARGS goes to the code rows: make bench BENCH_ARGS='--corpus django'

BENCH_DIR ?= build/bench
.PHONY: bench run-benchmarks

$(OUT)/parse_only: $(OUT)/obj/benchmarks/parse_only.o $(OUT)/libwinnow.a
	@$(CC) $(PROJECT_CFLAGS) $(PROJECT_LDFLAGS) $(LDFLAGS) $^ $(LIBRARIES) -o $@

bench:
	@scripts/packages install build test bench
	@$(MAKE) run-benchmarks

run-benchmarks: all $(OUT)/parse_only $(VENV_READY)
	$(VENV)/bin/python benchmarks/tokens_speed.py $(BENCH_DIR)
	$(VENV)/bin/python benchmarks/data_speed.py $(BENCH_DIR)
	$(VENV)/bin/python benchmarks/grep_speed.py $(BENCH_DIR)
	$(VENV)/bin/python benchmarks/code_speed.py $(BENCH_DIR) $(BENCH_ARGS)
