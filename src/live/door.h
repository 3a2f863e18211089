/* door.h: the socket, in the store, by which `darn resume` reaches the engine of a held program. Each side talks only
 * to a process of its own user. A door has a name within the store's folder, whose path may be of any length. */
#pragma once

#include "store/store.h"

#include <sys/types.h>

/* A name that no other door has had. */
const char *door_new_name(Arena *arena);
/* The listening descriptor, or -1. */
int door_open(Arena *arena, const char *folder, const char *name, Error *err);
void door_close(Arena *arena, const char *folder, const char *name, int listener);

/* A connection to a door, or -1. */
int door_knock(Arena *arena, const char *folder, const char *name, Error *err);
/* Whether nothing on this machine listens at it. */
bool door_is_shut(const char *folder, const char *name);
/* Gives it a few seconds to open. */
bool door_await(const char *folder, const char *name);
/* The process that listens at it, or 0. */
pid_t door_listener(const char *folder, const char *name);
bool door_check_peer(int connection, Error *err);

/* Marks as ended each record that was held on this machine and whose engine was killed before it could say so. */
bool door_sweep(Arena *arena, Store *store, Error *err);
