# What goes into agents: the skill, embedded as it is, and for the tests the MCP SDK and the real Claude Code and Codex.

$(OUT)/obj/src/hosts/skill.o: integrations/skill/SKILL.md

HOSTS_READY := tests/hosts/node_modules/.installed
TEST_NEEDS += $(TOOLS_READY) $(HOSTS_READY)

$(HOSTS_READY): tests/hosts/package-lock.json
	cd tests/hosts && npm ci --silent
	@touch $@
