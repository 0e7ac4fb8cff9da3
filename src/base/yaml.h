/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Reading YAML

    libyaml finds the structure of a file.  What a scalar means is decided by
    the key that asks for it, never by its spelling: so @samp{2e-3} is a number
    where one is wanted, and @samp{no} is a name where one is wanted.

    A reader keeps its first error and ignores later ones.  After an error, and
    for a node that is @code{NULL} because its key is absent, each function
    gives its fallback.  A description of a file can therefore run straight
    through, and be asked for the error at the end.  */

#pragma once

#include "base/arena.h"

enum
{
  FLM_YAML_MOST_DEPTH = 16,
  FLM_YAML_MOST_EXPANDED = 8 << 20 /* bytes of nodes and text, with every alias spelt out */
};

typedef enum
{
  FLM_NODE_SCALAR,
  FLM_NODE_LIST,
  FLM_NODE_MAP
} FlmNodeKind;

typedef struct FlmNode FlmNode;

struct FlmNode
{
  FlmNodeKind kind;
  uint32_t line;    /* of its key, if it has one */
  const char *key;  /* NULL unless its parent is a map */
  const char *text; /* of a scalar */
  bool nothing;     /* it is blank, or a plain "~" or "null" */
  size_t count;     /* of its children */
  FlmNode *parent, *first, *last, *next;
};

typedef struct
{
  const char *source; /* stands for the file in messages */
  FlmArena *arena;    /* owns all that is read */
  GError *error;
} FlmYaml;

/* The one document of TEXT, with aliases and merges spelt out; NULL on an error.  */
const FlmNode *flm_yaml_parse (FlmYaml *yaml, GBytes *text);

/* The same as JSON, in which every scalar is a string.  */
json_t *flm_yaml_to_json (const FlmNode *node);

/* Sets the error "SOURCE:LINE: PLACE: MESSAGE", where PLACE is as in "training.batch".  */
void flm_yaml_refuse (FlmYaml *yaml, const FlmNode *node, const char *format, ...)
    G_GNUC_PRINTF (3, 4);

/* Refuses NAME, a WHAT that is none of KNOWN, and proposes the nearest.  */
void flm_yaml_refuse_unknown (FlmYaml *yaml, const FlmNode *node, const char *what,
                              const char *name, const char *const *known);

/** Our own keys and words are matched without regard to letter case, and with
    a hyphen or space for an underscore.  The user's names are matched exactly.  */

#define FLM_WORDS(...) ((const char *const[]){ __VA_ARGS__, NULL })

/* NODE if it is a map, or nothing, with no keys but KEYS; any if KEYS is NULL.  */
const FlmNode *flm_yaml_map (FlmYaml *yaml, const FlmNode *node, const char *const *keys);
const FlmNode *flm_yaml_get (const FlmNode *map, const char *key);
const FlmNode *flm_yaml_require (FlmYaml *yaml, const FlmNode *map, const char *key);

/* The first item, and in *COUNT how many follow by `next'.  A lone scalar is a list of one.  */
const FlmNode *flm_yaml_list (FlmYaml *yaml, const FlmNode *node, size_t *count);

bool flm_yaml_is_word (const FlmNode *node, const char *word);

/* Without white space at its ends.  A line holds no line feed or tab.  */
const char *flm_yaml_prose (FlmYaml *yaml, const FlmNode *node, const char *fallback);
const char *flm_yaml_line (FlmYaml *yaml, const FlmNode *node, const char *fallback);

/* A list of texts, each read by READ, ending in NULL.  */
const char *const *flm_yaml_texts (FlmYaml *yaml, const FlmNode *node,
                                   const char *(*read) (FlmYaml *, const FlmNode *, const char *));

uint64_t flm_yaml_whole (FlmYaml *yaml, const FlmNode *node, uint64_t least, uint64_t most,
                         uint64_t fallback);
uint32_t flm_yaml_size (FlmYaml *yaml, const FlmNode *node, uint32_t least, uint32_t most,
                        uint32_t fallback);

/* From 0 to MOST; a positive one is above 0.  */
double flm_yaml_real (FlmYaml *yaml, const FlmNode *node, double most, double fallback);
double flm_yaml_positive (FlmYaml *yaml, const FlmNode *node, double most, double fallback);

bool flm_yaml_flag (FlmYaml *yaml, const FlmNode *node, bool fallback);

/* An index into WORDS.  */
uint32_t flm_yaml_choice (FlmYaml *yaml, const FlmNode *node, const char *const *words,
                          uint32_t fallback);
