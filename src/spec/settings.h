/* SPDX-License-Identifier: GPL-3.0-or-later */

/** What a run is

    A @dfn{run specification} is all that decides a run beside its text: a model, its graph and
    null, how it is trained, and a seed.  The tuned model and the oracle share no arithmetic, but
    they are asked this same question.

    Each @dfn{setting} is one row below: its C type, its member, its key in a declaration, what it
    bears on, and its default and range.  Those rows declare the structures, and they alone drive
    parsing, the comparison of two runs, the checkpoint's record, the audit and the report.  A
    default is recorded in each identity, so changing it changes no stored study.  The default of
    a @emph{new} row must be what studies did without it.  */

#pragma once

#include "corpus/sequence.h"
#include "graph/null.h"

#include <float.h>

/** A @dfn{network} is an architecture that is trained by gradients.  Each has a core
    @code{flm_core_@var{name}} and a twin @code{flm_oracle_@var{name}}.  */

#define FLM_NETWORKS(X) X (FLM, flm) X (GRU, gru) X (TRANSFORMER, transformer)

#define FLM_ARCHITECTURE_VALUE(NAME, name) FLM_ARCHITECTURE_##NAME,
typedef enum
{
  FLM_NETWORKS (FLM_ARCHITECTURE_VALUE) FLM_ARCHITECTURE_NGRAM,
  FLM_ARCHITECTURE_COUNT
} FlmArchitecture;

typedef enum
{
  FLM_ARITHMETIC_EXACT,
  FLM_ARITHMETIC_CBLAS
} FlmArithmetic;

typedef enum
{
  FLM_TIME_CONSTANTS_ORDERED, /* a ramp over the neurons' order */
  FLM_TIME_CONSTANTS_SHUFFLED
} FlmTimeConstants;

/* Indices of neurons, in rising order.  */
typedef uint32_tList FlmNeuronSet;

/* As users write them, in the order of their enumerations, ending in NULL.  */
extern const char *const flm_architecture_names[];
extern const char *const flm_arithmetic_names[];
extern const char *const flm_time_constants_names[];

/** Runs that agree in every setting of an @dfn{aspect} share what follows from it.  */

typedef enum
{
  FLM_ASPECT_START = 1 << 0,      /* the initial tensors */
  FLM_ASPECT_SWITCH = 1 << 1,     /* turns a part off, unless it has its default */
  FLM_ASPECT_PATH = 1 << 2,       /* which code computes an update */
  FLM_ASPECT_WINDOWS = 1 << 3,    /* the sampler's audit */
  FLM_ASPECT_OPTIMIZER = 1 << 4,  /* stands in each checkpoint */
  FLM_ASPECT_VALIDATION = 1 << 5, /* the passages that select a checkpoint */
  FLM_ASPECT_ALL = (1 << 6) - 1,
  /* A rule by which releases differ.  Nobody declares one, and runs are compared by its effects.  */
  FLM_ASPECT_RULE = 1 << 6
} FlmAspect;

typedef const char *const *FlmNames; /* ending in NULL; NULL if there are none */

typedef enum
{
  FLM_SETTING_FLAG,
  FLM_SETTING_WHOLE, /* or, with words, one of them */
  FLM_SETTING_REAL,
  FLM_SETTING_NAMES
} FlmSettingKind;

typedef struct
{
  const char *key; /* as in "training.batch" */
  size_t offset;
  FlmSettingKind kind;
  uint32_t aspects;
  double fallback, least, most;
  FlmNames words;
  const char *zero; /* the word for a real of 0, or NULL */
  bool universal;   /* applies to every architecture, whatever its table */
  bool size;        /* may be changed to match another model */
} FlmSetting;

#define FLM_SETTING_MEMBER(table, type, member, ...) type member;
#define FLM_SETTING_ROW(table, type, member, name, ...)                                            \
  { .key = name,                                                                                   \
    .kind = _Generic((type){ 0 }, bool                                                             \
                     : FLM_SETTING_FLAG, double                                                    \
                     : FLM_SETTING_REAL, FlmNames                                                  \
                     : FLM_SETTING_NAMES, default                                                  \
                     : FLM_SETTING_WHOLE),                                                         \
    .offset = offsetof (table, member),                                                            \
    .aspects = __VA_ARGS__ },
#define FLM_SETTINGS(table, others, ...)                                                           \
  typedef struct                                                                                   \
  {                                                                                                \
    FLM_FOR_EACH (FLM_SETTING_MEMBER, table, __VA_ARGS__) others                                   \
  } table;                                                                                         \
  G_GNUC_UNUSED static const FlmSetting flm_settings_of_##table[]                                  \
      = { FLM_FOR_EACH (FLM_SETTING_ROW, table, __VA_ARGS__){ 0 } };

enum
{
  FLM_MOST_WIDTH = 1 << 16, /* of a layer, a batch or a sequence */
  FLM_MOST_UPDATES = 100000000,
  FLM_NGRAM_MOST_CONTEXT = 6 /* seven symbols fill a key */
};

/** The second argument holds members that are no setting.  After the aspects come the default, the
    least and the most.  */

/* clang-format off */
/* A radius of 0 is "unscaled".  The filters of the ports are resolved to sets when the study is
   prepared, and the models read only those.  */
