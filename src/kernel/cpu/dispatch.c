/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Dispatch

    A package is built for the oldest CPU of its architecture, so the choice is
    made when the program runs.  It decides speed and nothing else.  */

#include "kernel/cpu/dispatch.h"

static const FlmInstructionSet builds[] = {
#ifdef FLM_X86_KERNELS
  { "avx512", &flm_kernels_avx512 },
  { "avx2", &flm_kernels_avx2 },
#endif
  { "generic", &flm_kernels_generic },
  { NULL, NULL },
};

const FlmInstructionSet *
flm_instruction_sets (void)
{
#ifdef FLM_X86_KERNELS
  if (!__builtin_cpu_supports ("avx2") || !__builtin_cpu_supports ("fma"))
    return builds + 2;
  if (!__builtin_cpu_supports ("avx512f"))
    return builds + 1;
#endif
  return builds;
}

const FlmInstructionSet *
flm_instruction_set_choose (GError **error)
{
  const char *wanted = g_getenv ("FLM_ISA");
  g_autoptr (GString) names = g_string_new (NULL);
  for (const FlmInstructionSet *set = flm_instruction_sets (); set->name; set++)
    {
      if (!wanted || !*wanted || g_ascii_strcasecmp (wanted, set->name) == 0)
        return set;
      g_string_append_printf (names, "%s%s", names->len ? ", " : "", set->name);
    }
  g_set_error (error, FLM_ERROR, FLM_ERROR_MACHINE, "FLM_ISA is '%s', but this CPU runs only %s",
               wanted, names->str);
  return NULL;
}
