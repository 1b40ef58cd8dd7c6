# make reference writes docs/reference/commands.md again, after a change to a command, a flag, an MCP tool or a route.

.PHONY: reference
reference: $(PROGRAM)
	scripts/reference.py $(PROGRAM)
