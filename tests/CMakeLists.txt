pkg_check_modules(CMOCKA REQUIRED IMPORTED_TARGET cmocka)

# Tests never use the user's cache.
set(test_cache ${PROJECT_BINARY_DIR}/test-cache)
set(gltf_seeds ${PROJECT_BINARY_DIR}/gltf-seeds)

# The library with all its symbols showing.
add_library(qianli_inside INTERFACE)
target_sources(qianli_inside INTERFACE $<TARGET_OBJECTS:qianli_objects>)
target_link_libraries(qianli_inside INTERFACE qianli_internal ${QIANLI_SYSTEM_LIBRARIES})

add_subdirectory(cpu)
add_subdirectory(faults)
add_subdirectory(fuzz)
add_subdirectory(gpu)
add_subdirectory(cli)

add_test(NAME settings_doc_is_current WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
    COMMAND sh -c "scripts/settings-doc \"$0\" | diff docs/settings.md -" $<TARGET_FILE:qianli_program>)

add_test(NAME reference_doc_is_current WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
    COMMAND sh -c "scripts/reference-doc | diff docs/reference.md -")

add_test(NAME world_schema_is_current WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
    COMMAND sh -c "\"$0\" schema | diff docs/world.schema.json - && scripts/world-doc | diff docs/world-keys.md -"
    $<TARGET_FILE:qianli_program>)

add_executable(test_allocator allocator.c)
target_link_libraries(test_allocator PRIVATE qianli)
add_test(NAME test_allocator COMMAND test_allocator ${CMAKE_CURRENT_SOURCE_DIR}/cli/card.gltf)
set_tests_properties(test_allocator PROPERTIES ENVIRONMENT XDG_CACHE_HOME=${test_cache})

add_test(NAME example_headless COMMAND headless)
set_tests_properties(example_headless PROPERTIES ENVIRONMENT XDG_CACHE_HOME=${test_cache})
