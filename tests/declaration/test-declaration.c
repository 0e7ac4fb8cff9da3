/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "base/file.h"
#include "declaration/declaration.h"
#include "random/pcg64.h"
#include "support/declarations.h"
#include "support/support.h"

static const char *const plain_lines[] = {
  "name: plain",
  "corpus: {format: text, train: a.txt, validation: b.txt, test: c.txt}",
  "graph: graph.npz",
  "seeds: [1, 2, 3]",
  "conditions: {a: {}, b: {lateral: false}, n: {rewire: [5, 6]}, m: {rewire: 7}, g: {architecture: gru}}",
  "bootstrap: {seed: 1}",
  NULL,
};

static FlmDeclaration *
parse (const char *text, GError **error)
{
  g_autoptr (GBytes) bytes = g_bytes_new_static (text, strlen (text));
  return flm_declaration_parse (bytes, "s.yaml", NULL, error);
}

/* CHANGES, followed by those plain lines whose keys it does not have.  */
static FlmDeclaration *
parse_changed (const char *changes, GError **error)
{
  g_autoptr (GString) text = g_string_new (changes);
  g_autofree char *lines = g_strconcat ("\n", changes, NULL);
  for (const char *const *line = plain_lines; *line; line++)
    {
      g_autofree char *key = g_strdup_printf ("\n%.*s:", (int)strcspn (*line, ":"), *line);
      if (!strstr (lines, key))
        g_string_append_printf (text, "\n%s", *line);
    }
  return parse (text->str, error);
}

static FlmDeclaration *
parse_sound (const char *changes)
{
  g_autoptr (GError) error = NULL;
  FlmDeclaration *declaration = parse_changed (changes, &error);
  g_assert_no_error (error);
  return declaration;
}

static FlmDeclaration *
read_shipped (const char *name)
{
  g_autofree char *file = g_strconcat ("yaml/", name, NULL);
  g_autofree char *path = flm_data_path (file);
  g_autoptr (GError) error = NULL;
  g_autoptr (GBytes) text = flm_file_read (path, FLM_DECLARATION_LIMIT, &error);
  FlmDeclaration *declaration = text ? flm_declaration_parse (text, path, NULL, &error) : NULL;
  g_assert_no_error (error);
  return declaration;
}

static bool
is_published (const FlmTraining *training)
{
  return training->updates == 6000 && training->batch == 16 && training->sequence == 96
         && training->burn_in == 16 && training->warmup_updates == 100
         && training->learning_rate == 0.002 && training->final_learning_rate == 0.0002
         && training->weight_decay == 0.01 && training->clip_norm == 1;
}

/* But for the radius and the time constants, the defaults are the published settings, which baselines.yaml spells out.  */
static void
test_defaults (void)
{
  g_autoptr (FlmDeclaration) plain = parse_sound ("");
  g_autoptr (FlmDeclaration) published = read_shipped ("baselines.yaml");
  g_assert_true (is_published (&plain->runs->spec.training)
                 && is_published (&published->runs->spec.training));
  g_assert_cmpuint (plain->runs->spec.training.checkpoint_every, ==,
                    published->runs->spec.training.checkpoint_every);
  g_assert_cmpuint (plain->runs->spec.training.validation_tokens, ==,
                    published->runs->spec.training.validation_tokens);
  g_assert_cmpuint (plain->tokenizer.vocabulary, ==, 4096);
  g_assert_cmpuint (plain->bootstrap_draws, ==, 10000);
  g_assert_cmpint (plain->runs->spec.arithmetic, ==, FLM_ARITHMETIC_EXACT);
  for (size_t i = 0; i < published->condition_count; i++)
    {
      FlmCondition sized = plain->conditions[0];
      g_assert_true (sized.spec.model.flm.radius == 0.9
                     && sized.spec.model.flm.time_constants == FLM_TIME_CONSTANTS_SHUFFLED);
      sized.spec.model.flm
          = (FlmConnectomeSettings){ .steps = 1, .temporal = true, .lateral = true, .slow = true };
      sized.spec.model.architecture = published->conditions[i].spec.model.architecture;
      g_assert_null (
          flm_spec_difference (&sized.spec, &published->conditions[i].spec, FLM_ASPECT_ALL));
    }
  g_assert_null (plain->prior_test_access);
  g_assert_false (plain->test_unseen || plain->inference.seed_interval);
}

