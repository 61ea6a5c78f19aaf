#pragma once

#include <map>
#include <string>

#include "model/integrations/queue_message.h"
#include "supervisor/store/triggers.h"

namespace easel {

struct Acknowledgement {
  std::string message_id;
  std::int64_t consumer_sequence;
};

// If a redelivery falls due just as a pull ends, NATS 2.9 steps back and sends the consumer's
// newest message again, even one that is acknowledged. So that one is remembered after its run has
// ended.
class Acknowledgements : public Table {
 public:
  using Table::Table;

  // `messages` are as model/integrations/queue_message.h has them, in the order of their stream.
  // Those of other brokers are ignored.
  void add(const std::string& trigger_id, Environment environment,
           const std::vector<QueueMessage>& messages);
  // By consumer.
  std::map<std::string, Acknowledgement> newest(const std::string& trigger_id,
                                                Environment environment);
  void remove(const std::string& trigger_id, Environment environment, const std::string& consumer);
};

}  // namespace easel
