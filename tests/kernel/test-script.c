/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Merging scripts into a round, which needs no device.  */

#include "kernel/opencl/script.h"
#include "random/pcg64.h"
#include "support/support.h"

enum
{
  SCRIPTS = 7,
  MOST_STEPS = 12
};

/* These kernels all take FlmEdges, in which a step notes its script and its number.  */
static void
add_step (FlmScript *script, uint32_t kernel, uint32_t owner, uint32_t number)
{
  static const FlmOperationId kernels[]
      = { FLM_LAUNCH_weights, FLM_LAUNCH_weights_back, FLM_LAUNCH_gain_back };
  flm_script_launch (script, kernels[kernel], &(FlmEdges){ .neurons = owner, .count = number },
                     1 + owner, false);
}

/* Returns the number of launches.  */
static guint
merge_and_check (FlmScript scripts[SCRIPTS])
{
  FlmScript *list[SCRIPTS];
  for (size_t i = 0; i < SCRIPTS; i++)
    list[i] = &scripts[i];
  g_autoptr (GArray) operations = g_array_new (FALSE, FALSE, sizeof (FlmOperation));
  g_autoptr (GByteArray) staged = g_byte_array_new ();
  flm_scripts_merge (list, SCRIPTS, &(FlmRound){ operations, .staged = staged });

  uint32_t done[SCRIPTS] = { 0 };
  for (guint i = 0; i < operations->len; i++)
    {
      const FlmOperation launch = g_array_index (operations, FlmOperation, i);
      const uint32_t *first_group = (const void *)(staged->data + launch.offset);
      const FlmEdges *operands = (const void *)(first_group + (launch.entries + 1) / 2 * 2);
      uint32_t groups = 0;
      for (uint32_t j = 0; j < launch.entries; groups += 1 + operands[j++].neurons)
        {
          g_assert_cmpuint (first_group[j], ==, groups);
          g_assert_cmpuint (operands[j].count, ==, done[operands[j].neurons]++);
          g_assert_true (j == 0 || operands[j].neurons > operands[j - 1].neurons);
        }
      g_assert_cmpuint (launch.size, ==, groups);
    }
  for (size_t i = 0; i < SCRIPTS; i++)
    {
      g_assert_cmpuint (done[i], ==, scripts[i].steps->len);
      flm_script_clear (&scripts[i]);
    }
  return operations->len;
}

/* Holds kernel/opencl/script.h 1.  */
static void
test_order (void)
{
  FlmPcg64 generator = flm_pcg64_seed (1);
  for (int round = 0; round < 200; round++)
    {
      FlmScript scripts[SCRIPTS];
      for (uint32_t i = 0; i < SCRIPTS; i++)
        {
          scripts[i] = flm_script_new ();
          for (uint32_t step = 0, steps = flm_pcg64_below (&generator, MOST_STEPS); step < steps;
               step++)
            add_step (&scripts[i], flm_pcg64_below (&generator, 3), i, step);
        }
      merge_and_check (scripts);
    }
}

/* The last script leaves one step out, and still needs no launch of its own.
   Holds kernel/opencl/script.h 2.  */
static void
test_sharing (void)
{
  FlmScript scripts[SCRIPTS];
  for (uint32_t i = 0; i < SCRIPTS; i++)
    {
      scripts[i] = flm_script_new ();
      for (uint32_t step = 0; step < MOST_STEPS; step++)
        if (i + 1 < SCRIPTS || step != 4)
          add_step (&scripts[i], step % 3, i, scripts[i].steps->len);
    }
  g_assert_cmpuint (merge_and_check (scripts), ==, MOST_STEPS);
}

int
main (int count, char **arguments)
{
  flm_test_start (&count, &arguments);
  g_test_add_func ("/script/order", test_order);
  g_test_add_func ("/script/sharing", test_sharing);
  return g_test_run ();
}
