// The commands. Each returns false with `error` filled; QL_ERROR_ARGUMENT is wrong usage.
#ifndef CLI_COMMANDS_H
#define CLI_COMMANDS_H

#include "cli/options.h"

bool command_render(const command_options *options, ql_error *error);
bool command_view(const command_options *options, ql_error *error);
bool command_bench(const command_options *options, ql_error *error);
bool command_bake(const command_options *options, ql_error *error);
bool command_pack(const command_options *options, ql_error *error);
bool command_batch(const command_options *options, ql_error *error);
bool command_jobs(const command_options *options, ql_error *error);
bool command_info(const command_options *options, ql_error *error);
bool command_devices(const command_options *options, ql_error *error);
bool command_settings(const command_options *options, ql_error *error);
bool command_schema(const command_options *options, ql_error *error);

#endif
