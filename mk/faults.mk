# The libraries that tests preload to make writes fail, to stop the clock and to edit a file as it is read, and the
# threaded code under ThreadSanitizer.

FAULTS := build/faults/writes.so build/faults/clock.so build/faults/edits.so
TEST_NEEDS += $(if $(filter linux,$(SYSTEM)),$(FAULTS))

build/faults/%.so: tests/faults/%.c
	@mkdir -p $(@D)
	@$(CC) $(PROJECT_CPPFLAGS) $(WARNINGS) -O1 -shared -fPIC $< -o $@

.PHONY: thread-tests
thread-tests:
	@$(MAKE) OUT=build/thread CFLAGS='-O1 -g -fsanitize=thread' cli-tests \
		PYTEST_ARGS='-k "(mcp or http or serve or tokens_count or guidance_model or worktrees or filter) and not real_hosts"'
