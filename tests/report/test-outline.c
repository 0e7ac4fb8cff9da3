/* SPDX-License-Identifier: GPL-3.0-or-later */

/* A phrase whose facts are missing is left out in silence, so a mistyped path would lose a
   sentence unseen.  Here every place in the outline must be filled by at least one study.  */

#include "audit/forge.h"

#include "base/file.h"
#include "graph/card.h"
#include "graph/import/import.h"
#include "graph/npz.h"
#include "graph/nulls/making.h"
#include "graph/synthetic.h"
#include "prepare/prepare.h"
#include "report/facts.h"
#include "report/outline.h"
#include "report/wording.h"

#define BRIEF                                                                                      \
  "training: {updates: 4, checkpoint_every: 1, batch: 2, sequence: 8, burn_in: 2,"                 \
  " warmup_updates: 1, validation_tokens: 30, learning_rate: 0.02}\n"

enum
{
  MOST_ROWS = 48 /* of a list that are tried */
};

static json_t *outline;
static json_t *places; /* whether each was filled, under its text and its phrase or list */

static void
try_place (const char *list, const char *phrase, const char *place, FlmScope scope)
{
  g_autofree char *key = g_strdup_printf ("{%s} of \"%s\"", place, *phrase ? phrase : list);
  if (json_is_true (json_object_get (places, key)))
    return;
  /* A guard that wants a value to be false must also meet one that is true.  */
  g_autoptr (json_t) wording
      = json_sprintf ("{%s%s}", *place == '!' ? "?" : "", place + (*place == '!'));
  json_object_set_new (places, key, json_boolean (flm_wording_holds (wording, scope)));
}

static bool
has_exhibit (json_t *node, const char *id)
{
  bool found = g_strcmp0 (flm_member_text (node, "table"), id) == 0
               || g_strcmp0 (flm_member_text (node, "figure"), id) == 0;
  for (size_t i = 0; i < json_array_size (node); i++)
    found |= has_exhibit (json_array_get (node, i), id);
  return found
         || (json_object_get (node, "blocks")
             && has_exhibit (json_object_get (node, "blocks"), id));
}

static void
try_phrase (const char *list, const char *phrase, FlmScope scope)
{
  g_auto (GStrv) parts = g_strsplit (phrase, "*", 0);
  for (size_t i = 0; parts[i]; i++)
    if (i % 2 == 1 && strchr (parts[i], '{'))
      g_error ("a place is not filled within the strong words of '%s'", phrase);
  for (const char *open = strchr (phrase, '{'); open; open = strchr (open + 1, '{'))
    {
      g_autofree char *place = g_strndup (open + 1, strcspn (open + 1, "}"));
      if (*place != '@')
        try_place (list, phrase, place, scope);
      else if (!has_exhibit (outline, place + 1))
        g_error ("no table or figure is called %s", place + 1);
    }
}

static void walk (const char *list, const char *key, json_t *node, FlmScope scope);

/* An empty list is walked once with no row, so that its places are known.  */
static void
walk_rows (const char *list, const char *key, json_t *node, FlmScope scope)
{
  json_t *rows = flm_scope_get (scope, list);
  for (size_t i = 0; i < CLAMP (json_array_size (rows), 1, MOST_ROWS); i++)
    walk (list, key, node, (FlmScope){ scope.root, json_array_get (rows, i) });
}

/* NODE stood under KEY, in the scope of a row of LIST.  */
static void
walk (const char *list, const char *key, json_t *node, FlmScope scope)
{
  static const char *const paths[] = { "x", "y", "lower", "upper", "rows", "margin", NULL };
  static const char *const by_row[] = { "where", "marks", NULL };
  if (json_is_string (node) && g_strv_contains (paths, key))
    {
      g_autofree char *place = g_strconcat ("?", json_string_value (node), NULL);
      try_place (list, "", place, scope);
    }
  else if (json_is_string (node))
    try_phrase (list, json_string_value (node), scope);
  for (size_t i = 0; i < json_array_size (node); i++)
    walk (list, "", json_array_get (node, i), scope);

  const char *name, *each = flm_member_text (node, "each");
  json_t *member;
  if (each && strcmp (key, "each") != 0)
    {
      walk_rows (each, "each", node, scope);
      return;
    }
  json_object_foreach (node, name, member)
    if (g_strv_contains (by_row, name))
      walk_rows (flm_member_text (node, "rows"), name, member, scope);
    else if (strcmp (name, "columns") == 0)
      for (size_t i = 0; i < json_array_size (member); i++)
        {
          walk (list, "", flm_member (json_array_get (member, i), "1"), scope);
          walk_rows (flm_member_text (node, "rows"), "",
                     flm_member (json_array_get (member, i), "2"), scope);
        }
    else
      walk (list, name, member, scope);
}

