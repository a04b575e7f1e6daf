# The examples. This folder also builds by itself, and shows both ways to get Qianli:
#
#     cmake -S examples -B build                         an installed one
#     cmake -S examples -B build -DQIANLI_GIT=URL        one that is fetched and built
cmake_minimum_required(VERSION 3.22)
project(qianli_examples LANGUAGES C)

if(QIANLI_GIT)
    include(FetchContent)
    FetchContent_Declare(qianli GIT_REPOSITORY ${QIANLI_GIT} GIT_TAG main)
    FetchContent_MakeAvailable(qianli)
elseif(NOT TARGET qianli::qianli)
    find_package(qianli REQUIRED)
endif()

function(add_example name)
    add_executable(${name} ${name}.c)
    target_link_libraries(${name} PRIVATE qianli::qianli m $<TARGET_NAME_IF_EXISTS:qianli_warnings> ${ARGN})
endfunction()

add_example(headless)
add_example(custom_shader)

find_package(glfw3 QUIET)
if(glfw3_FOUND)
    add_example(glfw_window glfw)
    add_example(animation glfw)
endif()

find_package(SDL2 QUIET)
if(SDL2_FOUND)
    add_example(sdl_split_screen SDL2::SDL2)
endif()
