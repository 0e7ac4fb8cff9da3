/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Checking the probes beforehand

    Probes run last of all, when a study can no longer be changed.  So a column that some graph
    lacks is refused here.  Nulls have their graph's neurons, and need no check of their own.  */

#include "prepare/preparation.h"

#include "probe/plan.h"

bool
flm_prepare_probes (FlmPreparation *preparation, GError **error)
{
  const FlmDeclaration *declaration = preparation->study->declaration;
  const FlmProbes *probes = &declaration->probes;
  for (size_t i = 0; i < declaration->condition_count; i++)
    {
      const FlmCondition *condition = &declaration->conditions[i];
      g_auto (FlmArena) arena = { 0 };
      FlmNeuronClasses classes;
      if (!probes->applies[i])
        continue;
      if (!flm_probe_classes (probes, flm_prepared_graph (preparation, &condition->spec), &arena,
                              &classes, error))
        {
          g_prefix_error (error, "probes.lesions: ");
          return flm_condition_blame (declaration, condition, error);
        }
      preparation->probe_passes
          = MAX (preparation->probe_passes, flm_probe_passes (probes, classes.count));
    }
  return true;
}
