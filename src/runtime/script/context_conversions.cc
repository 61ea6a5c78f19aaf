// Values on their way into the engine and out of it.
#include <cstring>

#include "runtime/script/entry.h"

namespace easel {

namespace {

constexpr std::size_t short_text_chars_max = 512;

// Copying takes the engine's lock once. Protecting a value, reading it and releasing it takes the
// lock three times.
std::optional<std::string> short_text(JSContextRef context, JSValueRef reference) {
  JSStringRef copy = JSValueToStringCopy(context, reference, nullptr);
  if (copy == nullptr) return std::nullopt;
  const EngineString string(copy);
  if (JSStringGetLength(copy) > short_text_chars_max) return std::nullopt;
  std::string text = string.utf8();
  // This may stand for half of a surrogate pair, which only the engine's own string keeps.
  if (text.contains("\uFFFD")) return std::nullopt;
  return text;
}

}  // namespace

Value Context::wrap(JSValueRef reference) {
  Value::Type type = Value::Type::object;
  switch (JSValueGetType(context_, reference)) {
    case kJSTypeUndefined:
      return {};
    case kJSTypeNull:
      return Value::null();
    case kJSTypeBoolean:
      return Value::boolean(JSValueToBoolean(context_, reference));
    case kJSTypeNumber:
      return Value::number(JSValueToNumber(context_, reference, nullptr));
    case kJSTypeString:
      if (std::optional<std::string> text = short_text(context_, reference))
        return Value::text(std::move(*text));
      type = Value::Type::text;
      break;
    case kJSTypeBigInt:
      type = Value::Type::big_integer;
      break;
    default:
      break;
  }
  auto cell = std::make_shared<Value::Cell>(type, Value::Cell::Form::engine, "");
  cell->hold(context_, reference);
  return Value(std::move(cell));
}

Result<JSValueRef> Context::unwrap(const Value& value) {
  if (Value::Cell* cell = value.cell()) {
    if (cell->reference == nullptr) TRY(materialise(*cell));
    return cell->reference;
  }
  if (value.is_undefined()) return JSValueMakeUndefined(context_);
  if (value.is_nullish()) return JSValueMakeNull(context_);
  if (value.is_number()) return JSValueMakeNumber(context_, value.as_number());
  return JSValueMakeBoolean(context_, value.is_truthy());
}

Result<JSObjectRef> Context::unwrap_object(const Value& value) {
  const JSValueRef reference = TRY(unwrap(value));
  // JSValueIsObject() comes first because, unlike JSValueToObject(), it takes no lock on the
  // engine.
  if (JSValueIsObject(context_, reference)) return const_cast<JSObjectRef>(reference);
  JSObjectRef object = JSValueToObject(context_, reference, nullptr);
  if (object == nullptr) return fail("Expected an object, got {}", value.type_name());
  return object;
}

Result<> Context::materialise(Value::Cell& cell) {
  if (cell.form == Value::Cell::Form::text) {
    cell.hold(context_, JSValueMakeString(context_, EngineString(cell.data).get()));
  } else if (cell.form == Value::Cell::Form::json) {
    const Value parsed = TRY(parse_json(cell.data));
    if (!cell.typed_columns.empty())
      TRY(ask_prelude("reviveRows", {parsed, Value::of(cell.typed_columns)}));
    cell.hold(context_, TRY(unwrap(parsed)));
  } else {
    JSObjectRef array =
        JSObjectMakeTypedArray(context_, kJSTypedArrayTypeUint8Array, cell.data.size(), nullptr);
    if (array == nullptr) return fail("No memory for {} bytes", cell.data.size());
    cell.data.copy(static_cast<char*>(JSObjectGetTypedArrayBytesPtr(context_, array, nullptr)),
                   cell.data.size());
    cell.hold(context_, array);
  }
  return {};
}

Result<std::string> Context::to_text(const Value& value) {
  if (value.is_text()) return value.as_text();
  const JSValueRef reference = TRY(unwrap(value));
  std::string text;
  TRY(enter([&](JSValueRef* exception) {
    if (JSStringRef string = JSValueToStringCopy(context_, reference, exception))
      text = EngineString(string).utf8();
    return nullptr;
  }));
  return text;
}

Result<std::string> Context::to_json(const Value& value) {
  if (value.is_unparsed_json()) return value.cell()->data;
  const JSValueRef reference = TRY(unwrap(value));
  std::string text = "null";
  TRY(enter([&](JSValueRef* exception) {
    if (JSStringRef json = JSValueCreateJSONString(context_, reference, 0, exception))
      text = EngineString(json).utf8();
    return nullptr;
  }));
  return text;
}

Result<Value> Context::parse_json(const std::string& text) {
  const JsonOutline outline = TRY(outline_json(text));
  const JSValueRef parsed = JSValueMakeFromJSONString(context_, EngineString(text).get());
  // The engine's own error has no position.
  if (parsed == nullptr) return invalid("{}", json_syntax_error(text));
  return outline.has_long_integer ? ask_prelude("parseBigJson", {Value::text(text)}) : wrap(parsed);
}

Result<Value> Context::ask_prelude(const char*, std::initializer_list<Value>) {
  return fail("This context has no prelude");
}

std::optional<std::string> Context::copy_bytes(const Value& value) {
  const Value::Cell* cell = value.cell();
  if (cell != nullptr && cell->form == Value::Cell::Form::bytes) return cell->data;
  if (cell == nullptr || cell->reference == nullptr ||
      JSValueGetTypedArrayType(context_, cell->reference, nullptr) != kJSTypedArrayTypeUint8Array) {
    return std::nullopt;
  }
  JSObjectRef array = JSValueToObject(context_, cell->reference, nullptr);
  const std::size_t length = JSObjectGetTypedArrayByteLength(context_, array, nullptr);
  if (length == 0) return "";
  // The pointer is to the start of the buffer, and not of this view.
  const std::size_t offset = JSObjectGetTypedArrayByteOffset(context_, array, nullptr);
  return std::string(
      static_cast<const char*>(JSObjectGetTypedArrayBytesPtr(context_, array, nullptr)) + offset,
      length);
}

const std::string* Context::plain_data(const Value& value) {
  const Value::Cell* cell = value.cell();
  const bool is_plain = cell != nullptr && (cell->form == Value::Cell::Form::text ||
                                            cell->form == Value::Cell::Form::json);
  return is_plain ? &cell->data : nullptr;
}

}  // namespace easel