static void
test_runs (void)
{
  g_autoptr (FlmDeclaration) declaration
      = parse_sound ("seeds: {first: 8, count: 2}\n"
                     "conditions: {no: {temporal: no}, count: {architecture: ngram},\n"
                     "  null: {shuffle_weights: [3, 1], slow: off, freeze: alpha_logit}}\n"
                     "contrasts: [[no, null], [count, null-1]]\n"
                     "references: {null: {study: ../x, condition: old, seeds: 9}}\n"
                     "training: {updates: 7, checkpoint_every: 3}");
  g_autoptr (GString) runs = g_string_new (NULL);
  for (size_t i = 0; i < declaration->run_count; i++)
    g_string_append_printf (runs, "%s%s ", declaration->runs[i].name,
                            declaration->runs[i].adopted ? "*" : "");
  g_assert_cmpstr (runs->str, ==, "no-s8 no-s9 count null-3-s8 null-3-s9* null-1-s8 null-1-s9* ");
  g_assert_false (declaration->conditions[0].spec.model.flm.lateral);
  g_assert_true (flm_declaration_run_of (declaration, &declaration->conditions[1], 1)
                 == flm_declaration_run (declaration, "count"));

  const FlmCondition *member = flm_declaration_condition (declaration, "null-1");
  g_assert_true (
      flm_null_equal (member->spec.null, &(FlmNull){ FLM_NULL_SHUFFLE_WEIGHTS, .seed = 1 }));
  g_assert_true (member->spec.model.flm.lateral && !member->spec.model.flm.slow);
  g_assert_cmpstr (member->spec.model.frozen[0], ==, "alpha_logit");
  g_assert_cmpstr (member->adoption->condition, ==, "old-1");
  g_assert_cmpuint (declaration->families[0].count, ==, 3);
  g_assert_true (declaration->families[0].contrasts[1].second == member);
  g_assert_cmpuint (flm_spec_next_checkpoint (&member->spec, 0), ==, 3);
  g_assert_cmpuint (flm_spec_next_checkpoint (&member->spec, 6), ==, 7);
}

static void
test_inputs (void)
{
  g_autoptr (FlmDeclaration) declaration = parse_sound (
      "corpus: {format: jsonl, field: body, source: {path: a.zip, member: a.jsonl},\n"
      "  split: {validation: .1, test: 2e-1, seed: 4}}\n"
      "tokenizer: {path: t.json}\nconditions: {g: {architecture: gru}}");
  g_assert_cmpint (declaration->corpus.kind, ==, FLM_CORPUS_ONE_SOURCE);
  g_assert_cmpstr (declaration->corpus.layout.field, ==, "body");
  g_assert_cmpfloat (declaration->corpus.division.test, ==, 0.2);
  g_assert_cmpstr (declaration->inputs[0]->member, ==, "a.jsonl");
  g_assert_cmpstr (declaration->inputs[1]->key, ==, "tokenizer");
  g_assert_null (declaration->inputs[2]); /* no condition reads the graph */

  g_autoptr (FlmDeclaration) bytes = parse_sound ("tokenizer: bytes\nprior_test_access: None");
  g_assert_cmpuint (bytes->tokenizer.vocabulary, ==, 258);
  g_assert_true (bytes->test_unseen);
}

