/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Declared tuning

    A @dfn{grid} gives each of some settings, its @dfn{axes}, a list of values.  The study's grid
    serves every condition that has none of its own, less the axes that the condition has no use for
    or fixes itself.  Each point of the grid becomes a candidate.

    Conditions that differ by their null alone share one choice.  A measured graph that chose for
    itself, or chose for its nulls, would be no draw like them, and its rank would mean nothing.  */

#include "declaration/parts.h"

typedef struct
{
  const FlmSetting *setting;
  const FlmNode *node, *values;
  size_t count;
} Axis;

typedef FLM_LIST (Axis) Grid;

static bool
is_tunable (const FlmSetting *setting)
{
  return g_str_has_prefix (setting->key, "model.") || g_str_has_prefix (setting->key, "training.");
}

/* Users may leave out any leading parts of a key, as in "hidden" for "model.gru.hidden".  */
static const FlmSetting *
find_setting (FlmYaml *yaml, const FlmNode *node, const char *key)
{
  g_autofree char *folded = g_strdelimit (g_ascii_strdown (key, -1), "- ", '_');
  g_autofree char *ending = g_strconcat (".", folded, NULL);
  FlmStringList known = { 0 };
  for (const FlmSettingRow *row = flm_settings (); row->setting.key; row++)
    if (is_tunable (&row->setting))
      {
        if (g_str_equal (row->setting.key, folded) || g_str_has_suffix (row->setting.key, ending))
          return &row->setting;
        *FLM_APPEND (yaml->arena, known) = strrchr (row->setting.key, '.') + 1;
      }
  *FLM_APPEND (yaml->arena, known) = NULL;
  flm_yaml_refuse_unknown (yaml, node, "setting", key, known.items);
  return NULL;
}

/* As it stands in a candidate's name.  A list of filters goes by its place on the axis.  */
static char *
name_value (const Axis *axis, const FlmRunSpec *spec, size_t place)
{
  return axis->setting->kind == FLM_SETTING_NAMES ? g_strdup_printf ("%zu", place + 1)
                                                  : flm_setting_to_text (axis->setting, spec);
}

static void
check_values (FlmYaml *yaml, const Axis *axis)
{
  g_autoptr (GHashTable) seen = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  if (axis->count < 2)
    flm_yaml_refuse (yaml, axis->node, "expected a list of at least two values to choose from");
  for (const FlmNode *value = axis->values; value && !yaml->error; value = value->next)
    {
      FlmRunSpec spec = { 0 };
      flm_declare_setting (yaml, value, axis->setting, &spec);
      if (!g_hash_table_add (seen, flm_setting_to_text (axis->setting, &spec)))
        flm_yaml_refuse (yaml, value, "a value is repeated");
    }
}

static void
read_grid (FlmYaml *yaml, const FlmNode *node, const char *prefix, Grid *grid)
{
  const FlmNode *map = flm_yaml_map (yaml, node, NULL);
  for (const FlmNode *entry = map ? map->first : NULL; entry && !yaml->error; entry = entry->next)
    {
      const char *key = flm_arena_format (yaml->arena, "%s%s", prefix, entry->key);
      if (entry->kind == FLM_NODE_MAP)
        {
          read_grid (yaml, entry, flm_arena_format (yaml->arena, "%s.", key), grid);
          continue;
        }
      Axis axis = { .setting = find_setting (yaml, entry, key), .node = entry };
      axis.values = flm_yaml_list (yaml, entry, &axis.count);
      FLM_EACH (other, *grid)
        if (other->setting == axis.setting)
          flm_yaml_refuse (yaml, entry, "%s is tuned twice", axis.setting->key);
      if (grid->count == FLM_MOST_AXES)
        flm_yaml_refuse (yaml, entry, "more than %d settings are tuned", FLM_MOST_AXES);
      if (!yaml->error)
        check_values (yaml, &axis);
      if (!yaml->error && g_str_equal (axis.setting->key, "training.validation_tokens"))
        flm_yaml_refuse (yaml, entry, "candidates are compared on one validation text");
      *FLM_APPEND (yaml->arena, *grid) = axis;
    }
}

static Grid
grid_of (FlmYaml *yaml, const FlmNode *entry, const FlmRunSpec *spec, Grid shared)
{
  const FlmNode *own = flm_yaml_get (entry, "tune");
  Grid offered = own ? (Grid){ 0 } : shared, grid = { 0 };
  read_grid (yaml, own, "", &offered);
  for (size_t i = 0; i < offered.count && !yaml->error; i++)
    {
      const Axis *axis = &offered.items[i];
      const bool applies = flm_setting_applies ((const FlmSettingRow *)axis->setting, spec);
      if (applies && !flm_declare_setting_node (entry, axis->setting->key))
        *FLM_APPEND (yaml->arena, grid) = *axis;
      else if (own)
        flm_yaml_refuse (yaml, axis->node, "%s",
                         applies ? "the condition both fixes and tunes this"
                                 : "the condition's architecture has no such setting");
    }
  return grid;
}

/* The last axis runs fastest.  SUFFIX comes to name the point, as in "@0.003,1.1".  */
static FlmRunSpec
read_point (FlmDeclarationReader *reader, const FlmNode *entry, Grid grid, size_t points,
            size_t number, GString *suffix)
{
  FlmRunSpec spec = reader->shared;
  FLM_EACH (axis, grid)
    {
      points /= axis->count;
      const size_t place = number / points % axis->count;
      const FlmNode *value = axis->values;
      for (size_t i = 0; i < place; i++)
        value = value->next;
      flm_declare_setting (&reader->yaml, value, axis->setting, &spec);
      g_autofree char *name = name_value (axis, &spec, place);
      g_string_append_printf (suffix, "%c%s", axis == grid.items ? '@' : ',', name);
    }
  return flm_declare_spec (&reader->yaml, entry, spec);
}

