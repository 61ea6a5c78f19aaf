#include "runtime/engine/library.h"

#include "base/text.h"

namespace easel {

Result<Connector*> Library::find_connector(const std::string& name, Group group) const {
  const auto found = integrations.find(name);
  if (found == integrations.end())
    return fail("the project has no integration \"{}\"", shorten(name, 80));
  const Integration& integration = *found->second;
  if (integration.group != group)
    return fail("{} is a {} integration, not a {} one", integration.name,
                name_of(integration.group), name_of(group));
  if (!integration.connector) return Failure(integration.connector.error());
  return integration.connector->get();
}

}  // namespace easel
