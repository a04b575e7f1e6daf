# Tests that draw, through the public API and under the validation layers. `test_gpu WORD` runs those named with WORD,
# and `test_gpu 0 6` the first sixth.
file(GLOB sources CONFIGURE_DEPENDS *.c)
file(GLOB headers ${PROJECT_SOURCE_DIR}/include/qianli/*.h)
add_custom_command(OUTPUT calls.inc COMMAND sh ${CMAKE_CURRENT_SOURCE_DIR}/list_calls.sh calls.inc
    DEPENDS list_calls.sh ${headers})
add_custom_target(test_gpu_calls DEPENDS calls.inc)
add_executable(test_gpu ${sources})
add_dependencies(test_gpu test_gpu_calls)
target_include_directories(test_gpu PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
execute_process(COMMAND fc-match --format=%{file} monospace OUTPUT_VARIABLE monospaced_font)
target_compile_definitions(test_gpu PRIVATE _GNU_SOURCE TEST_CACHE="${test_cache}/qianli"
    TEST_CACHE_PARENT="${test_cache}" TEST_FILES="${CMAKE_CURRENT_SOURCE_DIR}" TEST_MONOSPACED_FONT="${monospaced_font}")
target_link_libraries(test_gpu PRIVATE qianli qianli_showcase PkgConfig::CMOCKA vulkan m)
foreach(share RANGE 5)
    add_test(NAME test_gpu_${share} COMMAND test_gpu ${share} 6)
    set_tests_properties(test_gpu_${share} PROPERTIES COST 100)
endforeach()
