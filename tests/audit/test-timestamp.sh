#!/bin/sh
# SPDX-License-Identifier: GPL-3.0-or-later
# Time stamps, from authorities that are made here.  Nothing is sent anywhere.
# shellcheck source=tests/support/tap.sh
. "${top_srcdir:?}/tests/support/tap.sh"
# shellcheck source=tests/support/study.sh
. "$top_srcdir/tests/support/study.sh"
needs openssl

cat >config <<'END'
[ca]
default_ca = own
[own]
database = issued
serial = serial
new_certs_dir = .
default_md = sha256
policy = any
unique_subject = no
[any]
commonName = supplied
[root]
basicConstraints = critical, CA:true
[stamping]
extendedKeyUsage = critical, timeStamping
[serving]
extendedKeyUsage = serverAuth
[tsa]
default_tsa = authority
[authority]
serial = serial
signer_digest = sha256
default_policy = 1.2.3
digests = sha256
END
: >issued
echo 01 >serial

# certify NAME ISSUER USE LAST-YEAR: NAME.key, and NAME.pem that is valid from the year 2000.
certify () {
  openssl req -new -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj "/CN=$1" \
    -keyout "$1.key" -out request
  signer="-cert $2.pem"
  test "$1" != "$2" || signer=-selfsign
  # shellcheck disable=SC2086 # one word or two
  openssl ca -batch -notext -config config $signer -keyfile "$2.key" -extensions "$3" \
    -startdate 20000101000000Z -enddate "${4}0101000000Z" -in request -out "$1.pem"
} 2>/dev/null
certify root root root 2999
certify stranger stranger root 2999
certify present root stamping 2999
certify expired root stamping 2010
certify server root serving 2999

# answer SIGNER TIME [STATUS]: stamps the study as no honest authority can be made to.
answer () {
  cat >fields <<END
asn1 = SEQUENCE:token
[token]
version = INT:1
policy = OID:1.2.3
imprint = SEQUENCE:imprint
serial = INT:7
time = GENTIME:$2
[imprint]
algorithm = SEQUENCE:algorithm
digest = FORMAT:HEX,OCTETSTRING:$(sha256sum <s/identity.json | cut -c-64)
[algorithm]
name = OID:sha256
[status]
granted = INT:0
words = SEQUENCE:words
[words]
text = FORMAT:HEX,IMPLICIT:12U,OCTETSTRING:$(printf '%s\n' "${3-}" | od -An -v -tx1 | tr -d ' \n')
END
  openssl asn1parse -genconf fields -noout -out signed
  openssl asn1parse -genconf fields -genstr SEQUENCE:status -noout -out status
  openssl cms -sign -cades -binary -nodetach -econtent_type id-smime-ct-TSTInfo -md sha256 \
    -signer "$1.pem" -inkey "$1.key" -in signed -outform DER -out token
  size=$(cat status token | wc -c)
  printf '%b' "\\0060\\0202\\0$(printf %o $((size / 256)))\\0$(printf %o $((size % 256)))" |
    cat - status token >s/identity.tsr
}

# verdict LINE [OPTION...]: the check's line of TAP, without its number, is LINE.
verdict () {
  wanted=$1
  shift
  flm-audit verify --tap "${study-s}" "$@" >out 2>err
  grep -F identity.timestamp out | sed 's/ [0-9]* - identity.timestamp (P1)//' | grep -xF "$wanted"
}
stamped () { verdict ok --timestamp-root root.pem && grep -F "existed on $1" out; }
fails () { verdict 'not ok' --timestamp-root "${2-root.pem}" && grep -i "$1" out; }

tiny_study s 'seeds: [1]'
flm-study prepare s >/dev/null 2>&1
openssl ts -query -data s/identity.json -sha256 -cert -no_nonce -out asked 2>/dev/null
check "prepare writes the request that OpenSSL would" cmp asked s/identity.tsq
check "without an answer the check is not run" verdict 'ok # SKIP not run: the study has no time stamp'
unstamped () { flm-audit verify s --timestamp-root root.pem | grep 'there is no identity.tsr'; }
check "  and an auditor who expects one is told" unstamped

stamp () {
  openssl ts -reply -config config -queryfile s/identity.tsq -signer present.pem -inkey present.key \
    -out s/identity.tsr 2>/dev/null
}
stamp
cp s/identity.tsr first
echo '# Second thoughts.' >>s/study.yaml
set_aside () {
  exits 0 flm-study prepare --again s && grep 'for an earlier identity' err && test ! -e s/identity.tsr &&
    cmp first s/identity.tsr.old-* && ! cmp -s asked s/identity.tsq
}
check "preparing again keeps the answer under another name" set_aside
cp first s/identity.tsr
check "an answer for another identity fails, even without a root" verdict 'not ok'

stamp
flm-study run s >/dev/null 2>&1
check "an honest answer is verified" stamped 2
check "without a root it is not" verdict 'ok # SKIP not run: no --timestamp-root was given'
harmless () {
  exits 0 flm-audit verify s --level rescore && ! grep 'existed on\|not run in full' out &&
    grep 'No time stamp was verified' out
}
check "  which is said, and is no reservation" harmless
check "under another root it fails" fails 'issuer' stranger.pem
check "a root that is no certificate gives no opinion" \
  refuses 1 'holds no certificate' flm-audit verify s --timestamp-root config
check "nor does a machine without openssl" \
  refuses 1 'cannot run openssl' env PATH="${top_builddir:?}" flm-audit verify s --timestamp-root root.pem

answer expired 20050607080910.25Z
check "a stamp outlives its certificate" stamped '2005-06-07 08:09:10 UTC'
bundled () (flm-audit bundle s -o b.zip && study=b.zip && stamped 2005)
check "and travels in a bundle" bundled
LC_ALL=C sed -i 's/20050607/20040607/' s/identity.tsr
check "a date that was changed fails" fails "does not verify"
answer expired 20150607080910Z
check "so does one after the certificate's end" fails 'expired'
answer server 20150607080910Z
check "and a signer who is no authority" fails 'purpose'
answer present 20150607080910Z "
$(answer present 20010101000000Z && openssl ts -reply -in s/identity.tsr -token_out -text 2>/dev/null)"
check "a date in the unsigned status is not taken" stamped 2015
cp s/identity.tsq s/identity.tsr
check "the request is no answer" fails 'no answer that grants'
finish
