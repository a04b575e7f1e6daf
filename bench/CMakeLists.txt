add_executable(bench_crowd crowd.c ${PROJECT_SOURCE_DIR}/apps/cli/timings.c ${PROJECT_SOURCE_DIR}/apps/cli/report.c)
set_target_properties(bench_crowd PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_link_libraries(bench_crowd PRIVATE qianli_showcase qianli_warnings)
