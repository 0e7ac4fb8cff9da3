/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Files and folders fall into the documents that the manual says.  */

#include "base/file.h"
#include "corpus/awkward.h"

#include <archive.h>
#include <archive_entry.h>
#include <unistd.h>

static const FlmTextLayout wikitext = { .format = FLM_TEXT_WIKITEXT },
                           files = { .format = FLM_TEXT_PLAIN },
                           paragraphs
                           = { FLM_TEXT_PLAIN, .documents = FLM_DOCUMENTS_BY_BLANK_LINE },
                           lines = { .format = FLM_TEXT_PLAIN, .documents = FLM_DOCUMENTS_BY_LINE },
                           records = { .format = FLM_TEXT_JSONL };

/* EXPECTED has a bar after each document.  */
static void
assert_documents (const FlmDocuments *documents, FlmText expected)
{
  g_assert_nonnull (documents);
  g_autoptr (GString) found = g_string_new (NULL);
  for (size_t i = 0; i < flm_documents_count (documents); i++)
    {
      const FlmText text = flm_documents_text (documents, i);
      g_string_append_c (g_string_append_len (found, text.bytes, (gssize)text.size), '|');
    }
  g_assert_cmpstr (found->str, ==, expected.bytes);
  assert_same_bytes (found->str, found->len, expected.bytes, expected.size);
}

/* The content gives EXPECTED, whatever its line ends, with a byte-order mark or without.  */
static void
assert_cut (const FlmTextLayout *layout, FlmText content, FlmText expected, const char *last_origin)
{
  static const char *const line_ends[] = { "\n", "\r\n", "\r", "\r\r\n" };
  for (size_t variant = 0; variant < 2 * G_N_ELEMENTS (line_ends); variant++)
    {
      g_autoptr (GString) saved = g_string_new (variant % 2 ? "\xef\xbb\xbf" : "");
      for (size_t i = 0; i < content.size; i++)
        if (content.bytes[i] == '\n')
          g_string_append (saved, line_ends[variant / 2]);
        else
          g_string_append_c (saved, content.bytes[i]);
      FlmSourceFacts facts;
      g_autoptr (GError) error = NULL;
      g_autoptr (FlmDocuments) documents = read_content (text_of (saved), layout, &facts, &error);
      g_assert_no_error (error);
      assert_documents (documents, expected);
      g_autofree char *origin
          = flm_documents_origin (documents, flm_documents_count (documents) - 1);
      g_assert_cmpstr (strrchr (origin, '/') + 1, ==, last_origin);
      g_assert_cmpuint (facts.bytes, ==, saved->len);
      g_assert_cmpuint (facts.byte_order_marks_removed, ==, variant % 2);
      g_assert_true ((facts.carriage_returns_removed > 0) == (variant >= 2));
    }
}

static void
test_wikitext (void)
{
  assert_cut (&wikitext,
              TEXT ("before\n \n = One = \n \n a\n\n = = Part = = \n\n x\n = formula = \n\n"
                    "=tight=\n\n = = \n\n = a = b = \n\u00a0\n b\n\n = Last ="),
              TEXT ("before\n = One = \n a\n = = Part = = \n x\n = formula = \n=tight=\n = = \n|"
                    " = a = b = \n b\n| = Last =|"),
              "f:20");
}

static void
test_plain (void)
{
  assert_cut (&files, TEXT ("\na\0b\n\n c\n"), TEXT ("\na\0b\n\n c\n|"), "f:1");
  assert_cut (&paragraphs, TEXT ("\n a\nb \n \t\n\nc\n"), TEXT (" a\nb |c|"), "f:6");
  assert_cut (&paragraphs, TEXT ("a\n\nc"), TEXT ("a|c|"), "f:3");

  g_autoptr (FlmDocuments) inside = read_content (TEXT ("a\rb\r\n"), &files, NULL, NULL);
  assert_documents (inside, TEXT ("a\rb\n|"));
}

