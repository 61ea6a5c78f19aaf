cmake_minimum_required(VERSION 3.25)

# Fails if one of SOURCES includes a folder that is not in ALLOWED. Or else it touches STAMP.
foreach(source IN LISTS SOURCES)
  file(STRINGS ${source} includes REGEX "^#include \"[^\"]*/")
  foreach(include IN LISTS includes)
    string(REGEX REPLACE "^#include \"([^/]*)/.*" "\\1" folder "${include}")
    if(NOT folder IN_LIST ALLOWED)
      message(FATAL_ERROR "${source} includes ${folder}/, which its folder does not use.")
    endif()
  endforeach()
endforeach()
file(TOUCH ${STAMP})
