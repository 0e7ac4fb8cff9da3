/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Declared settings

    A run's settings are laid over each other: the defaults of the table, those that its identity
    records, the top of the declaration, and its condition.  Every layer is read by the table of
    @file{spec/settings.h}, and after each the settings must fit together.  */

#include "declaration/parts.h"

#include "declaration/nulls.h"

const FlmNode *
flm_declare_setting_node (const FlmNode *map, const char *key)
{
  g_auto (GStrv) parts = g_strsplit (key, ".", 0);
  for (char **part = parts; *part; part++)
    map = flm_yaml_get (map, *part);
  return map;
}

FlmNames
flm_declare_keys (FlmYaml *yaml, const char *prefix, FlmNames others)
{
  FlmStringList keys = { 0 };
  for (; others && *others; others++)
    *FLM_APPEND (yaml->arena, keys) = *others;
  for (const FlmSettingRow *row = flm_settings (); row->setting.key; row++)
    if (g_str_has_prefix (row->setting.key, prefix)
        && (*prefix || !(row->setting.aspects & FLM_ASPECT_RULE)))
      {
        const char *rest = row->setting.key + strlen (prefix);
        const char *key = flm_arena_format (yaml->arena, "%.*s", (int)strcspn (rest, "."), rest);
        if (!flm_strings_contain (keys, key))
          *FLM_APPEND (yaml->arena, keys) = key;
      }
  *FLM_APPEND (yaml->arena, keys) = NULL;
  return keys.items;
}

/* Refuses unknown keys in the maps below MAP, which stands at PREFIX.  */
static void
check_sections (FlmYaml *yaml, const FlmNode *map, const char *prefix)
{
  for (FlmNames key = flm_declare_keys (yaml, prefix, NULL); *key; key++)
    {
      const FlmNode *section = flm_yaml_get (map, *key);
      const char *inner = section ? flm_arena_format (yaml->arena, "%s%s.", prefix, *key) : NULL;
      const FlmNames keys = section ? flm_declare_keys (yaml, inner, NULL) : NULL;
      if (keys && *keys)
        check_sections (yaml, flm_yaml_map (yaml, section, keys), inner);
    }
}

static double
read_number (FlmYaml *yaml, const FlmNode *node, const FlmSetting *setting)
{
  if (setting->kind == FLM_SETTING_FLAG)
    return flm_yaml_flag (yaml, node, true);
  if (setting->zero && flm_yaml_is_word (node, setting->zero))
    return 0;
  if (setting->kind == FLM_SETTING_REAL)
    return (setting->least > 0 ? flm_yaml_positive : flm_yaml_real) (yaml, node, setting->most,
                                                                     setting->fallback);
  if (setting->words)
    return flm_yaml_choice (yaml, node, setting->words, 0);
  return flm_yaml_size (yaml, node, (uint32_t)setting->least, (uint32_t)setting->most,
                        (uint32_t)setting->least);
}

void
flm_declare_setting (FlmYaml *yaml, const FlmNode *node, const FlmSetting *setting,
                     FlmRunSpec *spec)
{
  if (setting->kind == FLM_SETTING_NAMES)
    flm_setting_set_names (setting, spec, flm_yaml_texts (yaml, node, flm_yaml_line));
  else
    flm_setting_set (setting, spec, read_number (yaml, node, setting));
}

/* Where two settings clash, blames KEY if it was given, and else OTHER.  */
static const FlmNode *
blame (const FlmNode *map, const char *key, const char *other)
{
  return flm_declare_setting_node (map, key) ?: flm_declare_setting_node (map, other) ?: map;
}

static void
check_fit (FlmYaml *yaml, const FlmNode *map, const FlmRunSpec *spec)
{
  const FlmTraining *training = &spec->training;
  const FlmTransformerSettings *transformer = &spec->model.transformer;
  if (training->burn_in >= training->sequence)
    flm_yaml_refuse (yaml, blame (map, "training.burn_in", "training.sequence"),
                     "a burn_in of %u leaves nothing of a sequence of %u to learn from",
                     training->burn_in, training->sequence);
  if (training->final_learning_rate > training->learning_rate)
    flm_yaml_refuse (yaml, blame (map, "training.final_learning_rate", "training.learning_rate"),
                     "a final_learning_rate of %g is above the learning_rate of %g",
                     training->final_learning_rate, training->learning_rate);
  if (flm_spec_checkpoints (spec, training->updates) > FLM_MOST_CHECKPOINTS)
    flm_yaml_refuse (yaml, blame (map, "training.checkpoint_every", "training.updates"),
                     "%u updates with checkpoint_every %u make more than %d checkpoints a run",
                     training->updates, training->checkpoint_every, FLM_MOST_CHECKPOINTS);
  if (transformer->width % (2 * transformer->heads) != 0)
    flm_yaml_refuse (yaml, blame (map, "model.transformer", "model"),
                     "a width of %u does not give each of %u heads an even share",
                     transformer->width, transformer->heads);
}

void
flm_declare_layer (FlmYaml *yaml, const FlmNode *map, FlmRunSpec *spec)
{
  check_sections (yaml, map, "");
  for (const FlmSettingRow *row = flm_settings (); row->setting.key && !yaml->error; row++)
    {
      const FlmNode *node = flm_declare_setting_node (map, row->setting.key);
      if (node)
        flm_declare_setting (yaml, node, &row->setting, spec);
    }
  if (!yaml->error)
    check_fit (yaml, map, spec);
}

/** Two settings follow others unless they are given.  */

FlmRunSpec
flm_declare_spec (FlmYaml *yaml, const FlmNode *node, FlmRunSpec spec)
{
  flm_declare_layer (yaml, node, &spec);
  FlmModelSpec *model = &spec.model;
  const FlmNode *lateral = flm_yaml_get (node, "lateral");
  if (lateral && model->flm.lateral && !model->flm.temporal)
    flm_yaml_refuse (yaml, lateral, "with 'temporal: false' there is no state for edges to carry");
  model->flm.lateral &= model->flm.temporal;
  if (model->transformer.feed_forward == 0)
    model->transformer.feed_forward = 2 * model->transformer.width;
  return spec;
}

/** An identity may come from anyone.  JSON is YAML, so its defaults pass through the same reader,
    and are held to the same ranges.  */

void
flm_declare_settings (FlmDeclarationReader *reader)
{
  flm_spec_reset (&reader->shared, FLM_ASPECT_ALL | FLM_ASPECT_RULE);
  if (reader->defaults)
    {
      FlmYaml yaml = { "the identity's defaults", reader->yaml.arena, NULL };
      char *text = flm_json_format (reader->defaults);
      g_autoptr (GBytes) bytes = g_bytes_new_take (text, strlen (text));
      const FlmNode *map = flm_yaml_map (
          &yaml, flm_yaml_parse (&yaml, bytes),
          flm_declare_keys (&yaml, "", FLM_WORDS ("rules", "matched", FLM_NULL_FILES)));
      flm_declare_layer (&yaml, map, &reader->shared);
      reader->matched = flm_yaml_get (map, "matched");
      reader->yaml.error = yaml.error;
    }
  flm_declare_layer (&reader->yaml, reader->root, &reader->shared);
}