static FlmTextLayout
separated_by (const char *marker)
{
  return (FlmTextLayout){ FLM_TEXT_PLAIN, FLM_DOCUMENTS_BY_SEPARATOR, .separator = marker };
}

static void
test_rules (void)
{
  assert_cut (&lines, TEXT (" a\nb \n \t\n\nc\n"), TEXT (" a|b |c|"), "f:5");
  const FlmTextLayout tag = separated_by ("<|endoftext|>"), rule = separated_by ("---");
  assert_cut (&tag,
              TEXT ("<|endoftext|>\na\n\nb\n<|endoftext|>\nc<|endoftext|><|endoftext|>\n\nd\n"),
              TEXT ("a\n\nb|c|d|"), "f:8");
  assert_cut (&rule, TEXT ("a---b\n --- \nc\n----\nd\n---\n"), TEXT ("a---b|c\n----\nd|"), "f:3");
  assert_cut (&rule, TEXT ("a --- b\nc---d"), TEXT ("a|b\nc|d|"), "f:2");
  const FlmTextLayout blocks = { FLM_TEXT_PLAIN, FLM_DOCUMENTS_BY_BYTES, .block_bytes = 6 };
  assert_cut (&blocks, TEXT ("ab\ncd\n\nlong line\nabc\nde\nfgh"),
              TEXT ("ab\ncd\n|long line\n|abc\n|de\nfgh|"), "f:6");
}

/* Text that only resembles a misread file is read, and so is any in an audit.  */
static void
test_not_misread (void)
{
  const FlmText texts[]
      = { TEXT ("PAR1 is a gene.\n"), TEXT ("{\"name\": \"package\"}\n"),
          TEXT ("GPT-2 has <|endoftext|>, typed `<|endoftext|>` or '<|endoftext|>'.\n"),
          TEXT ("<s>a</s> <s>b</s> <s>c</s>\n") };
  for (size_t i = 0; i < G_N_ELEMENTS (texts); i++)
    {
      g_autoptr (FlmDocuments) documents = read_content (texts[i], &files, NULL, NULL);
      g_assert_cmpuint (flm_documents_size (documents), ==, texts[i].size);
    }
  const FlmTextLayout literal = { .format = FLM_TEXT_PLAIN, .literal = true };
  assert_cut (&literal, TEXT ("{\"text\": \"a\"}\n</s>\n"), TEXT ("{\"text\": \"a\"}\n</s>\n|"),
              "f:1");
}

static void
test_ignored_fields (void)
{
  assert_cut (
      &records,
      TEXT ("{\"p\": NaN, \"q\": -Infinity, \"r\": 1e999, \"text\": \"a\"}\n"
            "{\"text\": \"b\", \"t\": \"\\ud83d\", \"t\": \"caf\xe9\t\\q\\\\\", \"\\u0000\": 01}\n"
            "{\"m\": {\"text\": \"}\\\"\", \"k\": [[], {}]}, \"te\\u0078t\": \"c\"}\n"
            "{\"text\": NaN}\n"),
      TEXT ("a|b|c|"), "f:3");
  assert_cut (&records, TEXT ("[\n {\n  \"text\": \"a\"\n },\n {\"text\": \"b\"}\n]\n"),
              TEXT ("a|b|"), "f:5");
  assert_cut (&records, TEXT ("{\n \"text\": \"a\"\n}\n{\n \"text\": \"b\"\n}"), TEXT ("a|b|"),
              "f:4");
}