/* Appends the candidates of GROUP, each point with all the group's members, and counts the points.  */
static uint32_t
add_candidates (FlmDeclarationReader *reader, const FlmNode *entry, const FlmConditionGroup *group,
                Grid grid, GArray *candidates)
{
  size_t points = 1;
  FLM_EACH (axis, grid)
    points = MIN (points * axis->count, (size_t)FLM_MOST_CONDITIONS + 1);
  if (candidates->len + points * group->count > FLM_MOST_CONDITIONS)
    flm_yaml_refuse (&reader->yaml, entry, "tuning makes more than %d candidates",
                     FLM_MOST_CONDITIONS);
  for (size_t i = 0; i < group->count; i++)
    {
      group->members[i].declared = group->members[i].name;
      group->members[i].first_candidate = candidates->len + (uint32_t)i;
      group->members[i].candidate_stride = (uint32_t)group->count;
    }
  for (size_t number = 0; number < points && !reader->yaml.error; number++)
    {
      g_autoptr (GString) suffix = g_string_new (NULL);
      const FlmRunSpec point = read_point (reader, entry, grid, points, number, suffix);
      for (size_t i = 0; i < group->count; i++)
        {
          FlmCondition candidate = group->members[i];
          candidate.name
              = flm_arena_format (reader->yaml.arena, "%s%s", candidate.name, suffix->str);
          candidate.spec.model = point.model;
          candidate.spec.training = point.training;
          g_array_append_val (candidates, candidate);
        }
    }
  return (uint32_t)points;
}

static bool
have_same_candidates (const GArray *candidates, const FlmCondition *first,
                      const FlmCondition *second, uint32_t points)
{
  const FlmCondition *all = &g_array_index (candidates, FlmCondition, 0);
  bool same = first->spec.graph == second->spec.graph;
  for (uint32_t k = 0; same && k < points; k++)
    same = !flm_spec_difference (&all[first->first_candidate + k * first->candidate_stride].spec,
                                 &all[second->first_candidate + k * second->candidate_stride].spec,
                                 FLM_ASPECT_ALL);
  return same;
}

/** Matched sizes are not known yet, so conditions are alike only if they also match the same one.
    @var{matches} has that name, if any, for each tuning.  */

static void
share_choice (FlmDeclaration *declaration, const FlmConditionGroup *group, Grid grid,
              uint32_t points, const GArray *candidates, const char *match, GHashTable *matches)
{
  FlmTuning *tuning = NULL;
  FLM_EACH (other, declaration->tunings)
    if (!tuning && (*other)->candidate_count == points
        && g_strcmp0 (g_hash_table_lookup (matches, *other), match) == 0
        && have_same_candidates (candidates,
                                 &declaration->conditions[(*other)->conditions.items[0]],
                                 group->members, points))
      tuning = *other;
  if (!tuning)
    {
      tuning = flm_arena_allocate (&declaration->arena, 1, sizeof *tuning);
      *FLM_APPEND (&declaration->arena, declaration->tunings) = tuning;
      tuning->candidate_count = points;
      g_hash_table_insert (matches, tuning, (void *)match);
      FLM_EACH (axis, grid)
        *FLM_APPEND (&declaration->arena, tuning->axes) = axis->setting;
    }
  for (size_t i = 0; i < group->count; i++)
    {
      group->members[i].tuning = tuning;
      *FLM_APPEND (&declaration->arena, tuning->conditions) = group->members[i].index;
    }
}

static void
link_candidates (FlmDeclaration *declaration, GArray *candidates)
{
  declaration->candidate_count = candidates->len;
  declaration->candidates
      = declaration->tunings.count > 0
            ? flm_arena_take (&declaration->arena, g_array_steal (candidates, NULL))
            : declaration->conditions;
  for (size_t i = 0; i < declaration->candidate_count; i++)
    {
      FlmCondition *candidate = &declaration->candidates[i];
      FlmCondition *condition = &declaration->conditions[candidate->index];
      candidate->candidate = candidate;
      candidate->tuning = condition->tuning;
      if (i == condition->first_candidate)
        condition->candidate = candidate;
    }
}

void
flm_declare_tuning (FlmDeclarationReader *reader)
{
  FlmYaml *yaml = &reader->yaml;
  Grid shared = { 0 };
  read_grid (yaml, flm_yaml_get (reader->root, "tune"), "", &shared);
  g_autoptr (GArray) candidates = g_array_new (FALSE, FALSE, sizeof (FlmCondition));
  g_autoptr (GHashTable) matches = g_hash_table_new (NULL, NULL);
  g_autoptr (GHashTable) used = g_hash_table_new (NULL, NULL);
  FLM_EACH_ENTRY (entry, reader)
    {
      const FlmConditionGroup *group = g_hash_table_lookup (reader->groups, entry->key);
      const Grid grid = grid_of (yaml, entry, &group->members->spec, shared);
      FLM_EACH (axis, grid)
        g_hash_table_add (used, (void *)axis->node);
      const uint32_t points = add_candidates (reader, entry, group, grid, candidates);
      if (grid.count > 0 && !yaml->error)
        share_choice (reader->declaration, group, grid, points, candidates,
                      flm_yaml_line (yaml, flm_yaml_get (entry, "match"), NULL), matches);
    }
  FLM_EACH (axis, shared)
    if (!g_hash_table_contains (used, axis->node))
      flm_yaml_refuse (yaml, axis->node, "no condition leaves this setting to be tuned");
  if (!yaml->error)
    link_candidates (reader->declaration, candidates);
}
