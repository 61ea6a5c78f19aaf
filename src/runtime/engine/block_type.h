#pragma once

#include "model/canvas/block_spec.h"
#include "runtime/engine/source.h"
#include "runtime/engine/step.h"

namespace easel {

struct BlockType : BlockSpec {
  // Parses the data of one block, once for each plan.
  std::function<std::unique_ptr<const Action>(const Source& data)> prepare;
};

// A field, and the member of the block's Config that receives it.
template <class Config>
struct BoundField {
  template <class T>
  BoundField(T Config::* member, Field declared)
      : field(std::move(declared)),
        assign([member](const Source& source, Config& config) { read(source, config.*member); }) {}
  // For a field that only validation or the editor reads.
  BoundField(Field declared) : field(std::move(declared)) {}

  Field field;
  std::function<void(const Source&, Config&)> assign;
};

template <class Config>
using Execute = Task<Result<Next>> (*)(const Step& step, const Config& config);

template <class Config>
using Instruct = Json (*)(const Config& config, InstructionWriter& writer);

struct NoConfig {};

template <class Config>
BlockType define_block(BlockSpec spec, std::vector<BoundField<Config>> fields,
                       Execute<Config> execute, Instruct<Config> instruct = nullptr) {
  struct Configured : Action {
    Task<Result<Next>> run(const Step& step) const override { return function(step, config); }
    Json instruction(InstructionWriter& writer) const override {
      return instruct_function == nullptr ? Json() : instruct_function(config, writer);
    }
    Execute<Config> function;
    Instruct<Config> instruct_function;
    Config config{};
  };
  for (const auto& bound : fields) spec.fields.push_back(bound.field);
  auto prepare = [fields = std::move(fields), execute,
                  instruct](const Source& data) -> std::unique_ptr<const Action> {
    auto action = std::make_unique<Configured>();
    action->function = execute;
    action->instruct_function = instruct;
    for (const auto& [field, assign] : fields) {
      if (const auto source = data.member(field.name); source && assign)
        assign(*source, action->config);
    }
    return action;
  };
  return {std::move(spec), std::move(prepare)};
}

}  // namespace easel
