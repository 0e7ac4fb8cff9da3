/* SPDX-License-Identifier: GPL-3.0-or-later */

/** What was prepared

    The identity's nested records become flat lists, and the graph's card a summary of its import.  */

#include "report/facts/parts.h"

#include "stats/scores.h"

#include <math.h>

static void
add_inputs (const FlmFacts *facts, json_t *identity)
{
  for (size_t i = 0; facts->declaration && facts->declaration->inputs[i]; i++)
    {
      const FlmInput *input = facts->declaration->inputs[i];
      g_autofree char *name = g_path_get_basename (input->member ? input->member : input->path);
      flm_facts_add (
          facts, "inputs",
          json_pack ("{ss ss sO?}", "input", input->key, "file", name, "sha256",
                     json_object_get (json_object_get (identity, "inputs"), input->key)));
    }
  static const char *const prepared[]
      = { "prepared/tokenizer.json", "prepared/train.tokens", "prepared/validation.tokens",
          "prepared/test.tokens", "prepared/graph.npz" };
  for (size_t i = 0; i < G_N_ELEMENTS (prepared); i++)
    {
      json_t *digest = json_object_get (json_object_get (identity, "files"), prepared[i]);
      if (digest)
        flm_facts_add (facts, "inputs",
                       json_pack ("{sn ss sO}", "input", "file", prepared[i], "sha256", digest));
    }
  FLM_EACH_ROW (graph, json_object_get (identity, "graphs"))
    {
      const char *file = flm_facts_string (graph, "file");
      flm_facts_add (facts, "inputs",
                     json_pack ("{sn ss sO?}", "input", "file", file, "sha256",
                                json_object_get (json_object_get (identity, "files"), file)));
    }
}

static void
add_text (const FlmFacts *facts, json_t *corpus, json_t *summary)
{
  for (FlmSplit split = 0; corpus && split < FLM_SPLIT_COUNT; split++)
    flm_facts_add (facts, "splits",
                   flm_facts_copy (
                       json_pack ("{ss}", "split", flm_split_names[split]),
                       json_object_get (json_object_get (corpus, "splits"), flm_split_names[split]),
                       "documents tokens bytes text_sha256 repeats_left_out "
                       "overlap_documents=overlap.documents "
                       "overlap_bytes=overlap.bytes overlap_share=overlap.share"));
  json_object_set_new (
      summary, "_much_overlap",
      json_boolean (flm_facts_number (corpus, "splits.test.overlap.share") >= FLM_OVERLAP_NOTABLE));
  json_t *test = flm_member (corpus, "splits.test");
  const double nats = flm_audit_rescore_bound (flm_facts_number (test, "tokens"),
                                               flm_facts_number (test, "documents"));
  const json_int_t bytes = json_integer_value (json_object_get (test, "bytes"));
  if (bytes > 0 && facts->audit->level >= FLM_LEVEL_RESCORE)
    json_object_set_new (facts->root, "rescore_bound",
                         flm_json_finite (flm_bits_per_byte (nats, (uint64_t)bytes)));
  json_object_set_new (summary, "_short_documents",
                       json_boolean (flm_facts_number (summary, "sampled.documents")
                                     < flm_facts_number (corpus, "splits.train.documents")));
  FLM_EACH_ROW (source, json_object_get (corpus, "named_sources"))
    flm_facts_add (facts, "sources",
                   flm_facts_copy (json_object (), source,
                                   "source=name train_documents=train.documents "
                                   "validation_documents=validation.documents "
                                   "test_documents=test.documents overlapping"));
  double empty = 0;
  FLM_EACH_ROW (source, json_object_get (corpus, "sources"))
    empty += flm_member_number (source, "empty_documents");
  json_object_set_new (summary, "empty_documents",
                       json_integer ((json_int_t)CLAMP (empty, 0, 1e15)));
  static const char *const removals[] = { "byte_order_marks_removed", "carriage_returns_removed" };
  json_t *sources = json_object_get (corpus, "sources");
  for (size_t k = 0; k < G_N_ELEMENTS (removals); k++)
    {
      bool any = false;
      for (size_t i = 0; i < json_array_size (sources); i++)
        any |= json_number_value (json_object_get (json_array_get (sources, i), removals[k])) > 0;
      json_object_set_new (summary, removals[k], json_boolean (any));
    }
}

/* A row for each element of INNER in each element of OUTER.  JOINS are further fields of that.  */
static void
add_nested (const FlmFacts *facts, const char *list, json_t *outer, const char *outer_fields,
            const char *inner, const char *inner_fields, const char *joins)
{
  for (size_t i = 0; i < json_array_size (outer); i++)
    {
      json_t *elements = json_object_get (json_array_get (outer, i), inner);
      for (size_t k = 0; k < json_array_size (elements); k++)
        {
          json_t *row = flm_facts_copy (json_object (), json_array_get (outer, i), outer_fields);
          flm_facts_copy (row, json_array_get (elements, k), inner_fields);
          flm_facts_copy (row, json_array_get (outer, i), joins);
          json_object_set_new (row, "_last", json_boolean (k + 1 == json_array_size (elements)));
          flm_facts_add (facts, list, row);
        }
    }
}

static void
add_rows (const FlmFacts *facts, const char *list, json_t *elements, const char *fields)
{
  for (size_t i = 0; i < json_array_size (elements); i++)
    flm_facts_add (facts, list,
                   flm_facts_copy (json_object (), json_array_get (elements, i), fields));
}

/** A card may be that of a null which @command{graph rewire} wrote.  The import
    is then that of the graph from which the null was made.  */

