/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Decompression

    A compressed file is one or more members end to end, as parallel compressors and @command{cat}
    make them.  The usual readers stop quietly at the first byte that begins no member, and so lose
    all that follows a damaged header.

    @enumerate
    @item Every byte of the file is accounted for: it belongs to a member that passes its own check,
    or it is a zero after one.
    @end enumerate  */

#pragma once

#include "base/buffer.h"

/* Takes SOURCE, and gives its bytes with all compression removed.  */
FlmBuffer *flm_decompress (FlmBuffer *source);
