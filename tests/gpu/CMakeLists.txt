# Tests that draw, through the public API and under the validation layers. `test_gpu WORD` runs those named with WORD.
file(GLOB sources CONFIGURE_DEPENDS *.c)
add_executable(test_gpu ${sources})
execute_process(COMMAND fc-match --format=%{file} monospace OUTPUT_VARIABLE monospaced_font)
target_compile_definitions(test_gpu PRIVATE _GNU_SOURCE TEST_CACHE="${test_cache}/qianli"
    TEST_FILES="${CMAKE_CURRENT_SOURCE_DIR}" TEST_MONOSPACED_FONT="${monospaced_font}")
target_link_libraries(test_gpu PRIVATE qianli PkgConfig::CMOCKA vulkan m)
add_test(NAME test_gpu COMMAND test_gpu)