/* Holds declaration/declaration.h 1.  */
static void
test_owns_its_text (void)
{
  g_autofree char *text = g_strjoinv ("\n", (char **)plain_lines);
  char source[] = "s.yaml";
  g_autoptr (GBytes) lent = g_bytes_new_static (text, strlen (text));
  g_autoptr (GBytes) original = g_bytes_new (text, strlen (text));
  g_autoptr (FlmDeclaration) declaration = flm_declaration_parse (lent, source, NULL, NULL);
  memset (text, '#', strlen (text));
  source[0] = '#';
  g_assert_true (g_bytes_equal (declaration->text, original));
  g_assert_cmpstr (declaration->source, ==, "s.yaml");
  g_assert_cmpstr (declaration->name, ==, "plain");
  g_assert_cmpstr (declaration->inputs[0]->path, ==, "a.txt");
}

static void
test_spellings (void)
{
  static const char *const spellings[] = {
    "training: {learning_rate: 3e-3, updates: 7000}",
    "training: {learning_rate: .003, updates: 7_000}",
    "training: {learning_rate: +3.0E-3, updates: 7e3}",
    "training: {learning_rate: '0.003', updates: \"7000\"}",
    "training: {learning_rate: !!float 3e-3, updates: 7000.0}",
    "Training: {Learning-Rate: 3e-3, UPDATES: 7000}",
    "\xef\xbb\xbf---\r\n# title\r\n\r\ntraining:  \r\n    learning rate : 3e-3 # why\r\n    updates: 7000\r",
    "training: {<<: [{updates: 7000}, {updates: 1, learning_rate: 1}], learning_rate: 3e-3}",
    "bootstrap: {seed: &n 7000}\ntraining: {learning_rate: 3e-3, updates: *n}",
  };
  for (size_t i = 0; i < G_N_ELEMENTS (spellings); i++)
    {
      g_autoptr (FlmDeclaration) declaration = parse_sound (spellings[i]);
      g_assert_cmpfloat (declaration->runs->spec.training.learning_rate, ==, 0.003);
      g_assert_cmpuint (declaration->runs->spec.training.updates, ==, 7000);
    }
}

#define DIGEST "0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef"

