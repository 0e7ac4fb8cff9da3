/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Following the outline

    An entry of the outline is a block, such as @samp{paragraph: @var{wording}},
    or a list of entries, bare or under @code{blocks}; @code{items} is a list of wordings, each an item.  With @code{each} it is repeated
    for the elements of a list, and with @code{when} it needs that wording to
    hold.  A table or figure takes its @code{rows} from a list, those
    @code{where} a wording holds and at @code{most} so many; if that leaves some
    out, its caption ends with the outline's @code{abridged}.  */

#include "report/report.h"

typedef struct
{
  FlmReport *report;
  json_t *outline;
  const char *appendix; /* its letter; empty in the body */
  guint counts[FLM_BLOCK_FIGURE + 1];
} Composer;

const char *
flm_block_kind_name (FlmBlockKind kind)
{
  static const char *const names[] = { "section",   "appendix", "heading", "contents", "opinion",
                                       "paragraph", "item",     "table",   "figure" };
  return names[kind];
}

const char *
flm_block_noun (const FlmBlock *block)
{
  return block->table ? "Table" : "Figure";
}

static const FlmBlock *
find_block (const FlmReport *report, const char *id)
{
  for (guint i = 0; i < report->blocks->len; i++)
    if (g_strcmp0 (g_array_index (report->blocks, FlmBlock, i).id, id) == 0)
      return &g_array_index (report->blocks, FlmBlock, i);
  return NULL;
}

const FlmBlock *
flm_report_cited (const FlmReport *report, const FlmProseSpan *span)
{
  return span->kind == FLM_SPAN_LINK ? find_block (report, span->text) : NULL;
}

bool
flm_report_has_item (const FlmReport *report, guint index)
{
  return index < report->blocks->len
         && g_array_index (report->blocks, FlmBlock, index).kind == FLM_BLOCK_ITEM;
}

static void
clear_block (void *element)
{
  FlmBlock *block = element;
  flm_prose_free (block->prose);
  g_free (block->number);
  g_free (block->id);
  flm_report_table_free (block->table);
  flm_figure_free (block->figure);
}

static void
add_text (Composer *composer, FlmBlockKind kind, json_t *wording, FlmScope scope)
{
  FlmBlock block = { .kind = kind, .prose = flm_wording_say (wording, scope) };
  if (!block.prose)
    return;
  const guint count = ++composer->counts[kind];
  if (kind == FLM_BLOCK_SECTION)
    block.number = g_strdup_printf ("%u", count);
  else if (kind == FLM_BLOCK_APPENDIX)
    block.number = g_strdup_printf ("%c", (int)('A' + count - 1));
  if (kind == FLM_BLOCK_APPENDIX)
    {
      composer->appendix = block.number;
      composer->counts[FLM_BLOCK_TABLE] = composer->counts[FLM_BLOCK_FIGURE] = 0;
    }
  if (block.number)
    block.id = g_strconcat ("section-", block.number, NULL);
  g_array_append_val (composer->report->blocks, block);
}

/* Sets ABRIDGED if more rows qualify than the entry allows.  */
static json_t *
choose_rows (json_t *entry, FlmScope scope, bool *abridged)
{
  json_t *source = flm_scope_get (scope, json_string_value (json_object_get (entry, "rows")));
  const char *limit = json_string_value (json_object_get (entry, "most"));
  const size_t most = limit ? strtoul (limit, NULL, 10) : SIZE_MAX;
  json_t *rows = json_array ();
  for (size_t i = 0; i < json_array_size (source) && !*abridged; i++)
    {
      json_t *row = json_array_get (source, i);
      if (!flm_wording_holds (json_object_get (entry, "where"), (FlmScope){ scope.root, row }))
        continue;
      *abridged = json_array_size (rows) == most;
      if (!*abridged)
        json_array_append (rows, row);
    }
  return rows;
}

