#include "model/schema/check.h"

#include <algorithm>
#include <cmath>

#include "base/text.h"
#include "model/schema/describe.h"
#include "model/schema/sql_fragment.h"

namespace easel {
namespace {

using SchemaKind = Schema::Kind;

const std::string& text_of(const Json& value) { return value.get_ref<const std::string&>(); }

std::optional<double> number_in(const Schema& schema, const Json& value) {
  if (value.is_number()) return value.get<double>();
  if (value.is_string() && schema.takes_numeric_text) return parse_number(trim(text_of(value)));
  return std::nullopt;
}

bool has_type(const Schema& schema, const Json& value) {
  switch (schema.kind) {
    case SchemaKind::any:
      return true;
    case SchemaKind::text:
      // No double holds a long integer, so it fits only where its digits can be read as text.
      return value.is_string() || is_long_integer(value);
    case SchemaKind::code:
    case SchemaKind::sql:
    case SchemaKind::block_key:
    case SchemaKind::choice:
      return value.is_string();
    case SchemaKind::boolean:
      return value.is_boolean();
    case SchemaKind::integer:
      return std::fmod(number_in(schema, value).value_or(0.5), 1) == 0;
    case SchemaKind::number:
      return number_in(schema, value).has_value();
    case SchemaKind::list:
      return value.is_array();
    case SchemaKind::map:
    case SchemaKind::object:
      return value.is_object();
    case SchemaKind::either:
      return std::ranges::any_of(schema.parts,
                                 [&](const Schema& part) { return has_type(part, value); });
    case SchemaKind::named:
      return has_type(schema.resolved(), value);
  }
  std::unreachable();
}

const Field* find_field(const Schema& object, std::string_view name) {
  const auto found = std::ranges::find(object.fields, name, &Field::name);
  return found == object.fields.end() ? nullptr : &*found;
}

std::string quote(const Json& value) {
  if (value.is_object()) return "an object";
  if (value.is_array()) return "a list";
  return shorten(to_text(value), 60);
}

std::string describe_bounds(const Schema& schema) {
  if (schema.max == Schema::unbounded) return fmt::format("at least {}", schema.min);
  if (schema.min <= 0 && schema.kind != SchemaKind::integer)
    return fmt::format("at most {}", schema.max);
  return fmt::format("{} to {}", schema.min, schema.max);
}

// For a text that was meant as an object or a list, and that coerce() could not read.
std::string why_not_json(const Json& value) {
  if (!value.is_string() || text_of(value).find_first_of("[{") != 0) return "";
  const Result<Json> parsed = parse_json(text_of(value));
  return parsed ? "" : ", which is not JSON: " + parsed.error().message;
}

// Walks a value beside its schema.
class Inspector {
 public:
  void visit(const Schema& declared, const Json& value, const std::string& path) {
    const Schema& schema = declared.resolved();
    if (value.is_null() && declared.takes_null) return;
    if (is_computed(schema, value, path)) return;
    if (!has_type(schema, value)) {
      return report(path, fmt::format("expected {}, got {}{}", expectation(schema), quote(value),
                                      why_not_json(value)));
    }
    if (is_long_integer(value)) return visit(declared, to_text(value), path);

    const std::size_t problems_before = result.problems.size();
    visit_content(schema, value, path);
    if (schema.rule != nullptr && result.problems.size() == problems_before) {
      if (auto reason = schema.rule(value)) report(path, std::move(*reason));
    }
  }

  Inspection result;

