# Tests of the layers that need no device, under ASan and UBSan. Each test_*.c is a program; other files are support.
set(sanitizers -fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer)
file(GLOB support CONFIGURE_DEPENDS *.c)
file(GLOB programs CONFIGURE_DEPENDS test_*.c)
list(FILTER support EXCLUDE REGEX "/test_[^/]*$")

add_library(qianli_sanitized STATIC ${QIANLI_CPU_SOURCES} ${support})
target_compile_options(qianli_sanitized PUBLIC ${sanitizers} -O1 -g -UNDEBUG)
target_compile_definitions(qianli_sanitized PUBLIC QIANLI_ROOT="${PROJECT_SOURCE_DIR}")
target_link_options(qianli_sanitized PUBLIC ${sanitizers})
target_link_libraries(qianli_sanitized PUBLIC qianli_internal PkgConfig::CMOCKA)

foreach(program IN LISTS programs)
    get_filename_component(name ${program} NAME_WE)
    add_executable(${name} ${program})
    target_link_libraries(${name} PRIVATE qianli_sanitized)
    add_test(NAME ${name} COMMAND ${name})
endforeach()
