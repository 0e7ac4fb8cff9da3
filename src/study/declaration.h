/* SPDX-License-Identifier: GPL-3.0-or-later */

/** The declaration

    A study is declared in @file{study.yaml} before anything is computed.  This
    is that file, parsed: defaults are filled in, families of nulls are spelt
    out, and names have become pointers.  Parsing reads no other file.

    @enumerate
    @item A declaration never changes, and owns all that it points to.
    @item Every string is UTF-8 without control characters, but for line feeds
    and tabs in prose.  It is still the user's text, to be escaped.
    @item The name of a run is a file name: it has no slash, does not begin with
    a dot, and differs from every other by more than letter case.
    @item All conditions of one architecture have the same sizes.
    @end enumerate  */

#pragma once

#include "corpus/corpus.h"
#include "graph/null.h"

enum
{
  FLM_DECLARATION_LIMIT = 256 << 10, /* bytes */
  FLM_MOST_SEEDS = 1000,
  FLM_MOST_CONDITIONS = 10000,
  FLM_MOST_RUNS = 100000,
  FLM_MOST_CONTRASTS = 10000,
  FLM_MOST_CHECKPOINTS = 10000 /* of one run */
};

/** An input is a file, or for text a folder.  With a @code{url}, @code{member}
    names a file inside the download and @code{path} is where that file may
    lie; without one, @code{member} is inside @code{path}.  */

typedef struct
{
  const char *key;  /* its place in the declaration, as in "corpus.train" */
  const char *path; /* relative to the study's folder; inside it if there is a url */
  const char *member;
  const char *url;                 /* http or https; or NULL */
  const char *const *mirrors;      /* ending in NULL; never NULL itself */
  const FlmDigest *sha256;         /* of the bytes used; NULL only without a url */
  const FlmDigest *archive_sha256; /* of the download that holds the member; or NULL */
  const char *note;                /* how to come by the file; or NULL */
} FlmInput;

typedef struct
{
  const char *name;
  FlmCorpusKind kind;
  FlmTextLayout layout;
  const FlmInput *sources[FLM_SPLIT_COUNT]; /* three, one or none, by the kind */
  FlmSyntheticText synthetic;
  FlmDivision division;
} FlmDeclaredCorpus;

typedef struct
{
  const FlmInput *input; /* or NULL, to fit one */
  uint32_t vocabulary;   /* to fit; FLM_LEAST_VOCABULARY for plain bytes */
} FlmDeclaredTokenizer;

/* Neither a file nor synthetic if no condition reads a graph.  */
typedef struct
{
  const FlmInput *input;
  bool synthetic;
  uint32_t neurons, edges, pools; /* of a synthetic one */
  uint64_t seed;
} FlmDeclaredGraph;

typedef enum
{
  FLM_COUNT_ALLOCATED,
  FLM_COUNT_TRAINABLE,
  FLM_COUNT_FROZEN,
  FLM_COUNT_CONNECTED,
  FLM_COUNT_KINDS
} FlmCountKind;

/* Where finished runs are adopted from.  */
typedef struct
{
  const char *study;         /* its folder, relative to this one */
  const char *condition;     /* the name there */
  const FlmDigest *identity; /* that it must have; or NULL */
} FlmReference;

typedef struct
{
  const char *name;
  uint32_t index;
  uint32_t first_run;            /* an index into the runs */
  uint32_t line;                 /* in the declaration */
  uint32_t crowd;                /* the size of its family, if too large to list; else 0 */
  FlmBlueprint blueprint;        /* with a vocabulary of 0, since the tokenizer decides that */
  const FlmNull *null;           /* NULL for the declared graph */
  const char *family;            /* "rewired" for its member "rewired-101"; or NULL */
  const FlmReference *reference; /* or NULL */
  const uint64_t *inventory[FLM_COUNT_KINDS]; /* each NULL unless it is declared */
} FlmCondition;

typedef struct
{
  const char *name; /* as in "full-s42"; the condition's own if it has no seed */
  uint32_t index;
  const FlmCondition *condition;
  bool seeded; /* false for an n-gram */
  uint32_t seed;
  bool adopted;
} FlmRun;

