/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Keeping documents

    All the text of a source lies in one block, which selections share.  A
    document costs sixteen bytes beside its text, since a source is shorter than
    @math{2^{32}} bytes.  */

#include "corpus/documents.h"

typedef struct
{
  uint32_t start, size;
  uint32_t file, line;
} Place;

struct FlmDocuments
{
  GBytes *text;
  GArray *places;
  GPtrArray *files;
  GByteArray *file_sources;
};

static const Place *
place_of (const FlmDocuments *documents, size_t index)
{
  g_assert (index < documents->places->len);
  return &g_array_index (documents->places, Place, index);
}

size_t
flm_documents_count (const FlmDocuments *documents)
{
  return documents->places->len;
}

FlmText
flm_documents_text (const FlmDocuments *documents, size_t index)
{
  const Place *place = place_of (documents, index);
  const char *text = g_bytes_get_data (documents->text, NULL);
  return (FlmText){ text + place->start, place->size };
}

uint64_t
flm_documents_size (const FlmDocuments *documents)
{
  uint64_t size = 0;
  for (size_t i = 0; i < documents->places->len; i++)
    size += place_of (documents, i)->size;
  return size;
}

FlmDigest
flm_documents_digest (const FlmDocuments *documents)
{
  g_autoptr (FlmHasher) hasher = flm_hasher_new ();
  for (size_t i = 0; i < documents->places->len; i++)
    {
      const FlmText text = flm_documents_text (documents, i);
      flm_hasher_add (hasher, text.bytes, text.size);
    }
  return flm_hasher_digest (hasher);
}

uint32_t
flm_documents_source (const FlmDocuments *documents, size_t index)
{
  return documents->file_sources->data[place_of (documents, index)->file];
}

char *
flm_documents_origin (const FlmDocuments *documents, size_t index)
{
  const Place *place = place_of (documents, index);
  return g_strdup_printf ("%s:%u", (const char *)documents->files->pdata[place->file], place->line);
}

FlmDocuments *
flm_documents_select (const FlmDocuments *documents, const uint8_t *labels, uint8_t label)
{
  FlmDocuments *selection = g_new (FlmDocuments, 1);
  selection->text = g_bytes_ref (documents->text);
  selection->files = g_ptr_array_ref (documents->files);
  selection->file_sources = g_byte_array_ref (documents->file_sources);
  selection->places = g_array_new (FALSE, FALSE, sizeof (Place));
  for (size_t i = 0; i < documents->places->len; i++)
    if (labels[i] == label)
      g_array_append_vals (selection->places, place_of (documents, i), 1);
  return selection;
}

void
flm_documents_free (FlmDocuments *documents)
{
  if (!documents)
    return;
  g_bytes_unref (documents->text);
  g_array_unref (documents->places);
  g_ptr_array_unref (documents->files);
  g_byte_array_unref (documents->file_sources);
  g_free (documents);
}

FlmTextDraft *
flm_text_draft_new (void)
{
  FlmTextDraft *draft = g_new0 (FlmTextDraft, 1);
  draft->text = g_string_new (NULL);
  draft->places = g_array_new (FALSE, FALSE, sizeof (Place));
  draft->files = g_ptr_array_new_with_free_func (g_free);
  draft->file_sources = g_byte_array_new ();
  return draft;
}

void
flm_text_draft_enter_file (FlmTextDraft *draft, const char *name)
{
  g_string_truncate (draft->text, draft->end);
  g_ptr_array_add (draft->files, g_strdup (name));
  g_byte_array_append (draft->file_sources, &draft->source, 1);
}

void
flm_text_draft_keep (FlmTextDraft *draft, FlmText part)
{
  g_assert (part.size <= draft->text->len - draft->end);
  char *target = draft->text->str + draft->end;
  if (target != part.bytes)
    memmove (target, part.bytes, part.size);
  draft->end += part.size;
}

bool
flm_text_draft_end_document (FlmTextDraft *draft, size_t line)
{
  const FlmText text = { draft->text->str + draft->start, draft->end - draft->start };
  if (flm_text_strip (text).size == 0)
    {
      draft->end = draft->start;
      return false;
    }
  const Place place
      = { (uint32_t)draft->start, (uint32_t)text.size, draft->files->len - 1, (uint32_t)line };
  g_array_append_val (draft->places, place);
  draft->start = draft->end;
  return true;
}

FlmDocuments *
flm_text_draft_finish (FlmTextDraft *draft)
{
  FlmDocuments *documents = g_new (FlmDocuments, 1);
  char *text = g_realloc (g_string_free (draft->text, FALSE), draft->end);
  *documents = (FlmDocuments){ g_bytes_new_take (text, draft->end), draft->places, draft->files,
                               draft->file_sources };
  g_free (draft);
  return documents;
}

void
flm_text_draft_free (FlmTextDraft *draft)
{
  flm_documents_free (flm_text_draft_finish (draft));
}
