/* SPDX-License-Identifier: GPL-3.0-or-later */

/** What runs read of the text

    Before training, the identity says how much of the training text the sampler reaches, and which
    passages will select the checkpoints.  Preparation records these, the audit derives them again,
    and adoption compares them, since the rules that choose passages may differ between studies.  */

#pragma once

#include "store/identity.h"

/* Sets the members `sampled', `validation' and `other_validation' of IDENTITY.  */
void flm_identity_count_text (FlmIdentity *identity, const FlmDeclaration *declaration,
                              const FlmTokens *train, const FlmTokens *validation, FlmArena *arena);

/* The FlmDenominators of a run's validation.  */
json_t *flm_validation_denominators (const FlmRunSpec *spec, const FlmTokens *validation);
