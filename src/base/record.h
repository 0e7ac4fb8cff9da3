/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Typed records

    A record is a C structure that is stored as a JSON object.  @code{FLM_RECORD} takes its members
    once, as (type, name, form), and declares both the structure and its @dfn{schema}, the table by
    which it is written, checked and read:

    @example
    FLM_RECORD (FlmExample,
      (uint32_t, update, ONE),
      (double, losses, LIST))
    @end example

    A type is @code{bool}, @code{uint32_t}, @code{uint64_t}, @code{FlmCount}, @code{double},
    @code{FlmString}, @code{FlmDigest} or another record.  The forms are these:

    @table @code
    @item ONE
    One value.
    @item NULLABLE, OPTIONAL
    The same, but an empty value is stored as null, or is left out.  Empty are a negative
    @code{FlmCount}, NaN, a null string, a blank digest, and a record whose first member is zero.
    @item FLAT
    A record whose members stand among this one's.
    @item LIST, OPTIONAL_LIST
    An @code{FLM_LIST} of values, whose type is @code{@var{type}List}.  The second is left out if it is empty.
    @item MAP
    A JSON object, each of whose members has the type.
    @item JSON, OPTIONAL_JSON
    A JSON value of the type, for what is passed on whole.  The second may be @code{NULL}.
    @end table

    Members that a schema does not name are ignored.  */

#pragma once

#include "base/arena.h"
#include "base/digest.h"

#include <stddef.h>

typedef const char *FlmString;
typedef int64_t FlmCount; /* negative if there is none */

typedef enum
{
  FLM_VALUE_FLAG,
  FLM_VALUE_COUNT32,
  FLM_VALUE_COUNT64,
  FLM_VALUE_NUMBER,
  FLM_VALUE_TEXT,
  FLM_VALUE_DIGEST,
  FLM_VALUE_RECORD
} FlmValueKind;

typedef enum
{
  FLM_FORM_ONE = 0,
  FLM_FORM_NULLABLE = 1,
  FLM_FORM_OPTIONAL = 2,
  FLM_FORM_FLAT = 4,
  FLM_FORM_LIST = 8,
  FLM_FORM_MAP = 16,
  FLM_FORM_JSON = 32,
  FLM_FORM_OPTIONAL_LIST = FLM_FORM_OPTIONAL | FLM_FORM_LIST,
  FLM_FORM_OPTIONAL_JSON = FLM_FORM_OPTIONAL | FLM_FORM_JSON
} FlmForm;

typedef struct FlmSchema FlmSchema;

typedef struct
{
  const char *key;
  const FlmSchema *type;
  FlmForm form;
  size_t offset, size;
} FlmField;

struct FlmSchema
{
  const char *name;
  FlmValueKind kind;
  size_t size;
  const FlmField *fields; /* of a record, ending in one without a key */
};

json_t *flm_record_to_json (const FlmSchema *schema, const void *record);

/* RECORD comes to point into VALUE and ARENA.  NAME stands for the source in messages.  */
bool flm_record_from_json (const FlmSchema *schema, json_t *value, const char *name,
                           FlmArena *arena, void *record, GError **error);

/** The rest is the preprocessor's part.  @code{FLM_FOR_EACH} applies a macro to each of up to 40
    rows, with one further argument that all rows share.  */

#define FLM_SCHEMA(type) (&flm_schema_of_##type)

#define FLM_EXPAND(...) __VA_ARGS__
#define FLM_CALL(macro, ...) macro (__VA_ARGS__)
#define FLM_RESCAN4(...) FLM_EXPAND (FLM_EXPAND (FLM_EXPAND (FLM_EXPAND (__VA_ARGS__))))
#define FLM_RESCAN16(...) FLM_RESCAN4 (FLM_RESCAN4 (FLM_RESCAN4 (FLM_RESCAN4 (__VA_ARGS__))))
#define FLM_FOR_EACH(...) FLM_RESCAN16 (FLM_RESCAN16 (FLM_NEXT_ROW (__VA_ARGS__)))
#define FLM_CELLS(...) __VA_ARGS__
#define FLM_PARENTHESES ()
#define FLM_NEXT_ROW_AGAIN() FLM_NEXT_ROW
#define FLM_NEXT_ROW(macro, shared, row, ...)                                                      \
  FLM_CALL (macro, shared, FLM_CELLS row)                                                          \
  __VA_OPT__ (FLM_NEXT_ROW_AGAIN FLM_PARENTHESES (macro, shared, __VA_ARGS__))

#define FLM_TYPE_ONE(type) type
#define FLM_TYPE_NULLABLE(type) type
#define FLM_TYPE_OPTIONAL(type) type
#define FLM_TYPE_FLAT(type) type
#define FLM_TYPE_LIST(type) type##List
#define FLM_TYPE_OPTIONAL_LIST(type) type##List
#define FLM_TYPE_MAP(type) json_t *
#define FLM_TYPE_JSON(type) json_t *
#define FLM_TYPE_OPTIONAL_JSON(type) json_t *

#define FLM_RECORD_MEMBER(record, type, name, form) FLM_TYPE_##form (type) name;
#define FLM_RECORD_FIELD(record, type, name, form)                                                 \
  { #name, FLM_SCHEMA (type), FLM_FORM_##form, offsetof (record, name),                            \
    sizeof ((record *)0)->name },
#define FLM_DEFINE_SCHEMA(type, kind, fields)                                                      \
  typedef FLM_LIST (type) type##List;                                                              \
  G_GNUC_UNUSED static const FlmSchema flm_schema_of_##type                                        \
      = { #type, kind, sizeof (type), fields };
#define FLM_RECORD(record, ...)                                                                    \
  typedef struct                                                                                   \
  {                                                                                                \
    FLM_FOR_EACH (FLM_RECORD_MEMBER, record, __VA_ARGS__)                                          \
  } record;                                                                                        \
  static const FlmField flm_fields_of_##record[]                                                   \
      = { FLM_FOR_EACH (FLM_RECORD_FIELD, record, __VA_ARGS__){ 0 } };                             \
  FLM_DEFINE_SCHEMA (record, FLM_VALUE_RECORD, flm_fields_of_##record)

FLM_DEFINE_SCHEMA (_Bool, FLM_VALUE_FLAG, NULL)
FLM_DEFINE_SCHEMA (uint32_t, FLM_VALUE_COUNT32, NULL)
FLM_DEFINE_SCHEMA (uint64_t, FLM_VALUE_COUNT64, NULL)
FLM_DEFINE_SCHEMA (FlmCount, FLM_VALUE_COUNT64, NULL)
FLM_DEFINE_SCHEMA (double, FLM_VALUE_NUMBER, NULL)
FLM_DEFINE_SCHEMA (FlmString, FLM_VALUE_TEXT, NULL)
FLM_DEFINE_SCHEMA (FlmDigest, FLM_VALUE_DIGEST, NULL)

bool flm_strings_contain (FlmStringList strings, const char *text);
