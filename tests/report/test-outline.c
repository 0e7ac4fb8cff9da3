/* SPDX-License-Identifier: GPL-3.0-or-later */

/* A phrase whose facts are missing is left out in silence, so a mistyped path would lose a
   sentence unseen.  Here every place in the outline must be filled by at least one study.  */

#include "audit/forge.h"

#include "base/file.h"
#include "graph/card.h"
#include "graph/import/import.h"
#include "graph/null.h"
#include "prepare/prepare.h"
#include "report/facts.h"
#include "report/wording.h"

#define BRIEF                                                                                      \
  "training: {updates: 4, checkpoint_every: 1, batch: 2, sequence: 8, burn_in: 2,"                 \
  " warmup_updates: 1, validation_tokens: 30}\n"

enum
{
  MOST_ROWS = 48 /* of a list that are tried */
};

static json_t *outline;
static json_t *places; /* whether each was filled, under its list, phrase and text */

static void
try_place (const char *list, const char *phrase, const char *place, FlmScope scope)
{
  g_autofree char *key = g_strdup_printf ("{%s} of \"%s\" in '%s'", place, phrase, list);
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
  static const char *const paths[] = { "x", "y", "lower", "upper", "rows", NULL };
  static const char *const by_row[] = { "where", "marks", NULL };
  if (json_is_string (node) && g_strv_contains (paths, key))
    {
      g_autofree char *place = g_strconcat ("?", json_string_value (node), NULL);
      try_place (list, key, place, scope);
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
    else if (strcmp (name, "shared") != 0)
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
    { "over_graphs", RANK ("0.5") },
    { "over_graphs", RANK ("1.0") },
    { "over_seeds", "{\"seeds\": 3, \"mean\": 0.0, \"no_test\": \"no spread\"}" },
    { "over_seeds", "{\"seeds\": 3, \"mean\": 1.0, \"p\": 0.01}" },
    { "holm_p", "0.01" },
    { "holm_p", "0.5" },
    { "equivalence", "{\"margin\": 1.0, \"p\": 0.01, \"equivalent\": true}" },
    { "mean", "-1.0" },
    { "seeds", "[{\"difference\": -1.0, \"lower\": -2.0, \"upper\": -0.5}]" },
    { "seeds", "[{\"difference\": -1.0, \"lower\": -2.0, \"upper\": 0.5}]" },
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
              BRIEF "seeds: [1]\narithmetic: cblas\nquestion: Why?\nlimits: [Small.]\n"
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
test_every_place_is_filled (void)
{
  try_wide_study ();
  try_rare_records (forge_wide_study ());
  for (FlmSignRule signs = FLM_SIGNS_TRANSMITTERS; signs <= FLM_SIGNS_RANDOM; signs++)
    try_own_inputs (signs);
  try_study ("crowd",
             BRIEF "seeds: [1, 2, 3]\ntokenizer: bytes\n"
                   "conditions: {null: {rewire: {first: 1, count: 5}}, full: {},"
                   " fixed: {freeze: [edge_log_gain]},"
                   " still: {temporal: false}, few: {rewire: [7, 8, 9]}}\n"
                   "contrasts: {a: [[full, few], [fixed, few], [still, few]], b: [[full, null]]}\n"
                   "inference: {seed_interval: true, holm: [b], equivalence_margin: 1}",
             FLM_TEST_SCORED);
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
  g_autofree char *path = flm_data_path ("audit/outline.yaml");
  outline = flm_wording_read (path, NULL);
  places = json_object ();
  g_test_add_func ("/outline/every-place-is-filled", test_every_place_is_filled);
  const int status = g_test_run ();
  json_decref (outline);
  json_decref (places);
  return status;
}
