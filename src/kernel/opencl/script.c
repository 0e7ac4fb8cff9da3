/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Recording and merging

    The script with the most steps left names the next kernel, and every script whose next step has
    that kernel joins the launch.  A run that leaves some stages out, as a control may, thus falls
    in again with the others afterwards.

    A call of the driver costs microseconds, so the small transfers of all runs travel with the
    tables, and a kernel puts them in place.  */

#include "kernel/opencl/script.h"

enum
{
  LARGE_TRANSFER = 1 << 17, /* bytes */
  ALONE = -1
};

typedef struct
{
  FlmOperationId id;
  int family; /* successive steps of one id and family are one, unless they are ALONE */
  guint first, count;
} Step;

typedef struct
{
  size_t size;     /* in work-groups; in bytes for a large transfer */
  size_t operands; /* where they lie in the script; the place in the heap for a large transfer */
  void *host;
} Entry;

#define SIZE(name, type) sizeof (type),
static const guint operand_sizes[] = { FLM_LAUNCHES (SIZE) };

FlmScript
flm_script_new (void)
{
  return (FlmScript){ g_array_new (FALSE, FALSE, sizeof (Step)),
                      g_array_new (FALSE, FALSE, sizeof (Entry)), g_byte_array_new () };
}

void
flm_script_clear (FlmScript *script)
{
  g_array_unref (script->steps);
  g_array_unref (script->entries);
  g_byte_array_unref (script->operands);
}

static void
add_entry (FlmScript *script, FlmOperationId id, int family, Entry entry, const void *operands)
{
  if (entry.size == 0)
    return;
  if (operands)
    {
      entry.operands = script->operands->len;
      g_byte_array_append (script->operands, operands, operand_sizes[id]);
    }
  Step *last
      = script->steps->len ? &g_array_index (script->steps, Step, script->steps->len - 1) : NULL;
  if (last && last->id == id && last->family == family && family != ALONE)
    last->count++;
  else
    g_array_append_vals (script->steps, &(Step){ id, family, script->entries->len, 1 }, 1);
  g_array_append_val (script->entries, entry);
}

void
flm_script_launch (FlmScript *script, FlmOperationId kernel, const void *operands, size_t groups,
                   bool independent)
{
  add_entry (script, kernel, independent ? 0 : ALONE, (Entry){ .size = groups }, operands);
}

void
flm_script_transfer (FlmScript *script, FlmTransferKind kind, void *buffer, void *host,
                     size_t bytes)
{
  const size_t words = bytes / sizeof (uint32_t);
  if (kind != FLM_TRANSFER_CLEAR && bytes >= LARGE_TRANSFER)
    add_entry (script, kind == FLM_TRANSFER_UPLOAD ? FLM_OPERATION_WRITE : FLM_OPERATION_READ, 0,
               (Entry){ bytes, (uintptr_t)buffer, host }, NULL);
  else
    add_entry (script, FLM_LAUNCH_transfer, (int)kind,
               (Entry){ (words + FLM_COPY_WORDS - 1) / FLM_COPY_WORDS, .host = host },
               &(FlmTransfer){ buffer, 0, words, kind });
}

static Entry *
entries_of (const FlmScript *script, const Step *step)
{
  return &g_array_index (script->entries, Entry, step->first);
}

static FlmTransfer *
transfer_of (const FlmScript *script, const Entry *entry)
{
  return (void *)(script->operands->data + entry->operands);
}

/* Gives the place of BYTES more, which is a multiple of 8.  */
static size_t
extend (GByteArray *staged, size_t bytes)
{
  const guint place = staged->len;
  g_byte_array_set_size (staged, (guint)(place + (bytes + 7) / 8 * 8));
  return place;
}

typedef void (*Visit) (FlmTransfer *transfer, void *host, void *round);

static void
each_transfer (const FlmScript *script, FlmTransferKind kind, Visit visit, void *round)
{
  for (guint i = 0; i < script->steps->len; i++)
    {
      const Step *step = &g_array_index (script->steps, Step, i);
      for (guint j = 0;
           step->id == FLM_LAUNCH_transfer && step->family == (int)kind && j < step->count; j++)
        visit (transfer_of (script, entries_of (script, step) + j),
               entries_of (script, step)[j].host, round);
    }
}