FLM_SETTINGS (FlmConnectomeSettings,
  double rho; /* the graph's own spectral radius, as the identity records it */
  FlmNeuronSet input_neurons; /* empty for every neuron */
  FlmNeuronSet readout_neurons; /* likewise */
  FlmNeuronSet lesion; /* held at 0; for scoring alone */,
  (FlmTimeConstants, time_constants, "model.time_constants", FLM_ASPECT_START,
   FLM_TIME_CONSTANTS_SHUFFLED, .words = flm_time_constants_names),
  (double, radius, "model.radius", FLM_ASPECT_PATH, 0.9, DBL_MIN, 100, .zero = "unscaled"),
  (uint32_t, steps, "model.steps", FLM_ASPECT_PATH, 1, 1, 64), /* of h, for each token */
  (FlmNames, input, "model.input", FLM_ASPECT_START),
  (FlmNames, readout, "model.readout", FLM_ASPECT_START),
  (bool, temporal, "temporal", FLM_ASPECT_SWITCH, true), /* state is carried from token to token */
  (bool, lateral, "lateral", FLM_ASPECT_SWITCH, true), /* the edges act; needs temporal */
  (bool, slow, "slow", FLM_ASPECT_SWITCH, true)) /* there is a slow state */

FLM_SETTINGS (FlmGruSettings, ,
  (uint32_t, hidden, "model.gru.hidden", FLM_ASPECT_START, 200, 1, FLM_MOST_WIDTH, .size = true))

/* The width is a multiple of 2 * heads, and by default half of feed_forward.  The window counts the
   present position.  */
FLM_SETTINGS (FlmTransformerSettings, ,
  (uint32_t, width, "model.transformer.width", FLM_ASPECT_START, 108, 2, FLM_MOST_WIDTH,
   .size = true),
  (uint32_t, heads, "model.transformer.heads", FLM_ASPECT_START, 6, 1, FLM_MOST_WIDTH),
  (uint32_t, layers, "model.transformer.layers", FLM_ASPECT_START, 2, 1, 256),
  (uint32_t, feed_forward, "model.transformer.feed_forward", FLM_ASPECT_START, 0, 1, 1 << 18,
   .size = true),
  (uint32_t, window, "model.transformer.window", FLM_ASPECT_START, 96, 1, FLM_MOST_WIDTH))

FLM_SETTINGS (FlmNgramSettings, ,
  (uint32_t, context, "model.ngram.context", FLM_ASPECT_START, 4, 0, FLM_NGRAM_MOST_CONTEXT))

FLM_SETTINGS (FlmModelSpec,
  uint32_t vocabulary; /* with the two boundary ids; the tokenizer decides it */
  FlmConnectomeSettings flm;
  FlmGruSettings gru;
  FlmTransformerSettings transformer;
  FlmNgramSettings ngram;,
  (FlmArchitecture, architecture, "architecture", FLM_ASPECT_START,
   .words = flm_architecture_names, .universal = true),
  (FlmNames, frozen, "freeze", FLM_ASPECT_SWITCH), /* names of tensors */
  (uint32_t, embedding, "model.embedding", FLM_ASPECT_START, 96, 1, FLM_MOST_WIDTH, .size = true))
/* clang-format on */

#define FLM_ASPECT_BATCH (FLM_ASPECT_OPTIMIZER | FLM_ASPECT_WINDOWS | FLM_ASPECT_PATH)

/* clang-format off */
FLM_SETTINGS (FlmTraining, ,
  (bool, trains_short_documents, "rules.trains_short_documents", FLM_ASPECT_RULE, true),
  (bool, caps_validation, "rules.caps_validation", FLM_ASPECT_RULE, true, .universal = true),
  (uint32_t, updates, "training.updates", FLM_ASPECT_OPTIMIZER | FLM_ASPECT_WINDOWS, 6000, 1,
   FLM_MOST_UPDATES),
  (uint32_t, batch, "training.batch", FLM_ASPECT_BATCH, 16, 1, FLM_MOST_WIDTH),
  (uint32_t, sequence, "training.sequence", FLM_ASPECT_BATCH | FLM_ASPECT_VALIDATION, 96, 1,
   FLM_MOST_WIDTH),
  (uint32_t, burn_in, "training.burn_in", FLM_ASPECT_BATCH, 16, 0, FLM_MOST_WIDTH),
  (double, learning_rate, "training.learning_rate", FLM_ASPECT_OPTIMIZER, 2e-3, DBL_MIN, 10),
  (double, final_learning_rate, "training.final_learning_rate", FLM_ASPECT_OPTIMIZER, 2e-4, 0, 10),
  (uint32_t, warmup_updates, "training.warmup_updates", FLM_ASPECT_OPTIMIZER, 100, 0,
   FLM_MOST_UPDATES),
  (double, weight_decay, "training.weight_decay", FLM_ASPECT_OPTIMIZER, 0.01, 0, 1000),
  (double, clip_norm, "training.clip_norm", FLM_ASPECT_OPTIMIZER, 1, DBL_MIN, 1e30),
  (uint32_t, checkpoint_every, "training.checkpoint_every", FLM_ASPECT_WINDOWS, 500, 1,
   FLM_MOST_UPDATES),
  (uint32_t, validation_tokens, "training.validation_tokens", FLM_ASPECT_VALIDATION, 32768, 1,
   INT32_MAX, .universal = true))

FLM_SETTINGS (FlmRunSpec,
  FlmModelSpec model;
  FlmTraining training;
  uint32_t graph; /* among the study's, if the architecture reads one */
  const FlmNull *null; /* NULL for that graph itself */
  uint32_t seed;,
  (bool, groups_copies, "rules.groups_copies", FLM_ASPECT_RULE, true, .universal = true),
  (bool, fails_untrained, "rules.fails_untrained", FLM_ASPECT_RULE, true),
  (FlmArithmetic, arithmetic, "arithmetic", FLM_ASPECT_PATH, .words = flm_arithmetic_names))
/* clang-format on */

/* What an update reports.  */
typedef struct
{
  double loss;
  double gradient_norm; /* before clipping */
  double learning_rate;
} FlmUpdate;
