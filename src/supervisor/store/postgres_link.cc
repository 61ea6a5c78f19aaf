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

// PostgreSQL's text cannot hold NUL, so that and this character itself are written as two.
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

std::string first_line(const char* message) {
  return std::string(trim(split_once(message, '\n').first));
}

[[noreturn]] void throw_outage(std::string_view cause) {
  throw StoreOutage(fmt::format("The store is out of reach: {}", cause));
}

[[noreturn]] void throw_fault(const PGresult* answer) {
  const char* code = PQresultErrorField(answer, PG_DIAG_SQLSTATE);
  const char* primary = PQresultErrorField(answer, PG_DIAG_MESSAGE_PRIMARY);
  const std::string message =
      first_line(primary != nullptr ? primary : PQresultErrorMessage(answer));
  // A broken connection, want of resources, a shutdown, a standby, and two of the timeouts.
  constexpr std::array passing = {"08", "53", "57", "25006", "25P03", "55P03"};
  const auto is_it = [&](const char* start) { return std::string_view(code).starts_with(start); };
  if (code == nullptr || std::ranges::any_of(passing, is_it)) throw_outage(message);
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

Result<std::map<std::string, std::string>> parse_url(const std::string& url) {
  const std::unique_ptr<PQconninfoOption, decltype(&PQconninfoFree)> parsed(
      PQconninfoParse(url.c_str(), nullptr), PQconninfoFree);
  // libpq's own message would quote the password.
  if (!parsed) return invalid("is not a URL such as postgresql://user:password@host:5432/database");
  std::map<std::string, std::string> options;
  for (const PQconninfoOption* option = parsed.get(); option->keyword != nullptr; ++option) {
    if (option->val != nullptr) options[option->keyword] = option->val;
  }
  return options;
}

}  // namespace

Result<std::unique_ptr<PostgresLink>> PostgresLink::open(const std::string& url) {
  TRY(parse_url(url));
  const std::string timeout = std::to_string(limits::connect_wait_max.count());
  // The URL goes before what stands before it.
  const std::array<const char*, 5> keywords = {"connect_timeout", "application_name", "dbname",
                                               "client_encoding"};
  const std::array<const char*, 5> values = {timeout.c_str(), "easel store", url.c_str(), "UTF8"};
  PGconn* connection = PQconnectdbParams(keywords.data(), values.data(), 1);
  auto link = std::make_unique<PostgresLink>(connection);
  if (PQstatus(connection) != CONNECTION_OK)
    return fail("{}", first_line(PQerrorMessage(connection)));
  if (PQserverVersion(connection) < server_version_min)
    return fail("Easel needs PostgreSQL 14 or later");
  PQsetNoticeReceiver(connection, [](void*, const PGresult*) {}, nullptr);
  PQsetnonblocking(connection, 1);
  PQenterPipelineMode(connection);
  return link;
}

PostgresLink::PostgresLink(pg_conn* connection) : connection_(connection, PQfinish) {}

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

// A pipeline takes one statement at a time.
void PostgresLink::run_script(const std::string& sql) {
  if (unanswered_ > 0) synchronise();
  check(PQexitPipelineMode(connection_.get()));
  check(PQsendQuery(connection_.get(), sql.c_str()));
  const Answer answer = collect(false);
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

PostgresLink::Answer PostgresLink::synchronise() {
  check(PQpipelineSync(connection_.get()));
  unanswered_ = 0;
  Answer answer = collect(true);
  if (PQresultStatus(answer.get()) == PGRES_FATAL_ERROR) throw_fault(answer.get());
  return answer;
}

// Reads to the end, and gives the first error or else the last answer.
PostgresLink::Answer PostgresLink::collect(bool is_pipelined) {
  const Instant deadline = Clock::now() + limits::store_wait_max;
  Answer kept(nullptr, PQclear);
  const auto has_failed = [&] { return kept && PQresultStatus(kept.get()) == PGRES_FATAL_ERROR; };
  while (true) {
    Answer answer = next_answer(deadline);
    const bool is_last =
        is_pipelined ? PQresultStatus(answer.get()) == PGRES_PIPELINE_SYNC : answer == nullptr;
    if (is_last) return kept;
    if (answer && !has_failed()) kept = std::move(answer);
    if (PQstatus(connection_.get()) != CONNECTION_OK) check(0);
  }
}

PostgresLink::Answer PostgresLink::next_answer(Instant deadline) {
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
  return {PQgetResult(connection), PQclear};
}

void PostgresLink::check(int outcome) const {
  if (outcome == 0) throw_outage(first_line(PQerrorMessage(connection_.get())));
}

Result<std::string> with_login(const std::string& url, const PostgresLogin& login) {
  std::map<std::string, std::string> options = TRY(parse_url(url));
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
