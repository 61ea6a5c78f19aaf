#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/net/http_client.h"
#include "supervisor/settings/telegram_settings.h"

namespace easel {

// Telegram's Bot API. The token is in each URL, and in no error that this gives.
class TelegramBot {
 public:
  static constexpr std::size_t message_characters_max = 4096;

  TelegramBot(EventLoop& loop, TelegramSettings settings, HttpSettings http)
      : loop_(loop), settings_(std::move(settings)), http_(loop, std::move(http)) {}

  // Their `chat_id` follows a group that Telegram has turned into a supergroup.
  const TelegramSettings& settings() const { return settings_; }
  bool is_set_up() const { return !settings_.token.empty(); }

  // It asks again only where Telegram says that nothing was done: after a 429, and at a chat's new
  // id. A 400 fails as `invalid`, a 409 as `conflict`, and an unknown outcome as `unavailable`.
  Task<Result<Json>> call(std::string method, Json arguments,
                          Milliseconds timeout = limits::fetch_timeout_default);

  // The arguments for sending plain text to the chat.
  Json message(std::string_view text) const;
  // In several parts if it is long.
  Task<Result<>> send(std::string text);

 private:
  struct Answer {
    int status;
    Json body;
  };

  Task<Result<Answer>> ask(const std::string& method, const Json& arguments, Milliseconds timeout);
  // False if the chat that `arguments` name has not moved.
  bool follow_chat(const Answer& answer, Json& arguments);
  std::string without_token(std::string_view text) const;

  EventLoop& loop_;
  TelegramSettings settings_;
  HttpClient http_;
  // By method, the moment before which Telegram has asked not to be called.
  std::map<std::string, Instant> paused_until_;
};

// Cuts between characters. Telegram takes no blank message, so a blank part is left out.
std::vector<std::string> split_message(std::string_view text, std::size_t characters_max);

}  // namespace easel
