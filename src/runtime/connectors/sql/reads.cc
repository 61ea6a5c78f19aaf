#include "runtime/connectors/sql/reads.h"

#include "base/text.h"
#include "runtime/connectors/sql/cursor.h"
#include "runtime/connectors/sql/outputs.h"

namespace easel {
namespace {

class SelectBuilder {
 public:
  SelectBuilder(const Dialect& dialect, const Selection& selection, const TableInfo& info)
      : dialect_(dialect),
        selection_(selection),
        info_(info),
        writer_(dialect, selection.table, info, selection.joins) {}

  Result<> sort_by(const std::vector<SortKey>& keys) {
    for (const auto& [text, is_descending] : keys)
      add_order(TRY(writer_.attribute(without_alias(text))), is_descending);
    return {};
  }

  void sort_by_primary_key() {
    for (const std::string& name : info_.primary_key) add_order(writer_.own_column(name), false);
  }

  // Adds the sort's values to each row, and leaves out the rows up to `after`.
  Result<> use_cursor(const std::string& after, std::string_view signature) {
    has_cursor_ = true;
    if (after.empty()) return {};
    const Json values = TRY(decode_cursor(after, signature));
    if (values.size() != order_.size()) return malformed_cursor();
    // From the last key back: beyond on this key, or level on it and beyond on the rest.
    std::string beyond = "FALSE";
    for (std::size_t i = order_.size(); i-- > 0;)
      beyond = TRY(beyond_on(order_[i], values[i], beyond));
    extra_condition_ = " AND " + beyond;
    return {};
  }

  Result<Statement> select() {
    std::vector<std::string> outputs = TRY(write_outputs(writer_, selection_.columns));
    std::vector<std::string> sorts;
    for (const Order& key : order_) {
      // Null is the largest value, as in PostgreSQL.
      const char* nulls = !key.is_nullable    ? ""
                          : key.is_descending ? " NULLS FIRST"
                                              : " NULLS LAST";
      sorts.push_back(
          fmt::format("{}{}{}", key.expression, key.is_descending ? " DESC" : "", nulls));
      if (has_cursor_)
        outputs.push_back(
            fmt::format("{} AS \"cursor {}\"", dialect_.for_cursor(key.expression), sorts.size()));
    }
    const std::string rows = TRY(source());
    std::string sql = fmt::format("SELECT {} {}{}", join(outputs, ", "), rows, sort_hint(rows));
    if (!sorts.empty()) sql += " ORDER BY " + join(sorts, ", ");
    sql += limit_clause();
    Statement statement = writer_.finish(std::move(sql));
    statement.cursor_columns = has_cursor_ ? order_.size() : 0;
    return statement;
  }

  Result<Statement> count() {
    return writer_.finish("SELECT COUNT(*) AS \"count\" " + TRY(source()));
  }

 private:
  struct Order {
    SqlWriter::Attribute attribute;
    std::string expression;
    bool is_descending;
    bool is_nullable;
  };

  std::string_view without_alias(std::string_view text) const {
    for (const std::string& entry : selection_.columns) {
      if (const auto [source, alias] = split_alias(entry, info_); !alias.empty() && alias == text)
        return source;
    }
    return text;
  }

  void add_order(const SqlWriter::Attribute& attribute, bool is_descending) {
    const bool is_certain = attribute.whole_column() != nullptr && selection_.joins.empty();
    order_.push_back({attribute, writer_.sorted(attribute), is_descending,
                      !is_certain || attribute.known->is_nullable});
  }

  Result<std::string> beyond_on(const Order& key, const Json& value, const std::string& rest) {
    const std::string& subject = key.expression;
    // IS NOT NULL would be false for a composite value with one null field.
    if (value.is_null() && key.is_descending)
      return fmt::format("(NOT ({} IS NULL) OR {})", subject, rest);
    if (value.is_null()) return fmt::format("({} IS NULL AND {})", subject, rest);

    std::optional<Datum> place = dialect_.from_cursor(value);
    if (!place) return malformed_cursor();
    const Column* column = key.attribute.whole_column();
    const std::string mark = writer_.bind_compared(column, std::move(*place));
    const Bounds bounds = key.is_descending ? Bounds{.high = mark} : Bounds{.low = mark};
    const std::string hint =
        column == nullptr ? "" : dialect_.index_hint(*column, key.attribute.column, bounds);
    const char symbol = key.is_descending ? '<' : '>';
    // The first test lets an index find the place.
    const std::string test =
        hint + fmt::format("{0} {1}= {2} AND ({0} {1} {2} OR {3})", subject, symbol, mark, rest);
    return key.is_nullable && !key.is_descending ? fmt::format("({} OR {} IS NULL)", test, subject)
                                                 : fmt::format("({})", test);
  }

