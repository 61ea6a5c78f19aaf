#include "runtime/connectors/kv/embedded_commands.h"

#include <cmath>
#include <map>

#include "base/text.h"

namespace easel {
namespace {

using Arguments = std::span<const std::string>;
using Entry = KvEntry;
using Expiry = std::optional<std::int64_t>;

constexpr std::int64_t second = 1000;
constexpr std::size_t many = std::numeric_limits<std::size_t>::max();

std::int64_t now() { return to_number(wall_time()); }

Json value_of(const std::optional<Entry>& entry) { return entry ? Json(entry->value) : Json(); }

Result<std::int64_t> whole_number(const std::string& text) {
  const std::optional<std::int64_t> number = parse_integer(text);
  // As in Redis, "007" is not an integer.
  if (!number || std::to_string(*number) != text)
    return fail("ERR value is not an integer or out of range");
  return *number;
}

Result<std::int64_t> moment(const std::string& amount, std::int64_t unit, bool is_absolute) {
  std::int64_t time = TRY(whole_number(amount));
  if (__builtin_mul_overflow(time, unit, &time) ||
      __builtin_add_overflow(time, is_absolute ? 0 : now(), &time)) {
    return fail("ERR invalid expire time");
  }
  return time;
}

Result<Json> get(KvEntries& entries, Arguments arguments) {
  return value_of(entries.load(arguments[0]));
}

Result<Json> get_many(KvEntries& entries, Arguments keys) {
  Json values = Json::array();
  for (const std::string& key : keys) values.push_back(value_of(entries.load(key)));
  return values;
}

Result<Json> set(KvEntries& entries, Arguments arguments) {
  const std::optional<Entry> old = entries.load(arguments[0]);
  Entry entry{arguments[1]};
  bool is_allowed = true;
  bool returns_old = false;
  for (std::size_t i = 2; i < arguments.size(); ++i) {
    const std::string option = to_upper(arguments[i]);
    const bool is_expiry = option == "EX" || option == "PX" || option == "EXAT" || option == "PXAT";
    if (option == "NX" || option == "XX") {
      is_allowed = is_allowed && old.has_value() == (option == "XX");
    } else if (option == "GET") {
      returns_old = true;
    } else if (option == "KEEPTTL") {
      entry.expiry = old ? old->expiry : Expiry();
    } else if (is_expiry && ++i < arguments.size()) {
      if (TRY(whole_number(arguments[i])) <= 0)
        return fail("ERR invalid expire time in 'set' command");
      entry.expiry =
          TRY(moment(arguments[i], option.starts_with('E') ? second : 1, option.ends_with("AT")));
    } else {
      return fail("ERR syntax error");
    }
  }
  if (is_allowed) entries.store(arguments[0], entry);
  if (returns_old) return value_of(old);
  return is_allowed ? Json("OK") : Json();
}

template <std::int64_t Unit>
Result<Json> set_expiring(KvEntries& entries, Arguments arguments) {
  return set(entries,
             Command{arguments[0], arguments[2], Unit == second ? "EX" : "PX", arguments[1]});
}

Result<Json> set_if_absent(KvEntries& entries, Arguments arguments) {
  return TRY(set(entries, Command{arguments[0], arguments[1], "NX"})).is_null() ? 0 : 1;
}

Result<Json> get_and_set(KvEntries& entries, Arguments arguments) {
  return set(entries, Command{arguments[0], arguments[1], "GET"});
}

Result<Json> set_many(KvEntries& entries, Arguments pairs) {
  if (pairs.size() % 2 != 0) return fail("ERR wrong number of arguments for 'mset' command");
  for (std::size_t i = 0; i < pairs.size(); i += 2) entries.store(pairs[i], {pairs[i + 1]});
  return "OK";
}

Result<Json> count_existing(KvEntries& entries, Arguments keys) {
  return std::ranges::count_if(
      keys, [&](const std::string& key) { return entries.load(key).has_value(); });
}

Result<Json> remove(KvEntries& entries, Arguments keys) {
  int removed = 0;
  for (const std::string& key : keys) {
    if (entries.load(key)) ++removed;
    entries.erase(key);
  }
  return removed;
}

Result<Json> get_and_remove(KvEntries& entries, Arguments key) {
  Result<Json> value = get(entries, key);
  TRY(remove(entries, key));
  return value;
}

template <int Sign>
Result<Json> add(KvEntries& entries, Arguments arguments) {
  Entry entry = entries.load(arguments[0]).value_or(Entry{"0"});
  std::int64_t number = TRY(whole_number(entry.value));
  const std::int64_t amount = arguments.size() > 1 ? TRY(whole_number(arguments[1])) : 1;
  if (Sign > 0 ? __builtin_add_overflow(number, amount, &number)
               : __builtin_sub_overflow(number, amount, &number)) {
    return fail("ERR increment or decrement would overflow");
  }
  entry.value = std::to_string(number);
  entries.store(arguments[0], entry);
  return number;
}

Result<Json> add_fraction(KvEntries& entries, Arguments arguments) {
  Entry entry = entries.load(arguments[0]).value_or(Entry{"0"});
  if (!parse_number(entry.value) || !parse_number(arguments[1]))
    return fail("ERR value is not a valid float");
  // The sum is made in long double, as in Redis, so that 0.1 and 0.2 make 0.3.
  const auto sum = static_cast<double>(std::stold(entry.value) + std::stold(arguments[1]));
  if (!std::isfinite(sum)) return fail("ERR increment would produce NaN or Infinity");
  entry.value = fmt::format("{}", sum);
  entries.store(arguments[0], entry);
  return entry.value;
}

Result<Json> append(KvEntries& entries, Arguments arguments) {
  Entry entry = entries.load(arguments[0]).value_or(Entry());
  entry.value += arguments[1];
  entries.store(arguments[0], entry);
  return entry.value.size();
}

Result<Json> length(KvEntries& entries, Arguments arguments) {
  return entries.load(arguments[0]).value_or(Entry()).value.size();
}

template <std::int64_t Unit, bool IsAbsolute>
Result<Json> expire(KvEntries& entries, Arguments arguments) {
  const std::int64_t wanted = TRY(moment(arguments[1], Unit, IsAbsolute));
  std::optional<Entry> entry = entries.load(arguments[0]);
  if (!entry) return 0;
  const std::int64_t present = entry->expiry.value_or(std::numeric_limits<std::int64_t>::max());
  const std::map<std::string, bool> conditions = {{"NX", !entry->expiry},
                                                  {"XX", entry->expiry.has_value()},
                                                  {"GT", wanted > present},
                                                  {"LT", wanted < present}};
  for (const std::string& option : arguments.subspan(2)) {
    const auto condition = conditions.find(to_upper(option));
    if (condition == conditions.end())
      return fail("ERR Unsupported option {}", shorten(option, 20));
    if (!condition->second) return 0;
  }
  entry->expiry = wanted;
  entries.store(arguments[0], *entry);
  return 1;
}

template <std::int64_t Unit>
Result<Json> time_to_live(KvEntries& entries, Arguments arguments) {
  const std::optional<Entry> entry = entries.load(arguments[0]);
  if (!entry) return -2;
  return entry->expiry ? (*entry->expiry - now() + (Unit / 2)) / Unit : -1;
}

Result<Json> persist(KvEntries& entries, Arguments arguments) {
  const std::optional<Entry> entry = entries.load(arguments[0]);
  if (!entry || !entry->expiry) return 0;
  entries.store(arguments[0], {entry->value});
  return 1;
}

Result<Json> matching_keys(KvEntries& entries, Arguments pattern) {
  return entries.matching(pattern[0]);
}

Result<Json> ping(KvEntries& /*entries*/, Arguments /*none*/) { return "PONG"; }

const std::map<std::string, EmbeddedCommand>& commands() {
  using enum EmbeddedCommand::Keys;
  static const std::map<std::string, EmbeddedCommand> table = {
      {"append", {true, 2, 2, append}},
      {"decr", {true, 1, 1, add<-1>}},
      {"decrby", {true, 2, 2, add<-1>}},
      {"del", {true, 1, many, remove, all}},
      {"exists", {false, 1, many, count_existing, all}},
      {"expire", {true, 2, 4, expire<second, false>}},
      {"expireat", {true, 2, 4, expire<second, true>}},
      {"get", {false, 1, 1, get}},
      {"getdel", {true, 1, 1, get_and_remove}},
      {"getset", {true, 2, 2, get_and_set}},
      {"incr", {true, 1, 1, add<1>}},
      {"incrby", {true, 2, 2, add<1>}},
      {"incrbyfloat", {true, 2, 2, add_fraction}},
      {"keys", {false, 1, 1, matching_keys, pattern}},
      {"mget", {false, 1, many, get_many, all}},
      {"mset", {true, 2, many, set_many, every_other}},
      {"persist", {true, 1, 1, persist}},
      {"pexpire", {true, 2, 4, expire<1, false>}},
      {"pexpireat", {true, 2, 4, expire<1, true>}},
      {"ping", {false, 0, 0, ping}},
      {"psetex", {true, 3, 3, set_expiring<1>}},
      {"pttl", {false, 1, 1, time_to_live<1>}},
      {"set", {true, 2, many, set}},
      {"setex", {true, 3, 3, set_expiring<second>}},
      {"setnx", {true, 2, 2, set_if_absent}},
      {"strlen", {false, 1, 1, length}},
      {"ttl", {false, 1, 1, time_to_live<second>}},
      {"unlink", {true, 1, many, remove, all}},
  };
  return table;
}

}  // namespace

Result<const EmbeddedCommand*> find_embedded_command(const Command& command) {
  const std::string name = to_lower(command.at(0));
  const auto found = commands().find(name);
  if (found == commands().end()) {
    std::vector<std::string> names;
    for (const auto& [offered, how] : commands()) names.push_back(offered);
    return fail("the command {} is unsupported on the embedded store. Use Redis, or one of: {}",
                shorten(name, 40), join(names, ", "));
  }
  const std::size_t count = command.size() - 1;
  if (count < found->second.arguments_min || count > found->second.arguments_max)
    return fail("ERR wrong number of arguments for '{}' command", name);
  return &found->second;
}

}  // namespace easel
