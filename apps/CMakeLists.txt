# The program and the showcase. Both see only the library's public headers.
pkg_check_modules(SHOWCASE_LIBRARIES REQUIRED IMPORTED_TARGET jansson)
pkg_check_modules(PROGRAM_LIBRARIES REQUIRED IMPORTED_TARGET jansson glfw3 fontconfig)

file(GLOB_RECURSE showcase_sources CONFIGURE_DEPENDS showcase/*.c)
add_library(qianli_showcase STATIC ${showcase_sources})
target_include_directories(qianli_showcase PUBLIC .)
target_compile_definitions(qianli_showcase PUBLIC _GNU_SOURCE)
target_compile_options(qianli_showcase PRIVATE -fno-math-errno)
target_link_libraries(qianli_showcase PUBLIC qianli m PRIVATE PkgConfig::SHOWCASE_LIBRARIES qianli_warnings)

file(GLOB program_sources CONFIGURE_DEPENDS cli/*.c viewer/*.c)
add_executable(qianli_program ${program_sources})
set_target_properties(qianli_program PROPERTIES OUTPUT_NAME qianli RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_link_libraries(qianli_program PRIVATE qianli_showcase PkgConfig::PROGRAM_LIBRARIES Threads::Threads qianli_warnings)