static void
try_audit (const FlmAudit *audit)
{
  g_autoptr (json_t) facts = flm_facts_make (audit, "2026-09-11");
  walk ("", "", outline, (FlmScope){ facts, facts });
}

static void
try_folder (const char *folder, FlmAuditOptions options, bool sound)
{
  g_autoptr (FlmAudit) audit = forge_audit (folder, options);
  if (sound)
    forge_assert_no_failure (audit);
  try_audit (audit);
}

static void
try_study (const char *name, const char *changes, FlmTestStage stage)
{
  g_autoptr (FlmStudy) study = flm_test_study (name, changes, stage);
  try_folder (study->folder, (FlmAuditOptions){ 0 }, true);
}

static void
try_wide_study (void)
{
  g_auto (Forgery) forgery = forge_begin (forge_wide_study ());
  g_autofree char *path = forge_path (&forgery, "identity.json");
  FlmDigest published;
  g_assert_true (flm_digest_file (path, &published, NULL));
  g_autoptr (FlmAudit) audit = forge_audit (
      forgery.folder, (FlmAuditOptions){ .level = FLM_LEVEL_REPLAY, .identity = &published });
  try_audit (audit);
  audit->replay_all = true;
  for (FlmOpinion opinion = FLM_OPINION_CLEAN; opinion <= FLM_OPINION_QUALIFIED; opinion++)
    {
      audit->opinion = opinion;
      audit->level = FLM_LEVEL_RESCORE + (opinion == FLM_OPINION_CLEAN);
      try_audit (audit);
    }
}

/* What depends on the machine or on chance is written into the records, which then fail.  */
static void
try_rare_records (const char *folder)
{
#define RANK(p) "{\"nulls\": 19, \"rank\": 1, \"ties\": 1, \"p\": " p ", \"smallest_p\": 0.05}"
  static const char *const edits[][3] = {
    { "identity.json", "declaration version_control", "\"untracked\"" },
    { "identity.json", "declaration version_control", "\"unknown\"" },
    { "identity.json", "declaration commit", "\"abc\"" },
    { "identity.json", "build commit", "\"abc\"" },
    { "identity.json", "build dirty", "true" },
    { "runs/full-s2/manifest-000008.json", "resumed_from", "4" },
  };
  static const char *const results[][2] = {
    { "over_graphs", RANK ("0.05") },
    { "over_graphs", "{\"p\": 0.05, \"tail\": \"worse\", \"corrected\": {\"p\": 0.05}}" },
    { "over_graphs", RANK ("0.5") },
    { "over_graphs", RANK ("1.0") },
    { "over_seeds", "{\"seeds\": 3, \"mean\": 0.0, \"no_test\": \"no spread\"}" },
    { "over_seeds", "{\"seeds\": 3, \"mean\": 1.0, \"p\": 0.01}" },
    { "over_graphs", "{\"p\": 0.05, \"tail\": \"worse\"}" },
    { "over_graphs", "{\"p\": 0.25, \"smallest_p\": 0.25}" },
    { "holm_p", "0.01" },
    { "holm_p", "0.5" },
    { "equivalence", "{\"margin\": 1.0, \"p\": 0.01, \"equivalent\": true}" },
    { "mean", "-1.0" },
    { "seeds", "[{\"difference\": -1.0, \"lower\": -2.0, \"upper\": -0.5}]" },
    { "seeds", "[{\"difference\": -1.0, \"lower\": -2.0, \"upper\": 0.5}]" },
    { "seeds", "[{\"difference\": -1.0, \"lower\": -2.0, \"upper\": -0.5}]" },
    { "over_seeds", "{\"seeds\": 3, \"mean\": 1.0, \"p\": 0.01}" },
    { "holm_p", "null" },
    { "seeds", "[{\"difference\": -1.0, \"lower\": -2.0, \"upper\": 0.5}]" },
    { "over_seeds", "null" },
    { "failed_runs", "[\"full-s1\"]" },
  };
  g_auto (Forgery) forgery = forge_begin (folder);
  g_autoptr (json_t) identity = forge_load (&forgery, "identity.json");
  forge_set (&forgery, "runs/full-s2/manifest-000010.json", "build_change",
             json_pack ("{sO}", "build", forge_at (identity, "build")));
  for (size_t i = 0; i < G_N_ELEMENTS (edits); i++)
    {
      forge_set (&forgery, edits[i][0], edits[i][1],
                 json_loads (edits[i][2], JSON_DECODE_ANY, NULL));
      if (i == 0 || i + 1 == G_N_ELEMENTS (edits))
        try_folder (forgery.folder, (FlmAuditOptions){ 0 }, false);
    }
  g_autoptr (FlmAudit) audit = forge_audit (folder, (FlmAuditOptions){ 0 });
  static const char *const entries[] = { "contrasts.0", "wiring.0", "interactions.0" };
  for (size_t i = 0; i < G_N_ELEMENTS (results); i++)
    {
      for (size_t k = 0; k < G_N_ELEMENTS (entries); k++)
        json_object_set_new (flm_member (audit->results, entries[k]), results[i][0],
                             json_loads (results[i][1], JSON_DECODE_ANY, NULL));
      try_audit (audit);
    }
}

