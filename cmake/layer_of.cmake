# Sets `result` to the innermost of `layers` that holds `path`, which is relative to src/.
function(easel_layer_of result path layers)
  cmake_path(GET path PARENT_PATH folder)
  while(folder AND NOT folder IN_LIST layers)
    cmake_path(GET folder PARENT_PATH folder)
  endwhile()
  set(${result} "${folder}" PARENT_SCOPE)
endfunction()
