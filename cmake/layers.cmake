# Every target shares these settings, because they share precompiled headers.
include_directories(src)
add_compile_definitions(
  EASEL_VERSION="${PROJECT_VERSION}" JSON_USE_IMPLICIT_CONVERSIONS=0 FMT_SHARED _GLIBCXX_ASSERTIONS)
add_compile_options(
  -Wall -Wextra -Wshadow -Wreserved-identifier -Werror -Wno-missing-field-initializers
  -fstack-protector-strong -ffunction-sections -pthread "SHELL:-Xclang -fno-pch-timestamp")
add_link_options(-Wl,--gc-sections -Wl,--as-needed -Wl,-z,relro,-z,now -pthread)

set(common_headers ${CMAKE_SOURCE_DIR}/src/base/precompiled.h)

include(${CMAKE_CURRENT_LIST_DIR}/layer_of.cmake)
set(check_includes_script ${CMAKE_CURRENT_LIST_DIR}/check_includes.cmake)

# Sets `result` to the name of a layer's library, such as easel_base_net.
function(easel_target result layer)
  string(REPLACE "/" "_" name easel_${layer})
  set(${result} ${name} PARENT_SCOPE)
endfunction()

# Declares the library of src/<layer>. Its sources come with easel_add_layers(). PRECOMPILES names
# headers that most of its files include. Without any, it shares the last used layer's.
function(easel_layer layer)
  cmake_parse_arguments(PARSE_ARGV 1 layer "" "" "USES;LINKS;PRECOMPILES")
  easel_target(target ${layer})
  add_library(${target} STATIC)
  target_link_libraries(${target} PRIVATE ${layer_LINKS})

  set(allowed ${layer})
  foreach(used IN LISTS layer_USES)
    easel_target(used_target ${used})
    target_link_libraries(${target} PUBLIC ${used_target})
    get_target_property(layers ${used_target} EASEL_ALLOWED)
    list(APPEND allowed ${layers})
  endforeach()
  list(REMOVE_DUPLICATES allowed)
  set_target_properties(${target} PROPERTIES EASEL_ALLOWED "${allowed}")
  set(easel_layers ${easel_layers} ${layer} PARENT_SCOPE)

  if(layer_PRECOMPILES)
    list(TRANSFORM layer_PRECOMPILES PREPEND ${CMAKE_SOURCE_DIR}/src/)
    target_precompile_headers(${target} PRIVATE ${common_headers} ${layer_PRECOMPILES})
    set(owner ${target})
  else()
    get_target_property(owner ${used_target} EASEL_PRECOMPILED_BY)
    target_precompile_headers(${target} REUSE_FROM ${owner})
  endif()
  set_target_properties(${target} PROPERTIES EASEL_PRECOMPILED_BY ${owner})
endfunction()

# Gives each layer its sources, and a step that stops the build at an include that it may not have.
function(easel_add_layers)
  file(GLOB_RECURSE paths CONFIGURE_DEPENDS RELATIVE ${CMAKE_SOURCE_DIR}/src src/*.cc src/*.h)
  list(FILTER paths EXCLUDE REGEX "^main\\.cc$|_(test|fuzz)\\.(cc|h)$")
  foreach(path IN LISTS paths)
    easel_layer_of(layer ${path} "${easel_layers}")
    if(NOT layer)
      message(FATAL_ERROR "src/${path} is in no folder that CMakeLists.txt declares.")
    endif()
    list(APPEND sources_of_${layer} ${CMAKE_SOURCE_DIR}/src/${path})
  endforeach()

  foreach(layer IN LISTS easel_layers)
    easel_target(target ${layer})
    get_target_property(allowed ${target} EASEL_ALLOWED)
    set(stamp ${CMAKE_BINARY_DIR}/${target}.includes)
    add_custom_command(
      OUTPUT ${stamp}
      COMMAND ${CMAKE_COMMAND} "-DSOURCES=${sources_of_${layer}}" "-DLAYERS=${easel_layers}"
              "-DALLOWED=${allowed}" -DSTAMP=${stamp} -P ${check_includes_script}
      DEPENDS ${sources_of_${layer}} ${check_includes_script}
      VERBATIM)
    target_sources(${target} PRIVATE ${sources_of_${layer}} ${stamp})
  endforeach()
endfunction()
