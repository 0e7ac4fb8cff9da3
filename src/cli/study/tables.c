/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Status, selection and results as tables

    Cells are gathered with tabs between them, and then aligned.  Scores have six places here,
    whatever their uncertainty, so that two machines can be compared.  */

#include "cli/study/tables.h"

#include "cli/columns.h"

#include <math.h>
#include <stdio.h>

static intmax_t
integer_of (const json_t *record, const char *key)
{
  return json_integer_value (json_object_get (record, key));
}

typedef enum
{
  AS_COUNT,
  AS_SCORE,
  AS_DIFFERENCE,
  AS_PERPLEXITY,
  AS_PROBABILITY
} Notation;

/* Appends a cell for a number of RECORD, or a dash if it has none.  */
static void
add_number (GString *rows, const json_t *record, const char *key, Notation notation)
{
  const json_t *number = json_object_get (record, key);
  const double value = json_number_value (number);
  if (!json_is_number (number))
    g_string_append (rows, "\t-");
  else if (notation == AS_DIFFERENCE)
    g_string_append_printf (rows, "\t%+.6f", value);
  else if (notation == AS_PROBABILITY)
    g_string_append_printf (rows, "\t%.3g", value);
  else
    g_string_append_printf (rows, "\t%.*f",
                            notation == AS_SCORE        ? 6
                            : notation == AS_PERPLEXITY ? 2
                                                        : 0,
                            value);
}

static void
add_interval (GString *rows, const json_t *record)
{
  const json_t *lower = json_object_get (record, "lower"),
               *upper = json_object_get (record, "upper");
  if (json_is_real (lower) && json_is_real (upper))
    g_string_append_printf (rows, "\t[%+.6f, %+.6f]", json_real_value (lower),
                            json_real_value (upper));
  else
    g_string_append (rows, "\t-");
}

static void
print_unless_empty (const char *heading, GString *rows, const char *alignment)
{
  if (rows->len > 0)
    flm_columns_print (g_string_prepend (rows, heading)->str, alignment);
}

/** Of a large study, the runs that wait or are complete are only counted, so that the others show.  */

enum
{
  MOST_LISTED_RUNS = 40
};

void
flm_print_status (json_t *status)
{
  g_autoptr (GString) head = g_string_new (NULL);
  g_string_printf (head, "study\t%s\nstage\t%s\n", flm_member_text (status, "study"),
                   flm_member_text (status, "stage"));
  if (flm_member_text (status, "identity_sha256"))
    g_string_append_printf (head, "identity\t%s\n", flm_member_text (status, "identity_sha256"));
  if (flm_member_text (status, "next"))
    g_string_append_printf (head, "next\tflm-study %s\n", flm_member_text (status, "next"));
  flm_columns_print (head->str, "ll");

  g_autoptr (GString) rows = g_string_new (NULL);
  const json_t *runs = json_object_get (status, "runs");
  size_t index, waiting = 0, complete = 0;
  json_t *run;
  json_array_foreach (runs, index, run)
    {
      const char *state = flm_member_text (run, "state");
      size_t *count = g_str_equal (state, "waiting")    ? &waiting
                      : g_str_equal (state, "complete") ? &complete
                                                        : NULL;
      if (count && json_array_size (runs) > MOST_LISTED_RUNS)
        {
          ++*count;
          continue;
        }
      g_string_append_printf (rows, "%s\t%s%s\t%jd/%jd", flm_member_text (run, "run"),
                              flm_member_text (run, "state"),
                              json_is_true (json_object_get (run, "adopted")) ? ", adopted" : "",
                              integer_of (run, "update"), integer_of (run, "updates"));
      add_number (rows, json_object_get (run, "best"), "update", AS_COUNT);
      add_number (rows, json_object_get (run, "best"), "bits_per_byte", AS_SCORE);
      add_number (rows, run, "test_bits_per_byte", AS_SCORE);
      g_string_append_c (rows, '\n');
    }
  print_unless_empty ("\nrun\tstate\tupdate\tbest\tvalidation\ttest\n", rows, "llrrrr");
  if (waiting + complete > 0)
    printf ("\nOf %zu runs, complete: %zu; waiting: %zu.  --json lists them all.\n",
            json_array_size (runs), complete, waiting);
}

void
flm_print_selection (json_t *selection)
{
  g_autoptr (GString) rows = g_string_new ("run\tselected update\tvalidation bits/byte\n");
  size_t index;
  json_t *run;
  json_array_foreach (json_object_get (selection, "runs"), index, run)
    {
      g_string_append (rows, flm_member_text (run, "run"));
      add_number (rows, run, "update", AS_COUNT);
      add_number (rows, run, "validation_bits_per_byte", AS_SCORE);
      g_string_append_c (rows, '\n');
    }
  flm_columns_print (rows->str, "lrr");
}

