# Every target shares these settings, because all share one precompiled header.
include_directories(src)
add_compile_definitions(
  EASEL_VERSION="${PROJECT_VERSION}" JSON_USE_IMPLICIT_CONVERSIONS=0 FMT_SHARED _GLIBCXX_ASSERTIONS)
add_compile_options(
  -Wall -Wextra -Wshadow -Wreserved-identifier -Werror -Wno-missing-field-initializers
  -fstack-protector-strong -ffunction-sections -pthread "SHELL:-Xclang -fno-pch-timestamp")
add_link_options(-Wl,--gc-sections -Wl,--as-needed -Wl,-z,relro,-z,now -pthread)

set(common_headers ${CMAKE_SOURCE_DIR}/src/base/precompiled.h)

set(check_includes_script ${CMAKE_CURRENT_LIST_DIR}/check_includes.cmake)

# Stops the build if one of `sources` includes a folder that is not in `allowed`.
function(easel_check_includes name sources allowed)
  set(stamp ${CMAKE_BINARY_DIR}/${name}.includes)
  add_custom_command(
    OUTPUT ${stamp}
    COMMAND ${CMAKE_COMMAND} "-DSOURCES=${sources}" "-DALLOWED=${allowed}" -DSTAMP=${stamp}
            -P ${check_includes_script}
    DEPENDS ${sources} ${check_includes_script}
    VERBATIM)
  target_sources(easel_${name} PRIVATE ${stamp})
endfunction()

# Builds src/<name> as the library easel_<name>.
function(easel_layer name)
  cmake_parse_arguments(PARSE_ARGV 1 layer "" "" "USES;LINKS")
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/${name}/*.cc src/${name}/*.h)
  list(FILTER sources EXCLUDE REGEX "_(test|fuzz)\\.(cc|h)$")
  add_library(easel_${name} STATIC ${sources})
  target_link_libraries(easel_${name} PRIVATE ${layer_LINKS})

  set(allowed ${name})
  foreach(used IN LISTS layer_USES)
    target_link_libraries(easel_${name} PUBLIC easel_${used})
    get_target_property(folders easel_${used} EASEL_FOLDERS)
    list(APPEND allowed ${folders})
  endforeach()
  set_target_properties(easel_${name} PROPERTIES EASEL_FOLDERS "${allowed}")
  easel_check_includes(${name} "${sources}" "${allowed}")

  if(name STREQUAL "base")
    target_precompile_headers(easel_base PRIVATE ${common_headers})
  else()
    target_precompile_headers(easel_${name} REUSE_FROM easel_base)
  endif()
endfunction()
