/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Temporary files

    The process keeps a list of its temporary files, so that they can be removed when it ends
    without returning from the functions that made them: at a signal, or for want of memory.

    @enumerate
    @item Whichever thread a signal meets, and whenever, no file of the list outlasts it.
    @end enumerate  */

#pragma once

/* Creates a file for writing as mkstemp does, and lists it.  Gives a descriptor, or -1 and errno.  */
int flm_temporary_create (char *pattern);

/* Lists a file or folder that the caller makes.  A folder must be listed before what is in it.  */
void flm_temporary_add (const char *path);

/* Takes PATH and all below it off the list, and removes nothing.  */
void flm_temporary_forget (const char *path);

/* For a process that is about to end; safe in a signal handler.  Afterwards every function of this
   file waits for that end.  */
void flm_temporary_remove_all (void);
