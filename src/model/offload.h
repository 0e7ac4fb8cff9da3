/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Choosing where runs go

    Before a pool starts, each job is @dfn{offered} here.  Those of FLM in exact arithmetic can be
    @dfn{offloaded} to a device; the baselines stay on the CPU, and run there meanwhile.  Since the
    bits are the same, the choice is no part of a study, and is made anew by each command.

    @enumerate
    @item No device gets a run before it has repeated the known digest.
    @item Under @code{auto}, a device that is unfit or slower than the CPU is passed over with the
    reason.  A device that the user named is used, or the command fails.
    @end enumerate  */

#pragma once

#include "base/pool.h"
#include "model/learner.h"

/* Declare it as "g_auto (FlmOffload) offload = { 0 }", to last as long as its queues are used.  */
typedef struct
{
  size_t runs;
  double flops;
  FlmDeviceCost most;
  FlmRunSpec spec; /* of the run with the most memory */
  FlmGraph *graph;
  GPtrArray *devices, *queues;
  bool estimates; /* so that even a device that the user named is timed */
  double rate;    /* updates a second of the devices that were timed and taken */
} FlmOffload;

/* CHOICE is "auto", "cpu", "opencl" or "opencl:N".  NULL stands for the CPU, here and in a pool.  */
bool flm_device_choice_check (const char *choice, GError **error);

/* Whether CHOICE may mean anything but the CPU, so that offers are worth making.  */
bool flm_device_choice_is_open (const char *choice);

/* Marks JOB if a device could take it.  Its work is in floating-point operations.  */
void flm_offload_offer (FlmOffload *offload, FlmJob *job, const FlmRunSpec *spec,
                        const FlmGraph *graph);

/* Opens what the device of POOL asks for, says so, and gives POOL the queues, if any.  */
bool flm_offload_start (FlmOffload *offload, FlmPoolOptions *pool, GError **error);

/* Both, for one LEARNER on GRAPH that is to score TOKENS outside a pool.  It is then attached.  */
bool flm_offload_learner (FlmOffload *offload, FlmLearner *learner, const FlmGraph *graph,
                          double tokens, FlmPoolOptions pool, GError **error);

/* The seconds that the offered runs would take on the devices that POOL would open; 0 if none.  */
double flm_offload_seconds (FlmOffload *offload, FlmPoolOptions pool);

void flm_offload_clear (FlmOffload *offload);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (FlmOffload, flm_offload_clear)
