/* SPDX-License-Identifier: GPL-3.0-or-later */

/** The Transformer baseline

    The embedding is projected to the residual stream.  Each block adds to the stream
    first attention and then a feed-forward layer with exact GELU, each over a
    normalised copy of it.  The features are the normalised stream.  */

#include "model/attention.h"
#include "model/layers.h"

typedef struct
{
  FlmNorm before_attention, before_feed;
  FlmAffine qkv, output, widen, narrow;
  FlmAttention *attention;
  float *mixed, *activation, *slope;
} Block;

typedef struct
{
  const FlmPass *pass;
  size_t width, depth;
  FlmLookup input;
  Block *blocks;
  FlmNorm last;
  float *stream; /* in the backward pass, its gradient */
  float *branch, *wide;
} Core;

typedef struct
{
  char text[32];
} Name;

static Name
name_in (size_t block, const char *layer)
{
  Name name;
  g_snprintf (name.text, sizeof name.text, "blocks.%zu.%s", block, layer);
  return name;
}

static size_t
declare (GArray *table, const FlmModelSpec *spec, G_GNUC_UNUSED const FlmGraph *graph)
{
  const size_t width = spec->transformer.width, wide = spec->transformer.feed_forward;
  const FlmStart as_built = { .kind = FLM_START_UNSET };
  flm_declare_vocabulary (table, spec);
  flm_declare_affine (table, "input_projection", spec->embedding, width, as_built);
  for (size_t i = 0; i < spec->transformer.layers; i++)
    {
      flm_declare_norm (table, name_in (i, "norm1").text, width);
      flm_declare_norm (table, name_in (i, "norm2").text, width);
      flm_declare_affine (table, name_in (i, "qkv").text, width, 3 * width, as_built);
      flm_declare_affine (table, name_in (i, "output").text, width, width, as_built);
      flm_declare_affine (table, name_in (i, "ff.0").text, width, wide, as_built);
      flm_declare_affine (table, name_in (i, "ff.2").text, wide, width, as_built);
    }
  flm_declare_norm (table, "norm", width);
  return width;
}

static void *
build (FlmPass *pass)
{
  const FlmModelSpec *spec = &pass->model->spec;
  const size_t width = spec->transformer.width, wide = spec->transformer.feed_forward;
  const size_t rows = pass->lanes * pass->steps;
  Core *core = flm_memory_record (&pass->memory, sizeof *core);
  *core = (Core){
    .pass = pass,
    .width = width,
    .depth = spec->transformer.layers,
    .input = flm_lookup (pass, flm_affine (pass, "input_projection", spec->embedding, width)),
    .blocks = flm_memory_record (&pass->memory, spec->transformer.layers * sizeof (Block)),
    .last = flm_norm (pass, "norm", width),
    .stream = flm_pass_floats (pass, rows, width),
    .branch = flm_pass_floats (pass, rows, width),
    .wide = flm_pass_floats (pass, rows, MAX (3 * width, wide)),
  };
  for (size_t i = 0; i < core->depth; i++)
    core->blocks[i] = (Block){
      .before_attention = flm_norm (pass, name_in (i, "norm1").text, width),
      .before_feed = flm_norm (pass, name_in (i, "norm2").text, width),
      .qkv = flm_affine (pass, name_in (i, "qkv").text, width, 3 * width),
      .output = flm_affine (pass, name_in (i, "output").text, width, width),
      .widen = flm_affine (pass, name_in (i, "ff.0").text, width, wide),
      .narrow = flm_affine (pass, name_in (i, "ff.2").text, wide, width),
      .attention = flm_attention_build (pass),
      .mixed = flm_pass_floats (pass, rows, width),
      .activation = flm_pass_floats (pass, rows, wide),
      .slope = flm_pass_floats (pass, rows, wide),
    };
  return core;
}

