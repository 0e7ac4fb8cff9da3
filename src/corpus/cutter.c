/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Moving through a file

    Lines are counted as they are passed, so every message can name its place.  */

#include "corpus/cutter.h"

FlmText
flm_cutter_take_line (FlmCutter *cutter)
{
  cutter->line++;
  return flm_text_take_line (&cutter->rest);
}

void
flm_cutter_skip (FlmCutter *cutter, size_t size)
{
  const char *at = cutter->rest.bytes, *end = at + size;
  for (; (at = memchr (at, '\n', (size_t)(end - at))); at++)
    cutter->line++;
  cutter->rest = (FlmText){ end, cutter->rest.size - size };
}

FlmText
flm_cutter_clean (const FlmCutter *cutter, char *bytes, size_t size)
{
  const char *first_return = memchr (bytes, '\r', size);
  size_t kept = first_return ? (size_t)(first_return - bytes) : size;
  for (size_t i = kept; i < size; i++)
    {
      while (bytes[i] == '\n' && kept > 0 && bytes[kept - 1] == '\r')
        kept--;
      bytes[kept++] = bytes[i];
    }
  const FlmText text = flm_text_skip_mark ((FlmText){ bytes, kept });
  cutter->facts->carriage_returns_removed += size - kept;
  cutter->facts->byte_order_marks_removed += text.size < kept;
  return text;
}

bool
flm_cutter_refuse (const FlmCutter *cutter, GError **error, const char *format, ...)
{
  va_list arguments;
  va_start (arguments, format);
  g_autofree char *cause = g_strdup_vprintf (format, arguments);
  va_end (arguments);
  return flm_fail (error, FLM_ERROR_INPUT, "%s:%zu: %s", cutter->name, cutter->line, cause);
}

/** NUL is a character like any other here.  So ASCII in UTF-16 would pass for UTF-8, were it not
    known by a NUL in every second byte.  */

static bool
is_utf16 (FlmText text)
{
  const size_t evidence = 32;
  if (text.size < evidence)
    return false;
  for (size_t i = 1; i < evidence; i++)
    if (!text.bytes[i] == !text.bytes[i - 1])
      return false;
  return true;
}

bool
flm_cutter_check_encoding (FlmCutter cutter, GError **error)
{
  if (is_utf16 (cutter.rest))
    return flm_fail (error, FLM_ERROR_INPUT, "%s: UTF-16 text; save it as UTF-8", cutter.name);
  const size_t valid = flm_text_valid_size (cutter.rest);
  if (valid == cutter.rest.size)
    return true;
  flm_cutter_skip (&cutter, valid);
  return flm_cutter_refuse (&cutter, error, "not valid UTF-8 (byte 0x%02x); save the text as UTF-8",
                            (uint8_t)*cutter.rest.bytes);
}
