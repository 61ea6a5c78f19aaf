#include "supervisor/store/fault.h"

namespace easel {

Result<> catch_faults(const std::function<Result<>()>& job) {
  try {
    return job();
  } catch (const StoreOutage& outage) {
    return fail(ErrorCode::unavailable, "{}", outage.what());
  } catch (const std::exception& error) {
    return fail("{}", error.what());
  }
}

}  // namespace easel
