/* SPDX-License-Identifier: GPL-3.0-or-later */

/** The graph and its nulls

    A null is checked twice.  That it keeps its promises is read from the two
    graphs, whatever made them.  That it is the draw of its declared seed, and not
    one picked among many, takes making it again, which is left to level
    @code{rescore}.  */

#include "audit/checks.h"

#include "graph/card.h"
#include "graph/describe.h"

/* The spectral radius is recorded to six places.  */
#define DESCRIPTION_TOLERANCE 1.5e-6

static void
check_description (FlmExaminer examiner, const char *subject, json_t *entry, const char *file,
                   const FlmGraph *graph)
{
  const FlmSite site = FLM_SITE (examiner, GRAPHS, FLM_IDENTITY_FILE);
  g_autoptr (json_t) description = flm_graph_describe (graph);
  g_autofree char *path = g_strconcat (subject, ".description", NULL);
  flm_expect_json (site, path, description, json_object_get (entry, "description"),
                   DESCRIPTION_TOLERANCE);
  flm_expect_members (site, subject, entry, "{ss}", "file", file);
}

static void
make_again (FlmExaminer examiner, const FlmNull *null, const char *file, const FlmGraph *graph,
            json_t *entry)
{
  const FlmSite site = FLM_SITE (examiner, NULL_SEEDS, file);
  g_autoptr (GError) error = NULL;
  g_autoptr (json_t) making = NULL;
  g_autoptr (FlmGraph) made = flm_null_make (examiner.exam->graph, *null, &making, &error);
  if (!made)
    {
      flm_expect_success (site, "the declared null", "one that can be made", error);
      return;
    }
  const FlmDigest expected = flm_graph_wiring_digest (made),
                  found = flm_graph_wiring_digest (graph);
  flm_expect_text (site, "digest of the wiring", expected.hex, found.hex);
  if (entry)
    flm_expect_members (FLM_SITE (examiner, NULL_SEEDS, FLM_IDENTITY_FILE), file, entry, "{sO}",
                        "making", making);
}

static void
check_null (FlmExaminer examiner, const FlmNull *null)
{
  const FlmExamination *exam = examiner.exam;
  g_autoptr (FlmGraph) graph = flm_exam_graph (examiner, null);
  if (!graph)
    return;
  g_autofree char *file = flm_prepared_graph_name (null);
  g_autoptr (GError) error = NULL;
  flm_null_check (exam->graph, graph, null->kind, &error);
  flm_expect_success (FLM_SITE (examiner, NULL_PROMISES, file), "what it keeps",
                      flm_null_promises (null->kind), error);

  json_t *entry = flm_identity_find (exam->audit->identity, "nulls", "file", file);
  if (exam->audit->identity)
    {
      check_description (examiner, file, entry, file, graph);
      flm_expect_members (FLM_SITE (examiner, GRAPHS, FLM_IDENTITY_FILE), file, entry, "{ss sI}",
                          "kind", flm_null_kind_name (null->kind), "seed", (json_int_t)null->seed);
    }
  if (exam->options->level >= FLM_LEVEL_RESCORE)
    make_again (examiner, null, file, graph, entry);
}

/* Task 0 is the measured graph.  */
static void
check_graph (FlmExaminer examiner, size_t index, G_GNUC_UNUSED uint32_t threads)
{
  const FlmExamination *exam = examiner.exam;
  json_t *identity = exam->audit->identity;
  if (index > 0)
    check_null (examiner, exam->nulls->pdata[index - 1]);
  else if (identity)
    {
      check_description (examiner, "graph", json_object_get (identity, "graph"), FLM_PREPARED_GRAPH,
                         exam->graph);
      flm_expect_count (FLM_SITE (examiner, GRAPHS, FLM_IDENTITY_FILE), "entries in nulls",
                        exam->nulls->len, json_array_size (json_object_get (identity, "nulls")));
    }
}

/** The tables from which a graph was imported are no part of a study, so its card
    is the author's word.  It can only be shown to speak of this graph.  */

static json_t *
read_card (FlmExaminer examiner)
{
  const FlmExamination *exam = examiner.exam;
  if (!flm_identity_file_digest (exam->audit->identity, FLM_PREPARED_CARD))
    return NULL;
  FlmDigest digest;
  json_t *card = flm_exam_record (examiner, FLM_PREPARED_CARD, FLM_SCHEMA_CARD, 0, &digest);
  if (card)
    flm_expect_members (FLM_SITE (examiner, GRAPHS, FLM_PREPARED_CARD), "", card, "{so}", "graph",
                        flm_card_identify (exam->graph));
  return card;
}

static gboolean
is_same_null (const void *first, const void *second)
{
  return flm_null_equal (first, second);
}

void
flm_check_graphs (FlmExamination *exam, FlmFindings *findings)
{
  const FlmDeclaration *declaration = exam->declaration;
  if (!declaration->graph.input && !declaration->graph.synthetic)
    return;
  for (size_t i = 0; i < declaration->condition_count; i++)
    {
      const FlmNull *null = declaration->conditions[i].null;
      if (null && !g_ptr_array_find_with_equal_func (exam->nulls, null, is_same_null, NULL))
        g_ptr_array_add (exam->nulls, (void *)null);
    }
  const FlmExaminer examiner = { exam, findings };
  exam->graph = flm_exam_graph (examiner, NULL);
  if (!exam->graph)
    return;
  flm_exam_spread (examiner, exam->nulls->len + 1, flm_specimen_memory (exam), "graphs",
                   check_graph);
  exam->audit->card = read_card (examiner);
}