/* A side that names a family of nulls has become one contrast for each member.  */
typedef struct
{
  const FlmCondition *first, *second;
} FlmContrast;

typedef struct
{
  const char *name;
  FlmContrast *contrasts;
  size_t count; /* at least 1 */
  bool holm;    /* its paired t tests are corrected together */
} FlmContrastFamily;

/* A condition on the declared graph, and a family that differs from it by the graph alone.  */
typedef struct
{
  const FlmCondition *measured;
  const char *family;
  const FlmCondition *nulls; /* an array */
  size_t null_count;
} FlmWiringTest;

/* The two have the same nulls, in the same order.  */
typedef struct
{
  const FlmWiringTest *first, *second;
} FlmInteraction;

typedef struct
{
  bool seed_interval;        /* a paired t test of every contrast; then seeds >= 3 */
  double equivalence_margin; /* for every test over seeds, in bits per byte; 0 if none */
  FlmWiringTest *wiring;
  size_t wiring_count;
  FlmInteraction *interactions;
  size_t interaction_count;
} FlmInference;

typedef struct FlmDeclaration
{
  const char *source; /* stands for the file in messages */
  GBytes *text;
  FlmDigest digest; /* of the text */

  const char *name;
  const char *question;          /* or NULL */
  const char *prior_test_access; /* NULL if undeclared */
  bool test_unseen;              /* prior_test_access is "none" */
  const char *const *limits;     /* ending in NULL; never NULL itself */
  const char *const *credits;    /* for the data; likewise */

  const FlmInput *inputs[FLM_SPLIT_COUNT + 3]; /* all of them, ending in NULL */
  FlmDeclaredCorpus corpus;
  FlmDeclaredTokenizer tokenizer;
  FlmDeclaredGraph graph;

  FlmTraining training;
  uint32_t checkpoint_every;
  uint32_t validation_tokens;
  FlmArithmetic arithmetic;

  uint32_t *seeds;
  size_t seed_count;
  FlmCondition *conditions;
  size_t condition_count;
  FlmRun *runs; /* by condition, then by seed */
  size_t run_count;

  FlmContrastFamily *families;
  size_t family_count;
  uint32_t bootstrap_draws; /* both are set if there is a contrast */
  uint64_t bootstrap_seed;
  FlmInference inference;

  GPtrArray *storage;
} FlmDeclaration;

/* As users write them, in the order of their enumerations, ending in NULL.  */
extern const char *const flm_architecture_names[];
extern const char *const flm_arithmetic_names[];
extern const char *const flm_count_names[];

FlmDeclaration *flm_declaration_parse (GBytes *text, const char *source, GError **error);

/* The file study.yaml in FOLDER, as it lies and parsed.  */
GBytes *flm_declaration_text (const char *folder, GError **error);
FlmDeclaration *flm_declaration_read (const char *folder, GError **error);
void flm_declaration_free (FlmDeclaration *declaration);

/* Both give NULL if there is none of that name.  */
const FlmCondition *flm_declaration_condition (const FlmDeclaration *declaration, const char *name);
const FlmRun *flm_declaration_run (const FlmDeclaration *declaration, const char *name);

/* The run of CONDITION with seeds[SEED_INDEX], or its only one if it takes no seed.  */
const FlmRun *flm_declaration_run_of (const FlmDeclaration *declaration,
                                      const FlmCondition *condition, size_t seed_index);

/* The first update after UPDATE at which a checkpoint is due; UPDATE is not the last.  */
uint32_t flm_declaration_next_checkpoint (const FlmDeclaration *declaration, uint32_t update);

bool flm_declaration_uses (const FlmDeclaration *declaration, FlmArchitecture architecture);

/* Either may be NULL, for the declared graph.  */
bool flm_null_equal (const FlmNull *first, const FlmNull *second);

/* The key of a switch or size, other than the null, in which the two differ; or NULL.  */
const char *flm_condition_difference (const FlmCondition *first, const FlmCondition *second);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FlmDeclaration, flm_declaration_free)