/* Whatever Jansson writes of a text, with any escapes, is read as that text.  */
static void
test_against_jansson (void)
{
  FlmPcg64 generator = flm_pcg64_seed (3);
  g_autoptr (GString) file = g_string_new (NULL);
  g_autoptr (GString) expected = g_string_new (NULL);
  for (uint32_t round = 0; round < 500; round++)
    {
      g_autoptr (GString) text = awkward_text (&generator, 60, round % 40);
      g_string_replace (text, "!", "\\", 0);
      g_string_replace (text, "1", "\"/\b", 0);
      g_autoptr (json_t) record
          = json_pack ("{s[s%] ss%}", "other", text->str, text->len, "text", text->str, text->len);
      g_autofree char *line
          = json_dumps (record, round % 2 ? JSON_ENSURE_ASCII | JSON_ESCAPE_SLASH : JSON_COMPACT);
      g_string_append_printf (file, "%s\n", line);
      g_string_append_c (g_string_append_len (expected, text->str, (gssize)text->len), '|');
    }
  g_autoptr (FlmDocuments) documents = read_content (text_of (file), &records, NULL, NULL);
  assert_documents (documents, text_of (expected));
}

/* Holds corpus/documents.h 1.  */
static void
test_records (void)
{
  assert_cut (
      &records,
      TEXT ("{\"id\": 123456789012345678901234, \"text\": \"a\\n\\u0000\\ud83d\\ude00\"}\n\n"
            "{\"text\": null}\n{\"text\": \" \"}\n {\"text\": \"b\"} "),
      TEXT ("a\n\0\U0001f600|b|"), "f:5");

  FlmSourceFacts facts;
  g_autoptr (FlmDocuments) documents = read_content (
      TEXT ("{\"body\": \"\"}\n\xef\xbb\xbf{\"text\": 1, \"body\": \"\\ufeffa\\r\\nb\"}\n"),
      &(const FlmTextLayout){ .format = FLM_TEXT_JSONL, .field = "body" }, &facts, NULL);
  assert_documents (documents, TEXT ("a\nb|"));
  g_assert_cmpuint (facts.empty_documents, ==, 1);
  g_assert_cmpuint (facts.byte_order_marks_removed, ==, 2);
  g_assert_cmpuint (facts.carriage_returns_removed, ==, 1);
}

/* Holds corpus/documents.h 1, 2.  */
static void
test_refused (void)
{
  const struct
  {
    const FlmTextLayout *layout;
    FlmText content;
    const char *message;
  } cases[] = {
    { &files, TEXT (""), "f: holds no text" },
    { &wikitext, TEXT ("\xef\xbb\xbf \r\n"), "f: holds no text" },
    { &files, TEXT ("a\0\r\n\r\ncaf\xe9\n"), "f:3: not valid UTF-8 (byte 0xe9)" },
    { &files, TEXT ("a\n\xe2\x82"), "f:2: not valid UTF-8" },
    { &files, TEXT ("\xed\xa0\x80"), "f:1: not valid UTF-8" },
    { &records, TEXT ("\xff\xfe{\0"), "f:1: not valid UTF-8 (byte 0xff)" },
    { &files, TEXT ("N\0o\0 \0m\0a\0r\0k\0 \0i\0s\0 \0h\0e\0r\0e\0.\0"), "f: UTF-16" },
    { &wikitext, TEXT ("just\n\nprose\n"), "use the format 'text'" },
    { &records, TEXT ("{\"text\": \"a\"}\n{\"id\": 1, \"Text\": \"b\"}"),
      "f:2: no field 'text'; this record has 'id', 'Text'" },
    { &records, TEXT ("{\"text\": [\"a\"]}"), "f:1: the field 'text' is not a string" },
    { &records, TEXT ("[\"a\", \"b\"]"), "f:1: not a JSON object" },
    { &records, TEXT ("Just prose."), "other text has the format 'text'" },
    { &records, TEXT ("{\"text\": \"a\"}\n{\"text\": \"b\n{\"text\": \"c\"}"),
      "f:2: this JSON object is malformed or cut short" },
    { &records, TEXT ("{\"text\": \"a\", \"m\": [{\"k\": 1}\n{\"text\": \"c\"}"),
      "f:1: this JSON object" },
    { &records, TEXT ("[{\"text\": \"a\"},\n{\"text\": \"b\"}"),
      "f:2: the JSON array is malformed or cut short" },
    { &records, TEXT ("\n{\"text\": \"caf\xe9\"}"), "f:2: not valid UTF-8 (byte 0xe9)" },
    { &records, TEXT ("{\"text\": \"\\x41\"}"), "f:1: the field 'text' has a wrong escape" },
    { &records, TEXT ("PAR1\x15\x04\x15 words PAR1"), "pandas.read_parquet(f).to_json(" },
    { &files, TEXT ("ARROW1\0\0 words ARROW1"), "a Feather file" },
    { &records, TEXT ("\xff\xff\xff\xff\x78\0\0\0"), "an Arrow stream" },
    { &files, TEXT ("%PDF-1.7\nstream"), "pdftotext" },
    { &files, TEXT ("{\"text\": \"a\"}\n"), "f:1: these are JSON records" },
    { &lines, TEXT ("[\n {\n  \"text\": \"a\"\n }\n]"), "f:1: these are JSON records" },
    { &lines, TEXT ("{\"story\": \"a\"}\n\n{\"story\": \"b\"}"), "declare 'format: jsonl'" },
    { &paragraphs, TEXT ("a\n\nb\n<|endoftext|>\nc"), "f:4: the marker <|endoftext|> divides" },
    { &files, TEXT ("a.<|endoftext|>b.<|endoftext|>c.<|endoftext|>"),
      "'documents: {separator: \"<|endoftext|>\"}'" },
    { &records, TEXT ("{\"text\": \"a\", \"text\": \"b\"}"), "duplicate" },
    { &records, TEXT ("{\"text\": \"\\ud83d\"}"), "f:1:" },
  };
  for (size_t i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (GError) error = NULL;
      g_assert_null (read_content (cases[i].content, cases[i].layout, NULL, &error));
      flm_test_refused (&error, cases[i].message);
    }
}

