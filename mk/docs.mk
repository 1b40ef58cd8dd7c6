# make reference writes docs/reference/commands.md again, after a change to a command, a flag, an MCP tool or a route.

.PHONY: reference
reference: $(PROGRAM)
	scripts/reference.py $(PROGRAM)

.PHONY: pictures
pictures: all $(TOOLS_READY)
	WINNOW=$(CURDIR)/$(OUT)/winnow node scripts/pictures.js
