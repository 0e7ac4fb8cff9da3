/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Prints the seconds taken to fit 4,096 ids on a WikiText file, and to encode it.
   The command that does both, prepare, does too much else to show either.  */

#include "base/libraries.h"
#include "corpus/corpus.h"

#include <stdio.h>

int
main (int count, char **arguments)
{
  flm_libraries_start ();
  g_autoptr (GError) error = NULL;
  const FlmTextSource source = { .path = count == 2 ? arguments[1] : "" };
  const FlmTextLayout layout = { .format = FLM_TEXT_WIKITEXT };
  g_autoptr (FlmDocuments) documents = flm_source_read (&source, &layout, NULL, &error);
  if (!documents)
    {
      fprintf (stderr, "%s\n", error->message);
      return 1;
    }
  g_autoptr (GTimer) timer = g_timer_new ();
  g_autoptr (FlmTokenizer) tokenizer = flm_tokenizer_fit (documents, 4096);
  const double fitted = g_timer_elapsed (timer, NULL);
  flm_tokens_free (flm_tokens_encode (tokenizer, documents, "train", NULL, NULL));
  printf ("%.4f %.4f\n", fitted, g_timer_elapsed (timer, NULL) - fitted);
  return 0;
}
