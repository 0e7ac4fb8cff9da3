/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Annotations: what selects by them, and that copies and files keep them.  */

#include "graph/npz.h"
#include "graph/selection.h"
#include "graph/synthetic.h"
#include "support/support.h"

/* Annotated, copied, written and read again.  */
static FlmGraph *
make_graph (void)
{
  g_autoptr (FlmGraph) graph = flm_graph_synthesize (12, 30, 11, 1, NULL);
  const FlmDigest before = flm_graph_wiring_digest (graph);
  flm_graph_annotate (
      graph, "super_class",
      (const char *const[12]){ "motor", "sensory", "Motor", "descending", "motor" });
  flm_graph_annotate (graph, "côté/side", (const char *const[12]){ "λ", "λ", "r", "λ", "\xff" });
  g_autoptr (FlmGraph) copy = flm_graph_copy (graph);
  g_autofree char *path = flm_test_scratch ("graph.npz");
  g_assert_true (flm_graph_write (copy, path, NULL));
  FlmGraph *again = flm_graph_read (path, NULL);
  const FlmDigest after = flm_graph_wiring_digest (again);
  g_assert_true (flm_digest_equal (&before, &after));
  return again;
}

static void
test_select (void)
{
  const char *const cases[][2] = {
    { "superclass=motor", "0 2 4 " },
    { "Super Class=descending,superclass=MOTOR", "0 2 3 4 " },
    { "superclass=motor,côté/side=λ", "0 " },
    { "superclass!=,superclass!=motor", "1 3 " },
    { "côté/side=\xef\xbf\xbd", "4 " },
    { "pool=0,pool=10.0", "0 1 11 " },
    { "id=7,id=+3,sign=1,sign=-1", "3 7 " },
    { "class=motor", "!there are 'super_class', 'côté/side', 'id', 'sign', 'pool'" },
    { "superclass=moter", "!holds 'motor', 'sensory', 'Motor', 'descending', ''" },
    { "superclass=sensory,pool=5", "!no neuron passes" },
    { "motor", "!COLUMN=VALUE" },
  };
  g_autoptr (FlmGraph) graph = make_graph ();
  for (size_t i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_auto (FlmArena) arena = { 0 };
      g_auto (GStrv) filters = g_strsplit (cases[i][0], ",", 0);
      g_autoptr (GError) error = NULL;
      g_autoptr (GString) found = g_string_new (NULL);
      uint32_tList neurons = { 0 };
      const bool selected
          = flm_graph_select (graph, (const char *const *)filters, &arena, &neurons, &error);
      g_assert_cmpint (selected, ==, *cases[i][1] != '!');
      FLM_EACH (neuron, neurons)
        g_string_append_printf (found, "%u ", *neuron);
      if (selected)
        g_assert_cmpstr (found->str, ==, cases[i][1]);
      else
        flm_test_refused (&error, cases[i][1] + 1);
    }
}

static void
test_classes (void)
{
  g_autoptr (FlmGraph) graph = make_graph ();
  g_auto (FlmArena) arena = { 0 };
  FlmStringList labels = { 0 };
  uint32_t *class_of = NULL;
  g_assert_true (flm_graph_classes (graph, "superclass", &arena, &labels, &class_of, NULL));
  const char *const expected[] = { "", "descending", "motor", "sensory" };
  g_assert_cmpuint (labels.count, ==, G_N_ELEMENTS (expected));
  for (size_t i = 0; i < G_N_ELEMENTS (expected); i++)
    g_assert_cmpstr (labels.items[i], ==, expected[i]);
  const uint32_t classes[12] = { 2, 3, 2, 1, 2 };
  g_assert_true (memcmp (class_of, classes, sizeof classes) == 0);

  g_assert_true (flm_graph_classes (graph, "pool", &arena, &labels, &class_of, NULL));
  g_assert_cmpstr (labels.items[10], ==, "10");
  g_assert_true (memcmp (class_of, graph->pool, sizeof classes) == 0);
  g_autoptr (GError) error = NULL;
  g_assert_false (flm_graph_classes (graph, "side", &arena, &labels, &class_of, &error));
  flm_test_refused (&error, "side: no such column; there are 'super_class'");
}

int
main (int count, char **arguments)
{
  flm_test_start (&count, &arguments);
  g_test_add_func ("/selection/select", test_select);
  g_test_add_func ("/selection/classes", test_classes);
  return g_test_run ();
}
