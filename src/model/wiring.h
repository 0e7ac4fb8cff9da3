/* SPDX-License-Identifier: GPL-3.0-or-later */

/** The learned weights of a graph

    The weights are kept twice, by target for the forward pass and by source for the backward one,
    so that neither writes to scattered places.  Work on edges goes in the order of their targets,
    whatever the order of the file.  The formulas are in @file{kernel/connectome.h}.  */

#pragma once

#include "model/core.h"

/* Sets the edges and the slices of RECURRENCE.  */
void flm_wiring_build (FlmPass *pass, FlmRecurrence *recurrence);
