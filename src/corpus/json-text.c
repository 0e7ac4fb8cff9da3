/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Text in JSON records

    A file is a series of objects, usually one on each line, or one array of them.  One member of
    each is a document, and is held to JSON's rules.  The others are only passed over, by their
    quotes and brackets, so nothing in them can refuse a record: not @code{NaN}, a repeated key,
    half a surrogate pair or another encoding.  A JSON library would have to accept them all first.

    A string cannot hold a raw line feed.  That keeps a truncated record from swallowing the
    next.  */

#include "corpus/cutter.h"
#include "corpus/unicode.h"
#include "corpus/visible.h"

typedef struct
{
  const char *at, *end;
} Scanner;

/* The next byte that is no white space, or -1 at the end.  */
static int
peek (Scanner *scanner)
{
  while (scanner->at < scanner->end && !flm_is_visible ((uint8_t)*scanner->at))
    scanner->at++;
  return scanner->at < scanner->end ? (uint8_t)*scanner->at : -1;
}

static bool
accept (Scanner *scanner, char byte)
{
  const bool found = peek (scanner) == byte;
  scanner->at += found;
  return found;
}

/* From an opening quote.  A quote closes unless an odd number of backslashes stands before it.  */
static bool
skip_string (Scanner *scanner)
{
  const char *start = scanner->at, *quote = start;
  for (size_t backslashes = 1; backslashes % 2 == 1;)
    {
      if (!(quote = memchr (quote + 1, '"', (size_t)(scanner->end - quote - 1))))
        return false;
      for (backslashes = 0; *(quote - 1 - backslashes) == '\\';)
        backslashes++;
    }
  scanner->at = quote + 1;
  return !memchr (start, '\n', (size_t)(quote - start));
}

/* The next value as it is written, or nothing if there is none.  */
static FlmText
take_value (Scanner *scanner)
{
  peek (scanner);
  const char *start = scanner->at;
  size_t depth = 0;
  while (scanner->at < scanner->end)
    {
      const char byte = *scanner->at;
      const bool opens = byte == '{' || byte == '[', closes = byte == '}' || byte == ']';
      if (depth == 0 && (closes || byte == ',' || !flm_is_visible ((uint8_t)byte)))
        break;
      if (byte != '"')
        scanner->at++;
      else if (!skip_string (scanner))
        return (FlmText){ start, 0 };
      depth = depth + opens - closes;
      if (depth == 0 && (closes || byte == '"'))
        break;
    }
  return (FlmText){ start, depth == 0 ? (size_t)(scanner->at - start) : 0 };
}

/* The UTF-16 unit of an escape "\uXXXX" at AT, or -1.  */
static int32_t
read_unit (const char *at, const char *end)
{
  if (end - at < 6 || at[0] != '\\' || at[1] != 'u')
    return -1;
  int32_t unit = 0;
  for (size_t i = 2; i < 6 && unit >= 0; i++)
    unit = g_ascii_isxdigit (at[i]) ? 16 * unit + g_ascii_xdigit_value (at[i]) : -1;
  return unit;
}

/* Reads the escape at SCANNER.  The result is no character if the escape is wrong.  */
static gunichar
read_escape (Scanner *scanner)
{
  static const char letters[] = "\"\\/bfnrt", meanings[] = "\"\\/\b\f\n\r\t";
  const char *letter = memchr (letters, scanner->at[1], sizeof letters - 1);
  const int32_t unit = letter ? meanings[letter - letters] : read_unit (scanner->at, scanner->end);
  if (unit >= 0)
    scanner->at += letter ? 2 : 6;
  const int32_t low = unit >> 10 == 0xd800 >> 10 ? read_unit (scanner->at, scanner->end) : -1;
  if (low >> 10 != 0xdc00 >> 10)
    return (gunichar)unit;
  scanner->at += 6;
  return (gunichar)(0x10000 + ((unit & 0x3ff) << 10 | (low & 0x3ff)));
}

/* Writes what the quoted STRING stands for to TARGET, which may lie before it in the same block.
   Gives the end of that, or NULL for a wrong escape.  */
static char *
unescape (FlmText string, char *target)
{
  for (Scanner inside = { string.bytes + 1, string.bytes + string.size - 1 };;)
    {
      const char *escape = memchr (inside.at, '\\', (size_t)(inside.end - inside.at));
      const size_t size = (size_t)((escape ? escape : inside.end) - inside.at);
      target = (char *)memmove (target, inside.at, size) + size;
      if (!escape)
        return target;
      inside.at = escape;
      const gunichar code = read_escape (&inside);
      if (!g_unichar_validate (code))
        return NULL;
      target += g_unichar_to_utf8 (code, target);
    }
}

static bool
is_word (FlmText text, const char *word)
{
  return text.size == strlen (word) && memcmp (text.bytes, word, text.size) == 0;
}

static bool
names_field (FlmText key, const char *field)
{
  if (!memchr (key.bytes, '\\', key.size))
    return is_word ((FlmText){ key.bytes + 1, key.size - 2 }, field);
  g_autofree char *name = g_malloc (key.size);
  const char *end = unescape (key, name);
  return end && is_word ((FlmText){ name, (size_t)(end - name) }, field);
}

typedef struct
{
  FlmText value; /* of the field, as it is written */
  size_t times;  /* that the field stands there */
} Record;

