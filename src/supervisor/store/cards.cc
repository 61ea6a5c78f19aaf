#include "supervisor/store/cards.h"

namespace easel {
namespace {

std::string read_id(const Row& row) { return row.text("id"); }

}  // namespace

std::optional<std::string> Cards::next_unsent() {
  return database_.first(read_id,
                         "SELECT id FROM approvals WHERE card = 'unsent' AND status = 'pending' "
                         "ORDER BY created_at LIMIT 1");
}

std::optional<std::string> Cards::next_outdated() {
  return database_.first(read_id,
                         "SELECT id FROM approvals WHERE card = 'open' AND status <> 'pending' "
                         "ORDER BY decided_at LIMIT 1");
}

std::vector<std::string> Cards::open() {
  return database_.all(read_id, "SELECT id FROM approvals WHERE card = 'open'");
}

void Cards::add_message(const std::string& approval_id, CardMessage message) {
  database_.insert("card_messages", {{"approval_id", approval_id},
                                     {"position", messages(approval_id).size()},
                                     {"chat_id", message.chat_id},
                                     {"message_id", message.message_id}});
}

std::vector<CardMessage> Cards::messages(const std::string& approval_id) {
  return database_.all(
      [](const Row& row) { return CardMessage{row.integer("chat_id"), row.integer("message_id")}; },
      "SELECT * FROM card_messages WHERE approval_id = ? ORDER BY position", {approval_id});
}

std::optional<std::string> Cards::approval_of(CardMessage message) {
  return database_.first(read_id,
                         "SELECT approval_id AS id FROM card_messages WHERE chat_id = ? AND "
                         "message_id = ? ORDER BY approval_id DESC",
                         {message.chat_id, message.message_id});
}

void Cards::mark_open(const std::string& approval_id) {
  database_.query("UPDATE approvals SET card = 'open' WHERE id = ?", {approval_id});
}

void Cards::mark_closed(const std::string& approval_id) {
  database_.query("UPDATE approvals SET card = 'closed' WHERE id = ?", {approval_id});
}

}  // namespace easel
