/* SPDX-License-Identifier: GPL-3.0-or-later */

/** What the conditions share, and what tells them apart

    Any setting may differ between conditions, or between the candidates of one.  So the methods
    state only @code{_common} settings, and every other is a trait of each condition to which it
    applies.  A switch is a trait where it is off.  All of this goes by the table of settings, so
    that a new one is reported without a line here.  */

#include "report/facts/parts.h"

#include <stdlib.h>

static int
compare_names (const void *first, const void *second)
{
  return strcmp (*(const char *const *)first, *(const char *const *)second);
}

/* A list of names is a set, and is put in order.  */
static json_t *
value_of (const FlmSetting *setting, const FlmRunSpec *spec)
{
  g_autoptr (json_t) value = flm_setting_to_json (setting, spec);
  const size_t count = json_array_size (value);
  if (count < 2)
    return g_steal_pointer (&value);
  g_autofree const char **names = g_new (const char *, count);
  for (size_t i = 0; i < count; i++)
    names[i] = json_string_value (json_array_get (value, i));
  qsort ((void *)names, count, sizeof *names, compare_names);
  return flm_facts_strings (names, count);
}

/* As in "training_batch", since a dot would be a step of a path.  */
static char *
common_key (const FlmSetting *setting)
{
  return g_strdelimit (g_strdup (setting->key), ".", '_');
}

static bool
is_among (FlmSettingList settings, const FlmSetting *setting)
{
  FLM_EACH (each, settings)
    if (g_str_equal ((*each)->key, setting->key))
      return true;
  return false;
}

static bool
is_sized (const FlmCondition *condition, const FlmSetting *setting)
{
  return condition->match && is_among (condition->sized, setting);
}

void
flm_facts_add_settings (const FlmFacts *facts)
{
  const FlmDeclaration *declaration = facts->declaration;
  json_t *common = json_object ();
  json_object_set_new (facts->root, "_common", common);
  for (const FlmSettingRow *row = flm_settings (); row->setting.key; row++)
    {
      g_autoptr (json_t) first = NULL;
      bool shared = true;
      for (size_t i = 0; shared && i < declaration->candidate_count; i++)
        if (flm_setting_applies (row, &declaration->candidates[i].spec))
          {
            g_autoptr (json_t) value = value_of (&row->setting, &declaration->candidates[i].spec);
            first = first ?: json_incref (value);
            shared = json_equal (first, value)
                     && (facts->audit->identity
                         || !is_sized (&declaration->candidates[i], &row->setting));
          }
      g_autofree char *key = common_key (&row->setting);
      if (first && shared)
        json_object_set (common, key, first);
    }
  json_object_set_new (facts->root, "_several_steps",
                       json_boolean (flm_facts_number (common, "model_steps") > 1));
}

/** A value that tuning or matching chooses is no part of the design, and is not known until the
    selection or the identity is there.  */

static void
add_trait (const FlmFacts *facts, const FlmCondition *condition, const FlmSetting *setting,
           json_t *traits)
{
  g_autofree char *key = common_key (setting);
  FlmRunSpec plain = condition->spec;
  flm_spec_reset (&plain, FLM_ASPECT_ALL);
  g_autoptr (json_t) value = value_of (setting, &condition->spec);
  g_autoptr (json_t) usual = value_of (setting, &plain);
  const bool tuned = condition->tuning && is_among (condition->tuning->axes, setting);
  const bool sized = is_sized (condition, setting);
  if (!tuned && !sized
      && (setting->aspects & FLM_ASPECT_SWITCH
              ? json_equal (value, usual)
              : json_object_get (json_object_get (facts->root, "_common"), key) != NULL))
    return;
  const bool known = (!tuned || facts->audit->selection) && (!sized || facts->audit->identity);
  json_array_append_new (traits, json_pack ("{ss sO? sb sb sb sb}", "key", setting->key, "value",
                                            known ? value : NULL, "tuned", tuned, "sized", sized,
                                            "usual", json_equal (value, usual), "switch",
                                            (setting->aspects & FLM_ASPECT_SWITCH) != 0));
}

