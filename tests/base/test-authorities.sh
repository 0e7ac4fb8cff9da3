#!/bin/sh
# SPDX-License-Identifier: GPL-3.0-or-later
# HTTPS from a server on loopback, whose certificate only the environment vouches for.
# shellcheck source=tests/support/tap.sh
. "${top_srcdir:?}/tests/support/tap.sh"
# shellcheck source=tests/support/study.sh
. "$top_srcdir/tests/support/study.sh"
needs openssl
unset CURL_CA_BUNDLE SSL_CERT_FILE SSL_CERT_DIR
export no_proxy='*'

mkdir trusted && echo 'a graph' >graph && mkfifo said
openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=test \
  -addext subjectAltName=IP:127.0.0.1 -keyout key.pem -out trusted/own.pem 2>/dev/null
openssl rehash trusted
timeout 120 openssl s_server -accept 127.0.0.1:0 -cert trusted/own.pem -key key.pem -WWW \
  >said 2>/dev/null &
server=$!
exec 3<said
port=$(sed -n '/^ACCEPT/{s/.*://p;q;}' <&3)
tiny_study s "graph: {path: g.npz, url: 'https://127.0.0.1:$port/graph', sha256: $(sha256sum <graph | cut -c-64)}"

# arrives SETTING: with that in the environment, the file comes into an empty cache.
arrives () {
  rm -rf cache && exits 0 env "$1" flm-study fetch s && cmp graph cache/flm/*
}

if test -z "$port" || ! grep -q 'define HAVE_LIBCURL' "${top_builddir:?}/config.h"; then
  skip "downloads" "no loopback, or no libcurl"
else
  check "an unknown authority is refused, with advice" refuses 1 SSL_CERT_FILE flm-study fetch s
  check "SSL_CERT_FILE names one" arrives SSL_CERT_FILE=trusted/own.pem
  check "so does CURL_CA_BUNDLE" arrives CURL_CA_BUNDLE=trusted/own.pem
  check "and SSL_CERT_DIR" arrives SSL_CERT_DIR=trusted
fi
kill "$server" 2>/dev/null
finish
