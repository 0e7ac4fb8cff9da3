/* SPDX-License-Identifier: GPL-3.0-or-later */

/** The largest eigenvalue of a real matrix

    Both functions give its modulus, or @code{NAN} if they do not converge.  */

#pragma once

#include <gsl/gsl_matrix_double.h>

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

double flm_arnoldi_radius (const FlmOperator *matrix);

/* Overwrites MATRIX.  */
double flm_dense_radius (gsl_matrix *matrix);
