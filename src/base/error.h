/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Errors

    A function that can fail takes a @code{GError **} last and returns
    @code{false} or @code{NULL}.  Its message is for the user: the file, the
    place in it and the cause, as in @samp{study.yaml:12: unknown key 'seed'}.
    Only @file{cli/} prints errors and chooses exit statuses.

    The code tells a fault of the input from a failure of the machine, which says nothing about the
    input and may not recur.  Most allocations cannot report a failure; @file{libraries.c} then ends
    the program with a message.  */

#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

#define FLM_ERROR (flm_error_quark ())

typedef enum
{
  FLM_ERROR_USAGE,      /* a wrong command line */
  FLM_ERROR_INPUT,      /* a file that is malformed or contradicts itself */
  FLM_ERROR_TRAILING,   /* sound compressed data, all of it read, and then other bytes */
  FLM_ERROR_LIMIT,      /* input past a stated limit */
  FLM_ERROR_SYSTEM,     /* a file, a program or a download is not to be had */
  FLM_ERROR_MACHINE,    /* memory, disk, descriptors or permission failed; the input may be sound */
  FLM_ERROR_PROTOCOL,   /* the step would break a rule of the study */
  FLM_ERROR_NUMERIC,    /* a number that is not finite, or out of its bound */
  FLM_ERROR_INTERRUPTED /* the user asked to stop */
} FlmErrorCode;

GQuark flm_error_quark (void);

/** @code{flm_fail} sets an error and is @code{false}, so that a check reads
    @code{return flm_fail (@dots{})}.  It is a macro so that static analysis
    sees the value.  @code{flm_fail_errno} is the same for a system call.  */

#define flm_fail(error, code, ...) (g_set_error (error, FLM_ERROR, code, __VA_ARGS__), false)
#define flm_fail_errno(error, path, action) (flm_error_set_errno (error, path, action), false)

/* Sets "PATH: cannot ACTION: the text of errno".  */
void flm_error_set_errno (GError **error, const char *path, const char *action);

/* The code for a call that failed with the errno NUMBER.  */
FlmErrorCode flm_error_code_of (int number);

/* ERROR may be NULL, or one of GLib's about a file.  */
bool flm_error_is_machine (const GError *error);
