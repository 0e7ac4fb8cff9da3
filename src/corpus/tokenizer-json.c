/* SPDX-License-Identifier: GPL-3.0-or-later */

/** The file @file{tokenizer.json}

    We write what Hugging Face writes, byte for byte, so the file's digest can be
    compared with a published one.  The file is the whole of what a tokenizer
    does: loaded there, it gives our ids less two.  */

#include "base/json.h"
#include "base/stream.h"
#include "corpus/pieces.h"

static json_t *
spell (const gunichar spellings[256], FlmText piece)
{
  g_autoptr (GString) text = g_string_new (NULL);
  for (size_t i = 0; i < piece.size; i++)
    g_string_append_unichar (text, spellings[(uint8_t)piece.bytes[i]]);
  return json_stringn (text->str, text->len);
}

static json_t *
model_to_json (const FlmTokenizer *tokenizer)
{
  gunichar spellings[256] = { 0 };
  for (gunichar code = 0; code < FLM_SPELLING_END; code++)
    if (flm_byte_spelled_by (code) >= 0)
      spellings[flm_byte_spelled_by (code)] = code;

  g_autoptr (json_t) names = json_array ();
  json_t *vocabulary = json_object (), *merges = json_array ();
  for (uint32_t piece = 0; piece < flm_lexicon_count (tokenizer->pieces); piece++)
    {
      json_t *name = spell (spellings, flm_lexicon_entry (tokenizer->pieces, piece));
      json_object_set_new (vocabulary, json_string_value (name), json_integer (piece));
      json_array_append_new (names, name);
    }
  for (size_t rank = 0; rank < tokenizer->merges->len; rank++)
    {
      const FlmPair pair = g_array_index (tokenizer->merges, FlmMerge, rank).pair;
      json_array_append_new (merges, json_pack ("[OO]", json_array_get (names, pair.left),
                                                json_array_get (names, pair.right)));
    }
  return json_pack ("{ss sn sn sn sn sb sb sb so so}", "type", "BPE", "dropout", "unk_token",
                    "continuing_subword_prefix", "end_of_word_suffix", "fuse_unk", false,
                    "byte_fallback", false, "ignore_merges", false, "vocab", vocabulary, "merges",
                    merges);
}

static json_t *
byte_level (bool add_prefix_space)
{
  return json_pack ("{ss sb sb sb}", "type", "ByteLevel", "add_prefix_space", add_prefix_space,
                    "trim_offsets", true, "use_regex", true);
}

GBytes *
flm_tokenizer_format (const FlmTokenizer *tokenizer)
{
  g_autoptr (json_t) root = json_pack (
      "{ss sn sn s[] sn so sn so so}", "version", "1.0", "truncation", "padding", "added_tokens",
      "normalizer", "pre_tokenizer", byte_level (false), "post_processor", "decoder",
      byte_level (true), "model", model_to_json (tokenizer));
  char *text = json_dumps (root, JSON_INDENT (2));
  if (!text)
    g_error ("a tokenizer could not be put into JSON");
  return g_bytes_new_with_free_func (text, strlen (text), free, text);
}

/** Of another's file we take the vocabulary and the merges.  Truncation, padding
    and templates serve other uses than scoring a whole text.  Special tokens
    are markup, so text that spells one is encoded as text.  Any other setting
    that would change the ids is refused.  */

static bool
is_unset (const json_t *object, const char *key)
{
  const json_t *value = json_object_get (object, key);
  return !value || json_is_null (value) || json_is_false (value)
         || (json_is_string (value) && json_string_length (value) == 0)
         || (json_is_number (value) && json_number_value (value) == 0);
}

static bool
has_type (const json_t *object, const char *type)
{
  return g_strcmp0 (json_string_value (json_object_get (object, "type")), type) == 0;
}

/* The one step of NODE that does something, through any Sequence, whose steps are under KEY; NULL
   if there is none; or the Sequence itself, if it has several.  */
