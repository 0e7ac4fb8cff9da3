/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Whatever is done to a file, the audit ends, and with a finding that names it.  */

#include "audit/forge.h"

#include "cli/audit/verdicts.h"

#include <sys/stat.h>
#include <unistd.h>

/* One file of each kind.  */
static const char *const files[] = {
  "study.yaml",
  "identity.json",
  "prepared/study.yaml",
  "prepared/tokenizer.json",
  "prepared/train.tokens",
  "prepared/test.tokens",
  "prepared/graph.npz",
  "prepared/nulls/rewire-5.npz",
  "prepared/references/full-s1/identity.json",
  "prepared/references/full-s1/study.yaml",
  "prepared/references/full-s1/score.json",
  "prepared/references/full-s1/run/manifest-000010.json",
  "runs/rewired-s1/checkpoint-000008.safetensors",
  "runs/rewired-s1/validation-000000.json",
  "runs/rewired-s1/validation-000010.json",
  "runs/rewired-s1/history-000008.json",
  "runs/rewired-s1/manifest-000008.json",
  "runs/ngram/checkpoint-000001.safetensors",
  "selection.json",
  "scores/full-s1.json",
  "results.json",
};

static const FlmAuditOptions deepest = { .level = FLM_LEVEL_REPLAY, .replay_all = true };

static const char *
study (void)
{
  static char *folder;
  if (!folder && forge_small_study ())
    folder = forge_study (
        "damaged",
        "seeds: [1]\n"
        "conditions: {full: {}, rewired: {rewire: 5}, ngram: {architecture: ngram}}\n"
        "inventory:\n"
        "prior_test_access:\n"
        "references: {full: {study: ../small}}\n"
        "contrasts: {primary: [[full, rewired]]}",
        FLM_TEST_SCORED);
  return folder;
}

static bool
names_file (const FlmAudit *audit, const char *name)
{
  for (guint i = 0; i < audit->checks->len; i++)
    {
      const FlmCheck *check = &g_array_index (audit->checks, FlmCheck, i);
      for (guint k = 0; check->verdict == FLM_VERDICT_FAIL && k < check->evidence->len; k++)
        if (strcmp (((const FlmEvidence *)check->evidence->pdata[k])->file, name) == 0)
          return true;
    }
  return false;
}

static void
assert_finding (const Forgery *forgery, const char *name, const char *damage)
{
  g_autoptr (FlmAudit) audit = forge_audit (forgery->folder, deepest);
  g_autofree char *text = flm_verdicts_text (audit, true);
  g_assert_true (g_utf8_validate (text, -1, NULL));
  g_assert_null (strstr (text, forgery->folder));
  if (audit->opinion != FLM_OPINION_ADVERSE || !names_file (audit, name))
    g_error ("%s was %s, but:\n%s", name, damage, text);
}

/* Holds audit/audit.h 3; audit/examination.h 1, 2.  */
static void
test_file (const void *data)
{
  const char *name = data;
  g_auto (Forgery) forgery = forge_begin (study ());
  g_autofree char *path = forge_path (&forgery, name);
  g_autoptr (GBytes) whole = forge_read (&forgery, name);
  const size_t size = g_bytes_get_size (whole);
  g_autofree uint8_t *bytes = g_memdup2 (g_bytes_get_data (whole, NULL), size);

  g_assert_cmpint (truncate (path, (off_t)1 << 40), ==, 0);
  assert_finding (&forgery, name, "made absurdly large");
  forge_write (&forgery, name, bytes, size / 2);
  assert_finding (&forgery, name, "cut short");
  forge_write (&forgery, name, bytes, 0);
  assert_finding (&forgery, name, "emptied");

  FlmPcg64 generator = flm_pcg64_seed (g_str_hash (name));
  for (size_t i = 0; i < 40; i++)
    bytes[flm_pcg64_below (&generator, (uint32_t)size)] ^= 0x80;
  forge_write (&forgery, name, bytes, size);
  assert_finding (&forgery, name, "garbled");

  forge_remove (&forgery, name);
  g_assert_cmpint (mkfifo (path, 0600), ==, 0);
  assert_finding (&forgery, name, "made a pipe");

  g_autofree char *outside = g_build_filename (forgery.original, name, NULL);
  forge_remove (&forgery, name);
  g_assert_cmpint (symlink (outside, path), ==, 0);
  assert_finding (&forgery, name, "made a link to the true file outside");
}

static void
collect_paths (json_t *value, const char *path, GPtrArray *paths)
{
  if (*path)
    g_ptr_array_add (paths, g_strdup (path + 1));
  const char *key;
  json_t *part;
  json_object_foreach (value, key, part)
    {
      g_autofree char *below = g_strconcat (path, " ", key, NULL);
      if (!strchr (key, ' ') && (!g_str_has_prefix (key, "src/") || strstr (key, "digest.c")))
        collect_paths (part, below, paths);
    }
  g_autofree char *first = g_strconcat (path, " 0", NULL);
  if (json_array_size (value) > 0)
    collect_paths (json_array_get (value, 0), first, paths);
}