  // The hint reads the source a second time, and a raw condition might then give other rows.
  std::string sort_hint(const std::string& source) {
    if (order_.empty() || !selection_.limit || writer_.has_raw_condition()) return "";
    const Order& key = order_.front();
    const Column* column = key.attribute.whole_column();
    if (column == nullptr) return "";
    // Rounded up, so that most pages share a prepared statement.
    const auto count = static_cast<std::uint64_t>(*selection_.limit + selection_.offset);
    const FirstRows first{source, std::to_string(std::bit_ceil(count)), key.is_descending};
    const std::string hint = dialect_.sort_hint(*column, key.attribute.column, first);
    return hint.empty() ? hint : fmt::format(" AND {}TRUE", hint);
  }

  Result<std::string> source() {
    const std::string tables = TRY(writer_.from());
    return fmt::format("FROM {} WHERE {}{}", tables, TRY(writer_.condition(selection_.filters)),
                       extra_condition_);
  }

  std::string limit_clause() {
    const std::int64_t limit =
        selection_.limit.value_or(std::numeric_limits<std::int64_t>::max() / 2);
    // PostgreSQL plans afresh each time for a limit that it cannot see, so the usual ones are spelt
    // out.
    const bool is_usual = limit == 1 || limit == 2;
    std::string sql =
        " LIMIT " + (is_usual ? std::to_string(limit) : writer_.bind(Datum::of_integer(limit)));
    return selection_.offset == 0
               ? sql
               : sql + " OFFSET " + writer_.bind(Datum::of_integer(selection_.offset));
  }

  const Dialect& dialect_;
  const Selection& selection_;
  const TableInfo& info_;
  SqlWriter writer_;
  std::vector<Order> order_;
  bool has_cursor_ = false;
  std::string extra_condition_;
};

// Gives the main table's description, and leaves each joined table's in its join.
Task<Result<std::shared_ptr<const TableInfo>>> describe_tables(SqlSession& session,
                                                               Selection& selection) {
  for (Join& join : selection.joins) join.info = CO_TRY(co_await session.table(join.table));
  co_return co_await session.table(selection.table);
}

Task<Result<Rows>> select_sorted(SqlSession& session, Selection selection,
                                 bool ends_with_primary_key) {
  const auto info = CO_TRY(co_await describe_tables(session, selection));
  SelectBuilder builder(session.dialect(), selection, *info);
  CO_TRY(builder.sort_by(selection.sort));
  if (ends_with_primary_key) builder.sort_by_primary_key();
  Statement statement = CO_TRY(builder.select());
  co_return co_await session.run(std::move(statement));
}

}  // namespace

Task<Result<Rows>> select_rows(SqlSession& session, Selection selection) {
  return select_sorted(session, std::move(selection), false);
}

Task<Result<Rows>> select_page(SqlSession& session, Selection selection) {
  return select_sorted(session, std::move(selection), true);
}

Task<Result<std::int64_t>> count_rows(SqlSession& session, Selection selection) {
  const auto info = CO_TRY(co_await describe_tables(session, selection));
  Statement statement = CO_TRY(SelectBuilder(session.dialect(), selection, *info).count());
  co_return CO_TRY(co_await session.run(std::move(statement)))
      .parse()
      .at(0)
      .at("count")
      .get<std::int64_t>();
}

Task<Result<CursorPage>> select_after(SqlSession& session, Selection selection,
                                      std::vector<std::string> keys, std::string after) {
  const auto info = CO_TRY(co_await describe_tables(session, selection));
  if (keys.empty() && info->primary_key.empty() && !info->columns.empty()) {
    co_return fail("{} has no primary key, so cursor paging needs keys", selection.table);
  }
  for (const std::string& key : keys) selection.sort.push_back({key});
  const std::string signature = cursor_signature(selection.table, selection.sort);
  const std::optional<std::int64_t> size = selection.limit;
  if (size) ++*selection.limit;  // the extra row tells whether a page follows

  SelectBuilder builder(session.dialect(), selection, *info);
  CO_TRY(builder.sort_by(selection.sort));
  if (keys.empty()) builder.sort_by_primary_key();
  CO_TRY(builder.use_cursor(after, signature));
  Statement statement = CO_TRY(builder.select());
  Result<Rows> rows = co_await session.run(std::move(statement));
  if (!rows && rows.error().code == ErrorCode::invalid && !after.empty()) {
    // The database has refused a value. If the same query works without the cursor, the cursor was
    // forged.
    selection.limit = 1;
    if (co_await select_rows(session, selection)) co_return malformed_cursor();
  }
  CursorPage page{CO_TRY(std::move(rows))};
  if (size && std::ssize(page.rows.objects) > *size) {
    page.rows.objects.pop_back();
    page.next_cursor = encode_cursor(page.rows.cursors.at(*size - 1), signature);
  }
  co_return page;
}

}  // namespace easel