/* False unless an object comes next.  KEYS, unless it is NULL, gets the first of its keys.  */
static bool
scan_record (Scanner *scanner, const char *field, Record *record, GString *keys)
{
  *record = (Record){ 0 };
  if (!accept (scanner, '{'))
    return false;
  if (accept (scanner, '}'))
    return true;
  do
    {
      const FlmText key = take_value (scanner);
      if (key.size == 0 || key.bytes[0] != '"' || !accept (scanner, ':'))
        return false;
      const FlmText value = take_value (scanner);
      if (value.size == 0)
        return false;
      if (names_field (key, field))
        *record = (Record){ value, record->times + 1 };
      if (keys && keys->len < 200)
        g_string_append_printf (keys, "%s'%.*s'", keys->len ? ", " : "; this record has ",
                                (int)MIN (key.size - 2, 40), key.bytes + 1);
    }
  while (accept (scanner, ','));
  return accept (scanner, '}');
}

static Scanner
scanner_of (FlmText text)
{
  return (Scanner){ text.bytes, text.bytes + text.size };
}

bool
flm_is_record (FlmText line)
{
  Scanner scanner = scanner_of (line);
  Record record;
  return scan_record (&scanner, "", &record, NULL) && peek (&scanner) < 0;
}

bool
flm_begins_with_field (FlmText text, const char *field)
{
  Scanner scanner = scanner_of (text);
  Record record;
  accept (&scanner, '[');
  return scan_record (&scanner, field, &record, NULL) && record.times > 0;
}

/** The text is cleaned as a file's is, since it often was one.  Pandas writes @code{NaN} or
    @code{null} for a missing text.  PLACE is at the start of the record, for messages.  */

static bool
keep_value (FlmCutter place, FlmText value, const char *field, GError **error)
{
  FlmTextDraft *draft = place.draft;
  if (value.bytes[0] == '"')
    {
      place.rest = value;
      if (flm_text_valid_size (value) < value.size)
        return flm_cutter_check_encoding (place, error);
      char *start = draft->text->str + draft->end, *end = unescape (value, start);
      if (!end)
        return flm_cutter_refuse (
            &place, error, "the field '%s' has a wrong escape, or half a surrogate pair", field);
      flm_text_draft_keep (draft, flm_cutter_clean (&place, start, (size_t)(end - start)));
    }
  else if (!is_word (value, "null") && !is_word (value, "NaN"))
    return flm_cutter_refuse (&place, error, "the field '%s' is not a string", field);
  place.facts->empty_documents += !flm_text_draft_end_document (draft, place.line);
  return true;
}

static bool
cut_record (FlmCutter *cutter, const char *field, GError **error)
{
  FlmCutter place = *cutter;
  Scanner scanner = scanner_of (place.rest);
  Record record;
  if (!scan_record (&scanner, field, &record, NULL))
    {
      const bool begins = place.rest.size > 0 && place.rest.bytes[0] == '{';
      place.rest = flm_text_take_line (&place.rest);
      return flm_cutter_check_encoding (place, error)
             && flm_cutter_refuse (&place, error, "%s",
                                   begins ? "this JSON object is malformed or cut short"
                                          : "not a JSON object; JSON Lines has one object on each "
                                            "line, and other text has the format 'text'");
    }
  flm_cutter_skip (cutter, (size_t)(scanner.at - place.rest.bytes));
  if (record.times == 1)
    return keep_value (place, record.value, field, error);
  if (record.times > 1)
    return flm_cutter_refuse (&place, error, "the field '%s' has a duplicate", field);
  g_autoptr (GString) keys = g_string_new (NULL);
  scanner = scanner_of (place.rest);
  scan_record (&scanner, field, &record, keys);
  g_autofree char *shown = g_utf8_make_valid (keys->str, -1);
  return flm_cutter_refuse (&place, error, "no field '%s'%s", field, shown);
}

/* Passes white space, and the byte-order marks that joined files bring along.  Gives the next
   byte, or -1 at the end.  */
static int
skip_between_records (FlmCutter *cutter)
{
  while (cutter->rest.size > 0)
    {
      const FlmText rest = cutter->rest, head = { rest.bytes, MIN (rest.size, 4) };
      size_t size = rest.size - flm_text_skip_mark (rest).size;
      cutter->facts->byte_order_marks_removed += size > 0;
      if (flm_text_valid_size (head) > 0 && flm_character_at (rest.bytes).class == FLM_CLASS_SPACE)
        size = flm_character_at (rest.bytes).size;
      if (size == 0)
        return (uint8_t)rest.bytes[0];
      flm_cutter_skip (cutter, size);
    }
  return -1;
}

static bool
cut_array (FlmCutter *cutter, const char *field, GError **error)
{
  do
    {
      flm_cutter_skip (cutter, 1);
      if (skip_between_records (cutter) != ']' && !cut_record (cutter, field, error))
        return false;
    }
  while (skip_between_records (cutter) == ',');
  if (skip_between_records (cutter) != ']')
    return flm_cutter_refuse (cutter, error, "the JSON array is malformed or cut short here");
  flm_cutter_skip (cutter, 1);
  return true;
}

bool
flm_cut_records (FlmCutter *cutter, const char *field, GError **error)
{
  const uint64_t marks = cutter->facts->byte_order_marks_removed;
  int next = skip_between_records (cutter);
  cutter->facts->empty_documents += next < 0 && cutter->facts->byte_order_marks_removed == marks;
  for (; next >= 0; next = skip_between_records (cutter))
    if (!(next == '[' ? cut_array : cut_record) (cutter, field, error))
      return false;
  return true;
}
