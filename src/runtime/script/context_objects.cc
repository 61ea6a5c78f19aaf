// Reading and making objects.
#include "runtime/script/entry.h"

namespace easel {

Result<Value> Context::get(const Value& object, const std::string& name) {
  if (object.is_nullish()) return fail("Cannot read \"{}\" of {}", name, object.type_name());
  JSObjectRef target = TRY(unwrap_object(object));
  const EngineString key(name);
  return enter([&](JSValueRef* exception) {
    return JSObjectGetProperty(context_, target, key.get(), exception);
  });
}

Result<Value> Context::get(const Value& object, const Value& key) {
  JSObjectRef target = TRY(unwrap_object(object));
  const JSValueRef property = TRY(unwrap(key));
  return enter([&](JSValueRef* exception) {
    return JSObjectGetPropertyForKey(context_, target, property, exception);
  });
}

Result<> Context::set(const Value& object, const std::string& name, const Value& value) {
  return set(object, Value::text(name), value);
}

Result<> Context::set(const Value& object, const Value& key, const Value& value) {
  JSObjectRef target = TRY(unwrap_object(object));
  const JSValueRef property = TRY(unwrap(key));
  const JSValueRef content = TRY(unwrap(value));
  TRY(enter([&](JSValueRef* exception) {
    JSObjectSetPropertyForKey(context_, target, property, content, kJSPropertyAttributeNone,
                              exception);
    return nullptr;
  }));
  return {};
}

bool Context::is_array(const Value& value) {
  const Value::Cell* cell = value.cell();
  if (cell == nullptr) return false;
  if (cell->form == Value::Cell::Form::json) return cell->data.starts_with('[');
  return cell->reference != nullptr && JSValueIsArray(context_, cell->reference);
}

bool Context::is_symbol(const Value& value) {
  const Value::Cell* cell = value.cell();
  return cell != nullptr && cell->reference != nullptr &&
         JSValueIsSymbol(context_, cell->reference);
}

Result<std::vector<Value>> Context::items(const Value& array) {
  const Value length = TRY(get(array, "length"));
  if (!length.is_number()) return fail("Expected a list, got {}", array.type_name());
  if (length.as_number() > limits::list_items_max) {
    return fail("A list has more than list_items_max ({}) items", limits::list_items_max);
  }
  std::vector<Value> result;
  for (std::size_t i = 0; static_cast<double>(i) < length.as_number(); ++i) {
    result.push_back(TRY(get(array, Value::number(static_cast<double>(i)))));
  }
  return result;
}

Result<std::vector<NamedValue>> Context::entries(const Value& object) {
  JSObjectRef target = TRY(unwrap_object(object));
  std::vector<NamedValue> result;
  TRY(enter([&](JSValueRef*) {
    JSPropertyNameArrayRef names = JSObjectCopyPropertyNames(context_, target);
    for (std::size_t i = 0; i < JSPropertyNameArrayGetCount(names); ++i) {
      result.emplace_back(
          EngineString(JSStringRetain(JSPropertyNameArrayGetNameAtIndex(names, i))).utf8(),
          Value());
    }
    JSPropertyNameArrayRelease(names);
    return nullptr;
  }));
  for (auto& [name, value] : result) value = TRY(get(object, name));
  return result;
}

Result<Value> Context::make_array(std::span<const Value> items) {
  std::vector<JSValueRef> references;
  references.reserve(items.size());
  for (const Value& item : items) references.push_back(TRY(unwrap(item)));
  return enter([&](JSValueRef* exception) {
    return JSObjectMakeArray(context_, references.size(), references.data(), exception);
  });
}

Result<Value> Context::make_object(std::span<const NamedValue> entries) {
  JSObjectRef object = JSObjectMake(context_, nullptr, nullptr);
  const JSValueRef prototype = JSObjectGetPrototype(context_, object);
  Value result = wrap(object);
  // Without a prototype, "__proto__" is a name like any other.
  JSObjectSetPrototype(context_, object, JSValueMakeNull(context_));
  for (const auto& [name, value] : entries) TRY(set(result, name, value));
  JSObjectSetPrototype(context_, object, prototype);
  return result;
}

Value Context::share_progress() {
  return wrap(JSObjectMakeTypedArrayWithBytesNoCopy(context_, kJSTypedArrayTypeInt32Array,
                                                    &progress().cells, sizeof(Progress::Cells),
                                                    nullptr, nullptr, nullptr));
}

Result<Value> Context::make_heir(const Value& prototype) {
  JSObjectRef object = JSObjectMake(context_, nullptr, nullptr);
  JSObjectSetPrototype(context_, object, TRY(unwrap(prototype)));
  return wrap(object);
}

Value Context::share_recording_flags() {
  return wrap(JSObjectMakeTypedArrayWithBytesNoCopy(context_, kJSTypedArrayTypeInt32Array,
                                                    &recording(), sizeof(RecordingFlags), nullptr,
                                                    nullptr, nullptr));
}

}  // namespace easel
