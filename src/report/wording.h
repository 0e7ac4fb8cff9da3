/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Wording

    The words of a report are in @file{audit/outline.yaml}, as phrases with
    places for facts.  One rule keeps a report from saying more than it knows:
    @emph{a phrase is said only if every fact that it needs is there}.  So a
    missing or garbled record takes its sentences with it, and no code has to
    foresee which records those may be.

    @table @code
    @item @{@var{path}@}  @{@var{path}:@var{format}@}
    A value.  A path such as @code{training.updates} starts at the row or
    element in hand, or after @samp{/} at the root of the facts.  The empty
    path is that element itself.
    @item @{@var{path}|run|runs@}
    A count, or the length of a list, with its noun.
    @item @{?@var{path}@}  @{?@var{path}=@var{text}@}  @{!@dots{}@}
    Nothing, but needs the value to be true, or that text; or not to be.  Null,
    a count of zero and whatever is empty are not true; a real number always is.
    @item @{@@@var{id}@}
    The number of a table or figure in parentheses, if the report has it.
    @item `name`  *strong*  $symbol$  ~
    Three kinds of type, and a space that does not break.
    @end table  */

#pragma once

#include "report/prose.h"

typedef struct
{
  json_t *root;
  json_t *here;
} FlmScope;

/* Reads YAML into JSON; every scalar is a string.  */
json_t *flm_wording_read (const char *path, GError **error);

/* The value at PATH, which may pass through lists by index; or NULL.  */
json_t *flm_scope_get (FlmScope scope, const char *path);

/* WORDING is a phrase, or a list of wordings to be joined by spaces.  NULL if
   no phrase of it can be said.  */
FlmProse *flm_wording_say (json_t *wording, FlmScope scope);

/* The same, as plain text.  */
char *flm_wording_text (json_t *wording, FlmScope scope);

/* Whether WORDING is absent or can be said.  */
bool flm_wording_holds (json_t *wording, FlmScope scope);
