/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Cutting a file into documents

    No format keeps more bytes than it has read, so each works in place.  */

#include "corpus/formats.h"

#include "base/json.h"

const char *const flm_text_format_names[] = { "wikitext", "text", "jsonl", NULL };
const char *const flm_document_rule_names[] = { "file", "blank_line", NULL };

typedef struct
{
  FlmTextDraft *draft;
  FlmSourceFacts *facts;
  const char *name;
  FlmText rest; /* not yet read */
  size_t line;  /* the number of the last one read */
} Cutter;

static FlmText
first_line (FlmText text)
{
  const char *feed = memchr (text.bytes, '\n', text.size);
  return (FlmText){ text.bytes, feed ? (size_t)(feed + 1 - text.bytes) : text.size };
}

static FlmText
take_line (Cutter *cutter)
{
  const FlmText line = first_line (cutter->rest);
  cutter->rest = (FlmText){ line.bytes + line.size, cutter->rest.size - line.size };
  cutter->line++;
  return line;
}

static bool
is_blank (FlmText text)
{
  return flm_text_strip (text).size == 0;
}

/** Carriage returns go where they come before a line feed.  Elsewhere they are
    text, except in a file with no line feed at all, whose lines they end.  */

static size_t
remove_returns (char *bytes, size_t size, FlmSourceFacts *facts)
{
  if (!memchr (bytes, '\r', size))
    return size;
  size_t kept = 0;
  for (size_t i = 0; i < size; i++)
    {
      while (bytes[i] == '\n' && kept > 0 && bytes[kept - 1] == '\r')
        kept--;
      bytes[kept++] = bytes[i];
    }
  facts->carriage_returns_removed += size - kept;
  return kept;
}

static void
replace_bare_returns (char *bytes, size_t size, FlmSourceFacts *facts)
{
  if (memchr (bytes, '\n', size))
    return;
  for (char *at = bytes; (at = memchr (at, '\r', size - (size_t)(at - bytes)));)
    {
      *at = '\n';
      facts->carriage_returns_removed++;
    }
}

static FlmText
remove_mark (FlmText text, FlmSourceFacts *facts)
{
  const FlmText rest = flm_text_skip_mark (text);
  facts->byte_order_marks_removed += rest.size < text.size;
  return rest;
}

/** GLib's validator stops at NUL, which is a character like any other here.  So
    ASCII in UTF-16 would pass, were it not known by a NUL in every second byte.  */

static bool
is_utf16 (FlmText text)
{
  const size_t evidence = 32;
  if (text.size < evidence)
    return false;
  for (size_t i = 1; i < evidence; i++)
    if (!text.bytes[i] == !text.bytes[i - 1])
      return false;
  return true;
}

static bool
check_encoding (Cutter cutter, GError **error)
{
  if (is_utf16 (cutter.rest))
    return flm_fail (error, FLM_ERROR_INPUT, "%s: UTF-16 text; save it as UTF-8", cutter.name);
  const char *at = cutter.rest.bytes, *end = at + cutter.rest.size;
  while (!g_utf8_validate_len (at, (size_t)(end - at), &at) && *at == '\0')
    at++;
  if (at == end)
    return true;
  while (cutter.rest.bytes <= at)
    take_line (&cutter);
  return flm_fail (error, FLM_ERROR_INPUT,
                   "%s:%zu: not valid UTF-8 (byte 0x%02x); save the text as UTF-8", cutter.name,
                   cutter.line, (uint8_t)*at);
}

/** In WikiText a line of white space is empty, without even its line feed.  An
    article opens with @samp{= Title =} between two such lines; a section's
    heading has more signs, and a formula that looks like one has neighbours.  */

static bool
is_heading (FlmText row)
{
  if (row.size < 2 || row.bytes[0] != '=' || row.bytes[row.size - 1] != '=')
    return false;
  const FlmText inside = { row.bytes + 1, row.size - 2 }, title = flm_text_strip (inside);
  const bool spaced
      = title.bytes > inside.bytes && title.bytes + title.size < inside.bytes + inside.size;
  return spaced && title.size > 0 && title.bytes[0] != '=' && title.bytes[title.size - 1] != '=';
}

static bool
cut_articles (Cutter *cutter, GError **error)
{
  size_t heading_line = 0;
  bool after_blank = true;
  while (cutter->rest.size > 0)
    {
      const FlmText line = take_line (cutter), row = flm_text_strip (line);
      if (after_blank && is_heading (row) && is_blank (first_line (cutter->rest)))
        {
          if (heading_line)
            flm_text_draft_end_document (cutter->draft, heading_line);
          heading_line = cutter->line;
        }
      after_blank = row.size == 0;
      if (!after_blank)
        flm_text_draft_keep (cutter->draft, line);
    }
  if (!flm_text_draft_end_document (cutter->draft, heading_line) || heading_line)
    return true;
  return flm_fail (error, FLM_ERROR_INPUT,
                   "%s: no line '= Title =' between blank lines opens an article; "
                   "for other text use the format 'text'",
                   cutter->name);
}

