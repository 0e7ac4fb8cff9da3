/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Words

    Before it is encoded, text is cut into words, and no token crosses a cut.
    The cuts are those of GPT-2's pattern, with Unicode classes:

    @example
    's|'t|'re|'ve|'m|'ll|'d| ?\p@{L@}+| ?\p@{N@}+| ?[^\s\p@{L@}\p@{N@}]+|\s+(?!\S)|\s+
    @end example

    All text here is valid UTF-8.  */

#pragma once

#include <stdbool.h>
#include <stddef.h>

typedef struct
{
  const char *bytes;
  size_t size;
} FlmText;

/* Where the word ends that begins at START, which is less than TEXT's size.  */
size_t flm_word_end (FlmText text, size_t start);

/* TEXT without the white space at its ends.  */
FlmText flm_text_strip (FlmText text);

/* TEXT, which may be any bytes, without a byte-order mark at its start.  */
FlmText flm_text_skip_mark (FlmText text);

/* Takes the first line, with its line feed, from *REST, which may be any bytes.  */
FlmText flm_text_take_line (FlmText *rest);

/* How many bytes at the start of TEXT are UTF-8, in which NUL is a character.  */
size_t flm_text_valid_size (FlmText text);
