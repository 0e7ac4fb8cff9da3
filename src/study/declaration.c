/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Reading a declaration

    The defaults are the settings of the published study.  They belong to format
    1: a stored study that leaves a key out must mean the same in every release.  */

#include "study/declaration-parts.h"

#include "base/file.h"
#include "study/identity.h"

const char *const flm_architecture_names[] = { "flm", "gru", "transformer", "ngram", NULL };
const char *const flm_arithmetic_names[] = { "exact", "cblas", NULL };
const char *const flm_count_names[] = { "allocated", "trainable", "frozen", "connected", NULL };

enum
{
  FORMAT = 1,
  LONGEST_NAME = 100,
  MOST_UPDATES = 100000000,
  MOST_EXTENT = 1 << 16 /* of a batch or a sequence */
};

void
flm_declare_check_name (FlmYaml *yaml, const FlmNode *node, const char *name)
{
  if (!*name || *name == '.' || strchr (name, '/') || strlen (name) > LONGEST_NAME)
    flm_yaml_refuse (yaml, node,
                     "a name becomes part of a file's name, so it has 1 to %d bytes, no '/' and "
                     "no '.' at its start",
                     LONGEST_NAME);
}

const FlmDigest *
flm_declare_digest (FlmYaml *yaml, const FlmNode *node)
{
  if (!node)
    return NULL;
  FlmDigest *digest = flm_yaml_allocate (yaml, 1, sizeof *digest);
  if (!flm_digest_parse (flm_yaml_line (yaml, node, ""), digest))
    flm_yaml_refuse (yaml, node, "expected a SHA-256 digest of 64 hexadecimal digits");
  return digest;
}

static uint64_t *
read_seed_range (FlmYaml *yaml, const FlmNode *node, uint64_t most, uint32_t most_count,
                 size_t *count)
{
  flm_yaml_map (yaml, node, FLM_WORDS ("first", "count"));
  *count = flm_yaml_size (yaml, flm_yaml_require (yaml, node, "count"), 1, most_count, 1);
  const uint64_t first
      = flm_yaml_whole (yaml, flm_yaml_require (yaml, node, "first"), 0, most - (*count - 1), 0);
  uint64_t *seeds = flm_yaml_allocate (yaml, *count, sizeof *seeds);
  for (size_t i = 0; i < *count; i++)
    seeds[i] = first + i;
  return seeds;
}

uint64_t *
flm_declare_seeds (FlmYaml *yaml, const FlmNode *node, uint64_t most, uint32_t most_count,
                   size_t *count)
{
  if (node->kind == FLM_NODE_MAP)
    return read_seed_range (yaml, node, most, most_count, count);
  const FlmNode *item = flm_yaml_list (yaml, node, count);
  if (*count < 1 || *count > most_count)
    flm_yaml_refuse (yaml, node, "expected from 1 to %u seeds", most_count);
  uint64_t *seeds = flm_yaml_allocate (yaml, *count, sizeof *seeds);
  g_autoptr (GHashTable) seen = g_hash_table_new (g_int64_hash, g_int64_equal);
  for (uint64_t *seed = seeds; item && !yaml->error; item = item->next, seed++)
    {
      *seed = flm_yaml_whole (yaml, item, 0, most, 0);
      if (!g_hash_table_add (seen, seed))
        flm_yaml_refuse (yaml, item, "the seed %ju is repeated", (uintmax_t)*seed);
    }
  return seeds;
}

static const char *
read_remark (FlmYaml *yaml, const FlmNode *node)
{
  return node && !node->nothing ? flm_yaml_prose (yaml, node, NULL) : NULL;
}

static void
read_preamble (FlmDeclarationReader *reader)
{
  FlmYaml *yaml = &reader->yaml;
  FlmDeclaration *declaration = reader->declaration;
  const FlmNode *root = reader->root;
  const FlmNode *format = flm_yaml_get (root, "format");
  if (flm_yaml_size (yaml, format, 1, UINT32_MAX, FORMAT) > FORMAT)
    flm_yaml_refuse (yaml, format, "format %s is newer than this release, which reads format %d",
                     format->text, FORMAT);
  flm_yaml_map (yaml, root,
                FLM_WORDS ("name", "question", "prior_test_access", "limits", "credits", "corpus",
                           "tokenizer", "graph", "model", "training", "arithmetic", "seeds",
                           "conditions", "references", "contrasts", "bootstrap", "inference",
                           "inventory", "format"));
  declaration->name = flm_yaml_line (yaml, flm_yaml_require (yaml, root, "name"), "");
  declaration->question = read_remark (yaml, flm_yaml_get (root, "question"));
  const FlmNode *access = flm_yaml_get (root, "prior_test_access");
  declaration->test_unseen = flm_yaml_is_word (access, "none") || flm_yaml_is_word (access, "none.")
                             || flm_yaml_is_word (access, "no")
                             || flm_yaml_is_word (access, "false");
  declaration->prior_test_access = declaration->test_unseen ? "none" : read_remark (yaml, access);
  declaration->limits = flm_yaml_texts (yaml, flm_yaml_get (root, "limits"), flm_yaml_prose);
  declaration->credits = flm_yaml_texts (yaml, flm_yaml_get (root, "credits"), flm_yaml_prose);
  declaration->arithmetic = flm_yaml_choice (yaml, flm_yaml_get (root, "arithmetic"),
                                             flm_arithmetic_names, FLM_ARITHMETIC_EXACT);
}

