#include "supervisor/triggers/queue_link.h"

#include "base/process.h"

namespace easel {
namespace {

constexpr Milliseconds claim_idle_default{60'000};

// Empty for NATS without a dlqSubject.
std::string dead_letter_destination(const IntegrationDefinition& integration,
                                    const TriggerSource& source) {
  if (integration.variant == "NATS")
    return text_member(integration.settings.value_or(Json()), "dlqSubject");
  return source.dlq_stream.value_or(source.stream + ":dlq");
}

}  // namespace

Result<QueueLink> QueueLink::of(Session& session, const Trigger& trigger, Environment environment) {
  const std::optional<IntegrationRecord> integration =
      session.store().integrations.find(trigger.fields->integration_id);
  if (!integration)
    return fail(ErrorCode::not_found, "The trigger's integration no longer exists.");
  IntegrationDefinition definition = session.resolver().definition(*integration, environment);
  const TriggerSource& source = trigger.fields->source;

  // On one broker and in one group, a draft would take production's messages.
  const bool shares_broker = environment == Environment::development &&
                             encode(definition) == encode(session.resolver().definition(
                                                       *integration, Environment::production));
  const bool is_own_group = source.consumer_group.empty();
  const bool needs_suffix =
      shares_broker && (is_own_group || trigger.is_on(Environment::production));
  const QueueSource resolved{
      .stream = source.stream,
      .group = (is_own_group ? "easel-" + trigger.id : source.consumer_group) +
               (needs_suffix ? "-dev" : ""),
      .consumer = source.consumer.empty() ? host_name() : source.consumer,
      .starts_at_beginning = source.from_beginning,
      .claim_idle = source.claim_idle_ms.value_or(claim_idle_default),
      .subjects = source.filter_subjects,
      .is_own_group = is_own_group,
      .is_claim_idle_given = source.claim_idle_ms.has_value()};
  std::string destination = dead_letter_destination(definition, source);
  return QueueLink{trigger,
                   environment,
                   {trigger.project_id, std::move(definition), resolved, std::move(destination)}};
}

bool QueueLink::is_same_as(const QueueLink& other) const {
  return trigger.id == other.trigger.id && trigger.saved_at == other.trigger.saved_at &&
         environment == other.environment && encode(address) == encode(other.address);
}

std::vector<std::string> receipts_of(const std::vector<QueueMessage>& messages) {
  std::vector<std::string> receipts;
  receipts.reserve(messages.size());
  for (const QueueMessage& message : messages) receipts.push_back(message.receipt);
  return receipts;
}

}  // namespace easel
