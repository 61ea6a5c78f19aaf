#include "cli/junit.h"

#include <algorithm>
#include <cstdio>

#include <libxml/tree.h>

#include "base/text.h"

namespace easel {
namespace {

const xmlChar* xml(const char* text) { return reinterpret_cast<const xmlChar*>(text); }

// XML has no way to write most control characters.
std::string printable(std::string text) {
  std::ranges::replace_if(text, [](char c) { return is_control(c) && c != '\n'; }, ' ');
  return text;
}

xmlNode* add_element(xmlNode* parent, const char* name, const Json& attributes,
                     const std::string& text = "") {
  xmlNode* element = xmlNewTextChild(parent, nullptr, xml(name),
                                     text.empty() ? nullptr : xml(printable(text).c_str()));
  for (const auto& [key, value] : attributes.items())
    xmlNewProp(element, xml(key.c_str()), xml(printable(plain_text(value)).c_str()));
  return element;
}

void add_suite(xmlNode* root, const std::string& target, const Json& suite) {
  const Json& cases = suite.at("cases");
  const auto count = [&](const char* status) {
    return std::ranges::count_if(cases,
                                 [&](const Json& each) { return each.at("status") == status; });
  };
  const std::string name = fmt::format("{}: {}", target, text_member(suite, "name"));
  xmlNode* element =
      add_element(root, "testsuite",
                  {{"name", name},
                   {"tests", cases.size()},
                   {"failures", count("failed")},
                   {"errors", count("error") + count("timeout")},
                   {"time", fmt::format("{:.3f}", suite.at("durationMs").get<double>() / 1000)}});
  for (const Json& each : cases) {
    xmlNode* test =
        add_element(element, "testcase", {{"classname", name}, {"name", each.at("name")}});
    if (each.at("status") == "passed") continue;
    auto reasons = each.at("failedChecks").get<std::vector<std::string>>();
    if (each.contains("error") || reasons.empty()) reasons.push_back(text_member(each, "error"));
    add_element(test, each.at("status") == "failed" ? "failure" : "error",
                {{"message", reasons.front()}}, join(reasons, "\n"));
  }
  if (!suite.at("teardownError").is_null())
    add_element(element, "system-err", Json::object(), text_member(suite, "teardownError"));
}

}  // namespace

Result<> write_junit_report(const std::string& file, const Json& runs) {
  const std::unique_ptr<xmlDoc, decltype(&xmlFreeDoc)> document(xmlNewDoc(xml("1.0")), xmlFreeDoc);
  xmlNode* root = xmlNewNode(nullptr, xml("testsuites"));
  xmlDocSetRootElement(document.get(), root);
  for (const Json& run : runs) {
    for (const Json& suite : run.at("suites"))
      add_suite(root, text_member(run, "targetName"), suite);
  }
  const std::unique_ptr<std::FILE, decltype(&std::fclose)> stream(std::fopen(file.c_str(), "we"),
                                                                  std::fclose);
  if (!stream || xmlDocFormatDump(stream.get(), document.get(), 1) < 0 ||
      std::fflush(stream.get()) != 0)
    return fail_with_errno("Cannot write " + file);
  return {};
}

}  // namespace easel
