#pragma once

#include <string>
#include <vector>

namespace easel {

// The `[telegram]` table of easel.toml.
struct TelegramSettings {
  std::string token;
  std::int64_t chat_id = 0;
  std::vector<std::int64_t> allowed_users;
  std::string api_url = "https://api.telegram.org";
};

}  // namespace easel
