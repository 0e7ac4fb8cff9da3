/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Attention, a head and a band of queries at a time

    A band is taken against only the keys that its windows reach, so a long
    sequence costs in proportion to its length.  */

#include "oracle/attention.h"

#include <math.h>

enum
{
  BAND = 128
};

/* The queries of one head of one lane, from a step of the chunk on.  */
typedef struct
{
  size_t lane, head, step;
} Band;

typedef struct
{
  gsl_matrix q, k, v;
} Head;

/* Rotates the chunk's queries and keys in ROWS, which is laid out like CACHE; or, with the
   DIRECTION -1, rotates their gradients back.  */
static void
rotate (const FlmOracleAttention *attention, gsl_matrix *rows, double direction)
{
  const size_t size = attention->head_size;
  const size_t span = attention->past + attention->chunk.steps;
  for (size_t pair = 0; pair < size; pair += 2)
    {
      const double frequency = direction * pow (10000, -(double)pair / (double)size);
      for (size_t step = 0; step < attention->chunk.steps; step++)
        {
          const double angle = (double)(attention->start + step) * frequency;
          const double cosine = cos (angle), sine = sin (angle);
          for (size_t lane = 0; lane < attention->chunk.lanes; lane++)
            for (size_t head = 0; head < 2 * attention->heads; head++)
              {
                double *point = flm_oracle_row (rows, lane * span + attention->past + step)
                                + head * size + pair;
                const double x = point[0], y = point[1];
                point[0] = x * cosine - y * sine;
                point[1] = x * sine + y * cosine;
              }
        }
    }
}

/* Keeps what the window still reaches, and appends the chunk.  */
static void
extend_cache (FlmOracleAttention *attention, const gsl_matrix *qkv, FlmChunk chunk)
{
  const size_t old_span = attention->past + attention->chunk.steps;
  const size_t past = MIN (old_span, attention->window - 1), span = past + chunk.steps;
  const size_t row_size = qkv->size2 * sizeof (double);
  gsl_matrix *cache = flm_oracle_matrix (chunk.lanes * span, qkv->size2);
  for (size_t lane = 0; lane < chunk.lanes; lane++)
    {
      if (past > 0)
        memcpy (flm_oracle_row (cache, lane * span),
                flm_oracle_row (attention->cache, (lane + 1) * old_span - past), past * row_size);
      memcpy (flm_oracle_row (cache, lane * span + past), flm_oracle_row (qkv, lane * chunk.steps),
              chunk.steps * row_size);
    }
  attention->start += attention->chunk.steps;
  attention->chunk = chunk;
  attention->past = past;
  flm_oracle_keep (&attention->cache, cache);
  rotate (attention, cache, 1);
}

static size_t
queries_in (const FlmOracleAttention *attention, Band band)
{
  return MIN (BAND, attention->chunk.steps - band.step);
}

/* Views into ROWS, which is laid out like CACHE.  Keys and queries end together.  */
static Head
head_in (const FlmOracleAttention *attention, const gsl_matrix *rows, Band band)
{
  const size_t size = attention->head_size, left = band.head * size;
  const size_t place = attention->past + band.step, earlier = MIN (place, attention->window - 1);
  const size_t top = band.lane * (attention->past + attention->chunk.steps) + place;
  const size_t queries = queries_in (attention, band), keys = earlier + queries;
  return (Head){
    .q = flm_oracle_block (rows, top, left, queries, size),
    .k = flm_oracle_block (rows, top - earlier, attention->width + left, keys, size),
    .v = flm_oracle_block (rows, top - earlier, 2 * attention->width + left, keys, size),
  };
}

/* The place of a band's result in MIXED.  */
static gsl_matrix
result_in (const FlmOracleAttention *attention, const gsl_matrix *mixed, Band band)
{
  const size_t size = attention->head_size;
  return flm_oracle_block (mixed, band.lane * attention->chunk.steps + band.step, band.head * size,
                           queries_in (attention, band), size);
}