 private:
  // Notes the text in a place that takes scripts. True if its value is known only at run time.
  bool is_computed(const Schema& schema, const Json& value, const std::string& path) {
    if (!value.is_string()) return false;
    const std::string& text = text_of(value);
    const bool has_prefix = text.starts_with(script_prefix);
    const std::string source = has_prefix ? text.substr(script_prefix.size()) : text;
    if (schema.kind == SchemaKind::code) {
      result.findings.push_back({Finding::Kind::code, path, source});
      return true;
    }
    if (schema.scripts == Schema::Scripts::nowhere) return false;
    if (schema.takes_params && text.starts_with(param_prefix)) {
      result.findings.push_back({Finding::Kind::param, path, text.substr(param_prefix.size())});
      return true;
    }
    result.findings.push_back(
        {has_prefix ? Finding::Kind::script : Finding::Kind::literal, path, source});
    return has_prefix;
  }

  void visit_content(const Schema& schema, const Json& value, const std::string& path) {
    switch (schema.kind) {
      case SchemaKind::any:
        if (schema.scripts == Schema::Scripts::at_any_depth)
          return visit_children(schema, value, path);
        return find_misplaced_scripts(value, path);
      case SchemaKind::text:
        return check_bounds(schema, static_cast<double>(count_characters(text_of(value))), "have",
                            " characters", path);
      case SchemaKind::sql:
        return visit_sql(text_of(value), path);
      case SchemaKind::integer:
        return check_bounds(schema, *number_in(schema, value), "be", "", path);
      case SchemaKind::block_key:
        if (value != "")
          result.findings.push_back({Finding::Kind::block_key, path, text_of(value)});
        return;
      case SchemaKind::choice:
        if (std::ranges::count(schema.choices, text_of(value)) == 0) {
          report(path, fmt::format("expected {}, got {}", expectation(schema), quote(value)));
        }
        return;
      case SchemaKind::list:
        check_bounds(schema, static_cast<double>(value.size()), "have", " items", path);
        return visit_children(schema.parts[0], value, path);
      case SchemaKind::map:
        for (const auto& [key, item] : value.items()) visit(schema.parts[0], key, path);
        return visit_children(schema.parts[1], value, path);
      case SchemaKind::object:
        return visit_object(schema, value, path);
      case SchemaKind::either:
        return visit_either(schema, value, path);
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

  void visit_either(const Schema& either, const Json& value, const std::string& path) {
    // Where a word such as "op" tells the options apart, a wrong word is the one thing to report.
    std::vector<std::string> words;
    for (const Schema& option : either.parts) {
      if (!option.fields.empty() && option.fields[0].schema.choices.size() == 1)
        words.push_back(option.fields[0].schema.choices[0]);
    }
    if (words.size() == either.parts.size()) {
      const std::string& tag = either.parts[0].fields[0].name;
      if (std::ranges::count(words, text_member(value, tag)) == 0) {
        return visit(schema::choice(std::move(words)), member(value, tag), child_path(path, tag));
      }
    }
    visit(*closest_option(either, value), value, path);
  }

  void visit_children(const Schema& schema, const Json& parent, const std::string& path) {
    if (!parent.is_structured()) return;
    for (const auto& [key, child] : parent.items()) {
      visit(schema, child,
            parent.is_array() ? fmt::format("{}[{}]", path, key) : child_path(path, key));
    }
  }

  void visit_object(const Schema& schema, const Json& object, const std::string& path) {
    for (const auto& [name, value] : object.items()) {
      const Field* field = find_field(schema, name);
      if (field == nullptr) {
        // A merge cannot remove a field, so `null` is the way to be rid of a wrong one.
        if (!value.is_null()) report(child_path(path, name), unknown_field(schema, name));
      } else if (field->is_set_by(value)) {
        visit(field->schema, value, child_path(path, name));
      }
    }
    for (const Field& field : schema.fields) {
      if (field.is_required && field_value(field, object) == nullptr) {
        report(child_path(path, field.name),
               fmt::format("is required ({})", expectation(field.schema)));
      }
    }
  }

  static std::string unknown_field(const Schema& schema, std::string_view name) {
    std::vector<std::string> known;
    for (const Field& field : schema.fields) {
      if (!field.is_hidden) known.push_back(field.name);
    }
    if (known.empty()) return "unknown field. There are no fields here.";
    return fmt::format("unknown field. {}The fields are {}.", suggestion(name, known),
                       join(known, ", "));
  }

  void check_bounds(const Schema& schema, double amount, std::string_view verb,
                    std::string_view unit, const std::string& path) {
    // 2^63 is the first double that no int64 holds.
    const bool fits = std::abs(amount) < 0x1p63;
    if (fits && amount >= static_cast<double>(schema.min) &&
        amount <= static_cast<double>(schema.max))
      return;
    if (!fits) return report(path, "is too large");
    if (schema.min == 1 && amount == 0 && schema.max == Schema::unbounded && !unit.empty()) {
      return report(path, "must not be empty");
    }
    report(path, fmt::format("must {} {}{}", verb, describe_bounds(schema), unit));
  }

  static std::string child_path(const std::string& path, std::string_view name) {
    return fmt::format("{}{}{}", path, path.empty() ? "" : ".", shorten(name, 80));
  }

  void report(const std::string& path, std::string reason) {
    result.problems.push_back({path, std::move(reason)});
  }
};

// Calls `change` for `value` and then for everything inside it that has a schema.
void change_each(const Schema& declared, Json& value,
                 const std::function<void(const Schema&, Json&)>& change) {
  const Schema& schema = declared.resolved();
  change(schema, value);
  if (!has_type(schema, value) || is_long_integer(value)) return;
  if (schema.kind == SchemaKind::either)
    return change_each(*closest_option(schema, value), value, change);
  if (schema.kind == SchemaKind::list || schema.kind == SchemaKind::map) {
    for (Json& item : value) change_each(schema.parts.back(), item, change);
  }
  for (const Field& field : schema.fields) {
    if (value.contains(field.name)) change_each(field.schema, value[field.name], change);
  }
}

}  // namespace

Inspection inspect(const Schema& schema, const Json& value) {
  Inspector inspector;
  inspector.visit(schema, value, "");
  return std::move(inspector.result);
}

const Schema* closest_option(const Schema& either, const Json& value) {
  // Among objects, a one-word choice such as "op" tells most, and then the names of the fields.
  const auto likeness = [&](const Schema& option) {
    std::size_t score = 1;
    for (const Field& field : option.resolved().fields) {
      const auto& choices = field.schema.choices;
      if (choices.size() == 1 && member(value, field.name) == choices.front()) score += 1000;
      if (value.contains(field.name)) ++score;
    }
    if (option.kind == SchemaKind::choice && std::ranges::count(option.choices, text_of(value)) > 0)
      ++score;
    return score;
  };
  const Schema* best = nullptr;
  for (const Schema& option : either.parts) {
    if (has_type(option, value) && (best == nullptr || likeness(option) > likeness(*best)))
      best = &option;
  }
  return best;
}

void coerce(const Schema& schema, Json& value) {
  change_each(schema, value, [](const Schema& part, Json& given) {
    if (part.kind == SchemaKind::text && is_long_integer(given)) given = to_text(given);
    if (!given.is_string()) return;
    for (const std::string& choice : part.choices) {
      if (part.takes_any_case && equals_ignoring_case(choice, text_of(given))) given = choice;
    }
    if (has_type(part, given)) return;
    auto parsed = parse_json(text_of(given));
    if (parsed && has_type(part, *parsed)) given = std::move(*parsed);
  });
}

void rename_block_keys(const Schema& schema, Json& value,
                       const std::function<std::string(const std::string&)>& rename) {
  change_each(schema, value, [&](const Schema& part, Json& given) {
    if (part.kind == SchemaKind::block_key && given.is_string()) given = rename(text_of(given));
    if (part.kind == SchemaKind::map && part.parts[0].kind == SchemaKind::block_key &&
        given.is_object()) {
      Json renamed = Json::object();
      for (const auto& [key, item] : given.items()) renamed[rename(key)] = item;
      given = std::move(renamed);
    }
  });
}

}  // namespace easel
