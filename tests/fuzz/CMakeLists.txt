# Fuzz targets for the readers. The suite gives each a short seeded run; scripts/fuzz links them to libFuzzer.
option(QIANLI_LIBFUZZER "Link the fuzz targets to libFuzzer" OFF)

add_library(fuzz_support OBJECT files.c mutate.c $<$<NOT:$<BOOL:${QIANLI_LIBFUZZER}>>:seeded.c>)
target_compile_definitions(fuzz_support PRIVATE QIANLI_ROOT="${PROJECT_SOURCE_DIR}")
target_link_libraries(fuzz_support PUBLIC qianli_internal)
target_link_options(fuzz_support INTERFACE $<$<BOOL:${QIANLI_LIBFUZZER}>:-fsanitize=fuzzer>)

add_executable(fuzz_gltf fuzz_gltf.c)
add_executable(fuzz_world fuzz_world.c device.c)
add_executable(fuzz_lut fuzz_lut.c device.c)
target_link_libraries(fuzz_gltf PRIVATE fuzz_support $<IF:$<BOOL:${QIANLI_LIBFUZZER}>,qianli_inside,qianli_sanitized>)
target_link_libraries(fuzz_world PRIVATE fuzz_support qianli_inside)
target_link_libraries(fuzz_lut PRIVATE fuzz_support qianli_inside)

# The glTF seeds are the models that the reader's own tests write.
file(GLOB worlds ${PROJECT_SOURCE_DIR}/tests/gpu/version-1/*.world.json)
add_test(NAME fuzz_gltf COMMAND sh -c "\"$0\" 3000 \"$1\"/*" $<TARGET_FILE:fuzz_gltf> ${gltf_seeds})
add_test(NAME fuzz_world COMMAND fuzz_world 500 ${worlds})
add_test(NAME fuzz_lut COMMAND fuzz_lut 1000 ${CMAKE_CURRENT_SOURCE_DIR}/grade.cube)
set_tests_properties(fuzz_gltf PROPERTIES FIXTURES_REQUIRED gltf_seeds)
