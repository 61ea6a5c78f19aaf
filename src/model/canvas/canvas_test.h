#pragma once

#include "model/canvas/edit.h"
#include "model/canvas/validate.h"
#include "runtime/blocks/registry.h"
#include "runtime/script/compiler.h"

namespace easel {

// Short ways for tests to draw canvases of the built-in blocks.

inline const Catalog& test_catalog() {
  static const Catalog catalog = built_in_catalog();
  return catalog;
}

// `data` is JSON text. `from` is a key, with any handle after a dot.
inline Json add_op(const char* type, const std::string& data = "{}", const std::string& from = "") {
  Json op = {{"op", "add_block"}, {"type", type}, {"data", parse_json(data).value()}};
  if (!from.empty()) op["connect_from"] = {{"from", from}};
  return op;
}

inline Json connect_op(const std::string& from, const std::string& to) {
  return {{"op", "connect"}, {"from", from}, {"to", to}};
}

inline Json disconnect_op(const std::string& from, const std::string& to) {
  return {{"op", "disconnect"}, {"from", from}, {"to", to}};
}

inline Json update_op(const std::string& key, const std::string& data) {
  return {{"op", "update_block"}, {"id", key}, {"data", parse_json(data).value()}};
}

inline Json remove_op(const std::string& key) { return {{"op", "remove_block"}, {"id", key}}; }

inline Canvas edited(Canvas canvas, const std::vector<Json>& ops) {
  Result<Edit> edit = apply_ops(std::move(canvas), ops, test_catalog(), nullptr);
  if (!edit) throw std::runtime_error(edit.error().message);
  return std::move(edit->canvas);
}

inline Validation validation_of(const Canvas& canvas) {
  static ScriptCache cache;
  static ScriptCompiler compiler(cache);
  return validate(
      canvas, {canvas.kind, test_catalog(), std::bind_front(&ScriptCompiler::compile, &compiler)});
}

inline Issues issues_of(const Canvas& canvas) { return validation_of(canvas).issues; }

}  // namespace easel