static const json_t *
sole_step (const json_t *node, const char *key)
{
  const json_t *steps = json_object_get (node, key), *sole = NULL;
  if (!has_type (node, "Sequence") || !json_is_array (steps))
    return json_is_null (node) ? NULL : node;
  for (size_t i = 0; i < json_array_size (steps); i++)
    {
      const json_t *step = sole_step (json_array_get (steps, i), key);
      if (step && sole)
        return node;
      sole = step ? step : sole;
    }
  return sole;
}

/* What keeps ROOT from being a tokenizer of our kind, or NULL.  */
static const char *
find_obstacle (const json_t *root)
{
  const json_t *model = json_object_get (root, "model");
  const json_t *pre_tokenizer
      = sole_step (json_object_get (root, "pre_tokenizer"), "pretokenizers");
  if (!json_is_object (json_object_get (model, "vocab"))
      || !json_is_array (json_object_get (model, "merges"))
      || !(has_type (model, "BPE") || is_unset (model, "type")))
    return "it has no 'model' of type BPE with 'vocab' and 'merges'";
  if (!has_type (pre_tokenizer, "ByteLevel")
      || json_is_false (json_object_get (pre_tokenizer, "use_regex")))
    return "its 'pre_tokenizer' is not ByteLevel alone, with 'use_regex'";
  if (!is_unset (pre_tokenizer, "add_prefix_space"))
    return "'add_prefix_space' would change the text";
  if (!is_unset (root, "normalizer")
      && sole_step (json_object_get (root, "normalizer"), "normalizers"))
    return "its 'normalizer' would change the text";
  if (!is_unset (model, "dropout"))
    return "'dropout' would make the ids random";
  if (!is_unset (model, "continuing_subword_prefix") || !is_unset (model, "end_of_word_suffix"))
    return "it sets 'continuing_subword_prefix' or 'end_of_word_suffix'";
  if (!is_unset (model, "ignore_merges"))
    return "it sets 'ignore_merges'";
  const json_t *added = json_object_get (root, "added_tokens");
  for (size_t i = 0; i < json_array_size (added); i++)
    if (is_unset (json_array_get (added, i), "special"))
      return "it has 'added_tokens' that are not special";
  return NULL;
}

/* A name outside the spelling of bytes is a special token's, and stands for itself.  */
static FlmText
unspell (FlmText name, GString *buffer)
{
  g_string_truncate (buffer, 0);
  for (const char *at = name.bytes; at < name.bytes + name.size; at = g_utf8_next_char (at))
    {
      const int byte = flm_byte_spelled_by (g_utf8_get_char (at));
      if (byte < 0)
        return name;
      g_string_append_c (buffer, (char)byte);
    }
  return (FlmText){ buffer->str, buffer->len };
}

static bool
read_pieces (FlmTokenizer *tokenizer, json_t *vocabulary, GError **error)
{
  const size_t count = json_object_size (vocabulary);
  g_autofree const char **names = g_new0 (const char *, count + 1);
  const char *name;
  json_t *value;
  json_object_foreach (vocabulary, name, value)
    {
      const uint64_t piece = (uint64_t)json_integer_value (value);
      if (!json_is_integer (value) || piece >= count || names[piece])
        return flm_fail (error, FLM_ERROR_INPUT,
                         "'vocab' does not number its %zu pieces from 0, each once", count);
      names[piece] = name;
    }
  g_autoptr (GString) buffer = g_string_new (NULL);
  for (size_t piece = 0; names[piece]; piece++)
    {
      const FlmText bytes = unspell ((FlmText){ names[piece], strlen (names[piece]) }, buffer);
      if (bytes.size == 0 || flm_lexicon_find (tokenizer->pieces, bytes) != FLM_ABSENT)
        return flm_fail (error, FLM_ERROR_INPUT, "piece %zu of 'vocab' is empty or repeats another",
                         piece);
      flm_lexicon_add (tokenizer->pieces, bytes);
    }
  flm_tokenizer_complete_bytes (tokenizer);
  return flm_tokenizer_vocabulary (tokenizer) <= FLM_MOST_VOCABULARY
         || flm_fail (error, FLM_ERROR_LIMIT, "%u ids, but the limit is %d",
                      flm_tokenizer_vocabulary (tokenizer), FLM_MOST_VOCABULARY);
}

