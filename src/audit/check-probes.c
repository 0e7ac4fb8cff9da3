/* SPDX-License-Identifier: GPL-3.0-or-later */

/** The records of probes

    At the level of records, each must be where the declaration wants one, and have the outline
    that follows from the prepared test set and graph.  At that of rescoring, every number is
    measured again by the float32 model, and the oracle repeats the intact loss and each class's
    lesion.  The random sets go through the same code as the classes, and are most of the work.  */

#include "audit/checks.h"

#include "oracle/oracle.h"
#include "probe/measure.h"
#include "probe/rounding.h"

#include <math.h>

#define TIME_CONSTANT_TOLERANCE 1e-6

static bool
make_plan (FlmSite site, const FlmExamination *exam, const FlmGraph *graph, FlmArena *arena,
           FlmProbePlan *plan)
{
  g_autoptr (GError) error = NULL;
  return flm_probe_plan (&exam->declaration->probes, graph, exam->tokens[FLM_SPLIT_TEST], arena,
                         plan, &error)
         || flm_expect_success (site, "probes.lesions", "classes of neurons", error);
}

static void
check_outline (FlmExaminer examiner, const FlmRunFacts *facts, FlmSite site)
{
  const FlmExamination *exam = examiner.exam;
  const FlmRunSpec *spec = &facts->run->spec;
  const bool reads_graph = flm_traits (spec).reads_graph;
  const FlmGraph *graph = reads_graph ? exam->graphs->pdata[spec->graph] : NULL;
  g_auto (FlmArena) arena = { 0 };
  FlmProbePlan plan;
  FlmProbeRecord record;
  if (!exam->tokenizer || (reads_graph && !graph) || !make_plan (site, exam, graph, &arena, &plan))
    return;
  flm_record_from_json (FLM_SCHEMA (FlmProbeRecord), facts->audited->probes, site.file, &arena,
                        &record, NULL);
  const FlmProbeRecord head = { facts->run->name, exam->selection_digest,
                                .checkpoint_sha256 = facts->best.checkpoint_digest };
  const FlmProbeRecord expected = flm_probe_outline (&plan, head, &arena);
  const FlmProbeRecord found = flm_probe_outline_of (&record, &arena);
  flm_expect_record (site, "", FLM_SCHEMA (FlmProbeRecord), &expected, &found);
}

/** A record that is not wanted stays unread, and so is found as a file that no record lists.  */

static void
check_run (FlmExaminer examiner, size_t index, G_GNUC_UNUSED uint32_t threads)
{
  const FlmExamination *exam = examiner.exam;
  const FlmRunFacts *facts = &exam->runs[index];
  g_autofree char *name = flm_probe_file_name (facts->run);
  g_autofree char *score = flm_score_file_name (facts->run);
  if (!flm_run_is_probed (exam->declaration, facts->run) || !flm_exam_has (exam, score))
    return;
  const FlmSite site = FLM_SITE (examiner, PROBE_RECORDS, name);
  const bool present = flm_exam_has (exam, name);
  if (flm_exam_has (exam, FLM_RESULTS_FILE))
    flm_expect (site, "the file", present, "one before the results",
                present ? "one before the results" : "none");
  FlmDigest digest;
  if (present)
    facts->audited->probes
        = flm_exam_record (examiner, name, FLM_SCHEMA (FlmProbeRecord), FLM_PART_PROBES, &digest);
  if (facts->audited->probes)
    check_outline (examiner, facts, site);
}

void
flm_check_probes (FlmExaminer examiner)
{
  flm_exam_run_tasks (examiner, examiner.exam->declaration->run_count, 0, "probes", check_run);
}

/** Losses are compared in one order, in which those that the oracle repeats come first.  */

typedef struct
{
  const char *subject;
  double bits_per_byte;
} Loss;

typedef FLM_LIST (Loss) Losses;

static Losses
losses_of (const FlmProbeRecord *record, FlmArena *arena)
{
  Losses losses = { 0 };
  *FLM_APPEND (arena, losses) = (Loss){ "bits per byte, intact", record->bits_per_byte };
  FLM_EACH (class, record->classes)
    *FLM_APPEND (arena, losses)
        = (Loss){ flm_arena_format (arena, "bits per byte without '%s'", class->value),
                  class->bits_per_byte };
  FLM_EACH (class, record->classes)
    FLM_EACH (loss, class->random)
      *FLM_APPEND (arena, losses)
          = (Loss){ flm_arena_format (arena, "bits per byte without random set %td for '%s'",
                                      loss - class->random.items + 1, class->value),
                    *loss };
  FLM_EACH (context, record->context)
    *FLM_APPEND (arena, losses)
        = (Loss){ flm_arena_format (arena, "bits per byte in a context of %u", context->tokens),
                  context->bits_per_byte };
  return losses;
}

typedef struct
{
  FlmSite site;
  const FlmInitialModel *initial;
  FlmProbePlan plan;
  uint32_t threads;
  FlmArena arena;
} Reprobing;

static bool
by_float32_model (Reprobing *job, const FlmTensors *tensors, FlmProbeRecord *record, GError **error)
{
  *record = flm_probe_outline (&job->plan, (FlmProbeRecord){ 0 }, &job->arena);
  return flm_learner_load (job->initial->learner, tensors, 0, error)
         && flm_probe_measure (&job->plan, job->initial->learner, job->threads, record, error);
}

