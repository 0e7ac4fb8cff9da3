/* SPDX-License-Identifier: GPL-3.0-or-later */

/** The @file{.npy} format

    The header is searched for its three keys, not evaluated.  Elements are read a byte at a time,
    so neither their alignment nor the machine's byte order matters.  */

#include "graph/npy.h"

enum
{
  VERSION_AT = sizeof FLM_NPY_SIGNATURE - 1,
  LENGTH_AT = VERSION_AT + 2,
  ALIGNMENT = 64,
  HEADER_LIMIT = 10000, /* NumPy's own */
  CHARACTER = 4         /* bytes, in Unicode text */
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

static bool
parse_header (const char *header, FlmNpy *array, GError **error)
{
  g_autofree char *type = find (
      header, "['\"]descr['\"] *: *['\"]([<>|=](?:b1|[iu][1248]|f[48]|[SU][1-9][0-9]{0,5}))['\"]");
  g_autofree char *shape
      = find (header, "['\"]shape['\"] *: *\\( *((?:[0-9]+L? *,(?: *[0-9]+L? *,?)?)?) *\\)");
  g_autofree char *order = find (header, "['\"]fortran_order['\"] *: *(True)");
  if (!type)
    return flm_fail (error, FLM_ERROR_INPUT, "its type is not an integer, float32, float64 or str");
  if (!shape)
    return flm_fail (error, FLM_ERROR_INPUT, "it has more than two dimensions");
  *array = (FlmNpy){
    .kind = type[1],
    .big_endian = type[0] == '>',
    .column_major = order != NULL,
    .width = (uint32_t)g_ascii_strtoull (type + 2, NULL, 10) * (type[1] == 'U' ? CHARACTER : 1),
    .count = 1,
  };
  for (char *at = shape; *at; at += strspn (at, "L, "))
    {
      const uint64_t length = g_ascii_strtoull (at, &at, 10);
      if (length > FLM_MAX_EDGES || length * array->count > FLM_MAX_EDGES)
        return flm_fail (error, FLM_ERROR_LIMIT, "it is longer than the limit of %d",
                         FLM_MAX_EDGES);
      array->shape[array->dimensions++] = (uint32_t)length;
      array->count *= (uint32_t)length;
    }
  return true;
}

bool
flm_npy_parse (const uint8_t *file, size_t size, FlmNpy *array, GError **error)
{
  if (size < LENGTH_AT + 4 || memcmp (file, FLM_NPY_SIGNATURE, VERSION_AT) != 0)
    return flm_fail (error, FLM_ERROR_INPUT, "not a NumPy array");
  const uint8_t version = file[VERSION_AT];
  if (version < 1 || version > 3)
    return flm_fail (error, FLM_ERROR_INPUT, "unknown NumPy format version %u", version);
  const uint32_t length_width = version == 1 ? 2 : 4, header_at = LENGTH_AT + length_width;
  const size_t length = (size_t)load (file + LENGTH_AT, length_width, false);
  if (length > MIN (size - header_at, (size_t)HEADER_LIMIT))
    return flm_fail (error, FLM_ERROR_INPUT, "its header is damaged");
  g_autofree char *header = g_strndup ((const char *)file + header_at, length);
  if (!parse_header (header, array, error))
    return false;
  array->data = file + header_at + length;
  const uint64_t held = size - header_at - length, expected = (uint64_t)array->count * array->width;
  if (held != expected)
    return flm_fail (error, FLM_ERROR_INPUT, "it holds %ju bytes, but its shape needs %ju",
                     (uintmax_t)held, (uintmax_t)expected);
  return true;
}

static bool
check_vector (const FlmNpy *vector, const char *kinds, GError **error)
{
  if (vector->dimensions != 1)
    return flm_fail (error, FLM_ERROR_INPUT, "it does not have exactly one dimension");
  return strchr (kinds, vector->kind)
         || flm_fail (error, FLM_ERROR_INPUT, "it must hold %s",
                      strchr (kinds, 'U')   ? "text"
                      : strchr (kinds, 'b') ? "numbers"
                      : strchr (kinds, 'f') ? "floating-point numbers"
                                            : "integers");
}

bool
flm_npy_vector (GHashTable *members, const char *name, const char *kinds, FlmNpy *vector,
                GError **error)
{
  const GByteArray *file = g_hash_table_lookup (members, name);
  if (!file)
    return flm_fail (error, FLM_ERROR_INPUT, "the array '%.60s' is missing", name);
  if (flm_npy_parse (file->data, file->len, vector, error) && check_vector (vector, kinds, error))
    return true;
  g_prefix_error (error, "array '%.60s': ", name);
  return false;
}

static uint64_t
load_element (const FlmNpy *array, size_t index)
{
  return load (array->data + index * array->width, array->width, array->big_endian);
}

int64_t
flm_npy_integer (const FlmNpy *array, size_t index)
{
  const uint64_t sign_bit = array->kind == 'i' ? UINT64_C (1) << (8 * array->width - 1) : 0;
  return (int64_t)((load_element (array, index) ^ sign_bit) - sign_bit);
}

double
flm_npy_real (const FlmNpy *array, size_t index)
{
  if (array->kind == 'i')
    return (double)flm_npy_integer (array, index);
  const union
  {
    uint64_t bits;
    double wide;
    float narrow;
  } value = { load_element (array, index) };
  if (array->kind != 'f')
    return (double)value.bits;
  return array->width == sizeof (float) ? (double)value.narrow : value.wide;
}

char *
flm_npy_text (const FlmNpy *array, size_t index)
{
  const uint8_t *element = array->data + index * array->width;
  if (array->kind == 'S')
    {
      g_autofree char *text = g_strndup ((const char *)element, array->width);
      return g_utf8_validate (text, -1, NULL) ? g_steal_pointer (&text) : NULL;
    }
  g_autoptr (GString) text = g_string_new (NULL);
  for (uint32_t at = 0; at < array->width; at += CHARACTER)
    {
      const gunichar character = (gunichar)load (element + at, CHARACTER, array->big_endian);
      if (character == 0)
        break;
      if (!g_unichar_validate (character))
        return NULL;
      g_string_append_unichar (text, character);
    }
  return g_strdup (text->str);
}

GString *
flm_npy_header (const char *type, const char *shape)
{
  GString *header = g_string_new (FLM_NPY_SIGNATURE);
  g_string_append_len (header, "\1\0\0\0", 4);
  const size_t header_at = header->len;
  g_string_append_printf (header, "{'descr': '%s', 'fortran_order': False, 'shape': %s, }", type,
                          shape);
  while ((header->len + 1) % ALIGNMENT != 0)
    g_string_append_c (header, ' ');
  g_string_append_c (header, '\n');
  header->str[LENGTH_AT] = (char)(header->len - header_at);
  return header;
}

GString *
flm_npy_of_texts (const GPtrArray *texts)
{
  glong longest = 1;
  for (uint32_t i = 0; i < texts->len; i++)
    longest = MAX (longest, g_utf8_strlen (texts->pdata[i], -1));
  g_autofree char *type = g_strdup_printf ("<U%ld", longest);
  g_autofree char *shape = g_strdup_printf ("(%u,)", texts->len);
  GString *file = flm_npy_header (type, shape);
  size_t at = file->len;
  const size_t width = (size_t)longest * CHARACTER;
  memset (g_string_set_size (file, at + width * texts->len)->str + at, 0, width * texts->len);
  for (uint32_t i = 0; i < texts->len; i++, at += width)
    {
      char *place = file->str + at;
      for (const char *c = texts->pdata[i]; *c; c = g_utf8_next_char (c), place += CHARACTER)
        memcpy (place, &(uint32_t){ GUINT32_TO_LE (g_utf8_get_char (c)) }, CHARACTER);
    }
  return file;
}
