/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Naming a null

    What a null keeps is held in one order, so that two declarations of the same null are equal, and
    a study makes and stores it once.  */

#include "graph/null.h"

#include "graph/cell.h"

static const char *const kind_names[FLM_NULL_KINDS] = {
  [FLM_NULL_REWIRE] = "rewire",
  [FLM_NULL_REWIRE_PROPOSALS] = "rewire_proposals",
  [FLM_NULL_SHUFFLE_WEIGHTS] = "shuffle_weights",
  [FLM_NULL_RANDOM] = "random",
  [FLM_NULL_SUPPLIED] = "supplied",
};

const char *
flm_null_kind_name (FlmNullKind kind)
{
  return kind_names[kind];
}

bool
flm_null_kind_parse (const char *name, FlmNullKind *kind)
{
  for (FlmNullKind known = 0; known < FLM_NULL_KINDS; known++)
    if (strcmp (name, kind_names[known]) == 0)
      {
        *kind = known;
        return true;
      }
  return false;
}

bool
flm_null_equal (const FlmNull *first, const FlmNull *second)
{
  if (!first || !second)
    return first == second;
  bool equal = first->kind == second->kind && first->seed == second->seed
               && first->keep.count == second->keep.count
               && g_strcmp0 (first->source, second->source) == 0;
  for (size_t i = 0; equal && i < first->keep.count; i++)
    equal = g_str_equal (first->keep.items[i], second->keep.items[i]);
  return equal;
}

bool
flm_keep_is_column (const char *what)
{
  return !g_str_equal (what, FLM_KEEP_RECIPROCITY) && !g_str_equal (what, FLM_KEEP_STRENGTH);
}

bool
flm_null_add_keep (FlmNull *null, const char *what, FlmArena *arena, GError **error)
{
  if (null->kind != FLM_NULL_REWIRE && null->kind != FLM_NULL_REWIRE_PROPOSALS)
    return flm_fail (error, FLM_ERROR_INPUT, "only a rewiring can keep more, and '%s' is none",
                     kind_names[null->kind]);
  if (!*what || !g_utf8_validate (what, -1, NULL))
    return flm_fail (error, FLM_ERROR_INPUT,
                     "expected reciprocity, strength or the name of a column, in UTF-8");
  if (flm_cell_same_name (what, FLM_KEEP_RECIPROCITY))
    what = FLM_KEEP_RECIPROCITY;
  if (flm_cell_same_name (what, FLM_KEEP_STRENGTH))
    what = FLM_KEEP_STRENGTH;
  if (flm_strings_contain (null->keep, what))
    return flm_fail (error, FLM_ERROR_INPUT, "'%s' is kept twice", what);
  const char **place = FLM_APPEND (arena, null->keep);
  for (; place > null->keep.items && strcmp (place[-1], what) > 0; place--)
    place[0] = place[-1];
  *place = what;
  return true;
}

char *
flm_null_label (const FlmNull *null)
{
  if (null->source)
    return g_strdup (null->source);
  GString *label = g_string_new (NULL);
  g_string_printf (label, "%s %ju", kind_names[null->kind], (uintmax_t)null->seed);
  for (size_t i = 0; i < null->keep.count; i++)
    g_string_append_printf (label, "%s%s%s", i ? ", " : " (keeping ", null->keep.items[i],
                            i + 1 < null->keep.count ? "" : ")");
  return g_string_free (label, FALSE);
}