/* What no audit can derive again, as "FILE: MEMBER".  The manual lists the same.  */
static const char *const authors_word[] = {
  "*.json: time",
  "*.json: build *",
  "identity.json: declaration version_control",
  "identity.json: declaration commit",
  "identity.json: defaults *", /* are declared like study.yaml, and may be unused */
  "identity.json: preflight 0 reference_*",
  "identity.json: trials 0",           /* may be left out, as release 1.0 has none */
  "identity.json: nulls 0 comparison", /* likewise */
  "identity.json: notices*",
};

static bool
is_authors_word (const char *name, const char *path)
{
  g_autofree char *place = g_strconcat (name, ": ", path, NULL);
  for (size_t i = 0; i < G_N_ELEMENTS (authors_word); i++)
    if (g_pattern_match_simple (authors_word[i], place))
      return true;
  return false;
}

static bool
is_adverse (const Forgery *forgery)
{
  g_autoptr (FlmAudit) records = forge_audit (forgery->folder, (FlmAuditOptions){ 0 });
  g_autoptr (FlmAudit) replay
      = records->opinion == FLM_OPINION_ADVERSE ? NULL : forge_audit (forgery->folder, deepest);
  return !replay || replay->opinion == FLM_OPINION_ADVERSE;
}

/* Another value of the same type, such as a forger would choose; for a list or object, none.  */
static json_t *
plausible (const json_t *value)
{
  if (json_is_integer (value))
    return json_integer (json_integer_value (value) + 1);
  if (json_is_real (value))
    return json_real (json_real_value (value) * 0.9 + 1e-3 * (json_real_value (value) == 0));
  if (json_is_boolean (value))
    return json_boolean (json_is_false (value));
  if (!json_is_string (value))
    return NULL;
  g_autofree char *text = g_strdup (json_string_length (value) ? json_string_value (value) : "0");
  char *last = text + strlen (text) - 1;
  *last = *last == '1' ? '2' : '1';
  return json_string (text);
}

/* The digests are mended, so that the audit has to look at the member.  Where it cannot know
   better, the digests as they were must give the change away.  VALUE is taken over.  */
static void
assert_caught (const char *original, const char *name, json_t *record, const char *path,
               json_t *value)
{
  g_autoptr (json_t) held = value;
  const json_t *was = forge_at (record, path);
  if (json_equal (was, value) || (!value && json_is_null (was)))
    return;
  g_auto (Forgery) forgery = forge_begin (original);
  forge_set (&forgery, name, path, json_incref (value));
  if (!is_authors_word (name, path))
    forge_reseal (&forgery);
  g_autofree char *shown = value ? json_dumps (value, JSON_ENCODE_ANY) : NULL;
  if (!is_adverse (&forgery))
    {
      g_test_message ("%s: %s may be %s", name, path, shown ?: "absent");
      g_test_fail ();
    }
}

/* A third of the members take a plausible value, and some an absurd one or another type.  With "-m
   thorough" every member takes every value.  */
static void
test_members (const void *data)
{
  static const char *const values[] = {
    NULL, "null",  "true", "-1", "9223372036854775807", "-1e308", "1e308", "\"../../\\u001b\\n\"",
    "[]", "[[1]]", "{}"
  };
  const char *name = data;
  const Forgery original = { .folder = (char *)study () };
  g_autoptr (json_t) record = forge_load (&original, name);
  g_autoptr (GPtrArray) paths = g_ptr_array_new_with_free_func (g_free);
  collect_paths (record, "", paths);
  for (guint i = 0; i < paths->len; i++)
    if (g_test_thorough () || g_str_hash (paths->pdata[i]) % 3 == 0)
      assert_caught (study (), name, record, paths->pdata[i],
                     plausible (forge_at (record, paths->pdata[i])));

  const uint32_t all = paths->len * (uint32_t)G_N_ELEMENTS (values);
  FlmPcg64 generator = flm_pcg64_seed (g_str_hash (name));
  for (uint32_t trial = 0; trial < (g_test_thorough () ? all : 4); trial++)
    {
      const uint32_t pick = g_test_thorough () ? trial : flm_pcg64_below (&generator, all);
      const char *value = values[pick % G_N_ELEMENTS (values)];
      assert_caught (study (), name, record, paths->pdata[pick / G_N_ELEMENTS (values)],
                     value ? json_loads (value, JSON_DECODE_ANY, NULL) : NULL);
    }
}