static const char *const refusals[][2] = {
  { "\n\nseed: 1", "s.yaml:3: unknown key 'seed'; did you mean 'seeds'?" },
  { "training:\n  epochs: 1", "s.yaml:2: training: unknown key 'epochs'; expected updates, batch" },
  { "training:\n  batch: 1\n  batch: 2", "s.yaml:3: repeated key 'batch', first on line 2" },
  { "training:\n  batch: 1\n  Batch: 2", "s.yaml:3: training: repeated key 'Batch'" },
  { "training:\n  batch: many", "s.yaml:2: training.batch: expected a whole number from 1 to" },
  { "training: {batch: 0}", "to 65536, not '0'" },
  { "training: {batch: -4}", "not '-4'" },
  { "training: {batch: 1.5}", "not '1.5'" },
  { "training: {batch: [1]}", "not a list" },
  { "training:\n  batch:", "not a blank" },
  { "training:\n  updates: 6,000", "not '6,000'" },
  { "training:\n  updates: 6.000", "not '6.000'" },
  { "training: {learning_rate: 2e3}", "expected a number above 0 and up to 10, not '2e3'" },
  { "training: {learning_rate: nan}", "not 'nan'" },
  { "training: {weight_decay: 0x1}", "not '0x1'" },
  { "training: {sequence: 16}", "training.sequence: a burn_in of 16 leaves nothing" },
  { "training: {learning_rate: 1e-4}", "final_learning_rate of 0.0002 is above" },
  { "training: {updates: 1e8}", "more than 10000 checkpoints" },
  { "training: 5", "training: expected a map" },
  { "arithmetic: fast", "unknown value 'fast'; expected exact or cblas" },
  { "format: 3\nnovelty: 1", "format 3 is newer than this release" },
  { "seeds: [1, 1]", "the seed 1 is repeated" },
  { "seeds: []", "expected from 1 to 1000 seeds" },
  { "seeds: [4294967296]", "from 0 to 4294967295" },
  { "seeds: {first: 4294967295, count: 2}", "from 0 to 4294967294" },
  { "name: \"a\\e[2Jb\"", "s.yaml:1: the text holds a control character" },
  { "name: \"a\\0b\"", "control character" },
  { "\nname: caf\xe9 au lait", "s.yaml:2: not UTF-8 text" },
  { "question: Why: not", "quote text that holds ': '" },
  { "limits:\n  - Why: not", "s.yaml:2: limits: expected text, not a map" },
  { "training:\n\tbatch: 1", "s.yaml:2: not valid YAML" },
  { "training:\n\tbatch: 1", "not tabs" },
  { "```yaml", "remove the lines of backquotes" },
  { "question:\u00a0Why", "no-break spaces" },
  { "question: !include x", "unknown tag" },
  { "question: *none", "no anchor &none" },
  { "limits: &self [*self]", "no anchor &self" },
  { "question: a\n---", "a second document" },
  { "conditions: {}", "there is no condition" },
  { "conditions: {../up: {}}", "no '/'" },
  { "conditions: {..: {}}", "no '.' at its start" },
  { "conditions: {a: {}, A: {}}", "'a-s1' and 'A-s1' could share a folder" },
  { "conditions: {a: {}, a-s1: {architecture: ngram}}", "could share a folder" },
  { "conditions: {n: {rewire: [1]}, n-1: {}}", "'n-1' names both" },
  { "conditions: {a: {lateral: maybe}}", "expected true or false" },
  { "conditions: {a: {lateral: true, temporal: false}}", "no state for edges" },
  { "conditions: {a: {rewire: 1, shuffle_weights: 1}}", "has one null" },
  { "conditions: {a: {architecture: gru, rewire: 1}}", "gru reads no graph" },
  { "conditions: {a: {architecture: ngram, freeze: x}}", "ngram has no such switch" },
  { "conditions: {a: {architecture: gru, hidden: 9}}", "this stands under 'model'" },
  { "conditions: {n: {rewire: {first: 1, count: 9999}}, m: {rewire: [1, 2]}}", "10000 conditions" },
  { "conditions: {n: {rewire: {first: 1, count: 9999}}}\nseeds: {first: 1, count: 11}",
    "109989 runs" },
  { "model: {transformer: {width: 10}}", "does not give each of 6 heads an even share" },
  { "inventory: {z: {frozen: 0}}", "unknown condition 'z'" },
  { "inventory: {n: {frozen: 0}, n-5: {frozen: 1}}", "both a family and its member" },
  { "references: {a: {study: x, seeds: [9]}}", "9 is not one of the study's seeds" },
  { "references: {n: x, n-5: y}", "'n-5' is adopted twice" },
  { "references: {a: {study: x, condition: ../y}}", "no '/'" },
  { "contrasts:\n  p:\n    - [a, nothing]", "s.yaml:3: contrasts.p: unknown condition 'nothing'" },
  { "contrasts: {p: [a, b]}", "expected a list of pairs" },
  { "contrasts: {p: []}", "at least one pair" },
  { "contrasts: [[a, a]]", "compared with itself" },
  { "contrasts: [[a, n], [n-5, a]]", "compared twice" },
  { "contrasts: [[a, b]]\nbootstrap: {draws: 100}", "bootstrap: the key 'seed' is missing" },
  { "conditions: {n: {rewire: [1]}, m: {rewire: [2]}}\ncontrasts: [[n, m]]", "the same nulls" },
  { "inference: {seed_interval: true}", "no contrast to test" },
  { "contrasts: [[a, b]]\ninference: {seed_interval: true}\nseeds: [1, 2]", "at least 3" },
  { "contrasts: [[a, b]]\ninference: {holm: primary}", "'seed_interval: true'" },
  { "contrasts: [[a, b]]\ninference: {holm: primry}", "did you mean 'primary'?" },
  { "inference: {equivalence_margin: 0.1}", "a margin needs" },
  { "inference: {wiring: [[a, m]]}", "then a family of nulls" },
  { "inference: {wiring: [[b, n]]}", "differ in 'lateral'" },
  { "inference: {wiring: [[a, n], [a, n]]}", "tested twice" },
  { "inference: {wiring: [[a, n]], interactions: [[n, n]]}", "two families of nulls" },
  { "graph: {path: g, url: 'http://localhost/g'}", "a url needs a sha256" },
  { "graph: {path: g, sha256: abc}", "64 hexadecimal digits" },
  { "graph: {path: g, url: 'file:///g', sha256: " DIGEST "}", "begins with https://" },
  { "graph: {path: ../g, url: 'http://localhost/g', sha256: " DIGEST "}", "stay inside" },
  { "graph: {path: g, mirrors: 'http://localhost/g'}", "mirrors need a url" },
  { "graph: {synthetic: {neurons: 3, edges: 10, pools: 1, seed: 1}}", "from 1 to 9, not '10'" },
  { "graph: {synthetic: {neurons: 3, edges: 3, pools: 1}}", "the key 'seed' is missing" },
  { "tokenizer: {path: t, vocabulary: 300}", "decides its vocabulary" },
  { "tokenizer: {vocabulary: 257}", "from 258 to" },
  { "tokenizer: 4096", "as in {vocabulary: 4096}" },
  { "corpus: {name: a/b}", "no '/'" },
  { "corpus: {format: text, train: a, test: c}", "the key 'validation' is missing" },
  { "corpus: {format: text, source: a, test: c}", "either a source to split" },
  { "corpus: {format: text, field: x}", "goes with 'format: jsonl'" },
  { "corpus: {format: text, source: a, split: {validation: .5, test: .5, seed: 1}}",
    "nothing to train" },
};

