/* SPDX-License-Identifier: GPL-3.0-or-later */

/** The declaration

    A study is declared in @file{study.yaml} before anything is computed.  This
    is that file, parsed: defaults are filled in, families of nulls are spelt
    out, and names have become pointers.  Parsing reads no other file.

    @enumerate
    @item A declaration owns all that it points to, and changes only by what its identity and its
    selection add.
    @item Every string is UTF-8 without control characters, but for line feeds
    and tabs in prose.  It is still the user's text, to be escaped.
    @item The name of a run is a file name: it has no slash, does not begin with
    a dot, and differs from every other by more than letter case.
    @item Each run carries its whole specification; the study has no setting of its own.
    @end enumerate  */

#pragma once

#include "corpus/corpus.h"
#include "declaration/probes.h"
#include "spec/spec.h"
#include "stats/ranks.h"

#define FLM_DECLARATION_FILE "study.yaml"

enum
{
  FLM_DECLARATION_LIMIT = 256 << 10, /* bytes */
  FLM_MOST_SEEDS = 1000,
  FLM_MOST_CONDITIONS = 10000,
  FLM_MOST_RUNS = 100000,
  FLM_MOST_CONTRASTS = 10000,
  FLM_MOST_AXES = 6,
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
  FlmNames source_names;    /* in rising order */
  const FlmInput **sources; /* as in FlmCorpusSettings, ending in NULL */
  FlmSyntheticText synthetic;
  FlmDivision division;
} FlmDeclaredCorpus;

typedef struct
{
  const FlmInput *input; /* or NULL, to fit one */
  uint32_t vocabulary;   /* to fit; FLM_LEAST_VOCABULARY for plain bytes */
} FlmDeclaredTokenizer;

typedef struct
{
  const char *name;               /* NULL for the one under "graph" */
  const FlmInput *input;          /* NULL if it is synthetic */
  uint32_t neurons, edges, pools; /* of a synthetic one */
  bool ring;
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
  bool inherited;            /* by extending that study, which decides the runs */
} FlmAdoption;

typedef FLM_LIST (const FlmSetting *) FlmSettingList;

/** @dfn{Tuning} trains a condition once for each point of a grid of settings.  Each such
    @dfn{candidate} has a name of its own, as in @samp{full@@0.003}, and is prepared, trained and
    audited like any condition.  A condition that is not tuned is its own only candidate.  Only the
    winner is scored, and from then on the condition has the winner's settings and runs.  */

typedef struct
{
  FlmSettingList axes;
  uint32_t candidate_count;
  uint32_tList conditions; /* that share one choice: a graph and its nulls */
} FlmTuning;

typedef struct FlmCondition
{
  const char *name;
  const char *declared;                 /* the name without a candidate's values */
  const struct FlmCondition *candidate; /* the one chosen, or as yet the first; or itself */
  uint32_t first_candidate, candidate_stride;
  const FlmTuning *tuning;          /* or NULL */
  const struct FlmCondition *match; /* the candidate to whose parameters it is sized; or NULL */
  FlmSettingList sized;             /* what matching may change */
  uint32_t index;                   /* among the conditions */
  uint32_t first_run;               /* an index into the runs */
  uint32_t line;                    /* in the declaration */
  uint32_t large_family;            /* the size of its family, if too large to list; else 0 */
  FlmRunSpec spec;                  /* that of its first run */
  uint32_t run_count;
  const char *family;                         /* "rewired" for its member "rewired-101"; or NULL */
  const char *title;                          /* for print; or NULL */
  const FlmAdoption *adoption;                /* or NULL */
  const uint64_t *inventory[FLM_COUNT_KINDS]; /* each NULL unless it is declared */
} FlmCondition;

