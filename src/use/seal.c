/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Recognising test text

    A text's @dfn{skeleton} is its letters and digits, decomposed and in lower
    case.  A test document is covered by half-overlapping windows of its
    skeleton, as wide as the first of 96, 48 and 24 bytes that fits, so any 144
    bytes of it hold a whole window.  The corpus's passage finder looks for them.
    A document too short for any window is known only where it is a whole line
    or a whole document.  */

#include "use/seal.h"

#include "corpus/overlap.h"

enum
{
  WIDEST = 96,
  NARROWEST = 24
};

static void
append_skeleton (GString *skeleton, FlmText text, bool symbolic)
{
  for (const char *at = text.bytes; at < text.bytes + text.size; at = g_utf8_next_char (at))
    if ((unsigned char)*at < 0x80)
      {
        if (symbolic ? g_ascii_isgraph (*at) : g_ascii_isalnum (*at))
          g_string_append_c (skeleton, g_ascii_tolower (*at));
      }
    else
      {
        gunichar parts[G_UNICHAR_MAX_DECOMPOSITION_LENGTH];
        const size_t count
            = g_unichar_fully_decompose (g_utf8_get_char (at), TRUE, parts, G_N_ELEMENTS (parts));
        for (size_t i = 0; i < count; i++)
          if (symbolic ? g_unichar_isgraph (parts[i]) && !g_unichar_isspace (parts[i])
                       : g_unichar_isalnum (parts[i]))
            g_string_append_unichar (skeleton, g_unichar_tolower (g_unichar_toupper (parts[i])));
      }
}

/* Whether the text is mostly not letters, so that only its spaces are to be left out.  */
static bool
is_symbolic (const GArray *documents)
{
  size_t letters = 0, others = 0;
  for (size_t i = 0; i < documents->len; i++)
    {
      const FlmText text = g_array_index (documents, FlmText, i);
      for (const char *at = text.bytes; at < text.bytes + text.size; at = g_utf8_next_char (at))
        {
          const gunichar character = g_utf8_get_char (at);
          if (g_unichar_isalnum (character))
            letters++;
          else if (!g_unichar_isspace (character))
            others++;
        }
    }
  return letters < others;
}

/* Pieces of skeletons, each with the number of the text that it came from.  */
typedef struct
{
  GArray *texts, *origins;
} Pieces;

static void
add_piece (Pieces *pieces, const char *bytes, size_t size, size_t origin)
{
  if (!pieces->texts)
    *pieces = (Pieces){ g_array_new (FALSE, FALSE, sizeof (FlmText)),
                        g_array_new (FALSE, FALSE, sizeof (size_t)) };
  g_array_append_vals (pieces->texts, &(FlmText){ bytes, size }, 1);
  g_array_append_val (pieces->origins, origin);
}

static void
clear_pieces (Pieces *pieces)
{
  g_clear_pointer (&pieces->texts, g_array_unref);
  g_clear_pointer (&pieces->origins, g_array_unref);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Pieces, clear_pieces)

/** A text is searched with the end of those before it, so that a window may lie across a cut.  A text
    or line that is shorter than any window is also a piece by itself.  */

static Pieces
cut_for_search (const GArray *texts, bool symbolic, GStringChunk *store)
{
  Pieces pieces = { 0 };
  g_autoptr (GString) skeleton = g_string_new (NULL);
  add_piece (&pieces, "", 0, 0);
  for (size_t i = 0; texts && i < texts->len; i++)
    {
      const FlmText text = g_array_index (texts, FlmText, i);
      g_string_erase (skeleton, 0, (gssize)(skeleton->len - MIN (skeleton->len, WIDEST - 1)));
      const size_t start = skeleton->len;
      for (size_t at = 0, end; at < text.size; at = end)
        {
          const char *feed = memchr (text.bytes + at, '\n', text.size - at);
          const size_t line = skeleton->len;
          end = feed ? (size_t)(feed - text.bytes) + 1 : text.size;
          append_skeleton (skeleton, (FlmText){ text.bytes + at, end - at }, symbolic);
          if (skeleton->len - line < NARROWEST)
            add_piece (&pieces, g_string_chunk_insert_const (store, skeleton->str + line),
                       skeleton->len - line, i);
        }
      const char *kept = g_string_chunk_insert (store, skeleton->str);
      add_piece (&pieces, kept, skeleton->len, i);
      if (skeleton->len - start < NARROWEST)
        add_piece (&pieces, kept + start, skeleton->len - start, i);
    }
  return pieces;
}

/* The windows of the documents whose skeletons call for WIDTH.  */
static Pieces
cover (const GPtrArray *skeletons, size_t width)
{
  Pieces windows = { 0 };
  for (size_t i = 0; i < skeletons->len; i++)
    {
      const char *skeleton = skeletons->pdata[i];
      const size_t size = strlen (skeleton), last = size - MIN (size, width);
      if (size < (width == NARROWEST ? 1 : width) || (width < WIDEST && size >= 2 * width))
        continue;
      for (size_t start = 0; start < last; start += width / 2)
        add_piece (&windows, skeleton + start, width, i);
      add_piece (&windows, skeleton + last, size - last, i);
    }
  return windows;
}

bool
flm_seal_is_broken (const GArray *test, const GArray *offered, const GArray *known,
                    FlmBreach *breach)
{
  const bool symbolic = is_symbolic (test);
  g_autoptr (GPtrArray) skeletons = g_ptr_array_new_with_free_func (g_free);
  for (size_t i = 0; i < test->len; i++)
    {
      GString *skeleton = g_string_new (NULL);
      append_skeleton (skeleton, g_array_index (test, FlmText, i), symbolic);
      g_ptr_array_add (skeletons, g_string_free (skeleton, FALSE));
    }
  g_autoptr (GStringChunk) store = g_string_chunk_new (1 << 16);
  g_auto (Pieces) searched = cut_for_search (offered, symbolic, store);
  g_auto (Pieces) excusing = cut_for_search (known, symbolic, store);
  *breach = (FlmBreach){ SIZE_MAX, SIZE_MAX };
  for (size_t width = WIDEST; width >= NARROWEST; width /= 2)
    {
      g_auto (Pieces) windows = cover (skeletons, width);
      if (!windows.texts)
        continue;
      g_autofree uint32_t *found = flm_overlap_locate (windows.texts, searched.texts, width);
      g_autofree uint32_t *excused = flm_overlap_locate (windows.texts, excusing.texts, width);
      for (size_t i = 0; i < windows.texts->len; i++)
        if (found[i] != FLM_NOT_FOUND && excused[i] == FLM_NOT_FOUND)
          {
            const FlmBreach own = { g_array_index (searched.origins, size_t, found[i]),
                                    g_array_index (windows.origins, size_t, i) };
            if (own.place < breach->place
                || (own.place == breach->place && own.document < breach->document))
              *breach = own;
          }
    }
  return breach->place != SIZE_MAX;
}
