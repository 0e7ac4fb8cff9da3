/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Signs

    A neuron has one sign for all its edges.  It comes from its transmitter, which is the one that a
    neuron table gives; or else the one with most contacts in its edge rows; or else, in a file with
    negative values, the sign of its own.  */

#include "graph/import/connectome.h"
#include "random/pcg64.h"

static const double most_unknown = 0.2; /* of the contacts */

static uint16_t
elect (const GPtrArray *votes, uint32_t neuron)
{
  uint16_t winner = FLM_TRANSMITTER_UNNAMED;
  double most = 0;
  for (uint32_t transmitter = 0; transmitter < votes->len; transmitter++)
    {
      const GArray *tally = votes->pdata[transmitter];
      const double contacts = neuron < tally->len ? g_array_index (tally, double, neuron) : 0;
      if (contacts > 0 && contacts >= most)
        winner = contacts > most ? (uint16_t)transmitter : FLM_TRANSMITTER_UNCLEAR;
      most = MAX (most, contacts);
    }
  return winner;
}

static bool
take_sign_of_values (FlmConnectome *connectome, uint32_t number, GError **error)
{
  FlmNeuron *neuron = flm_neuron_index_neuron (&connectome->index, number);
  const FlmTransmitter *named = flm_transmitter (&connectome->transmitters, neuron->transmitter);
  const uint8_t seen
      = number < connectome->seen->len ? g_array_index (connectome->seen, uint8_t, number) : 0;
  const bool positive = seen & FLM_SEEN_POSITIVE, negative = seen & FLM_SEEN_NEGATIVE;
  const bool contradicts = named->known && named->sign * (positive - negative) < 0;
  if (!named->known && positive != negative)
    neuron->transmitter = positive ? FLM_TRANSMITTER_EXCITATORY : FLM_TRANSMITTER_INHIBITORY;
  if (!contradicts && !(positive && negative))
    return true;
  g_autofree char *label = flm_neuron_index_label (&connectome->index, number);
  if (!contradicts)
    return flm_fail (error, FLM_ERROR_INPUT,
                     "the neuron %.60s has both positive and negative edges, but a neuron has one "
                     "sign; to keep only their sizes, give --signs excitatory",
                     label);
  g_autofree char *rule = g_strdup_printf ("%s=%+d", named->name, -named->sign);
  g_autofree char *quoted = g_shell_quote (rule);
  return flm_fail (error, FLM_ERROR_INPUT,
                   "the neuron %.60s has %s edges, but its transmitter has the other sign; if the "
                   "edges are right, give --sign %s",
                   label, positive ? "positive" : "negative", quoted);
}

/** Random signs are a draw without replacement, in the graph's order, so the share of inhibitory
    neurons is as near the stated one as it can be.  */

static int8_t *
draw_signs (const FlmImport *import, uint32_t neurons)
{
  int8_t *sign = g_new0 (int8_t, MAX (neurons, 1U));
  FlmPcg64 generator = flm_pcg64_seed (import->seed);
  uint32_t wanted
      = import->signs == FLM_SIGNS_RANDOM ? (neurons * import->inhibitory_percent + 50) / 100 : 0;
  for (uint32_t i = 0; i < neurons; i++)
    {
      sign[i] = flm_pcg64_below (&generator, neurons - i) < wanted ? -1 : 1;
      wanted -= sign[i] < 0;
    }
  return sign;
}

int8_t *
flm_connectome_assign_signs (FlmConnectome *connectome, const GArray *kept, GError **error)
{
  if (connectome->import->signs != FLM_SIGNS_TRANSMITTERS)
    return draw_signs (connectome->import, kept->len);
  g_autofree int8_t *sign = g_new0 (int8_t, MAX (kept->len, 1U));
  for (uint32_t i = 0; i < kept->len; i++)
    {
      const uint32_t number = g_array_index (kept, uint32_t, i);
      FlmNeuron *neuron = flm_neuron_index_neuron (&connectome->index, number);
      if (neuron->transmitter == FLM_TRANSMITTER_UNNAMED)
        neuron->transmitter = elect (connectome->votes, number);
      if (connectome->negative_rows > 0 && !take_sign_of_values (connectome, number, error))
        return NULL;
      sign[i] = flm_transmitter (&connectome->transmitters, neuron->transmitter)->sign;
    }
  return g_steal_pointer (&sign);
}

/** That dopamine has the sign 0 is a convention.  That a neuron which no table covers has it is an
    accident, and too much of that leaves a graph of something else.  */

bool
flm_connectome_check_unknown (const FlmConnectome *connectome, const double *lost, GError **error)
{
  const FlmTransmitters *set = &connectome->transmitters;
  double unknown = 0;
  uint16_t worst = FLM_TRANSMITTER_UNNAMED;
  for (uint16_t i = 0; i < set->all->len && !set->unknown_given; i++)
    if (!flm_transmitter (set, i)->known)
      {
        worst = unknown == 0 || lost[i] > lost[worst] ? i : worst;
        unknown += lost[i];
      }
  const double all = connectome->kept_contacts + connectome->dropped[FLM_DROP_NO_SIGN].contacts;
  if (unknown <= most_unknown * all)
    return true;
  g_autofree char *cause = worst == FLM_TRANSMITTER_UNNAMED
                               ? g_strdup ("none is given")
                               : g_strdup_printf ("'%.60s'", flm_transmitter (set, worst)->name);
  return flm_fail (
      error, FLM_ERROR_INPUT,
      "%.0f%% of the contacts would be dropped, since the transmitter of their source is "
      "unknown (most often: %s).  Add a table that covers those neurons with --neurons; "
      "or give them a sign, as with --sign unknown=+1; or drop their edges with --sign "
      "unknown=0; or ignore transmitters with --signs excitatory",
      100 * unknown / all, cause);
}