/* Holds declaration/declaration.h 2, 3, 4.  */
static void
test_refusals (void)
{
  g_autoptr (GError) error = NULL;
  for (size_t i = 0; i < G_N_ELEMENTS (refusals); i++)
    {
      g_assert_null (parse_changed (refusals[i][0], &error));
      flm_test_refused (&error, refusals[i][1]);
    }
  g_assert_null (parse ("# only a remark\n", &error));
  flm_test_refused (&error, "declares nothing");
  g_assert_null (parse ("name: x\nconditions: {a: {}}\n", &error));
  flm_test_refused (&error, "s.yaml:1: the key 'seeds' is missing");
}

static void
test_limits (void)
{
  g_autoptr (GError) error = NULL;
  g_autofree char *deep = g_strnfill (FLM_DECLARATION_LIMIT, '[');
  g_assert_null (parse (deep, &error));
  flm_test_refused (&error, "nested more than 16 deep");

  g_autoptr (GString) aliases = g_string_new ("k0: &a0 x\n");
  for (int level = 1; level < 14; level++)
    {
      g_string_append_printf (aliases, "k%d: &a%d [", level, level);
      for (int i = 0; i < 10; i++)
        g_string_append_printf (aliases, "*a%d, ", level - 1);
      g_string_append (aliases, "]\n");
    }
  g_assert_null (parse (aliases->str, &error));
  flm_test_refused (&error, "once aliases are spelt out");

  g_autofree char *large = g_strnfill (FLM_DECLARATION_LIMIT + 1, '#');
  g_autofree char *path = flm_test_file ("study.yaml", large);
  g_autofree char *folder = g_path_get_dirname (path);
  g_assert_null (flm_declaration_read (folder, &error));
  flm_test_refused (&error, "the limit is 262144");
}

static void
test_factorial (void)
{
  g_autoptr (FlmDeclaration) declaration = read_shipped ("wiring-by-training.yaml");
  const FlmInference *inference = &declaration->inference;
  g_assert_cmpuint (declaration->run_count, ==, 120);
  g_assert_cmpuint (declaration->runs->spec.training.updates, ==, 3000);
  g_assert_cmpuint (inference->interaction_count, ==, 1);
  const FlmWiringTest *fixed = inference->interactions[0].second;
  g_assert_cmpstr (fixed->measured->name, ==, "measured_fixed");
  g_assert_cmpuint (fixed->null_count, ==, 19);
  g_assert_cmpstr (fixed->nulls[18].name, ==, "rewired_fixed-119");
  g_assert_cmpuint (*fixed->nulls[18].inventory[FLM_COUNT_FROZEN], ==, 25625 + 2 * 1024 + 1);
  g_assert_true (declaration->families[2].holm && !declaration->families[0].holm);
}

