/* SPDX-License-Identifier: GPL-3.0-or-later */

/** The graph and its nulls

    A null is checked twice.  That it keeps its promises, and how it compares with the measured
    graph, is read from the two graphs, whatever made them.  That it is the draw of its declared
    seed, and not one picked among many, takes making it again, which is left to level
    @code{rescore}.  Nothing can show that of a null that the user supplied.  */

#include "audit/checks.h"

#include "graph/card.h"
#include "graph/nulls/promises.h"

#include <math.h>

/* The spectral radius is recorded to six places.  */
#define DESCRIPTION_TOLERANCE 1.5e-6

/** The starting radius is rounded to four digits, and another CBLAS may round it the other way.  More
    digits are refused, since each value trains to other scores, among which an author could choose.  */

static void
check_radius (FlmExaminer examiner, const char *file, double rho, double recorded)
{
  g_autofree char *subject = g_strconcat (file, ".rho", NULL);
  const FlmSite site = FLM_SITE (examiner, GRAPHS, FLM_IDENTITY_FILE);
  char digits[G_ASCII_DTOSTR_BUF_SIZE];
  if (g_ascii_strtod (g_ascii_formatd (digits, sizeof digits, "%.3e", recorded), NULL) != recorded)
    flm_expect (site, subject, false, "four significant digits",
                g_ascii_dtostr (digits, sizeof digits, recorded));
  flm_expect_within (site, subject, fabs (recorded - rho),
                     1.01e-3 * pow (10, floor (log10 (fmin (rho, recorded)))));
}

static void
check_description (FlmExaminer examiner, const FlmRunSpec *wiring, const char *file,
                   const FlmGraph *graph)
{
  const FlmGraphRecord *record
      = flm_identity_graph (examiner.exam->identity, wiring->graph, wiring->null);
  const bool scaled
      = record
        && (!isnan (record->rho)
            || flm_declaration_scaling (examiner.exam->declaration, wiring->graph, wiring->null));
  double rho = NAN;
  const FlmGraphDescription found = flm_graph_describe (graph, scaled ? &rho : NULL);
  g_autoptr (json_t) description = flm_record_to_json (FLM_SCHEMA (FlmGraphDescription), &found);
  g_autofree char *path = g_strconcat (file, ".description", NULL);
  flm_expect_json (FLM_SITE (examiner, GRAPHS, FLM_IDENTITY_FILE), path, description,
                   record ? record->description : NULL, DESCRIPTION_TOLERANCE);
  if (scaled)
    check_radius (examiner, file, rho, record->rho);
}

/** Release 1.0 recorded no comparison, so one may be absent for the nulls that it could make.  */

static void
check_record (FlmExaminer examiner, const FlmNull *null, const FlmGraph *measured,
              const FlmGraph *graph, const FlmNullRecord *record)
{
  FlmNullRecord expected = *record;
  expected.kind = flm_null_kind_name (null->kind);
  expected.seed = null->seed;
  expected.keep = null->keep;
  expected.source = null->source;
  if (null->source)
    expected.making = (FlmNullMaking){ 0 };
  g_auto (FlmArena) arena = { 0 };
  const bool required = null->kind >= FLM_NULL_RANDOM || null->keep.count > 0;
  if (required || record->comparison.edges > 0)
    expected.comparison = flm_null_compare (measured, graph, null, &expected.making, &arena);
  const FlmSite site = FLM_SITE (examiner, GRAPHS, FLM_IDENTITY_FILE);
  flm_expect_record (site, record->graph.file, FLM_SCHEMA (FlmNullRecord), &expected, record);
  if (!null->source)
    flm_expect_count (site, "edges in the making of a null", graph->edges, record->making.edges);
}

static void
make_again (FlmExaminer examiner, const FlmGraph *measured, const FlmNull *null, const char *file,
            const FlmGraph *graph, const FlmNullRecord *record)
{
  const FlmSite site = FLM_SITE (examiner, NULL_SEEDS, file);
  g_autoptr (GError) error = NULL;
  g_auto (FlmArena) arena = { 0 };
  FlmNullMaking making;
  g_autoptr (FlmGraph) made = flm_null_make (measured, null, &arena, &making, &error);
  if (!made)
    {
      flm_expect_success (site, "the declared null", "one that can be made", error);
      return;
    }
  const FlmDigest expected = flm_graph_wiring_digest (made),
                  found = flm_graph_wiring_digest (graph);
  flm_expect_text (site, "digest of the wiring", expected.hex, found.hex);
  if (record)
    flm_expect_record (FLM_SITE (examiner, NULL_SEEDS, FLM_IDENTITY_FILE),
                       flm_arena_format (&arena, "%s.making", file), FLM_SCHEMA (FlmNullMaking),
                       &making, &record->making);
}

