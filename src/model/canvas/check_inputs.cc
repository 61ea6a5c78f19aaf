#include <algorithm>
#include <set>
#include <span>
#include <unordered_map>

#include <re2/re2.h>

#include "base/text.h"
#include "model/canvas/checks.h"
#include "model/canvas/data_path.h"
#include "model/canvas/graph.h"
#include "model/canvas/misspelling.h"
#include "model/canvas/template.h"

namespace easel {
namespace {

using FieldRead = ScriptFacts::FieldRead;
using Returns = ScriptFacts::Returns;

constexpr std::size_t listed_chars_max = 300;

// "input.items[0]", from the first `count` names.
std::string spelling(const FieldRead& read, std::size_t count) {
  return shorten("input" + path_suffix(std::span(read.path).first(count)), listed_chars_max);
}

// Why `holder` cannot have the read's name at `index`, or "" if the script allows for that.
std::string missing_field(const FieldRead& read, std::size_t index, const InferredType& holder,
                          const std::string& source) {
  const std::string& name = read.path[index];
  const std::string guess = close_suggestion(name, holder.names);
  if (read.is_tested[index + 1] && !is_misspelling(name, holder.names)) return "";
  if (holder.kind == InferredType::Kind::list) {
    return fmt::format(
        "{0} from {1} is a list, so it has no \"{2}\". Read it from an item, as in {0}[0].{2}.",
        spelling(read, index), source, name);
  }
  return fmt::format("{} from {} has no \"{}\". {}It has {}.", spelling(read, index), source, name,
                     guess, shorten(join(holder.names, ", "), listed_chars_max));
}

// What is wrong with the read, or "".
std::string fault_in(const FieldRead& read, const InferredType& input) {
  if (read.path.empty()) return "";
  if (input.kind == InferredType::Kind::no_body || input.kind == InferredType::Kind::nothing) {
    if (read.is_tested.front()) return "";
    if (input.kind == InferredType::Kind::no_body)
      return fmt::format("a GET has no body, so {} throws. Use getRouteParam or getQueryParam.",
                         spelling(read, 1));
    return fmt::format(
        "{} outputs nothing, so {} throws. Return the value there, or keep it in a variable.",
        input.source, spelling(read, 1));
  }
  if (input.is_request_body && read.path.size() > 1 && read.path.front() == "body" &&
      input.find("body") == nullptr &&
      (!read.is_tested[1] || input.kind == InferredType::Kind::object)) {
    return fmt::format("the entrypoint outputs the body itself. Write input.{} in place of {}.",
                       read.path[1], spelling(read, 2));
  }
  const InferredType* holder = &input;
  for (std::size_t i = 0; i < read.path.size() && holder->kind != InferredType::Kind::unknown;
       ++i) {
    const InferredType* field = holder->find(read.path[i]);
    if (field == nullptr) return missing_field(read, i, *holder, input.source);
    holder = field;
  }
  return "";
}

// True if the block, apart from its scripts, sends or stores its input.
bool takes_input_whole(const Block& block, Kind kind) {
  if (block.type != block_type::response)
    return flag_member(block.data, "useParam") || flag_member(block.data, "useInput");
  const std::string status = plain_text(member(block.data, "httpCode"));
  return rules_of(kind).answers_a_caller && !flag_member(block.data, "transformEnabled") &&
         status != "204" && !status.starts_with('3') && !is_computed_text(status);
}

// True for a condition that asks no more than whether a field is there.
bool asks_for_presence(const Block& block, const Finding& script) {
  static const RE2 bare_read(R"(\s*return\s+!*input[\w.?]*\s*;?\s*)");
  const std::string& path = script.path;
  if (!path.starts_with("conditions") || !RE2::FullMatch(script.text, bare_read)) return false;
  if (block.type != "if") return block.type == "switch";
  const Json condition = block.data.value(to_pointer(path).parent_pointer(), Json());
  const std::string& comparison = text_member(condition, "operator");
  return comparison == "js" || comparison.starts_with("is_");
}

// True if the script makes a row of all that `source`, a regular expression, gives.
bool takes_whole(const std::string& script, std::string_view source) {
  const RE2 use(fmt::format(
      R"(\.\.\.\s*{0}\s*[,}}]|\bassign\([^)]*{0}\s*[,)]|\breturn\s+\(?{0}\)?[\s;]*$)", source));
  return RE2::PartialMatch(script, use);
}

bool is_unchecked_body(const InferredType& value) {
  const InferredType& row = value.kind == InferredType::Kind::list ? value.parts.front() : value;
  return value.is_request_body && row.kind == InferredType::Kind::unknown;
}

// Follows what each block outputs along the edges, from the start of the canvas to its ends.
class InputChecker {
 public:
  InputChecker(const Canvas& canvas, const std::vector<CompiledScript>& scripts,
               const ValidationContext& context, Validation& result)
      : graph_(canvas), context_(context), issues_(result.issues), row_fields_(result.row_fields) {
    for (const Block& block : canvas.blocks) blocks_[block.key] = &block;
    for (const CompiledScript& script : scripts)
      scripts_[script.field_text.block].push_back(&script);
  }

