# A program by itself, since it stands between the library and both its allocator and Vulkan.
add_executable(test_faults main.c steps.c vulkan.c)
target_link_libraries(test_faults PRIVATE qianli_inside)
add_test(NAME test_faults COMMAND test_faults ${PROJECT_SOURCE_DIR}/tests/gpu/awning.gltf 1 preset=low gi.mode=off
    sky.mode=color)
set_tests_properties(test_faults PROPERTIES ENVIRONMENT XDG_CACHE_HOME=${test_cache})