static const FlmNullRecord *
find_record (const FlmIdentity *identity, const char *file)
{
  if (identity)
    FLM_EACH (record, identity->nulls)
      if (g_str_equal (record->graph.file, file))
        return record;
  return NULL;
}

static void
check_null (FlmExaminer examiner, const FlmRunSpec *wiring, const FlmGraph *measured,
            const char *file)
{
  const FlmNull *null = wiring->null;
  const FlmExamination *exam = examiner.exam;
  g_autoptr (FlmGraph) graph = flm_exam_graph (examiner, wiring->graph, null);
  if (!graph)
    return;

  g_autoptr (GError) error = NULL;
  g_autofree char *promises = flm_null_promises (null);
  flm_null_check (measured, graph, null, &error);
  flm_expect_success (FLM_SITE (examiner, NULL_PROMISES, file), "what it keeps", promises, error);

  const FlmNullRecord *record = find_record (exam->identity, file);
  if (exam->audit->identity)
    check_description (examiner, wiring, file, graph);
  if (record && !error)
    check_record (examiner, null, measured, graph, record);
  if (exam->options->level >= FLM_LEVEL_RESCORE && !null->source)
    make_again (examiner, measured, null, file, graph, record);
}

static void
check_graph (FlmExaminer examiner, size_t index, G_GNUC_UNUSED uint32_t threads)
{
  const FlmRunSpec *wiring = examiner.exam->wirings->pdata[index];
  const FlmGraph *measured = examiner.exam->graphs->pdata[wiring->graph];
  g_autofree char *file = flm_prepared_graph_name (wiring->graph, wiring->null);
  if (measured && wiring->null)
    check_null (examiner, wiring, measured, file);
  else if (measured && examiner.exam->identity)
    check_description (examiner, wiring, file, measured);
}

/** The tables from which a graph was imported are no part of a study, so its card
    is the author's word.  It can only be shown to speak of this graph.  */

static json_t *
read_card (FlmExaminer examiner, uint32_t index)
{
  const FlmExamination *exam = examiner.exam;
  g_autofree char *name = flm_prepared_card_name (index);
  if (!exam->graphs->pdata[index] || !flm_identity_file (exam->identity, name).hex[0])
    return NULL;
  FlmDigest digest;
  json_t *card = flm_exam_record (examiner, name, FLM_SCHEMA (FlmCard), 0, &digest);
  if (card)
    flm_expect_members (FLM_SITE (examiner, GRAPHS, name), "", card, "{so}", "graph",
                        flm_card_identify (exam->graphs->pdata[index]));
  return card;
}

static gboolean
is_same_wiring (const void *first, const void *second)
{
  const FlmRunSpec *one = first, *other = second;
  return one->graph == other->graph && flm_null_equal (one->null, other->null);
}

void
flm_check_graphs (FlmExamination *exam, FlmFindings *findings)
{
  const FlmExaminer examiner = { exam, findings };
  const FlmDeclaration *declaration = exam->declaration;
  const size_t count = declaration->graphs.count;
  FlmRunSpec *measured = flm_arena_allocate (&exam->stored_identity.arena, count, sizeof *measured);
  for (uint32_t i = 0; i < count; i++)
    {
      measured[i].graph = i;
      g_ptr_array_add (exam->graphs, flm_exam_graph (examiner, i, NULL));
      g_ptr_array_add (exam->wirings, &measured[i]);
    }
  for (size_t i = 0; i < declaration->condition_count; i++)
    {
      FlmRunSpec *spec = &declaration->conditions[i].spec;
      if (spec->null
          && !g_ptr_array_find_with_equal_func (exam->wirings, spec, is_same_wiring, NULL))
        g_ptr_array_add (exam->wirings, spec);
    }
  const FlmIdentity *identity = exam->identity;
  if (identity)
    flm_expect_count (
        FLM_SITE (examiner, ENTRIES, FLM_IDENTITY_FILE), "graphs and nulls", exam->wirings->len,
        (identity->graph.file != NULL) + identity->graphs.count + identity->nulls.count);
  flm_exam_run_tasks (examiner, exam->wirings->len, flm_initial_model_memory (exam), "graphs",
                      check_graph);
  for (uint32_t i = 0; i < count; i++)
    if (i == 0)
      exam->audit->card = read_card (examiner, i);
    else
      json_decref (read_card (examiner, i));
}