typedef struct
{
  const char *name; /* as in "full-s42"; the condition's own if it has no seed */
  uint32_t index;
  const FlmCondition *condition;
  FlmRunSpec spec; /* flm_identity_complete adds what the prepared inputs decide */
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
  FlmRankPlan ranks; /* a test for each of wiring, and then for each interaction */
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

  const FlmInput **inputs; /* all of them, ending in NULL */
  FlmDeclaredCorpus corpus;
  FlmDeclaredTokenizer tokenizer;
  FLM_LIST (FlmDeclaredGraph) graphs; /* none if no condition reads one */

  uint32_t *seeds;
  size_t seed_count;
  FlmCondition *conditions;
  size_t condition_count;
  FlmCondition *candidates; /* the conditions themselves, if none is tuned */
  size_t candidate_count;
  FLM_LIST (FlmTuning *) tunings;
  const FlmAdoption *extension; /* the study that this one extends; or NULL */
  FlmRun *runs;                 /* by candidate, then by seed */
  size_t run_count;

  FlmContrastFamily *families;
  size_t family_count;
  uint32_t bootstrap_draws; /* both are set if there is a contrast */
  uint64_t bootstrap_seed;
  FlmInference inference;
  FlmProbes probes;

  FlmArena arena;
} FlmDeclaration;

/* As users write them, in the order of FlmCountKind, ending in NULL.  */

extern const char *const flm_count_names[];

/* A setting that TEXT leaves out is taken from DEFAULTS, which are those of its identity; or, if
   that is NULL, has this release's default.  */
FlmDeclaration *flm_declaration_parse (GBytes *text, const char *source, const json_t *defaults,
                                       GError **error);

/* The file study.yaml in FOLDER, as it lies and parsed.  */
GBytes *flm_declaration_text (const char *folder, GError **error);
FlmDeclaration *flm_declaration_read (const char *folder, GError **error);
FlmDeclaration *flm_declaration_read_under (const char *folder, const json_t *defaults,
                                            GError **error);
void flm_declaration_free (FlmDeclaration *declaration);

/* Both give NULL if there is none of that name.  The first finds candidates too.  */
const FlmCondition *flm_declaration_condition (const FlmDeclaration *declaration, const char *name);
const FlmRun *flm_declaration_run (const FlmDeclaration *declaration, const char *name);

/* The run of CONDITION with seeds[SEED_INDEX], or its only one if it takes no seed.  */
const FlmRun *flm_declaration_run_of (const FlmDeclaration *declaration,
                                      const FlmCondition *condition, size_t seed_index);

/* Candidate NUMBER of CONDITION, counted from 0.  */
FlmCondition *flm_declaration_candidate (const FlmDeclaration *declaration,
                                         const FlmCondition *condition, uint32_t number);

/* Gives each condition of TUNING its candidate NUMBER.  */
void flm_declaration_choose (FlmDeclaration *declaration, const FlmTuning *tuning, uint32_t number);

/* Whether RUN belongs to a candidate that is chosen, as every run does without tuning.  */
bool flm_declaration_has_chosen (const FlmDeclaration *declaration, const FlmRun *run);

/* Passes a change of the candidates' models on to their runs and conditions.  */
void flm_declaration_propagate (FlmDeclaration *declaration);

/* Puts the place of CONDITION before the message of ERROR, and is false.  */
bool flm_condition_blame (const FlmDeclaration *declaration, const FlmCondition *condition,
                          GError **error);

/* The first network's specification, which stands for the study in summaries; else the first of all.  */
const FlmRunSpec *flm_declaration_lead (const FlmDeclaration *declaration);

/* The first condition that scales that NULL of GRAPH to a radius or, if it is NULL, the graph or any
   of its nulls; NULL if none does.  */
const FlmCondition *flm_declaration_scaling (const FlmDeclaration *declaration, uint32_t graph,
                                             const FlmNull *null);

/** Candidates that agree in some aspects share what follows from those, such as a start or a sampler.
    Only those on one graph, or its nulls, share a start.  */

typedef struct
{
  const FlmCondition *first;
  FlmStringList names;
} FlmConditionClass;

typedef FLM_LIST (FlmConditionClass) FlmPartition;

/* Of the networks, and of the other conditions too if ASPECTS has FLM_ASPECT_SWITCH.  */
FlmPartition flm_declaration_partition (const FlmDeclaration *declaration, uint32_t aspects,
                                        FlmArena *arena);

/* Whether the declared path is absolute or has a part "..".  */
bool flm_input_leaves_folder (const FlmInput *input);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FlmDeclaration, flm_declaration_free)
