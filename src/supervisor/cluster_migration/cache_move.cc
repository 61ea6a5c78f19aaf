#include "supervisor/cluster_migration/cache_move.h"

namespace easel {

Task<Result<std::size_t>> move_cache(Database& from, KeyValueStore& to) {
  const std::vector<Row> keys = from.query(
      "SELECT key FROM entries WHERE expires_at IS NULL OR expires_at > ?", {wall_time()});
  for (const Row& key : keys) {
    const Row entry =
        from.query("SELECT value, expires_at FROM entries WHERE key = ?", {key.text("key")}).at(0);
    Command set = {"SET", key.text("key"), entry.text("value")};
    if (const std::int64_t expiry = entry.integer("expires_at"); expiry != 0)
      set.insert(set.end(), {"PXAT", std::to_string(expiry)});
    CO_TRY(co_await to.run(std::move(set)));
  }
  co_return keys.size();
}

}  // namespace easel
