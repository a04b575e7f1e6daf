add_executable(headless headless.c)
target_link_libraries(headless PRIVATE qianli::qianli qianli_warnings)
add_test(NAME example_headless COMMAND headless)
set_tests_properties(example_headless PROPERTIES ENVIRONMENT XDG_CACHE_HOME=${PROJECT_BINARY_DIR}/test-cache)
