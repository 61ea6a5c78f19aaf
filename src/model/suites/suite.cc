#include "model/suites/suite.h"

#include <algorithm>
#include <array>
#include <map>

#include "base/crypto.h"
#include "base/limits.h"
#include "base/net/body_text.h"
#include "worker/routes/route.h"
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

Shape timeout_shape() { return shape::integer().between(1000, 600'000); }

Shape input_shape() {
  return shape::object(
             {optional("source", shape::choice({"raw", "script", "loader"})).defaults_to("raw"),
              optional("mode", shape::choice({"single", "cases"})).defaults_to("single"),
              optional("raw", shape::any()), optional("script", shape::code()),
              optional("loaderBlockId", shape::text()), optional("timeoutMs", timeout_shape())})
      .where(check_input);
}

const Shape& hook_shape() {
  static const Shape definition =
      shape::either({shape::object({required("kind", shape::choice({"json"})),
                                    required("value", shape::text().where(check_json_text))}),
                     shape::object({required("kind", shape::choice({"script"})),
                                    required("value", shape::code())})});
  return definition;
}

Shape mock_shape() {
  return shape::object({required("url", shape::text().at_most(2000).where(check_url_pattern)),
                        optional("method", shape::text()),
                        optional("status", shape::integer().between(200, 599)),
                        optional("headers", shape::map(shape::text(), shape::text())),
                        optional("body", shape::any()), optional("error", shape::text())});
}

Shape list_of(Shape item) {
  return shape::list(std::move(item)).at_most(limits::suite_list_items_max);
}

Field list_field(const char* name, Shape item, const char* help = "") {
  return optional(name, list_of(std::move(item)), help).defaults_to(Json::array());
}

}  // namespace

std::vector<Field> suite_fields() {
  const Shape values =
      shape::map(shape::text(), shape::either({shape::scalar(), shape::list(shape::scalar())}))
          .or_null();
  const Shape hook = shape::named("Hook", hook_shape);
  return {
      optional("description", shape::text().at_most(2000)).defaults_to(""),
      optional("routeParams", values),
      optional("queryParams", values),
      optional("headers", values),
      optional("contentType", shape::text().or_null()),
      optional("body", shape::any().or_null().where(check_size)),
      optional("input", input_shape().or_null(), "For a workflow or a flow."),
      list_field("assertions", assertion_shape()),
      list_field("hooks",
                 shape::object({required("blockId", shape::text()), optional("onBefore", hook),
                                optional("onAfter", hook)}),
                 "By block key. An onBefore of kind json skips the block and outputs the value."),
      list_field("httpMocks", mock_shape(), "They answer blocks and fetch. * in url is any text."),
      optional("setupBlockId", shape::text().or_null()),
      optional("teardownBlockId", shape::text().or_null()),
      optional("setupTimeoutMs", timeout_shape()).defaults_to(30'000),
      optional("teardownTimeoutMs", timeout_shape()).defaults_to(30'000),
      list_field("appConfigOverrides", shape::object({required("key", shape::text()),
                                                      required("value", shape::scalar())})),
      list_field("integrationOverrides", shape::object({required("existingId", shape::text()),
                                                        required("newId", shape::text())})),
      optional("runAlone", shape::boolean()).defaults_to(false)};
}

Result<> check_suite(const Json& fields, Kind kind) {
  const bool is_route = kind == Kind::route;
  if (is_route && fields.contains("input"))
    return invalid("input: is for a workflow or a flow. A route takes body.");
  for (const char* name : request_fields) {
    if (!is_route && !member(fields, name).empty())
      return invalid("{}: is for a route. A {} takes input.", name, name_of(kind));
  }
  const Json& assertions = member(fields, "assertions");
  for (std::size_t i = 0; i < assertions.size(); ++i) {
    if (const Result<> checked = check_assertion(assertions[i], is_route); !checked)
      return invalid("assertions[{}].{}", i, checked.error().message);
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
    return invalid("{}.blockId: no block \"{}\". Use a key from get_canvas. Similar keys: {}.",
                   place, shorten(key, 80), canvas.keys_like(key));
  }
  if (block->is_start() || block->type == block_type::response ||
      block->type == block_type::sticky_note)
    return invalid("{}.blockId: {} is of the type {}, which takes no hook.", place, key,
                   block->type);
  const Json& before = member(hook, "onBefore");
  const Json& after = member(hook, "onAfter");
  if (before.is_null() && after.is_null()) return invalid("{}: needs onBefore or onAfter", place);
  if (can_be_skipped(*TRY(catalog.resolve(block->type))) ||
      (after.is_null() && text_member(before, "kind") == "script"))
    return {};
  return invalid(
      "{}: {} steers the run, so it takes only an onBefore script that changes its input.", place,
      key);
}

bool can_be_skipped(const BlockSpec& spec) {
  if (spec.nesting == Nesting::transaction) return true;
  const bool only_decides = spec.branches() && spec.foresee == foresee::same_input;
  return !spec.handles.empty() && !only_decides &&
         std::ranges::none_of(spec.handles, wraps_a_chain, &HandleSpec::handle);
}

Handle skipping_handle(const BlockSpec& spec) {
  return spec.find_handle(Handle::source) != nullptr ? Handle::source : Handle::success;
}

Result<BuiltRequest> request_of(const Json& fields, const Json& settings) {
  RequestDraft draft{member(fields, "routeParams"), member(fields, "queryParams"),
                     member(fields, "headers"), member(fields, "body")};
  if (const std::string& given = text_member(fields, "contentType");
      !given.empty() && !draft.body.is_null())
    draft.headers["Content-Type"] = given;
  const HeaderValue type(body_type_of(settings, draft.headers));
  const bool is_bytes = !is_text_body("", type) && type.main != media_type::multipart;
  if (draft.body.is_string() && is_bytes) {
    const Result<std::string> bytes = from_base64(plain_text(draft.body));
    if (!bytes) return invalid("body: raw bytes are given as base64. {}", bytes.error().message);
    draft.body = *bytes;
  }
  return build_request(settings, draft);
}

std::map<std::string, std::string> helper_ids(const Json& fields) {
  const Json& input = member(fields, "input");
  std::map<std::string, std::string> ids = {{"setup", text_member(fields, "setupBlockId")},
                                            {"teardown", text_member(fields, "teardownBlockId")}};
  if (text_member(input, "source") == "loader") ids["loader"] = text_member(input, "loaderBlockId");
  std::erase_if(ids, [](const auto& entry) { return entry.second.empty(); });
  return ids;
}

}  // namespace easel
