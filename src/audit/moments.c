/* SPDX-License-Identifier: GPL-3.0-or-later */

/** The optimizer's tensors in a checkpoint

    Beside a parameter @var{name} that learns stand AdamW's first and second moments,
    @code{optimizer.m.@var{name}} and @code{optimizer.v.@var{name}}.  */

#include "audit/checks.h"

#define MOMENT_PREFIX "optimizer."

char
flm_moment_kind (const FlmTensor *tensor)
{
  return g_str_has_prefix (tensor->name, MOMENT_PREFIX) ? tensor->name[strlen (MOMENT_PREFIX)]
                                                        : (char)0;
}

const FlmTensor *
flm_moment_of (const FlmTensors *tensors, const FlmTensor *parameter, char which)
{
  g_autofree char *name = g_strdup_printf (MOMENT_PREFIX "%c.%s", which, parameter->name);
  const FlmTensor *moment = flm_tensors_find (tensors, name);
  return moment && flm_tensor_same_layout (moment, parameter) ? moment : NULL;
}
