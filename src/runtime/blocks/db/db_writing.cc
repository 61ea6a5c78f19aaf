#include "runtime/blocks/db/db_writing.h"

#include <re2/re2.h>

#include "base/text.h"
#include "runtime/engine/run.h"

namespace easel {
namespace {

bool spells_a_counter(const Json& value) {
  static const RE2 word(R"(["'`](inc|dec)\\?["'`])");
  return RE2::PartialMatch(to_text(value), word);
}

void note_columns(const Json& row, WriteData& into) {
  if (row.is_string() && spells_a_counter(row)) into.has_counter_script = true;
  if (!row.is_object()) return;
  for (const auto& [column, value] : row.items()) {
    into.named_columns.insert(column);
    if (spells_a_counter(value)) into.counter_columns.insert(column);
  }
}

// What to add, if the value is `{op: "inc" or "dec", value}`.
Result<std::optional<Datum>> read_counter(const std::string& column, const Datum& value) {
  const Json counter = value.type == Datum::Type::json ? TRY(parse_json(value.text)) : Json();
  const std::string& op = text_member(counter, "op");
  if ((op != "inc" && op != "dec") || counter.size() > 2) return std::nullopt;
  Datum amount = Datum::of(member(counter, "value"));
  if (!amount.is_number())
    return fail("the counter for \"{}\" needs a number as its value, but got {}", column,
                amount.to_json());
  if (op == "dec")
    amount.text = amount.text.starts_with('-') ? amount.text.substr(1) : "-" + amount.text;
  return amount;
}

Result<> refuse_if_undeclared(const Step& step, const std::string& column, const Datum& value) {
  if (!TRY(step.run.exchange().is_undeclared_field(column, value))) return {};
  const Json problem = {
      {"path", column}, {"property", column}, {"errors", {"Is not a field of this request"}}};
  return Failure({.code = ErrorCode::invalid,
                  .message = "Body validation failed",
                  .cause = fmt::format("\"{}\" would be stored, but the bodySchema lacks it",
                                       shorten(column, 80)),
                  .payload = to_text(Json::array({problem}))});
}

bool has_an_entry(const Json& conditions) {
  return std::ranges::any_of(conditions, [](const Json& entry) {
    return !entry.contains("group") || has_an_entry(entry.at("group"));
  });
}

void check_on_conflict(const BlockCheck& checked) {
  const Json& conflict = checked["onConflict"];
  const Json& updated = member(conflict, "update");
  if (text_member(conflict, "action") == "ignore" && !updated.empty())
    return checked.warn_of_no_effect("onConflict.update", "with the action ignore");

  const Json& row = member(checked["data"], "value");
  if (checked.is_on("useParam") || !row.is_object()) return;
  for (const Json& column : updated) {
    if (!row.contains(plain_text(column))) {
      checked.warn_of_no_effect("onConflict.update",
                                fmt::format("on {}, which is not inserted", to_text(column)));
    }
  }
}

// Empty text starts, ends and is in every text, and nothing is in an empty list.
bool fits_every_row(const Filter& filter) {
  const Datum& value = filter.right.value;
  const bool is_empty_text = value.type == Datum::Type::text && value.text.empty();
  if (filter.comparison == "not_in") {
    return (value.type == Datum::Type::text &&
            value.text.find_first_not_of(", ") == std::string::npos) ||
           (value.type == Datum::Type::json && value.text == "[]");
  }
  return is_empty_text && (filter.comparison == "contains" || filter.comparison.ends_with("_with"));
}

bool fits_every_row(const Filters& filters) {
  std::optional<bool> so_far;
  for (const Filter& filter : filters) {
    const bool fits =
        filter.comparison.empty() ? fits_every_row(filter.group) : fits_every_row(filter);
    so_far = filter.is_or ? so_far.value_or(false) || fits : so_far.value_or(true) && fits;
  }
  return so_far.value_or(true);
}

}  // namespace

void read(const Source& source, WriteData& into) {
  source.read_member("value", into.value);
  const Json& value = source.value.at("value");
  for (const Json& row : value.is_array() ? value : Json::array({value})) note_columns(row, into);
}

void read(const Source& source, OnConflict& into) {
  source.read_member("target", into.target);
  source.read_member("update", into.update);
  into.ignores = text_member(source.value, "action") == "ignore";
}

std::vector<BoundField<WriteConfig>> write_fields(std::initializer_list<WriteFields> groups) {
  std::vector<BoundField<WriteConfig>> fields = {
      {&WriteConfig::connection, connection_field("main")},
      {&WriteConfig::table, required("tableName", schema::text().at_least(1).or_js())}};
  for (const WriteFields group : groups) {
    if (group == WriteFields::data) {
      fields.emplace_back(&WriteConfig::data,
                          optional("data", payload_schema(),
                                   "An undefined column is left out. {op: \"inc\" or \"dec\", "
                                   "value} counts atomically."));
      fields.emplace_back(&WriteConfig::uses_input,
                          optional("useParam", schema::boolean(), "Write the input instead."));
    } else if (group == WriteFields::on_conflict) {
      const Schema names = schema::list(schema::text());
      const Schema conflict = schema::object(
          {required("target", Schema(names).at_least(1)),
           required("action", schema::choice({"update", "ignore"})), optional("update", names)});
      fields.emplace_back(
          &WriteConfig::on_conflict,
          optional("onConflict", conflict,
                   "`target` is a unique key. `update` defaults to all other inserted columns."));
    } else {
      fields.emplace_back(&WriteConfig::conditions,
                          optional("conditions", db_conditions_schema(),
                                   "An undefined value throws, unless its entry is optional."));
      fields.emplace_back(
          &WriteConfig::allows_all_rows,
          optional("allRows", schema::boolean(), "Needed to run with no condition."));
    }
  }
  return fields;
}

void check_write(const BlockCheck& checked) {
  const auto& [key, type, data, position] = checked.block;
  if (type != "db_delete" && member(data, "data").is_null() && !flag_member(data, "useParam")) {
    checked.issues.error({key, "data"}, "{}.data: is required, unless useParam is true", key);
  }
  if (!type.starts_with("db_insert") && !has_an_entry(member(data, "conditions")) &&
      !flag_member(data, "allRows")) {
    checked.issues.warn(
        key, "{} has no condition, so it throws. To change every row, set allRows to true.", key);
  }
  if (has_an_entry(checked["conditions"]))
    check_db_conditions(checked, "conditions", checked["conditions"]);
  if (checked.is_on("useParam") && !is_blank(member(checked["data"], "value")))
    checked.warn_of_no_effect("data", "while useParam is on");
  check_on_conflict(checked);
}

Task<Result<Value>> compute_payload(const Step& step, const WriteConfig& config) {
  return config.uses_input ? ready<Result<Value>>(step.input) : step.value(config.data.value);
}

Result<Record> to_record(const Step& step, const WriteConfig& config, const Value& object) {
  Realm& realm = step.realm();
  if (!object.is_object() || realm.is_array(object))
    return fail("a row must be an object, but got {}",
                object.is_object() ? "a list" : object.type_name());
  Record record;
  for (const auto& [column, value] : TRY(realm.entries(object))) {
    if (value.is_undefined()) continue;
    if (record.size() == limits::insert_batch_values_max) {
      return fail("a row has more than {} columns (insert_batch_values_max)",
                  limits::insert_batch_values_max);
    }
    Result<Datum> datum = to_column_value(realm, value);
    if (!datum) return fail("the column \"{}\": {}", column, datum.error().message);
    const bool is_named = step.node.row_fields.contains(column) ||
                          (!config.uses_input && config.data.named_columns.contains(column));
    if (!is_named) TRY(refuse_if_undeclared(step, column, *datum));
    const bool may_count = !config.uses_input && (config.data.has_counter_script ||
                                                  config.data.counter_columns.contains(column));
    const std::optional<Datum> amount =
        may_count ? TRY(read_counter(column, *datum)) : std::nullopt;
    record.push_back({column, amount.value_or(*datum), amount.has_value()});
  }
  return record;
}

Task<Result<Filters>> compute_target(const Step& step, const WriteConfig& config) {
  Filters filters = CO_TRY(co_await compute_filters(step, config.conditions));
  if (fits_every_row(filters) && !config.allows_all_rows) {
    co_return fail("{}, so this would change every row. To allow that, set \"allRows\": true.",
                   filters.empty() ? "no condition is left" : "a condition's value is empty");
  }
  co_return filters;
}

Result<Value> affected(const Step& step, const Rows& rows) {
  return step.realm().make_object(
      {{"count", Value::number(static_cast<double>(rows.objects.size()))},
       {"affected", list_of(rows)}});
}

}  // namespace easel
