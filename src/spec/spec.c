/* SPDX-License-Identifier: GPL-3.0-or-later */

/** The table of settings, put together

    Each structure of @file{settings.h} has a table of its own.  They are joined once, and from then
    on a setting is a kind and an offset, so nothing here names a key.  */

#include "spec/spec.h"

#define NAME(NAME, name) #name,
const char *const flm_architecture_names[] = { FLM_NETWORKS (NAME) "ngram", NULL };
const char *const flm_arithmetic_names[] = { "exact", "cblas", NULL };
const char *const flm_time_constants_names[] = { "ordered", "shuffled", NULL };

#define ONLY(NAME) (1U << FLM_ARCHITECTURE_##NAME)
#define OR(NAME, name) | ONLY (NAME)
#define NETWORKS (0 FLM_NETWORKS (OR))

FlmTraits
flm_traits (const FlmRunSpec *spec)
{
  const uint32_t bit = 1U << spec->model.architecture;
  return (FlmTraits){ .is_network = bit & NETWORKS, .reads_graph = bit & ONLY (FLM) };
}

bool
flm_spec_has_ports (const FlmRunSpec *spec)
{
  return flm_traits (spec).reads_graph && (spec->model.flm.input || spec->model.flm.readout);
}

uint32_t
flm_spec_last_update (const FlmRunSpec *spec)
{
  return flm_traits (spec).is_network ? spec->training.updates : 1;
}

uint32_t
flm_spec_next_checkpoint (const FlmRunSpec *spec, uint32_t update)
{
  const uint32_t every = spec->training.checkpoint_every;
  return MIN ((update / every + 1) * every, flm_spec_last_update (spec));
}

uint32_t
flm_spec_checkpoints (const FlmRunSpec *spec, uint32_t update)
{
  return (update - 1) / spec->training.checkpoint_every + 1;
}

FlmCount
flm_spec_seed (const FlmRunSpec *spec)
{
  return flm_traits (spec).is_network ? (FlmCount)spec->seed : -1;
}

FlmWindows
flm_training_windows (const FlmTraining *training)
{
  return (FlmWindows){ training->batch, training->sequence, training->burn_in,
                       training->trains_short_documents };
}

static void *
join_tables (G_GNUC_UNUSED void *data)
{
#define TABLE(type, member) flm_settings_of_##type, offsetof (FlmRunSpec, member)
  static const struct
  {
    const FlmSetting *rows;
    size_t offset;
    uint32_t architectures;
  } tables[] = {
    { TABLE (FlmModelSpec, model), NETWORKS },
    { TABLE (FlmConnectomeSettings, model.flm), ONLY (FLM) },
    { TABLE (FlmGruSettings, model.gru), ONLY (GRU) },
    { TABLE (FlmTransformerSettings, model.transformer), ONLY (TRANSFORMER) },
    { TABLE (FlmNgramSettings, model.ngram), ONLY (NGRAM) },
    { TABLE (FlmTraining, training), NETWORKS },
    { flm_settings_of_FlmRunSpec, 0, NETWORKS },
  };
  GArray *rows = g_array_new (TRUE, TRUE, sizeof (FlmSettingRow));
  for (size_t i = 0; i < G_N_ELEMENTS (tables); i++)
    for (const FlmSetting *setting = tables[i].rows; setting->key; setting++)
      {
        FlmSettingRow row = { *setting, setting->universal ? ~0U : tables[i].architectures };
        row.setting.offset += tables[i].offset;
        g_array_append_val (rows, row);
      }
  return g_array_free (rows, FALSE);
}

const FlmSettingRow *
flm_settings (void)
{
  static GOnce once = G_ONCE_INIT;
  return g_once (&once, join_tables, NULL);
}

bool
flm_setting_applies (const FlmSettingRow *row, const FlmRunSpec *spec)
{
  return row->architectures >> spec->model.architecture & 1;
}

bool
flm_setting_sizes (const FlmSettingRow *row, const FlmRunSpec *spec)
{
  uint32_t narrowest = NETWORKS;
  for (const FlmSettingRow *other = flm_settings (); other->setting.key; other++)
    if (other->setting.size && flm_setting_applies (other, spec))
      narrowest &= other->architectures;
  return row->setting.size && row->architectures == narrowest && flm_setting_applies (row, spec);
}

uint32_t
flm_setting_step (const FlmSetting *setting, const FlmRunSpec *spec)
{
  return setting->offset == offsetof (FlmRunSpec, model.transformer.width)
             ? 2 * spec->model.transformer.heads
             : 1;
}

#define PLACE(type, spec) ((type *)(void *)((char *)(spec) + setting->offset))

double
flm_setting_number (const FlmSetting *setting, const FlmRunSpec *spec)
{
  return setting->kind == FLM_SETTING_FLAG    ? *PLACE (bool, spec)
         : setting->kind == FLM_SETTING_WHOLE ? *PLACE (uint32_t, spec)
                                              : *PLACE (double, spec);
}

void
flm_setting_set (const FlmSetting *setting, FlmRunSpec *spec, double value)
{
  if (setting->kind == FLM_SETTING_FLAG)
    *PLACE (bool, spec) = value != 0;
  else if (setting->kind == FLM_SETTING_WHOLE)
    *PLACE (uint32_t, spec) = (uint32_t)value;
  else
    *PLACE (double, spec) = value;
}

