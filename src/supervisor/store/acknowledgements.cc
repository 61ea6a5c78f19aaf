#include "supervisor/store/acknowledgements.h"

namespace easel {

void Acknowledgements::add(const std::string& trigger_id, Environment environment,
                           const std::vector<QueueMessage>& messages) {
  std::map<std::string, const QueueMessage*> last_by_consumer;
  for (const QueueMessage& message : messages) {
    if (message.position) last_by_consumer[message.position->consumer] = &message;
  }
  if (last_by_consumer.empty()) return;
  // The trigger may have been deleted while the broker answered.
  if (database_.query("SELECT 1 FROM triggers WHERE id = ?", {trigger_id}).empty()) return;

  for (const auto& [consumer, message] : last_by_consumer) {
    database_.query(
        "INSERT INTO acknowledgements (trigger_id, environment, consumer, message_id, "
        "consumer_sequence, sent_at_ns) VALUES (?, ?, ?, ?, ?, ?) "
        "ON CONFLICT (trigger_id, environment, consumer) DO UPDATE SET "
        "message_id = excluded.message_id, consumer_sequence = excluded.consumer_sequence, "
        "sent_at_ns = excluded.sent_at_ns WHERE excluded.sent_at_ns >= acknowledgements.sent_at_ns",
        {trigger_id, name_of(environment), consumer, message->id, message->position->sequence,
         message->position->sent_at_ns});
  }
}

std::map<std::string, Acknowledgement> Acknowledgements::newest(const std::string& trigger_id,
                                                                Environment environment) {
  std::map<std::string, Acknowledgement> by_consumer;
  for (const Row& row :
       database_.query("SELECT * FROM acknowledgements WHERE trigger_id = ? AND environment = ?",
                       {trigger_id, name_of(environment)})) {
    by_consumer[row.text("consumer")] = {row.text("message_id"), row.integer("consumer_sequence")};
  }
  return by_consumer;
}

void Acknowledgements::remove(const std::string& trigger_id, Environment environment,
                              const std::string& consumer) {
  database_.query(
      "DELETE FROM acknowledgements WHERE trigger_id = ? AND environment = ? AND consumer = ?",
      {trigger_id, name_of(environment), consumer});
}

}  // namespace easel
