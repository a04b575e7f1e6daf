// qianli pack
#include "cli/commands.h"
#include "cli/import.h"
#include "cli/report.h"
#include "cli/session.h"

bool command_pack(const command_options *options, ql_error *error)
{
    if (!options->output_path)
        return WRONG_USAGE(error, "Name the pack with -o FILE.qlpack.");
    if (scene_is_demo(options->scene))
        return WRONG_USAGE(error, "%s is made by code, and has no files to pack.", options->scene);
    if (scene_is_world(options->scene))
        return WRONG_USAGE(error, "%s: a world file cannot be packed. Pack its models, and name the packs in it.",
                           options->scene);

    ql_renderer_desc desc = import_desc(options);
    ql_model_info *info = ql_model_pack(options->scene, options->output_path, &desc, error);
    if (!info)
        return false;

    for (uint32_t i = 0; i < info->warning_count; i++)
        report("warning: ", info->warnings[i]);
    ql_model_info_free(info);
    return true;
}
