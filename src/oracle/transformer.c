/* SPDX-License-Identifier: GPL-3.0-or-later */

/** The oracle's Transformer

    The embedding is projected to the model's width.  Each block then adds two
    terms to that stream, each computed from a normalised copy of it: attention,
    and a feed-forward layer with the exact GELU, @math{x \Phi(x)}.  The features
    are the stream under a last LayerNorm.  */

#include "oracle/attention.h"

#include <math.h>

typedef enum
{
  NORM1,
  NORM2,
  QKV,
  OUTPUT,
  EXPAND,
  CONTRACT,
  LAYERS
} LayerRole;

typedef struct
{
  FlmOracleLayer layers[LAYERS];
  gsl_matrix *inputs[LAYERS]; /* what each layer last read */
  gsl_matrix *expanded;       /* and GELU */
  FlmOracleAttention attention;
} Block;

typedef struct
{
  FlmOracleLayer projection, norm;
  size_t depth;
  Block *blocks;
  gsl_matrix *stream; /* after the last block */
} Pass;

static char *
layer_name (size_t block, LayerRole role)
{
  static const char *const names[LAYERS] = { "norm1", "norm2", "qkv", "output", "ff.0", "ff.2" };
  return g_strdup_printf ("blocks.%zu.%s", block, names[role]);
}

static void
declare (FlmOracle *oracle)
{
  const size_t width = oracle->spec.transformer.width;
  const size_t inner = oracle->spec.transformer.feed_forward;
  flm_oracle_declare_vocabulary (oracle);
  flm_oracle_declare_affine (oracle, "input_projection", width, oracle->spec.embedding);
  for (size_t block = 0; block < oracle->spec.transformer.layers; block++)
    for (LayerRole role = 0; role < LAYERS; role++)
      {
        g_autofree char *name = layer_name (block, role);
        if (role == NORM1 || role == NORM2)
          flm_oracle_declare_norm (oracle, name, width);
        else if (role == EXPAND)
          flm_oracle_declare_affine (oracle, name, inner, width);
        else
          flm_oracle_declare_affine (oracle, name, role == QKV ? 3 * width : width,
                                     role == CONTRACT ? inner : width);
      }
  flm_oracle_declare_norm (oracle, "norm", width);
  flm_oracle_declare_affine (oracle, "readout", oracle->spec.embedding, width);
}

static size_t
footprint (const FlmOracle *oracle)
{
  const size_t width = oracle->spec.transformer.width;
  const size_t inner = oracle->spec.transformer.feed_forward;
  return (oracle->spec.transformer.layers + (size_t)1) * (8 * width + 2 * inner);
}

static void *
begin (const FlmOracle *oracle, G_GNUC_UNUSED size_t lanes)
{
  const size_t width = oracle->spec.transformer.width, heads = oracle->spec.transformer.heads;
  const FlmOracleAttention attention = { .width = width,
                                         .heads = heads,
                                         .head_size = width / heads,
                                         .window = oracle->spec.transformer.window };
  Pass *pass = g_new (Pass, 1);
  *pass = (Pass){ .projection = flm_oracle_layer (oracle, "input_projection"),
                  .norm = flm_oracle_layer (oracle, "norm"),
                  .depth = oracle->spec.transformer.layers,
                  .blocks = g_new0 (Block, oracle->spec.transformer.layers) };
  for (size_t i = 0; i < pass->depth; i++)
    {
      pass->blocks[i].attention = attention;
      for (LayerRole role = 0; role < LAYERS; role++)
        {
          g_autofree char *name = layer_name (i, role);
          pass->blocks[i].layers[role] = flm_oracle_layer (oracle, name);
        }
    }
  return pass;
}

static void
end (void *opaque)
{
  Pass *pass = opaque;
  for (size_t i = 0; i < pass->depth; i++)
    {
      for (LayerRole role = 0; role < LAYERS; role++)
        gsl_matrix_free (pass->blocks[i].inputs[role]);
      gsl_matrix_free (pass->blocks[i].expanded);
      gsl_matrix_free (pass->blocks[i].attention.cache);
    }
  g_free (pass->blocks);
  gsl_matrix_free (pass->stream);
  g_free (pass);
}

static double
normal_below (double x)
{
  return (1 + erf (x * M_SQRT1_2)) / 2;
}

