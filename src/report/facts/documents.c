/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Scores by document

    The exported list has every run on every document.  What is printed or
    drawn is bounded, however large the study.  */

#include "report/facts/parts.h"

#include "stats/scores.h"

#include <math.h>

enum
{
  SHEET_COLUMNS = 4,
  MOST_SHEETS = 6,
  MOST_PANELS = 6,
  MOST_SEEDS = 6,   /* in a panel */
  MOST_POINTS = 120 /* of a seed in a panel */
};

static json_t *
documents_of (const FlmFacts *facts, const FlmCondition *condition, size_t seed)
{
  const FlmRun *declared = flm_declaration_run_of (facts->declaration, condition, seed);
  const FlmAuditedRun *run = facts->audit->runs->pdata[declared->index];
  return flm_member (run->score, "score.documents");
}

/* Of document INDEX in DOCUMENTS; NaN unless it is the same as in MODEL.  */
static double
bits_per_byte (json_t *documents, json_t *model, size_t index)
{
  json_t *document = json_array_get (documents, index);
  const json_int_t bytes = json_integer_value (json_object_get (document, "bytes"));
  return bytes > 0
                 && json_equal (json_object_get (document, "document"),
                                json_object_get (json_array_get (model, index), "document"))
             ? flm_bits_per_byte (flm_facts_number (document, "nll"), (uint64_t)bytes)
             : NAN;
}

static void
add_column (json_t *sheet, const char *condition, json_t *documents)
{
  json_t *rows = json_object_get (sheet, "rows");
  const bool first = json_array_size (json_object_get (sheet, "conditions")) == 0;
  for (size_t i = 0; first && i < json_array_size (documents); i++)
    json_array_append_new (rows,
                           flm_facts_copy (json_pack ("{s[]}", "scores"),
                                           json_array_get (documents, i), "document tokens bytes"));
  for (size_t i = 0; i < json_array_size (rows); i++)
    json_array_append_new (json_object_get (json_array_get (rows, i), "scores"),
                           flm_json_finite (bits_per_byte (documents, rows, i)));
  json_array_append_new (json_object_get (sheet, "conditions"), json_string (condition));
}

/** A sheet is a printed table: the documents down, and a few conditions at one
    seed across.  */

static void
add_sheets (const FlmFacts *facts, size_t seed)
{
  const FlmDeclaration *declaration = facts->declaration;
  json_t *sheet = NULL;
  for (size_t i = 0; i < declaration->condition_count; i++)
    {
      const FlmCondition *condition = &declaration->conditions[i];
      const bool seeded = flm_traits (&condition->spec).is_network;
      json_t *documents = documents_of (facts, condition, seed);
      if (!documents || (!seeded && seed > 0))
        continue;
      const bool full
          = !sheet || json_array_size (json_object_get (sheet, "conditions")) == SHEET_COLUMNS;
      if (condition->large_family
          || (full && json_array_size (json_object_get (facts->root, "_sheets")) == MOST_SHEETS))
        {
          json_object_set_new (facts->root, "_more_sheets", json_true ());
          continue;
        }
      if (full)
        sheet = flm_facts_add (facts, "_sheets", json_pack ("{s[] s[]}", "conditions", "rows"));
      if (seeded)
        json_object_set_new (sheet, "seed", json_integer (declaration->seeds[seed]));
      add_column (sheet, condition->name, documents);
    }
}

typedef struct
{
  double sum, by_seed[MOST_SEEDS];
} Difference;

static int
compare_differences (const void *first, const void *second)
{
  const double a = ((const Difference *)first)->sum, b = ((const Difference *)second)->sum;
  return (a > b) - (a < b);
}

/** Documents are put in the order of their mean difference.  Of very many, some
    are taken at even steps through that order, with both extremes.  */

static void
add_panel (const FlmFacts *facts, const FlmCondition *first, const FlmCondition *second)
{
  const FlmDeclaration *declaration = facts->declaration;
  const bool seeded = flm_traits (&first->spec).is_network || flm_traits (&second->spec).is_network;
  const size_t seeds = seeded ? MIN (declaration->seed_count, MOST_SEEDS) : 1;
  json_t *model = documents_of (facts, first, 0);
  g_autoptr (GArray) differences = g_array_new (FALSE, FALSE, sizeof (Difference));
  for (size_t i = 0; i < json_array_size (model); i++)
    {
      Difference difference = { 0 };
      for (size_t seed = 0; seed < seeds; seed++)
        {
          difference.by_seed[seed] = bits_per_byte (documents_of (facts, first, seed), model, i)
                                     - bits_per_byte (documents_of (facts, second, seed), model, i);
          difference.sum += difference.by_seed[seed];
        }
      if (isfinite (difference.sum))
        g_array_append_val (differences, difference);
    }
  g_array_sort (differences, compare_differences);

  const size_t points = MIN (differences->len, MOST_POINTS);
  for (size_t seed = 0; seed < seeds; seed++)
    for (size_t i = 0; i < points; i++)
      {
        const size_t rank = i * (differences->len - 1) / MAX (points - 1, 1);
        flm_facts_add (facts, "_by_document",
                       json_pack ("{ss ss sb so? sI sf}", "first", first->name, "second",
                                  second->name, "seeded", seeded, "seed",
                                  seeded ? json_integer (declaration->seeds[seed]) : NULL, "rank",
                                  (json_int_t)rank + 1, "difference",
                                  g_array_index (differences, Difference, rank).by_seed[seed]));
      }
  if (points < differences->len || (seeded && seeds < declaration->seed_count))
    json_object_set_new (facts->root, "_thinned", json_true ());
}

void
flm_facts_add_documents (const FlmFacts *facts)
{
  const FlmDeclaration *declaration = facts->declaration;
  for (guint i = 0; i < facts->audit->runs->len; i++)
    {
      const FlmAuditedRun *run = facts->audit->runs->pdata[i];
      json_t *documents = flm_member (run->score, "score.documents");
      json_t *about = json_array_get (json_object_get (facts->root, "runs"), i);
      for (size_t k = 0; k < json_array_size (documents); k++)
        {
          json_t *row = flm_facts_copy (json_object (), about, "run condition seed");
          flm_facts_copy (row, json_array_get (documents, k), "document nll tokens bytes");
          json_object_set_new (flm_facts_add (facts, "documents", row), "bits_per_byte",
                               flm_json_finite (bits_per_byte (documents, documents, k)));
        }
    }
  for (size_t seed = 0; seed < declaration->seed_count; seed++)
    add_sheets (facts, seed);

  size_t panels = 0;
  FLM_EACH_ROW (row, json_object_get (facts->root, "_comparisons"))
    {
      const FlmCondition *first = flm_facts_declared (facts, row, "first");
      const FlmCondition *second = flm_facts_declared (facts, row, "second");
      if (flm_facts_is (row, "_kind", "contrast") && first && second && ++panels <= MOST_PANELS)
        add_panel (facts, first, second);
    }
  if (panels > MOST_PANELS)
    json_object_set_new (facts->root, "_thinned", json_true ());
}
