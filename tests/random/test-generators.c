/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The generators against values drawn by NumPy and PyTorch.  */

#include "random/pcg64.h"
#include "random/twister.h"
#include "support/support.h"

static void
test_pcg64 (void)
{
  static const struct
  {
    uint64_t seed;
    const char *state, *increment;
    double real;
    uint32_t below[3];
  } cases[] = {
    { 42,
      "274674114334540486603088602300644985544",
      "332724090758049132448979897138935081983",
      0.4388784397520523,
      { 89, 2321868145, 3 } },
    { 0x10000000005,
      "289036690534530382777399946608278691974",
      "98755121493911270050649344586142809511",
      0.3725845824112115,
      { 14, 1761688279, 6 } },
  };
  for (size_t i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      FlmPcg64 generator = flm_pcg64_seed (cases[i].seed);
      const FlmDecimal128 state = flm_word128_format (generator.state);
      const FlmDecimal128 increment = flm_word128_format (generator.increment);
      g_assert_cmpstr (state.digits, ==, cases[i].state);
      g_assert_cmpstr (increment.digits, ==, cases[i].increment);
      g_assert_cmpuint (flm_pcg64_below (&generator, 1000), ==, cases[i].below[0]);
      g_assert_cmpfloat (flm_pcg64_real (&generator), ==, cases[i].real);
      g_assert_cmpuint (flm_pcg64_below (&generator, 1), ==, 0);
      g_assert_cmpuint (flm_pcg64_below (&generator, 3000000000), ==, cases[i].below[1]);
      g_assert_cmpuint (flm_pcg64_below (&generator, 7), ==, cases[i].below[2]);
    }
}

static void
test_twister (void)
{
  static const size_t places[] = { 0, 4, 5, 20 };
  static const struct
  {
    uint32_t seed;
    double normal[4], uniform;
  } cases[] = {
    { 0, { -0.22516797, 0.16974208, -0.31101903, 0.12361133 }, 0.42979902 },
    { 42, { 0.38538307, 0.13568370, 0.21566354, -0.11840011 }, 0.40398169 },
  };
  for (size_t i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (FlmTwister) drawing = flm_twister_new (cases[i].seed);
      g_autoptr (FlmTwister) skipping = flm_twister_new (cases[i].seed);
      float values[21];
      flm_twister_normal (drawing, values, 21, 0.2F);
      for (size_t j = 0; j < G_N_ELEMENTS (places); j++)
        g_assert_cmpfloat_with_epsilon (values[places[j]], cases[i].normal[j], 1e-6);

      flm_twister_skip_normal (skipping, 21);
      const FlmDigest drawn = flm_twister_digest (drawing), skipped = flm_twister_digest (skipping);
      g_assert_true (flm_digest_equal (&drawn, &skipped));

      flm_twister_uniform (drawing, values, 1, 0.5F);
      g_assert_cmpfloat_with_epsilon (values[0], cases[i].uniform, 1e-7);
    }
}

int
main (int count, char **arguments)
{
  flm_test_start (&count, &arguments);
  g_test_add_func ("/random/pcg64", test_pcg64);
  g_test_add_func ("/random/twister", test_twister);
  return g_test_run ();
}
