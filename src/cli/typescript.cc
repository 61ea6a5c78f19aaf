#include "cli/typescript.h"

#include <map>
#include <stdexcept>

#include "base/text.h"

namespace easel {
namespace {

constexpr const char* json_types =
    "export type Json = null | boolean | number | bigint | string | Json[] | JsonObject;\n"
    "export type JsonObject = { [name: string]: Json };\n";

class ModuleWriter {
 public:
  // It also notes the definition of a schema that has a name.
  std::string type_of(const Schema& schema) {
    const std::string type = schema.name.empty() ? spelled_out(schema) : define(schema);
    return schema.takes_null && schema.kind != Schema::Kind::any ? type + " | null" : type;
  }

  std::string text() const {
    std::string text = json_types;
    for (const auto& [name, type] : definitions_)
      text += fmt::format("\nexport type {} = {};\n", name, type);
    return text;
  }

 private:
  std::string define(const Schema& schema) {
    // The name is registered before the type is written, since a schema may contain itself.
    const auto [definition, is_new] = definitions_.try_emplace(schema.name);
    if (!is_new && schema.kind == Schema::Kind::named) return schema.name;

    const std::string type = spelled_out(schema.resolved());
    if (!is_new && type != definition->second)
      throw std::logic_error("Two schemas are named " + schema.name);
    definition->second = type;
    return schema.name;
  }

  std::string spelled_out(const Schema& schema) {
    std::vector<std::string> options;
    switch (schema.kind) {
      case Schema::Kind::any:
        return "Json";
      case Schema::Kind::boolean:
        return "boolean";
      case Schema::Kind::integer:
      case Schema::Kind::number:
        return "number";
      case Schema::Kind::choice:
        for (const std::string& choice : schema.choices) options.push_back(to_text(choice));
        return join(options, " | ");
      case Schema::Kind::either:
        for (const Schema& option : schema.parts) options.push_back(type_of(option));
        return join(options, " | ");
      case Schema::Kind::list:
        return fmt::format("({})[]", type_of(schema.parts.front()));
      case Schema::Kind::map:
        if (schema.parts.back().kind == Schema::Kind::any) return "JsonObject";
        return fmt::format("Record<string, {}>", type_of(schema.parts.back()));
      case Schema::Kind::object:
        return members_of(schema);
      default:
        return "string";
    }
  }

  std::string members_of(const Schema& object) {
    std::string text = "{\n";
    for (const Field& field : object.fields) {
      if (!field.help.empty()) text += fmt::format("/** {} */\n", field.help);
      text += fmt::format("{}{}: {};\n", field.name, field.is_required ? "" : "?",
                          type_of(field.schema));
    }
    return text + "}";
  }

  std::map<std::string, std::string> definitions_;
};

}  // namespace

std::string typescript_module(const std::vector<Schema>& schemas) {
  ModuleWriter writer;
  for (const Schema& schema : schemas) writer.type_of(schema);
  return writer.text();
}

}  // namespace easel
