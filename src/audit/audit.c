/* SPDX-License-Identifier: GPL-3.0-or-later */

/** The course of an audit

    The steps follow the order in which a study makes its files, each taking what the earlier ones
    read.  A difference never stops them.  Three things do, and then there is no opinion, since none
    of them says anything about the study: the machine fails, a folder of records cannot be reached,
    or the copy proves to have changed line ends.  */

#include "audit/checks.h"

#include "store/folders.h"
#include "store/line-ends.h"

static void
clear_checkpoint (void *data)
{
  FlmAuditedCheckpoint *checkpoint = data;
  json_decref (checkpoint->manifest);
  json_decref (checkpoint->validation);
}

static void
free_run (void *data)
{
  FlmAuditedRun *run = data;
  g_free (run->name);
  g_array_unref (run->checkpoints);
  g_array_unref (run->replayed);
  json_decref (run->score);
  json_decref (run->probes);
  json_decref (run->divergence);
  g_free (run);
}

static void
open_runs (FlmExamination *exam)
{
  exam->runs = g_new0 (FlmRunFacts, exam->declaration->run_count);
  for (size_t i = 0; i < exam->declaration->run_count; i++)
    {
      const FlmRun *run = &exam->declaration->runs[i];
      FlmAuditedRun *audited = g_new (FlmAuditedRun, 1);
      *audited = (FlmAuditedRun){
        .name = g_strdup (run->name),
        .condition = run->condition->index,
        .seed = run->spec.seed,
        .adopted = run->adopted,
        .checkpoints = g_array_new (FALSE, FALSE, sizeof (FlmAuditedCheckpoint)),
        .replayed = g_array_new (FALSE, FALSE, sizeof (uint32_t)),
      };
      g_array_set_clear_func (audited->checkpoints, clear_checkpoint);
      g_ptr_array_add (exam->audit->runs, audited);
      exam->runs[i] = (FlmRunFacts){ .run = run, .audited = audited, .samplers = json_object () };
    }
}

static void
close_examination (FlmExamination *exam)
{
  for (guint i = 0; i < exam->audit->runs->len; i++)
    {
      flm_stored_clear (&exam->runs[i].adopted_identity);
      json_decref (exam->runs[i].initial_validation);
      json_decref (exam->runs[i].samplers);
      g_clear_pointer (&exam->runs[i].test, flm_scores_free);
    }
  g_free (exam->runs);
  for (FlmSplit split = 0; split < FLM_SPLIT_COUNT; split++)
    g_clear_pointer (&exam->tokens[split], flm_tokens_free);
  g_clear_pointer (&exam->tokenizer, flm_tokenizer_free);

  g_clear_pointer (&exam->test, flm_passages_free);
  g_ptr_array_unref (exam->graphs);
  g_ptr_array_unref (exam->wirings);
  flm_stored_clear (&exam->stored_identity);
  g_hash_table_unref (exam->listing);
}

/** An interrupted preparation leaves files but no identity, and that is only an
    unfinished study.  Anything later needs one.  */

static bool
is_prepared (const FlmExamination *exam)
{
  GHashTableIter entries;
  g_hash_table_iter_init (&entries, exam->listing);
  for (void *name; g_hash_table_iter_next (&entries, &name, NULL);)
    if (flm_name_looks_like_record (name) && !g_str_has_prefix (name, FLM_PREPARED_FOLDER)
        && strcmp (name, FLM_DECLARATION_FILE) != 0)
      return true;
  return false;
}

/* Fails if a digest in the evidence is wrong only because of its file's line ends.  */
static bool
check_line_ends (FlmExaminer examiner, GError **error)
{
  for (FlmCheckId id = 0; id < FLM_CHECK_COUNT; id++)
    {
      const FlmCheck *check = &g_array_index (examiner.findings->checks, FlmCheck, id);
      for (guint i = 0; check->differences > 0 && i < check->evidence->len; i++)
        {
          const FlmEvidence *evidence = check->evidence->pdata[i];
          g_autofree char *path
              = g_build_filename (examiner.exam->audit->folder, evidence->file, NULL);
          const void *kind = g_hash_table_lookup (examiner.exam->listing, evidence->file);
          FlmDigest bound;
          if ((GPOINTER_TO_UINT (kind) == FLM_ENTRY_FILE || flm_exam_holds (examiner.exam, path))
              && flm_digest_parse (evidence->expected, &bound)
              && !flm_line_ends_check (path, &bound, error))
            return false;
        }
    }
  return true;
}