static bool
by_oracle (Reprobing *job, const FlmTensors *tensors, Losses *losses, GError **error)
{
  const FlmPassages *passages = &job->plan.passages;
  g_autofree double *nll = g_new (double, passages->count);
  FlmModelSpec spec = job->initial->spec.model;
  for (size_t i = 0; i <= job->plan.classes.count; i++)
    {
      if (i > 0)
        spec.flm.lesion = job->plan.classes.items[i - 1].neurons;
      g_autoptr (FlmOracle) oracle = flm_oracle_new (&spec, job->initial->graph, tensors, error);
      if (!oracle)
        return false;
      flm_oracle_score (oracle, passages->sequences, passages->count, job->threads, nll);
      double sum = 0;
      for (size_t k = 0; k < passages->count; k++)
        sum += nll[k];
      FLM_APPEND (&job->arena, *losses)->bits_per_byte
          = flm_bits_per_byte (sum, passages->total.bytes);
    }
  return true;
}

/* Over as many as SECOND has.  */
static double
largest_difference (Losses first, Losses second)
{
  double largest = 0;
  for (size_t i = 0; i < second.count; i++)
    largest = fmax (largest, fabs (first.items[i].bits_per_byte - second.items[i].bits_per_byte));
  return largest;
}

static void
compare_losses (FlmSite site, Losses recorded, Losses found, double bound)
{
  for (size_t i = 0; i < found.count; i++)
    flm_expect_within (site, recorded.items[i].subject,
                       recorded.items[i].bits_per_byte - found.items[i].bits_per_byte, bound);
}

static void
compare_time_constants (FlmSite site, const FlmProbeRecord *recorded, const FlmProbeRecord *found)
{
  for (size_t i = 0; i < found->classes.count; i++)
    {
      FlmClassProbe measured = recorded->classes.items[i];
      measured.fast = found->classes.items[i].fast;
      measured.slow = found->classes.items[i].slow;
      g_autoptr (json_t) expected = flm_record_to_json (FLM_SCHEMA (FlmClassProbe), &measured);
      g_autoptr (json_t) stated
          = flm_record_to_json (FLM_SCHEMA (FlmClassProbe), &recorded->classes.items[i]);
      g_autofree char *subject = g_strdup_printf ("classes[%zu]", i);
      flm_expect_json (site, subject, expected, stated, TIME_CONSTANT_TOLERANCE);
    }
}

static bool
rounding_explains (Reprobing *job, const FlmTensors *tensors, Losses float32, double difference)
{
  g_autoptr (FlmTensors) disturbed = flm_rounding_disturb (tensors, 0);
  FlmProbeRecord moved;
  return by_float32_model (job, disturbed, &moved, NULL)
         && flm_rounding_explains (difference,
                                   largest_difference (float32, losses_of (&moved, &job->arena)));
}

/** A model that magnifies rounding is treated as in rescoring: the check cannot pass, but can
    still fail if this very build made the record with exact arithmetic.  */

static void
judge (Reprobing *job, const FlmTensors *tensors, const FlmProbeRecord *record, bool repeats_bits)
{
  g_autoptr (GError) error = NULL;
  FlmProbeRecord again;
  Losses exact = { 0 };
  if (!by_float32_model (job, tensors, &again, &error) || !by_oracle (job, tensors, &exact, &error))
    {
      flm_expect_success (job->site, "the checkpoint", "one that can be probed", error);
      return;
    }
  const Losses recorded = losses_of (record, &job->arena),
               float32 = losses_of (&again, &job->arena);
  if (!flm_expect_count (job->site, "classes", again.classes.count, record->classes.count)
      || !flm_expect_count (job->site, "losses", float32.count, recorded.count))
    return;
  compare_time_constants (job->site, record, &again);
  const FlmTextCount text = job->plan.passages.total;
  const double bound = flm_bits_per_byte (
      flm_audit_rescore_bound ((double)text.tokens, (double)text.documents), text.bytes);
  const double difference
      = fmax (largest_difference (recorded, float32), largest_difference (recorded, exact));
  const bool magnifies
      = difference > bound && rounding_explains (job, tensors, float32, difference);
  if (magnifies)
    flm_findings_omit (job->site.findings, job->site.check,
                       "a probed model magnifies rounding beyond the bound in %s", job->site.file);
  else
    compare_losses (job->site, recorded, exact, bound);
  if (!magnifies || repeats_bits)
    compare_losses (job->site, recorded, float32, bound);
}

void
flm_rescore_probes (FlmExaminer examiner, const FlmRunFacts *facts, const FlmInitialModel *initial,
                    const FlmTensors *tensors, uint32_t threads)
{
  const FlmExamination *exam = examiner.exam;
  g_autofree char *name = flm_probe_file_name (facts->run);
  Reprobing job = { FLM_SITE (examiner, RESCORE_PROBES, name), initial, .threads = threads };
  FlmProbeRecord record;
  if (facts->audited->probes && make_plan (job.site, exam, initial->graph, &job.arena, &job.plan)
      && flm_record_from_json (FLM_SCHEMA (FlmProbeRecord), facts->audited->probes, name,
                               &job.arena, &record, NULL))
    judge (&job, tensors, &record,
           exam->is_same_build && initial->spec.arithmetic == FLM_ARITHMETIC_EXACT);
  flm_arena_clear (&job.arena);
}
