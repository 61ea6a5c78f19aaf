#pragma once

#include <random>

#include "worker/simulation_test.h"

namespace easel {

// Canvases whose counts do not depend on how their branches interleave, but do on each script's
// running exactly once, and on two names for one object staying so. Each write carries a number
// that the branches share, the time and a random number, and the run outputs all that it has sent.
class RandomCanvases {
 public:
  // With faults there are no `retry` blocks, which would repeat writes on purpose.
  RandomCanvases(unsigned seed, bool has_faults) : random_(seed), has_faults_(has_faults) {}

  Canvas custom_block() {
    canvas_ = Canvas::starter(Kind::custom_block);
    link({"entrypoint_1"}, add_leaf(false));
    return canvas_;
  }

  Canvas workflow() {
    canvas_ = Canvas::starter(Kind::workflow);
    const Outlet start = follow({"entrypoint_1"}, "jsrunner", {{"value", setup}});
    follow(add_container(add_chain(start, 0, true), 1, true), "jsrunner", {{"value", summary}});
    return canvas_;
  }

  Canvas flow() {
    canvas_ = Canvas::starter(Kind::flow);
    std::vector<Outlet> outlets;
    const std::string first = canvas_.add("jsrunner", {{"value", setup}}).key;
    const std::string last = canvas_.add("jsrunner", {{"value", summary}}).key;
    link({first}, last);
    for (int count = 4 + pick(6); count > 0; --count) {
      const std::string key =
          pick(5) == 0
              ? canvas_.add("if", {{"conditions", condition(pick(2) == 0 ? "true" : "false")}}).key
              : add_leaf(true);
      for (const Outlet& before : outlets) {
        if (pick(3) == 0) canvas_.edges.push_back({before.key, before.handle, key});
      }
      if (canvas_.edges.empty() || canvas_.edges.back().to != key) link({first}, key);
      canvas_.find(key)->position.y = pick(3);
      outlets.push_back({key, canvas_.find(key)->type == "if" ? Handle::success : Handle::source});
      link(outlets.back(), last);
      if (outlets.back().handle == Handle::success) link({key, Handle::failure}, last);
    }
    return canvas_;
  }

 private:
  struct Outlet {
    std::string key;
    Handle handle = Handle::source;
  };

  static constexpr const char* setup =
      "counts = {}; list = []; sent = []; tally = new (class { #n = 0; next() { return ++this.#n } "
      "})()";
  static constexpr const char* summary =
      "return {counts: [Object.entries(counts).sort(), list.map(String).sort()], sent}";
  static constexpr const char* body =
      "js: sent.push([tally.next(), Date.now(), Math.random(), crypto.randomUUID()].join()); "
      "return sent.at(-1)";

  int pick(int choices) { return static_cast<int>(random_() % choices); }

  static Json condition(const std::string& code) {
    return Json::array({{{"operator", "js"}, {"js", "return " + code}}});
  }

  // An expression that counts its own executions.
  std::string counter() {
    return fmt::format("(counts.c{0} = (counts.c{0} ?? 0) + 1)", ++counters_);
  }

  std::string add_leaf(bool may_call) {
    const auto script = [this](const std::string& code) {
      return canvas_.add("jsrunner", {{"value", code}}).key;
    };
    switch (pick(8)) {
      case 0:
        return script(fmt::format("{}; await new Promise((go) => setTimeout(go, 0)); return {}",
                                  counter(), counter()));
      case 1:
        return script("list.push(2n ** 70n, undefined); return list");
      case 2:
        return script(
            fmt::format("if (Array.isArray(input)) input.push('alias'); return {}", counter()));
      case 3:
        return canvas_.add("gate", Json::object()).key;
      case 4:
        if (may_call) return canvas_.add(Simulation::custom_type, Json::object()).key;
        [[fallthrough]];
      case 5:
        return script("return " + counter());
      default:
        return add_effect();
    }
  }

  std::string add_effect() {
    Json data = {{"body", body}, {"keyed", pick(3) == 0}};
    if (has_faults_ && pick(2) == 0) data["fault"] = pick(2) == 0 ? "lost" : "refused";
    return canvas_.add("effect", std::move(data)).key;
  }

  Outlet link(const Outlet& from, const std::string& key) {
    canvas_.edges.push_back({from.key, from.handle, key});
    return {key};
  }

  Outlet follow(const Outlet& from, const char* type, Json data) {
    return link(from, canvas_.add(type, std::move(data)).key);
  }

  Outlet add_chain(Outlet end, int depth, bool may_call) {
    for (int count = 1 + pick(2); count > 0; --count)
      end = depth > 0 && pick(2) == 0 ? add_container(end, depth - 1, may_call)
                                      : link(end, add_leaf(may_call));
    return end;
  }

  Outlet add_container(const Outlet& from, int depth, bool may_call) {
    const auto wrap = [&](const char* type, Json data) {
      Outlet block = follow(from, type, std::move(data));
      add_chain({block.key, Handle::executor}, depth, may_call);
      return block;
    };
    switch (pick(has_faults_ ? 5 : 6)) {
      case 0:
        return wrap("forloop", {{"start", 0}, {"end", fmt::format("js: {}; return 2", counter())}});
      case 1:
        return wrap("foreachloop", {{"values", Json::array({"a", "b"})}});
      case 2:
        return wrap("while", {{"conditions", condition(counter() + " % 3 !== 0")}});
      case 3:
        return wrap("foreachloop", {{"values", Json::array({1, 2, 3})}, {"concurrency", 2}});
      case 5: {
        const std::string key =
            follow(from, "retry", {{"retryType", "none"}, {"maxRetries", 10}}).key;
        follow(add_chain({key, Handle::executor}, depth, may_call), "jsrunner",
               {{"value", fmt::format("if ({} % 2 === 1) throw new Error('odd')", counter())}});
        return {key, Handle::success};
      }
      default: {
        Outlet block = follow(from, "orchestrator", Json::object());
        for (int branches = 2 + pick(2); branches > 0; --branches)
          add_chain({block.key, Handle::orchestrate}, depth, may_call);
        return block;
      }
    }
  }

  std::mt19937 random_;
  bool has_faults_;
  Canvas canvas_;
  int counters_ = 0;
};

}  // namespace easel