static void
test_published_inputs (void)
{
  g_autoptr (json_t) published = flm_test_data_json ("oracle/published.json");
  if (!published)
    return;
  g_autoptr (FlmDeclaration) declaration = read_shipped ("language-core.yaml");
  const char *url = NULL, *mirror = NULL, *archive = NULL, *graph_url = NULL, *graph = NULL;
  json_t *members = NULL;
  g_assert_cmpint (json_unpack (published, "{s:{s:{s:s, s:s, s:s, s:o}, s:{s:s, s:s}}}", "inputs",
                                "corpus", "url", &url, "mirror", &mirror, "sha256", &archive,
                                "members", &members, "graph", "url", &graph_url, "sha256", &graph),
                   ==, 0);
  for (FlmSplit split = 0; split < FLM_SPLIT_COUNT; split++)
    {
      const FlmInput *input = declaration->corpus.sources[split];
      g_assert_cmpstr (input->url, ==, url);
      g_assert_cmpstr (input->mirrors[0], ==, mirror);
      g_assert_cmpstr (input->archive_sha256->hex, ==, archive);
      g_assert_cmpstr (input->sha256->hex, ==,
                       json_string_value (json_object_get (members, input->member)));
    }
  g_assert_cmpstr (declaration->graphs.items->input->url, ==, graph_url);
  g_assert_cmpstr (declaration->graphs.items->input->sha256->hex, ==, graph);
}

/* Every shipped file parses, and so does, or is cleanly refused, each of many slips in it.
   Holds declaration/declaration.h 3.  */
static void
test_slips (void)
{
  static const char letters[] = " \n\t:-,[]{}&*#'\"<019a.\xff";
  g_autofree char *folder = flm_data_path ("yaml");
  g_autoptr (GPtrArray) names = flm_folder_list (folder, NULL);
  FlmPcg64 generator = flm_pcg64_seed (1);
  uint32_t tried = 0, parsed = 0;
  for (guint i = 0; i < names->len; i++)
    {
      if (!g_str_has_suffix (names->pdata[i], ".yaml"))
        continue;
      g_autoptr (FlmDeclaration) declaration = read_shipped (names->pdata[i]);
      const uint32_t size = (uint32_t)g_bytes_get_size (declaration->text);
      for (int trial = 0; trial < 250; trial++, tried++)
        {
          g_autofree char *text = g_memdup2 (g_bytes_get_data (declaration->text, NULL), size);
          const char letter = letters[flm_pcg64_below (&generator, sizeof letters)];
          text[flm_pcg64_below (&generator, size)] = letter;
          parsed += flm_test_try_declaration (text, size);
        }
    }
  g_assert_cmpuint (parsed, >, 0);
  g_assert_cmpuint (parsed, <, tried);
}

int
main (int count, char **arguments)
{
  flm_test_start (&count, &arguments);
  g_test_add_func ("/declaration/defaults", test_defaults);
  g_test_add_func ("/declaration/runs", test_runs);
  g_test_add_func ("/declaration/inputs", test_inputs);
  g_test_add_func ("/declaration/owns-its-text", test_owns_its_text);
  g_test_add_func ("/declaration/spellings", test_spellings);
  g_test_add_func ("/declaration/refusals", test_refusals);
  g_test_add_func ("/declaration/limits", test_limits);
  g_test_add_func ("/declaration/factorial", test_factorial);
  g_test_add_func ("/declaration/published-inputs", test_published_inputs);
  g_test_add_func ("/declaration/slips", test_slips);
  return g_test_run ();
}
