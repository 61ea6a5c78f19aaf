#pragma once

#include <cstdint>
#include <optional>

#include "supervisor/supervisor.h"

namespace easel {

// Approvals on Telegram, for as long as this lives: it keeps a card for each up to date, and takes
// the answers. It does nothing where no bot is set up, or while another node leads.
class TelegramDesk {
 public:
  explicit TelegramDesk(Supervisor& server);
  TelegramDesk(const TelegramDesk&) = delete;
  TelegramDesk& operator=(const TelegramDesk&) = delete;
  ~TelegramDesk() { server_.follow_lead(nullptr); }

 private:
  using Round = Task<Result<>> (TelegramDesk::*)();

  void set_leading(bool leads);
  // Goes on through any failure, with a growing pause and one warning.
  Task<> repeat(Round round, const char* work);
  Task<Result<>> tend_cards();
  Task<Result<>> send_card(Approval approval);
  Task<Result<>> close_card(Approval approval);
  Task<Result<>> remind(Approval approval);
  Task<Result<>> edit_card(std::string approval_id, std::string text, Json buttons);
  Task<Result<>> poll();
  Task<Result<>> take_whole(Json update);

  Supervisor& server_;
  std::optional<std::int64_t> offset_;
  Timestamp last_heard_ = wall_time();
  std::vector<std::string> to_remind_;  // approvals whose buttons may have been pressed unheard
  std::optional<Event> approval_changed_;
  Events::Listener listener_;
  std::optional<Event> update_taken_;
  std::optional<Started<Result<>>> taking_update_;
  TaskGroup work_;
};

}  // namespace easel
