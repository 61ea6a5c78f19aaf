#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "supervisor/store/table.h"

namespace easel {

struct CardMessage {
  std::int64_t chat_id = 0;
  std::int64_t message_id = 0;
};

// Which Telegram messages show each approval. A long card has several.
class Cards : public Table {
 public:
  using Table::Table;

  // Both give an approval's id: one that waits for its card, and one whose card still has buttons
  // although it is settled.
  std::optional<std::string> next_unsent();
  std::optional<std::string> next_outdated();
  // The ids of the approvals whose cards have buttons.
  std::vector<std::string> open();

  void add_message(const std::string& approval_id, CardMessage message);
  std::vector<CardMessage> messages(const std::string& approval_id);
  std::optional<std::string> approval_of(CardMessage message);

  void mark_open(const std::string& approval_id);
  void mark_closed(const std::string& approval_id);
};

}  // namespace easel
