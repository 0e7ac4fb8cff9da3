/* SPDX-License-Identifier: GPL-3.0-or-later */

/** The largest eigenvalue of a real matrix

    The matrix is known only by its products with vectors, so it can be sparse, or a power of another.
    Only the eigenvalue's modulus is wanted.  A small matrix goes to GSL's dense solver instead.  */

#pragma once

#include <gsl/gsl_matrix_double.h>
#include <stdbool.h>

enum
{
  FLM_ARNOLDI_BASIS = 48 /* vectors held at once */
};

typedef struct
{
  size_t size; /* more than FLM_ARNOLDI_BASIS */
  void (*apply) (void *context, const double *vector, double *product);
  void *context;
} FlmOperator;

/* True if within ROUNDS restarts the relative residual fell below TOLERANCE.  Otherwise RADIUS is
   a rough estimate, or 0.  */
bool flm_arnoldi_radius (const FlmOperator *matrix, int rounds, double tolerance, double *radius);

/* Overwrites MATRIX.  NAN if it does not converge.  */
double flm_dense_radius (gsl_matrix *matrix);