/** A paragraph leaves out its last line feed, so that it is the same at the end
    of a file that has none.  */

static void
cut_paragraphs (Cutter *cutter)
{
  while (cutter->rest.size > 0)
    {
      FlmText paragraph = take_line (cutter);
      if (is_blank (paragraph))
        continue;
      const size_t line = cutter->line;
      while (!is_blank (first_line (cutter->rest)))
        paragraph.size += take_line (cutter).size;
      paragraph.size -= paragraph.bytes[paragraph.size - 1] == '\n';
      flm_text_draft_keep (cutter->draft, paragraph);
      flm_text_draft_end_document (cutter->draft, line);
    }
}

/** JSON Lines has an object on each line.  Its text is cleaned as a file's is,
    since it often was one.  Integers are read as reals, so that a large id in
    another field is no error.  */

static bool
refuse_record (const Cutter *cutter, json_t *record, const char *field, GError **error)
{
  g_autoptr (GString) cause = g_string_new (NULL);
  if (!json_is_object (record))
    g_string_assign (cause, "not a JSON object; JSON Lines has one object on each line");
  else if (json_object_get (record, field))
    g_string_printf (cause, "the field '%s' is not a string", field);
  else
    {
      g_string_printf (cause, "no field '%s'", field);
      const char *separator = "; this record has ";
      for (void *entry = json_object_iter (record); entry && cause->len < 200;
           entry = json_object_iter_next (record, entry), separator = ", ")
        g_string_append_printf (cause, "%s'%.40s'", separator, json_object_iter_key (entry));
    }
  return flm_fail (error, FLM_ERROR_INPUT, "%s:%zu: %s", cutter->name, cutter->line, cause->str);
}

static bool
cut_record (Cutter *cutter, FlmText line, const char *field, GError **error)
{
  const size_t flags = JSON_ALLOW_NUL | JSON_DECODE_INT_AS_REAL | JSON_REJECT_DUPLICATES;
  json_error_t cause;
  g_autoptr (json_t) record = json_loadb (line.bytes, line.size, flags, &cause);
  if (!record)
    return flm_fail (error, FLM_ERROR_INPUT, "%s:%zu: not one JSON object on a line: %s",
                     cutter->name, cutter->line, cause.text);
  const json_t *value = json_object_get (record, field);
  if (!json_is_string (value) && !json_is_null (value))
    return refuse_record (cutter, record, field, error);

  FlmTextDraft *draft = cutter->draft;
  if (json_is_string (value))
    {
      const FlmText text = { json_string_value (value), json_string_length (value) };
      flm_text_draft_keep (draft, remove_mark (text, cutter->facts));
      draft->end = draft->start
                   + remove_returns (draft->text->str + draft->start, draft->end - draft->start,
                                     cutter->facts);
    }
  cutter->facts->empty_documents += !flm_text_draft_end_document (draft, cutter->line);
  return true;
}

static bool
cut_records (Cutter *cutter, const char *field, GError **error)
{
  while (cutter->rest.size > 0)
    {
      /* Files that were joined bring their marks along.  */
      const FlmText line = flm_text_strip (remove_mark (take_line (cutter), cutter->facts));
      if (line.size > 0 && !cut_record (cutter, line, field, error))
        return false;
    }
  return true;
}

bool
flm_format_cut (FlmTextDraft *draft, const FlmTextLayout *layout, FlmSourceFacts *facts,
                GError **error)
{
  char *bytes = draft->text->str + draft->end;
  const size_t size = draft->text->len - draft->end;
  replace_bare_returns (bytes, size, facts);
  const FlmText text = remove_mark ((FlmText){ bytes, remove_returns (bytes, size, facts) }, facts);
  Cutter cutter = { draft, facts, draft->files->pdata[draft->files->len - 1], text, 0 };

  if (!check_encoding (cutter, error))
    return false;
  if (is_blank (text))
    facts->empty_documents++;
  else if (layout->format == FLM_TEXT_WIKITEXT)
    return cut_articles (&cutter, error);
  else if (layout->format == FLM_TEXT_JSONL)
    return cut_records (&cutter, layout->field ? layout->field : "text", error);
  else if (layout->documents == FLM_DOCUMENTS_BY_BLANK_LINE)
    cut_paragraphs (&cutter);
  else
    {
      flm_text_draft_keep (draft, text);
      flm_text_draft_end_document (draft, 1);
    }
  return true;
}
