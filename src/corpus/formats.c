/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Cutting a file into documents

    A file's line ends are made uniform first.  Then its layout picks one of the readers here, or
    that of JSON.  */

#include "corpus/formats.h"

#include "corpus/cutter.h"

const char *const flm_text_format_names[] = { "wikitext", "text", "jsonl", NULL };
const char *const flm_document_rule_names[] = { "file", "blank_line", "line", NULL };

static FlmText
first_line (FlmText text)
{
  return flm_text_take_line (&text);
}

static bool
is_blank (FlmText text)
{
  return flm_text_strip (text).size == 0;
}

static void
keep_document (const FlmCutter *cutter, FlmText text, size_t line)
{
  flm_text_draft_keep (cutter->draft, text);
  flm_text_draft_end_document (cutter->draft, line);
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
cut_articles (FlmCutter *cutter, GError **error)
{
  size_t heading_line = 0;
  bool after_blank = true;
  while (cutter->rest.size > 0)
    {
      const size_t number = cutter->line;
      const FlmText line = flm_cutter_take_line (cutter), row = flm_text_strip (line);
      if (after_blank && is_heading (row) && is_blank (first_line (cutter->rest)))
        {
          if (heading_line)
            flm_text_draft_end_document (cutter->draft, heading_line);
          heading_line = number;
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

/** A line or a paragraph leaves out its last line feed, so that it is the same at the end of a file
    that has none.  */

static void
cut_lines (FlmCutter *cutter, bool as_paragraphs)
{
  while (cutter->rest.size > 0)
    {
      const size_t line = cutter->line;
      FlmText text = flm_cutter_take_line (cutter);
      if (is_blank (text))
        continue;
      while (as_paragraphs && !is_blank (first_line (cutter->rest)))
        text.size += flm_cutter_take_line (cutter).size;
      text.size -= text.bytes[text.size - 1] == '\n';
      keep_document (cutter, text, line);
    }
}

/** A block keeps every line feed, so the blocks of a file add up to it.  */

static void
cut_blocks (FlmCutter *cutter, size_t most)
{
  while (cutter->rest.size > 0)
    {
      const size_t line = cutter->line;
      FlmText block = flm_cutter_take_line (cutter);
      while (cutter->rest.size > 0 && block.size + first_line (cutter->rest).size <= most)
        block.size += flm_cutter_take_line (cutter).size;
      cutter->facts->empty_documents += is_blank (block);
      keep_document (cutter, block, line);
    }
}

/** A marker such as @samp{---} also occurs in running text.  So in a file where it has lines of its
    own, only those cut.  One in brackets, such as @samp{<|endoftext|>}, always does.  */

static const char *
find_marker (FlmText text, FlmText marker, bool alone)
{
  if (!alone)
    return memmem (text.bytes, text.size, marker.bytes, marker.size);
  while (text.size > 0)
    {
      const FlmText line = flm_text_strip (flm_text_take_line (&text));
      if (line.size == marker.size && memcmp (line.bytes, marker.bytes, marker.size) == 0)
        return line.bytes;
    }
  return NULL;
}

static void
cut_at_markers (FlmCutter *cutter, const char *separator)
{
  const FlmText marker = { separator, strlen (separator) };
  const bool alone = !strchr ("<[", *separator) && find_marker (cutter->rest, marker, true);
  while (cutter->rest.size > 0)
    {
      const char *start = cutter->rest.bytes, *found = find_marker (cutter->rest, marker, alone);
      const size_t size = found ? (size_t)(found - start) : cutter->rest.size;
      const FlmText text = flm_text_strip ((FlmText){ start, size });
      flm_cutter_skip (cutter, (size_t)(text.bytes - start));
      const size_t line = cutter->line;
      flm_cutter_skip (cutter, (size_t)(start + size - text.bytes) + (found ? marker.size : 0));
      keep_document (cutter, text, line);
    }
}

static void
cut_plain (FlmCutter *cutter, const FlmTextLayout *layout)
{
  switch (layout->documents)
    {
    case FLM_DOCUMENTS_BY_FILE:
      keep_document (cutter, cutter->rest, 1);
      break;
    case FLM_DOCUMENTS_BY_BLANK_LINE:
    case FLM_DOCUMENTS_BY_LINE:
      cut_lines (cutter, layout->documents == FLM_DOCUMENTS_BY_BLANK_LINE);
      break;
    case FLM_DOCUMENTS_BY_SEPARATOR:
      cut_at_markers (cutter, layout->separator);
      break;
    case FLM_DOCUMENTS_BY_BYTES:
      cut_blocks (cutter, layout->block_bytes);
      break;
    }
}

/** A carriage return that is not before a line feed is text, except in a file with no line feed at
    all, whose lines it ends.  */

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

bool
flm_format_cut (FlmTextDraft *draft, const FlmTextLayout *layout, FlmSourceFacts *facts,
                GError **error)
{
  char *bytes = draft->text->str + draft->end;
  const size_t size = draft->text->len - draft->end;
  FlmCutter cutter
      = { draft, facts, draft->files->pdata[draft->files->len - 1], { bytes, size }, 1 };
  if (!layout->literal && !flm_check_not_binary (&cutter, error))
    return false;
  replace_bare_returns (bytes, size, facts);
  cutter.rest = flm_cutter_clean (&cutter, bytes, size);
  if (layout->format == FLM_TEXT_JSONL)
    return flm_cut_records (&cutter, layout->field ? layout->field : "text", error);

  if (!flm_cutter_check_encoding (cutter, error))
    return false;
  if (is_blank (cutter.rest))
    facts->empty_documents++;
  else if (layout->format == FLM_TEXT_WIKITEXT)
    return cut_articles (&cutter, error);
  else if (layout->literal || flm_check_layout (cutter, layout, error))
    cut_plain (&cutter, layout);
  else
    return false;
  return true;
}
