#include <algorithm>
#include <cmath>

#include "runtime/blocks/db/db_reading.h"
#include "runtime/engine/block_type.h"
#include "runtime/engine/conversions.h"

namespace easel {
namespace {

// A cursor's page says whether more rows follow. A plain list cannot, so it has no such default.
constexpr std::int64_t default_page_rows = 1000;

// Nothing for "" and undefined.
Result<std::optional<std::int64_t>> whole_number(const Step& step, const Value& value,
                                                 const char* field) {
  if (value.is_undefined() || is_blank_text(value)) return std::nullopt;
  const std::optional<double> number = number_in(value);
  if (number && *number == std::floor(*number) && std::isfinite(*number))
    return static_cast<std::int64_t>(std::clamp(*number, -0x1p53, 0x1p53));
  return fail("{} must be a whole number, got {}", field, TRY(step.excerpt(value)));
}

// Nothing for no limit.
Task<Result<std::optional<std::int64_t>>> compute_limit(const Step& step,
                                                        const ReadConfig& config) {
  const Value value = CO_TRY(co_await step.value(config.limit));
  if (value.type() == Value::Type::null) co_return std::nullopt;
  const std::int64_t usual = config.paging == "cursor" ? default_page_rows : -1;
  const std::int64_t limit = CO_TRY(whole_number(step, value, "limit")).value_or(usual);
  if (limit == -1) co_return std::nullopt;
  if (limit < 1) co_return fail("limit must be at least 1, or -1 for none, got {}", limit);
  co_return limit;
}

Task<Result<Value>> read_by_offset(const Step& step, const ReadConfig& config, const SqlAccess& db,
                                   Selection selection) {
  const Value offset = CO_TRY(co_await step.value(config.offset));
  if (!offset.is_nullish())
    selection.offset = CO_TRY(whole_number(step, offset, "offset")).value_or(0);
  if (selection.offset < 0) co_return fail("offset must not be negative, got {}", selection.offset);
  std::string request = db.request([&] { return "select " + describe(selection); });
  co_return list_of(CO_TRY(co_await as_block(
      "get all", db.read(std::move(request), select_page(*db.session, std::move(selection))))));
}

Task<Result<Value>> read_by_cursor(const Step& step, const ReadConfig& config, const SqlAccess& db,
                                   Selection selection) {
  std::vector<std::string> keys;
  for (const Expr& expr : config.keys) {
    std::string key = CO_TRY(co_await step.text(expr));
    if (!key.empty()) keys.push_back(std::move(key));
  }
  std::string after = CO_TRY(co_await step.text(config.after));
  std::string request = db.request([&] {
    return fmt::format("select {} with the keys ({}) after {}", describe(selection),
                       join(keys, ", "), after);
  });
  const CursorPage page = CO_TRY(co_await as_block(
      "get all", db.read(std::move(request), select_after(*db.session, std::move(selection),
                                                          std::move(keys), std::move(after)))));
  co_return step.realm().make_object(
      {{"rows", list_of(page.rows)},
       {"nextCursor", page.next_cursor ? Value::text(*page.next_cursor) : Value::null()}});
}

Task<Result<Next>> execute(const Step& step, const ReadConfig& config) {
  const SqlAccess db = CO_TRY(co_await access_for(step, config.connection));
  Selection selection = CO_TRY(co_await compute_selection(step, config));
  selection.limit = CO_TRY(co_await compute_limit(step, config));
  const auto read_page = config.paging == "cursor" ? read_by_cursor : read_by_offset;
  co_return Next::source(CO_TRY(co_await read_page(step, config, db, std::move(selection))));
}

void check(const BlockCheck& checked) {
  check_read(checked);
  if (checked["paging"] == "cursor") {
    checked.warn_if_chosen({"offset"}, "with cursor paging");
  } else {
    checked.warn_if_chosen({"after", "keys"}, "unless paging is cursor");
  }
}

InferredType infer_output(const InferenceInput& given) {
  if (text_member(given.data, "paging") != "cursor") return infer::rows(given);
  InferredType page = InferredType::object_of({"nextCursor"});
  page.add_field("rows", infer::rows(given));
  return page;
}

}  // namespace

BlockType db_getall_block() {
  return define_block<ReadConfig>(
      {.type = "db_getall",
       .name = "DB Get All",
       .summary = "Reads the rows that match.",
       .output = "a list of rows; with cursor paging, {rows, nextCursor}",
       .infer = infer_output,
       .example =
           R"json({"connection": "main", "tableName": "users", "sort": [{"attribute": "name", "direction": "asc"}], "limit": 20,
           "conditions": [{"attribute": "team", "operator": "eq", "value": "js: return getQueryParam('team') || undefined", "optional": true}]})json",
       .details = "The primary key is the last sort.",
       .connection_group = "database",
       .check = check},
      read_fields(
          {columns_field(),
           sort_field(),
           {&ReadConfig::limit,
            optional("limit", schema::integer().at_least(-1).or_numeric_text().or_null().or_js(),
                     "Without it, all rows, or 1000 in a cursor's page. -1 is no limit.")},
           {&ReadConfig::offset,
            optional("offset", schema::integer().at_least(0).or_numeric_text().or_js())
                .defaults_to(0)},
           {&ReadConfig::paging,
            optional("paging", schema::choice({"offset", "cursor"})).defaults_to("offset")},
           {&ReadConfig::after,
            optional("after", schema::text().or_js(), "The last page's nextCursor.")},
           {&ReadConfig::keys, optional("keys", schema::list(schema::text().or_js()),
                                        "They break a cursor's ties. The primary key if empty.")}}),
      execute);
}

}  // namespace easel
