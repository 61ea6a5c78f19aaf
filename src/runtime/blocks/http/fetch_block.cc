#include "base/net/body_text.h"
#include "base/net/http_wire.h"
#include "runtime/engine/block_type.h"
#include "runtime/engine/flow_text.h"
#include "runtime/engine/runtime.h"

namespace easel {
namespace {

struct Config {
  Expr url;
  bool strips_markup = true;
};

Task<Result<Next>> execute(const Step& step, const Config& config) {
  const std::string url(trim(CO_TRY(co_await step.text(config.url))));
  if (!to_lower(url).starts_with("http://") && !to_lower(url).starts_with("https://")) {
    co_return fail("url must start with http:// or https://, but is {}",
                   CO_TRY(step.excerpt(Value::text(url))));
  }
  OutboundRequest request{
      .url = url, .follow_redirects = false, .bytes_wanted = limits::page_bytes_max};
  // Only the start of the page may be read, and a part of a compressed stream cannot be inflated.
  request.headers.add("Accept-Encoding", "identity");
  const Result<OutboundReply> reply = co_await step.run.send(
      step.record, std::move(request), {.client = &step.run.runtime().host().web()});
  if (!reply)
    co_return fail_because("fetch failed", fmt::format("{}: {}", url, reply.error().with_cause()));
  if (!reply->location.empty())
    co_return fail_because("fetch follows no redirect", "use the new URL, " + reply->location);
  if (!reply->is_success()) {
    co_return Failure(
        {.message = "fetch failed",
         .cause = fmt::format("status {} {}", reply->status, status_text(reply->status)),
         .retry_after = std::string(reply->headers.get("Retry-After")),
         .kind = "fetch failed",
         .status = reply->status});
  }
  if (reply->is_cut || reply->body.size() > limits::page_bytes_max) {
    if (StepRow::Details* details = step.details()) details->is_cut_at_source = true;
    step.warn(fmt::format("Only the page's first {} MB were read (page_bytes_max).",
                          limits::page_bytes_max / limits::mib));
  }
  const HeaderValue type(reply->headers.get("Content-Type"));
  std::string text = CO_TRY(body_text(
      std::string_view(reply->body).substr(0, limits::page_bytes_max), type, BadBytes::replace));
  const bool is_xml = type.main.ends_with("xml");
  if (config.strips_markup && (is_xml || type.main.empty() || type.main.ends_with("html")))
    text = CO_TRY(step.realm().markup_text(std::move(text), is_xml));
  co_return clipped(step, text, {.characters = 8000});
}

}  // namespace

BlockType fetch_block() {
  return define_block<Config>(
      {.type = "fetch",
       .name = "Fetch",
       .summary = "Reads a public web page as text.",
       .output = "the text of its first 2 MB",
       .calls_outside = true,
       .example = R"({"url": "https://example.com/"})",
       .details = "It refuses private addresses and redirects, and waits 30 s. A flow clips the "
                  "text to 8000 characters."},
      {{&Config::url, required("url", schema::text().at_least(1).or_js())},
       {&Config::strips_markup, optional("strip_html", schema::boolean()).defaults_to(true)}},
      execute);
}

}  // namespace easel