static gsl_matrix *
probabilities (const FlmOracleAttention *attention, const Head *head)
{
  gsl_matrix *p = flm_oracle_matrix (head->q.size1, head->k.size1);
  gsl_blas_dgemm (CblasNoTrans, CblasTrans, 1 / sqrt ((double)head->q.size2), &head->q, &head->k, 0,
                  p);
  for (size_t step = 0; step < p->size1; step++)
    {
      double *row = flm_oracle_row (p, step);
      const size_t end = p->size2 - p->size1 + step + 1, first = end - MIN (end, attention->window);
      flm_oracle_softmax (row + first, end - first);
      memset (row, 0, first * sizeof *row);
      memset (row + end, 0, (p->size2 - end) * sizeof *row);
    }
  return p;
}

gsl_matrix *
flm_oracle_attend (FlmOracleAttention *attention, const gsl_matrix *qkv, FlmChunk chunk)
{
  extend_cache (attention, qkv, chunk);
  gsl_matrix *mixed = flm_oracle_matrix (qkv->size1, attention->width);
  for (size_t lane = 0; lane < chunk.lanes; lane++)
    for (size_t index = 0; index < attention->heads; index++)
      for (Band band = { lane, index, 0 }; band.step < chunk.steps; band.step += BAND)
        {
          const Head head = head_in (attention, attention->cache, band);
          g_autoptr (gsl_matrix) p = probabilities (attention, &head);
          gsl_matrix result = result_in (attention, mixed, band);
          gsl_blas_dgemm (CblasNoTrans, CblasNoTrans, 1, p, &head.v, 0, &result);
        }
  return mixed;
}

/** Through a softmax, a row of scores gets @math{dS = P (dP - P \cdot dP)}.  */

static void
head_backward (const FlmOracleAttention *attention, const Head *head, const gsl_matrix *d_result,
               Head d_head)
{
  g_autoptr (gsl_matrix) p = probabilities (attention, head);
  g_autoptr (gsl_matrix) d = flm_oracle_matrix (p->size1, p->size2);
  gsl_blas_dgemm (CblasTrans, CblasNoTrans, 1, p, d_result, 1, &d_head.v);
  gsl_blas_dgemm (CblasNoTrans, CblasTrans, 1, d_result, &head->v, 0, d);
  for (size_t step = 0; step < p->size1; step++)
    {
      const double *p_row = flm_oracle_row (p, step);
      double *d_row = flm_oracle_row (d, step);
      const double expected = cblas_ddot ((int)p->size2, p_row, 1, d_row, 1);
      for (size_t key = 0; key < p->size2; key++)
        d_row[key] = p_row[key] * (d_row[key] - expected);
    }
  const double scale = 1 / sqrt ((double)head->q.size2);
  gsl_blas_dgemm (CblasNoTrans, CblasNoTrans, scale, d, &head->k, 0, &d_head.q);
  gsl_blas_dgemm (CblasTrans, CblasNoTrans, scale, d, &head->q, 1, &d_head.k);
}

gsl_matrix *
flm_oracle_attend_backward (const FlmOracleAttention *attention, const gsl_matrix *d_mixed)
{
  gsl_matrix *d_qkv = flm_oracle_matrix (d_mixed->size1, 3 * attention->width);
  for (size_t lane = 0; lane < attention->chunk.lanes; lane++)
    for (size_t index = 0; index < attention->heads; index++)
      for (Band band = { lane, index, 0 }; band.step < attention->chunk.steps; band.step += BAND)
        {
          const Head head = head_in (attention, attention->cache, band);
          const gsl_matrix d_result = result_in (attention, d_mixed, band);
          head_backward (attention, &head, &d_result, head_in (attention, d_qkv, band));
        }
  rotate (attention, d_qkv, -1);
  return d_qkv;
}
