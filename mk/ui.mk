# The page: every file of ui/ goes into the program as it is, and so does highlight.js.

UI_FILES := $(sort $(shell find ui -type f \( -name '*.html' -o -name '*.css' -o -name '*.js' -o -name '*.svg' \)))
EXTRA_OBJECTS += $(SHARED)/assets.o

HIGHLIGHT := $(PAGE_MODULES)/@highlightjs/cdn-assets
# Its bundle of common languages, and the others that ui/code/highlight.js imports.
HIGHLIGHT_FILES := $(HIGHLIGHT)/es/highlight.min.js \
	$(patsubst %,$(HIGHLIGHT)/es/languages/%.min.js,dart elixir groovy haskell powershell protobuf scala)

$(PAGE_MODULES)/.installed: deps/page/package-lock.json | packages
	cd deps/page && npm ci --silent
	@touch $@

# The folders change when a file is removed.
$(SHARED)/assets.o: $(UI_FILES) $(shell find ui -type d) $(PAGE_MODULES_READY) scripts/embed-ui src/front/http/assets.h
	@mkdir -p $(@D)
	@echo "EMBED ui"
	@scripts/embed-ui ui $(UI_FILES) $(HIGHLIGHT_FILES) >$(@:.o=.c)
	@$(CC) $(PROJECT_CPPFLAGS) $(PIE_CFLAGS) -MMD -c $(@:.o=.c) -o $@