static uint32_t
piece_named (const json_t *vocabulary, const char *name)
{
  const json_t *number = name ? json_object_get (vocabulary, name) : NULL;
  return number ? (uint32_t)json_integer_value (number) : FLM_ABSENT;
}

/* A merge is ["left", "right"], or in older files "left right".  */
static FlmPair
read_pair (const json_t *vocabulary, const json_t *merge)
{
  if (json_array_size (merge) == 2)
    return (FlmPair){ piece_named (vocabulary, json_string_value (json_array_get (merge, 0))),
                      piece_named (vocabulary, json_string_value (json_array_get (merge, 1))) };
  g_auto (GStrv) names
      = g_strsplit (json_is_string (merge) ? json_string_value (merge) : "", " ", 2);
  return (FlmPair){ piece_named (vocabulary, names[0]),
                    piece_named (vocabulary, names[0] ? names[1] : NULL) };
}

static bool
read_merges (FlmTokenizer *tokenizer, const json_t *vocabulary, const json_t *merges,
             GError **error)
{
  if (json_array_size (merges) > FLM_MOST_MERGES)
    return flm_fail (error, FLM_ERROR_LIMIT, "%zu merges, but the limit is %d",
                     json_array_size (merges), FLM_MOST_MERGES);
  for (size_t i = 0; i < json_array_size (merges); i++)
    {
      const FlmPair pair = read_pair (vocabulary, json_array_get (merges, i));
      if (pair.left == FLM_ABSENT || pair.right == FLM_ABSENT)
        return flm_fail (error, FLM_ERROR_INPUT, "merge %zu is not two pieces of 'vocab'", i + 1);
      if (flm_tokenizer_rank (tokenizer, pair) != FLM_ABSENT)
        return flm_fail (error, FLM_ERROR_INPUT, "merge %zu repeats an earlier one", i + 1);
      g_autoptr (GString) text = flm_tokenizer_join (tokenizer, pair);
      const uint32_t result
          = flm_lexicon_find (tokenizer->pieces, (FlmText){ text->str, text->len });
      if (result == FLM_ABSENT)
        return flm_fail (error, FLM_ERROR_INPUT, "merge %zu makes no piece of 'vocab'", i + 1);
      flm_tokenizer_add_merge (tokenizer, (FlmMerge){ pair, result });
    }
  return true;
}

static bool
read_model (FlmTokenizer *tokenizer, const json_t *root, GError **error)
{
  const char *obstacle = find_obstacle (root);
  if (obstacle)
    return flm_fail (error, FLM_ERROR_INPUT, "not a plain byte-level BPE tokenizer: %s", obstacle);
  const json_t *model = json_object_get (root, "model");
  json_t *vocabulary = json_object_get (model, "vocab");
  return read_pieces (tokenizer, vocabulary, error)
         && read_merges (tokenizer, vocabulary, json_object_get (model, "merges"), error);
}

FlmTokenizer *
flm_tokenizer_parse (GBytes *json, const char *name, GError **error)
{
  const FlmText text
      = flm_text_skip_mark ((FlmText){ g_bytes_get_data (json, NULL), g_bytes_get_size (json) });
  g_autoptr (GBytes) unmarked = g_bytes_new_static (text.bytes, text.size);
  g_autoptr (json_t) root = flm_json_parse (unmarked, name, error);
  if (!root)
    return NULL;
  g_autoptr (FlmTokenizer) tokenizer = flm_tokenizer_new_empty ();
  if (read_model (tokenizer, root, error))
    return g_steal_pointer (&tokenizer);
  g_prefix_error (error, "%s: ", name);
  return NULL;
}

FlmTokenizer *
flm_tokenizer_read (const char *path, GError **error)
{
  g_autoptr (GBytes) json = flm_stream_read_all (path, NULL, FLM_JSON_LIMIT, error);
  return json ? flm_tokenizer_parse (json, path, error) : NULL;
}
