#include "runtime/engine/source.h"

#include "base/text.h"
#include "model/schema/check.h"

namespace easel {
namespace {

const std::string& text_of(const Json& value) { return value.get_ref<const std::string&>(); }

Expr text_expr(const Source& source, const Schema& schema, const std::string& text) {
  if (schema.kind == Schema::Kind::code) return read_script(source, text);
  if (schema.scripts != Schema::Scripts::nowhere) {
    if (text.starts_with(script_prefix)) return read_script(source, text);
    if (schema.takes_params && source.place.rules.has_params && text.starts_with(param_prefix)) {
      return {Expr::Param{text.substr(param_prefix.size())}};
    }
    if (source.place.rules.is_dag && has_reference(text)) return {parse_template(text)};
  }
  return {Value::text(text)};
}

bool has_computed_text(const Json& value) {
  if (value.is_string()) return is_computed_text(text_of(value)) || has_reference(text_of(value));
  return value.is_structured() && std::ranges::any_of(value, has_computed_text);
}

Expr parse_expr(const Source& source, const Schema& schema, const Json& value) {
  if (value.is_string()) return text_expr(source, schema, text_of(value));
  if (!value.is_structured()) return {Value::of(value)};
  if (schema.scripts != Schema::Scripts::at_any_depth || !has_computed_text(value))
    return {Expr::Template{to_text(value)}};
  Expr::Object object;
  for (const auto& [name, child] : value.items()) {
    object.names.push_back(name);
    object.values.push_back(parse_expr(source, schema, child));
  }
  if (value.is_array()) return {std::move(object.values)};
  return {std::move(object)};
}

}  // namespace

const Schema& Source::exact_schema() const {
  const Schema* exact = &schema.resolved();
  while (exact->kind == Schema::Kind::either) exact = &closest_option(*exact, value)->resolved();
  return *exact;
}

std::optional<Source> Source::member(std::string_view name) const {
  const auto& fields = exact_schema().fields;
  const auto declared = std::ranges::find(fields, name, &Field::name);
  const Json* given = declared == fields.end() ? nullptr : field_value(*declared, value);
  if (given == nullptr) return std::nullopt;
  return Source{declared->schema, *given, place, field.empty() ? declared->name : field};
}

std::vector<Source> Source::items() const {
  std::vector<Source> result;
  for (const Json& item : value) result.push_back({exact_schema().parts.at(0), item, place, field});
  return result;
}

void Source::for_each_entry(const std::function<void(const Source&, const Source&)>& visit) const {
  const auto& parts = exact_schema().parts;
  for (const auto& [key, item] : value.items())
    visit({parts.at(0), Json(key), place, field}, {parts.at(1), item, place, field});
}

void read(const Source& source, bool& into) { into = source.value.get<bool>(); }

void read(const Source& source, std::int64_t& into) {
  const Json& value = source.value;
  into = value.is_string() ? static_cast<std::int64_t>(parse_number(trim(text_of(value))).value())
                           : value.get<std::int64_t>();
}

void read(const Source& source, std::string& into) { into = plain_text(source.value); }

void read(const Source& source, Json& into) { into = source.value; }

void read(const Source& source, Expr& into) {
  into = parse_expr(source, source.schema, source.value);
}

Expr read_script(const Source& source, std::string_view code) {
  if (code.starts_with(script_prefix)) code.remove_prefix(script_prefix.size());
  if (trim(code).empty()) return {};
  const std::string& compiled = source.place.scripts.at(std::string(code));
  return {Script{compiled, fmt::format("{}.{}", source.place.node.key, source.field),
                 is_plain_code(compiled)}};
}

void read(const Source& source, const Node*& into) {
  const auto& branches = source.place.node.branches;
  const auto found = std::ranges::find(branches, text_of(source.value), &Node::key);
  into = found == branches.end() ? nullptr : *found;
}

void read(const Source& source, Branches& into) {
  std::vector<const Node*> wanted;
  read(source, wanted);
  const auto& branches = source.place.node.branches;
  wanted.insert(wanted.end(), branches.begin(), branches.end());
  for (const Node* node : wanted) {
    if (node != nullptr && std::ranges::count(into.nodes, node) == 0) into.nodes.push_back(node);
  }
}

std::size_t choice_index(const Source& source) {
  const auto& choices = source.exact_schema().choices;
  return std::ranges::find(choices, text_of(source.value)) - choices.begin();
}

}  // namespace easel