static void
reset_lane (void *state, size_t lane)
{
  const Core *core = state;
  for (size_t i = 0; i < core->depth; i++)
    flm_attention_reset_lane (core->blocks[i].attention, lane);
}

static void
block_forward (const Core *core, const Block *block, const FlmBatch *batch)
{
  const FlmKernels *kernels = core->pass->engine.kernels;
  const size_t rows = batch->steps * batch->lanes, width = core->width, wide = block->widen.outputs;
  flm_affine_forward (&block->qkv, flm_norm_forward (&block->before_attention, core->stream, rows),
                      rows, core->wide, 3 * width);
  flm_attention_forward (block->attention, batch, core->wide, block->mixed);
  flm_affine_forward (&block->output, block->mixed, rows, core->branch, width);
  kernels->add (core->stream, core->branch, rows * width);

  flm_affine_forward (&block->widen, flm_norm_forward (&block->before_feed, core->stream, rows),
                      rows, block->activation, wide);
  kernels->gelu (block->activation, rows * wide, block->activation, block->slope);
  flm_affine_forward (&block->narrow, block->activation, rows, core->branch, width);
  kernels->add (core->stream, core->branch, rows * width);
}

/* From the gradient by the output of LAYER, in core->wide, through NORM and into the stream's.  */
static void
branch_backward (const Core *core, const FlmAffine *layer, const FlmNorm *norm, size_t rows)
{
  flm_affine_backward (layer, norm->rows.output,
                       flm_matrix (core->wide, rows, layer->outputs, layer->outputs), core->branch);
  flm_norm_backward (norm, core->branch, rows);
  core->pass->engine.kernels->add (core->stream, core->branch, rows * core->width);
}

static void
block_backward (const Core *core, const Block *block, const FlmBatch *batch)
{
  const size_t rows = batch->steps * batch->lanes;
  const FlmMatrix d_stream = flm_matrix (core->stream, rows, core->width, core->width);
  flm_affine_backward (&block->narrow, block->activation, d_stream, core->wide);
  core->pass->engine.kernels->multiply (core->wide, block->slope, rows * block->widen.outputs,
                                        core->wide);
  branch_backward (core, &block->widen, &block->before_feed, rows);

  flm_affine_backward (&block->output, block->mixed, d_stream, core->branch);
  flm_attention_backward (block->attention, batch, core->branch, core->wide);
  branch_backward (core, &block->qkv, &block->before_attention, rows);
}

static float *
forward (void *state, const FlmBatch *batch)
{
  Core *core = state;
  const size_t width = core->width;
  flm_lookup_forward (&core->input, batch);
  for (size_t row = 0; row < batch->steps * batch->lanes; row++)
    memcpy (core->stream + row * width, flm_lookup_row (&core->input, row), width * sizeof (float));
  for (size_t i = 0; i < core->depth; i++)
    block_forward (core, &core->blocks[i], batch);
  return flm_norm_forward (&core->last, core->stream + batch->burn_in * batch->lanes * width,
                           flm_batch_scored (batch));
}

static void
backward (void *state, const FlmBatch *batch, float *d_features)
{
  const Core *core = state;
  const size_t width = core->width, unscored = batch->burn_in * batch->lanes * width;
  flm_norm_backward (&core->last, d_features, flm_batch_scored (batch));
  memset (core->stream, 0, unscored * sizeof (float));
  memcpy (core->stream + unscored, d_features, flm_batch_scored (batch) * width * sizeof (float));
  for (size_t i = core->depth; i-- > 0;)
    block_backward (core, &core->blocks[i], batch);
  flm_lookup_clear (&core->input);
  for (size_t row = 0; row < batch->steps * batch->lanes; row++)
    core->pass->engine.kernels->add (flm_lookup_row (&core->input, row), core->stream + row * width,
                                     width);
  flm_lookup_backward (&core->input);
}

const FlmCore flm_core_transformer = { declare, build, NULL, reset_lane, forward, backward, NULL };
