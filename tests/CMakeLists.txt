pkg_check_modules(CMOCKA REQUIRED IMPORTED_TARGET cmocka)

add_subdirectory(cpu)
add_subdirectory(gpu)
add_subdirectory(cli)