static void
add_card (const FlmFacts *facts, json_t *card)
{
  json_t *summary = flm_facts_copy (json_object (), card, "null_kind=null.kind null_seed=seed");
  json_object_set_new (facts->root, "card", summary);
  while (json_object_get (card, "measured"))
    card = json_object_get (card, "measured");
  flm_facts_copy (summary, card, "rules read kept selection neurons");
  json_t *sources = json_object_get (card, "sources"), *element = NULL;
  add_rows (facts, "graph_sources", sources, "role file sha256 kinds_summed");
  json_t *files = json_array ();
  const double least = flm_facts_number (card, "rules.min_contacts");
  bool listed = false, summed = false;
  size_t index = 0;
  json_array_foreach (sources, index, element)
    {
      json_array_append (files, json_object_get (element, "file"));
      listed |= strcmp (flm_facts_string (element, "role"), "ids") == 0;
      summed |= json_is_true (json_object_get (element, "kinds_summed"));
    }
  json_object_update_new (summary, json_pack ("{so sb sb sb}", "_files", files, "_id_list", listed,
                                              "_kinds_summed", summed, "_threshold",
                                              least > 0 && least != 1));
  const char *reason = NULL;
  json_object_foreach (json_object_get (card, "dropped"), reason, element)
    flm_facts_add (
        facts, "graph_dropped",
        flm_facts_copy (json_pack ("{ss}", "reason", reason), element, "why rows pairs contacts"));

  json_t *signs = json_pack ("{s[] s[] s[]}", "excitatory", "inhibitory", "silent");
  json_object_set_new (summary, "transmitters", signs);
  json_array_foreach (json_object_get (card, "transmitters"), index, element)
    {
      const double sign = flm_facts_number (element, "sign");
      json_array_append (json_object_get (signs, sign > 0   ? "excitatory"
                                                 : sign < 0 ? "inhibitory"
                                                            : "silent"),
                         json_object_get (element, "name"));
    }
}

/** Path lengths are told by the shortest and the longest, and by how many readout neurons lie at
    each length.  */

static void
add_paths (const FlmFacts *facts, json_t *identity)
{
  FLM_EACH_ROW (record, json_object_get (identity, "paths"))
    {
      json_t *row
          = flm_facts_copy (json_object (), record, "condition=conditions.0 by_length unreached");
      double reached = 0;
      flm_facts_widen (row, "_lengths", NAN);
      FLM_EACH_ROW (count, json_object_get (record, "by_length"))
        if (json_number_value (count) > 0)
          {
            reached += json_number_value (count);
            flm_facts_widen (row, "_lengths", (double)count_index);
          }
      flm_facts_set (flm_facts_add (facts, "paths", row), "_reached", reached);
    }
  FLM_EACH_ROW (port, json_object_get (identity, "ports"))
    {
      const size_t graph = (size_t)json_integer_value (json_object_get (port, "graph"));
      const bool named = facts->declaration && graph < facts->declaration->graphs.count;
      flm_facts_add (facts, "ports",
                     json_pack ("{ss? sO? sI}", "graph",
                                named ? facts->declaration->graphs.items[graph].name : NULL,
                                "filters", json_object_get (port, "filters"), "neurons",
                                (json_int_t)json_array_size (json_object_get (port, "neurons"))));
    }
}

void
flm_facts_add_identity (const FlmFacts *facts)
{
  json_t *identity = facts->audit->identity;
  add_inputs (facts, identity);
  if (!identity)
    return;
  json_t *summary = json_pack ("{ss}", "sha256", facts->audit->identity_digest.hex);
  json_object_set_new (facts->root, "identity", summary);
  flm_facts_copy (summary, identity,
                  "time declaration build vocabulary graph=graph.description sampled "
                  "validation_tokens=validation.tokens validation_bytes=validation.bytes notices "
                  "rho=graph.rho extends copies=corpus.copies");
  flm_facts_copy (summary, facts->audit->selection, "selection_time=time");
  json_t *libraries = json_array (), *version = NULL;
  const char *name = NULL;
  json_object_foreach (flm_member (identity, "build.libraries"), name, version)
    if (json_is_string (version))
      json_array_append_new (libraries, json_sprintf ("%s %s", name, json_string_value (version)));
  json_object_set_new (summary, "_libraries", libraries);

  add_text (facts, json_object_get (identity, "corpus"), summary);
  if (facts->audit->card)
    add_card (facts, facts->audit->card);
  add_nested (facts, "tensors", json_object_get (identity, "inventories"), "condition", "tensors",
              "tensor=name shape allocated trainable frozen connected nonzero", "condition");
  add_rows (facts, "starts", json_object_get (identity, "starts"),
            "architecture seed parameters_sha256 generator_sha256 conditions");
  add_nested (facts, "sampler", json_object_get (identity, "sampler"), "seed", "checkpoints",
              "update stream_sha256 presented_tokens presented_bytes scored_bytes", "conditions");
  add_nested (facts, "preflight", json_object_get (identity, "preflight"),
              "architecture seed updates", "differences", "against quantity difference bound",
              "condition=conditions.0");
  add_rows (
      facts, "references", json_object_get (identity, "references"),
      "run study original_run identity_sha256 update checkpoint_sha256 score_sha256 condition");
  add_paths (facts, identity);
  json_object_set_new (
      facts->root, "_several_preflights",
      json_boolean (json_array_size (json_object_get (identity, "preflight"))
                    > json_object_size (flm_member (facts->root, "study.models"))));
  json_object_set_new (facts->root, "_several_samplers",
                       json_boolean (facts->declaration
                                     && json_array_size (json_object_get (identity, "sampler"))
                                            > facts->declaration->seed_count));
}