json_t *
flm_facts_traits (const FlmFacts *facts, const FlmCondition *condition)
{
  const FlmRunSpec *spec = &condition->spec;
  json_t *traits = json_array ();
  if (flm_traits (spec).reads_graph && facts->declaration->graphs.count > 1)
    json_array_append_new (traits, json_pack ("{ss ss?}", "key", "graph", "value",
                                              facts->declaration->graphs.items[spec->graph].name));
  if (spec->null)
    json_array_append_new (
        traits, json_pack ("{ss sb ss so}", "key", "null", "switch", true, "value",
                           flm_null_kind_name (spec->null->kind), "keep",
                           flm_facts_strings (spec->null->keep.items, spec->null->keep.count)));
  for (const FlmSettingRow *row = flm_settings (); row->setting.key; row++)
    if (flm_setting_applies (row, spec) && !(row->setting.aspects & FLM_ASPECT_RULE))
      add_trait (facts, condition, &row->setting, traits);
  return traits;
}

/** One condition with a longer training makes that a trait of all.  So a value that more than half
    of the groups with its setting share is marked as @dfn{prevailing}, and is said once.  */

void
flm_facts_find_prevailing (const FlmFacts *facts)
{
  json_t *groups = json_object_get (facts->root, "_groups");
  for (const FlmSettingRow *row = flm_settings (); row->setting.key; row++)
    {
      g_autoptr (json_t) traits = json_array ();
      FLM_EACH_ROW (group, groups)
        json_array_append (traits, flm_json_find (group, "_traits", "key", row->setting.key));

      /* Boyer and Moore's vote leaves the only possible majority.  */
      json_t *leader = NULL;
      size_t lead = 0, votes = 0;
      FLM_EACH_ROW (trait, traits)
        {
          leader = lead == 0 ? trait : leader;
          lead = json_equal (trait, leader) ? lead + 1 : lead - 1;
        }
      FLM_EACH_ROW (trait, traits)
        votes += (size_t)json_equal (trait, leader);
      if (votes < 2 || 2 * votes <= json_array_size (traits)
          || row->setting.aspects & FLM_ASPECT_SWITCH)
        continue;
      json_t *prevailing = flm_facts_add (facts, "_prevailing", json_copy (leader));
      FLM_EACH_ROW (trait, traits)
        json_object_set_new (trait, "prevailing", json_boolean (json_equal (trait, prevailing)));
    }
}

/** Only a switch can be a trait of one side alone.  Any other such setting does not apply to the
    other side, and is covered by their architectures.  */

static bool
differs (json_t *trait, json_t *rival)
{
  if (!rival)
    return json_is_true (json_object_get (trait, "switch"));
  return !json_equal (json_object_get (trait, "value"), json_object_get (rival, "value"))
         || (json_object_get (trait, "keep") && !json_equal (trait, rival));
}

/* The traits in which OWN differs from OTHER; their keys are added to KEYS.  */
static json_t *
distinctive (json_t *own, json_t *other, json_t *keys)
{
  json_t *traits = json_array ();
  FLM_EACH_ROW (trait, json_object_get (own, "_traits"))
    {
      if (!differs (trait,
                    flm_json_find (other, "_traits", "key", flm_facts_string (trait, "key"))))
        continue;
      json_array_append (traits, trait);
      if (!flm_facts_contains (keys, json_object_get (trait, "key")))
        json_array_append (keys, json_object_get (trait, "key"));
    }
  return traits;
}

json_t *
flm_facts_tell_apart (const FlmFacts *facts, json_t *row, const FlmCondition *first,
                      const FlmCondition *second)
{
  json_t *one = first ? json_object_get (facts->conditions, first->declared) : NULL;
  json_t *other = second ? json_object_get (facts->conditions, second->declared) : NULL;
  json_t *keys = json_array ();
  json_object_set_new (row, "differ_in", keys);
  json_object_set_new (row, "_first_traits", distinctive (one, other, keys));
  json_object_set_new (row, "_second_traits", distinctive (other, one, keys));
  g_autoptr (json_t) null = json_string ("null");
  if (first && second && !flm_null_equal (first->spec.null, second->spec.null)
      && !flm_facts_contains (keys, null))
    json_array_append (keys, null);
  return row;
}
