/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "audit/forge.h"

#include "base/file.h"
#include "base/safetensors.h"
#include "cli/audit/verdicts.h"
#include "graph/npz.h"
#include "graph/synthetic.h"
#include "prepare/prepare.h"
#include "run/gate.h"
#include "run/score.h"
#include "run/train.h"

const uint32_t forge_updates[3] = { 4, 8, 10 };

static void
write_text (const Forgery *study, const char *name, uint32_t documents, uint32_t seed)
{
  static const char *const words[] = { "the", "fly", "sees", "a", "red", "fruit", "and", "lands" };
  FlmPcg64 generator = flm_pcg64_seed (seed);
  g_autoptr (GString) text = g_string_new (NULL);
  for (uint32_t i = 1; i <= documents * 12; i++)
    g_string_append_printf (text, "%s%s", words[flm_pcg64_below (&generator, 8)],
                            i % 12 ? " " : ".\n\n");
  forge_write (study, name, text->str, text->len);
}

static void
advance (const char *folder, FlmTestStage stage)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (FlmStudy) study = flm_study_open (folder, &error);
  if (!error && stage >= FLM_TEST_TRAINED && !flm_gate_was_opened (study))
    flm_study_train (study, NULL, &flm_test_pool, &error);
  if (!error && stage >= FLM_TEST_FROZEN)
    json_decref (flm_study_freeze (study, &flm_test_pool, &error));
  if (!error && stage >= FLM_TEST_SCORED)
    json_decref (flm_study_score (study, &flm_test_pool, &error));
  g_assert_no_error (error);
}

char *
forge_study (const char *name, const char *changes, FlmTestStage stage)
{
  g_autofree char *all = g_strconcat (
      changes,
      "\ncorpus: {name: tiny, format: text, documents: blank_line, train: {path: train.txt},"
      " validation: {path: validation.txt}, test: {path: test.txt}}\n"
      "tokenizer: {vocabulary: 262}\n"
      "graph: {path: graph.npz}\n"
      "inventory: {fixed: {frozen: 133}}",
      NULL);
  const Forgery study = { .folder = flm_test_study_declare (name, all) };
  write_text (&study, "train.txt", 20, 1);
  write_text (&study, "validation.txt", 3, 2);
  write_text (&study, "test.txt", 10, 3);
  g_autoptr (GError) error = NULL;
  g_autoptr (FlmGraph) graph = flm_graph_synthesize (21, 90, 5, 1, NULL);
  g_autofree char *path = forge_path (&study, "graph.npz");
  if (flm_graph_write (graph, path, &error))
    flm_study_prepare (study.folder, false, NULL, NULL, &error);
  g_assert_no_error (error);
  advance (study.folder, stage);
  return study.folder;
}

const char *
forge_small_study (void)
{
  static char *folder;
  if (!folder)
    folder = forge_study ("small", "", FLM_TEST_SCORED);
  return folder;
}

const char *
forge_wide_study (void)
{
  static char *folder;
  if (!folder && forge_small_study ())
    folder = forge_study (
        "wide",
        "seeds: [1, 2, 3]\n"
        "conditions: {full: {}, flat: {lateral: false}, rewired: {rewire: [5, 6]},"
        " fast: {slow: false}, fast-rewired: {slow: false, rewire: [5, 6]}, gru: {architecture: gru},"
        " transformer: {architecture: transformer}, ngram: {architecture: ngram}}\n"
        "inventory:\n"
        "prior_test_access:\n"
        "references: {full: {study: ../small, seeds: [1]}}\n"
        "contrasts: {primary: [[full, flat], [full, gru]], other: [[transformer, ngram]]}\n"
        "inference: {seed_interval: true, holm: [primary], equivalence_margin: 0.1,"
        " wiring: [[full, rewired], [fast, fast-rewired]], interactions: [[rewired, fast-rewired]],"
        " ranks: {correct: true, level: 0.5}}",
        FLM_TEST_SCORED);
  return folder;
}

