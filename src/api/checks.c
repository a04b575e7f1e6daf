// Argument checks.
#include "api/checks.h"

void keep_fault(ql_renderer *renderer, const ql_error *fault)
{
    if (!renderer->is_quiet)
        log_message(&renderer->log, QL_LOG_ERROR, "%s", fault->message);
    if (renderer->kept.status == QL_OK)
        renderer->kept = *fault;
}

bool keep_fault_within(ql_renderer *renderer, ql_error *fault, const char *function)
{
    fail_within(fault, "%s", function);
    keep_fault(renderer, fault);
    return false;
}

void fail_null(const char *function, const char *argument, ql_error *error)
{
    fail(error, QL_ERROR_ARGUMENT, "%s: `%s` is NULL", function, argument);
}

bool report(ql_renderer *renderer, const char *function, const char *fault)
{
    ql_error error;
    fail(&error, QL_ERROR_ARGUMENT, "%s: %s", function, fault);
    keep_fault(renderer, &error);
    return false;
}

void report_memory(ql_renderer *renderer, const char *function)
{
    ql_error error;
    fail(&error, QL_ERROR_MEMORY, "%s: out of memory", function);
    keep_fault(renderer, &error);
}

uint32_t find_or_fail(const pool *items, uint64_t id, const char *function, const char *what, ql_error *error)
{
    uint32_t index = pool_find(items, id);
    if (index == NO_INDEX)
        fail(error, QL_ERROR_ARGUMENT, "%s: the %s id is %s", function, what,
             id ? "stale: it was destroyed, or was made elsewhere" : "zero: making it may have failed");
    return index;
}

uint32_t find_or_report(ql_renderer *renderer, const pool *items, uint64_t id, const char *function, const char *what)
{
    ql_error error;
    uint32_t index = find_or_fail(items, id, function, what, &error);
    if (index == NO_INDEX)
        keep_fault(renderer, &error);
    return index;
}

bool find_optional(ql_renderer *renderer, const pool *items, uint64_t id, const char *function, const char *what,
                   uint32_t *index)
{
    *index = id ? find_or_report(renderer, items, id, function, what) : NO_INDEX;
    return !id || *index != NO_INDEX;
}
