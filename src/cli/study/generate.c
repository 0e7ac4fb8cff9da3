/* SPDX-License-Identifier: GPL-3.0-or-later */

/** The command @command{flm-study generate}

    The text goes to the standard output as it is drawn, and the count and speed to the standard
    error.  */

#include "use/generate.h"
#include "cli/study/commands.h"
#include "cli/values.h"
#include "model/offload.h"
#include "run/gate.h"
#include "use/evaluate.h"

#include <math.h>

enum
{
  USUAL_TOKENS = 200,
  MOST_TOKENS = 100000000
};

static bool
parse_temperature (const char *text, double *temperature, GError **error)
{
  if (!text)
    return true;
  char *end;
  *temperature = g_ascii_strtod (text, &end);
  return (end > text && !*end && *temperature >= 0 && isfinite (*temperature))
         || flm_fail (error, FLM_ERROR_USAGE,
                      "--temperature takes a number from 0 up, such as 0.8, not '%s'", text);
}

static bool
generate (char *const *operands, const FlmGeneration *request, const char *device, GError **error)
{
  if (!g_utf8_validate (request->prompt, -1, NULL))
    return flm_fail (error, FLM_ERROR_USAGE, "the prompt is not valid UTF-8");
  g_autoptr (FlmStudy) study = flm_study_open (operands[0], error);
  const FlmRun *named = study ? flm_command_run (study->declaration, operands[1], error) : NULL;
  g_autoptr (FlmFitted) fitted = named ? flm_selected_model (study, named, error) : NULL;
  /* A token at a time is no work for a GPU, so the text's length is not offered to auto.  */
  g_auto (FlmOffload) offload = { 0 };
  if (!fitted || !flm_check_prompt (study, request->prompt, error)
      || !flm_offload_learner (&offload, fitted->learner, fitted->graph, 1,
                               (FlmPoolOptions){ .device = device }, error))
    return false;
  g_autoptr (GTimer) timer = g_timer_new ();
  uint64_t drawn;
  if (!flm_generate (fitted, request, stdout, &drawn, error))
    return false;
  fprintf (stderr, "%s at update %u: %ju %s, %.0f a second\n", named->name, fitted->learner->update,
           (uintmax_t)drawn, fitted->learner->ngram ? "bytes" : "tokens",
           (double)drawn / MAX (g_timer_elapsed (timer, NULL), 1e-6));
  return true;
}

static bool
run (FlmInvocation *call, GError **error)
{
  g_autofree char *prompt = NULL, *tokens = NULL, *seed = NULL, *temperature = NULL, *top = NULL,
                  *device = NULL;
  const GOptionEntry entries[] = {
    { "prompt", 0, 0, G_OPTION_ARG_FILENAME, &prompt, "Go on from TEXT", "TEXT" },
    { "tokens", 'n', 0, G_OPTION_ARG_FILENAME, &tokens, "Add at most N tokens (200)", "N" },
    { "seed", 0, 0, G_OPTION_ARG_FILENAME, &seed, "Seed the draws with S (0)", "S" },
    { "temperature", 0, 0, G_OPTION_ARG_FILENAME, &temperature,
      "Divide the logits by T (1); 0 takes the likeliest token", "T" },
    { "top-k", 0, 0, G_OPTION_ARG_FILENAME, &top, "Draw among the K likeliest; 0 means all (0)",
      "K" },
    flm_device_option (&device),
    G_OPTION_ENTRY_NULL,
  };
  FlmGeneration request = { .most_tokens = USUAL_TOKENS, .choice.temperature = 1 };
  uint64_t top_k = 0;
  if (!flm_command_parse (call, entries, 2, 2, error)
      || !flm_command_integer ("--tokens", tokens, 0, MOST_TOKENS, &request.most_tokens, error)
      || !flm_command_integer ("--seed", seed, 0, UINT64_MAX, &request.seed, error)
      || !flm_command_integer ("--top-k", top, 0, UINT32_MAX, &top_k, error)
      || !flm_command_device (&device, error)
      || !parse_temperature (temperature, &request.choice.temperature, error))
    return false;
  request.prompt = prompt ? prompt : "";
  request.choice.top_k = (uint32_t)top_k;
  return generate (call->arguments, &request, device, error);
}

const FlmCommand flm_generate_command
    = { "generate", "DIR RUN", "Continue a prompt with a trained model.", run };
