#include "runtime/connectors/redis/redis_reader.h"

#include <algorithm>

#include "base/limits.h"
#include "base/text.h"

namespace easel::redis_reader {
namespace {

Task<Result<Json>> run_in_group(RedisClient& client, const QueueSource& source, Command command) {
  Result<Json> reply = co_await client.run(std::move(command));
  if (reply || !(reply.error().message.starts_with("NOGROUP") ||
                 reply.error().message.contains("no longer exists")))
    co_return reply;
  co_return fail(ErrorCode::not_found,
                 "the Redis stream {}, or its consumer group {}, no longer exists", source.stream,
                 source.group);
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
  // XAUTOCLAIM would look at only the first few entries that are pending.
  const std::string idle = std::to_string(source.claim_idle.count());
  Command find = {"XPENDING", source.stream, source.group, "IDLE",
                  idle,       "-",           "+",          std::to_string(request.count)};
  const Json abandoned = CO_TRY(co_await run_in_group(client, source, std::move(find)));
  if (abandoned.empty()) co_return Json::array();
  Command claim = {"XCLAIM", source.stream, source.group, source.consumer, idle};
  for (const Json& entry : abandoned) claim.push_back(plain_text(entry.at(0)));
  co_return co_await run_in_group(client, source, std::move(claim));
}

std::vector<NamedText> fields_of(const Json& names_and_values) {
  std::vector<NamedText> fields;
  for (std::size_t i = 0; i + 1 < names_and_values.size(); i += 2)
    fields.emplace_back(names_and_values[i].get<std::string>(),
                        names_and_values[i + 1].get<std::string>());
  return fields;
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
  std::vector<std::string> trimmed_away;
  for (const Json& entry : entries) {
    if (entry.is_null()) continue;
    const std::string id = plain_text(entry.at(0));
    if (entry.at(1).is_null()) {
      trimmed_away.push_back(id);
      continue;
    }
    const Json count = are_new ? Json(1) : CO_TRY(co_await count_deliveries(client, source, id));
    const Timestamp time = to_timestamp(static_cast<std::int64_t>(
        std::min(parse_number(split_once(id, '-').first).value_or(0), 1e14)));
    deliveries.push_back({id,
                          id,
                          std::nullopt,
                          fields_of(entry.at(1)),
                          {{"topic", source.stream},
                           {"offset", id},
                           {"timestamp", to_iso(time)},
                           {"deliveryCount", count}}});
  }
  if (!trimmed_away.empty()) CO_TRY(co_await acknowledge(client, source, trimmed_away));
  co_return deliveries;
}

Task<Result<>> acknowledge(RedisClient& client, QueueSource source,
                           std::vector<std::string> receipts) {
  Command command = {"XACK", source.stream, source.group};
  command.insert(command.end(), receipts.begin(), receipts.end());
  CO_TRY(co_await client.run(std::move(command)));
  co_return Result<>();
}

Task<Result<Lag>> lag(RedisClient& client, QueueSource source) {
  std::vector<Command> commands = {{"XINFO", "GROUPS", source.stream}, {"XLEN", source.stream}};
  const std::vector<Result<Json>> replies = CO_TRY(co_await client.run_all(std::move(commands)));
  const Json groups = CO_TRY(replies[0]);
  for (const Json& group : groups) {
    const Json facts = pairs_to_object(group);
    // Redis reports no lag after an XDEL. It also goes on counting unread entries that were
    // trimmed, so the stream's length caps the lag.
    if (text_member(facts, "name") == source.group && member(facts, "lag").is_number())
      co_return std::min(integer_member(facts, "lag"), CO_TRY(replies[1]).get<std::int64_t>());
  }
  co_return std::nullopt;
}

}  // namespace easel::redis_reader
