/* SPDX-License-Identifier: GPL-3.0-or-later */

/** What a study will cost

    Memory is reckoned from sizes, before any model exists.  Time is reckoned
    from preflight's quickest update, scaled by each condition's arithmetic, so
    it is rough, and is printed but never recorded.  A device is timed as @command{train} would
    time it.  */

#include "prepare/preparation.h"

#include "base/machine.h"
#include "model/offload.h"
#include "prepare/preflight-oracle.h"
#include "probe/plan.h"
#include "store/input.h"

#include <glib/gstdio.h>
#include <math.h>

enum
{
  EDGE_BYTES = 20,
  MOST_SAMPLER_STATES = 200000, /* in an identity, at some 450 bytes each */
  SYNTHETIC_DOCUMENT_BYTES = 1000,
  ORACLE_SLOWNESS = 4, /* in scoring, against the tuned model */
  REPLAYED_INTERVALS = 2
};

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

/** The identity holds the sampler's state at each checkpoint of each seed.  */

static bool
check_identity_size (FlmPreparation *preparation, GError **error)
{
  const FlmDeclaration *declaration = preparation->study->declaration;
  const FlmPartition samplers
      = flm_declaration_partition (declaration, FLM_CLASS_SAMPLER, preparation->arena);
  uint64_t states = 0;
  FLM_EACH (class, samplers)
    states += declaration->seed_count
              * flm_spec_checkpoints (&class->first->spec, class->first->spec.training.updates);
  return states <= MOST_SAMPLER_STATES
         || flm_fail (
             error, FLM_ERROR_LIMIT,
             "%s: seeds: the seeds have %ju checkpoints between them, and the limit is %d; raise "
             "training.checkpoint_every",
             declaration->source, (uintmax_t)states, MOST_SAMPLER_STATES);
}

/** Tokenizing holds the text and its ids, which for prose come to about twice
    the text.  A graph is held as arrays, as a file, and once more to be described.  */

bool
flm_prepare_room_for_inputs (FlmPreparation *preparation, GError **error)
{
  const FlmStudy *study = preparation->study;
  const FlmDeclaration *declaration = study->declaration;
  uint64_t text = (uint64_t)declaration->corpus.synthetic.documents * SYNTHETIC_DOCUMENT_BYTES;
  for (const FlmInput **source = declaration->corpus.sources; *source; source++)
    text += input_size (study, *source);
  uint64_t graph = 0;
  FLM_EACH (declared, declaration->graphs)
    graph += (uint64_t)declared->edges * EDGE_BYTES + input_size (study, declared->input);
  return check_identity_size (preparation, error)
         && afford (study, "the text", 2 * text, "use less of it", error)
         && afford (study, "the graph", 3 * graph, "use a smaller one", error);
}

/* The token caches and two graphs: the declared one and a run's.  */
static uint64_t
shared_memory (const FlmPreparation *preparation, const FlmGraph *graph)
{
  return g_bytes_get_size (flm_tokens_image (preparation->study->text.train))
         + g_bytes_get_size (flm_tokens_image (preparation->study->text.validation))
         + (graph ? 2 * (uint64_t)graph->edges * EDGE_BYTES : 0);
}

bool
flm_prepare_room_for_runs (FlmPreparation *preparation, GError **error)
{
  const FlmStudy *study = preparation->study;
  const FlmPartition kinds
      = flm_declaration_partition (study->declaration, FLM_CLASS_TRIAL, preparation->arena);
  FLM_EACH (kind, kinds)
    {
      const FlmRunSpec spec = flm_trial_spec (&kind->first->spec, true);
      const FlmGraph *graph = flm_prepared_graph (preparation, &spec);
      const uint64_t run = flm_run_cost (&spec, graph, study->text).memory,
                     shared = shared_memory (preparation, graph);
      const uint64_t oracle
          = flm_traits (&spec).is_network ? flm_oracle_gaps_memory (&spec, graph) : 0;
      const uint64_t needed = MAX (run, oracle) + shared;
      preparation->run_memory = MAX (preparation->run_memory, run + shared);
      g_autofree char *what
          = g_strdup_printf ("one %s run", flm_architecture_names[spec.model.architecture]);
      if (!afford (study, what, needed, "lower the batch, the sequence or the sizes", error))
        return false;
    }
  return true;
}

