/* SPDX-License-Identifier: GPL-3.0-or-later */

/** From format 1 to format 2

    Only the identity differs by more than members that format 1 simply lacks.  Release 1.0 took
    three things for granted, which format 2 writes down:

    @enumerate a
    @item A setting that the declaration leaves out has the published study's value.
    @item All networks share their training settings, and so each seed's sampler.
    @item All conditions of an architecture share their sizes, and so one preflight.  It tried the
    whole model, and recorded no score.
    @end enumerate  */

#include "store/migration.h"

static const char defaults_of_format_1[]
    = "{'architecture': 'flm', 'arithmetic': 'exact',"
      " 'rules': {'trains_short_documents': false, 'caps_validation': false,"
      "           'groups_copies': false, 'fails_untrained': false},"
      " 'model': {'embedding': 96, 'gru': {'hidden': 200}, 'ngram': {'context': 4},"
      "           'radius': 'unscaled', 'time_constants': 'ordered', 'steps': 1,"
      "           'transformer': {'width': 108, 'heads': 6, 'layers': 2, 'window': 96}},"
      " 'training': {'updates': 6000, 'batch': 16, 'sequence': 96, 'burn_in': 16,"
      "              'learning_rate': 2e-3, 'final_learning_rate': 2e-4, 'warmup_updates': 100,"
      "              'weight_decay': 0.01, 'clip_norm': 1.0, 'checkpoint_every': 500,"
      "              'validation_tokens': 32768}}";

static void
migrate_identity (json_t *identity)
{
  g_autofree char *defaults = g_strdelimit (g_strdup (defaults_of_format_1), "'", '"');
  json_object_set_new (identity, "defaults", json_loads (defaults, 0, NULL));

  json_object_set_new (identity, "trials", json_array ());

  size_t index;
  json_t *entry;
  g_autoptr (json_t) networks = json_array ();
  json_array_foreach (json_object_get (identity, "inventories"), index, entry)
    json_array_append (networks, json_object_get (entry, "condition"));
  json_array_foreach (json_object_get (identity, "sampler"), index, entry)
    json_object_set (entry, "conditions", networks);

  json_array_foreach (json_object_get (identity, "preflight"), index, entry)
    {
      const char *architecture = flm_member_text (entry, "architecture");
      const json_t *start = flm_json_find (identity, "starts", "architecture", architecture);
      json_object_set (entry, "conditions", json_object_get (start, "conditions"));
    }
}

bool
flm_format_check (json_int_t format, json_int_t newest, const char *name, GError **error)
{
  if (format > newest)
    return flm_fail (error, FLM_ERROR_INPUT,
                     "%s: format %jd comes from a later release; this one reads format %jd", name,
                     (intmax_t)format, (intmax_t)newest);
  return format > 0 || flm_fail (error, FLM_ERROR_INPUT, "%s: it states no format", name);
}

bool
flm_record_migrate (json_t *record, const FlmSchema *schema, const char *name, GError **error)
{
  const json_int_t format = json_integer_value (json_object_get (record, "format"));
  if (format == 1 && g_str_equal (schema->name, "FlmIdentity"))
    migrate_identity (record);
  return flm_format_check (format, FLM_RECORD_FORMAT, name, error);
}