static void
import_graph (const Forgery *study, FlmSignRule signs)
{
  g_autofree char *edges = flm_test_file (
      "edges.csv", "pre,post,count,kind\n1,2,9,chemical\n2,3,8,chemical\n3,1,7,electrical\n"
                   "3,2,6,chemical\n1,3,1,chemical\n4,1,2,chemical\n5,1,2,other\n");
  g_autofree char *neurons = flm_test_file (
      "neurons.csv", "id,transmitter,side\n1,ACH,r\n2,GABA,r\n3,dopamine,r\n4,ACH,r\n5,ACH,l\n");
  g_autofree char *ids = flm_test_file ("ids.txt", "1\n2\n3\n4\n");
  const FlmImport import
      = { .edges = { .path = edges },
          .layout = signs == FLM_SIGNS_RANDOM ? FLM_EDGES_UNWEIGHTED : FLM_EDGES_LIST,
          .neuron_tables = &(FlmTableSource){ .path = neurons },
          .neuron_table_count = 1,
          .where = (char *[]){ (char[]){ "side=r" }, NULL },
          .where_edge = (char *[]){ (char[]){ "kind!=other" }, NULL },
          .id_list = ids,
          .least_contacts = signs == FLM_SIGNS_RANDOM ? 1 : 2,
          .top = 3,
          .signs = signs,
          .inhibitory_percent = 30 };
  g_autoptr (GError) error = NULL;
  g_autoptr (json_t) card = NULL;
  g_autoptr (FlmGraph) graph = flm_graph_import (&import, &card, &error);
  g_assert_no_error (error);
  g_autoptr (json_t) account
      = signs == FLM_SIGNS_EXCITATORY
            ? json_pack ("{si s{ss} sO}", "seed", 1, "null", "kind", "rewire", "measured", card)
            : json_incref (card);
  g_autofree char *path = forge_path (study, "graph.npz");
  g_assert_true (flm_card_write_with_graph (graph, account, path, NULL));
}

static void
try_own_inputs (FlmSignRule signs)
{
  g_autofree char *name = g_strconcat ("own-", flm_sign_rule_names[signs], NULL);
  g_auto (Forgery) study
      = { .folder = flm_test_study_declare (
              name,
              BRIEF "model: {embedding: 9, radius: unscaled}\n"
                    "seeds: [1]\narithmetic: cblas\nquestion: Why?\nlimits: [Small.]\n"
                    "credits: [Ours.]\nprior_test_access: We looked.\n"
                    "corpus: {name: own, format: text, documents: blank_line, source: text.txt,"
                    " split: {validation: 0.2, test: 0.2, seed: 1}}\n"
                    "tokenizer: {path: ../small/prepared/tokenizer.json}\n"
                    "graph: {path: graph.npz}") };
  g_autoptr (GString) text = g_string_new ("\xef\xbb\xbf");
  for (int i = 0; i < 24; i++)
    g_string_append_printf (text, "%060d %080d\r\n\r\n", 7, MIN (i, 12));
  forge_write (&study, "text.txt", text->str, text->len);
  import_graph (&study, signs);
  g_autoptr (GError) error = NULL;
  flm_study_prepare (study.folder, false, NULL, NULL, &error);
  g_assert_no_error (error);
  if (signs == FLM_SIGNS_TRANSMITTERS)
    forge_finish (&study, FLM_TEST_PREPARED);
  try_folder (study.folder, (FlmAuditOptions){ .level = FLM_LEVEL_REPLAY }, true);

  forge_set (&study, "prepared/graph.card.json", "graph edges", json_integer (99));
  g_autoptr (FlmAudit) audit = forge_audit (study.folder, (FlmAuditOptions){ 0 });
  g_assert_cmpint (forge_find (audit, "graph.description")->verdict, ==, FLM_VERDICT_FAIL);
}

