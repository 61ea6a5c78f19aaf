#pragma once

#include <optional>
#include <vector>

#include "base/net/http_client.h"

namespace easel {

// Answers the requests of one test case from a suite's `httpMocks`. Mocks of the same method and
// URL answer in turn, and the last one goes on answering.
class WebMocks {
 public:
  explicit WebMocks(const Json& mocks) : mocks_(mocks.begin(), mocks.end()) {}

  // Nothing if no mock fits.
  std::optional<Result<OutboundReply>> operator()(const OutboundRequest& request);

 private:
  std::vector<Json> mocks_;
};

}  // namespace easel
