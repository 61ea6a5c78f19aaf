#include "model/canvas/ops.h"

#include "base/limits.h"
#include "base/text.h"

namespace easel {
namespace {

Shape op(std::string name, std::vector<Field> fields) {
  fields.insert(fields.begin(), required("op", shape::choice({std::move(name)})));
  return shape::object(std::move(fields));
}

// An op on one block. It may state the block's type, and is refused if that is wrong.
Shape block_op(std::string name, std::vector<Field> fields) {
  fields.insert(fields.begin(), required("id", shape::text()));
  fields.push_back(optional("type", shape::text()).hidden());
  return op(std::move(name), std::move(fields));
}

std::optional<std::string> check_coordinate(const Json& value) {
  if (std::abs(value.get<double>()) <= limits::coordinate_max) return std::nullopt;
  return fmt::format("must be within {} of zero", limits::coordinate_max);
}

Shape data() { return shape::map(shape::text(), shape::any()); }

std::vector<Field> edge_fields() {
  return {required("from", shape::text()), required("to", shape::text()),
          optional("handle", shape::text())};
}

}  // namespace

Shape coordinate_shape() { return shape::number().where(check_coordinate); }

Shape position_shape() {
  return shape::object({required("x", coordinate_shape()), required("y", coordinate_shape())});
}

Shape ops_shape() {
  const Shape origin =
      shape::object({required("from", shape::text()), optional("handle", shape::text())});
  return shape::list(shape::either({
                         op("add_block", {optional("ref", shape::text().between(1, 100),
                                                   "Your name for it in later ops."),
                                          required("type", shape::text()), optional("data", data()),
                                          optional("position", position_shape()),
                                          optional("connect_from", origin)}),
                         block_op("update_block", {required("data", data())}),
                         block_op("edit_code", {optional("field", shape::text()),
                                                required("old", shape::text().at_least(1)),
                                                required("new", shape::text())}),
                         block_op("remove_block", {}),
                         op("connect", edge_fields()),
                         op("disconnect", edge_fields()),
                         block_op("move_block", {required("position", position_shape())}),
                         block_op("restore_block", {}),
                     }))
      .at_most(limits::ops_max);
}

}  // namespace easel
