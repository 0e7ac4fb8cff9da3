/* SPDX-License-Identifier: GPL-3.0-or-later */

/** What is asked of a model

    The tuned model and the reference model share no code, but they must be
    asked the same question.  These plain records are that question.  */

#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum
{
  FLM_TOKEN_OPEN = 0,       /* opens a document */
  FLM_TOKEN_CLOSE = 1,      /* closes it */
  FLM_TOKEN_FIRST_PIECE = 2 /* ids from here on stand for text, and are scored */
};

/* A document, or a prefix of one.  Every id but the first is a target.  */
typedef struct
{
  const uint32_t *ids;
  size_t length;
} FlmSequence;

typedef enum
{
  FLM_ARCHITECTURE_FLM,
  FLM_ARCHITECTURE_GRU,
  FLM_ARCHITECTURE_TRANSFORMER,
  FLM_ARCHITECTURE_NGRAM /* counted, not trained: model/ngram.h, not FlmModel */
} FlmArchitecture;

typedef enum
{
  FLM_ARITHMETIC_EXACT,
  FLM_ARITHMETIC_CBLAS
} FlmArithmetic;

typedef struct
{
  FlmArchitecture architecture;
  uint32_t vocabulary; /* with the two boundary ids */
  uint32_t embedding;
  const char *const *frozen; /* tensor names, ending in NULL; or NULL */
  struct
  {
    bool lateral;  /* neurons hear each other; needs temporal */
    bool temporal; /* state is carried from token to token */
    bool slow;     /* there is a slow state */
  } flm;
  struct
  {
    uint32_t hidden;
  } gru;
  struct
  {
    uint32_t width; /* a multiple of 2 * heads */
    uint32_t heads;
    uint32_t layers;
    uint32_t feed_forward;
    uint32_t window; /* positions attended to, the present one included */
  } transformer;
  struct
  {
    uint32_t context; /* the longest, in symbols */
  } ngram;
} FlmBlueprint;

/** An update reads @code{batch} windows of @code{sequence + 1} ids, one after
    another in memory.  */

typedef struct
{
  uint32_t updates;
  uint32_t batch;
  uint32_t sequence;
  uint32_t burn_in; /* less than sequence */
  uint32_t warmup_updates;
  double learning_rate;
  double final_learning_rate;
  double weight_decay;
  double clip_norm;
} FlmTraining;

typedef struct
{
  double loss;
  double gradient_norm; /* before clipping */
  double learning_rate;
} FlmUpdate;
