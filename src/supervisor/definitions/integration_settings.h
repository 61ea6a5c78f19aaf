#pragma once

// An integration's settings as they are stored, with `cfg:KEY` references to app config in them.

#include "runtime/connectors/variant.h"

namespace easel {

// The key that the value refers to, or "".
std::string referenced_key(const Json& value);

// Checks all but the references. `field` starts each message.
Result<> check_settings(const Variant& variant, const Json& settings, std::string_view field);
bool names_a_path(const Variant& variant, const Json& settings);

// The passwords and tokens in the settings, also those inside a URL.
std::vector<std::string> secrets_in(const Json& settings);
Json masked_settings(Json settings);
// Where `given` has what masked_settings() made of `stored`, it means that setting unchanged.
Json with_secrets_kept(Json given, const Json& stored);

}  // namespace easel
