#include "runtime/script/compiler.h"

#include "base/text.h"
#include "runtime/script/prelude.h"

namespace easel {
namespace {

std::string imports_as_json(std::span<const Import> imports) {
  Json list = Json::array();
  for (const Import& import : imports) {
    list.push_back({{"local", import.local},
                    {"module", import.module},
                    {"imported", import.imported},
                    {"line", 1}});
  }
  return to_text(list);
}

std::vector<ScriptFacts::Mention> read_mentions(const Json& list) {
  std::vector<ScriptFacts::Mention> mentions;
  for (const Json& entry : list)
    mentions.push_back({text_member(entry, "name"), entry.value("line", 1)});
  return mentions;
}

std::vector<ScriptFacts::FieldRead> read_field_reads(const Json& list) {
  std::vector<ScriptFacts::FieldRead> reads;
  for (const Json& entry : list) {
    reads.push_back({entry.at("path").get<std::vector<std::string>>(),
                     entry.at("isTested").get<std::vector<bool>>(), entry.value("line", 1),
                     flag_member(entry, "isConditional")});
  }
  return reads;
}

void read_usage(const Json& usage, ScriptFacts& facts) {
  facts.input_reads = read_field_reads(usage.at("inputReads"));
  facts.output_reads = read_field_reads(usage.at("outputReads"));
  facts.route_params = read_mentions(usage.at("routeParams"));
  facts.queries = read_mentions(usage.at("queries"));
  facts.skips = read_mentions(usage.at("skips"));
  facts.returns =
      parse_enum<ScriptFacts::Returns>(ScriptFacts::returns_names, text_member(usage, "returns"))
          .value();
  usage.at("returnedFields").get_to(facts.returned_fields);
  facts.last_line = usage.value("lastLine", 1);
  facts.changes_objects = flag_member(usage, "changesObjects");
  facts.makes_requests = flag_member(usage, "makesRequests");
}

ScriptFacts read_facts(const Json& answer) {
  ScriptFacts facts{.code = text_member(answer, "code"),
                    .returns_value = flag_member(answer, "returnsValue")};
  for (const Json& import : member(answer, "imports")) {
    facts.imports.push_back({text_member(import, "local"), text_member(import, "module"),
                             text_member(import, "imported")});
  }
  facts.unknown_reads = read_mentions(answer.at("unknownReads"));
  answer.at("knownNames").get_to(facts.known_names);
  read_usage(answer.at("usage"), facts);
  answer.at("writes").get_to(facts.writes);
  answer.at("configKeys").get_to(facts.config_keys);
  return facts;
}

}  // namespace

std::optional<Result<ScriptFacts>> ScriptCache::find(const std::string& key) const {
  std::unique_lock lock(mutex_);
  const auto found = outcomes_.find(key);
  if (found == outcomes_.end()) return std::nullopt;
  const std::shared_ptr<const Result<ScriptFacts>> outcome = found->second;
  lock.unlock();  // the copy may be large
  return *outcome;
}

void ScriptCache::add(std::string key, Result<ScriptFacts> outcome) {
  const std::scoped_lock lock(mutex_);
  bytes_ += key.size() + limits::kib;
  if (bytes_ > limits::compiled_scripts_cached_bytes_max) {
    outcomes_.clear();
    bytes_ = 0;
  }
  outcomes_[std::move(key)] = std::make_shared<Result<ScriptFacts>>(std::move(outcome));
}

Result<ScriptFacts> ScriptCompiler::compile(const std::string& source,
                                            std::span<const Import> imports) {
  const std::string imports_text = imports_as_json(imports);
  std::string key = imports_text + source;
  if (std::optional<Result<ScriptFacts>> cached = cache_.find(key)) return std::move(*cached);
  Result<ScriptFacts> outcome = compile_afresh(source, imports_text);
  cache_.add(std::move(key), outcome);
  return outcome;
}

Result<ScriptFacts> ScriptCompiler::compile_afresh(const std::string& source,
                                                   const std::string& imports) {
  if (!loaded_) {
    auto loaded = std::make_unique<Loaded>();
    loaded->bundle = TRY(load_bundle(loaded->context, "compiler"));
    loaded_ = std::move(loaded);
  }
  Context& context = loaded_->context;
  const Value text = TRY(
      context.call_method(loaded_->bundle, "compile", {Value::text(source), Value::text(imports)}));
  const Json answer = TRY(parse_json(text.as_text()));
  if (const Json& error = member(answer, "error"); error.is_object()) {
    const Problem problem{.reason = text_member(error, "message"), .line = error.value("line", 1)};
    Failure failure = invalid("line {}: {}", problem.line, problem.reason);
    failure.error().problems = {problem};
    return failure;
  }
  ScriptFacts facts = read_facts(answer);
  // The parser may know syntax that this engine does not.
  TRY(context.check_syntax(facts.code));
  return facts;
}

}  // namespace easel
