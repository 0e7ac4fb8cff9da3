/* SPDX-License-Identifier: GPL-3.0-or-later */

/** What this process may use

    On a cluster or in a container a process gets a part of the machine.  These
    are the sizes of that part.  They decide how work is divided and whether it is
    begun, and never a result.  */

#pragma once

#include <stdint.h>

/* At least 1: the least of the CPU affinity, the control group's quota, and the threads that the
   address space has room for.  */
uint32_t flm_machine_cores (void);

/* In bytes: the least of the physical memory, the control group's limit and
   the limit on the address space.  */
uint64_t flm_machine_memory (void);

/* In bytes, as "ulimit -v" or "ulimit -d" limits it; UINT64_MAX if neither does.  */
uint64_t flm_machine_address_space (void);
