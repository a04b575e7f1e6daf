# Compiles shaders to SPIR-V and turns each into a C file. haze.comp becomes `shader_haze`; haze.vert and haze.frag
# become `shader_haze_vert` and `shader_haze_frag`.
find_program(GLSLC glslc REQUIRED)

add_executable(qianli_embed_shader ${CMAKE_CURRENT_LIST_DIR}/embed_shader.c)
target_link_libraries(qianli_embed_shader PRIVATE qianli_warnings)

function(qianli_embed_shaders result)
    set(folder ${CMAKE_CURRENT_BINARY_DIR}/shaders)
    file(MAKE_DIRECTORY ${folder})
    foreach(shader IN LISTS ARGN)
        get_filename_component(name ${shader} NAME)
        string(REGEX REPLACE "\\.comp$" "" name ${name})
        string(REPLACE "." "_" name ${name})
        set(stem ${folder}/${name})
        # No -O: it strips the names that the offset checks need, and drivers optimise anyway.
        add_custom_command(OUTPUT ${stem}.c
            COMMAND ${GLSLC} --target-env=vulkan1.2 -Werror -I ${PROJECT_SOURCE_DIR}/src
                    -MD -MF ${stem}.d -MT ${stem}.c -o ${stem}.spv ${shader}
            COMMAND qianli_embed_shader ${name} ${stem}.spv ${stem}.d ${stem}.c
            DEPENDS ${shader} qianli_embed_shader
            DEPFILE ${stem}.d
            COMMENT "Compiling shader ${name}"
            VERBATIM)
        list(APPEND sources ${stem}.c)
    endforeach()
    set(${result} ${sources} PARENT_SCOPE)
endfunction()

add_executable(qianli_embed_template ${CMAKE_CURRENT_LIST_DIR}/embed_template.c)
target_link_libraries(qianli_embed_template PRIVATE qianli_warnings)

# Embeds the text of the compute shaders that users' code is compiled into, as it reads with AS_TEMPLATE defined.
# haze.comp becomes `template_haze`.
function(qianli_embed_templates result)
    foreach(shader IN LISTS ARGN)
        get_filename_component(name ${shader} NAME_WE)
        set(stem ${CMAKE_CURRENT_BINARY_DIR}/shaders/${name})
        # The plain shader's C file is made again whenever one of its includes changes.
        add_custom_command(OUTPUT ${stem}_template.c
            COMMAND ${GLSLC} --target-env=vulkan1.2 -E -DAS_TEMPLATE -I ${PROJECT_SOURCE_DIR}/src
                    -o ${stem}_template.glsl ${PROJECT_SOURCE_DIR}/src/features/${shader}
            COMMAND qianli_embed_template ${name} ${stem}_template.glsl ${stem}_template.c
            DEPENDS ${stem}.c qianli_embed_template
            COMMENT "Embedding template ${name}"
            VERBATIM)
        list(APPEND sources ${stem}_template.c)
    endforeach()
    set(${result} ${sources} PARENT_SCOPE)
endfunction()
