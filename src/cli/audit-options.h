/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Asking for an audit

    Every command that audits takes the same options.  */

#pragma once

#include "audit/audit.h"
#include "cli/command.h"

/* Parses the one operand DIR, the options of an audit and the command's OWN,
   which may be NULL; then audits DIR, at LEVEL unless the user names another.  */
FlmAudit *flm_command_audit (FlmInvocation *call, const GOptionEntry *own, FlmAuditLevel level,
                             GError **error);
