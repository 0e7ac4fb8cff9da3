/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Files that would be misread

    Any UTF-8 can be read as plain text, so a wrong declaration would succeed, and train a model on
    JSON syntax or on stories that run into each other.  These checks know the common cases, and
    each message gives the way on.  None changes what an accepted file yields.  */

#include "corpus/cutter.h"

static bool
advise_conversion (const char *path, const char *kind, const char *module, const char *reading,
                   GError **error)
{
  g_autofree char *quoted = g_shell_quote (path);
  return flm_fail (error, FLM_ERROR_INPUT,
                   "%s: %s; convert it, and declare the new file with 'format: jsonl':\n"
                   "  python3 -c 'import sys, %s; f = sys.argv[1]; %s.%s"
                   ".to_json(f + \".jsonl\", orient=\"records\", lines=True)' %s",
                   path, kind, module, module, reading, quoted);
}

static bool
has_signature (FlmText file, const char *signature, bool at_both_ends)
{
  const size_t size = strlen (signature);
  return file.size >= 2 * size && memcmp (file.bytes, signature, size) == 0
         && (!at_both_ends || memcmp (file.bytes + file.size - size, signature, size) == 0);
}

bool
flm_check_not_binary (const FlmCutter *cutter, GError **error)
{
  const char *path = cutter->name;
  if (has_signature (cutter->rest, "PAR1", true))
    return advise_conversion (path, "a Parquet file", "pandas", "read_parquet(f)", error);
  if (has_signature (cutter->rest, "ARROW1", true) || has_signature (cutter->rest, "FEA1", true))
    return advise_conversion (path, "a Feather file", "pandas", "read_feather(f)", error);
  if (has_signature (cutter->rest, "\xff\xff\xff\xff", false))
    return advise_conversion (path, "an Arrow stream", "pyarrow.ipc",
                              "open_stream(f).read_pandas()", error);
  if (!has_signature (cutter->rest, "%PDF-", false))
    return true;
  g_autofree char *quoted = g_shell_quote (path);
  return flm_fail (error, FLM_ERROR_INPUT,
                   "%s: a PDF; take its text out, and declare only that:\n  pdftotext %s", path,
                   quoted);
}

bool
flm_check_not_workbook (const char *path, GError **error)
{
  g_autofree char *extension = g_ascii_strdown (strrchr (path, '.') ?: "", -1);
  return !g_strv_contains ((const char *const[]){ ".xlsx", ".xls", ".ods", NULL }, extension)
         || advise_conversion (path, "a workbook", "pandas", "read_excel(f)", error);
}

/** One line of JSON may be a text of its own, as in a folder of source code.  It is taken for a
    record if another follows, or if its member or its file has the usual name.  */

static FlmText
take_filled_line (FlmText *rest)
{
  FlmText line = { rest->bytes, 0 };
  while (rest->size > 0 && line.size == 0)
    line = flm_text_strip (flm_text_take_line (rest));
  return line;
}

static bool
holds_records (const FlmCutter *cutter)
{
  FlmText rest = cutter->rest;
  return flm_begins_with_field (rest, "text")
         || (flm_is_record (take_filled_line (&rest))
             && (flm_is_record (take_filled_line (&rest)) || strstr (cutter->name, ".jsonl")
                 || strstr (cutter->name, ".ndjson")));
}

/** A text about language models may mention a marker, but then in a sentence or in quotes, and not
    often.  */

static const char *
marker_at (const char *at, const char *end)
{
  static const char *const markers[] = { "<|endoftext|>", "<|end_of_text|>", "</s>", "<eos>" };
  for (size_t i = 0; i < G_N_ELEMENTS (markers); i++)
    if (strlen (markers[i]) <= (size_t)(end - at)
        && memcmp (at, markers[i], strlen (markers[i])) == 0)
      return markers[i];
  return NULL;
}

static const char *
find_dividing_marker (FlmText text)
{
  const size_t too_often = 3;
  const char *end = text.bytes + text.size;
  size_t unquoted = 0;
  for (const char *at = text.bytes; (at = memchr (at, '<', (size_t)(end - at))); at++)
    {
      const char *marker = marker_at (at, end);
      if (!marker)
        continue;
      const char *before = at > text.bytes ? at - 1 : "\n", *after = at + strlen (marker);
      if ((*before == '\n' && (after == end || *after == '\n'))
          || (marker[1] == '|' && !strchr ("\"'`", *before) && ++unquoted == too_often))
        return at;
    }
  return NULL;
}

bool
flm_check_layout (FlmCutter cutter, const FlmTextLayout *layout, GError **error)
{
  if (holds_records (&cutter))
    return flm_cutter_refuse (
        &cutter, error,
        "these are JSON records, whose syntax would be taken for text; declare "
        "'format: jsonl' without 'documents', and its 'field' if that is not "
        "'text'");
  const char *found
      = layout->documents == FLM_DOCUMENTS_BY_SEPARATOR ? NULL : find_dividing_marker (cutter.rest);
  if (!found)
    return true;
  const char *marker = marker_at (found, cutter.rest.bytes + cutter.rest.size);
  flm_cutter_skip (&cutter, (size_t)(found - cutter.rest.bytes));
  return flm_cutter_refuse (&cutter, error,
                            "the marker %s divides this text, but would be read as part of it; "
                            "declare 'documents: {separator: \"%s\"}'",
                            marker, marker);
}
