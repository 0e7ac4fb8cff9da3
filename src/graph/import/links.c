/* SPDX-License-Identifier: GPL-3.0-or-later */

/** From rows to pairs

    Rows are ordered by counting sorts, so time grows with their number and no faster, and every
    later step drops them in place.

    A gap junction joins two neurons both ways, and files list it once or once in each direction.
    So undirected rows are summed by themselves, and a pair gets its reverse only if the file has
    none.  */

#include "graph/import/connectome.h"

static void
scatter (const FlmLink *from, FlmLink *to, uint32_t count, uint32_t neurons, bool by_target)
{
  g_autofree uint32_t *next = g_new0 (uint32_t, neurons + 1);
  for (uint32_t i = 0; i < count; i++)
    next[(by_target ? from[i].target : from[i].source) + 1]++;
  for (uint32_t i = 0; i < neurons; i++)
    next[i + 1] += next[i];
  for (uint32_t i = 0; i < count; i++)
    to[next[by_target ? from[i].target : from[i].source]++] = from[i];
}

void
flm_links_sort (GArray *links, uint32_t neurons)
{
  g_autofree FlmLink *scratch = g_new0 (FlmLink, links->len);
  scatter ((FlmLink *)links->data, scratch, links->len, neurons, false);
  scatter (scratch, (FlmLink *)links->data, links->len, neurons, true);
}

static int
compare_links (const void *first, const void *second)
{
  const FlmLink *a = first, *b = second;
  return a->target != b->target ? (a->target > b->target) - (a->target < b->target)
                                : (a->source > b->source) - (a->source < b->source);
}

static void
sum_repeats (FlmConnectome *connectome, GArray *array)
{
  flm_links_sort (array, connectome->index.neurons->len);
  FlmLink *links = (FlmLink *)array->data;
  uint32_t count = 0;
  for (uint32_t i = 0; i < array->len; i++)
    if (count > 0 && compare_links (&links[count - 1], &links[i]) == 0)
      links[count - 1].contacts += links[i].contacts;
    else
      links[count++] = links[i];
  connectome->summed_rows += array->len - count;
  g_array_set_size (array, count);
}

static void
mirror (FlmConnectome *connectome)
{
  GArray *undirected = connectome->undirected_links;
  sum_repeats (connectome, undirected);
  for (uint32_t i = 0; i < undirected->len; i++)
    {
      const FlmLink link = g_array_index (undirected, FlmLink, i);
      const FlmLink reverse = { link.target, link.source, link.contacts };
      g_array_append_val (connectome->links, link);
      if (bsearch (&reverse, undirected->data, undirected->len, sizeof reverse, compare_links))
        continue;
      g_array_append_val (connectome->links, reverse);
      flm_tally_add (&connectome->mirrored, reverse.contacts);
    }
  connectome->read.contacts += connectome->mirrored.contacts;
}

void
flm_connectome_sum_pairs (FlmConnectome *connectome)
{
  mirror (connectome);
  sum_repeats (connectome, connectome->links);
  connectome->pairs = connectome->links->len;
  FlmLink *links = (FlmLink *)connectome->links->data;
  uint32_t kept = 0;
  for (uint32_t i = 0; i < connectome->links->len; i++)
    if (links[i].contacts >= connectome->import->least_contacts)
      links[kept++] = links[i];
    else
      flm_tally_add (&connectome->dropped[FLM_DROP_FEW_CONTACTS], links[i].contacts);
  g_array_set_size (connectome->links, kept);
}
