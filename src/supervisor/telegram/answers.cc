#include "supervisor/telegram/answers.h"

#include <algorithm>

#include "supervisor/tools/calling.h"

namespace easel {
namespace {

// Returns the answer to show to the person.
Task<Result<std::string>> decide(const Services& services, TelegramBot& bot, Json user,
                                 Json arguments) {
  const std::int64_t id = integer_member(user, "id");
  if (std::ranges::count(bot.settings().allowed_users, id) == 0) {
    log::warn("Telegram user {} is not in allowed_users, and was ignored.", id);
    co_return "You are not allowed to decide this.";
  }
  const std::string& handle = text_member(user, "username");
  const Token person{
      .id = std::string(telegram_caller_id),
      .name = fmt::format("Telegram user {}{}", id, handle.empty() ? "" : " @" + handle),
      .role = Role::admin};
  const Result<Json> decided =
      co_await call_tool(services, person, "decide_approval", std::move(arguments));
  if (decided) co_return fmt::format("It is {}.", text_member(*decided, "status"));
  if (decided.error().code == ErrorCode::unavailable) co_return Failure(decided.error());
  co_return decided.error().with_cause();
}

std::int64_t chat_of(const Json& message) { return integer_member(member(message, "chat"), "id"); }

// The approval whose card has this message, if there is one.
Task<Result<std::optional<Approval>>> find_card(Sessions& sessions, CardMessage message) {
  return sessions.read([message](Session& session) {
    const std::optional<std::string> id = session.store().cards.approval_of(message);
    return id ? session.store().approvals.find(*id) : std::nullopt;
  });
}

Task<Result<>> take_press(const Services& services, TelegramBot& bot, Json press) {
  std::string outcome = "This button is not from the server's chat.";
  const Json& message = member(press, "message");
  bool is_from_own_chat = message.is_null() || chat_of(message) == bot.settings().chat_id;
  // The group may have become a supergroup, which the bot has to learn again after a restart. A
  // stored card proves that the chat is ours.
  if (!is_from_own_chat) {
    const CardMessage card{chat_of(message), integer_member(message, "message_id")};
    is_from_own_chat = CO_TRY(co_await find_card(services.sessions, card)).has_value();
  }
  if (is_from_own_chat) {
    const auto [decision, id] = split_once(text_member(press, "data"), ':');
    Json arguments = {{"approvalId", id}, {"decision", decision}};
    outcome = CO_TRY(co_await decide(services, bot, member(press, "from"), std::move(arguments)));
  }
  // Without an answer the button keeps spinning. Telegram refuses a late answer, which does no
  // harm.
  Json answer = {{"callback_query_id", member(press, "id")}, {"text", shorten(outcome, 200)}};
  std::ignore = co_await bot.call("answerCallbackQuery", std::move(answer));
  co_return Result<>();
}

Task<Result<>> take_reply(const Services& services, TelegramBot& bot, Json message) {
  const CardMessage card{chat_of(message),
                         integer_member(member(message, "reply_to_message"), "message_id")};
  const std::optional<Approval> approval = CO_TRY(co_await find_card(services.sessions, card));
  if (!approval || !approval->is_editable() || text_member(message, "text").empty())
    co_return Result<>();
  Json arguments = {
      {"approvalId", approval->id}, {"decision", "approve"}, {"text", message["text"]}};
  CO_TRY(co_await decide(services, bot, member(message, "from"), std::move(arguments)));
  co_return Result<>();
}

}  // namespace

Task<Result<>> take_update(const Services& services, TelegramBot& bot, Json update) {
  if (update.contains("callback_query"))
    return take_press(services, bot, std::move(update["callback_query"]));
  return take_reply(services, bot, member(update, "message"));
}

}  // namespace easel
