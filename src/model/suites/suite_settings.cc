#include "model/suites/suite_settings.h"

#include "base/json_struct.h"

namespace easel {

SuiteSettings SuiteSettings::parse(const Json& json) { return json_to<SuiteSettings>(json); }

std::map<std::string, std::string> SuiteSettings::helper_ids() const {
  std::map<std::string, std::string> ids = {{"setup", setup_block_id},
                                            {"teardown", teardown_block_id}};
  if (input.source == "loader") ids["loader"] = input.loader_block_id;
  std::erase_if(ids, [](const auto& entry) { return entry.second.empty(); });
  return ids;
}

}  // namespace easel
