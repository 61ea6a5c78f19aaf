#include "supervisor/store/tokens.h"

#include "base/crypto.h"
#include "base/id.h"
#include "base/text.h"

namespace easel {
namespace {

Token read(const Row& row) {
  return {row.text("id"),
          row.text("name"),
          parse_enum<Role>(role_names, row.text("role")).value(),
          row.text("project_id"),
          row.flag("may_use_host"),
          row.time("created_at")};
}

}  // namespace

std::vector<Token> Tokens::all() {
  return database_.all(read, "SELECT * FROM tokens ORDER BY created_at, name");
}

std::optional<Token> Tokens::find(const std::string& id) {
  return database_.first(read, "SELECT * FROM tokens WHERE id = ?", {id});
}

std::optional<Token> Tokens::authenticate(std::string_view secret) {
  return database_.first(read, "SELECT * FROM tokens WHERE hash = ?", {sha256_hex(secret)});
}

std::string Tokens::issue(Token& token) {
  // 256 random bits cannot be guessed, so a quick hash is enough.
  std::string secret = "easel_" + to_hex(random_bytes(32));
  token.id = new_id();
  token.created_at = wall_time();
  database_.insert("tokens", {{"id", token.id},
                              {"name", token.name},
                              {"hash", sha256_hex(secret)},
                              {"role", name_of(token.role)},
                              {"project_id", token.project_id},
                              {"may_use_host", token.may_use_host},
                              {"created_at", token.created_at}});
  return secret;
}

void Tokens::revoke(const std::string& id) {
  database_.query("DELETE FROM tokens WHERE id = ?", {id});
}

}  // namespace easel
