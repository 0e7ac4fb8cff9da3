/* SPDX-License-Identifier: GPL-3.0-or-later */

/** The chain of exchanges

    Each edge that is no self-loop is a @dfn{slot}, whose target, sign, weight and contacts never
    change.  A step of the chain proposes two slots and exchanges their sources, so
    @math{a \to b,\ c \to d} become @math{c \to b,\ a \to d}.  It declines if the sources differ in
    sign, or a new edge would be a self-loop or exists already.

    Exchanges of two cannot reverse a directed triangle, and what is kept can bar other ways too.  So
    a chain that keeps more than degrees also rotates the sources of three slots.

    @table @asis
    @item To keep reciprocity
    A one-way edge exchanges only with another, and a new edge must not meet its reverse.  A mutual
    edge exchanges only with another that has the same signs at both ends, and their reverses
    exchange at the same time.
    @item To keep blocks
    Two edges exchange only if their sources are of one class, or their targets are.  Several columns
    give a class for each combination of their values.
    @end table

    @enumerate
    @item A step and the step that undoes it are equally likely.  So after enough proposals, declined
    ones included, every graph that the chain can reach is as likely as any other.
    @item No step changes what the null keeps, strength aside.
    @end enumerate  */

#pragma once

#include "graph/nulls/methods.h"
#include "graph/pairs.h"
#include "random/pcg64.h"

#define FLM_ONE_WAY UINT32_MAX

typedef struct
{
  uint32_t source, target;
  uint32_t reverse;    /* the slot of the reverse edge if reciprocity is kept; else FLM_ONE_WAY */
  uint32_t source_end; /* its entry among the strata by source */
  float contacts;
  int8_t sign;
} FlmSlot;

/** Most pairs of slots cannot exchange once classes are kept, so the second slot is drawn from the
    @dfn{stratum} of the first: the edges with the same signs and reciprocity, and with the same
    class at one end.  A stratum lists ends of edges, which stay with their neuron.  */

typedef struct
{
  uint32_t slot, stratum;
} FlmEnd;

typedef struct
{
  FlmEnd *ends;    /* by stratum; NULL if these strata are not used */
  uint32_t *start; /* of each stratum in ends */
} FlmStrata;

enum
{
  FLM_CHAIN_BATCH = 64,
  FLM_STEP_MOST = 3
};

/* Each slot is to take the source of the next, and the last that of the first.  */
typedef struct
{
  uint32_t size;
  FlmSlot *slots[FLM_STEP_MOST];
} FlmStep;

typedef struct
{
  FlmSlot *slots;
  uint32_t count;
  bool reciprocity; /* then a pair in the set stands for both of its directions */
  FlmPairs present;
  FlmStrata by_target, by_source;
  FlmPcg64 generator;
  uint64_t proposals;
  uint64_t accepted;                              /* steps that joined a new pair */
  uint32_t drawn[FLM_CHAIN_BATCH][FLM_STEP_MOST]; /* coming ends or, without strata, slots */
} FlmChain;

/* CHAIN is zeros.  */
bool flm_chain_start (FlmChain *chain, const FlmNullDraw *draw, GError **error);
void flm_chain_clear (FlmChain *chain);

/* CLASS_OF divides the neurons into CLASSES.  */
void flm_chain_stratify (FlmChain *chain, const uint32_t *class_of, uint32_t classes);
FlmStep flm_chain_propose (FlmChain *chain);

/* False if the step is declined.  */
bool flm_chain_take (FlmChain *chain, const FlmStep *step);

/* Gives GRAPH the chain's present sources.  */
void flm_chain_store (const FlmChain *chain, FlmGraph *graph);

/* Brings the outgoing strengths back to the measured ones, and stores the sources.  */
bool flm_chain_anneal (FlmChain *chain, const FlmNullDraw *draw, GError **error);

static inline uint64_t
flm_chain_pair (const FlmChain *chain, uint32_t source, uint32_t target)
{
  const bool flip = chain->reciprocity && source > target;
  return flm_pair (flip ? target : source, flip ? source : target);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (FlmChain, flm_chain_clear)
