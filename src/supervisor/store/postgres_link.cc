#include "supervisor/store/postgres_link.h"

#include <libpq-fe.h>
#include <poll.h>

#include <algorithm>
#include <array>
#include <map>

#include "base/charset.h"
#include "base/limits.h"
#include "base/sockets.h"
#include "base/text.h"

namespace easel {
namespace {

constexpr Oid bigint_type = 20;
constexpr Oid text_type = 25;
constexpr int server_version_min = 14'00'00;  // for idle_session_timeout

// PostgreSQL's text cannot hold NUL. So NUL, and this escape character itself, are each written as
// two characters.
constexpr char escape = '\1';

std::string encode_text(const std::string& text) {
  if (is_plain_ascii(text) && !text.contains(escape)) return text;
  std::string encoded;
  for (const char c : to_utf8(to_utf16(text))) {
    if (c == '\0' || c == escape) {
      encoded += {escape, c == escape ? '1' : '0'};
    } else {
      encoded += c;
    }
  }
  return encoded;
}

std::string decode_text(std::string_view text) {
  if (!text.contains(escape)) return std::string(text);
  std::string decoded;
  for (std::size_t i = 0; i < text.size(); ++i) {
    if (text[i] == escape && i + 1 < text.size()) {
      decoded += text[++i] == '1' ? escape : '\0';
    } else {
      decoded += text[i];
    }
  }
  return decoded;
}

std::string with_numbered_marks(std::string_view sql) {
  std::string numbered;
  int count = 0;
  for (const char c : sql) numbered += c == '?' ? fmt::format("${}", ++count) : std::string(1, c);
  return numbered;
}

[[noreturn]] void throw_outage(std::string_view cause) {
  throw StoreOutage(fmt::format("The store is out of reach: {}", cause));
}

[[noreturn]] void throw_fault(const PGresult* answer) {
  const std::string code = pg_error_field(answer, PG_DIAG_SQLSTATE);
  const std::string message = pg_error_message(answer);
  // The SQLSTATEs of an outage: a broken connection, a lack of resources, a shutdown, a standby,
  // and two of the timeouts.
  constexpr std::array passing = {"08", "53", "57", "25006", "25P03", "55P03"};
  const auto is_it = [&](const char* start) { return code.starts_with(start); };
  if (code.empty() || std::ranges::any_of(passing, is_it)) throw_outage(message);
  throw StoreFault("The store failed: " + message);
}

std::vector<Row> read_rows(const PGresult* answer) {
  const auto columns = std::make_shared<std::vector<std::string>>();
  for (int column = 0; column < PQnfields(answer); ++column)
    columns->emplace_back(PQfname(answer, column));
  std::vector<Row> rows(PQntuples(answer), Row{columns});
  for (int index = 0; index < PQntuples(answer); ++index) {
    for (int column = 0; column < PQnfields(answer); ++column) {
      const std::string_view cell(PQgetvalue(answer, index, column),
                                  PQgetlength(answer, index, column));
      rows[index].values.push_back(PQftype(answer, column) == text_type
                                       ? SqlValue(decode_text(cell))
                                       : SqlValue(parse_integer(cell).value_or(cell == "t")));
    }
  }
  return rows;
}

Result<PgKeywords> parse_url(const std::string& url) {
  if (std::optional<PgKeywords> keywords = parse_pg_url(url)) return std::move(*keywords);
  return invalid("is not a URL such as postgresql://user:password@host:5432/database");
}

}  // namespace

Result<std::unique_ptr<PostgresLink>> PostgresLink::open(const std::string& url) {
  PgKeywords keywords = TRY(parse_url(url));
  keywords.emplace("connect_timeout", std::to_string(limits::connect_wait_max.count()));
  keywords.emplace("application_name", "easel store");
  keywords["client_encoding"] = "UTF8";
  PgHandle connection = TRY(connect_to_pg(keywords));
  if (PQserverVersion(connection.get()) < server_version_min)
    return fail("Easel needs PostgreSQL 14 or later");
  PQsetnonblocking(connection.get(), 1);
  PQenterPipelineMode(connection.get());
  return std::make_unique<PostgresLink>(std::move(connection));
}

bool PostgresLink::send(const std::string& sql, std::span<const SqlValue> values) {
  if (unanswered_ >= limits::store_pipeline_max) synchronise();
  const Statement& statement = prepare(sql, values);
  std::vector<std::string> texts;
  for (const SqlValue& value : values) {
    const auto* text = std::get_if<std::string>(&value.content);
    texts.push_back(text != nullptr ? encode_text(*text)
                                    : std::to_string(std::get<std::int64_t>(value.content)));
  }
  std::vector<const char*> pointers(texts.size());
  std::ranges::transform(texts, pointers.begin(), &std::string::c_str);
  check(PQsendQueryPrepared(connection_.get(), statement.name.c_str(),
                            static_cast<int>(pointers.size()), pointers.data(), nullptr, nullptr,
                            0));
  ++unanswered_;
  return statement.gives_rows;
}

std::vector<Row> PostgresLink::receive() { return read_rows(synchronise().get()); }

// A script cannot go through the pipeline, which takes one statement at a time.
void PostgresLink::run_script(const std::string& sql) {
  if (unanswered_ > 0) synchronise();
  check(PQexitPipelineMode(connection_.get()));
  check(PQsendQuery(connection_.get(), sql.c_str()));
  const PgResult answer = collect(false);
  check(PQenterPipelineMode(connection_.get()));
  if (PQresultStatus(answer.get()) == PGRES_FATAL_ERROR) throw_fault(answer.get());
}

bool PostgresLink::is_alive() const { return is_quiet(PQsocket(connection_.get())); }

const PostgresLink::Statement& PostgresLink::prepare(const std::string& sql,
                                                     std::span<const SqlValue> values) {
  if (const auto known = statements_.find(sql); known != statements_.end()) return known->second;
  std::vector<Oid> types;
  for (const SqlValue& value : values)
    types.push_back(std::holds_alternative<std::string>(value.content) ? text_type : bigint_type);
  const std::string name = fmt::format("easel_{}", statements_.size());
  check(PQsendPrepare(connection_.get(), name.c_str(), with_numbered_marks(sql).c_str(),
                      static_cast<int>(types.size()), types.data()));
  check(PQsendDescribePrepared(connection_.get(), name.c_str()));
  const bool gives_rows = PQnfields(synchronise().get()) > 0;
  return statements_[sql] = {name, gives_rows};
}

PgResult PostgresLink::synchronise() {
  check(PQpipelineSync(connection_.get()));
  unanswered_ = 0;
  PgResult answer = collect(true);
  if (PQresultStatus(answer.get()) == PGRES_FATAL_ERROR) throw_fault(answer.get());
  return answer;
}

// Reads to the end, and gives the first error or else the last answer.
PgResult PostgresLink::collect(bool is_pipelined) {
  const Instant deadline = Clock::now() + limits::store_wait_max;
  PgResult kept;
  const auto has_failed = [&] { return kept && PQresultStatus(kept.get()) == PGRES_FATAL_ERROR; };
  while (true) {
    PgResult answer = next_answer(deadline);
    const bool is_last =
        is_pipelined ? PQresultStatus(answer.get()) == PGRES_PIPELINE_SYNC : answer == nullptr;
    if (is_last) return kept;
    if (answer && !has_failed()) kept = std::move(answer);
    if (PQstatus(connection_.get()) != CONNECTION_OK) check(0);
  }
}

PgResult PostgresLink::next_answer(Instant deadline) {
  PGconn* connection = connection_.get();
  while (PQisBusy(connection) != 0) {
    const int unsent = PQflush(connection);
    check(static_cast<int>(unsent >= 0));
    const auto left = std::chrono::ceil<Milliseconds>(deadline - Clock::now()).count();
    pollfd socket{PQsocket(connection), static_cast<short>(unsent > 0 ? POLLIN | POLLOUT : POLLIN)};
    if (PQisBusy(connection) == 0) break;  // flushing also reads
    if (poll(&socket, 1, static_cast<int>(std::max<std::int64_t>(left, 0))) == 0)
      throw_outage("it gave no answer in time (store_wait_max)");
    check(PQconsumeInput(connection));
  }
  return PgResult(PQgetResult(connection));
}

void PostgresLink::check(int outcome) const {
  if (outcome == 0) throw_outage(pg_failure(connection_.get()).error().message);
}

Result<std::string> with_login(const std::string& url, const PostgresLogin& login) {
  PgKeywords options = TRY(parse_url(url));
  options["dbname"] = options["user"] = login.name;
  options["password"] = login.password;
  std::vector<std::string> pairs;
  pairs.reserve(options.size());
  for (const auto& [keyword, value] : options) {
    pairs.push_back(
        fmt::format("{}='{}'", keyword, replace_all(replace_all(value, "\\", "\\\\"), "'", "\\'")));
  }
  return join(pairs, " ");
}

}  // namespace easel
