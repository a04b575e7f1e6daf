// qianli settings
#include "cli/commands.h"

#include <stdio.h>

bool command_settings(const command_options *options, ql_error *error)
{
    (void)options;
    (void)error;

    ql_setting_info setting;
    for (uint32_t i = 0; ql_setting_describe(i, &setting); i++) {
        const char *unit = setting.unit ? setting.unit : "";
        printf("%s=%s  (%s%s%s)\n", setting.key, setting.default_value, setting.range, unit[0] ? " " : "", unit);
        printf("    %s\n", setting.help);
    }
    return true;
}
