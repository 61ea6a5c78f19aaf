#include "supervisor/telegram_bot.h"

#include "net/mask.h"
#include "net/waiting.h"

namespace easel {

Task<Result<Json>> TelegramBot::call(std::string method, Json arguments, Milliseconds timeout) {
  if (!is_set_up())
    co_return fail(
        "Telegram is not set up. Give telegram.token and telegram.chat_id in easel.toml.");
  Mask mask;
  mask.add(settings_.token);
  OutboundRequest request{
      .method = "POST",
      .url = fmt::format("{}/bot{}/{}", settings_.api_url, settings_.token, method),
      .body = to_text(arguments),
      .timeout = timeout,
      .follow_redirects = false};
  request.headers.add("Content-Type", "application/json");

  for (int tries = 1;; ++tries) {
    const Result<OutboundReply> reply = co_await http_.send(request);
    if (!reply)
      co_return fail(ErrorCode::unavailable, "Telegram cannot be reached: {}",
                     mask.apply(reply.error().with_cause()));
    const Json answer = parse_json(reply->body).value_or(Json());
    if (flag_member(answer, "ok")) co_return member(answer, "result");

    const std::chrono::seconds pause(
        integer_member(member(answer, "parameters"), "retry_after", 1));
    if (reply->status != 429 || tries == limits::telegram_tries_max ||
        pause > limits::telegram_retry_after_max) {
      ErrorCode code = reply->status == 400 ? ErrorCode::invalid : ErrorCode::failed;
      if (reply->status == 409) code = ErrorCode::conflict;
      co_return fail(code, "Telegram answered {}: {}", reply->status,
                     shorten(mask.apply(text_member(answer, "description")), 300));
    }
    co_await sleep(loop_, pause);
  }
}

Json TelegramBot::message(std::string_view text) const {
  return {{"chat_id", settings_.chat_id}, {"text", text}};
}

Task<Result<>> TelegramBot::send(std::string text) {
  const std::vector<std::string> parts = split_message(text, message_characters_max);
  if (parts.empty()) co_return fail("the text is empty");
  if (parts.size() > limits::telegram_parts_max)
    co_return fail("the text would take more than {} messages (telegram_parts_max)",
                   limits::telegram_parts_max);
  for (const std::string& part : parts) CO_TRY(co_await call("sendMessage", message(part)));
  co_return Result<>();
}

std::vector<std::string> split_message(std::string_view text, std::size_t characters_max) {
  std::vector<std::string> parts;
  while (!text.empty()) {
    const std::string_view part = first_characters(text, characters_max);
    if (!trim(part).empty()) parts.emplace_back(part);
    text.remove_prefix(part.size());
  }
  return parts;
}

}  // namespace easel
