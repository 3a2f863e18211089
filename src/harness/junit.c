/* JUnit's XML: each <testcase> passed, unless it holds a <failure>, an <error> or <skipped>. */
#include "harness/results.h"

#include <expat.h>
#include <string.h>

typedef struct {
    Arena *arena;
    Reports reports;
    bool has_suite, is_in_case;
} Reader;

static const char *attribute(const char **attributes, const char *name) {
    for (; *attributes; attributes += 2)
        if (strcmp(attributes[0], name) == 0)
            return attributes[1];
    return "";
}

static void begin_case(Reader *reader, const char **attributes) {
    const char *owner = attribute(attributes, "classname");
    const char *name = attribute(attributes, "name");
    if (owner[0] && strcmp(owner, name) != 0)
        name = str_format(reader->arena, "%s.%s", owner, name);
    LIST_PUSH(reader->arena, &reader->reports, (Reported){str_copy(reader->arena, str_from(name)), TEST_PASSED});
    reader->is_in_case = true;
}

static void begin_element(void *self, const char *name, const char **attributes) {
    Reader *reader = self;
    if (str_starts(str_from(name), "testsuite"))
        reader->has_suite = true;
    else if (strcmp(name, "testcase") == 0)
        begin_case(reader, attributes);
    else if (reader->is_in_case && (strcmp(name, "failure") == 0 || strcmp(name, "error") == 0))
        reader->reports.items[reader->reports.count - 1].status = TEST_FAILED;
    else if (reader->is_in_case && strcmp(name, "skipped") == 0)
        reader->reports.items[reader->reports.count - 1].status = TEST_SKIPPED;
}

static void end_element(void *self, const char *name) {
    Reader *reader = self;
    reader->is_in_case = reader->is_in_case && strcmp(name, "testcase") != 0;
}

bool results_read_junit(Arena *arena, Str xml, Reports *out) {
    Reader reader = {.arena = arena};
    XML_Parser parser = XML_ParserCreate(NULL);
    XML_SetUserData(parser, &reader);
    XML_SetElementHandler(parser, begin_element, end_element);
    bool ok = XML_Parse(parser, xml.data, (int)xml.len, true) == XML_STATUS_OK && reader.has_suite;
    XML_ParserFree(parser);
    for (size_t i = 0; ok && i < reader.reports.count; i++)
        LIST_PUSH(arena, out, reader.reports.items[i]);
    return ok;
}