/* The results list conditions as they are declared.  */
static void
print_scores (const FlmDeclaration *declaration, json_t *results)
{
  g_autoptr (GString) rows = g_string_new (NULL);
  size_t index;
  json_t *condition;
  json_array_foreach (json_object_get (results, "conditions"), index, condition)
    {
      const FlmCondition *declared = &declaration->conditions[index];
      if (declared->large_family > 0)
        continue;
      for (size_t seed = 0; seed < declared->run_count; seed++)
        {
          const json_t *run = flm_json_find (
              results, "runs", "run", flm_declaration_run_of (declaration, declared, seed)->name);
          g_string_append (rows, seed == 0 ? declared->name : "");
          add_number (rows, run, "seed", AS_COUNT);
          add_number (rows, run, "update", AS_COUNT);
          add_number (rows, run, "bits_per_byte", AS_SCORE);
          add_number (rows, run, "token_perplexity", AS_PERPLEXITY);
          g_string_append_printf (rows, "\t%s\n", flm_member_text (run, "failure") ?: "");
        }
      if (declared->run_count == 1)
        continue;
      g_string_append (rows, "\tmean\t");
      add_number (rows, condition, "mean_bits_per_byte", AS_SCORE);
      g_string_append_c (rows, '\n');
    }
  print_unless_empty ("\ncondition\tseed\tupdate\ttest bits/byte\tperplexity\n", rows, "lrrrrl");
}

static void
print_large_families (const FlmDeclaration *declaration, const json_t *conditions)
{
  g_autoptr (GString) rows = g_string_new (NULL);
  for (size_t next = 0; next < declaration->condition_count;)
    {
      const FlmCondition *first = &declaration->conditions[next];
      double least = NAN, most = NAN;
      uint32_t failed = 0;
      for (const size_t end = next + MAX (1, first->large_family); next < end; next++)
        {
          const json_t *mean
              = json_object_get (json_array_get (conditions, next), "mean_bits_per_byte");
          failed += !json_is_real (mean);
          least = fmin (least, json_is_real (mean) ? json_real_value (mean) : NAN);
          most = fmax (most, json_is_real (mean) ? json_real_value (mean) : NAN);
        }
      if (first->large_family > 0)
        g_string_append_printf (rows, "%s\t%u\t%.6f\t%.6f\t%s\n", first->family,
                                first->large_family, least, most,
                                failed > 0 ? "but some failed" : "");
    }
  print_unless_empty ("\nnulls\tgraphs\tlowest mean\thighest mean\n", rows, "lrrrl");
  if (rows->len > 0)
    puts ("Each of these graphs and its contrasts are in results.json and in the report.");
}

static void
print_contrasts (const json_t *contrasts)
{
  g_autoptr (GString) rows
      = g_string_new ("\nfamily\tcontrast\tseed\tdifference\t95% over documents\n");
  const char *no_interval = NULL;
  size_t index, position;
  json_t *contrast, *seed;
  json_array_foreach (contrasts, index, contrast)
    {
      g_string_append_printf (rows, "%s\t%s - %s", flm_member_text (contrast, "family"),
                              flm_member_text (contrast, "first"),
                              flm_member_text (contrast, "second"));
      json_array_foreach (json_object_get (contrast, "seeds"), position, seed)
        {
          g_string_append (rows, position > 0 ? "\t" : "");
          add_number (rows, seed, "seed", AS_COUNT);
          add_number (rows, seed, "difference", AS_DIFFERENCE);
          add_interval (rows, seed);
          g_string_append_c (rows, '\n');
          no_interval = flm_member_text (seed, "no_interval");
        }
      if (position == 1 && !json_object_get (contrast, "failed_runs"))
        continue;
      g_string_append (rows, position > 0 ? "\t\tmean" : "\tmean");
      add_number (rows, contrast, "mean", AS_DIFFERENCE);
      g_string_append (rows, json_object_get (contrast, "failed_runs") ? "\ta run failed\n" : "\n");
    }
  flm_columns_print (rows->str, "llrrl");
  puts ("\nDifferences are in bits per byte; negative favours the first condition.");
  if (no_interval)
    printf ("No interval: %s.\n", no_interval);
  else
    puts ("An interval over documents holds for these fitted checkpoints, not for other seeds.");
}

