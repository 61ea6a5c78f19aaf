#include "protocol/host_settings.h"

namespace easel {

Path HostSettings::locate(std::string_view path, const Path& base) const {
  if (path == "~" || path.starts_with("~/")) return home + std::string(path.substr(1));
  return base / path;
}

}  // namespace easel
