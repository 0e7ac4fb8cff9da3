/* SPDX-License-Identifier: GPL-3.0-or-later */

/** The cache's layout

    All numbers are little-endian, and each array is aligned to its elements.

    @multitable @columnfractions .25 .3 .45
    @item header @tab 48 bytes @tab
    @item bounds @tab uint64, documents + 1 @tab where each document's ids begin
    @item sizes @tab uint32, vocabulary @tab the bytes that each id stands for
    @item ids @tab uint16 or uint32 @tab the narrower if every id fits
    @item prefix @tab UTF-8 @tab of the documents' names
    @end multitable  */

#include "corpus/tokens.h"

enum
{
  FORMAT = 1
};

static const char magic[8] = { 'F', 'L', 'M', 'T', 'O', 'K', 'E', 'N' };

typedef struct
{
  char magic[8];
  uint32_t format;
  uint32_t vocabulary;
  uint64_t documents;
  uint64_t ids; /* with boundaries */
  uint64_t bytes;
  uint32_t id_size;
  uint32_t prefix_size;
} Header;

G_STATIC_ASSERT (sizeof (Header) == 48);

struct FlmTokens
{
  GBytes *image;
  Header header;
  const uint64_t *bounds;
  const uint32_t *sizes;
  const char *ids;
  char *prefix;
};

static uint32_t
id_size_for (uint32_t vocabulary)
{
  return vocabulary <= 1 << 16 ? sizeof (uint16_t) : sizeof (uint32_t);
}

static uint64_t
sizes_offset (const Header *header)
{
  return sizeof *header + (header->documents + 1) * sizeof (uint64_t);
}

static uint64_t
ids_offset (const Header *header)
{
  return sizes_offset (header) + header->vocabulary * sizeof (uint32_t);
}

static uint64_t
prefix_offset (const Header *header)
{
  return ids_offset (header) + header->ids * header->id_size;
}

/* IMAGE is as long as HEADER says, and aligned as malloc and mmap align.  */
static FlmTokens *
view (GBytes *image, const Header *header)
{
  const char *bytes = g_bytes_get_data (image, NULL);
  FlmTokens *tokens = g_new (FlmTokens, 1);
  *tokens = (FlmTokens){ g_bytes_ref (image),
                         *header,
                         (const void *)(bytes + sizeof *header),
                         (const void *)(bytes + sizes_offset (header)),
                         bytes + ids_offset (header),
                         g_strndup (bytes + prefix_offset (header), header->prefix_size) };
  return tokens;
}

static void
append_ids (GString *image, Header *header, const uint32_t *ids, size_t count)
{
  const size_t start = image->len;
  void *target = g_string_set_size (image, start + count * header->id_size)->str + start;
  if (header->id_size == sizeof (uint32_t))
    memcpy (target, ids, count * sizeof *ids);
  else
    for (size_t i = 0; i < count; i++)
      ((uint16_t *)target)[i] = (uint16_t)ids[i];
  header->ids += count;
}

static void
append_documents (GString *image, Header *header, const FlmTokenizer *tokenizer,
                  const FlmDocuments *documents)
{
  g_autoptr (FlmEncoder) encoder = flm_encoder_new (tokenizer);
  g_autoptr (GArray) ids = g_array_new (FALSE, FALSE, sizeof (uint32_t));
  for (size_t i = 0; i < header->documents; i++)
    {
      const FlmText text = flm_documents_text (documents, i);
      append_ids (image, header, &(const uint32_t){ FLM_TOKEN_OPEN }, 1);
      for (size_t start = 0; start < text.size;)
        {
          start = flm_encoder_encode_part (encoder, text, start, g_array_set_size (ids, 0));
          append_ids (image, header, &g_array_index (ids, uint32_t, 0), ids->len);
        }
      append_ids (image, header, &(const uint32_t){ FLM_TOKEN_CLOSE }, 1);
      ((uint64_t *)(void *)(image->str + sizeof *header))[i + 1] = header->ids;
    }
}

