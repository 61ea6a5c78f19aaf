#include "runtime/connectors/postgres/pg_types.h"

#include <fmt/ranges.h>

namespace easel {

PgTypes::PgTypes() {
  for (const unsigned common :
       {pg_bool,      pg_bytea,       pg_name,    pg_int8,   pg_int2,   pg_int4,    pg_text,
        pg_oid,       pg_json,        pg_float4,  pg_float8, pg_bpchar, pg_varchar, pg_date,
        pg_timestamp, pg_timestamptz, pg_numeric, pg_void,   pg_uuid,   pg_jsonb}) {
    entries_[common] = {};
  }
}

PgType PgTypes::find(unsigned oid) const {
  const auto found = entries_.find(oid);
  if (found == entries_.end()) return {oid};
  const Entry& entry = found->second;
  return entry.base != 0 ? find(entry.base) : PgType{oid, entry.element, entry.delimiter};
}

// A point and an int2vector have an element type too, but their text is not an array's.
std::string PgTypes::question_about(const std::set<unsigned>& oids) {
  return fmt::format(R"(
      WITH RECURSIVE wanted (oid) AS (
        SELECT unnest('{{{}}}'::oid[])
        UNION
        SELECT CASE WHEN typbasetype <> 0 THEN typbasetype ELSE typelem END
        FROM pg_catalog.pg_type JOIN wanted USING (oid))
      SELECT oid, typbasetype AS base, typdelim::text AS delimiter,
             CASE WHEN typoutput = 'array_out'::regproc THEN typelem ELSE 0 END AS element
      FROM pg_catalog.pg_type JOIN wanted USING (oid))",
                     fmt::join(oids, ","));
}

void PgTypes::learn(const Json& rows) {
  for (const Json& row : rows) {
    const auto oid_in = [&](const char* name) {
      return static_cast<unsigned>(integer_member(row, name));
    };
    entries_[oid_in("oid")] = {oid_in("base"), oid_in("element"), text_member(row, "delimiter")[0]};
  }
}

}  // namespace easel
