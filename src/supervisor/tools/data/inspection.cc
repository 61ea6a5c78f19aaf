#include "supervisor/tools/data/inspection.h"

#include "base/charset.h"
#include "base/crypto.h"
#include "base/limits.h"
#include "base/text.h"
#include "supervisor/tools/async_call.h"
#include "supervisor/tools/data/integration_arguments.h"
#include "supervisor/tools/data/integration_request.h"
#include "supervisor/tools/offload.h"

namespace easel {
namespace {

Result<IntegrationRecord> integration_to_test(const Call& call) {
  if (call.has("integrationId")) return named_integration(call);
  if (!call.has("group") || !call.has("variant"))
    return invalid("give integrationId, or group, variant and config");
  const Variant& variant = *TRY(find_variant(call.text("group"), call.text("variant")));
  if (variant.name == "SQLite" && call.store().is_shared()) return refuse_sqlite();
  IntegrationRecord trial{"trial-" + call.text("group"), TRY(call.project()).id, "under test",
                          call.text("group"), variant.name};
  trial.settings.development = TRY(given_settings(call, "config", trial, nullptr));
  return trial;
}

Result<IntegrationRequest<DescribeSchema>> schema_request(const Call& call) {
  return request_to(call.session, TRY(named_integration(call, Group::database)),
                    Environment::development,
                    DescribeSchema{.tables = call["tables"].get<std::vector<std::string>>()});
}

Result<IntegrationRequest<ReadKey>> key_request(const Call& call) {
  return request_to(call.session, TRY(named_integration(call, Group::kv)), Environment::development,
                    ReadKey{.key = call.text("key")});
}

Json describe(const std::string& key, const KeyEntry& entry, const Mask& mask) {
  std::string whole = mask.apply(entry.value.value_or(""));
  const bool is_text = is_utf8(whole);
  if (!is_text) whole = to_base64(whole);
  const std::string value = shorten(whole, limits::shown_value_chars_max);

  Json result = {{"key", key},
                 {"found", entry.value.has_value()},
                 {"value", entry.value ? Json(value) : Json()},
                 {"truncated", value != whole},
                 {"ttlSeconds", json_of(entry.ttl_seconds)}};
  if (!is_text) result["encoding"] = "base64";
  return result;
}

}  // namespace

Task<Result<Json>> test_integration_connection(const AsyncCall& call) {
  auto request =
      CO_TRY(co_await call.read([](const Call& job) -> Result<IntegrationRequest<TestConnection>> {
        return request_to(job.session, TRY(integration_to_test(job)), Environment::development,
                          TestConnection());
      }));
  const Result<> tested = co_await send_request(call.services.workers, std::move(request));
  co_return tested ? Json{{"success", true}}
                   : Json{{"success", false}, {"error", tested.error().message}};
}

Task<Result<Json>> get_integration_schema_details(const AsyncCall& call) {
  auto request = CO_TRY(co_await call.read(schema_request));
  co_return co_await send_request(call.services.workers, std::move(request));
}

Task<Result<Json>> kv_get(const AsyncCall& call) {
  const auto request = CO_TRY(co_await call.read(key_request));
  KeyEntry entry = CO_TRY(co_await send_request(call.services.workers, request));
  const bool is_large = entry.value && entry.value->size() > limits::inline_json_bytes_max;
  co_return co_await offload_if<Json>(is_large, call.services.helper_thread,
                                      [key = call.text("key"), entry = std::move(entry),
                                       mask = request.mask] { return describe(key, entry, mask); });
}

}  // namespace easel
