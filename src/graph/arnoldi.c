/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Arnoldi's method with thick restarts

    The eigenvalues of a random graph lie thick on the rim of a disc, in complex pairs, where the power
    method does not settle.  Arnoldi's method keeps orthonormal vectors @math{v_0, @dots{}, v_m} and
    a small matrix @math{H} with

    @displaymath
    A v_j = \sum_i H_{ij} v_i \quad (j < m),
    @end displaymath

    whose outer eigenvalues approach those of @math{A}.  When the basis is full it shrinks to the
    span of the leading eigenvectors of @math{H}, which keeps that relation, and grows again.  */

#include "graph/arnoldi.h"

#include "random/pcg64.h"

#include <glib.h>
#include <gsl/gsl_blas.h>
#include <gsl/gsl_eigen.h>
#include <gsl/gsl_linalg.h>
#include <math.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC (gsl_matrix, gsl_matrix_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC (gsl_vector, gsl_vector_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC (gsl_matrix_complex, gsl_matrix_complex_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC (gsl_vector_complex, gsl_vector_complex_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC (gsl_eigen_nonsymm_workspace, gsl_eigen_nonsymm_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC (gsl_eigen_nonsymmv_workspace, gsl_eigen_nonsymmv_free)

enum
{
  BASIS = FLM_ARNOLDI_BASIS,
  KEPT = 16,  /* at a restart; one more if that would split a complex pair */
  SETTLED = 3 /* leading vectors that are examined, lest a larger eigenvalue be overlooked */
};

typedef struct
{
  const FlmOperator *matrix;
  gsl_matrix *basis;      /* v_0 to v_BASIS, as rows */
  gsl_matrix *projection; /* H, with BASIS + 1 rows */
} Krylov;

static double
modulus (gsl_complex z)
{
  return hypot (GSL_REAL (z), GSL_IMAG (z));
}

double
flm_dense_radius (gsl_matrix *matrix)
{
  g_autoptr (gsl_vector_complex) values = gsl_vector_complex_alloc (matrix->size1);
  g_autoptr (gsl_eigen_nonsymm_workspace) work = gsl_eigen_nonsymm_alloc (matrix->size1);
  gsl_eigen_nonsymm_params (0, 1, work);
  if (gsl_eigen_nonsymm (matrix, values, work) != GSL_SUCCESS)
    return NAN;
  double radius = 0;
  for (size_t i = 0; i < values->size; i++)
    radius = fmax (radius, modulus (gsl_vector_complex_get (values, i)));
  return radius;
}

/* Adds v_(j+1), by two passes of Gram and Schmidt.  False if A maps the basis into itself.  */
static bool
extend (Krylov *krylov, size_t j)
{
  gsl_matrix_view known = gsl_matrix_submatrix (krylov->basis, 0, 0, j + 1, krylov->basis->size2);
  gsl_vector_view next = gsl_matrix_row (krylov->basis, j + 1);
  gsl_vector_view column = gsl_matrix_subcolumn (krylov->projection, j, 0, j + 1);
  double overlaps[BASIS] = { 0 };
  gsl_vector_view overlap = gsl_vector_view_array (overlaps, j + 1);
  krylov->matrix->apply (krylov->matrix->context, gsl_matrix_ptr (krylov->basis, j, 0),
                         next.vector.data);
  for (int pass = 0; pass < 2; pass++)
    {
      gsl_blas_dgemv (CblasNoTrans, 1, &known.matrix, &next.vector, 0, &overlap.vector);
      gsl_blas_dgemv (CblasTrans, -1, &known.matrix, &overlap.vector, 1, &next.vector);
      gsl_vector_add (&column.vector, &overlap.vector);
    }
  const double length = gsl_blas_dnrm2 (&next.vector);
  if (length <= 1e-13 * gsl_blas_dnrm2 (&column.vector))
    return false;
  gsl_matrix_set (krylov->projection, j + 1, j, length);
  gsl_blas_dscal (1 / length, &next.vector);
  return true;
}

typedef struct
{
  size_t first, settled, kept; /* counts of leading vectors, each closed under conjugation */
  double radius, runner_up;    /* the largest modulus, and the largest after the first vectors */
} Leaders;

/* Makes the first columns of ROTATION an orthonormal basis for the leading eigenvectors of H.  */
static bool
find_leaders (const Krylov *krylov, gsl_matrix *rotation, Leaders *leaders)
{
  g_autoptr (gsl_matrix) work = gsl_matrix_alloc (BASIS, BASIS);
  g_autoptr (gsl_vector_complex) values = gsl_vector_complex_alloc (BASIS);
  g_autoptr (gsl_matrix_complex) vectors = gsl_matrix_complex_alloc (BASIS, BASIS);
  g_autoptr (gsl_eigen_nonsymmv_workspace) solver = gsl_eigen_nonsymmv_alloc (BASIS);
  memcpy (work->data, krylov->projection->data, sizeof (double[BASIS][BASIS]));
  if (gsl_eigen_nonsymmv (work, values, vectors, solver) != GSL_SUCCESS)
    return false;
  gsl_eigen_nonsymmv_sort (values, vectors, GSL_EIGEN_SORT_ABS_DESC);
  *leaders = (Leaders){ .radius = modulus (gsl_vector_complex_get (values, 0)) };
  gsl_matrix_set_zero (work);
  for (size_t i = 0; i < BASIS && leaders->kept < KEPT; i++)
    {
      const double imaginary = GSL_IMAG (gsl_vector_complex_get (values, i));
      gsl_vector_complex_view vector = gsl_matrix_complex_column (vectors, i);
      const gsl_vector_view parts[]
          = { gsl_vector_complex_real (&vector.vector), gsl_vector_complex_imag (&vector.vector) };
      for (int part = 0; imaginary >= 0 && part <= (imaginary > 0); part++)
        gsl_matrix_set_col (work, leaders->kept++, &parts[part].vector);
      if (leaders->first == 0)
        leaders->first = leaders->kept;
      else if (imaginary >= 0)
        leaders->runner_up
            = fmax (leaders->runner_up, modulus (gsl_vector_complex_get (values, i)));
      if (leaders->settled < SETTLED)
        leaders->settled = leaders->kept;
    }
  g_autoptr (gsl_vector) reflections = gsl_vector_alloc (BASIS);
  g_autoptr (gsl_matrix) triangle = gsl_matrix_alloc (BASIS, BASIS);
  gsl_linalg_QR_decomp (work, reflections);
  gsl_linalg_QR_unpack (work, reflections, rotation, triangle);
  return true;
}

