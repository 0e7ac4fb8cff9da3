/* SPDX-License-Identifier: GPL-3.0-or-later */

/** The @file{.npy} format  */

#include "graph/npy.h"

static const char signature[] = "\x93NUMPY";

enum
{
  VERSION_AT = sizeof signature - 1,
  LENGTH_AT = VERSION_AT + 2,
  ALIGNMENT = 64,
  HEADER_LIMIT = 10000 /* NumPy's own */
};

static uint64_t
load (const uint8_t *bytes, uint32_t width, bool big_endian)
{
  uint64_t bits = 0;
  for (uint32_t i = 0; i < width; i++)
    bits = bits << 8 | bytes[big_endian ? i : width - 1 - i];
  return bits;
}

/* The first group of PATTERN in HEADER, or NULL.  */
static char *
find (const char *header, const char *pattern)
{
  g_autoptr (GRegex) expression = g_regex_new (pattern, G_REGEX_RAW, 0, NULL);
  g_autoptr (GMatchInfo) match = NULL;
  return g_regex_match (expression, header, 0, &match) ? g_match_info_fetch (match, 1) : NULL;
}

/** The order of a vector's axes is of no account, so @code{fortran_order} is not read.  */

static bool
parse_header (const char *header, FlmNpy *vector, GError **error)
{
  g_autofree char *type
      = find (header, "['\"]descr['\"] *: *['\"]([<>|=](?:[iu][1248]|f[48]))['\"]");
  g_autofree char *length = find (header, "['\"]shape['\"] *: *\\( *([0-9]+)L? *, *\\)");
  guint64 count = 0;
  if (!type)
    return flm_fail (error, FLM_ERROR_INPUT, "its type is not an integer, float32 or float64");
  if (!length)
    return flm_fail (error, FLM_ERROR_INPUT, "it does not have exactly one dimension");
  if (!g_ascii_string_to_unsigned (length, 10, 0, FLM_MAX_EDGES, &count, NULL))
    return flm_fail (error, FLM_ERROR_LIMIT, "it is longer than the limit of %d", FLM_MAX_EDGES);
  *vector = (FlmNpy){ .kind = type[1],
                      .big_endian = type[0] == '>',
                      .width = (uint32_t)(type[2] - '0'),
                      .count = (uint32_t)count };
  return true;
}

bool
flm_npy_parse (const uint8_t *file, size_t size, FlmNpy *vector, GError **error)
{
  if (size < LENGTH_AT + 4 || memcmp (file, signature, VERSION_AT) != 0)
    return flm_fail (error, FLM_ERROR_INPUT, "not a NumPy array");
  const uint8_t version = file[VERSION_AT];
  if (version < 1 || version > 3)
    return flm_fail (error, FLM_ERROR_INPUT, "unknown NumPy format version %u", version);
  const uint32_t length_width = version == 1 ? 2 : 4, header_at = LENGTH_AT + length_width;
  const size_t length = (size_t)load (file + LENGTH_AT, length_width, false);
  if (length > MIN (size - header_at, (size_t)HEADER_LIMIT))
    return flm_fail (error, FLM_ERROR_INPUT, "its header is damaged");
  g_autofree char *header = g_strndup ((const char *)file + header_at, length);
  if (!parse_header (header, vector, error))
    return false;
  vector->data = file + header_at + length;
  const size_t held = size - header_at - length, expected = (size_t)vector->count * vector->width;
  if (held != expected)
    return flm_fail (error, FLM_ERROR_INPUT, "it holds %zu bytes, but its shape needs %zu", held,
                     expected);
  return true;
}

static void
convert_reals (const FlmNpy *vector, float *values)
{
  for (size_t i = 0; i < vector->count; i++)
    {
      const union
      {
        uint64_t bits;
        double wide;
        float narrow;
      } value = { load (vector->data + i * vector->width, vector->width, vector->big_endian) };
      values[i] = vector->width == sizeof (float) ? value.narrow : (float)value.wide;
    }
}

/** In a graph the 32-bit arrays are indices and the others are signed.  Unsigned 64-bit ids keep
    their bits, so they stay distinct.  */

static bool
convert_integers (const FlmNpy *vector, FlmGraphArray array, GError **error)
{
  const uint64_t sign_bit = vector->kind == 'i' ? UINT64_C (1) << (8 * vector->width - 1) : 0;
  const int64_t least = array.width == 1 && sign_bit ? INT8_MIN : 0;
  const int64_t most = array.width == 1 ? INT8_MAX : INT32_MAX;
  for (size_t i = 0; i < vector->count; i++)
    {
      const uint64_t bits
          = load (vector->data + i * vector->width, vector->width, vector->big_endian);
      const int64_t value = (int64_t)((bits ^ sign_bit) - sign_bit);
      if (array.width == sizeof (int64_t))
        ((int64_t *)array.data)[i] = value;
      else if (value < least || value > most)
        return flm_fail (error, FLM_ERROR_INPUT, "entry %zu is %jd, which is out of range", i,
                         (intmax_t)value);
      else if (array.width == sizeof (uint32_t))
        ((uint32_t *)array.data)[i] = (uint32_t)value;
      else
        ((int8_t *)array.data)[i] = (int8_t)value;
    }
  return true;
}

bool
flm_npy_convert (const FlmNpy *vector, FlmGraphArray array, GError **error)
{
  if (array.real != (vector->kind == 'f'))
    return flm_fail (error, FLM_ERROR_INPUT, "it must hold %s",
                     array.real ? "floating-point numbers" : "integers");
  if (!array.real)
    return convert_integers (vector, array, error);
  convert_reals (vector, array.data);
  return true;
}

GString *
flm_npy_header (FlmGraphArray array)
{
  GString *header = g_string_new (signature);
  g_string_append_len (header, "\1\0\0\0", 4);
  const size_t header_at = header->len;
  g_string_append_printf (header, "{'descr': '%c%c%u', 'fortran_order': False, 'shape': (%u,), }",
                          array.width == 1 ? '|' : '<', array.real ? 'f' : 'i', array.width,
                          array.count);
  while ((header->len + 1) % ALIGNMENT != 0)
    g_string_append_c (header, ' ');
  g_string_append_c (header, '\n');
  header->str[LENGTH_AT] = (char)(header->len - header_at);
  return header;
}
