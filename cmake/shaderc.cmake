# Sets QIANLI_SHADERC_LIBRARIES. Debian 12's shared libshaderc lacks glslang's symbols and cannot be linked or loaded,
# so where that is so its static parts are named instead.
include(CheckCSourceCompiles)

set(CMAKE_REQUIRED_LIBRARIES shaderc)
check_c_source_compiles("#include <shaderc/shaderc.h>\nint main(void) { return !shaderc_compiler_initialize(); }"
    QIANLI_HAS_SHARED_SHADERC)
unset(CMAKE_REQUIRED_LIBRARIES)

if(QIANLI_HAS_SHARED_SHADERC)
    set(QIANLI_SHADERC_LIBRARIES shaderc)
else()
    find_library(QIANLI_STATIC_SHADERC shaderc_combined REQUIRED)
    set(QIANLI_SHADERC_LIBRARIES shaderc_combined glslang MachineIndependent OSDependent GenericCodeGen OGLCompiler SPIRV
        SPIRV-Tools-opt SPIRV-Tools)
endif()