/* Shrinks the basis to its combinations by the first KEPT columns of ROTATION, and v_BASIS.  */
static void
restart (Krylov *krylov, gsl_matrix *rotation, size_t kept)
{
  const size_t size = krylov->basis->size2;
  gsl_matrix_view mix = gsl_matrix_submatrix (rotation, 0, 0, BASIS, kept);
  gsl_matrix_view old_basis = gsl_matrix_submatrix (krylov->basis, 0, 0, BASIS, size);
  g_autoptr (gsl_matrix) basis = gsl_matrix_alloc (kept, size);
  gsl_blas_dgemm (CblasTrans, CblasNoTrans, 1, &mix.matrix, &old_basis.matrix, 0, basis);
  memcpy (krylov->basis->data, basis->data, kept * size * sizeof (double));
  gsl_matrix_swap_rows (krylov->basis, kept, BASIS);

  g_autoptr (gsl_matrix) image = gsl_matrix_alloc (BASIS + 1, kept);
  gsl_blas_dgemm (CblasNoTrans, CblasNoTrans, 1, krylov->projection, &mix.matrix, 0, image);
  gsl_matrix_view square = gsl_matrix_submatrix (image, 0, 0, BASIS, kept);
  gsl_matrix_view corner = gsl_matrix_submatrix (krylov->projection, 0, 0, kept, kept);
  gsl_matrix_set_zero (krylov->projection);
  gsl_blas_dgemm (CblasTrans, CblasNoTrans, 1, &mix.matrix, &square.matrix, 0, &corner.matrix);
  memcpy (gsl_matrix_ptr (krylov->projection, kept, 0), gsl_matrix_ptr (image, BASIS, 0),
          kept * sizeof (double));
}

/** Convergence is measured with @math{A} itself, not read off @math{H}, so rounding that spoilt the
    relation cannot pass for an answer.  The runners-up need only be accurate enough that they cannot
    overtake: behind an eigenvalue that stands out lies the rim, which would take ten times as long.  */

static bool
has_settled (const Krylov *krylov, Leaders leaders, double tolerance)
{
  const size_t size = krylov->basis->size2;
  g_autoptr (gsl_vector) residual = gsl_vector_alloc (size);
  gsl_matrix_view span = gsl_matrix_submatrix (krylov->basis, 0, 0, leaders.settled, size);
  for (size_t j = 0; j < leaders.settled; j++)
    {
      gsl_vector_view column = gsl_matrix_subcolumn (krylov->projection, j, 0, leaders.settled);
      krylov->matrix->apply (krylov->matrix->context, gsl_matrix_ptr (krylov->basis, j, 0),
                             residual->data);
      gsl_blas_dgemv (CblasTrans, -1, &span.matrix, &column.vector, 1, residual);
      const double slack = j < leaders.first ? 0 : leaders.radius - leaders.runner_up;
      if (!(gsl_blas_dnrm2 (residual) <= tolerance * leaders.radius + slack))
        return false;
    }
  return true;
}

bool
flm_arnoldi_radius (const FlmOperator *matrix, int rounds, double tolerance, double *radius)
{
  g_autoptr (gsl_matrix) basis = gsl_matrix_calloc (BASIS + 1, matrix->size);
  g_autoptr (gsl_matrix) projection = gsl_matrix_calloc (BASIS + 1, BASIS);
  g_autoptr (gsl_matrix) rotation = gsl_matrix_alloc (BASIS, BASIS);
  Krylov krylov = { matrix, basis, projection };
  FlmPcg64 generator = flm_pcg64_seed (0);
  gsl_vector_view first = gsl_matrix_row (basis, 0);
  for (size_t i = 0; i < matrix->size; i++)
    first.vector.data[i] = flm_pcg64_real (&generator) - 0.5;
  gsl_blas_dscal (1 / gsl_blas_dnrm2 (&first.vector), &first.vector);

  Leaders leaders = { 0 };
  *radius = 0;
  for (int round = 0; round < rounds; round++)
    {
      for (size_t j = leaders.kept; j < BASIS; j++)
        if (!extend (&krylov, j))
          {
            gsl_matrix_view exact = gsl_matrix_submatrix (projection, 0, 0, j + 1, j + 1);
            *radius = flm_dense_radius (&exact.matrix);
            return !isnan (*radius);
          }
      if (!find_leaders (&krylov, rotation, &leaders))
        break;
      restart (&krylov, rotation, leaders.kept);
      *radius = leaders.radius;
      if (has_settled (&krylov, leaders, tolerance))
        return true;
    }
  return false;
}
