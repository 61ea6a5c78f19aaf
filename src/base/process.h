#pragma once

#include <sys/types.h>

#include <cstddef>
#include <optional>
#include <string>

namespace easel {

// The resident memory that a process does not share with others. 0 if it is gone.
std::size_t private_memory_bytes(pid_t process);
// The cores that this process may run on.
std::size_t usable_cores();
// Nothing for a variable that is unset or empty.
std::optional<std::string> environment_variable(const std::string& name);
// Lets this process and its children open as many files as the system allows.
void raise_descriptor_limit();

}  // namespace easel
