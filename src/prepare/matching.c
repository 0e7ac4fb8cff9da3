/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Matching sizes

    A model's connected parameters rise with each of its sizes, so the nearest count is found by
    doubling and then halving.  The first size is searched with the later ones held in proportion to
    it.  A later one is searched only if that has not come near enough.  */

#include "prepare/preparation.h"

#include <math.h>

typedef struct
{
  FlmPreparation *preparation;
  FlmRunSpec spec;
  FlmSettingList sizes; /* the first is searched */
  uint64_t target;
} Search;

static bool
count_connected (FlmPreparation *preparation, FlmRunSpec spec, uint64_t *count, GError **error)
{
  spec.null = NULL;
  flm_identity_complete_spec (preparation->identity, &spec);
  g_autoptr (FlmLearner) learner = flm_learner_new (&spec, flm_prepared_graph (preparation, &spec),
                                                    preparation->study->text, error);
  g_auto (FlmArena) arena = { 0 };
  if (learner)
    *count = flm_inventory_take (learner->model, &arena).total.connected;
  return learner != NULL;
}

static FlmRunSpec
resize (const Search *search, double size)
{
  FlmRunSpec spec = search->spec;
  const double factor = size / flm_setting_number (search->sizes.items[0], &spec);
  FLM_EACH (setting, search->sizes)
    flm_setting_set (*setting, &spec,
                     CLAMP (round (factor * flm_setting_number (*setting, &spec)),
                            (*setting)->least, (*setting)->most));
  return spec;
}

/* Gives the search the nearest specification, and COUNT its parameters.  */
static void
search_size (Search *search, uint64_t *count)
{
  const FlmSetting *setting = search->sizes.items[0];
  const uint32_t step = flm_setting_step (setting, &search->spec);
  const uint32_t most = (uint32_t)setting->most / step;
  uint32_t size = (uint32_t)flm_setting_number (setting, &search->spec) / step;
  uint32_t below = 0, above = most + 1, best = size; /* all in steps */
  double nearest = INFINITY;
  for (uint64_t before = 0; above - below > 1;
       size = above > most ? MIN (2 * below, most) : (below + above) / 2)
    {
      uint64_t found = 0; /* stays so for a model too small to be built */
      count_connected (search->preparation, resize (search, size * step), &found, NULL);
      if (found > 0 && found == before)
        break; /* all that this size adds is frozen */
      before = found;
      *(found < search->target ? &below : &above) = size;
      const double distance = fabs ((double)found - (double)search->target);
      if (distance < nearest)
        {
          nearest = distance;
          best = size;
          *count = found;
        }
    }
  search->spec = resize (search, best * step);
}

static bool
match (FlmPreparation *preparation, FlmCondition *candidate, GError **error)
{
  Search search = { preparation, candidate->spec, candidate->sized, 0 };
  uint64_t count = 0;
  if (!count_connected (preparation, candidate->match->spec, &search.target, error)
      || !count_connected (preparation, candidate->spec, &count, error))
    return false;
  for (; search.sizes.count > 0 && !flm_counts_match (count, search.target); search.sizes.count--)
    {
      search_size (&search, &count);
      search.sizes.items++;
    }
  candidate->spec = search.spec;
  return flm_counts_match (count, search.target)
         || flm_fail (error, FLM_ERROR_INPUT,
                      "no size comes within %d%% of the %ju connected parameters of '%s'; the "
                      "nearest has %ju, so give it another embedding",
                      FLM_MATCH_PERCENT, (uintmax_t)search.target, candidate->match->name,
                      (uintmax_t)count);
}

bool
flm_prepare_matches (FlmPreparation *preparation, GError **error)
{
  FlmDeclaration *declaration = preparation->study->declaration;
  g_autoptr (json_t) matched = json_object ();
  for (size_t i = 0; i < declaration->candidate_count; i++)
    {
      FlmCondition *candidate = &declaration->candidates[i];
      if (!candidate->match)
        continue;
      /* At each point of a grid, the members of a family stand together and differ by their null alone.  */
      if (i > 0 && candidate->family && candidate[-1].family == candidate->family
          && candidate[-1].index + 1 == candidate->index)
        FLM_EACH (setting, candidate->sized)
          flm_setting_set (*setting, &candidate->spec,
                           flm_setting_number (*setting, &candidate[-1].spec));
      else if (!match (preparation, candidate, error))
        return flm_condition_blame (declaration, candidate, error);
      json_t *sizes = json_object ();
      FLM_EACH (setting, candidate->sized)
        json_object_set_new (sizes, (*setting)->key,
                             flm_setting_to_json (*setting, &candidate->spec));
      json_object_set_new (matched, candidate->name, sizes);
    }
  if (json_object_size (matched) > 0)
    json_object_set (preparation->identity->defaults, "matched", matched);
  flm_declaration_propagate (declaration);
  return true;
}
