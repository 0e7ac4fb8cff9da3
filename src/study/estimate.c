/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Reckoning memory, time and disk  */

#include "study/estimate.h"

#include "base/machine.h"
#include "study/input.h"
#include "study/preflight-fit.h"
#include "study/preparation.h"

#include <glib/gstdio.h>
#include <math.h>

enum
{
  EDGE_BYTES = 20,
  SYNTHETIC_DOCUMENT_BYTES = 1000,
  NGRAM_BYTES_PER_BYTE = 16 /* of memory, for each byte of training text */
};

/** A checkpoint is three times the parameters, and is held twice while it is
    read: as a file and as tensors.  The frozen tensors are held once more.  */

uint64_t
flm_run_memory (const FlmStudy *study, const FlmBlueprint *blueprint, const FlmGraph *graph)
{
  if (blueprint->architecture == FLM_ARCHITECTURE_NGRAM)
    return NGRAM_BYTES_PER_BYTE * flm_tokens_count (study->train).bytes;
  const FlmCost cost = flm_model_cost (blueprint, graph, &study->declaration->training);
  return cost.memory + 7 * sizeof (float) * cost.parameters;
}

static bool
afford (const FlmStudy *study, const char *what, uint64_t needed, const char *remedy,
        GError **error)
{
  const uint64_t available = flm_machine_memory ();
  g_autofree char *needed_text = g_format_size_full (needed, G_FORMAT_SIZE_IEC_UNITS);
  g_autofree char *available_text = g_format_size_full (available, G_FORMAT_SIZE_IEC_UNITS);
  return needed <= available
         || flm_fail (error, FLM_ERROR_LIMIT,
                      "%s: %s needs %s of memory, and this process may use %s; %s, or ask for more "
                      "memory",
                      study->declaration->source, what, needed_text, available_text, remedy);
}

static uint64_t
file_size (const char *folder, const char *name)
{
  g_autofree char *path = g_build_filename (folder, name, NULL);
  GStatBuf status;
  return g_stat (path, &status) == 0 ? (uint64_t)status.st_size : 0;
}

/* As it lies, so too little if it is compressed; and 0 for a member, whose archive holds more.  */
static uint64_t
input_size (const FlmStudy *study, const FlmInput *input)
{
  g_autofree char *path = input && !input->member ? flm_input_locate (study->folder, input) : NULL;
  if (!path || !g_file_test (path, G_FILE_TEST_IS_DIR))
    return path ? file_size (path, NULL) : 0;
  g_autoptr (GPtrArray) names = flm_source_list (path, NULL);
  uint64_t size = 0;
  for (guint i = 0; names && i < names->len; i++)
    size += file_size (path, names->pdata[i]);
  return size;
}

/** Tokenizing holds the text and its ids, which for prose come to about twice
    the text.  A graph is held as arrays, as a file, and once more to be described.  */

bool
flm_prepare_room_for_inputs (FlmPreparation *preparation, GError **error)
{
  const FlmStudy *study = preparation->study;
  const FlmDeclaration *declaration = study->declaration;
  uint64_t text = (uint64_t)declaration->corpus.synthetic.documents * SYNTHETIC_DOCUMENT_BYTES;
  for (FlmSplit split = 0; split < FLM_SPLIT_COUNT; split++)
    text += input_size (study, declaration->corpus.sources[split]);
  const uint64_t graph = (uint64_t)declaration->graph.edges * EDGE_BYTES
                         + input_size (study, declaration->graph.input);
  return afford (study, "the text", 2 * text, "use less of it", error)
         && afford (study, "the graph", 3 * graph, "use a smaller one", error);
}

/* The token caches and two graphs: the declared one and a run's.  */
static uint64_t
shared_memory (const FlmPreparation *preparation)
{
  const FlmGraph *graph = preparation->graph;
  return g_bytes_get_size (flm_tokens_image (preparation->study->train))
         + g_bytes_get_size (flm_tokens_image (preparation->study->validation))
         + (graph ? 2 * (uint64_t)graph->edges * EDGE_BYTES : 0);
}

