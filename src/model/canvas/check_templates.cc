#include <map>
#include <set>

#include "base/text.h"
#include "model/canvas/checks.h"
#include "model/canvas/graph.h"
#include "model/canvas/template.h"

namespace easel {

void check_templates(const Canvas& canvas, const std::vector<FieldText>& field_texts,
                     Issues& issues) {
  const Graph graph(canvas);
  std::map<std::string, std::set<std::string>> downstream;  // by key
  for (const FieldText& field_text : field_texts) {
    if (field_text.finding.kind != Finding::Kind::literal) continue;
    std::set<std::string> keys;
    for (const TemplatePart& part : parse_template(field_text.finding.text)) keys.insert(part.key);
    keys.erase("");
    for (const std::string& key : keys) {
      if (canvas.find(key) == nullptr) {
        issues.warn(field_text.place(), "{0}: there is no block {1}, so {{{{{1}}}}} is empty. {2}",
                    field_text.place().text(), shorten(key, 80), suggestion(key, canvas.keys()));
        continue;
      }
      if (!downstream.contains(key)) downstream[key] = graph.reach({key});
      if (key != field_text.block && downstream[key].contains(field_text.block)) continue;
      issues.warn(field_text.place(),
                  "{0}: {1} is not upstream of {2}, so {{{{{1}}}}} may be empty. Connect them.",
                  field_text.place().text(), key, field_text.block);
    }
  }
}

}  // namespace easel