/* Where two settings clash, blames KEY if it was given, and else OTHER.  */
static const FlmNode *
blame (const FlmNode *map, const char *key, const char *other)
{
  const FlmNode *node = flm_yaml_get (map, key);
  return node ? node : flm_yaml_get (map, other);
}

static void
read_training (FlmDeclarationReader *reader)
{
  FlmYaml *yaml = &reader->yaml;
  FlmDeclaration *declaration = reader->declaration;
  const FlmNode *map
      = flm_yaml_map (yaml, flm_yaml_get (reader->root, "training"),
                      FLM_WORDS ("updates", "batch", "sequence", "burn_in", "learning_rate",
                                 "final_learning_rate", "warmup_updates", "weight_decay",
                                 "clip_norm", "checkpoint_every", "validation_tokens"));
  FlmTraining *training = &declaration->training;
  training->updates = flm_yaml_size (yaml, flm_yaml_get (map, "updates"), 1, MOST_UPDATES, 6000);
  training->batch = flm_yaml_size (yaml, flm_yaml_get (map, "batch"), 1, MOST_EXTENT, 16);
  training->sequence = flm_yaml_size (yaml, flm_yaml_get (map, "sequence"), 1, MOST_EXTENT, 96);
  training->burn_in = flm_yaml_size (yaml, flm_yaml_get (map, "burn_in"), 0, MOST_EXTENT, 16);
  training->learning_rate = flm_yaml_positive (yaml, flm_yaml_get (map, "learning_rate"), 10, 2e-3);
  training->final_learning_rate
      = flm_yaml_real (yaml, flm_yaml_get (map, "final_learning_rate"), 10, 2e-4);
  training->warmup_updates
      = flm_yaml_size (yaml, flm_yaml_get (map, "warmup_updates"), 0, MOST_UPDATES, 100);
  training->weight_decay = flm_yaml_real (yaml, flm_yaml_get (map, "weight_decay"), 1000, 0.01);
  training->clip_norm = flm_yaml_positive (yaml, flm_yaml_get (map, "clip_norm"), 1e30, 1);
  declaration->checkpoint_every
      = flm_yaml_size (yaml, flm_yaml_get (map, "checkpoint_every"), 1, MOST_UPDATES, 500);
  declaration->validation_tokens
      = flm_yaml_size (yaml, flm_yaml_get (map, "validation_tokens"), 1, INT32_MAX, 32768);

  if (training->burn_in >= training->sequence)
    flm_yaml_refuse (yaml, blame (map, "burn_in", "sequence"),
                     "a burn_in of %u leaves nothing of a sequence of %u to learn from",
                     training->burn_in, training->sequence);
  if (training->final_learning_rate > training->learning_rate)
    flm_yaml_refuse (yaml, blame (map, "final_learning_rate", "learning_rate"),
                     "a final_learning_rate of %g is above the learning_rate of %g",
                     training->final_learning_rate, training->learning_rate);
  if ((training->updates - 1) / declaration->checkpoint_every >= FLM_MOST_CHECKPOINTS)
    flm_yaml_refuse (yaml, blame (map, "checkpoint_every", "updates"),
                     "%u updates with checkpoint_every %u make more than %d checkpoints a run",
                     training->updates, declaration->checkpoint_every, FLM_MOST_CHECKPOINTS);
}

FlmDeclaration *
flm_declaration_parse (GBytes *text, const char *source, GError **error)
{
  static void (*const parts[]) (FlmDeclarationReader *) = {
    read_preamble,      read_training,         flm_declare_conditions, flm_declare_runs,
    flm_declare_inputs, flm_declare_contrasts, flm_declare_inference,
  };
  size_t size = 0;
  const void *bytes = g_bytes_get_data (text, &size);
  g_autoptr (FlmDeclaration) declaration = g_new0 (FlmDeclaration, 1);
  declaration->storage = g_ptr_array_new_with_free_func (g_free);
  /* A copy, since a mapped file changes under an editor.  */
  declaration->text = g_bytes_new (bytes, size);
  declaration->digest = flm_digest_bytes (g_bytes_get_data (declaration->text, NULL), size);

  g_autoptr (GHashTable) groups = g_hash_table_new (g_str_hash, g_str_equal);
  g_autoptr (GPtrArray) names = g_ptr_array_new_null_terminated (1, NULL, TRUE);
  FlmDeclarationReader reader
      = { { source, declaration->storage, NULL }, NULL, declaration, groups, names };
  declaration->source = flm_yaml_format (&reader.yaml, "%s", source);
  reader.root = flm_yaml_parse (&reader.yaml, declaration->text);
  for (size_t i = 0; i < G_N_ELEMENTS (parts) && !reader.yaml.error; i++)
    parts[i](&reader);
  if (!reader.yaml.error)
    return g_steal_pointer (&declaration);
  g_propagate_error (error, reader.yaml.error);
  return NULL;
}