Forgery
forge_begin (const char *original)
{
  return (Forgery){ original, flm_test_study_copy (original, "forged") };
}

void
forge_clear (Forgery *forgery)
{
  g_free (forgery->folder);
}

char *
forge_path (const Forgery *forgery, const char *name)
{
  return g_build_filename (forgery->folder, name, NULL);
}

char *
forge_run_file (const char *run, const char *kind, uint32_t update)
{
  return g_strdup_printf ("runs/%s/%s-%06u.%s", run, kind, update,
                          strcmp (kind, "checkpoint") == 0 ? "safetensors" : "json");
}

GBytes *
forge_read (const Forgery *forgery, const char *name)
{
  g_autofree char *path = forge_path (forgery, name);
  char *bytes = NULL;
  gsize size = 0;
  g_autoptr (GError) error = NULL;
  g_file_get_contents (path, &bytes, &size, &error);
  g_assert_no_error (error);
  return g_bytes_new_take (bytes, size);
}

void
forge_write (const Forgery *forgery, const char *name, const void *bytes, size_t size)
{
  g_autofree char *path = forge_path (forgery, name);
  g_autofree char *folder = g_path_get_dirname (path);
  g_assert_cmpint (g_mkdir_with_parents (folder, 0777), ==, 0);
  forge_remove (forgery, name);
  g_assert_true (
      g_file_set_contents_full (path, bytes, (gssize)size, G_FILE_SET_CONTENTS_NONE, 0666, NULL));
}

static void
write_bytes (const Forgery *forgery, const char *name, GBytes *bytes)
{
  forge_write (forgery, name, g_bytes_get_data (bytes, NULL), g_bytes_get_size (bytes));
}

void
forge_copy (const Forgery *forgery, const char *from, const char *to)
{
  g_autoptr (GBytes) bytes = forge_read (&(Forgery){ .folder = (char *)forgery->original }, from);
  write_bytes (forgery, to, bytes);
}

void
forge_remove (const Forgery *forgery, const char *name)
{
  g_autofree char *path = forge_path (forgery, name);
  g_assert_true (flm_folder_remove (path, NULL));
}

void
forge_replace (const Forgery *forgery, const char *name, const char *text, const char *by)
{
  g_autoptr (GBytes) bytes = forge_read (forgery, name);
  g_autoptr (GString) edited = g_string_new (g_bytes_get_data (bytes, NULL));
  g_assert_cmpuint (g_string_replace (edited, text, by, 1), ==, 1);
  forge_write (forgery, name, edited->str, edited->len);
}

void
forge_redeclare (const Forgery *forgery, const char *text, const char *by)
{
  forge_replace (forgery, "study.yaml", text, by);
  forge_replace (forgery, "prepared/study.yaml", text, by);
}

static FlmTensors *
load_checkpoint (const Forgery *forgery, const char *name, json_t **metadata)
{
  g_autoptr (GBytes) bytes = forge_read (forgery, name);
  FlmTensors *tensors = flm_safetensors_decode (bytes, name, metadata, NULL);
  g_assert_nonnull (tensors);
  return tensors;
}

static void
save_checkpoint (const Forgery *forgery, const char *name, const FlmTensors *tensors,
                 const json_t *metadata)
{
  g_autoptr (GBytes) bytes
      = flm_safetensors_encode ((const FlmTensors *[]){ tensors, NULL }, metadata);
  write_bytes (forgery, name, bytes);
}

json_t *
forge_load (const Forgery *forgery, const char *name)
{
  if (g_str_has_suffix (name, ".json"))
    {
      g_autoptr (GBytes) bytes = forge_read (forgery, name);
      return flm_json_parse (bytes, name, NULL);
    }
  g_autoptr (json_t) metadata = NULL;
  flm_tensors_free (load_checkpoint (forgery, name, &metadata));
  return json_loads (json_string_value (json_object_get (metadata, "state")), 0, NULL);
}

