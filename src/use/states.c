/* SPDX-License-Identifier: GPL-3.0-or-later */

/** States as NumPy arrays

    A predictor reads the documents a token at a time, as it would a prompt.
    All states are held in memory until the file is written.  */

#include "use/states.h"

#include "base/file.h"
#include "base/machine.h"
#include "graph/npy.h"
#include "graph/zip.h"
#include "model/score.h"

#define MOST_ARRAY_BYTES (UINT32_MAX - 65536) /* of one member of a zip file */
#define ORDER (G_BYTE_ORDER == G_LITTLE_ENDIAN ? "<" : ">")

/* The arrays that tell this file from any other, and are small.  */
static const char *const marks[] = { "document_names", "position", NULL };

typedef struct
{
  size_t rows, neurons;
  float *fast, *slow;
  uint32_t *document, *position, *id;
} States;

static void
record_document (FlmPredictor *predictor, FlmSequence sequence, uint32_t document, size_t row,
                 const States *states)
{
  flm_predictor_feed (predictor, sequence.ids[0]);
  for (size_t t = 1; t < sequence.length; t++, row++)
    {
      flm_predictor_feed (predictor, sequence.ids[t]);
      flm_predictor_state (predictor, states->fast + row * states->neurons,
                           states->slow + row * states->neurons);
      states->document[row] = document;
      states->position[row] = (uint32_t)(t - 1);
      states->id[row] = sequence.ids[t];
    }
}

/* KIND is as in "f4".  With no COLUMNS, a vector.  */
static FlmZipMember
array (const char *name, const char *kind, size_t rows, size_t columns, const void *data)
{
  g_autofree char *type = g_strconcat (ORDER, kind, NULL);
  g_autofree char *shape
      = columns ? g_strdup_printf ("(%zu, %zu)", rows, columns) : g_strdup_printf ("(%zu,)", rows);
  return (FlmZipMember){ name, flm_npy_header (type, shape), data,
                         rows * MAX (columns, 1) * (size_t)g_ascii_digit_value (kind[1]) };
}

static bool
write_arrays (const States *states, const FlmGraph *graph, const FlmPassages *passages,
              const char *path, GError **error)
{
  g_autoptr (GPtrArray) names = g_ptr_array_new ();
  for (size_t i = 0; i < passages->count; i++)
    g_ptr_array_add (names, passages->names[i]);
  const FlmZipMember members[] = {
    { marks[0], flm_npy_of_texts (names), "", 0 },
    array (marks[1], "u4", states->rows, 0, states->position),
    array ("document", "u4", states->rows, 0, states->document),
    array ("id", "u4", states->rows, 0, states->id),
    array ("body_ids", "i8", states->neurons, 0, graph->body_ids),
    array ("fast", "f4", states->rows, states->neurons, states->fast),
    array ("slow", "f4", states->rows, states->neurons, states->slow),
  };
  const bool written = flm_zip_write (path, members, G_N_ELEMENTS (members), error);
  for (size_t i = 0; i < G_N_ELEMENTS (members); i++)
    g_string_free (members[i].header, TRUE);
  return written;
}

bool
flm_states_write (const FlmLearner *learner, const FlmGraph *graph, const FlmPassages *passages,
                  const char *path, GError **error)
{
  g_auto (FlmArena) arena = { 0 };
  size_t *first_rows = flm_arena_allocate (&arena, passages->count + 1, sizeof *first_rows);
  for (size_t i = 0; i < passages->count; i++)
    first_rows[i + 1] = first_rows[i] + passages->sequences[i].length - 1;
  const size_t rows = first_rows[passages->count], row_size = graph->neurons * sizeof (float);
  const uint64_t most = MIN (MOST_ARRAY_BYTES, flm_machine_memory () / 4) / row_size;
  if (rows > most)
    return flm_fail (error, FLM_ERROR_LIMIT,
                     "%s: the text has %zu tokens, and the states of %u neurons can be kept for at "
                     "most %ju; give less of it at a time",
                     path, rows, graph->neurons, (uintmax_t)most);
  const States states = { rows,
                          graph->neurons,
                          flm_arena_allocate (&arena, rows, row_size),
                          flm_arena_allocate (&arena, rows, row_size),
                          flm_arena_allocate (&arena, rows, sizeof (uint32_t)),
                          flm_arena_allocate (&arena, rows, sizeof (uint32_t)),
                          flm_arena_allocate (&arena, rows, sizeof (uint32_t)) };
  g_autoptr (FlmPredictor) predictor = flm_predictor_new (learner->model);
  for (size_t i = 0; i < passages->count; i++)
    record_document (predictor, passages->sequences[i], (uint32_t)i, first_rows[i], &states);
  return write_arrays (&states, graph, passages, path, error);
}

static bool
is_mark (const char *name)
{
  return g_strv_contains (marks, name);
}

bool
flm_states_is_own (const char *path, G_GNUC_UNUSED const void *data)
{
  g_autoptr (GBytes) file = flm_file_read (path, SIZE_MAX, NULL);
  g_autoptr (GHashTable) found
      = file ? flm_zip_read (file, is_mark, FLM_NPY_LIMIT, NULL, NULL) : NULL;
  return found && g_hash_table_size (found) == G_N_ELEMENTS (marks) - 1;
}
