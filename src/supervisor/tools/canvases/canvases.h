#pragma once

#include "supervisor/tools/tool.h"

namespace easel {

// What the tools of canvas_tools.cc do.

Result<Json> get_block_schemas(const Call& call);
Result<Json> get_canvas(const Call& call);
Result<Json> edit_canvas(const Call& call);
Result<Json> list_revisions(const Call& call);
Result<Json> restore_revision(const Call& call);

}  // namespace easel
