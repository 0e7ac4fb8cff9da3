/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Composing a small outline, and a study's text in every format.  */

#include "report/outline.h"
#include "report/publish.h"
#include "report/render/render.h"
#include "support/support.h"

#define AWKWARD "<script>\\input{x} 5% a_b|c =1+1 é & $x$ -- ^^41 `d` [e](f) *g*"

static const char outline[] = "format: 2\n"
                              "title: '{text}'\n"
                              "abridged: Cut.\n"
                              "blocks:\n"
                              "- paragraph: 'See{@t}{@absent}.'\n"
                              "- {item: '{name}', each: rows}\n"
                              "- {paragraph: Never., when: '{?absent}'}\n"
                              "- table: t\n"
                              "  rows: rows\n"
                              "  most: 3\n"
                              "  caption: Caption.\n"
                              "  columns:\n"
                              "  - [group, Name, '{name:name}']\n"
                              "  - [left, Empty, '{absent}']\n"
                              "  - [right, Value, '{value:difference}']\n"
                              "- {table: absent, rows: none, columns: [[left, A, a]]}\n";

static FlmReport *
compose (const char *text)
{
  g_autofree char *path = flm_test_file ("outline.yaml", outline);
  g_autoptr (json_t) entries = flm_outline_read (path, NULL);
  g_autoptr (json_t) facts = json_pack (
      "{ss s[{ss sf sb} {ss sn sb} {ss sf sb} {ss sf sb}]}", "text", text, "rows", "name", text,
      "value", -0.5, "_layout", true, "name", text, "value", "_layout", true, "name", "=1+1",
      "value", 0.1, "_layout", true, "name", "1. last", "value", 2.0, "_layout", true);
  return flm_report_compose (entries, facts);
}

static void
test_markdown (void)
{
  g_autoptr (FlmReport) report = compose ("a|b <i>");
  g_autofree char *text = flm_render_markdown (report);
  g_assert_cmpstr (text, ==,
                   "# a\\|b \\<i\\>\n\n\n\n"
                   "See (Table 1).\n\n"
                   "- a\\|b \\<i\\>\n- a\\|b \\<i\\>\n- \\=1+1\n- 1\\. last\n\n"
                   "**Table 1.** Caption. Cut.\n\n"
                   "| Name | Value |\n|:--|--:|\n"
                   "| a\\|b \\<i\\> | −0.500000 |\n|  | – |\n| `=1+1` | +0.100000 |\n");
}

static void
collect_text (G_GNUC_UNUSED GMarkupParseContext *context, const char *text, gsize size, void *all,
              G_GNUC_UNUSED GError **error)
{
  g_string_append_len (all, text, (gssize)size);
}

static void
test_html (void)
{
  g_autoptr (FlmReport) report = compose (AWKWARD " @body@");
  g_autofree char *page = flm_render_html (report, "<h1>@title@</h1>");
  g_autoptr (GString) read = g_string_new (NULL);
  const GMarkupParser parser = { .text = collect_text };
  g_autoptr (GMarkupParseContext) context = g_markup_parse_context_new (&parser, 0, read, NULL);
  g_assert_true (g_markup_parse_context_parse (context, page, -1, NULL));
  g_assert_cmpstr (read->str, ==, AWKWARD " @body@");

  g_autofree char *body = flm_render_html (report, "@body@");
  g_assert_null (strstr (body, "<script"));
  g_assert_nonnull (strstr (body, "<p>See (<a href=\"#t\">Table&nbsp;1</a>).</p>"));
}

static void
test_latex (void)
{
  static const char *const cases[][2] = {
    { "\\input{x} 5% a_b", "\\textbackslash{}input\\{x\\} 5\\% a\\_b" },
    { "a--b [c] ^^41", "a-{}-b {[}c{]} \\textasciicircum{}\\textasciicircum{}41" },
    { "so!‘ so?‘ a–-b -—", "so!{}`{} so?{}`{} a--{}-b -{}---" },
    { "e\u0301 α 中", "é \\ensuremath{\\alpha} {[}U+4E2D{]}" },
  };
  for (size_t i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (GString) out = g_string_new (NULL);
      flm_latex_escape (out, cases[i][0], true);
      g_assert_cmpstr (out->str, ==, cases[i][1]);
    }
}

