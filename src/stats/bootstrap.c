/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Pairing and resampling

    Documents are sorted bytewise by source and then by name before anything is drawn, so the order
    of a file changes no bit of the result.  */

#include "stats/bootstrap.h"

#include "base/quote.h"
#include "random/pcg64.h"

#include <gsl/gsl_sort_double.h>
#include <math.h>

typedef struct
{
  double difference;
  uint64_t bytes;
  const char *source, *name;
} Pair;

static int
compare_names (const void *first, const void *second)
{
  return strcmp (((const FlmDocumentScore *)first)->document,
                 ((const FlmDocumentScore *)second)->document);
}

/* The names still belong to SCORES.  */
static FlmDocumentScore *
sorted_by_name (const FlmScores *scores)
{
  FlmDocumentScore *sorted = g_memdup2 (scores->documents, scores->count * sizeof *sorted);
  if (sorted)
    qsort (sorted, scores->count, sizeof *sorted, compare_names);
  return sorted;
}

static bool
fail_on_document (GError **error, const char *name, const char *cause)
{
  g_autofree char *shown = flm_quote_terminal (name, strlen (name));
  return flm_fail (error, FLM_ERROR_INPUT, "document '%s' %s", shown, cause);
}

static bool
pair_documents (const FlmScores *first, const FlmScores *second, Pair *pairs, GError **error)
{
  g_autofree FlmDocumentScore *left = sorted_by_name (first);
  g_autofree FlmDocumentScore *right = sorted_by_name (second);
  for (size_t i = 0; i < MAX (first->count, second->count); i++)
    {
      if (i == second->count || (i < first->count && compare_names (&left[i], &right[i]) < 0))
        return fail_on_document (error, left[i].document, "is in the first score only");
      if (i == first->count || compare_names (&left[i], &right[i]) > 0)
        return fail_on_document (error, right[i].document, "is in the second score only");
      if (left[i].bytes != right[i].bytes)
        {
          g_autofree char *cause
              = g_strdup_printf ("has %ju bytes in the first score and %ju in the second",
                                 (uintmax_t)left[i].bytes, (uintmax_t)right[i].bytes);
          return fail_on_document (error, left[i].document, cause);
        }
      if (left[i].source && right[i].source && strcmp (left[i].source, right[i].source) != 0)
        return fail_on_document (error, left[i].document, "has another source in each score");
      pairs[i] = (Pair){ left[i].nll - right[i].nll, left[i].bytes,
                         left[i].source ? left[i].source : right[i].source, left[i].document };
    }
  return true;
}

static int
compare_pairs (const void *first, const void *second)
{
  const Pair *left = first, *right = second;
  return g_strcmp0 (left->source, right->source) ?: strcmp (left->name, right->name);
}

/* Sorts PAIRS, and gives the size of each source.  */
static GArray *
stratify (Pair *pairs, size_t count)
{
  GArray *sizes = g_array_new (FALSE, TRUE, sizeof (uint32_t));
  if (count > 0)
    qsort (pairs, count, sizeof *pairs, compare_pairs);
  for (size_t i = 0; i < count; i++)
    {
      if (i == 0 || g_strcmp0 (pairs[i].source, pairs[i - 1].source) != 0)
        g_array_set_size (sizes, sizes->len + 1);
      g_array_index (sizes, uint32_t, sizes->len - 1)++;
    }
  return sizes;
}

/** This is @code{gsl_stats_quantile_from_sorted_data}, written out because a
    distribution may build GSL with its multiplications and additions fused.  */

double
flm_quantile (const double *sorted, size_t count, double share)
{
  const double place = share * (double)(count - 1);
  const size_t below = (size_t)place;
  const double past = place - (double)below;
  return below + 1 < count ? (1 - past) * sorted[below] + past * sorted[below + 1] : sorted[below];
}

static void
resample (const Pair *pairs, const GArray *sizes, uint32_t draws, uint64_t seed,
          FlmBootstrap *result)
{
  FlmPcg64 generator = flm_pcg64_seed (seed);
  g_autofree double *replicates = g_new (double, draws);
  for (uint32_t draw = 0; draw < draws; draw++)
    {
      Pair sum = { 0 };
      const Pair *stratum = pairs;
      for (guint source = 0; source < sizes->len; source++)
        {
          const uint32_t size = g_array_index (sizes, uint32_t, source);
          for (uint32_t i = 0; i < size; i++)
            {
              const Pair *pair = &stratum[flm_pcg64_below (&generator, size)];
              sum.difference += pair->difference;
              sum.bytes += pair->bytes;
            }
          stratum += size;
        }
      if (sum.bytes == 0)
        {
          result->no_interval = "so many documents are empty that a resample held no text";
          return;
        }
      replicates[draw] = flm_bits_per_byte (sum.difference, sum.bytes);
    }
  gsl_sort (replicates, 1, draws);
  result->lower = flm_quantile (replicates, draws, 0.025);
  result->upper = flm_quantile (replicates, draws, 0.975);
}

bool
flm_bootstrap (const FlmScores *first, const FlmScores *second, uint32_t draws, uint64_t seed,
               FlmBootstrap *result, GError **error)
{
  g_assert (draws > 0 && first->count <= UINT32_MAX);
  g_autofree Pair *pairs = g_new0 (Pair, first->count);
  if (!pair_documents (first, second, pairs, error))
    return false;
  g_autoptr (GArray) sizes = stratify (pairs, first->count);
  Pair sum = { 0 };
  for (size_t i = 0; i < first->count; i++)
    {
      sum.difference += pairs[i].difference;
      sum.bytes += pairs[i].bytes;
    }
  if (sum.bytes == 0)
    return flm_fail (error, FLM_ERROR_INPUT, "the documents hold no bytes");

  *result = (FlmBootstrap){ .difference = flm_bits_per_byte (sum.difference, sum.bytes),
                            .lower = NAN,
                            .upper = NAN };
  if (first->count < FLM_BOOTSTRAP_LEAST_DOCUMENTS)
    result->no_interval = "fewer than 10 documents are too few to resample";
  else if (first->count - sizes->len + 1 < FLM_BOOTSTRAP_LEAST_DOCUMENTS)
    result->no_interval = "the sources have too few documents each to resample within them";
  else
    resample (pairs, sizes, draws, seed, result);
  return true;
}
