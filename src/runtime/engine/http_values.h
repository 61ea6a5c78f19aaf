#pragma once

// Between a run's values and the parts of HTTP messages.

#include "runtime/engine/exchange.h"
#include "runtime/script/realm.h"

namespace easel {

// "" if the name is absent, and a list if it is repeated.
Result<Value> query_value(Realm& realm, const Exchange& exchange, const std::string& name);
Result<Value> path_value(Realm& realm, const Exchange& exchange, const std::string& name);

// The body of another server's answer: null, parsed JSON, text or bytes.
Result<Value> decode_answer(Realm& realm, std::string bytes, std::string_view content_type);

// The bytes of a request to another server. Sets Content-Type unless `headers` has one.
Result<std::string> encode_request_body(Realm& realm, const Value& body, Headers& headers);

// Makes the value the body of a route's reply. Sets Content-Type unless the reply has one.
Result<> set_reply_body(Realm& realm, const Value& body, HttpResponse& reply);

}  // namespace easel
