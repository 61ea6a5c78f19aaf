#include "script/compiler.h"

#include "script/prelude.h"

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

ScriptFacts read_facts(const Json& answer) {
  ScriptFacts facts{.code = text_member(answer, "code"),
                    .returns_value = flag_member(answer, "returnsValue")};
  for (const Json& import : member(answer, "imports")) {
    facts.imports.push_back({text_member(import, "local"), text_member(import, "module"),
                             text_member(import, "imported")});
  }
  for (const Json& read : member(answer, "unknownReads")) {
    facts.unknown_reads.push_back({text_member(read, "name"), read.value("line", 1)});
  }
  for (const Json& name : member(answer, "writes")) facts.writes.push_back(name.get<std::string>());
  for (const Json& key : member(answer, "configKeys"))
    facts.config_keys.push_back(key.get<std::string>());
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