static void
test_word_limit (void)
{
  const size_t size = 32 * 1000 * 1000 + 1;
  g_autofree char *text = g_strnfill (size, 'a');
  g_autoptr (GError) error = NULL;
  g_assert_null (read_content ((FlmText){ text, size }, &files, NULL, &error));
  flm_test_refused (&error, "f:1: this document has a word of 32000001 bytes");
  text[9] = ' ';
  g_autoptr (FlmDocuments) documents = paragraphs_of ((FlmText){ text, size });
  g_assert_cmpuint (flm_documents_size (documents), ==, size);
}

/* Writes one gzip stream, or a zip whose members all have TEXT.  */
static char *
write_packed (const char *name, const char *const *members, const char *text)
{
  char *path = flm_test_scratch (name);
  struct archive *archive = archive_write_new ();
  archive_write_set_format (archive, members[1] ? ARCHIVE_FORMAT_ZIP : ARCHIVE_FORMAT_RAW);
  archive_write_add_filter (archive, members[1] ? ARCHIVE_FILTER_NONE : ARCHIVE_FILTER_GZIP);
  g_assert_cmpint (archive_write_open_filename (archive, path), ==, ARCHIVE_OK);
  for (; *members; members++)
    {
      struct archive_entry *entry = archive_entry_new ();
      archive_entry_set_pathname (entry, *members);
      archive_entry_set_filetype (entry, AE_IFREG);
      archive_write_header (archive, entry);
      archive_write_data (archive, text, strlen (text));
      archive_entry_free (entry);
    }
  g_assert_cmpint (archive_write_free (archive), ==, ARCHIVE_OK);
  return path;
}

static void
test_member (void)
{
  g_autofree char *path = write_packed ("a.zip", (const char *[]){ "x", "y", NULL }, "a\r\n\r\nb");
  FlmSourceFacts facts;
  g_autoptr (FlmDocuments) documents
      = flm_source_read (&(FlmTextSource){ path, "y" }, &paragraphs, &facts, NULL);
  assert_documents (documents, TEXT ("a|b|"));
  const FlmDigest digest = flm_digest_bytes ("a\r\n\r\nb", 6);
  g_assert_true (flm_digest_equal (&facts.sha256, &digest));
}

