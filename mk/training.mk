# make training-tools builds what the scripts in training/ need. docs/maintainers/training.md says how to run them.

TRAINING_TOOLS := $(patsubst training/%.c,$(OUT)/training/%,$(wildcard training/*.c))
.PHONY: training-tools
TEST_NEEDS += $(TRAINING_TOOLS) $(TRAINING_READY)

$(OUT)/training/%: $(OUT)/obj/training/%.o $(OUT)/libwinnow.a
	@mkdir -p $(@D)
	@$(LINK) -o $@

# The program with the models.c that lies beside it, which the linker takes in place of the library's.
%/refitted-winnow: %/models.c $(MAIN) $(OUT)/libwinnow.a
	@$(LINK) -Isrc -s -o $@

$(TRAINING_READY): deps/training-requirements.txt
	python3 -m venv --clear $(TRAINING_VENV)
	$(TRAINING_VENV)/bin/pip install --quiet --disable-pip-version-check -r $<
	@touch $@

training-tools: all $(TRAINING_TOOLS) $(TRAINING_READY)

-include $(wildcard $(OUT)/obj/training/*.d)
