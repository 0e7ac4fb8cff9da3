/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Counting for each class of conditions

    The declaration's lead has members of its own in the identity.  Networks that differ from it in
    @code{sequence} or @code{validation_tokens} follow in a list.  All are counted in tokens, even
    where the lead is an n-gram.  */

#include "store/denominators.h"

#include "model/learner.h"

static FlmDenominators
count_passages (const FlmPassages *passages, FlmArena *arena)
{
  FlmDenominators record = { .tokens = passages->total.tokens, .bytes = passages->total.bytes };
  for (size_t i = 0; i < passages->count; i++)
    *FLM_APPEND (arena, record.documents)
        = (FlmPrefix){ flm_arena_format (arena, "%s", passages->names[i]), passages->tokens[i],
                       passages->bytes[i] };
  return record;
}

static FlmValidationClass
count_class (const FlmTraining *training, const FlmTokens *train, const FlmTokens *validation,
             FlmArena *arena)
{
  g_autoptr (FlmPassages) prefixes = flm_validation_prefixes (training, validation);
  return (FlmValidationClass){ .sampled
                               = flm_sampler_reach (train, flm_training_windows (training)),
                               .validation = count_passages (prefixes, arena) };
}

void
flm_identity_count_text (FlmIdentity *identity, const FlmDeclaration *declaration,
                         const FlmTokens *train, const FlmTokens *validation, FlmArena *arena)
{
  const FlmValidationClass lead
      = count_class (&flm_declaration_lead (declaration)->training, train, validation, arena);
  identity->sampled = lead.sampled;
  identity->validation = lead.validation;
  const FlmPartition classes
      = flm_declaration_partition (declaration, FLM_ASPECT_VALIDATION, arena);
  for (size_t i = 1; i < classes.count; i++)
    {
      FlmValidationClass *other = FLM_APPEND (arena, identity->other_validation);
      *other = count_class (&classes.items[i].first->spec.training, train, validation, arena);
      other->conditions = classes.items[i].names;
    }
}

json_t *
flm_validation_denominators (const FlmRunSpec *spec, const FlmTokens *validation)
{
  g_auto (FlmArena) arena = { 0 };
  g_autoptr (FlmPassages) passages = flm_validation_passages (spec, validation);
  const FlmDenominators record = count_passages (passages, &arena);
  return flm_record_to_json (FLM_SCHEMA (FlmDenominators), &record);
}
