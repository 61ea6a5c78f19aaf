#pragma once

#include <functional>
#include <list>
#include <optional>
#include <span>
#include <vector>

#include "runtime/script/engine.h"
#include "runtime/script/value.h"

struct OpaqueJSValue;

namespace easel {

using NamedValue = std::pair<std::string, Value>;

// A global object in an Engine, and all that C++ can do with values there. Whatever may run a
// script's code, such as a getter, is held to the engine's limits and can fail.
class Context {
 public:
  // Missing arguments are not filled in. An error is thrown in the script.
  using Native = std::function<Result<Value>(std::span<const Value>)>;

  explicit Context(Engine& engine);
  Context(const Context&) = delete;
  Context& operator=(const Context&) = delete;
  virtual ~Context();

  // `name` is the file name that stack traces show.
  Result<Value> evaluate(const std::string& source, const std::string& name);
  // Parses `source` without running it.
  Result<> check_syntax(const std::string& source);
  Result<Value> call(const Value& function, std::span<const Value> arguments,
                     Instant deadline = no_deadline);
  Result<Value> call(const Value& function, std::initializer_list<Value> arguments,
                     Instant deadline = no_deadline) {
    return call(function, std::span(arguments), deadline);
  }
  Result<Value> call_method(const Value& object, const std::string& name,
                            std::initializer_list<Value> arguments = {});

  // As in a script, reading from null or undefined fails.
  Result<Value> get(const Value& object, const std::string& name);
  Result<Value> get(const Value& object, const Value& key);
  Result<> set(const Value& object, const std::string& name, const Value& value);
  Result<> set(const Value& object, const Value& key, const Value& value);

  bool is_array(const Value& value);
  bool is_symbol(const Value& value);
  // The elements of an array.
  Result<std::vector<Value>> items(const Value& array);
  // An object's enumerable properties.
  Result<std::vector<NamedValue>> entries(const Value& object);

  Result<Value> make_array(std::span<const Value> items);
  Result<Value> make_object(std::span<const NamedValue> entries);
  Result<Value> make_object(std::initializer_list<NamedValue> entries) {
    return make_object(std::span(entries));
  }
  Result<Value> make_heir(const Value& prototype);
  // The function lives as long as the context.
  Value make_function(Native native);

  // String(value)
  Result<std::string> to_text(const Value& value);
  // JSON.stringify(value), and "null" where that gives nothing.
  Result<std::string> to_json(const Value& value);
  // An error gives the position. An integer beyond 2^53 becomes a BigInt.
  Result<Value> parse_json(const std::string& text);
  // Nothing unless the value is a Uint8Array.
  std::optional<std::string> copy_bytes(const Value& value);

  Progress& progress() { return engine_.progress_; }
  RecordingFlags& recording() { return engine_.recording_; }
  Value share_recording_flags();
  // While this is on, scripts get more CPU time.
  void set_replaying(bool is_replaying) { engine_.is_replaying_ = is_replaying; }
  // Goes up each time that a limit stops a script.
  std::uint64_t limits_passed() const { return engine_.limits_passed_; }
  // The text or the JSON of a value that has not needed the engine. Otherwise null.
  static const std::string* plain_data(const Value& value);

  // Of the whole engine, old objects included.
  void collect_garbage();

 protected:
  // The cells of progress(), as an Int32Array on the same memory.
  Value share_progress();
  virtual Error describe(const Value& thrown);
  // Calls one of the prelude's functions.
  virtual Result<Value> ask_prelude(const char* function, std::initializer_list<Value> arguments);
  // `handler` gets the promise and the reason.
  void on_unhandled_rejection(const Value& handler);

 private:
  using Reference = const OpaqueJSValue*;
  struct BoundNative;

  // The one function that enters the engine. `action` gets the place for an exception.
  template <class Action>
  Result<Value> enter(Action action, Instant deadline = no_deadline);
  Result<Value> apply(const Value& function, const Value& self, std::span<const Value> arguments,
                      Instant deadline);
  Value wrap(Reference reference);
  Result<Reference> unwrap(const Value& value);
  Result<OpaqueJSValue*> unwrap_object(const Value& value);
  Result<> materialise(Value::Cell& cell);
  static Reference call_native(const OpaqueJSContext*, OpaqueJSValue* function, OpaqueJSValue*,
                               std::size_t count, const Reference* arguments, Reference* exception);

  Engine& engine_;
  OpaqueJSContext* context_;
  std::list<BoundNative> natives_;
};

struct Context::BoundNative {
  Context& context;
  Native function;
};

}  // namespace easel