void
forge_save (const Forgery *forgery, const char *name, const json_t *record)
{
  g_autofree char *text = flm_json_format (record);
  if (g_str_has_suffix (name, ".json"))
    {
      forge_write (forgery, name, text, strlen (text));
      return;
    }
  g_autoptr (json_t) metadata = NULL;
  g_autoptr (FlmTensors) tensors = load_checkpoint (forgery, name, &metadata);
  json_object_set_new (metadata, "state", json_string (text));
  save_checkpoint (forgery, name, tensors, metadata);
}

static size_t
as_index (const char *step)
{
  return g_ascii_strtoull (step, NULL, 10);
}

json_t *
forge_at (json_t *record, const char *path)
{
  g_auto (GStrv) steps = g_strsplit (path, " ", 0);
  for (char **step = steps; *step; step++)
    record = json_is_array (record) ? json_array_get (record, as_index (*step))
                                    : json_object_get (record, *step);
  g_assert_nonnull (record);
  return record;
}

void
forge_set (const Forgery *forgery, const char *name, const char *path, json_t *value)
{
  g_autoptr (json_t) record = forge_load (forgery, name);
  const char *space = strrchr (path, ' '), *last = space ? space + 1 : path;
  g_autofree char *above = g_strndup (path, space ? (size_t)(space - path) : 0);
  json_t *parent = forge_at (record, above);
  if (json_is_array (parent))
    g_assert_cmpint (value ? json_array_set_new (parent, as_index (last), value)
                           : json_array_remove (parent, as_index (last)),
                     ==, 0);
  else
    g_assert_cmpint (
        value ? json_object_set_new (parent, last, value) : json_object_del (parent, last), ==, 0);
  forge_save (forgery, name, record);
}

void
forge_nudge (const Forgery *forgery, const char *name, const char *tensor, float change)
{
  g_autoptr (json_t) metadata = NULL;
  g_autoptr (FlmTensors) tensors = load_checkpoint (forgery, name, &metadata);
  FlmTensor *found = flm_tensors_find (tensors, tensor);
  if (found->type == FLM_INT64)
    found->i64[1] += (int64_t)change;
  else
    found->f32[0] += change;
  save_checkpoint (forgery, name, tensors, metadata);
}

void
forge_scale_tensor (const Forgery *forgery, const char *name, const char *tensor, float factor)
{
  g_autoptr (json_t) metadata = NULL;
  g_autoptr (FlmTensors) tensors = load_checkpoint (forgery, name, &metadata);
  FlmTensor *found = flm_tensors_find (tensors, tensor);
  for (size_t i = 0; i < found->count; i++)
    found->f32[i] *= factor;
  save_checkpoint (forgery, name, tensors, metadata);
}

void
forge_scale_losses (const Forgery *forgery, const char *name, double factor)
{
  g_autoptr (json_t) record = forge_load (forgery, name);
  g_autoptr (FlmScores) scores = flm_scores_from_json (forge_at (record, "score"), name, NULL);
  for (size_t i = 0; i < scores->count; i++)
    scores->documents[i].nll *= factor;
  forge_set (forgery, name, "score", flm_scores_to_json (scores));
}

/* Resealing knows no format.  It finds the digest of an original file wherever that stands in
   a record, and puts in the digest of the forged file, which is resealed first.  */

typedef struct
{
  const Forgery *forgery;
  GHashTable *names;  /* of the original files, by their digests */
  GHashTable *sealed; /* the present digest of each file that is done, by name */
} Seal;

static void
index_files (const char *root, const char *name, GHashTable *names)
{
  g_autofree char *path = g_build_filename (root, name, NULL);
  g_autoptr (GPtrArray) entries = flm_folder_list (path, NULL);
  FlmDigest digest;
  if (!entries && flm_digest_file (path, &digest, NULL))
    g_hash_table_insert (names, g_strdup (digest.hex), g_strdup (name));
  for (guint i = 0; entries && i < entries->len; i++)
    {
      g_autofree char *below = g_build_filename (name, entries->pdata[i], NULL);
      index_files (root, below, names);
    }
}