static void
change (json_t *record, const char *path, const char *members)
{
  g_assert_cmpint (
      json_object_update_new (flm_member (record, path), json_loads (members, 0, NULL)), ==, 0);
}

/* Tuning, several graphs, ports, a ladder of nulls, named sources and runs that fail.  */
static void
try_designs (void)
{
#define GRAPH(neurons) "{synthetic: {neurons: " #neurons ", edges: 60, pools: 5, seed: 1}}"
  g_auto (Forgery) study = {
    .folder = flm_test_study_declare (
        "designs",
        "training: {updates: 8, checkpoint_every: 4, batch: 2, sequence: 8, burn_in: 2,"
        " warmup_updates: 1, validation_tokens: 30, learning_rate: 0.02}\n"
        "seeds: [1]\ngraph:\ngraphs: {a: " GRAPH (15) ", b: " GRAPH (
            20) "}\ntokenizer: bytes\n"
                "corpus: {format: text, documents: line, sources: {a: a.txt, b: b.txt},"
                " split: {validation: 0.1, test: 0.3, seed: 1}}\n"
                "conditions: {a: {title: First}, b: {graph: b}, long: {graph: b, training: {updates: 12}},"
                " random: {random: [1, 2]}, blocks: {rewire: [1, 2], keep: [pool]}, own: {nulls: own},"
                " ports: {model: {input: pool=0, readout: pool=3, steps: 2}},"
                " gru: {architecture: gru, match: b, tune: {learning_rate: [0.01, 0.02], batch: [2, 3]}},"
                " calm: {lateral: false}, fast: {slow: false}, free: {random: [3], model: {radius: unscaled}},"
                " wild: {training: {weight_decay: 1000, updates: 80}},"
                " worse: {training: {weight_decay: 150, final_learning_rate: 0.02}}}\n"
                "contrasts: [[a, b], [b, gru], [a, ports], [a, wild], [a, long]]\n"
                "probes: {lesions: pool, context: [1, 4]}\n"
                "inference: {wiring: [[a, random], [a, blocks], [a, own]], ranks: {level: 0.5}}")
  };
  g_autoptr (GRand) random = g_rand_new_with_seed (1);
  for (const char *const *name = (const char *const[]){ "a.txt", "b.txt", NULL }; *name; name++)
    {
      g_autoptr (GString) text = g_string_new (NULL);
      for (int i = 0; i < 20 * 30; i++)
        g_string_append_c (text, i % 30 == 29 ? '\n' : (char)g_rand_int_range (random, 'a', 'h'));
      forge_write (&study, *name, text->str, text->len);
    }
  g_autoptr (GError) error = NULL;
  g_autoptr (FlmGraph) original = flm_graph_synthesize (15, 60, 5, 1, &error);
  g_auto (FlmArena) arena = { 0 };
  FlmNullMaking making;
  g_autoptr (FlmGraph) null
      = flm_null_make (original, &(FlmNull){ FLM_NULL_REWIRE, .seed = 9 }, &arena, &making, &error);
  g_autofree char *folder = forge_path (&study, "own"), *path = forge_path (&study, "own/1.npz");
  g_assert_true (flm_folder_make (folder, &error) && flm_graph_write (null, path, &error));
  flm_study_prepare (study.folder, false, NULL, NULL, &error);
  g_assert_no_error (error);
  try_folder (study.folder, (FlmAuditOptions){ 0 }, true);
  forge_finish (&study, FLM_TEST_PREPARED);
  g_autoptr (FlmAudit) audit = forge_audit (study.folder, (FlmAuditOptions){ 0 });
  forge_assert_no_failure (audit);
  try_audit (audit);

  g_ptr_array_add (audit->litter, g_strdup ("runs/slurm-1.out"));
  audit->timestamp = g_strdup ("2026-09-11 08:00:00 UTC");
  change (audit->identity, "", "{\"extends\": {\"study\": \"old\", \"scored\": true}}");
  change (audit->identity, "graph.description", "{\"spectral_radius\": 9}");
  change (audit->identity, "sampled", "{\"documents\": 1}");
  change (audit->identity, "corpus.sources.0", "{\"empty_documents\": 1}");
  change (audit->identity, "corpus.splits.test", "{\"repeats_left_out\": 1}");
  change (audit->identity, "nulls.2.comparison", "{\"mixed\": false}");
  change (audit->identity, "nulls.2.comparison.within_classes.0", "{\"measured\": 9, \"null\": 0}");
  change (audit->selection, "tuning.0.candidates.0", "{\"failed_runs\": 1}");
  change (audit->results, "subsets.0.contrasts.0",
          "{\"seeds\": [{\"difference\": 1}, {\"difference\": 2}]}");
  change (audit->results, "contrasts.0",
          "{\"second\": \"blocks-1\", \"mean\": 1, \"seeds\": [{\"lower\": 1, \"upper\": 2}]}");
  audit->card = json_loads ("{\"read\": {\"fractional_rows\": 1, \"negative_rows\": 1}}", 0, NULL);
  try_audit (audit);
}

