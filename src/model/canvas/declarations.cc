#include "model/canvas/declarations.h"

#include "model/schema/declare.h"
#include "model/schema/describe.h"

namespace easel {
namespace {

// A caller may give a parameter any value. Its type says only which control suits it.
Schema control_for(const Json& param) {
  const std::string& type = text_member(param, "type");
  if (type == "checkbox") return schema::boolean().or_js();
  if (type == "array_editor") return schema::list(schema::any()).or_js_inside();
  if (type != "dropdown") return schema::text().or_js();
  std::vector<std::string> choices;
  for (const Json& option : member(param, "options")) {
    if (!option.at("value").is_string()) return schema::any().or_js_inside();
    choices.push_back(text_member(option, "value"));
  }
  return schema::choice(std::move(choices)).or_js();
}

Json declare_fields(const BlockSpec& spec) {
  Json fields = declare(spec.fields);
  for (Json& field : fields) {
    for (const Json& param : spec.params) {
      if (param.at("name") != field.at("name")) continue;
      field["shape"] = declare(control_for(param));
      if (param.at("type") == "integration_selector") field["picks"] = "integration";
      if (param.at("type") == "app_config_selector") field["picks"] = "app_config";
    }
  }
  return fields;
}

Json declare_handles(const BlockSpec& spec) {
  Json handles = Json::array();
  for (const HandleSpec& handle : spec.handles) {
    handles.push_back({{"name", name_of(handle.handle)},
                       {"meaning", handle.meaning},
                       {"takesSeveralEdges", holds_several_edges(handle.handle)},
                       {"wrapsChain", wraps_a_chain(handle.handle)}});
  }
  return handles;
}

Json kinds_of(const BlockSpec& spec) {
  Json kinds = Json::array();
  for (const Kind kind : {Kind::route, Kind::workflow, Kind::custom_block, Kind::flow}) {
    if (spec.refusal_on(kind).empty()) kinds.push_back(name_of(kind));
  }
  return kinds;
}

Json declare_block(const BlockSpec& spec) {
  Json json = {{"type", spec.type},
               {"name", spec.name},
               {"summary", spec.summary},
               {"details", spec.details},
               {"output", spec.output},
               {"kinds", kinds_of(spec)},
               {"handles", declare_handles(spec)},
               {"fields", declare_fields(spec)},
               {"example", parse_json(spec.example).value()},
               {"takesMultiple", spec.multiple != Multiple::unsupported},
               {"isHost", spec.uses_host == always}};
  if (!spec.code_field.empty()) json["codeField"] = spec.code_field;
  if (!spec.variable_field.empty()) json["variableField"] = spec.variable_field;
  if (!spec.connection_group.empty()) json["connectionGroup"] = spec.connection_group;
  if (!spec.own_name.empty()) json["ownName"] = spec.own_name;
  return json;
}

}  // namespace

Json declare_blocks(std::span<const BlockSpec* const> specs) {
  Json blocks = Json::array();
  Schema everything = schema::object({});
  for (const BlockSpec* spec : specs) {
    blocks.push_back(declare_block(*spec));
    everything.fields.insert(everything.fields.end(), spec->fields.begin(), spec->fields.end());
  }
  Json schemas = Json::object();
  for (const Schema* named : named_schemas(everything))
    schemas[named->name] = declare(named->resolved());
  return {{"blocks", std::move(blocks)},
          {"commonFields", declare(common_fields())},
          {"shapes", std::move(schemas)}};
}

}  // namespace easel
