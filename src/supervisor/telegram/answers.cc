#include "supervisor/telegram/answers.h"

#include <algorithm>

#include "supervisor/tools/registry.h"

namespace easel {
namespace {

// What to tell the person.
Task<Result<std::string>> decide(Supervisor& server, Json user, Json arguments) {
  const std::int64_t id = integer_member(user, "id");
  if (std::ranges::count(server.telegram().settings().allowed_users, id) == 0) {
    log::warn("Telegram user {} is not in allowed_users, and was ignored.", id);
    co_return "You are not allowed to decide this.";
  }
  const std::string& handle = text_member(user, "username");
  const Token person{
      .id = std::string(telegram_caller_id),
      .name = fmt::format("Telegram user {}{}", id, handle.empty() ? "" : " @" + handle),
      .role = Role::admin};
  const Result<Json> decided =
      co_await call_tool(server, person, "decide_approval", std::move(arguments));
  if (decided) co_return fmt::format("It is {}.", text_member(*decided, "status"));
  if (decided.error().code == ErrorCode::unavailable) co_return Failure(decided.error());
  co_return replace_all(decided.error().message, "Easel API error 409: ", "");
}

std::int64_t chat_of(const Json& message) { return integer_member(member(message, "chat"), "id"); }

// After a restart, the bot has yet to learn again that its group has moved, but its cards say so.
bool is_from_own_chat(Supervisor& server, const Json& message) {
  return chat_of(message) == server.telegram().settings().chat_id ||
         server.store().cards.approval_of(
             {chat_of(message), integer_member(message, "message_id")});
}

Task<Result<>> take_press(Supervisor& server, Json press) {
  std::string outcome = "This button is not from the server's chat.";
  if (!press.contains("message") || is_from_own_chat(server, press["message"])) {
    const auto [decision, id] = split_once(text_member(press, "data"), ':');
    Json arguments = {{"approvalId", id}, {"decision", decision}};
    outcome = CO_TRY(co_await decide(server, member(press, "from"), std::move(arguments)));
  }
  // Without an answer the button keeps spinning. One that comes too late is refused, at no harm.
  Json answer = {{"callback_query_id", member(press, "id")}, {"text", shorten(outcome, 200)}};
  std::ignore = co_await server.telegram().call("answerCallbackQuery", std::move(answer));
  co_return Result<>();
}

Task<Result<>> take_reply(Supervisor& server, Json message) {
  Store& store = server.store();
  const auto id = store.cards.approval_of(
      {chat_of(message), integer_member(member(message, "reply_to_message"), "message_id")});
  if (!id || !store.approvals.find(*id).value().is_editable() ||
      text_member(message, "text").empty())
    co_return Result<>();
  Json arguments = {{"approvalId", *id}, {"decision", "approve"}, {"text", message["text"]}};
  CO_TRY(co_await decide(server, member(message, "from"), std::move(arguments)));
  co_return Result<>();
}

}  // namespace

Task<Result<>> take_update(Supervisor& server, Json update) {
  if (update.contains("callback_query"))
    return take_press(server, std::move(update["callback_query"]));
  return take_reply(server, member(update, "message"));
}

}  // namespace easel