/* The records of every design that the study above lacks, with "-m thorough" only.  */
static const char *const design_files[] = { "identity.json",       "selection.json",
                                            "results.json",        "runs/wild-s1/divergence.json",
                                            "scores/full-s1.json", "scores/probes/full-s1.json" };

static void
test_designs (const void *data)
{
  static Forgery designed;
  if (!designed.folder)
    designed.folder = forge_study (
        "designed",
        "corpus: {format: text, documents: blank_line, sources: {a: {train: train.txt, validation: validation.txt, test: test.txt}}}\n"
        "graph:\ngraphs: {left: {path: graph.npz}, right: {synthetic: {neurons: 12, edges: 50, pools: 3, seed: 4}}}\n"
        "training: {updates: 4, batch: 3, sequence: 12, burn_in: 2, warmup_updates: 2, learning_rate: 0.02, validation_tokens: 90}\n"
        "conditions: {kept: {rewire: [4, 5, 6], keep: [pool]}, full: {}, drawn: {random: [7, 8, 9]},"
        " ported: {graph: right, model: {input: pool=0, readout: pool=1, steps: 2}, tune: {learning_rate: [0.02, 1e-3]}},"
        " gru: {architecture: gru, match: full}, wild: {training: {weight_decay: 1000, updates: 80, checkpoint_every: 80}}}\n"
        "seeds: [1, 2, 3]\ninventory:\ncontrasts: {primary: [[full, ported], [full, wild]]}\n"
        "inference: {seed_interval: true, holm: [primary], equivalence_margin: 0.1, ranks: {level: 0.5, correct: true}, wiring: [[full, kept], [full, drawn]]}\n"
        "probes: {lesions: sign, random_sets: 2, context: [3], tokens: 40, conditions: [full]}",
        FLM_TEST_SCORED);
  g_autoptr (json_t) record = forge_load (&designed, data);
  g_autoptr (GPtrArray) paths = g_ptr_array_new_with_free_func (g_free);
  collect_paths (record, "", paths);
  for (guint i = 0; i < paths->len; i++)
    assert_caught (designed.folder, data, record, paths->pdata[i],
                   plausible (forge_at (record, paths->pdata[i])));
}

static void
test_too_many_values (void)
{
  g_auto (Forgery) forgery = forge_begin (study ());
  g_autofree char *commas = g_strnfill (FLM_JSON_MOST_VALUES + 1, '[');
  forge_write (&forgery, "results.json", commas, FLM_JSON_MOST_VALUES + 1);
  g_autoptr (FlmAudit) audit = forge_audit (forgery.folder, (FlmAuditOptions){ 0 });
  const FlmEvidence *evidence = forge_find (audit, "records.readable")->evidence->pdata[0];
  g_assert_cmpstr (evidence->found, ==, "results.json: more than 8388608 values");
}

/* The identity is made to bind a declaration that asks for years of work, or for terabytes.  */
static void
test_absurd_declaration (void)
{
  static const char *const edits[][2] = {
    { "updates: 10, checkpoint_every: 4", "updates: 100000000, checkpoint_every: 100000000" },
    { "batch: 3, sequence: 12", "batch: 4096, sequence: 16384" },
  };
  for (size_t i = 0; i < G_N_ELEMENTS (edits); i++)
    {
      g_auto (Forgery) forgery = forge_begin (study ());
      forge_replace (&forgery, "study.yaml", edits[i][0], edits[i][1]);
      forge_replace (&forgery, "prepared/study.yaml", edits[i][0], edits[i][1]);
      forge_reseal (&forgery);
      g_autoptr (FlmAudit) audit = forge_audit (forgery.folder, deepest);
      g_assert_nonnull (audit->declaration);
      g_assert_cmpint (audit->opinion, ==, FLM_OPINION_ADVERSE);
    }
}

int
main (int count, char **arguments)
{
  flm_test_start (&count, &arguments);
  for (size_t i = 0; i < G_N_ELEMENTS (files); i++)
    {
      g_autofree char *file = g_strconcat ("/damage/file/", files[i], NULL);
      g_autofree char *members = g_strconcat ("/damage/members/", files[i], NULL);
      g_test_add_data_func (file, files[i], test_file);
      if (!g_str_has_prefix (files[i], "prepared/") && !g_str_has_suffix (files[i], ".yaml"))
        g_test_add_data_func (members, files[i], test_members);
    }
  for (size_t i = 0; g_test_thorough () && i < G_N_ELEMENTS (design_files); i++)
    {
      g_autofree char *path = g_strconcat ("/damage/designs/", design_files[i], NULL);
      g_test_add_data_func (path, design_files[i], test_designs);
    }
  g_test_add_func ("/damage/too-many-values", test_too_many_values);
  g_test_add_func ("/damage/absurd-declaration", test_absurd_declaration);
  return g_test_run ();
}
