/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Recognising test text

    A text's @dfn{skeleton} is its letters and digits, decomposed and in lower
    case.  A test document is covered by half-overlapping windows of its
    skeleton, as wide as the first of 96, 48 and 24 bytes that fits, so any 144
    bytes of it hold a whole window.  A rolling hash finds them in linear time.
    A document too short for any window is known only where it is a whole line
    or a whole document.  */

#include "study/seal.h"

static const size_t widths[] = { 96, 48, 24 };
static const uint64_t hash_base = UINT64_C (0x9e3779b97f4a7c15);

typedef struct
{
  uint64_t hash; /* first, as g_int64_hash wants it */
  size_t document;
  size_t place; /* where it was first met */
} Window;

struct FlmSeal
{
  bool symbolic; /* the test set is mostly not letters, so only spaces are left out */
  bool used[G_N_ELEMENTS (widths)];
  bool has_short;
  GHashTable *windows;
  GHashTable *noted; /* some of the same windows */
  GString *skeleton; /* of the present text, after the end of the last */
};

typedef void Visit (FlmSeal *seal, Window *window, size_t place);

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

static FlmText
text_of (const GPtrArray *documents, size_t index)
{
  GBytes *document = documents->pdata[index];
  return (FlmText){ g_bytes_get_data (document, NULL), g_bytes_get_size (document) };
}

static uint64_t
hash_of (const char *bytes, size_t size)
{
  uint64_t hash = 0;
  for (size_t i = 0; i < size; i++)
    hash = hash * hash_base + (unsigned char)bytes[i];
  return hash;
}

static void
add_window (FlmSeal *seal, const char *bytes, size_t size, size_t document)
{
  const Window window = { .hash = hash_of (bytes, size), .document = document };
  if (!g_hash_table_contains (seal->windows, &window))
    g_hash_table_add (seal->windows, g_memdup2 (&window, sizeof window));
}

static void
cover (FlmSeal *seal, const GString *skeleton, size_t document)
{
  for (size_t i = 0; i < G_N_ELEMENTS (widths); i++)
    if (skeleton->len >= widths[i])
      {
        const size_t last = skeleton->len - widths[i];
        for (size_t start = 0; start < last; start += widths[i] / 2)
          add_window (seal, skeleton->str + start, widths[i], document);
        add_window (seal, skeleton->str + last, widths[i], document);
        seal->used[i] = true;
        return;
      }
  if (skeleton->len > 0)
    add_window (seal, skeleton->str, skeleton->len, document);
  seal->has_short |= skeleton->len > 0;
}

static bool
is_symbolic (const GPtrArray *documents)
{
  size_t letters = 0, others = 0;
  for (size_t i = 0; i < documents->len; i++)
    {
      const FlmText text = text_of (documents, i);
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

FlmSeal *
flm_seal_new (const GPtrArray *test)
{
  FlmSeal *seal = g_new (FlmSeal, 1);
  *seal = (FlmSeal){ .symbolic = is_symbolic (test),
                     .windows = g_hash_table_new_full (g_int64_hash, g_int64_equal, g_free, NULL),
                     .noted = g_hash_table_new (NULL, NULL),
                     .skeleton = g_string_new (NULL) };
  for (size_t i = 0; i < test->len; i++)
    {
      append_skeleton (seal->skeleton, text_of (test, i), seal->symbolic);
      cover (seal, seal->skeleton, i);
      g_string_truncate (seal->skeleton, 0);
    }
  return seal;
}

void
flm_seal_free (FlmSeal *seal)
{
  g_hash_table_unref (seal->noted);
  g_hash_table_unref (seal->windows);
  g_string_free (seal->skeleton, TRUE);
  g_free (seal);
}

static void
look_up (FlmSeal *seal, uint64_t hash, Visit *visit, size_t place)
{
  Window *window = g_hash_table_lookup (seal->windows, &hash);
  if (window)
    visit (seal, window, place);
}

static void
slide (FlmSeal *seal, size_t width, Visit *visit, size_t place)
{
  const unsigned char *bytes = (const unsigned char *)seal->skeleton->str;
  uint64_t leaving = 1, hash = 0;
  for (size_t i = 0; i < width; i++)
    leaving *= hash_base;
  for (size_t i = 0; i < seal->skeleton->len; i++)
    {
      hash = hash * hash_base + bytes[i] - (i >= width ? leaving * bytes[i - width] : 0);
      if (i + 1 >= width)
        look_up (seal, hash, visit, place);
    }
}

static void
look_up_whole (FlmSeal *seal, size_t start, Visit *visit, size_t place)
{
  const size_t size = seal->skeleton->len - start;
  if (seal->has_short && size > 0 && size < widths[G_N_ELEMENTS (widths) - 1])
    look_up (seal, hash_of (seal->skeleton->str + start, size), visit, place);
}

static void
search (FlmSeal *seal, FlmText text, Visit *visit, size_t place)
{
  GString *skeleton = seal->skeleton;
  g_string_erase (skeleton, 0, (gssize)(skeleton->len - MIN (skeleton->len, widths[0] - 1)));
  const size_t start = skeleton->len;
  for (size_t at = 0; at < text.size;)
    {
      const char *feed = memchr (text.bytes + at, '\n', text.size - at);
      const size_t end = feed ? (size_t)(feed - text.bytes) + 1 : text.size;
      const size_t line = skeleton->len;
      append_skeleton (skeleton, (FlmText){ text.bytes + at, end - at }, seal->symbolic);
      look_up_whole (seal, line, visit, place);
      at = end;
    }
  look_up_whole (seal, start, visit, place);
  for (size_t i = 0; i < G_N_ELEMENTS (widths); i++)
    if (seal->used[i])
      slide (seal, widths[i], visit, place);
}

static void
note (FlmSeal *seal, Window *window, size_t place)
{
  if (g_hash_table_add (seal->noted, window))
    window->place = place;
}

static void
forget (FlmSeal *seal, Window *window, G_GNUC_UNUSED size_t place)
{
  g_hash_table_remove (seal->noted, window);
}

void
flm_seal_inspect (FlmSeal *seal, FlmText text, size_t place)
{
  search (seal, text, note, place);
}

void
flm_seal_excuse (FlmSeal *seal, const GPtrArray *documents)
{
  g_string_truncate (seal->skeleton, 0);
  for (size_t i = 0; i < documents->len && g_hash_table_size (seal->noted) > 0; i++)
    search (seal, text_of (documents, i), forget, 0);
}

bool
flm_seal_is_broken (const FlmSeal *seal, FlmBreach *breach)
{
  *breach = (FlmBreach){ SIZE_MAX, SIZE_MAX };
  GHashTableIter next;
  g_hash_table_iter_init (&next, seal->noted);
  for (void *key; g_hash_table_iter_next (&next, &key, NULL);)
    {
      const Window *window = key;
      if (window->place < breach->place
          || (window->place == breach->place && window->document < breach->document))
        *breach = (FlmBreach){ window->place, window->document };
    }
  return g_hash_table_size (seal->noted) > 0;
}