static void
test_memory (void)
{
  const size_t size = 1 << 20;
  FlmSourceFacts facts;
  g_autofree char *text = g_strnfill (size, 'a');
  g_autofree char *path = write_packed ("a.gz", (const char *[]){ "a", NULL }, text);
  const FlmTextSource source = { path, NULL };
  g_autoptr (GError) error = NULL;
  g_assert_null (flm_source_read_several (&source, 1, &files, 2 * size, &facts, &error));
  flm_test_refused (&error, "a.gz: the text takes over a third of the 2.0");
  g_autoptr (FlmDocuments) documents
      = flm_source_read_several (&source, 1, &files, 3 * size, &facts, NULL);
  g_assert_cmpuint (flm_documents_size (documents), ==, size);
}

static void
test_folder (void)
{
  g_autofree char *root = flm_test_scratch ("letters"), *inner = flm_test_scratch ("letters/a");
  g_assert_true (flm_folder_make (inner, NULL));
  const FlmTextSource source = { root, NULL };
  g_autoptr (GError) error = NULL;
  g_assert_null (flm_source_read (&source, &files, NULL, &error));
  flm_test_refused (&error, "letters: holds no text");

  g_free (flm_test_file ("letters/b.txt", "\xef\xbb\xbfthird\r\n"));
  g_free (flm_test_file ("letters/Z.txt", "first"));
  g_free (flm_test_file ("letters/empty.txt", ""));
  g_free (flm_test_file ("letters/.DS_Store", "\xff"));
  g_free (flm_test_file ("letters/a/Thumbs.db", "\xff"));
  g_free (flm_test_file ("letters/Desktop.ini", "[.ShellClassInfo]"));
  g_free (flm_test_file ("letters/Z.txt~", "frist"));
  g_free (flm_test_file ("letters/#Z.txt#", "first!"));
  g_free (write_packed ("letters/a/c.gz", (const char *[]){ "c", NULL }, "second"));
  FlmSourceFacts facts;
  g_autoptr (FlmDocuments) documents = flm_source_read (&source, &files, &facts, &error);
  assert_documents (documents, TEXT ("first|second|third\n|"));
  g_assert_cmpuint (facts.files, ==, 4);
  g_assert_cmpuint (facts.empty_documents, ==, 1);
  /* That of sha256sum's lines for Z.txt, a/c.gz (expanded), b.txt and empty.txt.  */
  g_assert_cmpstr (facts.sha256.hex, ==,
                   "b4944045968d5e86f04075dbb7a3000360465d4a9991ef5fca04d7c48593ea37");

  g_free (flm_test_file ("letters/d.txt", "one\ntw\xf6"));
  g_assert_null (flm_source_read (&source, &files, NULL, &error));
  flm_test_refused (&error, "d.txt:2: not valid UTF-8");

  g_autofree char *circle = flm_test_scratch ("letters/a/up");
  g_assert_cmpint (symlink ("..", circle), ==, 0);
  g_assert_null (flm_source_read (&source, &files, NULL, &error));
  flm_test_refused (&error, "circle");
}

int
main (int count, char **arguments)
{
  flm_test_start (&count, &arguments);
  g_test_add_func ("/source/wikitext", test_wikitext);
  g_test_add_func ("/source/plain", test_plain);
  g_test_add_func ("/source/rules", test_rules);
  g_test_add_func ("/source/not-misread", test_not_misread);
  g_test_add_func ("/source/ignored-fields", test_ignored_fields);
  g_test_add_func ("/source/against-jansson", test_against_jansson);
  g_test_add_func ("/source/records", test_records);
  g_test_add_func ("/source/refused", test_refused);
  g_test_add_func ("/source/word-limit", test_word_limit);
  g_test_add_func ("/source/member", test_member);
  g_test_add_func ("/source/memory", test_memory);
  g_test_add_func ("/source/folder", test_folder);
  return g_test_run ();
}
