#include "supervisor/store/sign_in_links.h"

namespace easel {
namespace {

constexpr std::string_view purpose = "sign-in";

Vault vault_of(std::string_view code) { return Vault(hmac("sha256", code, purpose).value()); }

}  // namespace

std::string SignInLinks::issue(const std::string& token, Timestamp now) {
  const std::string code = to_hex(random_bytes(16));
  Transaction transaction(database_);
  const std::int64_t number =
      database_.number("SELECT COALESCE(MAX(number), 0) + 1 FROM sign_in_links");
  database_.query("DELETE FROM sign_in_links WHERE deadline <= ? OR number <= ?",
                  {now, number - std::int64_t{limits::sign_in_links_max}});
  database_.insert("sign_in_links", {{"number", number},
                                     {"code_hash", sha256_hex(code)},
                                     {"sealed_token", vault_of(code).seal(token, purpose)},
                                     {"deadline", Timestamp(now + limits::sign_in_link_age_max)}});
  transaction.commit();
  return "/#code=" + code;
}

std::optional<std::string> SignInLinks::redeem(std::string_view code, Timestamp now) {
  const std::string hash = sha256_hex(code);

  const std::vector<Row> rows =
      database_.query("DELETE FROM sign_in_links WHERE code_hash = ? RETURNING *", {hash});
  if (rows.empty() || rows.front().time("deadline") <= now) return std::nullopt;
  return vault_of(code).open(rows.front().text("sealed_token"), purpose).value();
}

bool SignInLinks::has(std::string_view code) {
  return !database_.query("SELECT 1 FROM sign_in_links WHERE code_hash = ?", {sha256_hex(code)})
              .empty();
}

}  // namespace easel