  void check_all() {
    for (const std::string& key : graph_.in_order()) {
      const Block& block = *blocks_.at(key);
      const BlockSpec* spec = context_.catalog.find(block.type);
      if (spec == nullptr) continue;
      InferredType input = input_of(block);
      if (!spec->rebinds_input) check_reads(block, input);
      if (block.type.starts_with("db_insert") || block.type == "db_update") {
        check_stored_body(block, input);
        note_row_fields(block, input);
      }
      check_returns(block, *spec, input);
      pass_on(block, *spec, input);
    }
  }

 private:
  InferredType input_of(const Block& block) {
    const std::vector<const Edge*>& edges = graph_.edges_into(block.key);
    // In a flow, several blocks before it make an object by key.
    if (edges.empty() || (edges.size() > 1 && rules_of(context_.kind).is_dag)) return {};
    InferredType input = carried_[edges.front()];
    for (const Edge* edge : std::span(edges).subspan(1))
      input = InferredType::either(std::move(input), carried_[edge]);
    return input;
  }

  // Checks what the block's scripts read of `input`. If a condition tests for a field that `input`
  // cannot have, its author knows more than the checker, so the type is forgotten.
  void check_reads(const Block& block, InferredType& input) {
    std::set<std::string> reported;
    for (const CompiledScript* script : scripts_[block.key]) {
      for (FieldRead read : script->facts.input_reads) {
        if (asks_for_presence(block, script->field_text.finding)) {
          const bool is_doubted = read.path.empty() ? input.kind != InferredType::Kind::object
                                                    : !fault_in(read, input).empty();
          read.is_tested.back() = true;
          if (is_doubted && fault_in(read, input).empty()) input = {};
        }
        const std::string fault = fault_in(read, input);
        if (fault.empty() || !reported.insert(fault).second) continue;
        issues_.warn(script->field_text.place(read.line), "{} line {}: {}",
                     script->field_text.place().text(), read.line, fault);
      }
    }
  }

  void note_row_fields(const Block& block, const InferredType& input) {
    InferredType row = flag_member(block.data, "useParam") ? input : InferredType();
    for (const CompiledScript* script : scripts_[block.key]) {
      if (script->field_text.finding.path == "data.value") row = result_of(script->facts, input);
      if (script->facts.changes_objects) return;
    }
    if (row.kind == InferredType::Kind::object)
      row_fields_[block.key] = {row.names.begin(), row.names.end()};
  }

