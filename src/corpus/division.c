/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Shuffling labels

    The groups of each source get a shuffled list of labels, so the splits have their shares of
    every source exactly.  A group counts for the source of its first document.  Without copies each
    document is a group.  */

#include "corpus/division.h"

#include "corpus/copies.h"
#include "random/pcg64.h"

#include <math.h>

const char *const flm_split_names[] = { "train", "validation", "test", NULL };

static size_t
share_of (size_t count, double fraction)
{
  const size_t nearest = (size_t)lround ((double)count * fraction);
  return MAX (nearest, 1);
}

/* Labels each of GROUPS, under its number in LABELS.  False if there are too few.  */
static bool
draw_labels (const GArray *groups, const FlmDivision *division, FlmPcg64 *generator,
             uint8_t *labels)
{
  const uint32_t *group = (const uint32_t *)(void *)groups->data;
  const size_t validation = share_of (groups->len, division->validation);
  const size_t held_out = validation + share_of (groups->len, division->test);
  if (held_out >= groups->len)
    return false;
  for (size_t i = 0; i < held_out; i++)
    labels[group[i]] = i < validation ? FLM_SPLIT_VALIDATION : FLM_SPLIT_TEST;
  for (uint32_t i = groups->len - 1; i > 0; i--)
    {
      const uint32_t j = flm_pcg64_below (generator, i + 1);
      const uint8_t label = labels[group[i]];
      labels[group[i]] = labels[group[j]];
      labels[group[j]] = label;
    }
  return true;
}

static bool
refuse_too_few (const char *name, size_t documents, size_t groups, const FlmDivision *division,
                GError **error)
{
  const size_t validation = share_of (documents, division->validation);
  const size_t test = share_of (documents, division->test);
  if (validation + test < documents)
    return flm_fail (error, FLM_ERROR_INPUT,
                     "%s: too few different documents to hold some out and still train: the %zu "
                     "are copies or near-copies of each other, and leave %zu to draw from; add "
                     "other text, or declare 'train', 'validation' and 'test' yourself",
                     name, documents, groups);
  return flm_fail (error, FLM_ERROR_INPUT,
                   "%s: too few documents (%zu) to hold out %zu for validation and %zu for test "
                   "and still train%s",
                   name, documents, validation, test,
                   documents > 1 ? ""
                                 : "; to divide a file of text, give 'documents' as blank_line, "
                                   "line, {separator: MARKER} or {bytes: 16384}");
}

/* The size of each group, under its number.  */
static uint32_t *
count_groups (const uint32_t *groups, size_t count, FlmCopyCount *copies)
{
  uint32_t *sizes = g_new0 (uint32_t, count);
  for (size_t i = 0; i < count; i++)
    sizes[groups[i]]++;
  *copies = (FlmCopyCount){ 0 };
  for (size_t i = 0; i < count; i++)
    if (sizes[i] > 1)
      *copies = (FlmCopyCount){ copies->documents + sizes[i], copies->groups + 1,
                                MAX (copies->largest, sizes[i]) };
  return sizes;
}

/** A score on one text many times over says little.  So a group is not drawn, but trained on, if it
    would be over half of a held-out split and is also over twice the mean size.  */

static size_t
largest_drawn (size_t count, const FlmDivision *division, FlmCopyCount copies)
{
  const size_t groups = count - copies.documents + copies.groups;
  return MAX (share_of (count, MIN (division->validation, division->test)) / 2, 2 * count / groups);
}

uint8_t *
flm_divide (const FlmDocuments *documents, const FlmDivision *division, const char *const *names,
            FlmCopyCount *copies, GError **error)
{
  const size_t count = flm_documents_count (documents);
  const bool grouped = division->groups_copies && count >= FLM_SPLIT_COUNT; /* fewer are refused */
  g_autofree uint32_t *groups = grouped ? flm_copies_group (documents) : g_new (uint32_t, count);
  for (uint32_t i = 0; !grouped && i < count; i++)
    groups[i] = i;
  g_autofree uint32_t *sizes = count_groups (groups, count, copies);
  const size_t largest = largest_drawn (count, division, *copies);

  G_STATIC_ASSERT (FLM_SPLIT_TRAIN == 0);
  g_autofree uint8_t *by_group = g_new0 (uint8_t, count);
  FlmPcg64 generator = flm_pcg64_seed (division->seed);
  for (size_t start = 0, end = 0; start < count; start = end)
    {
      const uint32_t source = flm_documents_source (documents, start);
      g_autoptr (GArray) drawn = g_array_new (FALSE, FALSE, sizeof (uint32_t));
      for (; end < count && flm_documents_source (documents, end) == source; end++)
        {
          if (sizes[groups[end]] > 0 && sizes[groups[end]] <= largest)
            g_array_append_val (drawn, groups[end]);
          sizes[groups[end]] = 0; /* so that it is listed once */
        }
      if (!draw_labels (drawn, division, &generator, by_group))
        {
          refuse_too_few (names[source], end - start, drawn->len, division, error);
          return NULL;
        }
    }
  uint8_t *labels = g_new (uint8_t, count);
  for (size_t i = 0; i < count; i++)
    labels[i] = by_group[groups[i]];
  return labels;
}