static bool
examine (FlmExamination *exam, FlmFindings *findings, GError **error)
{
  const FlmExaminer examiner = { exam, findings };
  exam->is_prepared = is_prepared (exam);
  flm_check_identity (exam, findings);
  if (!flm_folders_check (exam->audit->folder, exam->declaration, error))
    return false;
  if (!exam->declaration)
    return true;
  open_runs (exam);
  exam->samplers = flm_declaration_partition (exam->declaration, FLM_CLASS_SAMPLER,
                                              &exam->stored_identity.arena);
  if (!exam->is_prepared)
    {
      flm_findings_lack (findings, FLM_PART_DECLARATION, "the study is not prepared");
      return true;
    }
  g_autoptr (json_t) build = flm_build_describe ();
  exam->is_same_build = json_equal (json_object_get (build, "sources_sha256"),
                                    flm_member (exam->audit->identity, "build.sources_sha256"));
  flm_check_timestamp (examiner);
  flm_check_preflight (examiner);
  flm_check_corpus (exam, findings);
  flm_check_graphs (exam, findings);
  flm_check_design (examiner);
  flm_check_runs (examiner);
  flm_check_extension (examiner);
  flm_check_samplers (examiner);
  flm_check_gate (exam, findings);
  flm_check_results (examiner);
  flm_check_probes (examiner);
  flm_check_files (examiner);
  if (exam->options->level >= FLM_LEVEL_RESCORE)
    flm_check_sources (examiner);
  if (!check_line_ends (examiner, error))
    return false;
  if (exam->options->level >= FLM_LEVEL_RESCORE)
    {
      flm_check_overlap (examiner);
      flm_check_by_rescoring (examiner);
    }
  if (exam->options->level >= FLM_LEVEL_REPLAY)
    {
      flm_check_by_replay (examiner);
      flm_check_divergences (examiner);
    }
  return true;
}

static bool
check_machine (const FlmAudit *audit, const FlmMachineErrors *machine, GError **error)
{
  const GError *cause = machine->failure
                            ?: flm_audit_count (audit, FLM_VERDICT_FAIL) == 0 ? machine->shortage
                                                                              : NULL;
  return !cause || flm_fail (error, FLM_ERROR_MACHINE, "%s", cause->message);
}

static bool
has_file (const char *folder, const char *name)
{
  g_autofree char *path = g_build_filename (folder, name, NULL);
  return g_file_test (path, G_FILE_TEST_EXISTS);
}

/* FOLDER, or the payload of the bag that it is.  */
static char *
find_study (const char *folder, GError **error)
{
  g_autofree char *study
      = has_file (folder, "bagit.txt") && !has_file (folder, FLM_DECLARATION_FILE)
            ? g_build_filename (folder, "data", NULL)
            : g_strdup (folder);
  if (has_file (study, FLM_DECLARATION_FILE) || has_file (study, FLM_IDENTITY_FILE))
    return g_steal_pointer (&study);
  g_set_error (error, FLM_ERROR, FLM_ERROR_INPUT, "%s: not a study's folder: it has no %s", folder,
               FLM_DECLARATION_FILE);
  return NULL;
}

FlmAudit *
flm_audit_study (const char *folder, const FlmAuditOptions *options, GError **error)
{
  char *study = find_study (folder, error);
  if (!study)
    return NULL;
  g_autoptr (FlmAudit) audit = g_new (FlmAudit, 1);
  *audit = (FlmAudit){ .level = options->level,
                       .anchored = options->identity != NULL,
                       .replay_all = options->replay_all,
                       .replay_seed = options->replay_seed,
                       .reasons = g_ptr_array_new_with_free_func (g_free),
                       .runs = g_ptr_array_new_with_free_func (free_run),
                       .folder = study,
                       .files = g_ptr_array_new_with_free_func (g_free),
                       .litter = g_ptr_array_new_with_free_func (g_free) };
  g_autoptr (FlmFindings) findings = flm_findings_new (NULL);
  FlmExamination exam = { .options = options,
                          .audit = audit,
                          .listing = flm_listing_take (study, findings),
                          .graphs = g_ptr_array_new_with_free_func ((GDestroyNotify)flm_graph_free),
                          .wirings = g_ptr_array_new () };
  const bool examined = examine (&exam, findings, error);
  audit->checks = flm_findings_close (findings, options->level);
  const bool concluded = examined && check_machine (audit, findings->machine, error);
  if (concluded)
    flm_form_opinion (&exam);
  else
    g_prefix_error (error, "no opinion: ");
  close_examination (&exam);
  return concluded ? g_steal_pointer (&audit) : NULL;
}
