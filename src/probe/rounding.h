/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Telling a fault from rounding

    A bound on rounding holds only while rounding does not grow, and a recurrent network can
    magnify it without limit, in its state or in its training.  So before a bounded comparison
    fails, one side is computed again from parameters that have moved by their last bit.  If that
    alone gives a difference of about the same size, the comparison shows nothing either way.  */

#pragma once

#include "base/tensors.h"

/* A copy in which every real has moved up or down by about the last bit of a float32.  */
FlmTensors *flm_rounding_disturb (const FlmTensors *tensors, uint64_t seed);

/* Whether a difference of FOUND could be rounding, if disturbing gave NOISE.  */
bool flm_rounding_explains (double found, double noise);
