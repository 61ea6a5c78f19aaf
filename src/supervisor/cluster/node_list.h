#pragma once

#include "supervisor/store/store.h"

namespace easel {

// As list_nodes gives them. `own_id` is empty in a process that is no node.
Json describe_nodes(Store& store, const std::string& own_id);

// True if a node that takes runs has the label.
bool has_ready_node(Store& store, const std::string& label);

}  // namespace easel
