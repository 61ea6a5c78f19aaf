#include "runtime/script/prelude.h"

namespace easel {

Result<Value> load_bundle(Context& context, std::string_view name) {
  const auto bundles = prelude_assets();
  const auto bundle = std::ranges::find(bundles, name, &Asset::name);
  if (bundle == bundles.end()) return fail("There is no bundle \"{}\"", name);
  return context.evaluate(std::string(bundle->text), fmt::format("easel:{}", name));
}

}  // namespace easel
