#pragma once

// What the files of this folder share. No other folder includes it.

#include <JavaScriptCore/JavaScript.h>

#include <string>

#include "runtime/script/value.h"

// JavaScriptCore exports these, but declares them only in headers that Debian does not install.
extern "C" {
using JSShouldTerminateCallback = bool (*)(JSContextRef, void* data);
void JSContextGroupSetExecutionTimeLimit(JSContextGroupRef, double seconds,
                                         JSShouldTerminateCallback, void* data);
void JSSynchronousGarbageCollectForDebugging(JSContextRef);
int jsc_options_set_boolean(const char* option, int value);  // its header needs all of GLib's
void JSGlobalContextSetUnhandledRejectionCallback(JSGlobalContextRef, JSObjectRef, JSValueRef*);
}

namespace easel {

// Owns a JSStringRef.
class EngineString {
 public:
  explicit EngineString(const std::string& utf8);
  explicit EngineString(JSStringRef adopted) : string_(adopted) {}
  EngineString(const EngineString&) = delete;
  EngineString& operator=(const EngineString&) = delete;
  ~EngineString() { JSStringRelease(string_); }

  JSStringRef get() const { return string_; }
  std::string utf8() const;

 private:
  JSStringRef string_;
};

// A value that is not a primitive. It stays plain data until a script needs it. From then on the
// engine's copy counts, since a script may change it.
struct Value::Cell {
  enum class Form { text, json, bytes, engine };

  Cell(Type value_type, Form data_form, std::string content)
      : type(value_type), form(data_form), data(std::move(content)) {}
  Cell(const Cell&) = delete;
  Cell& operator=(const Cell&) = delete;
  ~Cell() {
    if (reference != nullptr) JSValueUnprotect(context, reference);
  }

  void hold(JSContextRef owner, JSValueRef value) {
    JSValueProtect(owner, value);
    context = owner;
    reference = value;
    // Text cannot change, so both copies stay true.
    if (form == Form::text) return;
    form = Form::engine;
    std::string().swap(data);
  }

  Type type;
  Form form;
  std::string data;
  std::vector<std::string> typed_columns;  // of rows that are still JSON
  JSContextRef context = nullptr;
  JSValueRef reference = nullptr;
};

}  // namespace easel
