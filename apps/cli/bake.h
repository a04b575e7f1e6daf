// Where a scene's bake is.
#ifndef CLI_BAKE_H
#define CLI_BAKE_H

#include <qianli/qianli.h>

// Unless bake.folder is set, makes it the scene's path with .qlbake for its ending. Either way, the bake
// must then match the world as it is now.
bool bake_name_folder(ql_world *world, const char *scene, ql_error *error);

#endif
