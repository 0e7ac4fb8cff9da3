/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Making and checking a cache

    A cache is built as the bytes of its file, and one that is read is used where it lies.  It may
    come from a stranger, so all of it is checked once, and nothing need be checked afterwards.  */

#include "corpus/tokens-layout.h"

static const char magic[8] = { 'F', 'L', 'M', 'T', 'O', 'K', 'E', 'N' };

static uint32_t
id_size_for (uint32_t vocabulary)
{
  return vocabulary <= 1 << 16 ? sizeof (uint16_t) : sizeof (uint32_t);
}

static uint64_t
sizes_offset (const FlmCacheHeader *header)
{
  return sizeof *header + (header->documents + 1) * sizeof (uint64_t);
}

static uint64_t
ids_offset (const FlmCacheHeader *header)
{
  return sizes_offset (header) + header->vocabulary * sizeof (uint32_t);
}

static uint64_t
prefix_offset (const FlmCacheHeader *header)
{
  return ids_offset (header) + header->ids * header->id_size;
}

static uint64_t
labels_offset (const FlmCacheHeader *header)
{
  return prefix_offset (header) + header->prefix_size;
}

/* IMAGE is as long as HEADER says, and aligned as malloc and mmap align.  */
static FlmTokens *
view (GBytes *image, const FlmCacheHeader *header)
{
  const char *bytes = g_bytes_get_data (image, NULL);
  FlmTokens *tokens = g_new (FlmTokens, 1);
  *tokens
      = (FlmTokens){ .image = g_bytes_ref (image),
                     .header = *header,
                     .bounds = (const void *)(bytes + sizeof *header),
                     .sizes = (const void *)(bytes + sizes_offset (header)),
                     .ids = bytes + ids_offset (header),
                     .prefix = g_strndup (bytes + prefix_offset (header), header->prefix_size) };
  if (header->format == FLM_CACHE_PLAIN)
    return tokens;
  tokens->labels = (const uint8_t *)bytes + labels_offset (header);
  g_auto (GStrv) names = g_strsplit (tokens->prefix, "\n", FLM_MOST_SOURCES + 1);
  for (; names[0] && names[tokens->source_count + 1]; tokens->source_count++)
    tokens->source_names[tokens->source_count] = g_intern_string (names[tokens->source_count + 1]);
  tokens->prefix[strcspn (tokens->prefix, "\n")] = '\0';
  return tokens;
}

static void
append_ids (GString *image, FlmCacheHeader *header, const uint32_t *ids, size_t count)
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
append_documents (GString *image, FlmCacheHeader *header, const FlmTokenizer *tokenizer,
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
flm_tokens_encode (const FlmTokenizer *tokenizer, const FlmDocuments *documents, const char *prefix,
                   const char *const *source_names, const bool *overlaps)
{
  const uint32_t vocabulary = flm_tokenizer_vocabulary (tokenizer);
  FlmCacheHeader header = { .format = source_names ? FLM_CACHE_LABELLED : FLM_CACHE_PLAIN,
                            .vocabulary = vocabulary,
                            .documents = flm_documents_count (documents),
                            .bytes = flm_documents_size (documents),
                            .id_size = id_size_for (vocabulary) };
  memcpy (header.magic, magic, sizeof magic);

  GString *draft = g_string_set_size (g_string_new (NULL), (size_t)ids_offset (&header));
  memset (draft->str, 0, draft->len);
  uint32_t *sizes = (void *)(draft->str + sizes_offset (&header));
  for (uint32_t id = 0; id < vocabulary; id++)
    sizes[id] = (uint32_t)flm_tokenizer_decode (tokenizer, id).size;
  append_documents (draft, &header, tokenizer, documents);
  g_string_append (draft, prefix);
  for (size_t i = 0; source_names && source_names[i]; i++)
    g_string_append (g_string_append_c (draft, '\n'), source_names[i]);
  header.prefix_size = (uint32_t)(draft->len - prefix_offset (&header));
  for (size_t i = 0; source_names && i < header.documents; i++)
    g_string_append_c (draft, (char)(flm_documents_source (documents, i)
                                     + (overlaps && overlaps[i] ? FLM_LABEL_OVERLAPS : 0)));
  memcpy (draft->str, &header, sizeof header);

  g_autoptr (GBytes) image = g_string_free_to_bytes (draft);
  return view (image, &header);
}

/* Adds the document's bytes to *BYTES, unless it is malformed.  */
static bool
check_document (const FlmTokens *tokens, size_t document, uint64_t *bytes)
{
  const uint64_t start = tokens->bounds[document], end = tokens->bounds[document + 1];
  if (end > tokens->header.ids || end < start + 3 || flm_cache_id (tokens, start) != FLM_TOKEN_OPEN
      || flm_cache_id (tokens, end - 1) != FLM_TOKEN_CLOSE)
    return false;
  uint64_t sum = 0;
  for (uint64_t i = start + 1; i < end - 1; i++)
    {
      const uint32_t id = flm_cache_id (tokens, i);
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
  const FlmCacheHeader *header = &tokens->header;
  if (!g_utf8_validate_len (tokens->ids + header->ids * header->id_size, header->prefix_size, NULL))
    return "its name is not text";
  for (size_t i = 0; tokens->labels && i < header->documents; i++)
    if (tokens->labels[i] % FLM_LABEL_OVERLAPS >= tokens->source_count)
      return "a document is from a source without a name";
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
read_header (GBytes *image, const char *name, FlmCacheHeader *header, GError **error)
{
  const size_t size = g_bytes_get_size (image);
  if (size < sizeof *header || memcmp (g_bytes_get_data (image, NULL), magic, sizeof magic) != 0)
    return flm_fail (error, FLM_ERROR_INPUT, "%s: not a token cache", name);
  memcpy (header, g_bytes_get_data (image, NULL), sizeof *header);
  if (header->format != FLM_CACHE_PLAIN && header->format != FLM_CACHE_LABELLED)
    return flm_fail (error, FLM_ERROR_INPUT,
                     "%s: a token cache of format %u, but this release reads up to format %d", name,
                     header->format, FLM_CACHE_LABELLED);
  if (header->vocabulary < FLM_LEAST_VOCABULARY || header->vocabulary > FLM_MOST_VOCABULARY
      || header->id_size != id_size_for (header->vocabulary) || header->documents == 0
      || header->documents > size || header->ids > size
      || labels_offset (header) + (header->format == FLM_CACHE_LABELLED ? header->documents : 0)
             != size)
    return flm_fail (error, FLM_ERROR_INPUT,
                     "%s: a damaged token cache: its header does not fit its %zu bytes", name,
                     size);
  return true;
}

FlmTokens *
flm_tokens_parse (GBytes *image, const char *name, GError **error)
{
  FlmCacheHeader header;
  if (!read_header (image, name, &header, error))
    return NULL;
  g_autoptr (FlmTokens) tokens = view (image, &header);
  const char *damage = find_damage (tokens);
  if (!damage)
    return g_steal_pointer (&tokens);
  g_set_error (error, FLM_ERROR, FLM_ERROR_INPUT, "%s: a damaged token cache: %s", name, damage);
  return NULL;
}
