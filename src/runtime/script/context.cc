// Calls, in both directions.
#include "runtime/script/context.h"

#include "runtime/script/entry.h"

namespace easel {

Context::Context(Engine& engine)
    : engine_(engine), context_(JSGlobalContextCreateInGroup(engine.group_, nullptr)) {}

Context::~Context() {
  natives_.clear();  // they may hold values
  JSGlobalContextRelease(context_);
}

void Context::collect_garbage() { JSSynchronousGarbageCollectForDebugging(context_); }

Result<Value> Context::evaluate(const std::string& source, const std::string& name) {
  const EngineString code(source);
  const EngineString url(name);
  return enter([&](JSValueRef* exception) {
    return JSEvaluateScript(context_, code.get(), nullptr, url.get(), 1, exception);
  });
}

Result<> Context::check_syntax(const std::string& source) {
  const EngineString code(source);
  TRY(enter([&](JSValueRef* exception) {
    JSCheckScriptSyntax(context_, code.get(), nullptr, 1, exception);
    return nullptr;
  }));
  return {};
}

Result<Value> Context::call(const Value& function, std::span<const Value> arguments,
                            Instant deadline) {
  return apply(function, Value(), arguments, deadline);
}

Result<Value> Context::call_method(const Value& object, const std::string& name,
                                   std::initializer_list<Value> arguments) {
  const Value method = TRY(get(object, name));
  return apply(method, object, arguments, no_deadline);
}

Result<Value> Context::apply(const Value& function, const Value& self,
                             std::span<const Value> arguments, Instant deadline) {
  JSObjectRef callee = TRY(unwrap_object(function));
  JSObjectRef receiver = nullptr;
  if (!self.is_undefined()) receiver = TRY(unwrap_object(self));
  // The values protect what these point to.
  std::vector<JSValueRef> references;
  references.reserve(arguments.size());
  for (const Value& argument : arguments) references.push_back(TRY(unwrap(argument)));
  return enter(
      [&](JSValueRef* exception) {
        return JSObjectCallAsFunction(context_, callee, receiver, references.size(),
                                      references.data(), exception);
      },
      deadline);
}

Value Context::make_function(Native native) {
  static JSClassRef native_class = [] {
    JSClassDefinition definition = kJSClassDefinitionEmpty;
    definition.callAsFunction = call_native;
    return JSClassCreate(&definition);
  }();
  natives_.push_back({*this, std::move(native)});
  return wrap(JSObjectMake(context_, native_class, &natives_.back()));
}

JSValueRef Context::call_native(JSContextRef, JSObjectRef function, JSObjectRef, std::size_t count,
                                const JSValueRef* arguments, JSValueRef* exception) {
  auto& [self, native] = *static_cast<BoundNative*>(JSObjectGetPrivate(function));
  const auto attempt = [&]() -> Result<JSValueRef> {
    // No C++ exception may unwind through the engine's frames.
    try {
      std::vector<Value> values;
      values.reserve(count);
      for (const JSValueRef argument : std::span(arguments, count))
        values.push_back(self.wrap(argument));
      const Value result = TRY(native(values));
      // The text goes straight to the engine, so it needs no protection from the collector.
      if (result.is_text() && result.cell()->reference == nullptr)
        return JSValueMakeString(self.context_, EngineString(result.cell()->data).get());
      return self.unwrap(result);
    } catch (const std::exception& error) {
      return fail("{}", error.what());
    }
  };
  const Result<JSValueRef> result = attempt();
  if (result) return *result;
  const JSValueRef message =
      JSValueMakeString(self.context_, EngineString(result.error().with_cause()).get());
  *exception = JSObjectMakeError(self.context_, 1, &message, nullptr);
  return JSValueMakeUndefined(self.context_);
}

void Context::on_unhandled_rejection(const Value& handler) {
  JSGlobalContextSetUnhandledRejectionCallback(context_, unwrap_object(handler).value(), nullptr);
}

Error Context::describe(const Value& thrown) {
  return {.message = to_text(thrown).value_or("Unknown error")};
}

}  // namespace easel
