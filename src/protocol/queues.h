#pragma once

// What a queue trigger has a worker do at its broker. Each fails as `not_found` if the source does
// not exist.

#include "model/integrations/integration.h"
#include "model/integrations/queue_message.h"

namespace easel {

struct QueueAddress {
  std::string project_id;
  IntegrationDefinition integration;
  QueueSource source;
  std::string dead_letter_destination;  // empty where the broker gets no copies

  EASEL_MEMBERS(project_id, integration, source, dead_letter_destination)
};

// Only finds out whether the source can be reached.
struct CheckQueue {
  using Reply = void;

  QueueAddress queue;

  EASEL_MEMBERS(queue)
};

// Makes the consumer group.
struct PrepareQueue {
  using Reply = void;

  QueueAddress queue;

  EASEL_MEMBERS(queue)
};

struct FetchMessages {
  using Reply = std::vector<QueueMessage>;

  QueueAddress queue;
  FetchRequest request;

  EASEL_MEMBERS(queue, request)
};

struct AcknowledgeMessages {
  using Reply = void;

  QueueAddress queue;
  std::vector<std::string> receipts;

  EASEL_MEMBERS(queue, receipts)
};

// Lets messages come again.
struct ReleaseMessages {
  using Reply = void;

  QueueAddress queue;
  std::vector<std::string> receipts;
  Milliseconds delay{};
  bool ends_fetch = false;  // so that those of a fetch under way come again too

  EASEL_MEMBERS(queue, receipts, delay, ends_fetch)
};

struct SendDeadLetters {
  using Reply = std::vector<std::optional<DeadLetterCopy>>;  // for each message

  QueueAddress queue;
  std::vector<QueueMessage> messages;
  std::string error;

  EASEL_MEMBERS(queue, messages, error)
};

// Sends a dead letter to its source, and removes the broker's copy.
struct ResendDeadLetter {
  using Reply = void;

  QueueAddress queue;
  QueueMessage message;
  std::optional<DeadLetterCopy> copy;

  EASEL_MEMBERS(queue, message, copy)
};

struct MeasureLag {
  using Reply = Lag;

  QueueAddress queue;

  EASEL_MEMBERS(queue)
};

}  // namespace easel