static void
add_exhibit (Composer *composer, FlmBlockKind kind, const char *id, json_t *entry, FlmScope scope)
{
  bool abridged = false;
  g_autoptr (json_t) rows = choose_rows (entry, scope, &abridged);
  FlmBlock block = { .kind = kind };
  if (kind == FLM_BLOCK_TABLE)
    block.table = flm_report_table_compose (entry, scope, rows);
  else
    block.figure = flm_figure_compose (entry, scope, rows);
  if (!block.table && !block.figure)
    return;

  json_t *remark = abridged ? json_object_get (composer->outline, "abridged") : NULL;
  g_autoptr (json_t) caption
      = json_pack ("[s O* O*]", "", json_object_get (entry, "caption"), remark);
  block.prose = flm_wording_say (caption, scope);
  block.number = g_strdup_printf ("%s%u", composer->appendix, ++composer->counts[kind]);
  block.id = g_strdup (id);
  for (guint copy = 2; find_block (composer->report, block.id); copy++)
    {
      g_free (block.id);
      block.id = g_strdup_printf ("%s-%u", id, copy);
    }
  g_array_append_val (composer->report->blocks, block);
}

static void add_entries (Composer *composer, json_t *entries, FlmScope scope);

static void
add_entry (Composer *composer, json_t *entry, FlmScope scope)
{
  if (!flm_wording_holds (json_object_get (entry, "when"), scope))
    return;
  for (FlmBlockKind kind = 0; kind <= FLM_BLOCK_FIGURE; kind++)
    {
      json_t *value = json_object_get (entry, flm_block_kind_name (kind));
      if (value && kind < FLM_BLOCK_TABLE)
        add_text (composer, kind, value, scope);
      else if (json_is_string (value))
        add_exhibit (composer, kind, json_string_value (value), entry, scope);
    }
  json_t *items = json_object_get (entry, "items");
  for (size_t i = 0; i < json_array_size (items); i++)
    add_text (composer, FLM_BLOCK_ITEM, json_array_get (items, i), scope);
  add_entries (composer, json_object_get (entry, "blocks"), scope);
}

static void
add_entries (Composer *composer, json_t *entries, FlmScope scope)
{
  for (size_t i = 0; i < json_array_size (entries); i++)
    {
      json_t *entry = json_array_get (entries, i);
      const char *each = json_string_value (json_object_get (entry, "each"));
      json_t *elements = flm_scope_get (scope, each);
      if (json_is_array (entry))
        add_entries (composer, entry, scope);
      else if (!each)
        add_entry (composer, entry, scope);
      for (size_t k = 0; k < json_array_size (elements); k++)
        add_entry (composer, entry, (FlmScope){ scope.root, json_array_get (elements, k) });
    }
}

static FlmProse *
say_or_nothing (json_t *outline, const char *key, FlmScope scope)
{
  FlmProse *prose = flm_wording_say (json_object_get (outline, key), scope);
  return prose ? prose : flm_prose_new ();
}

FlmReport *
flm_report_compose (json_t *outline, json_t *facts)
{
  const FlmScope scope = { facts, facts };
  FlmReport *report = g_new (FlmReport, 1);
  *report = (FlmReport){ json_incref (facts),
                         say_or_nothing (outline, "title", scope),
                         say_or_nothing (outline, "subtitle", scope),
                         say_or_nothing (outline, "footer", scope),
                         flm_member_text (facts, "label_prefix") ?: "flm",
                         g_array_new (FALSE, FALSE, sizeof (FlmBlock)) };
  g_array_set_clear_func (report->blocks, clear_block);
  Composer composer = { .report = report, .outline = outline, .appendix = "" };
  add_entries (&composer, json_object_get (outline, "blocks"), scope);
  return report;
}

void
flm_report_free (FlmReport *report)
{
  json_decref (report->facts);
  flm_prose_free (report->title);
  flm_prose_free (report->subtitle);
  flm_prose_free (report->footer);
  g_array_unref (report->blocks);
  g_free (report);
}
