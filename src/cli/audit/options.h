/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Asking for an audit

    Every command that audits takes the same options.  */

#pragma once

#include "audit/audit.h"
#include "cli/command.h"

typedef struct
{
  FlmAuditOptions options;
  FlmDigest identity; /* what the options point to */
} FlmAuditRequest;

/* Parses the one operand DIR, the options of an audit and the command's OWN,
   which may be NULL.  LEVEL stands unless the user names another.  */
bool flm_command_audit_parse (FlmInvocation *call, const GOptionEntry *own, FlmAuditLevel level,
                              FlmAuditRequest *request, GError **error);

/* Audits DIR, which may be a bundle, and shows a terminal how far it is.  */
FlmAudit *flm_command_audit (const FlmInvocation *call, const FlmAuditRequest *request,
                             GError **error);
