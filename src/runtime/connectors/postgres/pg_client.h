#pragma once

#include "base/files.h"
#include "base/net/waiting.h"
#include "base/sql/libpq.h"
#include "runtime/connectors/postgres/pg_rows.h"

namespace easel {

// A statement as the server has parsed it.
struct PgPrepared {
  std::string name;  // without one, the server parses it again each time
  std::vector<unsigned> stated_types;
  std::vector<unsigned> types;
  bool gives_rows = false;
};

// One libpq connection on the event loop. It takes one request at a time, and reads the whole
// answer. Destroying it cancels a request that is running.
class PgClient {
 public:
  // What the server said in its last answer, beside rows.
  struct Answer {
    std::string error_state;    // SQLSTATE
    bool is_stale = false;      // a prepared statement's tables have changed, or it was dropped
    bool has_begun = false;     // one of the statements was a BEGIN
    bool has_prepared = false;  // or a PREPARE
    std::vector<unsigned> parameter_types;
    bool gives_rows = false;
  };

  PgClient(EventLoop& loop, PgHandle handle);
  PgClient(const PgClient&) = delete;
  PgClient& operator=(const PgClient&) = delete;
  ~PgClient();

  // Of several statements, the last gives the rows.
  Task<Result<Rows>> execute(const std::string& sql);
  Task<Result<PgPrepared>> prepare(const Statement& statement, std::string name);
  Task<Result<Rows>> execute(const Statement& statement, const PgPrepared& prepared);
  const Answer& last_answer() const { return answer_; }

  // Sends SQL whose answer nobody waits for. settle() must come before the next request.
  void post(const std::string& sql);
  Task<Result<>> settle();
  bool has_posted() const { return has_posted_; }

  // True in the middle of an answer, and for good once the connection has broken.
  bool is_busy() const;
  bool is_in_transaction() const;
  // For an idle connection: false if the server has closed it, or what was posted has failed.
  bool is_alive();

 private:
  pg_conn* pg() const { return handle_.get(); }
  Task<Result<PgResult>> next_result();
  // `sent` is what libpq's function for sending gave.
  Task<Result<Rows>> collect(int sent, std::size_t cursor_columns = 0);
  Error note_error(const pg_result* result);
  void note_completion(pg_result* result);
  Task<Result<>> learn_types(std::set<unsigned> oids);

  EventLoop& loop_;
  PgHandle handle_;
  Descriptor socket_;
  Watch watch_;
  PgTypes types_;
  Answer answer_;
  bool has_posted_ = false;
};

}  // namespace easel
