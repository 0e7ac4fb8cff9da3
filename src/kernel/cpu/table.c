/* SPDX-License-Identifier: GPL-3.0-or-later */

/** One build of the kernels

    This file is compiled once for each instruction set.  Everything in it is
    private but the table.  */

#include "kernel/cpu/curves.h"
#include "kernel/cpu/dense.h"
#include "kernel/cpu/gates.h"
#include "kernel/cpu/neurons.h"
#include "kernel/cpu/rows.h"
#include "kernel/cpu/softmax.h"
#include "kernel/cpu/solo.h"
#include "kernel/cpu/sparse.h"

#if defined FLM_BUILD_AVX512
#define TABLE flm_kernels_avx512
#elif defined FLM_BUILD_AVX2
#define TABLE flm_kernels_avx2
#else
#define TABLE flm_kernels_generic
#endif

const FlmKernels TABLE = {
  .product = product,
  .transpose = transpose,
  .add = add,
  .multiply = multiply,
  .add_products = add_products,
  .sum = sum,
  .dot = dot,
  .normalise = normalise,
  .normalise_back = normalise_back,
  .adam = adam,
  .exp = exp_values,
  .sigmoid = sigmoid_values,
  .gelu = gelu,
  .exponentiate = exponentiate,
  .scale_columns = scale_columns,
  .sparse_product = sparse_product,
  .sparse_product_back = sparse_product_back,
  .gather = gather,
  .scatter_add = scatter_add,
  .leak = leak,
  .pool = pool,
  .leak_back = leak_back,
  .sparse_product_solo = sparse_product_solo,
  .leak_solo = leak_solo,
  .pool_solo = pool_solo,
  .gate = gate,
  .gate_back = gate_back,
};
