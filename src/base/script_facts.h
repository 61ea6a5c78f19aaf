#pragma once

#include <string>
#include <vector>

namespace easel {

struct Import {
  std::string local;  // empty for an import that binds nothing
  std::string module;
  std::string imported;  // "default", "*" or a name
};

// What the compiler learns from one script.
struct ScriptFacts {
  struct Read {
    std::string name;
    int line;
  };

  std::string code;  // what a worker evaluates
  std::vector<Import> imports;
  std::vector<Read> unknown_reads;       // of names that only another block could define
  std::vector<std::string> writes;       // run variables
  std::vector<std::string> config_keys;  // those that it gives getConfig as literals
  bool returns_value = false;
};

}  // namespace easel
