#pragma once

// The embedded queue's consumer groups. Each function runs on the queue's thread.

#include <cstdint>
#include <string>
#include <vector>

#include "model/integrations/queue_source.h"
#include "runtime/connectors/sqlite/sqlite_thread.h"

namespace easel::embedded_reader {

extern const char* const tables;

Result<Json> prepare(const SqliteThread::Access& sql, const QueueSource& source);
enum class Availability { has_messages, has_pending, idle };
Availability availability(const SqliteThread::Access& sql, const QueueSource& source,
                          const FetchRequest& request);
// Rows for to_delivery().
Result<Json> take(const SqliteThread::Access& sql, const QueueSource& source,
                  const FetchRequest& request);
Delivery to_delivery(const QueueSource& source, const Json& row);
Result<Json> acknowledge(const SqliteThread::Access& sql, const QueueSource& source,
                         const std::vector<std::string>& receipts);
std::int64_t lag(const SqliteThread::Access& sql, const QueueSource& source);

}  // namespace easel::embedded_reader
