/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Telling a fault from rounding

    A bound on rounding holds only while rounding does not grow, and a recurrent
    network can be chaotic, in its state or in its training.  So before a bounded
    comparison fails, it is made once more, between the audit's own result and that
    from parameters moved by their last bit.  If this alone gives a difference of
    about the same size, the comparison shows nothing, and counts as not run.  */

#pragma once

#include "base/tensors.h"

/* A copy in which every float32 value has moved up or down by about its last bit.  */
FlmTensors *flm_rounding_disturb (const FlmTensors *tensors);

/* Whether a difference of FOUND could be rounding, if disturbing gave NOISE.  */
bool flm_rounding_explains (double found, double noise);