void
flm_setting_set_names (const FlmSetting *setting, FlmRunSpec *spec, FlmNames names)
{
  *PLACE (FlmNames, spec) = names && *names ? names : NULL;
}

json_t *
flm_setting_to_json (const FlmSetting *setting, const FlmRunSpec *spec)
{
  if (setting->kind == FLM_SETTING_NAMES)
    {
      json_t *list = json_array ();
      for (FlmNames name = *PLACE (FlmNames, spec); name && *name; name++)
        json_array_append_new (list, json_string (*name));
      return list;
    }
  const double value = flm_setting_number (setting, spec);
  if (setting->zero && value == 0)
    return json_string (setting->zero);
  if (setting->words)
    return json_string (setting->words[(size_t)value]);
  return setting->kind == FLM_SETTING_FLAG    ? json_boolean (value != 0)
         : setting->kind == FLM_SETTING_WHOLE ? json_integer ((json_int_t)value)
                                              : json_real (value);
}

char *
flm_setting_to_text (const FlmSetting *setting, const FlmRunSpec *spec)
{
  g_autoptr (json_t) value = flm_setting_to_json (setting, spec);
  char *json = json_dumps (value, JSON_ENCODE_ANY | JSON_REAL_PRECISION (15));
  GString *text = g_string_new (json);
  free (json);
  g_string_replace (text, "\"", "", 0);
  return g_string_free (text, FALSE);
}

void
flm_spec_reset (FlmRunSpec *spec, uint32_t aspects)
{
  for (const FlmSettingRow *row = flm_settings (); row->setting.key; row++)
    if (row->setting.aspects & aspects && row->setting.kind == FLM_SETTING_NAMES)
      flm_setting_set_names (&row->setting, spec, NULL);
    else if (row->setting.aspects & aspects)
      flm_setting_set (&row->setting, spec, row->setting.fallback);
}

static bool
is_subset (FlmNames names, FlmNames others)
{
  for (; names && *names; names++)
    if (!others || !g_strv_contains (others, *names))
      return false;
  return true;
}

static bool
agrees (const FlmSetting *setting, const FlmRunSpec *first, const FlmRunSpec *second)
{
  if (setting->kind != FLM_SETTING_NAMES)
    return flm_setting_number (setting, first) == flm_setting_number (setting, second);
  const FlmNames one = *PLACE (FlmNames, first), other = *PLACE (FlmNames, second);
  return one == other || (is_subset (one, other) && is_subset (other, one));
}

const FlmSetting *
flm_spec_difference (const FlmRunSpec *first, const FlmRunSpec *second, uint32_t aspects)
{
  for (const FlmSettingRow *row = flm_settings (); row->setting.key; row++)
    if (row->setting.aspects & aspects && flm_setting_applies (row, first)
        && !agrees (&row->setting, first, second))
      return &row->setting;
  return NULL;
}

static bool
are_same_neurons (FlmNeuronSet first, FlmNeuronSet second)
{
  return first.count == second.count
         && (first.count == 0
             || memcmp (first.items, second.items, first.count * sizeof *first.items) == 0);
}

const char *
flm_spec_prepared_difference (const FlmRunSpec *first, const FlmRunSpec *second)
{
  const FlmConnectomeSettings *one = &first->model.flm, *other = &second->model.flm;
  return one->rho != other->rho                                             ? "the graph's radius"
         : !are_same_neurons (one->input_neurons, other->input_neurons)     ? "the input neurons"
         : !are_same_neurons (one->readout_neurons, other->readout_neurons) ? "the readout neurons"
                                                                            : NULL;
}

json_t *
flm_spec_to_json (const FlmRunSpec *spec, const char *prefix, uint32_t aspects)
{
  json_t *object = json_object ();
  for (const FlmSettingRow *row = flm_settings (); row->setting.key; row++)
    {
      const char *key = row->setting.key, *dot = strrchr (key, '.');
      if (row->setting.aspects & aspects && flm_setting_applies (row, spec)
          && g_str_has_prefix (key, prefix))
        json_object_set_new (object, dot ? dot + 1 : key,
                             flm_setting_to_json (&row->setting, spec));
    }
  return object;
}

static void
set_nested (json_t *object, const char *key, json_t *value)
{
  const size_t length = strcspn (key, ".");
  if (!json_object_getn (object, key, length))
    json_object_setn_new (object, key, length, key[length] ? json_object () : value);
  if (key[length])
    set_nested (json_object_getn (object, key, length), key + length + 1, value);
}

/** A default outside its own range stands for one that follows from other settings.  */

json_t *
flm_settings_defaults (void)
{
  FlmRunSpec spec = { 0 };
  flm_spec_reset (&spec, FLM_ASPECT_ALL | FLM_ASPECT_RULE);
  json_t *defaults = json_object ();
  for (const FlmSettingRow *row = flm_settings (); row->setting.key; row++)
    if (!(row->setting.aspects & FLM_ASPECT_SWITCH) && row->setting.kind != FLM_SETTING_NAMES
        && (row->setting.fallback >= row->setting.least || row->setting.zero))
      set_nested (defaults, row->setting.key, flm_setting_to_json (&row->setting, &spec));
  return defaults;
}