bool
flm_prepare_room_for_runs (FlmPreparation *preparation, GError **error)
{
  const FlmStudy *study = preparation->study;
  for (FlmArchitecture architecture = 0; flm_architecture_names[architecture]; architecture++)
    {
      if (!flm_declaration_uses (study->declaration, architecture))
        continue;
      const FlmSubject subject = flm_subject (study, architecture, preparation->graph);
      const uint64_t run = flm_run_memory (study, &subject.blueprint, subject.graph);
      const uint64_t reference
          = architecture == FLM_ARCHITECTURE_NGRAM ? 0 : flm_preflight_reference_memory (&subject);
      const uint64_t needed = MAX (run, reference) + shared_memory (preparation);
      preparation->run_memory = MAX (preparation->run_memory, run + shared_memory (preparation));
      g_autofree char *what = g_strdup_printf ("one %s run", flm_architecture_names[architecture]);
      if (!afford (study, what, needed, "lower the batch, the sequence or the sizes", error))
        return false;
    }
  return true;
}

typedef struct
{
  uint32_t runs;
  double seconds; /* on one core */
  double bytes;
} Totals;

/** Scoring a token costs a third of training on it, and a checkpoint holds each
    parameter and two moments for each that is connected.  */

static void
add_run (const FlmPreparation *preparation, const FlmRun *run, Totals *totals)
{
  const FlmStudy *study = preparation->study;
  const FlmDeclaration *declaration = study->declaration;
  const FlmTraining *training = &declaration->training;
  const FlmBlueprint blueprint = flm_study_blueprint (study, run->condition);
  json_int_t allocated = 0, connected = 0, validated = 0, tested = 0;
  json_unpack (
      flm_identity_find (study->identity, "inventories", "condition", run->condition->name),
      "{s:I, s:I}", "allocated", &allocated, "connected", &connected);
  json_unpack (study->identity, "{s:{s:I}, s:{s:{s:{s:I}}}}", "validation", "tokens", &validated,
               "corpus", "splits", "test", "tokens", &tested);

  const double checkpoints = ceil ((double)training->updates / declaration->checkpoint_every);
  const double scored = (checkpoints + 1) * (double)validated + (double)tested;
  const double updates = training->updates + scored / (3.0 * training->batch * training->sequence);
  const FlmGraph *graph
      = blueprint.architecture == FLM_ARCHITECTURE_FLM ? preparation->graph : NULL;
  const double seconds = updates * flm_model_cost (&blueprint, graph, training).update_flops
                         * preparation->seconds_per_flop[blueprint.architecture];
  totals->seconds += seconds;
  totals->bytes += checkpoints * sizeof (float) * (double)(allocated + 2 * connected);
}

char *
flm_prepare_estimate (const FlmPreparation *preparation)
{
  const FlmDeclaration *declaration = preparation->study->declaration;
  Totals totals = { .bytes = (double)preparation->staged_bytes };
  for (size_t i = 0; i < declaration->run_count; i++)
    {
      const FlmRun *run = &declaration->runs[i];
      totals.runs += !run->adopted;
      if (run->seeded && !run->adopted)
        add_run (preparation, run, &totals);
    }
  const uint32_t cores = flm_machine_cores ();
  g_autofree char *time = flm_format_duration (MAX (totals.seconds / cores, 1));
  g_autofree char *memory = g_format_size_full (preparation->run_memory, G_FORMAT_SIZE_IEC_UNITS);
  g_autofree char *disk = g_format_size_full ((uint64_t)totals.bytes, G_FORMAT_SIZE_IEC_UNITS);
  return g_strdup_printf ("%u %s to train: about %s on %u %s, %s of memory a run, %s of disk",
                          totals.runs, totals.runs == 1 ? "run" : "runs", time, cores,
                          cores == 1 ? "core" : "cores", memory, disk);
}
