#pragma once

#include <sys/types.h>

#include <cstddef>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "base/result.h"

namespace easel {

// The resident memory that a process does not share with others. 0 if it is gone.
std::size_t private_memory_bytes(pid_t process);
// The cores that this process may run on.
std::size_t usable_cores();
// Nothing for a variable that is unset or empty.
std::optional<std::string> environment_variable(const std::string& name);
std::map<std::string, std::string> all_environment_variables();
std::string home_folder();
std::string host_name();

// Runs `easel <command>` with none of this process's secrets in its environment. `descriptors`
// become the child's, from the number `first` on, and it has no higher ones.
Result<pid_t> start_self(std::string command, int first, const std::vector<int>& descriptors);

// "exited with status 1", from what waitpid() gave.
std::string describe_exit(int status);

// With a null at the end, as exec wants them. They point into `texts`.
std::vector<char*> to_pointers(std::vector<std::string>& texts);

// Lets this process and its children open as many files as the system allows.
void raise_descriptor_limit();

}  // namespace easel
