#include "engine/flow_text.h"

#include "base/text.h"
#include "engine/run.h"

namespace easel {
namespace {

// Text on the way is taken for JSON, since that is how models and pages give it.
Result<Value> follow(Realm& realm, Value value, const std::vector<std::string>& path) {
  for (const std::string& name : path) {
    if (value.is_text()) value = realm.parse_json(value.as_text()).value_or(Value());
    value = value.is_object() ? TRY(realm.get_own(value, name)) : Value();
  }
  return value;
}

Result<std::string> text_of(Realm& realm, const Value& value) {
  if (value.is_nullish()) return "";
  if (!value.is_object()) return realm.to_text(value);
  const std::string json = TRY(realm.to_json(value));
  return json.starts_with('"') ? plain_text(TRY(parse_json(json))) : json;  // a date
}

}  // namespace

Result<Value> fill_template(const Step& step, const Expr::Text& parts) {
  std::string filled;
  for (const TemplatePart& part : parts) {
    filled += part.text;
    const auto result = step.frame.results->find(part.key);
    if (result == step.frame.results->end()) continue;
    const std::string text =
        TRY(text_of(step.realm(), TRY(follow(step.realm(), result->second, part.path))));
    filled += step.frame.plan.clips ? first_characters(text, Clip().characters) : text;
    if (filled.size() > limits::run_input_bytes_max)
      return fail("the filled template passes {} MB (run_input_bytes_max)",
                  limits::run_input_bytes_max / limits::mib);
  }
  return Value::text(std::move(filled));
}

Next clipped(const Step& step, std::string_view text, Clip clip) {
  const auto cut = clip.keep == Clip::Keep::first ? first_characters : last_characters;
  const std::string_view kept = step.frame.plan.clips ? cut(text, clip.characters) : text;
  if (kept.size() < text.size()) step.note("fullResult", text);
  return Next::source(Value::text(std::string(kept)));
}

}  // namespace easel
