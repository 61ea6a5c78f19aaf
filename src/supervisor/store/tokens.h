#pragma once

#include "supervisor/store/table.h"

namespace easel {

// Each can do all that the ones before it can.
enum class Role { viewer, creator, admin };

inline constexpr std::array<std::string_view, 3> role_names = {"viewer", "creator", "admin"};

inline std::string_view name_of(Role role) { return role_names.at(std::to_underlying(role)); }

struct Token {
  bool sees(std::string_view project) const { return project_id.empty() || project_id == project; }

  std::string id;
  std::string name;
  Role role = Role::viewer;
  std::string project_id;  // empty for all projects
  bool may_use_host = false;
  Timestamp created_at;
};

class Tokens : public Table {
 public:
  using Table::Table;

  std::vector<Token> all();
  std::optional<Token> find(const std::string& id);
  std::optional<Token> authenticate(std::string_view secret);
  // Gives the token its id, and returns its secret. Only a hash of that is kept.
  std::string issue(Token& token);
  void revoke(const std::string& id);
};

}  // namespace easel
