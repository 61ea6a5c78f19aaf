#include "runtime/engine/flow_text.h"

#include "base/text.h"
#include "runtime/engine/runtime.h"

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

// A part of a secret would not be masked, so a cut that would split a secret leaves all of it out.
std::string_view cut(const Step& step, std::string_view text, Clip clip) {
  if (!step.frame.plan.clips) return text;
  const bool keeps_first = clip.keep == Clip::Keep::first;
  const auto take = keeps_first ? first_characters : last_characters;
  std::string_view kept = take(text, clip.characters);
  if (kept.size() == text.size()) return text;

  const Mask& mask = step.run.mask();
  const std::string_view near = take(text, 2 * clip.characters);
  const std::string whole = mask.apply(near);
  for (std::size_t characters = clip.characters; characters > 0; kept = take(kept, --characters)) {
    const std::string shown = mask.apply(kept);
    if (keeps_first ? whole.starts_with(shown) : whole.ends_with(shown)) break;
  }
  return kept;
}

// Null unless the block is a gate that has been answered.
const Value* answer_of(const Step& step, const Node& node) {
  if (node.type != "gate" || step.frame.results == nullptr) return nullptr;
  const auto result = step.frame.results->find(node.key);
  return result == step.frame.results->end() ? nullptr : &result->second;
}

bool is_gate(const Step& step, const std::string& key) {
  const auto node = std::ranges::find(step.frame.plan.nodes, key, &Node::key);
  return node != step.frame.plan.nodes.end() && node->type == "gate";
}

// The text may have passed through other blocks since its gate.
bool cuts_approved_text(const Step& step, std::string_view text, std::string_view kept) {
  return std::ranges::any_of(step.frame.plan.nodes, [&](const Node& node) {
    const Value* answer = answer_of(step, node);
    if (answer == nullptr || !answer->is_text()) return false;
    const std::string approved(trim(answer->as_text()));
    const bool is_verdict = approved == "approved" || approved == "denied";
    return !is_verdict && text.contains(approved) && !kept.contains(approved);
  });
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
    const std::string what = fmt::format("{{{{{}}}}}", part.key);
    filled += is_gate(step, part.key) ? text : clip_text(step, text, {}, what);
    if (filled.size() > limits::run_input_bytes_max)
      return fail("the filled template passes {} MB (run_input_bytes_max)",
                  limits::run_input_bytes_max / limits::mib);
  }
  return Value::text(std::move(filled));
}

std::string_view clip_text(const Step& step, std::string_view text, Clip clip,
                           std::string_view what) {
  const std::string_view kept = cut(step, text, clip);
  if (kept.size() == text.size() || cuts_approved_text(step, text, kept)) return text;
  step.warn(fmt::format(
      "{} was cut from {} characters to its {} {}. To keep all, turn off the flow's clip.", what,
      count_characters(text), clip.keep == Clip::Keep::first ? "first" : "last", clip.characters));
  return kept;
}

Next clipped(const Step& step, std::string_view text, Clip clip) {
  const std::string_view kept = clip_text(step, text, clip, "The output");
  if (kept.size() < text.size() && step.details() != nullptr) step.details()->full_result = text;
  return Next::source(Value::text(std::string(kept)));
}

}  // namespace easel
