add_executable(headless headless.c)
target_link_libraries(headless PRIVATE qianli::qianli qianli_warnings)
add_test(NAME example_headless COMMAND headless)
