#pragma once

#include "model/schema/schema.h"

namespace easel {

// The schemas of results that tools of several subjects share, and short forms to declare more.
// Each tool's end-to-end tests check its results against its declaration.

namespace schema {

// The editor's type for it gets this name.
Schema titled(std::string name, Schema schema);
// An object with more fields, under no name.
Schema extended(Schema object, std::vector<Field> fields);

Schema texts();
// An object whose members are users' own.
Schema any_object();
Schema environment();
Schema item_kind();
// `{id, name}`
Schema id_and_name();

Schema page_of(Schema row);
// As saved() makes it.
Schema saved(Schema id = text());
Schema deleted(Schema id = text());

// The fields that a save tool has stored, as a get tool shows them. It vouches only for the
// outline of a structured one, which comes back as it was written.
std::vector<Field> as_stored(std::vector<Field> fields);

Field issues_field();
Field warnings_field();
Schema canvas_view();
Schema diff();
Schema field_declarations();
Schema shape_declaration();
Schema gate_outcomes();

// The answer to a call that waits for approval.
Schema deferred();
// The body of a refusal on the admin port.
Schema refusal();
Schema server_event();

}  // namespace schema

}  // namespace easel
