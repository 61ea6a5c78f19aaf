#include "model/suites/suite.h"

#include <algorithm>
#include <array>
#include <map>

#include "base/crypto.h"
#include "base/limits.h"
#include "base/net/body_text.h"
#include "model/routes/route_settings.h"
#include "model/suites/assertions.h"

namespace easel {
namespace {

constexpr std::array<const char*, 5> request_fields = {"routeParams", "queryParams", "headers",
                                                       "contentType", "body"};

std::optional<std::string> check_size(const Json& value) {
  if (to_text(value).size() <= limits::suite_value_bytes_max) return std::nullopt;
  return fmt::format("is larger than {} MB (suite_value_bytes_max)",
                     limits::suite_value_bytes_max / limits::mib);
}

std::optional<std::string> check_json_text(const Json& text) {
  const Result<Json> parsed = parse_json(plain_text(text));
  return parsed ? std::nullopt : std::optional("is not JSON: " + parsed.error().message);
}

std::optional<std::string> check_url_pattern(const Json& pattern) {
  const std::string text = to_lower(plain_text(pattern));
  if (text.starts_with('*') || text.starts_with("http://") || text.starts_with("https://"))
    return std::nullopt;
  return "must start with http://, https:// or *";
}

std::optional<std::string> check_input(const Json& input) {
  const std::string& source = text_member(input, "source");
  if (source == "script" && trim(text_member(input, "script")).empty())
    return "the source script needs \"script\"";
  if (source == "loader" && text_member(input, "loaderBlockId").empty())
    return "the source loader needs \"loaderBlockId\"";
  const Json& raw = member(input, "raw");
  if (source == "script" || source == "loader" || text_member(input, "mode") != "cases")
    return check_size(input);
  if (raw.is_array() && !raw.empty() && raw.size() <= limits::test_cases_max)
    return check_size(input);
  return fmt::format("with the mode cases, raw must be a list of 1 to {} cases (test_cases_max)",
                     limits::test_cases_max);
}

Schema timeout_schema() { return schema::integer().between(1000, 600'000); }

Schema input_schema() {
  return schema::object(
             {optional("source", schema::choice({"raw", "script", "loader"})).defaults_to("raw"),
              optional("mode", schema::choice({"single", "cases"})).defaults_to("single"),
              optional("raw", schema::any()), optional("script", schema::code()),
              optional("loaderBlockId", schema::text()), optional("timeoutMs", timeout_schema())})
      .where(check_input);
}

const Schema& hook_schema() {
  static const Schema definition =
      schema::either({schema::object({required("kind", schema::choice({"json"})),
                                      required("value", schema::text().where(check_json_text))}),
                      schema::object({required("kind", schema::choice({"script"})),
                                      required("value", schema::code())})});
  return definition;
}

Schema mock_schema() {
  return schema::object({required("url", schema::text().at_most(2000).where(check_url_pattern)),
                         optional("method", schema::text()),
                         optional("status", schema::integer().between(200, 599)),
                         optional("headers", schema::map(schema::text(), schema::text())),
                         optional("body", schema::any()), optional("error", schema::text())});
}

Schema list_of(Schema item) {
  return schema::list(std::move(item)).at_most(limits::suite_list_items_max);
}

Field list_field(const char* name, Schema item, const char* help = "") {
  return optional(name, list_of(std::move(item)), help).defaults_to(Json::array());
}

}  // namespace

std::vector<Field> suite_fields() {
  const Schema values =
      schema::map(schema::text(),
                  schema::either({schema::scalar(), schema::list(schema::scalar())}))
          .or_null();
  const Schema hook = schema::named("Hook", hook_schema);
  return {
      optional("description", schema::text().at_most(2000)).defaults_to(""),
      optional("routeParams", values),
      optional("queryParams", values),
      optional("headers", values),
      optional("contentType", schema::text().or_null()),
      optional("body", schema::any().or_null().where(check_size)),
      optional("input", input_schema().or_null(), "For a workflow or a flow."),
      list_field("assertions", assertion_schema()),
      list_field("hooks",
                 schema::object({required("blockId", schema::text()), optional("onBefore", hook),
                                 optional("onAfter", hook)}),
                 "By block key. An onBefore of kind json skips the block and outputs the value."),
      list_field("httpMocks", mock_schema(), "They answer blocks and fetch. * in url is any text."),
      optional("setupBlockId", schema::text().or_null()),
      optional("teardownBlockId", schema::text().or_null()),
      optional("setupTimeoutMs", timeout_schema()).defaults_to(30'000),
      optional("teardownTimeoutMs", timeout_schema()).defaults_to(30'000),
      list_field("appConfigOverrides", schema::object({required("key", schema::text()),
                                                       required("value", schema::scalar())})),
      list_field("integrationOverrides", schema::object({required("existingId", schema::text()),
                                                         required("newId", schema::text())})),
      optional("runAlone", schema::boolean()).defaults_to(false)};
}

Result<> check_suite(const Json& fields, Kind kind) {
  const bool is_route = kind == Kind::route;
  if (is_route && fields.contains("input"))
    return invalid_field("input", "is for a workflow or a flow. A route takes body.");
  for (const char* name : request_fields) {
    if (!is_route && !member(fields, name).empty())
      return invalid_field(name, "is for a route. A {} takes input.", name_of(kind));
  }
  const Json& assertions = member(fields, "assertions");
  for (std::size_t i = 0; i < assertions.size(); ++i) {
    if (const Result<> checked = check_assertion(assertions[i], is_route); !checked)
      return inside_field(fmt::format("assertions[{}]", i), checked.error());
  }
  if (to_text(fields).size() <= limits::suite_bytes_max) return {};
  return invalid("the suite is larger than {} MB (suite_bytes_max)",
                 limits::suite_bytes_max / limits::mib);
}

Result<> check_hook(const Json& hook, const Canvas& canvas, const Catalog& catalog,
                    const std::string& place) {
  const std::string& key = text_member(hook, "blockId");
  const Block* block = canvas.find(key);
  if (block == nullptr) {
    return invalid_field(place + ".blockId",
                         "no block \"{}\". Use a key from get_canvas. Similar keys: {}.",
                         shorten(key, 80), canvas.keys_like(key));
  }
  if (block->is_start() || block->type == block_type::response ||
      block->type == block_type::sticky_note)
    return invalid_field(place + ".blockId", "{} is of the type {}, which takes no hook.", key,
                         block->type);
  const Json& before = member(hook, "onBefore");
  const Json& after = member(hook, "onAfter");
  if (before.is_null() && after.is_null()) return invalid_field(place, "needs onBefore or onAfter");
  if (can_be_skipped(*TRY(catalog.resolve(block->type))) ||
      (after.is_null() && text_member(before, "kind") == "script"))
    return {};
  return invalid_field(
      place, "{} steers the run, so it takes only an onBefore script that changes its input.", key);
}

bool can_be_skipped(const BlockSpec& spec) {
  if (spec.nesting == Nesting::transaction) return true;
  const bool only_decides = spec.branches() && spec.infer == infer::same_input;
  return !spec.handles.empty() && !only_decides &&
         std::ranges::none_of(spec.handles, wraps_a_chain, &HandleSpec::handle);
}

Handle skipping_handle(const BlockSpec& spec) {
  return spec.find_handle(Handle::source) != nullptr ? Handle::source : Handle::success;
}

Result<BuiltRequest> request_of(const Json& fields, const ItemSettings& settings) {
  RequestDraft draft{member(fields, "routeParams"), member(fields, "queryParams"),
                     member(fields, "headers"), member(fields, "body")};
  if (const std::string& given = text_member(fields, "contentType");
      !given.empty() && !draft.body.is_null())
    draft.headers["Content-Type"] = given;
  const HeaderValue type(body_type_of(settings, draft.headers));
  const bool is_bytes = !is_text_body("", type) && type.main != media_type::multipart;
  if (draft.body.is_string() && is_bytes) {
    const Result<std::string> bytes = from_base64(plain_text(draft.body));
    if (!bytes)
      return invalid_field("body", "raw bytes are given as base64. {}", bytes.error().message);
    draft.body = *bytes;
  }
  return build_request(settings, draft);
}

}  // namespace easel
