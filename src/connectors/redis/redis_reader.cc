#include "connectors/redis/redis_reader.h"

#include <algorithm>

#include "base/limits.h"
#include "base/text.h"

namespace easel::redis_reader {
namespace {

Task<Result<Json>> run_in_group(RedisClient& client, const QueueSource& source, Command command) {
  Result<Json> reply = co_await client.run(std::move(command));
  if (reply || !(reply.error().message.starts_with("NOGROUP") ||
                 reply.error().message.starts_with("UNBLOCKED")))
    co_return reply;
  co_return fail(ErrorCode::not_found,
                 "the Redis stream {}, or its consumer group {}, no longer exists", source.stream,
                 source.group);
}

Json to_object(const Json& names_and_values) {
  Json object = Json::object();
  for (std::size_t i = 0; i + 1 < names_and_values.size(); i += 2)
    object[plain_text(names_and_values[i])] = names_and_values[i + 1];
  return object;
}

// `position` is ">" for new entries, and "0" for those that this consumer has taken.
Task<Result<Json>> read_group(RedisClient& client, const QueueSource& source, std::size_t count,
                              Milliseconds wait, std::string position) {
  Command command = {"XREADGROUP",
                     "GROUP",
                     source.group,
                     source.consumer,
                     "COUNT",
                     std::to_string(count),
                     "BLOCK",
                     std::to_string(std::max<std::int64_t>(wait.count(), 1)),
                     "STREAMS",
                     source.stream,
                     std::move(position)};
  const Json streams = CO_TRY(co_await run_in_group(client, source, std::move(command)));
  co_return streams.empty() ? Json::array() : streams.at(0).at(1);
}

Task<Result<Json>> take_again(RedisClient& client, const QueueSource& source,
                              FetchRequest request) {
  if (request.is_first)
    co_return co_await read_group(client, source, limits::queue_bulk_max, {}, "0");
  Command command = {"XAUTOCLAIM",
                     source.stream,
                     source.group,
                     source.consumer,
                     std::to_string(source.claim_idle.count()),
                     "0",
                     "COUNT",
                     std::to_string(request.count)};
  co_return CO_TRY(co_await run_in_group(client, source, std::move(command))).at(1);
}

Task<Result<Json>> count_deliveries(RedisClient& client, const QueueSource& source,
                                    std::string id) {
  Command command = {"XPENDING", source.stream, source.group, id, id, "1"};
  const Json pending = CO_TRY(co_await run_in_group(client, source, std::move(command)));
  co_return pending.empty() ? Json(1) : pending.at(0).at(3);
}

}  // namespace

Task<Result<>> prepare(RedisClient& client, QueueSource source) {
  Command command = {
      "XGROUP",  "CREATE", source.stream, source.group, source.starts_at_beginning ? "0" : "$",
      "MKSTREAM"};
  const Result<Json> made = co_await client.run(std::move(command));
  co_return made || made.error().message.starts_with("BUSYGROUP") ? Result<>()
                                                                  : Failure(made.error());
}

Task<Result<std::vector<Delivery>>> fetch(RedisClient& client, QueueSource source,
                                          FetchRequest request) {
  Json entries = CO_TRY(co_await take_again(client, source, request));
  const bool are_new = entries.empty();
  if (are_new)
    entries = CO_TRY(co_await read_group(client, source, request.count, request.wait, ">"));

  std::vector<Delivery> deliveries;
  for (const Json& entry : entries) {
    if (entry.is_null() || entry.at(1).is_null()) continue;  // it has been trimmed away
    const std::string id = plain_text(entry.at(0));
    const Json count = are_new ? Json(1) : CO_TRY(co_await count_deliveries(client, source, id));
    const Timestamp time = to_timestamp(static_cast<std::int64_t>(
        std::min(parse_number(split_once(id, '-').first).value_or(0), 1e14)));
    deliveries.push_back({id,
                          id,
                          to_text(to_object(entry.at(1))),
                          {{"topic", source.stream},
                           {"offset", id},
                           {"timestamp", to_iso(time)},
                           {"deliveryCount", count}}});
  }
  co_return deliveries;
}

Task<Result<>> acknowledge(RedisClient& client, QueueSource source,
                           std::vector<std::string> receipts) {
  Command command = {"XACK", source.stream, source.group};
  command.insert(command.end(), receipts.begin(), receipts.end());
  CO_TRY(co_await client.run(std::move(command)));
  co_return Result<>();
}

Task<Result<std::int64_t>> lag(RedisClient& client, QueueSource source) {
  Command command = {"XINFO", "GROUPS", source.stream};
  const Json groups = CO_TRY(co_await client.run(std::move(command)));
  for (const Json& group : groups) {
    if (const Json facts = to_object(group); text_member(facts, "name") == source.group)
      co_return integer_member(facts, "lag");
  }
  co_return 0;
}

}  // namespace easel::redis_reader
