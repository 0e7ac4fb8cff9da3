/* SPDX-License-Identifier: GPL-3.0-or-later */

/** The parts of a declaration

    Each part is read from the root of the file, in this order, and only if
    those before it were sound.  */

#pragma once

#include "base/yaml.h"
#include "declaration/declaration.h"

/* Conditions under one name: a single one, or a family of nulls.  */
typedef struct
{
  FlmCondition *members;
  size_t count;
  bool is_family;
} FlmConditionGroup;

typedef struct
{
  FlmYaml yaml;
  const FlmNode *root;
  const char *folder;     /* of a study that is not yet prepared; else NULL */
  const json_t *defaults; /* or NULL */
  const FlmNode *matched; /* the sizes that the identity records for matched candidates */
  FlmRunSpec shared;      /* the settings from which each condition starts */
  FlmDeclaration *declaration;
  FLM_LIST (const FlmInput *) inputs;
  FLM_LIST (const FlmNode *) graphs; /* those that conditions read */
  GHashTable *groups;                /* of FlmConditionGroup, by name */
  GPtrArray *names;                  /* of the groups, as declared, ending in NULL */
} FlmDeclarationReader;

void flm_declare_settings (FlmDeclarationReader *reader);
void flm_declare_conditions (FlmDeclarationReader *reader);
void flm_declare_tuning (FlmDeclarationReader *reader);
void flm_declare_matches (FlmDeclarationReader *reader);
void flm_declare_runs (FlmDeclarationReader *reader);
void flm_declare_inputs (FlmDeclarationReader *reader);
void flm_declare_contrasts (FlmDeclarationReader *reader);
void flm_declare_inference (FlmDeclarationReader *reader);
void flm_declare_ranks (FlmDeclarationReader *reader); /* as the end of that */
void flm_declare_probes (FlmDeclarationReader *reader);

/* NODE is a map, or a path alone.  The input joins the declaration's list.  */
const FlmInput *flm_declare_input (FlmDeclarationReader *reader, const FlmNode *node,
                                   const char *key);

/* What a condition says of nulls.  */
typedef struct
{
  const FlmNode *node; /* that asks for them; NULL if it has none */
  FLM_LIST (FlmNull) members;
  bool is_family;
} FlmDeclaredNulls;

FlmDeclaredNulls flm_declare_nulls (FlmDeclarationReader *reader, const FlmNode *condition);

/* Whether two arrays of COUNT conditions have the same nulls, in the same order.  */
bool flm_declare_same_nulls (const FlmCondition *first, const FlmCondition *second, size_t count);

/* OTHERS, and the keys that this reads, ending in NULL.  */
FlmNames flm_declare_null_keys (FlmYaml *yaml, FlmNames others);

/* The number of the graph that CHOICE names or, if that is NULL, of the study's first.  */
uint32_t flm_declare_graph_choice (FlmDeclarationReader *reader, const FlmNode *choice);
void flm_declare_graphs (FlmDeclarationReader *reader);

/* The node of MAP under a dotted KEY, or NULL.  */
const FlmNode *flm_declare_setting_node (const FlmNode *map, const char *key);

/* Changes each setting of SPEC that MAP names.  The caller knows which keys MAP itself may have.  */
void flm_declare_layer (FlmYaml *yaml, const FlmNode *map, FlmRunSpec *spec);

void flm_declare_setting (FlmYaml *yaml, const FlmNode *node, const FlmSetting *setting,
                          FlmRunSpec *spec);

/* SPEC with the settings of the condition NODE laid over it.  */
FlmRunSpec flm_declare_spec (FlmYaml *yaml, const FlmNode *node, FlmRunSpec spec);

/* The entries of the map of conditions, in order.  */
#define FLM_EACH_ENTRY(entry, reader)                                                              \
  for (const FlmNode *entry = flm_yaml_get ((reader)->root, "conditions")->first;                  \
       (entry) && !(reader)->yaml.error; (entry) = (entry)->next)

/* OTHERS, and the first part of each setting's key, ending in NULL.  */
FlmNames flm_declare_keys (FlmYaml *yaml, const char *prefix, FlmNames others);

/* Refuses NAME, at NODE, unless it can be the name of a file in the study's folder.  */
void flm_declare_check_name (FlmYaml *yaml, const FlmNode *node, const char *name);

/* From 1 to MOST_COUNT different seeds: a list, or {first, count}.  */
uint64_t *flm_declare_seeds (FlmYaml *yaml, const FlmNode *node, uint64_t most, uint32_t most_count,
                             size_t *count);

/* NULL if NODE is.  */
const FlmDigest *flm_declare_digest (FlmYaml *yaml, const FlmNode *node);

/* Refuses NAME, at NODE, if there is no such group.  */
const FlmConditionGroup *flm_declare_find (FlmDeclarationReader *reader, const FlmNode *node,
                                           const char *name);
