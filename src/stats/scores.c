/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Totals, and scores as JSON

    A score that is read may be anyone's, so its numbers are bounded before they are added up, and
    its totals are derived again from its documents.  */

#include "stats/scores.h"

#include "base/elementary.h"

#include <math.h>

FlmScores *
flm_scores_new (void)
{
  return g_new0 (FlmScores, 1);
}

FlmDocumentScore *
flm_scores_add (FlmScores *scores, const char *name, double nll, uint64_t tokens, uint64_t bytes)
{
  const bool is_full = (scores->count & (scores->count + 1)) == 0;
  if (is_full)
    scores->documents = g_renew (FlmDocumentScore, scores->documents, 2 * scores->count + 1);
  scores->documents[scores->count]
      = (FlmDocumentScore){ g_strdup (name), nll, tokens, .bytes = bytes };
  return &scores->documents[scores->count++];
}

FlmScores *
flm_scores_select (const FlmScores *scores, const char *source, bool without_overlap)
{
  FlmScores *selection = flm_scores_new ();
  for (size_t i = 0; i < scores->count; i++)
    {
      const FlmDocumentScore *old = &scores->documents[i];
      if ((source && g_strcmp0 (source, old->source) != 0) || (without_overlap && old->overlaps))
        continue;
      FlmDocumentScore *kept
          = flm_scores_add (selection, old->document, old->nll, old->tokens, old->bytes);
      kept->source = old->source;
      kept->overlaps = old->overlaps;
    }
  return selection;
}

void
flm_scores_free (FlmScores *scores)
{
  if (!scores)
    return;
  for (size_t i = 0; i < scores->count; i++)
    g_free ((char *)scores->documents[i].document);
  g_free (scores->documents);
  g_free (scores);
}

double
flm_bits_per_byte (double nll, uint64_t bytes)
{
  return bytes ? nll / ((double)bytes * M_LN2) : NAN;
}

FlmTotals
flm_scores_totals (const FlmScores *scores)
{
  FlmTotals totals = { 0 };
  for (size_t i = 0; i < scores->count; i++)
    {
      totals.nll += scores->documents[i].nll;
      totals.tokens += scores->documents[i].tokens;
      totals.bytes += scores->documents[i].bytes;
    }
  totals.bits_per_byte = flm_bits_per_byte (totals.nll, totals.bytes);
  totals.token_perplexity = totals.tokens ? flm_exp (totals.nll / (double)totals.tokens) : NAN;
  return totals;
}

FlmScore
flm_scores_record (const FlmScores *scores)
{
  return (FlmScore){ flm_scores_totals (scores), { scores->documents, scores->count } };
}

json_t *
flm_scores_to_json (const FlmScores *scores)
{
  const FlmScore record = flm_scores_record (scores);
  return flm_record_to_json (FLM_SCHEMA (FlmScore), &record);
}

static bool
read_number (json_t *object, const char *key, bool whole, const char *place, double *number,
             GError **error)
{
  const json_t *value = json_object_get (object, key);
  *number = json_number_value (value);
  if (!json_is_number (value) || *number < 0 || *number > FLM_MOST_NLL
      || (whole && *number != floor (*number)))
    return flm_fail (error, FLM_ERROR_INPUT, "%s: '%s' must be a %snumber from 0 to 2^53", place,
                     key, whole ? "whole " : "");
  return true;
}

static bool
read_sums (json_t *object, const char *place, FlmTotals *sums, GError **error)
{
  double tokens = 0, bytes = 0;
  if (!read_number (object, "nll", false, place, &sums->nll, error)
      || !read_number (object, "tokens", true, place, &tokens, error)
      || !read_number (object, "bytes", true, place, &bytes, error))
    return false;
  sums->tokens = (uint64_t)tokens;
  sums->bytes = (uint64_t)bytes;
  return true;
}

static bool
read_documents (json_t *documents, const char *source, FlmScores *scores, GError **error)
{
  g_autoptr (GHashTable) names = g_hash_table_new (g_str_hash, g_str_equal);
  uint64_t tokens = 0, bytes = 0;
  for (size_t i = 0; i < json_array_size (documents); i++)
    {
      json_t *document = json_array_get (documents, i);
      g_autofree char *place = g_strdup_printf ("%s: document %zu", source, i + 1);
      const char *name = flm_member_text (document, "document");
      FlmTotals sums = { 0 };
      if (!name)
        return flm_fail (error, FLM_ERROR_INPUT, "%s: it has no name under 'document'", place);
      if (!read_sums (document, place, &sums, error))
        return false;
      if (!g_hash_table_add (names, (char *)name))
        return flm_fail (error, FLM_ERROR_INPUT, "%s: an earlier one has the same name", place);
      tokens += sums.tokens;
      bytes += sums.bytes;
      if ((double)MAX (tokens, bytes) > FLM_MOST_NLL)
        return flm_fail (error, FLM_ERROR_LIMIT, "%s: the counts so far pass 2^53", place);
      FlmDocumentScore *entry = flm_scores_add (scores, name, sums.nll, sums.tokens, sums.bytes);
      entry->source = g_intern_string (flm_member_text (document, "source"));
      entry->overlaps = json_is_true (json_object_get (document, "overlaps"));
    }
  return scores->count > 0
         || flm_fail (error, FLM_ERROR_INPUT, "%s: the score has no list of documents", source);
}

FlmScores *
flm_scores_from_json (json_t *score, const char *source, GError **error)
{
  g_autoptr (FlmScores) scores = flm_scores_new ();
  return read_documents (json_object_get (score, "documents"), source, scores, error)
             ? g_steal_pointer (&scores)
             : NULL;
}
