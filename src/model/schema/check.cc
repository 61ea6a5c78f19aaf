#include "model/schema/check.h"

#include <algorithm>
#include <cmath>

#include "base/text.h"
#include "model/schema/describe.h"
#include "model/schema/sql_fragment.h"

namespace easel {
namespace {

using Kind = Shape::Kind;

const std::string& text_of(const Json& value) { return value.get_ref<const std::string&>(); }

std::optional<double> number_in(const Shape& shape, const Json& value) {
  if (value.is_number()) return value.get<double>();
  if (value.is_string() && shape.takes_numeric_text) return parse_number(trim(text_of(value)));
  return std::nullopt;
}

bool has_type(const Shape& shape, const Json& value) {
  switch (shape.kind) {
    case Kind::any:
      return true;
    case Kind::text:
    case Kind::code:
    case Kind::sql:
    case Kind::block_key:
    case Kind::choice:
      return value.is_string();
    case Kind::boolean:
      return value.is_boolean();
    case Kind::integer:
      return std::fmod(number_in(shape, value).value_or(0.5), 1) == 0;
    case Kind::number:
      return number_in(shape, value).has_value();
    case Kind::list:
      return value.is_array();
    case Kind::map:
    case Kind::object:
      return value.is_object();
    case Kind::either:
      return std::ranges::any_of(shape.parts,
                                 [&](const Shape& part) { return has_type(part, value); });
    case Kind::named:
      return has_type(shape.resolved(), value);
  }
  std::unreachable();
}

const Field* find_field(const Shape& object, std::string_view name) {
  const auto found = std::ranges::find(object.fields, name, &Field::name);
  return found == object.fields.end() ? nullptr : &*found;
}

std::string quote(const Json& value) {
  if (value.is_object()) return "an object";
  if (value.is_array()) return "a list";
  return shorten(to_text(value), 60);
}

std::string describe_bounds(const Shape& shape) {
  if (shape.max == Shape::unbounded) return fmt::format("at least {}", shape.min);
  if (shape.min <= 0 && shape.kind != Kind::integer) return fmt::format("at most {}", shape.max);
  return fmt::format("{} to {}", shape.min, shape.max);
}

// For a text that was meant as an object or a list, and that coerce() could not read.
std::string why_not_json(const Json& value) {
  if (!value.is_string() || text_of(value).find_first_of("[{") != 0) return "";
  const Result<Json> parsed = parse_json(text_of(value));
  return parsed ? "" : ", which is not JSON: " + parsed.error().message;
}

// Walks a value beside its shape.
class Inspector {
 public:
  void visit(const Shape& declared, const Json& value, const std::string& path) {
    const Shape& shape = declared.resolved();
    if (value.is_null() && declared.takes_null) return;
    if (is_computed(shape, value, path)) return;
    if (!has_type(shape, value)) {
      return report(path, fmt::format("expected {}, got {}{}", expectation(shape), quote(value),
                                      why_not_json(value)));
    }
    const std::size_t problems_before = result.problems.size();
    visit_content(shape, value, path);
    if (shape.rule != nullptr && result.problems.size() == problems_before) {
      if (auto reason = shape.rule(value)) report(path, std::move(*reason));
    }
  }

  Inspection result;

 private:
  // Notes the text in a place that takes scripts. True if its value is known only at run time.
  bool is_computed(const Shape& shape, const Json& value, const std::string& path) {
    if (!value.is_string() || is_long_integer(value)) return false;
    const std::string& text = text_of(value);
    const bool has_prefix = text.starts_with(script_prefix);
    const std::string source = has_prefix ? text.substr(script_prefix.size()) : text;
    if (shape.kind == Kind::code) {
      result.findings.push_back({Finding::Kind::code, path, source});
      return true;
    }
    if (shape.scripts == Shape::Scripts::nowhere) return false;
    if (shape.takes_params && text.starts_with(param_prefix)) {
      result.findings.push_back({Finding::Kind::param, path, text.substr(param_prefix.size())});
      return true;
    }
    result.findings.push_back(
        {has_prefix ? Finding::Kind::script : Finding::Kind::literal, path, source});
    return has_prefix;
  }