static char *
name_effect (const json_t *effect)
{
  if (flm_member_text (effect, "measured"))
    return g_strdup_printf ("%s - %s", flm_member_text (effect, "measured"),
                            flm_member_text (effect, "family"));
  if (flm_member_text (effect, "first_family"))
    return g_strdup_printf ("(%s - %s) - (%s - %s)", flm_member_text (effect, "first"),
                            flm_member_text (effect, "first_family"),
                            flm_member_text (effect, "second"),
                            flm_member_text (effect, "second_family"));
  return g_strdup_printf ("%s - %s", flm_member_text (effect, "first"),
                          flm_member_text (effect, "second"));
}

/* The rows of three tables, each empty unless it was declared.  */
typedef struct
{
  GString *seeds, *equivalence, *graphs;
} Inference;

static void
add_effect (const Inference *rows, const json_t *effect)
{
  g_autofree char *name = name_effect (effect);
  const json_t *seeds = json_object_get (effect, "over_seeds");
  const json_t *equivalence = json_object_get (effect, "equivalence");
  const json_t *graphs = json_object_get (effect, "over_graphs");
  if (seeds)
    {
      add_number (g_string_append (rows->seeds, name), seeds, "mean", AS_DIFFERENCE);
      add_interval (rows->seeds, seeds);
      add_number (rows->seeds, seeds, "p", AS_PROBABILITY);
      add_number (rows->seeds, effect, "holm_p", AS_PROBABILITY);
      g_string_append_printf (rows->seeds, "\t%s\n", flm_member_text (seeds, "no_test") ?: "");
    }
  if (equivalence)
    {
      add_number (g_string_append (rows->equivalence, name), equivalence, "margin", AS_SCORE);
      add_interval (rows->equivalence, equivalence);
      add_number (rows->equivalence, equivalence, "p", AS_PROBABILITY);
      g_string_append (rows->equivalence, json_is_true (json_object_get (equivalence, "equivalent"))
                                              ? "\tshown\n"
                                              : "\tnot shown\n");
    }
  if (graphs)
    {
      g_string_append_printf (rows->graphs, "%s\t%jd of %jd", name, integer_of (graphs, "rank"),
                              integer_of (graphs, "nulls") + 1);
      add_number (rows->graphs, graphs, "p", AS_PROBABILITY);
      add_number (rows->graphs, graphs, "smallest_p", AS_PROBABILITY);
      add_number (rows->graphs, json_object_get (graphs, "corrected"), "p", AS_PROBABILITY);
      g_string_append (rows->graphs, flm_member_text (graphs, "tail") ? "\ttwo-sided\n" : "\n");
    }
}

static void
print_inference (const json_t *contrasts, const json_t *results)
{
  g_autoptr (GString) seeds = g_string_new (NULL);
  g_autoptr (GString) equivalence = g_string_new (NULL);
  g_autoptr (GString) graphs = g_string_new (NULL);
  const Inference rows = { seeds, equivalence, graphs };
  const json_t *const lists[] = { contrasts, json_object_get (results, "wiring"),
                                  json_object_get (results, "interactions") };
  size_t index;
  json_t *effect;
  for (size_t i = 0; i < G_N_ELEMENTS (lists); i++)
    json_array_foreach (lists[i], index, effect)
      add_effect (&rows, effect);
  print_unless_empty ("\npaired t test\tmean\t95% over seeds\tp\tHolm's p\n", rows.seeds, "lrlrrl");
  print_unless_empty ("\nequivalence test\tmargin\t90% over seeds\tp\tequivalence\n",
                      rows.equivalence, "lrlrl");
  print_unless_empty ("\nmeasured graph among nulls\trank\tp\tsmallest possible p\tcorrected p\n",
                      rows.graphs, "lrrrrl");
}

/* Whether the condition that RECORD names under KEY is one of a large family.  */
static bool
in_large_family (const FlmDeclaration *declaration, const json_t *record, const char *key)
{
  return flm_declaration_condition (declaration, flm_member_text (record, key))->large_family > 0;
}

void
flm_print_results (const FlmDeclaration *declaration, json_t *results)
{
  print_scores (declaration, results);
  print_large_families (declaration, json_object_get (results, "conditions"));
  g_autoptr (json_t) listed = json_array ();
  size_t index;
  json_t *contrast;
  json_array_foreach (json_object_get (results, "contrasts"), index, contrast)
    if (!in_large_family (declaration, contrast, "first")
        && !in_large_family (declaration, contrast, "second"))
      json_array_append (listed, contrast);
  if (json_array_size (listed) > 0)
    print_contrasts (listed);
  print_inference (listed, results);
}
