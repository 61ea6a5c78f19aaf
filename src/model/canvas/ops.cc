#include "model/canvas/ops.h"

#include "base/limits.h"
#include "base/text.h"

namespace easel {
namespace {

Schema op(std::string name, std::vector<Field> fields) {
  fields.insert(fields.begin(), required("op", schema::choice({std::move(name)})));
  return schema::object(std::move(fields));
}

// An op on one block. It may state the block's type, and is refused if that is wrong.
Schema block_op(std::string name, std::vector<Field> fields) {
  fields.insert(fields.begin(), required("id", schema::text()));
  fields.push_back(optional("type", schema::text()).hidden());
  return op(std::move(name), std::move(fields));
}

std::optional<std::string> check_coordinate(const Json& value) {
  if (std::abs(value.get<double>()) <= limits::coordinate_max) return std::nullopt;
  return fmt::format("must be within {} of zero", limits::coordinate_max);
}

Schema data() { return schema::map(schema::text(), schema::any()); }

std::vector<Field> edge_fields() {
  return {required("from", schema::text()), required("to", schema::text()),
          optional("handle", schema::text())};
}

}  // namespace

Schema coordinate_schema() { return schema::number().where(check_coordinate); }

Schema position_schema() {
  return schema::object({required("x", coordinate_schema()), required("y", coordinate_schema())});
}

Schema ops_schema() {
  const Schema origin =
      schema::object({required("from", schema::text()), optional("handle", schema::text())});
  return schema::list(
             schema::either({
                 op("add_block",
                    {optional("ref", schema::text().between(1, 100),
                              "Your name for it in later ops."),
                     required("type", schema::text()), optional("data", data()),
                     optional("position", position_schema()), optional("connect_from", origin)}),
                 block_op("update_block", {required("data", data())}),
                 block_op("edit_code", {optional("field", schema::text()),
                                        required("old", schema::text().at_least(1)),
                                        required("new", schema::text())}),
                 block_op("remove_block", {}),
                 op("connect", edge_fields()),
                 op("disconnect", edge_fields()),
                 block_op("move_block", {required("position", position_schema())}),
                 block_op("restore_block", {}),
             }))
      .at_most(limits::ops_max);
}

}  // namespace easel
