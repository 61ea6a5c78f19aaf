#pragma once

#include "model/routes/recording.h"
#include "runtime/engine/run.h"

namespace easel {

// Collects the recording of one request: a span for each step, with its input and output. It
// belongs to that request's run. Secrets are masked before anything is kept.
class Recorder : public Observer {
 public:
  // `inner` is another observer of the same run, or null.
  explicit Recorder(std::shared_ptr<Observer> inner) : inner_(std::move(inner)) {}

  // Call it before any block can change the body.
  void note_request(Run& run);
  Task<Result<Next>> around(const Step& step) override;
  void on_log(log::Level level, const std::string& text) override;
  void on_run_started(const Step& step, const std::string& run_id) override;

  RecordedRequest finish(Run& run, const HttpResponse& response, const std::optional<Error>& error);

 private:
  // A value as a recording holds it: its JSON text, or the start of that.
  struct Excerpt {
    int place = -1;  // in `values_`; none for undefined, and for one that there was no room for
    bool is_cut = false;
  };

  struct Span {
    StepNumber parent = 0;
    const Node* node = nullptr;
    std::string path;
    std::string canvas_id;  // inside a custom block
    Instant start;
    std::optional<Instant> end;
    std::optional<Handle> handle;
    std::string error;
    Excerpt input;
    Excerpt output;
    bool is_mocked = false;
  };

  Task<Result<Next>> perform(const Step& step);
  Task<Result<Next>> record(const Step& step);
  Excerpt keep_input(const Step& step);
  Excerpt keep(Run& run, const Value& value);
  Excerpt keep_json(Run& run, std::string_view json);
  Excerpt keep_reply(Run& run, const HttpResponse& response);
  void write_span(std::string& json, const Span& span, Instant run_end) const;

  std::shared_ptr<Observer> inner_;
  Timestamp started_at_ = wall_time();
  Instant start_ = Clock::now();
  std::string request_;  // the first members of the content
  std::vector<std::string> values_;
  std::vector<Span> spans_;
  // Of the step that has just ended, until another starts.
  std::optional<std::pair<Value, Excerpt>> last_output_;
  Json child_runs_ = Json::array();
  std::size_t kept_bytes_ = 0;
  bool is_truncated_ = false;
};

}  // namespace easel
