# Writes OUTPUT: a C++ function FUNCTION that returns the text files matching FILES, by name.
file(GLOB files ${FILES})
set(entries "")
foreach(file IN LISTS files)
  cmake_path(GET file FILENAME name)
  file(READ ${file} text)
  string(APPEND entries "{\"${name}\", R\"easel_asset(${text})easel_asset\"},\n")
endforeach()
file(WRITE ${OUTPUT} "#include \"base/asset.h\"
namespace easel {
std::span<const Asset> ${FUNCTION}() {
static constexpr Asset assets[] = {\n${entries}};
return assets;
}
}
")
