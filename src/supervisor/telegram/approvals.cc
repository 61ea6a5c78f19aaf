#include "supervisor/telegram/approvals.h"

#include <algorithm>

#include "base/limits.h"
#include "supervisor/telegram/answers.h"
#include "supervisor/telegram/card_text.h"
#include "supervisor/tools/approvals/changes.h"

namespace easel {
namespace {

using namespace std::chrono_literals;

constexpr auto lapse_check_interval = 30s;
// Telegram forgets a press that nobody has fetched within this time.
constexpr auto press_lifetime = 150s;

}  // namespace

TelegramDesk::TelegramDesk(Supervisor& server)
    : server_(server),
      listener_(server.runs().events(), "", [this](const std::string&, const Json& event) {
        if (approval_changed_ && event.at("type") == "approval") approval_changed_->set();
      }) {
  if (server.telegram().is_set_up())
    server.follow_lead(std::bind_front(&TelegramDesk::set_leading, this));
}

void TelegramDesk::set_leading(bool leads) {
  work_.cancel();
  if (!leads) return;
  offset_.reset();
  last_heard_ = wall_time();
  to_remind_ = server_.store().cards.open();  // nobody knows for how long no node has listened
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
  if (!to_remind_.empty()) {
    const std::string id = to_remind_.back();
    if (std::optional<Approval> approval = store.approvals.find(id))
      CO_TRY(co_await remind(std::move(*approval)));
    std::erase(to_remind_, id);
    co_return Result<>();
  }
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
  Json no_buttons = {{"inline_keyboard", Json::array()}};
  CO_TRY(co_await edit_card(approval.id, settled_card(approval), std::move(no_buttons)));
  server_.store().cards.mark_closed(approval.id);
  co_return Result<>();
}

Task<Result<>> TelegramDesk::remind(Approval approval) {
  if (approval.status != Approval::Status::pending) co_return Result<>();
  co_return co_await edit_card(approval.id, reminding_card(approval), card_buttons(approval));
}

Task<Result<>> TelegramDesk::edit_card(std::string approval_id, std::string text, Json buttons) {
  const CardMessage last = server_.store().cards.messages(approval_id).back();
  Json edit = {{"chat_id", last.chat_id},
               {"message_id", last.message_id},
               {"text", std::move(text)},
               {"link_preview_options", {{"is_disabled", true}}},
               {"reply_markup", std::move(buttons)}};
  const Result<Json> edited = co_await server_.telegram().call("editMessageText", std::move(edit));
  // A message that was deleted, or is edited already, needs nothing more.
  if (!edited && edited.error().code == ErrorCode::unavailable) co_return Failure(edited.error());
  co_return Result<>();
}

Task<Result<>> TelegramDesk::poll() {
  Json request = {{"timeout", limits::telegram_poll_wait.count()},
                  {"allowed_updates", Json::array({"message", "callback_query"})}};
  if (offset_) request["offset"] = *offset_;
  const Json updates = CO_TRY(
      co_await server_.telegram().call("getUpdates", std::move(request),
                                       limits::telegram_poll_wait + limits::fetch_timeout_default));
  // It has done its work. After an idle week, ids start again anywhere.
  offset_.reset();
  for (const Json& update : updates) {
    // Commit first: the next offset makes Telegram forget the update.
    CO_TRY(co_await take_whole(update));
    offset_ = integer_member(update, "update_id") + 1;
  }
  if (const Timestamp now = wall_time(); now - std::exchange(last_heard_, now) > press_lifetime) {
    to_remind_ = server_.store().cards.open();
    if (approval_changed_) approval_changed_->set();
  }
  if (updates.empty()) co_await sleep(server_.loop(), 100ms);
  co_return Result<>();
}

// It goes on even if the lead is lost meanwhile, or a change would be approved and never made.
Task<Result<>> TelegramDesk::take_whole(Json update) {
  if (update_taken_) co_await *update_taken_;
  Event& taken = update_taken_.emplace(server_.loop());
  taking_update_.emplace(take_update(server_, std::move(update)), taken);
  co_await taken;
  co_return taking_update_->take().value();
}

}  // namespace easel
