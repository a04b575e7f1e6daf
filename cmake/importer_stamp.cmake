# Writes a header with a hash of all that decides what the importer makes, so that a changed importer never reads an
# older one's cache entries; and a hash of its source alone, so that a pack suits any build of the same version.
# Included, it defines the function; run as a script, it does the hashing.
if(CMAKE_SCRIPT_MODE_FILE)
    foreach(source IN LISTS SOURCES)
        file(READ ${source} text)
        string(REPLACE "\r" "" text "${text}")
        string(SHA256 hash "${text}")
        string(APPEND hashes ${hash})
    endforeach()
    string(SHA256 format "${hashes}")
    string(SHA256 stamp "${TOOLS}${hashes}")
    file(WRITE ${HEADER} "#define IMPORTER_STAMP \"${stamp}\"\n#define IMPORTER_FORMAT_STAMP \"${format}\"\n")
    return()
endif()

# Gives <importer_stamp.h> to whatever links `target`.
function(qianli_stamp_importer target)
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/base/* src/asset/* include/qianli/material.h)
    string(JOIN " " tools ${CMAKE_C_COMPILER_ID} ${CMAKE_C_COMPILER_VERSION} ${CMAKE_SYSTEM_PROCESSOR}
        ${QIANLI_USES_spng_VERSION} ${QIANLI_USES_libturbojpeg_VERSION} ${QIANLI_USES_stb_VERSION}
        ${QIANLI_USES_libwebp_VERSION} ${QIANLI_USES_draco_VERSION})
    set(header ${CMAKE_CURRENT_BINARY_DIR}/generated/importer_stamp.h)
    add_custom_command(OUTPUT ${header}
        COMMAND ${CMAKE_COMMAND} "-DSOURCES=${sources}" "-DTOOLS=${tools}" -DHEADER=${header}
                -P ${CMAKE_CURRENT_FUNCTION_LIST_FILE}
        DEPENDS ${sources}
        COMMENT "Hashing the importer's sources"
        VERBATIM)
    add_custom_target(qianli_importer_stamp DEPENDS ${header})
    add_dependencies(${target} qianli_importer_stamp)
    target_include_directories(${target} INTERFACE ${CMAKE_CURRENT_BINARY_DIR}/generated)
endfunction()
