# Installation and the Debian package. No installed file holds an absolute path, so the tree can be moved.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

file(RELATIVE_PATH libraries_from_programs ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
set_target_properties(qianli_program PROPERTIES INSTALL_RPATH "$ORIGIN/${libraries_from_programs}")
install(TARGETS qianli_program)
install(TARGETS qianli qianli_static EXPORT qianli INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY include/qianli TYPE INCLUDE)
install(DIRECTORY docs examples TYPE DOC)
install(FILES docs/world.schema.json DESTINATION ${CMAKE_INSTALL_DATADIR}/qianli)
install(FILES README.md CHANGELOG.md LICENSE TYPE DOC)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/qianli)
write_basic_package_version_file(qianli-config-version.cmake COMPATIBILITY SameMinorVersion)
install(EXPORT qianli NAMESPACE qianli:: FILE qianli-config.cmake DESTINATION ${package_folder})
install(FILES ${PROJECT_BINARY_DIR}/qianli-config-version.cmake DESTINATION ${package_folder})

file(RELATIVE_PATH headers_from_pkgconfig ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_FULL_INCLUDEDIR})
list(JOIN QIANLI_SYSTEM_LIBRARIES " -l" private_libraries)
configure_file(cmake/qianli.pc.in qianli.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/qianli.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

add_custom_command(OUTPUT qianli.1
    COMMAND ${PROJECT_SOURCE_DIR}/scripts/man-page $<TARGET_FILE:qianli_program> qianli.1
    DEPENDS qianli_program scripts/man-page
    COMMENT "Writing the man page"
    VERBATIM)
add_custom_target(qianli_man_page ALL DEPENDS qianli.1)
install(FILES ${PROJECT_BINARY_DIR}/qianli.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)

set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The Qianli project")
set(CPACK_PACKAGE_DESCRIPTION "A C library to embed in a game, and a program that renders with or without a display.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION graphics)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS libvulkan1) # It is opened at run time.
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "mesa-vulkan-drivers | vulkan-icd, fonts-dejavu-core, fonts-wqy-microhei")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS ffmpeg)
include(CPack)