static void
make_room (FlmTransfer *transfer, void *host, void *round)
{
  GByteArray *staged = ((FlmRound *)round)->staged;
  const size_t bytes = transfer->words * sizeof (uint32_t);
  transfer->staged = extend (staged, bytes);
  if (transfer->kind == FLM_TRANSFER_UPLOAD)
    memcpy (staged->data + transfer->staged, host, bytes);
}

static void
deliver (FlmTransfer *transfer, void *host, void *round)
{
  memcpy (host, ((FlmRound *)round)->staged->data + transfer->staged,
          transfer->words * sizeof (uint32_t));
}

/* The step of SCRIPT at DONE, if it is one of ID.  */
static const Step *
next_step (const FlmScript *script, guint done, FlmOperationId id)
{
  const Step *step = done < script->steps->len ? &g_array_index (script->steps, Step, done) : NULL;
  return step && step->id == id ? step : NULL;
}

static void
merge_transfers (FlmScript *const *scripts, guint *done, size_t count, FlmOperationId id,
                 FlmRound *round)
{
  for (size_t i = 0; i < count; i++)
    {
      const Step *step = next_step (scripts[i], done[i], id);
      for (guint j = 0; step && j < step->count; j++)
        {
          const Entry entry = entries_of (scripts[i], step)[j];
          g_array_append_vals (
              round->operations,
              &(FlmOperation){ id, entry.operands, entry.size, .host = entry.host }, 1);
        }
      done[i] += step != NULL;
    }
}

/* Writes the launch's table at *PLACE, and moves that past it.  */
static void
merge_launch (FlmScript *const *scripts, guint *done, size_t count, FlmOperationId id,
              size_t *place, FlmRound *round)
{
  FlmOperation launch = { id, .offset = *place };
  for (size_t i = 0; i < count; i++)
    if (next_step (scripts[i], done[i], id))
      launch.entries += next_step (scripts[i], done[i], id)->count;
  uint32_t *first_group = (void *)(round->staged->data + *place);
  *place += (launch.entries + 1) / 2 * sizeof (uint64_t);
  for (size_t i = 0; i < count; i++)
    {
      const Step *step = next_step (scripts[i], done[i], id);
      for (guint j = 0; step && j < step->count; j++, *place += operand_sizes[id])
        {
          const Entry entry = entries_of (scripts[i], step)[j];
          memcpy (round->staged->data + *place, scripts[i]->operands->data + entry.operands,
                  operand_sizes[id]);
          *first_group++ = (uint32_t)launch.size;
          launch.size += entry.size;
        }
      done[i] += step != NULL;
    }
  g_array_append_val (round->operations, launch);
}

/** The staged bytes are the tables, then the uploads, then room for the downloads.  */

void
flm_scripts_merge (FlmScript *const *scripts, size_t count, FlmRound *round)
{
  g_array_set_size (round->operations, 0);
  g_byte_array_set_size (round->staged, 0);
  for (size_t i = 0; i < count; i++)
    extend (round->staged,
            scripts[i]->operands->len + scripts[i]->entries->len * sizeof (uint64_t));
  for (size_t i = 0; i < count; i++)
    each_transfer (scripts[i], FLM_TRANSFER_UPLOAD, make_room, round);
  round->downloads = round->staged->len;
  for (size_t i = 0; i < count; i++)
    each_transfer (scripts[i], FLM_TRANSFER_DOWNLOAD, make_room, round);

  g_autofree guint *done = g_new0 (guint, count);
  for (size_t place = 0;;)
    {
      size_t longest = 0;
      for (size_t i = 1; i < count; i++)
        if (scripts[i]->steps->len - done[i] > scripts[longest]->steps->len - done[longest])
          longest = i;
      if (done[longest] == scripts[longest]->steps->len)
        return;
      const FlmOperationId id = g_array_index (scripts[longest]->steps, Step, done[longest]).id;
      if (id < FLM_LAUNCH_COUNT)
        merge_launch (scripts, done, count, id, &place, round);
      else
        merge_transfers (scripts, done, count, id, round);
    }
}

void
flm_script_end (FlmScript *script, const FlmRound *round)
{
  if (round)
    each_transfer (script, FLM_TRANSFER_DOWNLOAD, deliver, (FlmRound *)round);
  g_array_set_size (script->steps, 0);
  g_array_set_size (script->entries, 0);
  g_byte_array_set_size (script->operands, 0);
}
