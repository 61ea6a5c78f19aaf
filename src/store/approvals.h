#pragma once

#include "store/table.h"

namespace easel {

// Something that waits for a person's decision.
struct Approval {
  enum class Status { pending, approved, rejected, expired, lapsed };
  static constexpr std::array<std::string_view, 5> status_names = {"pending", "approved",
                                                                   "rejected", "expired", "lapsed"};

  std::string_view status_name() const { return status_names.at(std::to_underlying(status)); }

  std::string id;
  std::string project_id;  // empty for what concerns the whole server
  std::string kind;        // "change": a tool call that production would notice
  Status status = Status::pending;
  std::string message;  // exactly what the person is shown
  Json request;         // what happens on approval; it may hold secrets
  std::string requested_by;
  Timestamp created_at;
  Timestamp deadline;
  std::string decided_by;
  Timestamp decided_at;
  std::string via;
  std::string comment;
};

class Approvals : public SealedTable {
 public:
  using SealedTable::SealedTable;

  void save(const Approval& approval);
  std::optional<Approval> find(const std::string& id);
  std::vector<Approval> pending_changes();
  // The newest first. An empty status or project stands for all.
  std::vector<Approval> page(std::string_view status, const std::string& project_id,
                             PageRequest page);

 private:
  Approval read(const Row& row) const;
};

}  // namespace easel
