# Tests of the command line. Each test_*.sh runs in an empty folder of its own.
add_executable(pixel pixel.c)
target_link_libraries(pixel PRIVATE PkgConfig::QIANLI_USES)
add_executable(desktop desktop.c)
target_link_libraries(desktop PRIVATE X11)

file(GLOB scripts CONFIGURE_DEPENDS test_*.sh)
foreach(script IN LISTS scripts)
    get_filename_component(name ${script} NAME_WE)
    string(REPLACE test_ test_cli_ name ${name})
    add_test(NAME ${name} COMMAND sh ${script})
    set(tools "QIANLI=$<TARGET_FILE:qianli_program>;PIXEL=$<TARGET_FILE:pixel>;DESKTOP=$<TARGET_FILE:desktop>")
    set_tests_properties(${name} PROPERTIES TIMEOUT 300 ENVIRONMENT "${tools};TEST_CACHE=${test_cache}")
endforeach()
