#include "runtime/engine/block_type.h"

namespace easel {
namespace {

// No edge can enter a note.
Task<Result<Next>> execute(const Step&, const NoConfig&) { std::unreachable(); }

}  // namespace

BlockType sticky_note_block() {
  return define_block<NoConfig>(
      {.type = "sticky_note",
       .name = "Sticky Note",
       .summary = "A note for whoever reads the canvas. It never runs.",
       .handles = {},
       .output = "nothing",
       .example = R"({"notes": "Prices are in cents."})"},
      {optional("notes", schema::text()),
       optional("color", schema::choice({"red", "blue", "green", "yellow"})).defaults_to("yellow"),
       optional("size", schema::object({optional("width", schema::number()).defaults_to(100),
                                        optional("height", schema::number()).defaults_to(100)}))},
      execute);
}

}  // namespace easel