/* The first rung fails, and so stops a second on which the graph ranks first.  */
static void
try_ladder (void)
{
  g_autoptr (FlmStudy) study = flm_test_study (
      "ladder",
      BRIEF
      "seeds: [1]\ncontrasts:\nbootstrap:\nmodel: {embedding: 9, radius: unscaled}\n"
      "conditions: {full: {}, a: {random: [1]}, b: {random: [2]}, c: {random: [3]}, d: {random: [4]}}\n"
      "inference: {wiring: [[full, a], [full, b]], ranks: {level: 0.5, in_order: true}}",
      FLM_TEST_SCORED);
  g_autoptr (FlmAudit) audit = forge_audit (study->folder, (FlmAuditOptions){ 0 });
  change (audit->results, "wiring.0.over_graphs", "{\"p\": 1.0}");
  change (audit->results, "wiring.1.over_graphs", "{\"p\": 0.5}");
  change (audit->results, "wiring.0.over_graphs.corrected", "{\"p\": 1.0}");
  change (audit->results, "wiring.1.over_graphs.corrected", "{\"p\": 1.0}");
  try_audit (audit);
}

static void
test_every_place_is_filled (void)
{
  try_wide_study ();
  try_designs ();
  try_ladder ();
  try_rare_records (forge_wide_study ());
  for (FlmSignRule signs = FLM_SIGNS_TRANSMITTERS; signs <= FLM_SIGNS_RANDOM; signs++)
    try_own_inputs (signs);
  try_study ("large-family",
             BRIEF "seeds: [1, 2, 3]\ntokenizer: bytes\n"
                   "conditions: {null: {rewire: {first: 1, count: 5}}, full: {},"
                   " fixed: {freeze: [edge_log_gain]},"
                   " still: {temporal: false}, few: {rewire: [7, 8, 9]}}\n"
                   "contrasts: {a: [[full, few], [fixed, few], [still, few]], b: [[full, null]]}\n"
                   "inference: {seed_interval: true, holm: [b], equivalence_margin: 1}",
             FLM_TEST_SCORED);
  try_study (
      "ported",
      BRIEF
      "model: {embedding: 9, input: pool=0, readout: pool=3, steps: 2, radius: unscaled, time_constants: ordered}\nconditions: {full: {}, null: {random: [1, 2, 3]}}\ncontrasts:\nbootstrap:\ninference: {wiring: [[full, null]], ranks: {level: 0.5, two_sided: true, correct: true}}",
      FLM_TEST_SCORED);
  try_study ("unopposed",
             BRIEF "seeds: [1]\nconditions: {full: {}}\ncontrasts:\nbootstrap:", FLM_TEST_SCORED);
  try_study (
      "unranked",
      BRIEF
      "seeds: [1]\nconditions: {full: {}, null: {shuffle_weights: {first: 1, count: 5}}}\ncontrasts: [[full, null]]",
      FLM_TEST_SCORED);
  try_study ("begun", BRIEF "seeds: [1]", FLM_TEST_TRAINED);
  g_autofree char *declared = flm_test_study_declare (
      "declared", "conditions: {full: {}, fixed: {architecture: gru, match: full}}");
  try_folder (declared, (FlmAuditOptions){ 0 }, true);
  try_study ("counted",
             "conditions: {ngram: {architecture: ngram}}\nseeds:\ncontrasts:\nbootstrap:",
             FLM_TEST_PREPARED);

  const char *place;
  json_t *filled;
  json_object_foreach (places, place, filled)
    if (json_is_false (filled))
      {
        g_test_message ("no study fills %s", place);
        g_test_fail ();
      }
  g_assert_cmpuint (json_object_size (places), >, 500);
}

int
main (int count, char **arguments)
{
  flm_test_start (&count, &arguments);
  outline = flm_outline_installed (NULL);
  places = json_object ();
  g_test_add_func ("/outline/every-place-is-filled", test_every_place_is_filled);
  const int status = g_test_run ();
  json_decref (outline);
  json_decref (places);
  return status;
}