FlmTokens *
flm_tokens_encode (const FlmTokenizer *tokenizer, const FlmDocuments *documents, const char *prefix)
{
  const uint32_t vocabulary = flm_tokenizer_vocabulary (tokenizer);
  Header header = { .format = FORMAT,
                    .vocabulary = vocabulary,
                    .documents = flm_documents_count (documents),
                    .bytes = flm_documents_size (documents),
                    .id_size = id_size_for (vocabulary),
                    .prefix_size = (uint32_t)strlen (prefix) };
  memcpy (header.magic, magic, sizeof magic);

  GString *draft = g_string_set_size (g_string_new (NULL), (size_t)ids_offset (&header));
  memset (draft->str, 0, draft->len);
  uint32_t *sizes = (void *)(draft->str + sizes_offset (&header));
  for (uint32_t id = 0; id < vocabulary; id++)
    sizes[id] = (uint32_t)flm_tokenizer_decode (tokenizer, id).size;
  append_documents (draft, &header, tokenizer, documents);
  g_string_append (draft, prefix);
  memcpy (draft->str, &header, sizeof header);

  g_autoptr (GBytes) image = g_string_free_to_bytes (draft);
  return view (image, &header);
}

static inline uint32_t
id_at (const FlmTokens *tokens, uint64_t index)
{
  const void *ids = tokens->ids;
  return tokens->header.id_size == sizeof (uint16_t) ? ((const uint16_t *)ids)[index]
                                                     : ((const uint32_t *)ids)[index];
}

/* Adds the document's bytes to *BYTES, unless it is malformed.  */
static bool
check_document (const FlmTokens *tokens, size_t document, uint64_t *bytes)
{
  const uint64_t start = tokens->bounds[document], end = tokens->bounds[document + 1];
  if (end > tokens->header.ids || end < start + 3 || id_at (tokens, start) != FLM_TOKEN_OPEN
      || id_at (tokens, end - 1) != FLM_TOKEN_CLOSE)
    return false;
  uint64_t sum = 0;
  for (uint64_t i = start + 1; i < end - 1; i++)
    {
      const uint32_t id = id_at (tokens, i);
      if (id < FLM_TOKEN_FIRST_PIECE || id >= tokens->header.vocabulary)
        return false;
      sum += tokens->sizes[id];
    }
  *bytes += sum;
  return sum <= FLM_TEXT_LIMIT;
}

/* What is wrong with the arrays, or NULL.  */
static const char *
find_damage (const FlmTokens *tokens)
{
  const Header *header = &tokens->header;
  if (!g_utf8_validate_len (tokens->prefix, header->prefix_size, NULL))
    return "its name is not text";
  for (uint32_t id = 0; id < header->vocabulary; id++)
    if ((tokens->sizes[id] == 0) != (id < FLM_TOKEN_FIRST_PIECE))
      return "an id has an impossible length";
  if (tokens->bounds[0] != 0 || tokens->bounds[header->documents] != header->ids)
    return "its documents do not cover its ids";
  uint64_t bytes = 0;
  for (size_t i = 0; i < header->documents; i++)
    if (!check_document (tokens, i, &bytes))
      return "a document has a wrong boundary or an id out of range";
  return bytes == header->bytes ? NULL : "its ids do not add up to its count of bytes";
}

static bool
read_header (GBytes *image, const char *name, Header *header, GError **error)
{
  const size_t size = g_bytes_get_size (image);
  if (size < sizeof *header || memcmp (g_bytes_get_data (image, NULL), magic, sizeof magic) != 0)
    return flm_fail (error, FLM_ERROR_INPUT, "%s: not a token cache", name);
  memcpy (header, g_bytes_get_data (image, NULL), sizeof *header);
  if (header->format != FORMAT)
    return flm_fail (error, FLM_ERROR_INPUT,
                     "%s: a token cache of format %u, but this release reads format %d", name,
                     header->format, FORMAT);
  if (header->vocabulary < FLM_LEAST_VOCABULARY || header->vocabulary > FLM_MOST_VOCABULARY
      || header->id_size != id_size_for (header->vocabulary) || header->documents == 0
      || header->documents > size || header->ids > size
      || prefix_offset (header) + header->prefix_size != size)
    return flm_fail (error, FLM_ERROR_INPUT,
                     "%s: a damaged token cache: its header does not fit its %zu bytes", name,
                     size);
  return true;
}