GBytes *
flm_declaration_text (const char *folder, GError **error)
{
  g_autofree char *path = g_build_filename (folder, FLM_DECLARATION_FILE, NULL);
  if (!g_file_test (folder, G_FILE_TEST_IS_REGULAR))
    return flm_file_read (path, FLM_DECLARATION_LIMIT, error);
  g_set_error (error, FLM_ERROR, FLM_ERROR_INPUT,
               "%s: this is a file; name the folder that holds the " FLM_DECLARATION_FILE, folder);
  return NULL;
}

FlmDeclaration *
flm_declaration_read (const char *folder, GError **error)
{
  g_autofree char *path = g_build_filename (folder, FLM_DECLARATION_FILE, NULL);
  g_autoptr (GBytes) text = flm_declaration_text (folder, error);
  return text ? flm_declaration_parse (text, path, error) : NULL;
}

void
flm_declaration_free (FlmDeclaration *declaration)
{
  if (!declaration)
    return;
  g_bytes_unref (declaration->text);
  g_ptr_array_unref (declaration->storage);
  g_free (declaration);
}

const FlmCondition *
flm_declaration_condition (const FlmDeclaration *declaration, const char *name)
{
  for (size_t i = 0; i < declaration->condition_count; i++)
    if (strcmp (declaration->conditions[i].name, name) == 0)
      return &declaration->conditions[i];
  return NULL;
}

const FlmRun *
flm_declaration_run (const FlmDeclaration *declaration, const char *name)
{
  for (size_t i = 0; i < declaration->run_count; i++)
    if (strcmp (declaration->runs[i].name, name) == 0)
      return &declaration->runs[i];
  return NULL;
}

const FlmRun *
flm_declaration_run_of (const FlmDeclaration *declaration, const FlmCondition *condition,
                        size_t seed_index)
{
  const FlmRun *first = &declaration->runs[condition->first_run];
  return first->seeded ? first + seed_index : first;
}

uint32_t
flm_declaration_next_checkpoint (const FlmDeclaration *declaration, uint32_t update)
{
  const uint32_t every = declaration->checkpoint_every;
  return MIN ((update / every + 1) * every, declaration->training.updates);
}

bool
flm_declaration_uses (const FlmDeclaration *declaration, FlmArchitecture architecture)
{
  for (size_t i = 0; i < declaration->condition_count; i++)
    if (declaration->conditions[i].blueprint.architecture == architecture)
      return true;
  return false;
}

bool
flm_null_equal (const FlmNull *first, const FlmNull *second)
{
  return first && second ? first->kind == second->kind && first->seed == second->seed
                         : first == second;
}

static bool
is_subset (const char *const *names, const char *const *others)
{
  for (; names && *names; names++)
    if (!others || !g_strv_contains (others, *names))
      return false;
  return true;
}

const char *
flm_condition_difference (const FlmCondition *first, const FlmCondition *second)
{
  const FlmBlueprint *a = &first->blueprint;
  const FlmBlueprint *b = &second->blueprint;
  const FlmArchitecture kind = a->architecture;
  const struct
  {
    bool differs;
    const char *key;
  } settings[] = {
    { kind != b->architecture, "architecture" },
    { !is_subset (a->frozen, b->frozen) || !is_subset (b->frozen, a->frozen), "freeze" },
    { a->flm.temporal != b->flm.temporal, "temporal" },
    { a->flm.lateral != b->flm.lateral, "lateral" },
    { a->flm.slow != b->flm.slow, "slow" },
    { kind != FLM_ARCHITECTURE_NGRAM && a->embedding != b->embedding, "model.embedding" },
    { kind == FLM_ARCHITECTURE_GRU && a->gru.hidden != b->gru.hidden, "model.gru" },
    { kind == FLM_ARCHITECTURE_TRANSFORMER
          && memcmp (&a->transformer, &b->transformer, sizeof a->transformer) != 0,
      "model.transformer" },
    { kind == FLM_ARCHITECTURE_NGRAM && a->ngram.context != b->ngram.context, "model.ngram" },
  };
  for (size_t i = 0; i < G_N_ELEMENTS (settings); i++)
    if (settings[i].differs)
      return settings[i].key;
  return NULL;
}
