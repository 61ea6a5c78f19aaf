#pragma once

#include <span>

#include "model/items/item_settings.h"

namespace easel {

struct DescribedRoute {
  std::string id;
  std::string name;
  std::string description;
  Document<ItemSettings> settings;
};

// An OpenAPI 3.1 document. Of two routes with one method and path, it has the first.
Json describe_as_openapi(std::span<const DescribedRoute> routes, const std::string& server_url);

}  // namespace easel
