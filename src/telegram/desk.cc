#include "telegram/desk.h"

#include <algorithm>

#include "telegram/answers.h"
#include "telegram/card_text.h"
#include "tools/changes.h"

namespace easel {
namespace {

using namespace std::chrono_literals;

constexpr auto long_poll = 50s;
constexpr auto lapse_check_interval = 30s;

}  // namespace

TelegramDesk::TelegramDesk(Supervisor& server)
    : server_(server),
      listener_(server.runs().events(), "", [this](const std::string&, const Json& event) {
        if (approval_changed_ && event.at("type") == "approval") approval_changed_->set();
      }) {
  if (!server.telegram().is_set_up()) return;
  work_.spawn(repeat(&TelegramDesk::tend_cards, "send its cards"));
  work_.spawn(repeat(&TelegramDesk::poll, "hear answers"));
}

Task<> TelegramDesk::repeat(Round round, const char* work) {
  for (Milliseconds pause{};;) {
    Result<> done;
    try {
      done = co_await (this->*round)();
    } catch (const std::exception& error) {
      done = fail("{}", error.what());
    }
    if (!done && pause == 0ms) {
      log::warn("The bot cannot {}, and keeps trying. {}{}", work, done.error().message,
                done.error().code == ErrorCode::conflict
                    ? ". Another program polls with this token, or it has a webhook."
                    : "");
    }
    pause = done ? 0ms : std::clamp<Milliseconds>(pause * 2, 500ms, limits::outage_delay_max);
    co_await sleep(server_.loop(), pause);
  }
}

Task<Result<>> TelegramDesk::tend_cards() {
  Store& store = server_.store();
  Event& changed = approval_changed_.emplace(server_.loop());
  if (const auto id = store.cards.next_outdated())
    co_return co_await close_card(store.approvals.find(*id).value());
  if (const auto id = store.cards.next_unsent())
    co_return co_await send_card(store.approvals.find(*id).value());
  if (!co_await wait_until(server_.loop(), changed, Clock::now() + lapse_check_interval))
    close_stale_changes(server_);
  co_return Result<>();
}

Task<Result<>> TelegramDesk::send_card(Approval approval) {
  TelegramBot& bot = server_.telegram();
  Cards& cards = server_.store().cards;
  const std::vector<std::string> parts = card_parts(approval);
  for (std::size_t i = cards.messages(approval.id).size(); i < parts.size(); ++i) {
    Json message = bot.message(parts[i]);
    // Or Telegram would visit each link in the text.
    message["link_preview_options"] = {{"is_disabled", true}};
    if (i + 1 == parts.size()) message["reply_markup"] = card_buttons(approval);
    const Json sent = CO_TRY(co_await bot.call("sendMessage", std::move(message)));
    cards.add_message(approval.id, {bot.settings().chat_id, integer_member(sent, "message_id")});
  }
  cards.mark_open(approval.id);
  co_return Result<>();
}

Task<Result<>> TelegramDesk::close_card(Approval approval) {
  const CardMessage last = server_.store().cards.messages(approval.id).back();
  Json edit = {{"chat_id", last.chat_id},
               {"message_id", last.message_id},
               {"text", settled_card(approval)},
               {"link_preview_options", {{"is_disabled", true}}},
               {"reply_markup", {{"inline_keyboard", Json::array()}}}};
  const Result<Json> edited = co_await server_.telegram().call("editMessageText", std::move(edit));
  // A message that was deleted, or is edited already, needs nothing more.
  if (!edited && edited.error().code == ErrorCode::unavailable) co_return Failure(edited.error());
  server_.store().cards.mark_closed(approval.id);
  co_return Result<>();
}

Task<Result<>> TelegramDesk::poll() {
  Json request = {{"timeout", long_poll.count()},
                  {"allowed_updates", Json::array({"message", "callback_query"})}};
  if (offset_) request["offset"] = *offset_;
  const Json updates =
      CO_TRY(co_await server_.telegram().call("getUpdates", std::move(request), long_poll + 20s));
  // It has done its work. After an idle week, ids start again anywhere.
  offset_.reset();
  for (const Json& update : updates) {
    // Commit first: the next offset makes Telegram forget the update.
    CO_TRY(co_await take_update(server_, update));
    offset_ = integer_member(update, "update_id") + 1;
  }
  if (updates.empty()) co_await sleep(server_.loop(), 100ms);
  co_return Result<>();
}

}  // namespace easel
