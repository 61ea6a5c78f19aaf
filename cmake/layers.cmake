# Every target shares these settings, because all share one precompiled header.
include_directories(src)
add_compile_definitions(
  EASEL_VERSION="${PROJECT_VERSION}" JSON_USE_IMPLICIT_CONVERSIONS=0 FMT_SHARED _GLIBCXX_ASSERTIONS)
add_compile_options(
  -Wall -Wextra -Wshadow -Wreserved-identifier -Werror -Wno-missing-field-initializers
  -fstack-protector-strong -ffunction-sections -pthread "SHELL:-Xclang -fno-pch-timestamp")
add_link_options(-Wl,--gc-sections -Wl,--as-needed -Wl,-z,relro,-z,now -pthread)

set(common_headers ${CMAKE_SOURCE_DIR}/src/base/precompiled.h)

# Stops the configuration if `source` includes a folder that is not in `allowed`.
function(easel_check_includes source allowed)
  file(STRINGS ${source} includes REGEX "^#include \"[a-z]+/")
  foreach(include IN LISTS includes)
    string(REGEX REPLACE "^#include \"([a-z]+)/.*" "\\1" folder "${include}")
    if(NOT folder IN_LIST allowed)
      message(FATAL_ERROR "${source} includes ${folder}/, which its folder does not use.")
    endif()
  endforeach()
endfunction()

# Builds src/<name> as the library easel_<name>.
function(easel_layer name)
  cmake_parse_arguments(PARSE_ARGV 1 layer "" "" "USES;LINKS")
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/${name}/*.cc src/${name}/*.h)
  list(FILTER sources EXCLUDE REGEX "_test\\.(cc|h)$")
  add_library(easel_${name} STATIC ${sources})
  target_link_libraries(easel_${name} PRIVATE ${layer_LINKS})

  set(allowed ${name})
  foreach(used IN LISTS layer_USES)
    target_link_libraries(easel_${name} PUBLIC easel_${used})
    get_target_property(folders easel_${used} EASEL_FOLDERS)
    list(APPEND allowed ${folders})
  endforeach()
  set_target_properties(easel_${name} PROPERTIES EASEL_FOLDERS "${allowed}")
  foreach(source IN LISTS sources)
    easel_check_includes(${source} "${allowed}")
  endforeach()

  if(name STREQUAL "base")
    target_precompile_headers(easel_base PRIVATE ${common_headers})
  else()
    target_precompile_headers(easel_${name} REUSE_FROM easel_base)
  endif()
endfunction()
