#include "runtime/blocks/redis_command.h"

#include <set>
#include <string>

#include "base/charset.h"
#include "base/crypto.h"
#include "base/text.h"
#include "runtime/blocks/connection.h"
#include "runtime/engine/run.h"

namespace easel {
namespace {

// False for a command that it does not know.
bool only_reads(const Command& command) {
  static const std::set<std::string> names = {
      "dbsize", "exists",        "get",   "getrange",  "hexists", "hget",      "hgetall",  "hkeys",
      "hlen",   "hmget",         "hscan", "hvals",     "keys",    "lindex",    "llen",     "lrange",
      "mget",   "ping",          "pttl",  "scan",      "scard",   "sismember", "smembers", "sscan",
      "strlen", "ttl",           "type",  "xlen",      "xrange",  "xrevrange", "zcard",    "zcount",
      "zrange", "zrangebyscore", "zrank", "zrevrange", "zscan",   "zscore"};
  return names.contains(to_lower(command.front()));
}

bool holds_bytes(const Json& reply) {
  if (reply.is_array()) return std::ranges::any_of(reply, holds_bytes);
  return reply.is_string() && !is_utf8(reply.get_ref<const std::string&>());
}

}  // namespace

Result<Value> reply_value(Realm& realm, const Json& reply) {
  if (!holds_bytes(reply)) return Value::of(reply);
  if (reply.is_string()) return realm.with_buffers(Value::bytes(reply.get<std::string>()));
  std::vector<Value> items;
  for (const Json& item : reply) items.push_back(TRY(reply_value(realm, item)));
  return realm.make_array(items);
}

Result<Command> to_command(Realm& realm, const std::vector<Value>& words) {
  Command command;
  for (const Value& word : words) command.push_back(TRY(to_datum(realm, word)).text);
  if (command.empty()) return fail("a command needs a name");
  return command;
}

CallRequest describe(const std::string& connection, const Command& command) {
  CallRequest call{only_reads(command) ? CallKind::read : CallKind::write, connection + ":"};
  for (const std::string& word : command)
    call.request.append(" ").append(is_utf8(word) ? to_text(word) : "0x" + to_hex(word));
  return call;
}

}  // namespace easel
