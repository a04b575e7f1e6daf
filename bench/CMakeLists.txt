add_library(bench_rig OBJECT rig.c ${PROJECT_SOURCE_DIR}/apps/cli/timings.c ${PROJECT_SOURCE_DIR}/apps/cli/report.c)
target_link_libraries(bench_rig PRIVATE qianli_showcase qianli_warnings)

foreach(name casts characters crowd edits fur growth lamps particles shaders views worlds)
    add_executable(bench_${name} ${name}.c)
    set_target_properties(bench_${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
    target_link_libraries(bench_${name} PRIVATE bench_rig qianli_showcase qianli_warnings)
endforeach()
