cmake_minimum_required(VERSION 3.22)
project(qianli VERSION 0.1.0 DESCRIPTION "A real-time open-world renderer on Vulkan" LANGUAGES C CXX)

option(QIANLI_PROGRAM "Build the qianli program, and the rules that install and package it" ${PROJECT_IS_TOP_LEVEL})
option(QIANLI_TESTS "Build the tests, the examples and the benchmarks" ${PROJECT_IS_TOP_LEVEL})
option(QIANLI_WERROR "Treat compiler warnings in the source as errors" OFF)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_C_STANDARD 11)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)
find_package(meshoptimizer REQUIRED)
pkg_check_modules(QIANLI_USES REQUIRED IMPORTED_TARGET jansson spng libturbojpeg libwebp libzstd zlib stb OpenEXR
    draco libxxhash freetype2 fontconfig)
include(cmake/shaderc.cmake)

# The warnings that all source is held to.
add_library(qianli_warnings INTERFACE)
target_compile_options(qianli_warnings INTERFACE -Wall -Wextra -Wshadow -Wvla
    $<$<COMPILE_LANGUAGE:C>:-Wstrict-prototypes -Wmissing-prototypes> $<$<BOOL:${QIANLI_WERROR}>:-Werror>)

# What code inside the library is compiled and linked with.
add_library(qianli_internal INTERFACE)
target_include_directories(qianli_internal INTERFACE include src)
target_compile_definitions(qianli_internal INTERFACE _GNU_SOURCE CGLM_ALL_UNALIGNED VK_NO_PROTOTYPES QIANLI_BUILDING
    QIANLI_VERSION="${PROJECT_VERSION}")
# A host that names no build type would otherwise get imports ten times as slow.
target_compile_options(qianli_internal INTERFACE -fno-math-errno $<$<CONFIG:>:-O2>)
target_link_libraries(qianli_internal INTERFACE PkgConfig::QIANLI_USES meshoptimizer::meshoptimizer Threads::Threads m
    ${CMAKE_DL_LIBS})

include(cmake/importer_stamp.cmake)
qianli_stamp_importer(qianli_internal)

if(WIN32)
    set(other_system posix)
else()
    set(other_system win32)
endif()

# The layers that need no device. The tests build them a second time, with sanitizers.
file(GLOB_RECURSE QIANLI_CPU_SOURCES CONFIGURE_DEPENDS src/base/*.c src/asset/*.c src/asset/*.cpp src/records/*.c)
list(FILTER QIANLI_CPU_SOURCES EXCLUDE REGEX "_${other_system}\\.c$")
file(GLOB_RECURSE QIANLI_GPU_SOURCES CONFIGURE_DEPENDS
    src/gpu/*.c src/graph/*.c src/shading/*.c src/scene/*.c src/features/*.c src/frame/*.c src/api/*.c)
file(GLOB_RECURSE QIANLI_SHADERS CONFIGURE_DEPENDS src/*.comp src/*.vert src/*.frag)

include(cmake/shaders.cmake)
qianli_embed_shaders(QIANLI_SHADER_SOURCES ${QIANLI_SHADERS})
qianli_embed_templates(QIANLI_TEMPLATE_SOURCES screen/user_pass.comp resolve/user_material.comp
    geometry/raster_small.comp geometry/raster_large.comp)

add_library(qianli_objects OBJECT ${QIANLI_CPU_SOURCES} ${QIANLI_GPU_SOURCES} ${QIANLI_SHADER_SOURCES}
    ${QIANLI_TEMPLATE_SOURCES})
target_link_libraries(qianli_objects PRIVATE qianli_internal qianli_warnings)

# The objects are linked into one whose only global symbols are the API's, so that no name clashes with a host's.
add_custom_command(OUTPUT qianli.o
    COMMAND ${CMAKE_LINKER} -r --force-group-allocation -o qianli.o $<TARGET_OBJECTS:qianli_objects>
    COMMAND ${CMAKE_OBJCOPY} --wildcard --keep-global-symbol=ql_* qianli.o
    DEPENDS qianli_objects $<TARGET_OBJECTS:qianli_objects>
    COMMENT "Linking the library's objects"
    COMMAND_EXPAND_LISTS VERBATIM)

add_custom_target(qianli_object DEPENDS qianli.o)

# By plain names, so that an installed static library can be linked with no search for packages.
set(QIANLI_SYSTEM_LIBRARIES ${QIANLI_USES_LIBRARIES} ${QIANLI_SHADERC_LIBRARIES} meshoptimizer stdc++ pthread
    ${CMAKE_DL_LIBS} m)

add_library(qianli SHARED ${CMAKE_CURRENT_BINARY_DIR}/qianli.o)
add_library(qianli_static STATIC ${CMAKE_CURRENT_BINARY_DIR}/qianli.o)
add_library(qianli::qianli ALIAS qianli)
add_library(qianli::static ALIAS qianli_static)
set_target_properties(qianli PROPERTIES VERSION ${PROJECT_VERSION}
    SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
set_target_properties(qianli_static PROPERTIES EXPORT_NAME static)
target_link_options(qianli PRIVATE LINKER:--no-undefined LINKER:--as-needed LINKER:--exclude-libs,ALL
    LINKER:--gc-sections)
foreach(library qianli qianli_static)
    add_dependencies(${library} qianli_object)
    set_target_properties(${library} PROPERTIES LINKER_LANGUAGE C OUTPUT_NAME qianli)
    target_include_directories(${library} PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
    target_link_libraries(${library} PRIVATE $<BUILD_INTERFACE:qianli_internal> ${QIANLI_SYSTEM_LIBRARIES})
endforeach()

if(QIANLI_PROGRAM OR QIANLI_TESTS)
    add_subdirectory(apps)
    include(cmake/install.cmake)
endif()
if(QIANLI_TESTS)
    enable_testing()
    add_subdirectory(bench)
    add_subdirectory(examples)
    add_subdirectory(tests)
endif()