  void check_stored_body(const Block& block, const InferredType& input) {
    const Json& payload = member(member(block.data, "data"), "value");
    const std::string script = payload.is_string() ? plain_text(payload) : "";
    const bool stores_body = flag_member(block.data, "useParam")
                                 ? is_unchecked_body(input)
                                 : (is_unchecked_body(input) && takes_whole(script, "input")) ||
                                       (is_unchecked_body(context_.start) &&
                                        takes_whole(script, R"(getRequestBody\(\))"));
    if (!stores_body) return;
    issues_.warn(block.key,
                 "{} stores the request's body, so a caller can set any column. Give the route a "
                 "bodySchema that lists the fields.",
                 block.key);
  }

  void warn_of_no_return(const CompiledScript& script, std::string_view consequence) {
    issues_.warn(script.field_text.place(script.facts.last_line),
                 "{} line {}: the script ends with no return, but {}. Add a return, such as "
                 "\"return input\".",
                 script.field_text.place().text(), script.facts.last_line, consequence);
  }

  void check_returns(const Block& block, const BlockSpec& spec, const InferredType& input) {
    std::vector<std::string> used;
    if (takes_input_whole(block, context_.kind)) used.push_back(input.source);
    if (rules_of(context_.kind).is_dag && !silent_scripts_.empty()) {
      for (const TemplatePart& part : parse_template(to_text(block.data))) used.push_back(part.key);
    }
    for (const std::string& key : used) {
      if (auto silent = silent_scripts_.extract(key))
        warn_of_no_return(*silent.mapped(), block.key + " uses its output");
    }
    for (const CompiledScript* script : scripts_[block.key]) {
      const Finding& finding = script->field_text.finding;
      if (finding.kind != Finding::Kind::code || script->facts.returns != Returns::nothing)
        continue;
      if (!is_output_script(spec, *script)) {
        if (!spec.own_name.empty()) continue;  // it may be there only for what it does
        warn_of_no_return(*script, "the block uses its value");
      } else if (const std::string name = saved_as(block.data); !name.empty()) {
        warn_of_no_return(*script, "its output is saved as outputs." + name);
      } else {
        silent_scripts_[block.key] = script;
      }
    }
  }

  static bool is_output_script(const BlockSpec& spec, const CompiledScript& script) {
    return spec.infer != nullptr && spec.infer != infer::same_input &&
           script.field_text.finding.path == spec.code_field;
  }

  static InferredType result_of(const ScriptFacts& facts, const InferredType& input) {
    if (facts.returns == Returns::input) return input;
    if (facts.returns == Returns::fields) return InferredType::object_of(facts.returned_fields);
    return {.kind = facts.returns == Returns::nothing ? InferredType::Kind::nothing
                                                      : InferredType::Kind::unknown};
  }

  void pass_on(const Block& block, const BlockSpec& spec, InferredType input) {
    InferredType returned;
    for (const CompiledScript* script : scripts_[block.key]) {
      if (script->facts.changes_objects) input = {};
      if (is_output_script(spec, *script)) returned = result_of(script->facts, input);
    }
    const InferredType row = context_.row_of ? context_.row_of(block) : InferredType();
    for (const Edge* edge : graph_.edges_from(block.key)) {
      InferredType& output = carried_[edge];
      if (block.type == block_type::entrypoint) output = context_.start;
      if (spec.infer != nullptr)
        output = spec.infer({block.data, edge->handle, input, returned, row});
      if (flag_member(block.data, "continueOnError")) output = {};
      if (output.source.empty()) output.source = block.key;
    }
  }

  Graph graph_;
  const ValidationContext& context_;
  Issues& issues_;
  RowFields& row_fields_;
  std::unordered_map<std::string, const Block*> blocks_;
  std::unordered_map<std::string, std::vector<const CompiledScript*>> scripts_;
  std::unordered_map<const Edge*, InferredType> carried_;
  // By key: those that make a block's output and return nothing, until they are reported.
  std::unordered_map<std::string, const CompiledScript*> silent_scripts_;
};

}  // namespace

void check_inputs(const Canvas& canvas, const std::vector<CompiledScript>& scripts,
                  const ValidationContext& context, Validation& result) {
  InputChecker(canvas, scripts, context, result).check_all();
}

}  // namespace easel
