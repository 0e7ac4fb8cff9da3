/* SPDX-License-Identifier: GPL-3.0-or-later */

/** The LaTeX article

    Each block becomes a command that LaTeX or the frame defines.  Tables and figures are input from
    the very files that an author would take into a paper.  */

#include "report/render/render.h"

static void
set (GString *out, const FlmReport *report, const FlmProse *prose)
{
  flm_latex_set (out, report, prose, true);
}

static void
add_block (GString *out, const FlmReport *report, guint index)
{
  static const char *const markup[][2] = {
    [FLM_BLOCK_SECTION] = { "\\section{", "}\n\n" },
    [FLM_BLOCK_APPENDIX] = { "\\section{", "}\n\n" },
    [FLM_BLOCK_HEADING] = { "\\subsection*{", "}\n\n" },
    [FLM_BLOCK_CONTENTS] = { "\\contents{", "}\n\n" },
    [FLM_BLOCK_OPINION] = { "\\opinion{", "}\n\n" },
    [FLM_BLOCK_PARAGRAPH] = { "", "\n\n" },
    [FLM_BLOCK_ITEM] = { "\\item ", "\n" },
    [FLM_BLOCK_FIGURE] = { "\\caption{", "}" },
  };
  const FlmBlock *block = &g_array_index (report->blocks, FlmBlock, index);
  const bool item = block->kind == FLM_BLOCK_ITEM;
  if (block->table)
    {
      g_string_append_printf (out, "\\input{tables/%s}\n\n", block->id);
      return;
    }
  if (block->kind == FLM_BLOCK_APPENDIX && strcmp (block->number, "A") == 0)
    g_string_append (out, "\\appendices\n");
  if (item && !flm_report_has_item (report, index - 1))
    g_string_append (out, "\\begin{itemize}\n");
  if (block->figure)
    g_string_append_printf (out, "\\begin{figure}\n\\centering\n\\fitted{figures/%s}\n", block->id);
  set (g_string_append (out, markup[block->kind][0]), report, block->prose);
  g_string_append (out, markup[block->kind][1]);
  if (block->figure)
    g_string_append_printf (out, "\\label{%s:%s}\n\\end{figure}\n\n", report->label_prefix,
                            block->id);
  if (item && !flm_report_has_item (report, index + 1))
    g_string_append (out, "\\end{itemize}\n\n");
}

char *
flm_render_latex (const FlmReport *report, const char *frame)
{
  g_autoptr (GString) body = g_string_new (NULL);
  for (guint i = 0; i < report->blocks->len; i++)
    add_block (body, report, i);
  return flm_render_frame (report, frame, set, body->str);
}
