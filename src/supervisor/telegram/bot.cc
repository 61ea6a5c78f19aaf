#include "supervisor/telegram/bot.h"

#include "base/log.h"
#include "base/net/mask.h"
#include "base/net/waiting.h"

namespace easel {
namespace {

// A gateway's error, or an answer that is not Telegram's, leaves open whether the call was made.
ErrorCode code_of(int status) {
  if (status == 400) return ErrorCode::invalid;
  if (status == 409) return ErrorCode::conflict;
  return status >= 500 || status < 300 ? ErrorCode::unavailable : ErrorCode::failed;
}

}  // namespace

Task<Result<Json>> TelegramBot::call(std::string method, Json arguments, Milliseconds timeout) {
  if (!is_set_up())
    co_return fail(
        "Telegram is not set up. Give telegram.token and telegram.chat_id in easel.toml.");
  for (int tries = 1;; ++tries) {
    // Calls during the pause would make it longer.
    const auto pause_left = std::chrono::ceil<Milliseconds>(paused_until_[method] - Clock::now());
    if (pause_left > limits::telegram_retry_after_max) {
      co_return fail(
          "Telegram answered 429, and asks for a pause of {} s more (telegram_retry_after_max)",
          std::chrono::ceil<std::chrono::seconds>(pause_left).count());
    }
    if (pause_left > Milliseconds(0)) co_await sleep(loop_, pause_left);

    const Answer answer = CO_TRY(co_await ask(method, arguments, timeout));
    if (flag_member(answer.body, "ok")) co_return member(answer.body, "result");
    if (answer.status == 429) {
      const auto seconds = integer_member(member(answer.body, "parameters"), "retry_after", 1);
      const std::chrono::seconds longest = limits::retry_after_max;
      paused_until_[method] = Clock::now() + std::min(std::chrono::seconds(seconds), longest);
    }
    const bool may_go_on = answer.status == 429 || follow_chat(answer, arguments);
    if (may_go_on && tries < limits::telegram_tries_max) continue;
    co_return fail(code_of(answer.status), "Telegram answered {}: {}", answer.status,
                   shorten(without_token(text_member(answer.body, "description")), 300));
  }
}

Task<Result<TelegramBot::Answer>> TelegramBot::ask(const std::string& method, const Json& arguments,
                                                   Milliseconds timeout) {
  OutboundRequest request{
      .method = "POST",
      .url = fmt::format("{}/bot{}/{}", settings_.api_url, settings_.token, method),
      .body = to_text(arguments),
      .timeout = timeout,
      .follow_redirects = false};
  request.headers.add("Content-Type", "application/json");
  const Result<OutboundReply> reply = co_await http_.send(std::move(request));
  if (!reply)
    co_return fail(ErrorCode::unavailable, "Telegram cannot be reached: {}",
                   without_token(reply.error().with_cause()));
  co_return Answer{reply->status, parse_json(reply->body).value_or(Json())};
}

bool TelegramBot::follow_chat(const Answer& answer, Json& arguments) {
  const auto new_id = integer_member(member(answer.body, "parameters"), "migrate_to_chat_id");
  // A call that names a message is not repeated, since its id means another message in the new
  // chat.
  if (new_id == 0 || arguments.contains("message_id")) return false;
  if (settings_.chat_id != new_id) {
    settings_.chat_id = new_id;
    log::warn("The Telegram group has become a supergroup. Set telegram.chat_id to {}.", new_id);
  }
  arguments["chat_id"] = new_id;
  return true;
}

std::string TelegramBot::without_token(std::string_view text) const {
  Mask mask;
  mask.add(settings_.token);
  return mask.apply(text);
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
