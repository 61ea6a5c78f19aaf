#pragma once

#include "base/temporary_folder_test.h"
#include "supervisor/sessions/session.h"

namespace easel {

// A new store with one project, and what sessions on it share. It needs no process and no port.
struct TestStore {
  TestStore() { project_id = open()->projects.create({.name = "test"}).id; }

  std::unique_ptr<Store> open() const {
    const auto find_key = [](bool /*is_new*/) { return std::string(Vault::key_bytes, 'k'); };
    return Store::open(server.folder.store(), find_key).value();
  }

  TemporaryFolder folder;
  ServerInfo server{.folder = {folder.path}};
  Events events;
  Session::Shared shared{server, events};
  std::string project_id;
};

}  // namespace easel
