/* support.h: what the unit tests share. Each test gets an arena and a scratch folder, which is the current one. */
#pragma once

#include "base/error.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdint.h>

#include <cmocka.h>

extern Arena *arena;
extern const char *scratch;

int support_set_up(void **state);
int support_tear_down(void **state);

#define TEST(name) static void name(void **state __attribute__((unused)))
#define CASE(name) cmocka_unit_test_setup_teardown(name, support_set_up, support_tear_down)

/* Each failure names its row. */
void check_text(const char *row, Str got, const char *want);
void check_contains(const char *row, const char *got, const char *part);
void check_ok(const char *row, bool ok, const Error *err);
void check_fails(const char *row, bool ok, const Error *err, const char *cause);

/* Makes any folders that the file needs. */
void put_file(const char *path, const char *text);
Str get_file(const char *path);
