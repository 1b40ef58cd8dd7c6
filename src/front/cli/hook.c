/* The `hook` command: reads one event, and replies in time whatever happens. */

#include "base/limits.h"
#include "ops/agents/agents.h"
#include "os/file.h"
#include "os/process/alarm.h"

static bool run_hook(const Request *request, Reply *reply, Error *err) {
    Buf event = {0};
    int64_t limit_ms = hook_time_limit_ms();
    /* Every file is written by a rename, so ending at any moment leaves none half made. */
    if (limit_ms) alarm_set(limit_ms, S(HOOK_NO_CHANGE));
    if (!file_read_all(STANDARD_INPUT, S("standard input"), LIMIT_HOOK_EVENT_BYTES, &event, err)) event.len = 0;
    hook_answer(request, buf_str(&event), alarm_cancel, &reply->body);
    alarm_cancel();
    buf_free(&event);
    reply->verbatim = true;
    return true;
}

const Operation COMMAND_HOOK = {
    .name = "hook",
    .summary = "Swap an agent's whole-file read of data for its verified sidecar",
    .details = "The agent's host runs this, with an event on standard input; 'winnow install' sets that up. On any "
               "doubt, error or time-out it replies {}, which changes nothing. CONTEXT_OPTIMIZER_REPORT_SKIPS=1 makes "
               "it say why.",
    .params = (const Param[]){HOST_PARAM(PARAM_REQUIRED, "Whose event it is"),
                              {"tool_results", PARAM_FLAG,
                               .help = "Also swap the JSON and tables that any command or MCP tool returns"},
                              {0}},
    .run = run_hook,
    .unattended = true,
};
