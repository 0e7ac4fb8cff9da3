/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Pieces and merges

    A tokenizer is two lexicons: of its pieces' bytes, and of the pairs that merge, numbered by
    rank.  Every word starts as single bytes, so their pairs also have a table that needs no
    hashing.  */

#include "corpus/pieces.h"

int
flm_byte_spelled_by (gunichar code)
{
  if (code < 256)
    return (code >= 33 && code <= 126) || (code >= 161 && code != 173) ? (int)code : -1;
  if (code >= FLM_SPELLING_END)
    return -1;
  /* The invisible bytes are 0 to 32, 127 to 160, and 173.  */
  const int index = (int)code - 256;
  return index <= 32 ? index : index <= 66 ? index + 94 : 173;
}

FlmTokenizer *
flm_tokenizer_new_empty (void)
{
  FlmTokenizer *tokenizer = g_new0 (FlmTokenizer, 1);
  tokenizer->pieces = flm_lexicon_new ();
  tokenizer->merges = g_array_new (FALSE, FALSE, sizeof (FlmMerge));
  tokenizer->ranks = flm_lexicon_new ();
  memset (tokenizer->byte_ranks, 0xff, sizeof tokenizer->byte_ranks);
  tokenizer->thinning = 1;
  return tokenizer;
}

/** Bytes are numbered in the order of the characters that spell them.  */

void
flm_tokenizer_complete_bytes (FlmTokenizer *tokenizer)
{
  for (gunichar code = 0; code < FLM_SPELLING_END; code++)
    {
      const int byte = flm_byte_spelled_by (code);
      if (byte < 0)
        continue;
      const FlmText text = { &(const char){ (char)byte }, 1 };
      const uint32_t piece = flm_lexicon_find (tokenizer->pieces, text);
      tokenizer->byte_pieces[byte]
          = piece != FLM_ABSENT ? piece : flm_lexicon_add (tokenizer->pieces, text);
    }
}

FlmTokenizer *
flm_tokenizer_new_bytes (void)
{
  FlmTokenizer *tokenizer = flm_tokenizer_new_empty ();
  flm_tokenizer_complete_bytes (tokenizer);
  return tokenizer;
}

GString *
flm_tokenizer_join (const FlmTokenizer *tokenizer, FlmPair pair)
{
  const FlmText left = flm_lexicon_entry (tokenizer->pieces, pair.left);
  const FlmText right = flm_lexicon_entry (tokenizer->pieces, pair.right);
  return g_string_append_len (g_string_new_len (left.bytes, (gssize)left.size), right.bytes,
                              (gssize)right.size);
}

void
flm_tokenizer_add_merge (FlmTokenizer *tokenizer, FlmMerge merge)
{
  const FlmText result = flm_lexicon_entry (tokenizer->pieces, merge.result);
  if (result.size == 2)
    tokenizer->byte_ranks[(uint8_t)result.bytes[0]][(uint8_t)result.bytes[1]]
        = tokenizer->merges->len;
  flm_lexicon_add (tokenizer->ranks, (FlmText){ (const char *)&merge.pair, sizeof merge.pair });
  g_array_append_val (tokenizer->merges, merge);
}

void
flm_tokenizer_free (FlmTokenizer *tokenizer)
{
  if (!tokenizer)
    return;
  flm_lexicon_free (tokenizer->pieces);
  g_array_unref (tokenizer->merges);
  flm_lexicon_free (tokenizer->ranks);
  g_free (tokenizer);
}

uint32_t
flm_tokenizer_vocabulary (const FlmTokenizer *tokenizer)
{
  return flm_lexicon_count (tokenizer->pieces) + FLM_TOKEN_FIRST_PIECE;
}

uint32_t
flm_tokenizer_thinning (const FlmTokenizer *tokenizer)
{
  return tokenizer->thinning;
}

FlmText
flm_tokenizer_decode (const FlmTokenizer *tokenizer, uint32_t id)
{
  g_assert (id < flm_tokenizer_vocabulary (tokenizer));
  if (id < FLM_TOKEN_FIRST_PIECE)
    return (FlmText){ "", 0 };
  return flm_lexicon_entry (tokenizer->pieces, id - FLM_TOKEN_FIRST_PIECE);
}
