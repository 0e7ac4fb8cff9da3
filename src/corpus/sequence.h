/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Sequences of tokens

    This is all that a model knows of text: ids, of which the first two mark the ends of a
    document.  */

#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum
{
  FLM_TOKEN_OPEN = 0,       /* opens a document */
  FLM_TOKEN_CLOSE = 1,      /* closes it */
  FLM_TOKEN_FIRST_PIECE = 2 /* ids from here on stand for text, and are scored */
};

/* A document, or a prefix of one.  Every id but the first is a target.  */
typedef struct
{
  const uint32_t *ids;
  size_t length;
} FlmSequence;

/** An update reads @code{batch} windows of @code{sequence + 1} ids, one after another in memory.
    The first @code{burn_in} targets of each are not scored.  */

typedef struct
{
  uint32_t batch, sequence, burn_in;
  bool may_span; /* several documents, so that short ones take part */
} FlmWindows;
