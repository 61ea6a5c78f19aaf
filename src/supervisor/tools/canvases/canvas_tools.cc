#include "model/canvas/ops.h"
#include "supervisor/tools/canvases/canvases.h"
#include "supervisor/tools/canvases/database_check.h"
#include "supervisor/tools/result_schemas.h"

namespace easel {
namespace {

Schema handle_schema() {
  return schema::titled(
      "HandleDeclaration",
      schema::object({
          required("name", schema::text()),
          required("meaning", schema::text()),
          required("takesSeveralEdges", schema::boolean(), "In a flow, every handle does."),
          required("wrapsChain", schema::boolean(),
                   "Its blocks run inside the block, as a loop's body does."),
      }));
}

Schema block_schema() {
  return schema::titled(
      "BlockDeclaration",
      schema::object({
          required("type", schema::text()),
          required("name", schema::text()),
          required("summary", schema::text()),
          required("details", schema::text()),
          required("output", schema::text()),
          required("kinds", schema::list(schema::item_kind()),
                   "Of the canvases on which it may sit."),
          required("handles", schema::list(handle_schema())),
          required("fields", schema::field_declarations()),
          required("example", schema::any_object()),
          required("takesMultiple", schema::boolean(),
                   "It also takes its fields as a list of items."),
          required("isHost", schema::boolean(), "It always acts as the server's user."),
          optional("codeField", schema::text(), "The field that holds its main script."),
          optional("variableField", schema::text(),
                   "The field that names the variable which it sets."),
          optional("connectionGroup", schema::text(), "Of the integrations that it can use."),
          optional("ownName", schema::text(),
                   "A name that only its own scripts have, such as dbQuery."),
      }));
}

Schema declarations_schema() {
  return schema::titled(
      "Declarations",
      schema::object({
          required("blocks", schema::list(block_schema())),
          required("commonFields", schema::field_declarations()),
          required("shapes", schema::map(schema::text(), schema::shape_declaration())),
      }));
}

Schema revision_schema() {
  return schema::titled(
      "Revision",
      schema::object({
          required("revision", schema::integer()),
          required("at", schema::text()),
          required("by", schema::text()),
          required("changes", schema::texts()),
          optional("blocks", schema::texts(), "With format json, the keys that the changes name."),
      }));
}

}  // namespace

std::vector<Tool> canvas_tools() {
  const Schema revision = schema::integer().at_least(0);
  return {
      {.name = "get_block_schemas",
       .description =
           "List the block types. With blockTypes: their fields, handles, output and an example.",
       .arguments = {optional("blockTypes", schema::list(schema::text()).at_most(10)),
                     project_argument(), format_argument()},
       .result = schema::either({schema::text(), declarations_schema()}),
       .run = get_block_schemas},
      {.name = "get_canvas",
       .description = "A canvas's revision, blocks and edges. On a big one read compact first, "
                      "then the blocks you will change.",
       .arguments = {target_argument(),
                     optional("compact", schema::boolean(), "A one-line summary for each block."),
                     optional("blocks", schema::list(schema::text()), "Only these keys."),
                     optional("layout", schema::boolean(), "Add positions."), format_argument()},
       .result = schema::extended(schema::canvas_view(), {required("revision", schema::integer())}),
       .run = get_canvas},
      {.name = "edit_canvas",
       .description = "Apply ops in order, all or nothing. id, from and to take a block key or an "
                      "earlier ref; from may be \"if_1.success\". "
                      "A handle holds one edge, so disconnect it before you connect it again. "
                      "update_block merges data one level deep. "
                      "edit_code replaces text that occurs once. Empty ops only check.",
       .role = Role::creator,
       .effect = Tool::Effect::destroys,
       .arguments = {target_argument(),
                     required("revision", revision, "From get_canvas or the last edit."),
                     required("ops", ops_schema()),
                     optional("auto_layout", schema::boolean(), "Places all blocks anew."),
                     optional("validate", schema::boolean(), "false stores invalid data too.")
                         .defaults_to(true),
                     format_argument()},
       .result = schema::object({required("revision", schema::integer()),
                                 optional("changes", schema::texts()),
                                 optional("refs", schema::map(schema::text(), schema::text()),
                                          "The key that each ref got."),
                                 schema::issues_field()}),
       .run = edit_canvas,
       .follow_up = check_databases,
       .audits_itself = true,
       .is_quiet = true},
      {.name = "list_revisions",
       .description = "A canvas's edits, newest first.",
       .arguments = {target_argument(), page_argument(), format_argument()},
       .result = schema::page_of(revision_schema()),
       .run = list_revisions},
      {.name = "restore_revision",
       .description = "Bring back an earlier state of a canvas, as a new revision.",
       .role = Role::creator,
       .effect = Tool::Effect::destroys,
       .arguments = {target_argument(), required("revision", revision)},
       .result = schema::object({required("revision", schema::integer()), schema::issues_field()}),
       .run = restore_revision,
       .is_quiet = true},
  };
}

}  // namespace easel
