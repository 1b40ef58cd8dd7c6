/* `codex exec`, as version 0.177.3 has it. */
#include "guidance/capture/program.h"
#include "guidance/catalog/setups/codex_servers.h"

static void set(Arena *arena, Launch *launch, const char *setting) {
    vec_push(arena, &launch->arguments, "-c");
    vec_push(arena, &launch->arguments, setting);
}

static void prepare(Arena *arena, Launch *launch) {
    static const char *const ARGUMENTS[] = {"exec", "--ephemeral", "--skip-git-repo-check", "--sandbox=read-only"};
    /* Plugins and apps would start servers, and reach the network. */
    static const char *const SETTINGS[] = {"model_provider=\"winnow\"",
                                           "notify=[]",
                                           "analytics.enabled=false",
                                           "feedback.enabled=false",
                                           "check_for_update_on_startup=false",
                                           "features.hooks=false",
                                           "features.plugins=false",
                                           "features.apps=false",
                                           "features.memories=false"};
    const Catalog *catalog = launch->catalog;
    const HostSetup *setup = &catalog->setup;
    for (size_t i = 0; i < COUNT_OF(ARGUMENTS); i++) vec_push(arena, &launch->arguments, ARGUMENTS[i]);
    for (size_t i = 0; i < COUNT_OF(SETTINGS); i++) set(arena, launch, SETTINGS[i]);
    /* A provider of one's own is sent no login. */
    Str provider = str_format(arena,
                              "model_providers.winnow={name=\"winnow\",wire_api=\"responses\",base_url=\"%s/v1\","
                              "request_max_retries=0,stream_max_retries=0}",
                              launch->url.data);
    set(arena, launch, provider.data);
    if (!launch->project_only)
        set(arena, launch, codex_servers_off(arena, host_folder(arena, catalog->host, S(""))).data);
    if (catalog->style->layout == LAYOUT_CUT_EVENLY) set(arena, launch, "features.omit_skill_descriptions=false");
    if (setup->context_window)
        set(arena, launch, str_format(arena, "model_context_window=%zu", setup->context_window).data);
    if (setup->model.len)
        vec_push(arena, &launch->arguments, str_format(arena, "--model=%.*s", STR_ARG(setup->model)).data);
    vec_push(arena, &launch->arguments, "-");
    vec_push(arena, &launch->environment, "NO_PROXY=127.0.0.1");
    vec_push(arena, &launch->environment, "no_proxy=127.0.0.1");
}

static const ListLayout LISTS[] = {{"\n### Available skills\n", "skill", "(file: "}, {0}};

const CaptureProgram CAPTURE_CODEX = {.name = "codex", .prepare = prepare, .lists = LISTS};
