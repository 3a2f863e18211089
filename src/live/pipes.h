/* pipes.h: the pipes of a program that is to be written to disk. Their other ends will not wait for it. */
#pragma once

#include "base/error.h"

#include <sys/types.h>

/* Gives stdout and stderr, where they are pipes, as values for CRIU's --inherit-fd. Fails if the other end of any
 * other pipe is outside the program and its descendants, since what would have come through it would be lost. */
bool pipes_survey(Arena *arena, pid_t program, Strings *inherited, Error *err);
