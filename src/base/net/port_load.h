#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

#include "base/clock.h"
#include "base/net/http_message.h"
#include "base/net/stream.h"

namespace easel {

// Why a port that has too much to do turned a request away.
enum class Overload { memory, queue };
inline constexpr std::array<std::string_view, 2> overload_names = {"memory", "queue"};

// The load on one process's port. Its HttpServer owns it, and its connections share it.
class PortLoad {
 public:
  explicit PortLoad(std::size_t held_bytes_max) : held_bytes_max_(held_bytes_max) {}

  // What one connection holds of a request or a reply.
  class Share {
   public:
    explicit Share(PortLoad& load) : load_(load) {}
    Share(const Share&) = delete;
    Share& operator=(const Share&) = delete;
    ~Share() { set(0); }

    std::size_t bytes() const { return bytes_; }
    void set(std::size_t bytes) { load_.held_bytes_ += bytes - std::exchange(bytes_, bytes); }

   private:
    PortLoad& load_;
    std::size_t bytes_ = 0;
  };

  // As memory fills, slow replies go to disk first, then stalled callers are cut off, then what is
  // large is refused, and last everything.
  bool should_spill() const { return held_bytes_ > held_bytes_max_ / 2; }
  bool holds_too_much() const { return held_bytes_ > held_bytes_max_; }
  bool is_full() const { return held_bytes_ > held_bytes_max_ * 2; }
  bool is_short_of_memory() const { return held_bytes_ > held_bytes_max_ / 4 * 3; }
  // False, with nothing reserved, if the spilled replies would pass their limit.
  bool reserve_disk(std::size_t bytes);
  void release_disk(std::size_t bytes) { spilled_bytes_ -= bytes; }

  // For a request that has just been read. One long script makes others late too, so this is true
  // only once requests have been late for a while, with none on time between them.
  bool has_waited_too_long(const Stream& stream);

 private:
  std::size_t held_bytes_max_;
  std::size_t held_bytes_ = 0;
  std::size_t spilled_bytes_ = 0;
  Instant last_check_;
  std::optional<Instant> behind_since_;
};

void set_retry_after(HttpResponse& refusal);
// 503, with Retry-After.
HttpResponse busy_response(std::string_view message);
HttpResponse busy_response(Overload reason);

}  // namespace easel
