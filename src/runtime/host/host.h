#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "base/net/helper_thread.h"
#include "base/net/http_client.h"
#include "runtime/host/note_index.h"
#include "runtime/host/program.h"
#include "runtime/host/user_files.h"

namespace easel {

// What one worker's blocks can do on this machine and on the open web. Nothing here blocks the
// event loop, and nothing is started before its first use.
class Host {
 public:
  Host(EventLoop& loop, HostSettings settings);

  const HostSettings& settings() const { return *settings_; }

  // Waits for a free slot if many programs are running.
  Task<Result<ProgramEnd>> run(Program program);

  Task<Result<std::string>> read(std::string pattern, std::vector<std::string> encodings);
  Task<Result<std::string>> write(std::string path, std::string content, WriteMode mode);
  Task<Result<std::vector<NoteHit>>> search_notes(std::string query, std::int64_t count);

  // It reaches only public addresses, and those that `fetch.allow` names.
  HttpClient& web() { return web_; }

 private:
  EventLoop& loop_;
  std::shared_ptr<const HostSettings> settings_;
  Semaphore programs_;
  HelperThread file_thread_;
  HelperThread index_thread_;
  std::shared_ptr<NoteIndex> index_;
  HttpClient web_;
};

}  // namespace easel
