/* SPDX-License-Identifier: GPL-3.0-or-later */

/** A device's smaller stages

    Each gives its operands to the kernel of its name.  A queue has room for all that sizing
    counted, so taking memory from it cannot fail.  */

#include "kernel/opencl/stages.h"

static void *
allocate (const FlmEngine *engine, size_t bytes)
{
  FlmQueue *queue = engine->queue;
  g_assert (bytes <= queue->end - queue->next);
  queue->next += bytes;
  return GSIZE_TO_POINTER (queue->next - bytes);
}

/* What is still in the script may point into the host's part of the same memory.  */
static void
release (const FlmEngine *engine, void *first)
{
  flm_queue_finish (engine->queue, NULL);
  engine->queue->next = GPOINTER_TO_SIZE (first);
}

static void
clear (const FlmEngine *engine, void *buffer, size_t bytes)
{
  flm_script_transfer (&engine->queue->script, FLM_TRANSFER_CLEAR, buffer, NULL, bytes);
}

static void
upload (const FlmEngine *engine, void *to, const void *from, size_t bytes)
{
  flm_script_transfer (&engine->queue->script, FLM_TRANSFER_UPLOAD, to, (void *)from, bytes);
}

static void
download (const FlmEngine *engine, void *to, const void *from, size_t bytes)
{
  flm_script_transfer (&engine->queue->script, FLM_TRANSFER_DOWNLOAD, (void *)from, to, bytes);
}

static bool
finish (const FlmEngine *engine, GError **error)
{
  return flm_queue_finish (engine->queue, error);
}

static void
product (const FlmEngine *engine, const FlmProduct *operands)
{
  flm_launch_product (engine, operands, false);
}

static void
sum_rows (const FlmEngine *engine, const FlmRowSum *sum)
{
  flm_launch_items (engine, FLM_LAUNCH_sum_rows, sum, sum->rows.columns);
}

static void
gather_rows (const FlmEngine *engine, const FlmIndexedRows *rows)
{
  flm_launch_items (engine, FLM_LAUNCH_move_rows, &(FlmRowMove){ *rows, false },
                    rows->count * rows->width);
}

static void
scatter_add_rows (const FlmEngine *engine, const FlmIndexedRows *rows)
{
  flm_launch_items (engine, FLM_LAUNCH_move_rows, &(FlmRowMove){ *rows, true },
                    rows->count * rows->width);
}

static void
dots (const FlmEngine *engine, const FlmDots *pairs)
{
  flm_script_launch (&engine->queue->script, FLM_LAUNCH_dots, pairs,
                     flm_parts (flm_parts (pairs->count, pairs->length) * FLM_LANES, FLM_GROUP),
                     true);
}

static void
adam (const FlmEngine *engine, const FlmAdamStep *step, const FlmLearned *tensor)
{
  flm_script_launch (&engine->queue->script, FLM_LAUNCH_adam, &(FlmAdamLaunch){ *step, *tensor },
                     flm_parts (tensor->count, FLM_COPY_WORDS), true);
}

static void
normalise (const FlmEngine *engine, const FlmNormRows *norm, const float *input, size_t rows)
{
  flm_launch_items (engine, FLM_LAUNCH_normalise, &(FlmNormLaunch){ *norm, (float *)input, rows },
                    rows * FLM_LANES);
}

static void
normalise_back (const FlmEngine *engine, const FlmNormRows *norm, float *gradient, size_t rows)
{
  flm_launch_items (engine, FLM_LAUNCH_normalise_back, &(FlmNormLaunch){ *norm, gradient, rows },
                    rows * FLM_LANES);
}

static void
rates (const FlmEngine *engine, const FlmRates *all)
{
  flm_launch_items (engine, FLM_LAUNCH_rates, all, all->count);
}

static void
rates_back (const FlmEngine *engine, const FlmRates *all)
{
  flm_launch_items (engine, FLM_LAUNCH_rates_back, all, all->count);
}

static void
weights (const FlmEngine *engine, const FlmEdges *edges)
{
  flm_launch_items (engine, FLM_LAUNCH_weights, edges, (size_t)edges->neurons * FLM_LANES);
}

static void
weights_back (const FlmEngine *engine, const FlmEdges *edges)
{
  flm_launch_items (engine, FLM_LAUNCH_weights_back, edges, (size_t)edges->neurons * FLM_LANES);
  if (edges->gain_logit.gradient)
    flm_launch_items (engine, FLM_LAUNCH_gain_back, edges, FLM_LANES);
}

static size_t
slice_span (G_GNUC_UNUSED const FlmEngine *engine, size_t neurons)
{
  return neurons;
}

const FlmStages flm_opencl_stages = {
  .allocate = allocate,
  .release = release,
  .clear = clear,
  .upload = upload,
  .download = download,
  .finish = finish,
  .product = product,
  .sum_rows = sum_rows,
  .gather_rows = gather_rows,
  .scatter_add_rows = scatter_add_rows,
  .dots = dots,
  .adam = adam,
  .normalise = normalise,
  .normalise_back = normalise_back,
  .rates = rates,
  .rates_back = rates_back,
  .weights = weights,
  .weights_back = weights_back,
  .slice_rows = FLM_WARP_ROWS,
  .slice_span = slice_span,
  .recurrence_new = flm_opencl_recurrence_new,
  .reset_lane = flm_opencl_reset_lane,
  .recur = flm_opencl_recur,
  .recur_back = flm_opencl_recur_back,
  .read_state = flm_opencl_read_state,
  .softmax_new = flm_opencl_softmax_new,
  .softmax = flm_opencl_softmax,
};