static gsl_matrix *
gelu (const gsl_matrix *input)
{
  gsl_matrix *output = flm_oracle_matrix (input->size1, input->size2);
  for (size_t i = 0; i < input->size1 * input->size2; i++)
    output->data[i] = input->data[i] * normal_below (input->data[i]);
  return output;
}

/* In place.  */
static void
gelu_backward (const gsl_matrix *input, gsl_matrix *gradient)
{
  for (size_t i = 0; i < input->size1 * input->size2; i++)
    {
      const double x = input->data[i];
      gradient->data[i] *= normal_below (x) + x * exp (-x * x / 2) / sqrt (2 * M_PI);
    }
}

/* Applies a layer to INPUT, which the block keeps.  */
static gsl_matrix *
apply (Block *block, LayerRole role, gsl_matrix *input)
{
  flm_oracle_keep (&block->inputs[role], input);
  return role == NORM1 || role == NORM2 ? flm_oracle_norm (block->layers[role], input)
                                        : flm_oracle_affine (block->layers[role], input);
}

static gsl_matrix *
apply_backward (const Block *block, LayerRole role, const gsl_matrix *d_output)
{
  return role == NORM1 || role == NORM2
             ? flm_oracle_norm_backward (block->layers[role], block->inputs[role], d_output)
             : flm_oracle_affine_backward (block->layers[role], block->inputs[role], d_output);
}

/* The block keeps STREAM.  */
static gsl_matrix *
block_forward (Block *block, gsl_matrix *stream, FlmChunk chunk)
{
  g_autoptr (gsl_matrix) qkv = apply (block, QKV, apply (block, NORM1, stream));
  gsl_matrix *middle = apply (block, OUTPUT, flm_oracle_attend (&block->attention, qkv, chunk));
  gsl_matrix_add (middle, stream);
  flm_oracle_keep (&block->expanded, apply (block, EXPAND, apply (block, NORM2, middle)));
  gsl_matrix *result = apply (block, CONTRACT, gelu (block->expanded));
  gsl_matrix_add (result, middle);
  return result;
}

/* In place: each term adds its part to the gradient of the stream.  */
static void
block_backward (const Block *block, gsl_matrix *d_stream)
{
  g_autoptr (gsl_matrix) d_expanded = apply_backward (block, CONTRACT, d_stream);
  gelu_backward (block->expanded, d_expanded);
  g_autoptr (gsl_matrix) d_second_norm = apply_backward (block, EXPAND, d_expanded);
  g_autoptr (gsl_matrix) through_feed_forward = apply_backward (block, NORM2, d_second_norm);
  gsl_matrix_add (d_stream, through_feed_forward);

  g_autoptr (gsl_matrix) d_mixed = apply_backward (block, OUTPUT, d_stream);
  g_autoptr (gsl_matrix) d_qkv = flm_oracle_attend_backward (&block->attention, d_mixed);
  g_autoptr (gsl_matrix) d_first_norm = apply_backward (block, QKV, d_qkv);
  g_autoptr (gsl_matrix) through_attention = apply_backward (block, NORM1, d_first_norm);
  gsl_matrix_add (d_stream, through_attention);
}

static gsl_matrix *
forward (void *opaque, const gsl_matrix *embedded, FlmChunk chunk)
{
  Pass *pass = opaque;
  gsl_matrix *stream = flm_oracle_affine (pass->projection, embedded);
  for (size_t i = 0; i < pass->depth; i++)
    stream = block_forward (&pass->blocks[i], stream, chunk);
  flm_oracle_keep (&pass->stream, stream);
  return flm_oracle_norm (pass->norm, stream);
}

static gsl_matrix *
backward (void *opaque, const gsl_matrix *embedded, const gsl_matrix *d_features)
{
  const Pass *pass = opaque;
  g_autoptr (gsl_matrix) d_stream = flm_oracle_norm_backward (pass->norm, pass->stream, d_features);
  for (size_t i = pass->depth; i-- > 0;)
    block_backward (&pass->blocks[i], d_stream);
  return flm_oracle_affine_backward (pass->projection, embedded, d_stream);
}

const FlmOracleCore flm_oracle_transformer
    = { declare, footprint, begin, forward, backward, end, NULL };
