#pragma once

#include <set>
#include <unordered_map>

#include "base/json.h"

namespace easel {

// A type is known by its OID. These are from pg_type.dat, and never change.
enum PgOid : unsigned {
  pg_bool = 16,
  pg_bytea = 17,
  pg_name = 19,
  pg_int8 = 20,
  pg_int2 = 21,
  pg_int4 = 23,
  pg_text = 25,
  pg_oid = 26,
  pg_json = 114,
  pg_float4 = 700,
  pg_float8 = 701,
  pg_bpchar = 1042,
  pg_varchar = 1043,
  pg_date = 1082,
  pg_timestamp = 1114,
  pg_timestamptz = 1184,
  pg_numeric = 1700,
  pg_void = 2278,
  pg_uuid = 2950,
  pg_jsonb = 3802,
};

// How the text of a type's values is built. A domain has the form of its base type.
struct PgType {
  bool is_array() const { return element != 0; }
  bool is_json() const { return oid == pg_json || oid == pg_jsonb; }

  unsigned oid = 0;
  unsigned element = 0;
  char delimiter = ',';  // between an array's elements
};

// What one connection has learnt of its database's types. Users make their own, so only the
// database can tell which OID is an array or a domain.
class PgTypes {
 public:
  PgTypes();

  bool knows(unsigned oid) const { return entries_.contains(oid); }
  // A type that is not known counts as text.
  PgType find(unsigned oid) const;

  // The SQL that describes these types, and those that they are built of.
  static std::string question_about(const std::set<unsigned>& oids);
  void learn(const Json& rows);

 private:
  struct Entry {
    unsigned base = 0;  // of a domain
    unsigned element = 0;
    char delimiter = ',';
  };

  std::unordered_map<unsigned, Entry> entries_;
};

}  // namespace easel
