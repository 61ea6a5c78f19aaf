# Sources that the build writes: embedded files and the two registries.
set(generated ${CMAKE_BINARY_DIR}/generated)
set(embed_script ${CMAKE_CURRENT_LIST_DIR}/embed.cmake)

# Adds to a layer the function `function`, which lists the files in `folder` that match `pattern`.
# DEPENDS names what to wait for where the build itself makes those files.
function(easel_embed layer function folder pattern)
  cmake_parse_arguments(PARSE_ARGV 4 embed "" "" "DEPENDS")
  cmake_path(ABSOLUTE_PATH folder)
  if(NOT embed_DEPENDS)
    file(GLOB embed_DEPENDS CONFIGURE_DEPENDS ${folder}/${pattern})
  endif()
  set(output ${generated}/${function}.cc)
  add_custom_command(
    OUTPUT ${output}
    COMMAND ${CMAKE_COMMAND} -DFUNCTION=${function} -DFILES=${folder}/${pattern} -DOUTPUT=${output}
            -P ${embed_script}
    DEPENDS ${embed_DEPENDS} ${embed_script}
    VERBATIM)
  easel_target(target ${layer})
  target_sources(${target} PRIVATE ${output})
endfunction()

# Bundles the TypeScript of `folder` with its build.js, which writes `main_file` among others, and
# embeds the result as `function`. More arguments name other sources that it imports.
function(easel_bundle layer function folder main_file)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${folder}/src/*)
  set(bundles ${generated}/${folder})
  add_custom_command(
    OUTPUT ${bundles}/${main_file}
    COMMAND ${CMAKE_COMMAND} -E rm -rf ${bundles}
    COMMAND ${NODE} ${folder}/build.js ${bundles}
    DEPENDS ${sources} ${ARGN} ${folder}/build.js package-lock.json
    WORKING_DIRECTORY ${CMAKE_SOURCE_DIR}
    VERBATIM)
  easel_embed(${layer} ${function} ${bundles} * DEPENDS ${bundles}/${main_file})
endfunction()

# Each file that matches `pattern` defines a function of its own name that returns `type`. This
# lists them in declared_<folder>(). Objects that registered themselves would be dropped by the linker.
function(easel_registry layer type pattern)
  cmake_path(GET layer FILENAME name)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/${layer}/${pattern})
  foreach(source IN LISTS sources)
    cmake_path(GET source STEM function)
    string(APPEND declarations "${type} ${function}();\n")
    string(APPEND functions "${function}, ")
  endforeach()
  set(output ${generated}/declared_${name}.cc)
  file(CONFIGURE OUTPUT ${output} CONTENT [[
#include "${layer}/registry.h"
namespace easel {
${declarations}
std::vector<${type} (*)()> declared_${name}() { return {${functions}}; }
}
]])
  easel_target(target ${layer})
  target_sources(${target} PRIVATE ${output})
endfunction()