static void
test_data (void)
{
  g_autoptr (FlmReport) report = compose ("a,\"b\"");
  g_autofree char *csv = flm_render_csv (report, "rows");
  g_assert_cmpstr (csv, ==,
                   "name,value\n\"a,\"\"b\"\"\",-0.5\n\"a,\"\"b\"\"\",\n"
                   "'=1+1,0.10000000000000001\n1. last,2\n");
  g_assert_null (flm_render_csv (report, "text"));
  g_autofree char *json = flm_render_json (report);
  g_assert_null (strstr (json, "_layout"));
}

/* Of a figure of two effects, as its SVG states it.  */
static double
height (FlmFigureKind kind, double first, double second)
{
  g_autoptr (FlmFigure) figure = flm_figure_new (kind, "Difference", "");
  flm_figure_add (figure, "a", "seed", FLM_WEIGHT_NORMAL,
                  (FlmMark){ .x = first, .lower = first, .upper = first });
  flm_figure_add (figure, "b", "seed", FLM_WEIGHT_NORMAL,
                  (FlmMark){ .x = second, .lower = second, .upper = second });
  g_autoptr (GBytes) image = flm_figure_draw (figure, FLM_IMAGE_SVG, FLM_WIDTH_PAGE);
  const char *stated = g_strstr_len (g_bytes_get_data (image, NULL),
                                     (gssize)g_bytes_get_size (image), "height=\"");
  g_assert_nonnull (stated);
  return g_ascii_strtod (stated + strlen ("height=\""), NULL);
}

static void
test_small_effect_has_its_own_axis (void)
{
  g_assert_cmpfloat (height (FLM_FIGURE_FOREST, -0.006, 0.007), ==,
                     height (FLM_FIGURE_FOREST, -0.12, -0.11));
  g_assert_cmpfloat (height (FLM_FIGURE_FOREST, -0.006, -0.12), >,
                     height (FLM_FIGURE_FOREST, -0.006, 0.007) + 20);
  g_assert_cmpfloat (height (FLM_FIGURE_STRIPS, -0.006, -0.12), ==,
                     height (FLM_FIGURE_STRIPS, -0.006, 0.007));
}

/* The installed outline and frame, with each character of the scripts and signs
   that LaTeX knows in part, and some that it cannot know.  */
static void
test_any_character_compiles (void)
{
  g_autofree char *program = g_find_program_in_path ("pdflatex");
  if (!program)
    {
      g_test_skip ("pdflatex is not installed");
      return;
    }
  static const gunichar ranges[][2]
      = { { 1, 0x450 },       { 0x1e00, 0x1f00 },  { 0x2000, 0x2270 },
          { 0x4e00, 0x4e10 }, { 0xfff0, 0x10002 }, { 0x1f600, 0x1f602 } };
  g_autoptr (GString) text = g_string_new (AWKWARD);
  for (size_t i = 0; i < G_N_ELEMENTS (ranges); i++)
    for (gunichar character = ranges[i][0]; character < ranges[i][1]; character++)
      g_string_append_unichar (text, character);
  g_autoptr (json_t) facts
      = json_pack ("{s{ss ss} s[{ss ss}] s[{ss si si}] s[i]}", "study", "name", AWKWARD, "question",
                   text->str, "checks", "check", "[" AWKWARD, "claim", text->str, "_groups", "name",
                   text->str, "connected", 1, "allocated", 1, "tensors", 1);
  g_autoptr (GError) error = NULL;
  g_autoptr (GTree) edition = flm_edition_make (facts, &error);
  g_assert_no_error (error);
  g_assert_nonnull (g_tree_lookup (edition, "figures/inventory-bars.pdf"));
  flm_edition_typeset (edition, &error);
  g_assert_no_error (error);
  GBytes *document = g_tree_lookup (edition, "report.pdf");
  g_assert_cmpint (memcmp (g_bytes_get_data (document, NULL), "%PDF-", 5), ==, 0);
}

int
main (int count, char **arguments)
{
  flm_test_start (&count, &arguments);
  g_test_add_func ("/render/markdown", test_markdown);
  g_test_add_func ("/render/html", test_html);
  g_test_add_func ("/render/latex", test_latex);
  g_test_add_func ("/render/data", test_data);
  g_test_add_func ("/render/small-effect-has-its-own-axis", test_small_effect_has_its_own_axis);
  g_test_add_func ("/render/any-character-compiles", test_any_character_compiles);
  return g_test_run ();
}
