#pragma once

#include "worker/routes/route.h"

namespace easel {

struct RouteMatch {
  std::shared_ptr<const Route> route;
  std::vector<NamedText> params;
};

// Finds the route for a request. A literal segment goes before a parameter, and that before *rest.
class Router {
 public:
  void add(std::shared_ptr<const Route> route);

  // HEAD finds the GET route.
  std::optional<RouteMatch> find(std::string_view method, std::string_view path) const;
  // Each route that would take the path, one for each method.
  std::vector<std::shared_ptr<const Route>> find_all(std::string_view path) const;

 private:
  using Routes = std::vector<std::shared_ptr<const Route>>;
  struct Branch {
    std::map<std::string, std::unique_ptr<Branch>, std::less<>> literals;
    std::unique_ptr<Branch> param;
    Routes ending_here;
    Routes taking_the_rest;
  };

  static std::shared_ptr<const Route> search(const Branch& branch, std::string_view method,
                                             std::span<const std::string> segments);

  Branch root_;
};

}  // namespace easel