  void visit_content(const Shape& shape, const Json& value, const std::string& path) {
    switch (shape.kind) {
      case Kind::any:
        if (shape.scripts == Shape::Scripts::at_any_depth)
          return visit_children(shape, value, path);
        return find_misplaced_scripts(value, path);
      case Kind::text:
        return check_bounds(shape, static_cast<double>(count_characters(text_of(value))), "have",
                            " characters", path);
      case Kind::sql:
        return visit_sql(text_of(value), path);
      case Kind::integer:
        return check_bounds(shape, *number_in(shape, value), "be", "", path);
      case Kind::block_key:
        if (value != "")
          result.findings.push_back({Finding::Kind::block_key, path, text_of(value)});
        return;
      case Kind::choice:
        if (std::ranges::count(shape.choices, text_of(value)) == 0) {
          report(path, fmt::format("expected {}, got {}", expectation(shape), quote(value)));
        }
        return;
      case Kind::list:
        check_bounds(shape, static_cast<double>(value.size()), "have", " items", path);
        return visit_children(shape.parts[0], value, path);
      case Kind::map:
        for (const auto& [key, item] : value.items()) visit(shape.parts[0], key, path);
        return visit_children(shape.parts[1], value, path);
      case Kind::object:
        return visit_object(shape, value, path);
      case Kind::either:
        return visit_either(shape, value, path);
      default:
        return;
    }
  }

  void find_misplaced_scripts(const Json& value, const std::string& path) {
    if (value.is_string() && text_of(value).starts_with(script_prefix))
      result.findings.push_back({Finding::Kind::misplaced_script, path});
    if (!value.is_structured()) return;
    for (const Json& child : value) find_misplaced_scripts(child, path);
  }

  void visit_sql(const std::string& text, const std::string& path) {
    const Result<SqlFragment> fragment = parse_sql_fragment(text);
    if (!fragment) return report(path, fragment.error().message);
    for (const std::string& script : fragment->scripts)
      result.findings.push_back({Finding::Kind::code, path, script});
  }

  void visit_either(const Shape& either, const Json& value, const std::string& path) {
    // Where a word such as "op" tells the options apart, a wrong word is the one thing to report.
    std::vector<std::string> words;
    for (const Shape& option : either.parts) {
      if (!option.fields.empty() && option.fields[0].shape.choices.size() == 1)
        words.push_back(option.fields[0].shape.choices[0]);
    }
    if (words.size() == either.parts.size()) {
      const std::string& tag = either.parts[0].fields[0].name;
      if (std::ranges::count(words, text_member(value, tag)) == 0) {
        return visit(shape::choice(std::move(words)), member(value, tag), child_path(path, tag));
      }
    }
    visit(*closest_option(either, value), value, path);
  }

  void visit_children(const Shape& shape, const Json& parent, const std::string& path) {
    if (!parent.is_structured()) return;
    for (const auto& [key, child] : parent.items()) {
      visit(shape, child,
            parent.is_array() ? fmt::format("{}[{}]", path, key) : child_path(path, key));
    }
  }

  void visit_object(const Shape& shape, const Json& object, const std::string& path) {
    for (const auto& [name, value] : object.items()) {
      const Field* field = find_field(shape, name);
      if (field == nullptr) {
        // A merge cannot remove a field, so `null` is the way to be rid of a wrong one.
        if (!value.is_null()) report(child_path(path, name), unknown_field(shape, name));
      } else if (field->is_set_by(value)) {
        visit(field->shape, value, child_path(path, name));
      }
    }
    for (const Field& field : shape.fields) {
      if (field.is_required && field_value(field, object) == nullptr) {
        report(child_path(path, field.name),
               fmt::format("is required ({})", expectation(field.shape)));
      }
    }
  }