/* NULL if the file is gone.  */
static const char *
seal_file (const Seal *seal, const char *name)
{
  g_autofree char *path = forge_path (seal->forgery, name);
  g_autofree char *text = NULL;
  gsize size = 0;
  if (g_hash_table_contains (seal->sealed, name) || !g_file_get_contents (path, &text, &size, NULL))
    return g_hash_table_lookup (seal->sealed, name);
  g_hash_table_insert (seal->sealed, g_strdup (name), NULL);
  bool changed = false;
  for (char *quote = text; g_str_has_suffix (name, ".json") && (quote = strchr (quote, '"'));
       quote++)
    {
      g_autofree char *old = g_strndup (quote + 1, 64);
      const char *named = g_hash_table_lookup (seal->names, old);
      const char *digest = named ? seal_file (seal, named) : NULL;
      if (digest && strcmp (digest, old) != 0)
        changed = memcpy (quote + 1, digest, 64);
    }
  if (changed)
    forge_write (seal->forgery, name, text, size);
  const FlmDigest digest = flm_digest_bytes (text, size);
  g_hash_table_insert (seal->sealed, g_strdup (name), g_strdup (digest.hex));
  return g_hash_table_lookup (seal->sealed, name);
}

void
forge_reseal (const Forgery *forgery)
{
  g_autoptr (GHashTable) names = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free);
  g_autoptr (GHashTable) sealed = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free);
  index_files (forgery->original, "", names);
  const Seal seal = { forgery, names, sealed };
  g_autoptr (GList) files = g_hash_table_get_values (names);
  for (const GList *file = files; file; file = file->next)
    seal_file (&seal, file->data);
}

void
forge_finish (const Forgery *forgery, FlmTestStage stage)
{
  forge_remove (forgery, "results.json");
  if (stage < FLM_TEST_SCORED)
    forge_remove (forgery, "scores");
  if (stage < FLM_TEST_FROZEN)
    forge_remove (forgery, "selection.json");
  advance (forgery->folder, FLM_TEST_SCORED);
}

void
forge_select_again (const Forgery *forgery, const char *run)
{
  g_autoptr (json_t) best = NULL;
  for (size_t i = 0; i < G_N_ELEMENTS (forge_updates); i++)
    {
      g_autofree char *validation = forge_run_file (run, "validation", forge_updates[i]);
      g_autofree char *manifest = forge_run_file (run, "manifest", forge_updates[i]);
      g_autoptr (json_t) record = forge_load (forgery, validation);
      json_t *score = forge_at (record, "score bits_per_byte");
      if (!best || json_real_value (score) < json_real_value (forge_at (best, "bits_per_byte")))
        {
          json_decref (best);
          best = json_pack ("{si sO}", "update", (int)forge_updates[i], "bits_per_byte", score);
        }
      forge_set (forgery, manifest, "best", json_incref (best));
    }
  forge_reseal (forgery);
  forge_finish (forgery, FLM_TEST_TRAINED);
}

FlmAudit *
forge_audit (const char *folder, FlmAuditOptions options)
{
  g_autoptr (GError) error = NULL;
  options.threads = MAX (options.threads, 1);
  FlmAudit *audit = flm_audit_study (folder, &options, &error);
  g_assert_no_error (error);
  return audit;
}

void
forge_assert_no_failure (const FlmAudit *audit)
{
  if (audit->opinion != FLM_OPINION_ADVERSE)
    return;
  g_autofree char *text = flm_verdicts_text (audit, false);
  g_error ("no check should fail, but:\n%s", text);
}

const FlmCheck *
forge_find (const FlmAudit *audit, const char *id)
{
  for (guint i = 0; i < audit->checks->len; i++)
    if (strcmp (g_array_index (audit->checks, FlmCheck, i).id, id) == 0)
      return &g_array_index (audit->checks, FlmCheck, i);
  return NULL;
}
