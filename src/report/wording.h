/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Wording

    The words of a report are in its outline, as phrases with
    places for facts.  One rule keeps a report from saying more than it knows:
    @emph{a phrase is said only if every fact that it needs is there}.  So a
    missing or garbled record takes its sentences with it, and no code has to
    foresee which records those may be.

    @table @code
    @item @{@var{path}@}  @{@var{path}:@var{format}@}
    A value.  A path such as @code{training.updates} starts at the row or
    element in hand, or after @samp{/} at the root of the facts.  The empty
    path is that element itself.
    @item @{@var{path}:title@}  @{@var{path}:label@}
    A condition by its title, if it has one: in italics, or plain for a table.
    @item @{@var{path}:estimate@}  @{@var{path}:change@}
    A number, or a signed one, to the @code{_decimals} of the row in hand or else of the study.
    @item @{@var{path}|run|runs@}
    A count, or the length of a list, with its noun.
    @item @{?@var{path}@}  @{?@var{path}=@var{text}@}  @{!@dots{}@}
    Nothing, but needs the value to be true, or that text; or not to be.  Null,
    a count of zero and whatever is empty are not true; a real number always is.
    @item @{@@@var{id}@}
    The number of a table or figure in parentheses, if the report has it.
    @item `name`  *strong*  $symbol$  ~
    Three kinds of type, and a space that does not break.
    @end table

    A @dfn{wording} is a phrase, or joins other wordings:

    @table @code
    @item [@var{a}, @var{b}]
    Those that can be said.  A phrase @samp{to @{@dots{}@}} is left out if it would repeat the value
    before it, so a range whose ends print alike has one.
    @item @{first: [@var{a}, @var{b}]@}  @{all: [@var{a}, @var{b}]@}
    The first that can be said; and all of them or none.
    @item @{each: @var{path}, say: @var{a}@}
    @var{a} for each element of a list, as in ``x, y and z''.  A long list is cut short.  With
    @code{join}, that mark stands between all elements.
    @end table  */

#pragma once

#include "report/prose.h"

typedef struct
{
  json_t *root;
  json_t *here;
} FlmScope;

/* The value at PATH, which may pass through lists by index; or NULL.  */
json_t *flm_scope_get (FlmScope scope, const char *path);

/* NULL if WORDING cannot be said.  */
FlmProse *flm_wording_say (json_t *wording, FlmScope scope);

/* The same, as plain text.  */
char *flm_wording_text (json_t *wording, FlmScope scope);

/* Whether WORDING is absent or can be said.  */
bool flm_wording_holds (json_t *wording, FlmScope scope);