  static std::string unknown_field(const Shape& shape, std::string_view name) {
    std::vector<std::string> known;
    for (const Field& field : shape.fields) {
      if (!field.is_hidden) known.push_back(field.name);
    }
    if (known.empty()) return "unknown field. There are no fields here.";
    return fmt::format("unknown field. {}The fields are {}.", suggestion(name, known),
                       join(known, ", "));
  }

  void check_bounds(const Shape& shape, double amount, std::string_view verb, std::string_view unit,
                    const std::string& path) {
    // 2^63 is the first double that no int64 holds.
    const bool fits = std::abs(amount) < 0x1p63;
    if (fits && amount >= static_cast<double>(shape.min) &&
        amount <= static_cast<double>(shape.max))
      return;
    if (!fits) return report(path, "is too large");
    if (shape.min == 1 && amount == 0 && shape.max == Shape::unbounded && !unit.empty()) {
      return report(path, "must not be empty");
    }
    report(path, fmt::format("must {} {}{}", verb, describe_bounds(shape), unit));
  }

  static std::string child_path(const std::string& path, std::string_view name) {
    return fmt::format("{}{}{}", path, path.empty() ? "" : ".", shorten(name, 80));
  }

  void report(const std::string& path, std::string reason) {
    result.problems.push_back({path, std::move(reason)});
  }
};

// Calls `change` for `value` and then for everything inside it that has a shape.
void change_each(const Shape& declared, Json& value,
                 const std::function<void(const Shape&, Json&)>& change) {
  const Shape& shape = declared.resolved();
  change(shape, value);
  if (!has_type(shape, value)) return;
  if (shape.kind == Kind::either) return change_each(*closest_option(shape, value), value, change);
  if (shape.kind == Kind::list || shape.kind == Kind::map) {
    for (Json& item : value) change_each(shape.parts.back(), item, change);
  }
  for (const Field& field : shape.fields) {
    if (value.contains(field.name)) change_each(field.shape, value[field.name], change);
  }
}

}  // namespace

Inspection inspect(const Shape& shape, const Json& value) {
  Inspector inspector;
  inspector.visit(shape, value, "");
  return std::move(inspector.result);
}

const Shape* closest_option(const Shape& either, const Json& value) {
  // Among objects, a one-word choice such as "op" tells most, and then the names of the fields.
  const auto likeness = [&](const Shape& option) {
    std::size_t score = 1;
    for (const Field& field : option.resolved().fields) {
      const auto& choices = field.shape.choices;
      if (choices.size() == 1 && member(value, field.name) == choices.front()) score += 1000;
      if (value.contains(field.name)) ++score;
    }
    if (option.kind == Kind::choice && std::ranges::count(option.choices, text_of(value)) > 0)
      ++score;
    return score;
  };
  const Shape* best = nullptr;
  for (const Shape& option : either.parts) {
    if (has_type(option, value) && (best == nullptr || likeness(option) > likeness(*best)))
      best = &option;
  }
  return best;
}

void coerce(const Shape& shape, Json& value) {
  change_each(shape, value, [](const Shape& part, Json& given) {
    if (!given.is_string()) return;
    for (const std::string& choice : part.choices) {
      if (part.takes_any_case && equals_ignoring_case(choice, text_of(given))) given = choice;
    }
    if (has_type(part, given)) return;
    auto parsed = parse_json(text_of(given));
    if (parsed && has_type(part, *parsed)) given = std::move(*parsed);
  });
}

void rename_block_keys(const Shape& shape, Json& value,
                       const std::function<std::string(const std::string&)>& rename) {
  change_each(shape, value, [&](const Shape& part, Json& given) {
    if (part.kind == Kind::block_key && given.is_string()) given = rename(text_of(given));
    if (part.kind == Kind::map && part.parts[0].kind == Kind::block_key && given.is_object()) {
      Json renamed = Json::object();
      for (const auto& [key, item] : given.items()) renamed[rename(key)] = item;
      given = std::move(renamed);
    }
  });
}

}  // namespace easel
