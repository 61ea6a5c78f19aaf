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

Result<ScriptFacts> ScriptCompiler::compile(const std::string& source,
                                            std::span<const Import> imports) {
  const std::string imports_text = imports_as_json(imports);
  std::string key = imports_text + source;
  if (const auto cached = cache_.find(key); cached != cache_.end()) return cached->second;

  cached_bytes_ += key.size() + limits::kib;
  if (cached_bytes_ > limits::compiled_scripts_cached_bytes_max) {
    cache_.clear();
    cached_bytes_ = 0;
  }
  return cache_[std::move(key)] = compile_afresh(source, imports_text);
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
    return invalid("line {}: {}", error.value("line", 1), text_member(error, "message"));
  }
  ScriptFacts facts = read_facts(answer);
  // The parser may know syntax that this engine does not.
  TRY(context.check_syntax(facts.code));
  return facts;
}

}  // namespace easel
