#include "worker/worker.h"

#include <sys/mman.h>
#include <sys/prctl.h>

#include <csignal>

#include "base/net/channel.h"
#include "worker/durable_runs.h"
#include "worker/dev_requests.h"
#include "worker/integration_requests.h"
#include "worker/queue_requests.h"
#include "worker/routes_port.h"
#include "worker/test_requests.h"

namespace easel {
namespace {

// A worker holds nothing that needs saving, so it ends by leaving, and is never destroyed.
[[noreturn]] void leave() { std::_Exit(0); }

class Worker {
 public:
  Worker(EventLoop& loop, Pulse& pulse)
      : loop_(loop),
        pulse_(pulse),
        heartbeat_(loop),
        next_collection_(loop),
        supervisor_(
            loop, Descriptor(worker_descriptor::channel),
            {.on_message = [this](std::string type,
                                  Json body) { return receive(std::move(type), std::move(body)); },
             .on_closed = leave}) {
    beat();
    loop.on_signals({SIGTERM}, [this] { background_.spawn(drain()); });
  }

 private:
  void beat() {
    pulse_.beat();
    heartbeat_.after(limits::heartbeat_interval, [this] { beat(); });
  }

  // JavaScriptCore times its own full collections on a GLib loop, which no worker runs. Without
  // these, what once outlived a collection would stay until the heap had grown by tens of
  // megabytes.
  void schedule_collection() {
    next_collection_.after(limits::garbage_collection_interval, [this] {
      runtime_->collect_garbage();
      schedule_collection();
    });
  }

  Task<Json> receive(std::string type, Json body) {
    if (type == message::request) co_return co_await answer_dev_request(decode_dev_request(body));
    if (type == message::run) co_return co_await runs_->run(std::move(body));
    if (type == message::errand || type == message::suite || type == message::trial ||
        type == message::queue)
      co_return co_await answer_errand(std::move(type), std::move(body));
    if (type == message::start)
      start(decode_worker_settings(body["settings"]),
            decode_publication(std::move(body["publication"])));
    else if (type == message::publish)
      published_->apply(decode_publication(std::move(body)));
    else if (type == message::cancel)
      runs_->cancel(text_member(body, "runId"));
    else if (type == message::wake)
      runs_->wake(text_member(body, "runId"), text_member(body, "approvalId"));
    else if (type == message::drain)
      background_.spawn(drain());
    co_return Json();
  }

  void start(const WorkerSettings& settings, const Publication& publication) {
    log::start(settings.name, settings.log);
    runtime_.emplace(
        loop_, settings.limits, pulse_,
        [this](Run& run, const Error& error) { report_failure(run, error); },
        std::bind_front(&Worker::ask_supervisor, this), settings.machine);
    published_.emplace(*runtime_, settings.environment).apply(publication);
    runs_.emplace(*runtime_, *published_);
    schedule_collection();
    if (!settings.serves_routes_port) return;
    const Result<> opened = port_.emplace(*runtime_, *published_, supervisor_)
                                .open(Descriptor(worker_descriptor::listener), settings.port);
    if (opened) return;
    log::error("{}", opened.error().message);
    std::_Exit(1);
  }

  Task<Json> answer_dev_request(DevRequest request) {
    try {
      co_return encode(co_await serve_dev_request(*runtime_, *published_, std::move(request)));
    } catch (const std::exception& error) {
      log::error("A request failed: {}", error.what());
      co_return encode(DevReply{message_response(500, "Internal server error")});
    }
  }

  Task<Result<Json>> start_errand(std::string_view type, Json body) {
    if (type == message::suite) return try_suite(*runtime_, *published_, std::move(body));
    if (type == message::trial) return try_route(*runtime_, *published_, std::move(body));
    if (type == message::queue) return queues_.run(std::move(body));
    return run_errand(loop_, std::move(body));
  }

  Task<Json> answer_errand(std::string type, Json body) {
    const Mask& mask = runtime_->mask_of(text_member(body, "projectId"));
    Result<Json> result;
    try {
      result = co_await start_errand(type, std::move(body));
    } catch (const std::exception& error) {
      result = fail("{}", error.what());
    }
    co_return encode_answer(result ? std::move(result) : Failure(mask.apply(result.error())));
  }

  Task<Result<Json>> ask_supervisor(std::string type, Json body) {
    co_return decode_answer(CO_TRY(co_await supervisor_.ask(std::move(type), std::move(body))));
  }

  void report_failure(Run& run, const Error& error) {
    // The log has it already. A flood of failures must not fill the memory as well.
    if (supervisor_.queued_bytes() >
        limits::recordings_unsent_bytes_max + limits::log_queue_bytes_max)
      return;
    supervisor_.notify(message::failure,
                       {{"projectId", run.library().project_id},
                        {"kind", name_of(run.plan().kind)},
                        {"id", run.plan().id},
                        {"runId", run.id()},
                        {"requestId", run.exchange().request.headers.get(request_id_header)},
                        {"error", encode(error)},
                        {"kindOfError", error.kind}});
  }

  Task<> drain() {
    if (std::exchange(is_draining_, true)) co_return;
    if (runs_) runs_->wind_down();
    if (port_) co_await port_->drain();
    while ((runtime_ && (runtime_->has_runs() || runs_->has_runs())) ||
           supervisor_.queued_bytes() > 0)
      co_await sleep(loop_, Milliseconds(10));
    leave();
  }

  EventLoop& loop_;
  Pulse& pulse_;
  Timer heartbeat_;
  Timer next_collection_;
  std::optional<Runtime> runtime_;
  std::optional<Published> published_;
  std::optional<Background> runs_;
  QueueErrands queues_{loop_};
  Channel supervisor_;
  std::optional<RoutesPort> port_;
  TaskGroup background_;
  bool is_draining_ = false;
};

}  // namespace

void run_worker() {
  // A worker that is stuck in a script would never notice that its channel has closed.
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  prctl(PR_SET_NAME, "easel-worker");
  // Ctrl-C reaches the whole process group, but the supervisor decides when workers stop.
  std::signal(SIGINT, SIG_IGN);
  std::signal(SIGHUP, SIG_IGN);
  // A program's keeper reports through a pipe, and is never waited for.
  std::signal(SIGCHLD, SIG_IGN);
  void* memory =
      mmap(nullptr, sizeof(Pulse), PROT_READ | PROT_WRITE, MAP_SHARED, worker_descriptor::pulse, 0);
  if (memory == MAP_FAILED) {
    log::error("Workers are started by `easel serve`, not by hand.");
    std::_Exit(1);
  }
  EventLoop loop;
  Worker worker(loop, *static_cast<Pulse*>(memory));
  loop.run();
  leave();
}

}  // namespace easel
