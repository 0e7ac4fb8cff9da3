/* SPDX-License-Identifier: GPL-3.0-or-later */

/** The oracle

    Every model is written a second time, as the @dfn{oracle}: plainly, in double precision, on GSL
    BLAS and the C library, from its definition.  Preflight, the audit and the
    tests hold the tuned code to it, which means something only because the two
    share no arithmetic.  Messages and the manual call it the reference model.  */

#pragma once

#include "base/tensors.h"
#include "graph/graph.h"
#include "spec/settings.h"

typedef struct FlmOracle FlmOracle;

/* Widens the float32 PARAMETERS, which may hold other tensors too.  Fails if
   one is missing or has another shape.  GRAPH and the sets of neurons in SPEC must
   outlive the oracle.  */
FlmOracle *flm_oracle_new (const FlmModelSpec *spec, const FlmGraph *graph,
                           const FlmTensors *parameters, GError **error);
void flm_oracle_free (FlmOracle *oracle);

/* In float64 and the optimizer's order.  Values may be changed between calls.  */
FlmTensors *flm_oracle_parameters (FlmOracle *oracle);

/* The loss of one batch.  Its gradients, unclipped and without the tensors
   that are frozen or disconnected, are then in flm_oracle_gradients.  */
double flm_oracle_differentiate (FlmOracle *oracle, const FlmTraining *training,
                                 const uint32_t *windows);
const FlmTensors *flm_oracle_gradients (const FlmOracle *oracle);

typedef struct
{
  double gradient_norm; /* before clipping */
  double learning_rate;
  double length; /* of the change in all parameters */
} FlmOracleStep;

/* The next step of AdamW, from whatever those gradients then hold.  */
FlmOracleStep flm_oracle_step (FlmOracle *oracle, const FlmTraining *training);

/* Sets NLL[i] to the sum, in nats, over the targets of DOCUMENTS[i] that are no boundary.  */
void flm_oracle_score (const FlmOracle *oracle, const FlmSequence *documents, size_t count,
                       uint32_t threads, double *nll);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FlmOracle, flm_oracle_free)
