/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Prose

    A report quotes names and sentences from a study that nobody vouches for.
    They stay text because markup never travels in a string: prose is a list of
    spans, a span's kind says how it is set, and every renderer escapes all of
    every span.

    @enumerate
    @item A span is one line of valid UTF-8 with no control character.
    @item Only wording is parsed.  The values that fill it never are.
    @end enumerate  */

#pragma once

#include "base/json.h"

typedef enum
{
  FLM_SPAN_PLAIN,
  FLM_SPAN_NAME, /* of a run, a file or a digest */
  FLM_SPAN_STRONG,
  FLM_SPAN_ITALIC, /* a variable such as p, or a title */
  FLM_SPAN_RAISED, /* an exponent */
  FLM_SPAN_LINK    /* the id of a table or figure, to be cited if the report has it */
} FlmSpanKind;

typedef struct
{
  FlmSpanKind kind;
  char *text;
} FlmProseSpan;

typedef GArray FlmProse; /* of FlmProseSpan */

enum
{
  FLM_SHORT_DIGEST = 16, /* digits shown in the format "digest" */
  FLM_SPAN_LIMIT = 5000  /* characters shown of one value; JSON and CSV keep the rest */
};

FlmProse *flm_prose_new (void);
void flm_prose_free (FlmProse *prose);
void flm_prose_add (FlmProse *prose, FlmSpanKind kind, const char *text);

/* Appends VALUE in the format of that name, and an array as "a, b and c".
   False if there is no such format or the value does not suit it.  */
bool flm_prose_add_value (FlmProse *prose, json_t *value, const char *format);

/* With so many DECIMALS; if IS_CHANGE, with a sign even when it is positive.  */
void flm_prose_add_rounded (FlmProse *prose, double value, int decimals, bool is_change);

/* What stands before element INDEX in such a list of COUNT.  */
void flm_prose_add_separator (FlmProse *prose, size_t index, size_t count);

/* The words alone, without links, and with an exponent after a caret.  */
char *flm_prose_text (const FlmProse *prose);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FlmProse, flm_prose_free)
