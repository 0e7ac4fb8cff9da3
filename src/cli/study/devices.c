/* SPDX-License-Identifier: GPL-3.0-or-later */

/** The command @command{flm-study devices}

    Each OpenCL device is tested as it would be before a run, so the list says what
    @option{--device} will find.  */

#include "base/machine.h"
#include "cli/columns.h"
#include "cli/study/commands.h"
#include "kernel/cpu/dispatch.h"
#include "model/device-test.h"

#include <stdio.h>

static void
add_device (GString *table, const FlmDeviceInfo *info)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (FlmDevice) device = flm_device_open_tested (info, &error);
  g_autofree char *memory = g_format_size_full (info->memory, G_FORMAT_SIZE_IEC_UNITS);
  g_autofree char *prefix = g_strconcat (info->name, ": ", NULL);
  g_string_append_printf (table, "%s\t%s\t", info->name, memory);
  if (error)
    g_string_append_printf (
        table, "unfit: %s\n",
        error->message + (g_str_has_prefix (error->message, prefix) ? strlen (prefix) : 0));
  else
    g_string_append_printf (table, "repeats the known digest%s\n",
                            info->is_cpu ? "; a CPU, so auto leaves it" : "");
}

static bool
run (FlmInvocation *call, GError **error)
{
  const FlmInstructionSet *set = NULL;
  if (!flm_command_parse (call, (const GOptionEntry[]){ G_OPTION_ENTRY_NULL }, 0, 0, error)
      || !(set = flm_instruction_set_choose (error)))
    return false;
  FlmDigest digest;
  if (!flm_device_digest (NULL, &digest, error))
    return false;
  g_autofree char *memory = g_format_size_full (flm_machine_memory (), G_FORMAT_SIZE_IEC_UNITS);
  g_autoptr (GString) table = g_string_new ("device\tmemory\tstate\n");
  const uint32_t cores = flm_machine_cores ();
  g_string_append_printf (table, "cpu (%u %s, %s)\t%s\t%s the known digest\n", cores,
                          cores == 1 ? "core" : "cores", set->name, memory,
                          g_str_equal (digest.hex, flm_known_device_digest) ? "repeats"
                                                                            : "DOES NOT REPEAT");
  g_autoptr (GArray) devices = flm_driver_devices ();
  for (guint i = 0; i < devices->len; i++)
    add_device (table, &g_array_index (devices, FlmDeviceInfo, i));
  flm_columns_print (table->str, "lrl");
  if (devices->len == 0)
    fprintf (stderr, "There is no OpenCL device: %s.\n", flm_driver_absence);
  return true;
}

const FlmCommand flm_devices_command
    = { "devices", "", "List and test the devices that can run a model.", run };
