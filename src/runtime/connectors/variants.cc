#include "base/text.h"
#include "runtime/connectors/variant.h"

namespace easel {

Variant sqlite_variant();
Variant postgres_variant();
Variant embedded_kv_variant();
Variant redis_kv_variant();
Variant embedded_queue_variant();
Variant redis_queue_variant();
Variant nats_variant();

const std::vector<Variant>& all_variants() {
  static const std::vector<Variant> variants = {
      sqlite_variant(),         postgres_variant(),    embedded_kv_variant(), redis_kv_variant(),
      embedded_queue_variant(), redis_queue_variant(), nats_variant()};
  return variants;
}

Result<const Variant*> find_variant(std::string_view group, std::string_view name) {
  std::vector<std::string> supported;
  for (const Variant& variant : all_variants()) {
    if (name_of(variant.group) == group && equals_ignoring_case(variant.name, name))
      return &variant;
    supported.push_back(fmt::format("{} ({})", variant.name, name_of(variant.group)));
  }
  return invalid_field("variant", "{} ({}) is not supported. Use {}.", shorten(name, 60),
                       shorten(group, 60), join_choices(supported));
}

Result<std::unique_ptr<Connector>> connector_from(EventLoop& loop,
                                                  const IntegrationDefinition& integration) {
  if (!integration.settings) return fail("{}", integration.settings.error().message);
  return TRY(find_variant(integration.group, integration.variant))
      ->make(loop, *integration.settings);
}

}  // namespace easel
