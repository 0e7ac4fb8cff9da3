/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "support/server.h"

#include <arpa/inet.h>
#include <net/if.h>
#include <stdio.h>
#include <sys/ioctl.h>
#include <sys/socket.h>
#include <unistd.h>

struct FlmTestServer
{
  int listener;
  uint16_t port;
  GThread *thread;
  GMutex mutex;
  GHashTable *replies; /* a path, to a GPtrArray of GBytes */
  uint32_t requests;
};

static GBytes *
next_reply (FlmTestServer *server, const char *path)
{
  static const char absent[] = "HTTP/1.1 404 Not Found\r\nContent-Length: 0\r\n\r\n";
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&server->mutex);
  server->requests++;
  GPtrArray *queue = g_hash_table_lookup (server->replies, path);
  if (!queue)
    return g_bytes_new_static (absent, sizeof absent - 1);
  return queue->len > 1 ? g_ptr_array_steal_index (queue, 0) : g_bytes_ref (queue->pdata[0]);
}

static void
answer (FlmTestServer *server, int connection)
{
  char request[4096] = "";
  for (size_t held = 0; !strstr (request, "\r\n\r\n");)
    {
      const ssize_t size = recv (connection, request + held, sizeof request - 1 - held, 0);
      if (size <= 0)
        return;
      held += (size_t)size;
    }
  g_auto (GStrv) words = g_strsplit (request, " ", 3);
  g_autoptr (GBytes) reply = next_reply (server, words[1]);
  if (g_bytes_get_size (reply) == 0)
    recv (connection, request, 1, 0);
  else
    send (connection, g_bytes_get_data (reply, NULL), g_bytes_get_size (reply), MSG_NOSIGNAL);
}

static void *
serve (void *data)
{
  FlmTestServer *server = data;
  for (int connection; (connection = accept (server->listener, NULL, NULL)) >= 0;)
    {
      answer (server, connection);
      close (connection);
    }
  return NULL;
}

void
flm_test_server_require (void)
{
  struct ifreq loopback = { .ifr_name = "lo" };
  const int handle = socket (AF_INET, SOCK_DGRAM | SOCK_CLOEXEC, 0);
  const bool up = ioctl (handle, SIOCGIFFLAGS, &loopback) == 0 && (loopback.ifr_flags & IFF_UP);
  close (handle);
  if (up)
    return;
  puts ("1..0 # SKIP the loopback interface is down");
  exit (EXIT_SUCCESS);
}

FlmTestServer *
flm_test_server_new (void)
{
  g_assert_no_errno (setenv ("no_proxy", "*", true));
  FlmTestServer *server = g_new0 (FlmTestServer, 1);
  struct sockaddr_in address = { .sin_family = AF_INET, .sin_addr = { htonl (INADDR_LOOPBACK) } };
  socklen_t size = sizeof address;
  server->listener = socket (AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
  g_assert_no_errno (bind (server->listener, (struct sockaddr *)&address, size));
  g_assert_no_errno (listen (server->listener, 8));
  g_assert_no_errno (getsockname (server->listener, (struct sockaddr *)&address, &size));
  server->port = ntohs (address.sin_port);
  server->replies
      = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_ptr_array_unref);
  server->thread = g_thread_new ("server", serve, server);
  return server;
}

void
flm_test_server_free (FlmTestServer *server)
{
  shutdown (server->listener, SHUT_RDWR);
  g_thread_join (server->thread);
  close (server->listener);
  g_hash_table_unref (server->replies);
  g_free (server);
}

void
flm_test_server_reply (FlmTestServer *server, const char *path, const char *head, const void *body,
                       size_t size)
{
  GString *reply = g_string_new (NULL);
  if (head)
    g_string_printf (reply, "HTTP/1.1 %s\r\nConnection: close\r\n\r\n", head);
  g_string_append_len (reply, body, (gssize)size);
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&server->mutex);
  if (!g_hash_table_contains (server->replies, path))
    g_hash_table_insert (server->replies, g_strdup (path),
                         g_ptr_array_new_with_free_func ((GDestroyNotify)g_bytes_unref));
  g_ptr_array_add (g_hash_table_lookup (server->replies, path), g_string_free_to_bytes (reply));
}

void
flm_test_server_offer (FlmTestServer *server, const char *path, const void *body, size_t size)
{
  g_autofree char *head = g_strdup_printf ("200 OK\r\nContent-Length: %zu", size);
  flm_test_server_reply (server, path, head, body, size);
}

char *
flm_test_server_url (const FlmTestServer *server, const char *path)
{
  return g_strdup_printf ("http://127.0.0.1:%u%s", server->port, path);
}

uint32_t
flm_test_server_requests (FlmTestServer *server)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&server->mutex);
  return server->requests;
}