typedef struct
{
  uint32_t runs;
  double seconds, audit_seconds, replay_seconds; /* on one core */
  double bytes;
  FlmOffload *offload;
  double offered_seconds; /* the part of SECONDS that a device could take */
} Totals;

/** Scoring a token costs a third of training on it, and a checkpoint holds each
    parameter and two moments for each that is connected.  An audit scores everything again, and the
    selected checkpoint with the oracle.  By default it replays two intervals of each run, adopted
    or not.  */

static void
add_run (const FlmPreparation *preparation, const FlmRun *run, Totals *totals)
{
  const FlmIdentity *identity = preparation->identity;
  const FlmRunSpec *spec = &run->spec;
  const FlmInventory *inventory = flm_identity_inventory (identity, run->condition);
  if (!inventory)
    return;
  const double checkpoints = flm_spec_checkpoints (spec, spec->training.updates);
  const double test = flm_member_number (identity->corpus, "splits.test.tokens");
  const double probed = flm_run_is_probed (preparation->study->declaration, run)
                            ? preparation->probe_passes
                                  * fmin (test, preparation->study->declaration->probes.tokens)
                            : 0;
  const double validation = (double)identity->validation.tokens;
  const FlmGraph *graph = flm_prepared_graph (preparation, spec);
  const double flops = flm_run_cost (spec, graph, preparation->study->text).update_flops;
  const double seconds = flops * preparation->seconds_per_flop[spec->model.architecture];
  const double training = seconds * spec->training.updates;
  const double per_token = seconds * flm_scoring_updates (&spec->training, 1);
  const double rescoring
      = per_token * (checkpoints * validation + probed + ORACLE_SLOWNESS * (validation + test));
  totals->audit_seconds += rescoring + training * fmin (1, REPLAYED_INTERVALS / checkpoints);
  totals->replay_seconds += rescoring + training;
  if (run->adopted)
    return;
  const double updates
      = spec->training.updates
        + flm_scoring_updates (&spec->training, (checkpoints + 1) * validation + test + probed);
  FlmJob job = { .work = flops * updates };
  if (flm_device_choice_is_open (preparation->pool.device))
    flm_offload_offer (totals->offload, &job, spec, graph);
  totals->seconds += seconds * updates;
  totals->offered_seconds += job.offloaded ? seconds * updates : 0;
  totals->bytes += checkpoints * sizeof (float)
                   * (double)(inventory->total.allocated + 2 * inventory->total.connected);
}

char *
flm_prepare_estimate (const FlmPreparation *preparation)
{
  const FlmDeclaration *declaration = preparation->study->declaration;
  g_auto (FlmOffload) offload = { 0 };
  Totals totals = { .bytes = (double)preparation->staged_bytes, .offload = &offload };
  for (size_t i = 0; i < declaration->run_count; i++)
    {
      const FlmRun *run = &declaration->runs[i];
      totals.runs += !run->adopted;
      add_run (preparation, run, &totals);
    }
  const uint32_t cores = flm_machine_cores ();
  const double offloaded = flm_offload_seconds (&offload, preparation->pool);
  const double on_cores = (totals.seconds - (offloaded > 0 ? totals.offered_seconds : 0)) / cores;
  g_autofree char *time = flm_format_duration (fmax (fmax (offloaded, on_cores), 1));
  g_autofree char *audit = flm_format_duration (MAX (totals.audit_seconds / cores, 1));
  g_autofree char *replay = flm_format_duration (MAX (totals.replay_seconds / cores, 1));
  g_autofree char *deeper = g_str_equal (audit, replay)
                                ? g_strdup ("")
                                : g_strdup_printf (", or %s with --replay-all", replay);
  g_autofree char *memory = g_format_size_full (preparation->run_memory, G_FORMAT_SIZE_IEC_UNITS);
  g_autofree char *disk = g_format_size_full ((uint64_t)totals.bytes, G_FORMAT_SIZE_IEC_UNITS);
  return g_strdup_printf ("%u %s to train: about %s on %u %s%s, %s of memory a run, %s of disk\n"
                          "audit:       about %s for its report%s%s",
                          totals.runs, totals.runs == 1 ? "run" : "runs", time, cores,
                          cores == 1 ? "core" : "cores", offloaded > 0 ? " with OpenCL" : "",
                          memory, disk, audit, deeper, offloaded > 0 ? ", on the CPU" : "");
}