FlmTokens *
flm_tokens_parse (GBytes *image, const char *name, GError **error)
{
  Header header;
  if (!read_header (image, name, &header, error))
    return NULL;
  g_autoptr (FlmTokens) tokens = view (image, &header);
  const char *damage = find_damage (tokens);
  if (!damage)
    return g_steal_pointer (&tokens);
  g_set_error (error, FLM_ERROR, FLM_ERROR_INPUT, "%s: a damaged token cache: %s", name, damage);
  return NULL;
}

void
flm_tokens_free (FlmTokens *tokens)
{
  if (!tokens)
    return;
  g_bytes_unref (tokens->image);
  g_free (tokens->prefix);
  g_free (tokens);
}

GBytes *
flm_tokens_image (const FlmTokens *tokens)
{
  return tokens->image;
}

uint32_t
flm_tokens_vocabulary (const FlmTokens *tokens)
{
  return tokens->header.vocabulary;
}

FlmTextCount
flm_tokens_count (const FlmTokens *tokens)
{
  const Header *header = &tokens->header;
  return (FlmTextCount){ header->documents, header->ids - 2 * header->documents, header->bytes };
}

/** All names have as many digits as the last, so that sorting them keeps the
    order of the documents.  */

char *
flm_tokens_name (const FlmTokens *tokens, size_t document)
{
  int digits = 4;
  for (uint64_t rest = (tokens->header.documents - 1) / 10000; rest > 0; rest /= 10)
    digits++;
  return g_strdup_printf ("%s-%0*zu", tokens->prefix, digits, document);
}

size_t
flm_tokens_length (const FlmTokens *tokens, size_t document)
{
  g_assert (document < tokens->header.documents);
  return (size_t)(tokens->bounds[document + 1] - tokens->bounds[document]);
}

void
flm_tokens_copy (const FlmTokens *tokens, size_t document, size_t first, size_t count,
                 uint32_t *restrict ids)
{
  g_assert (first + count <= flm_tokens_length (tokens, document));
  const uint64_t start = tokens->bounds[document] + first;
  for (size_t i = 0; i < count; i++)
    ids[i] = id_at (tokens, start + i);
}

uint64_t
flm_tokens_bytes_of (const FlmTokens *tokens, const uint32_t *ids, size_t count)
{
  uint64_t bytes = 0;
  for (size_t i = 0; i < count; i++)
    bytes += tokens->sizes[ids[i]];
  return bytes;
}

uint64_t
flm_tokens_size (const FlmTokens *tokens, size_t document)
{
  uint64_t bytes = 0;
  for (uint64_t i = tokens->bounds[document]; i < tokens->bounds[document + 1]; i++)
    bytes += tokens->sizes[id_at (tokens, i)];
  return bytes;
}

GPtrArray *
flm_tokens_decode (const FlmTokens *tokens, const FlmTokenizer *tokenizer)
{
  GPtrArray *texts = g_ptr_array_new_with_free_func ((GDestroyNotify)g_bytes_unref);
  g_autoptr (GString) text = g_string_new (NULL);
  for (size_t document = 0; document < tokens->header.documents; document++)
    {
      g_string_truncate (text, 0);
      for (uint64_t i = tokens->bounds[document]; i < tokens->bounds[document + 1]; i++)
        {
          const FlmText piece = flm_tokenizer_decode (tokenizer, id_at (tokens, i));
          g_string_append_len (text, piece.bytes, (gssize)piece.size);
        }
      g_ptr_array_add (texts, g_bytes_new (text->str, text->len));
    }
  return texts;
}
