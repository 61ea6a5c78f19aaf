#include <map>
#include <set>

#include "base/text.h"
#include "model/canvas/checks.h"
#include "model/canvas/graph.h"
#include "model/canvas/template.h"

namespace easel {

void check_templates(const Canvas& canvas, const std::vector<Passage>& passages, Issues& issues) {
  const Graph graph(canvas);
  std::map<std::string, std::set<std::string>> downstream;  // by key
  for (const Passage& passage : passages) {
    if (passage.finding.kind != Finding::Kind::literal) continue;
    std::set<std::string> keys;
    for (const TemplatePart& part : parse_template(passage.finding.text)) keys.insert(part.key);
    keys.erase("");
    for (const std::string& key : keys) {
      if (canvas.find(key) == nullptr) {
        issues.warn(passage.block, "{0}: there is no block {1}, so {{{{{1}}}}} is empty. {2}",
                    passage.place(), shorten(key, 80), suggestion(key, canvas.keys()));
        continue;
      }
      if (!downstream.contains(key)) downstream[key] = graph.reach({key});
      if (key != passage.block && downstream[key].contains(passage.block)) continue;
      issues.warn(passage.block,
                  "{0}: {1} is not upstream of {2}, so {{{{{1}}}}} may be empty. Connect them.",
                  passage.place(), key, passage.block);
    }
  }
}

}  // namespace easel
