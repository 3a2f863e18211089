/* What a runtime sends: through the channel, and then to each reader of its fields. */
#include "base/clock.h"
#include "base/file.h"
#include "fuzz.h"
#include "lang/replies.h"
#include "probe/channel.h"
#include "probe/message.h"

#include <endian.h>
#include <sys/socket.h>
#include <unistd.h>

enum { COUNT_ASKED = 2 };

static json_t *receive(Str input) {
    int ends[2];
    require(socketpair(AF_UNIX, SOCK_STREAM, 0, ends) == 0, "a socket can be made");
    bool is_framed = take_choice(&input, 2);
    uint32_t length = htole32((uint32_t)input.len);
    if (!is_framed)
        file_write_all(ends[1], (Str){(const char *)&length, sizeof length});
    file_write_all(ends[1], input);
    close(ends[1]);
    json_t *message = channel_receive(ends[0], CLOCK_NEVER, &(Error){0});
    close(ends[0]);
    return message;
}

static void read_survey(Arena *arena, const json_t *message) {
    Survey survey = {0};
    if (!reply_read_survey(arena, message, "all", &survey, &(Error){0}))
        return;
    for (const Test *test = survey.tests.items; test < survey.tests.items + survey.tests.count; test++) {
        require(test->result.closeness >= 0 && test->result.closeness <= 1, "closeness is from 0 to 1");
        require(test->ms >= 0 && test->ms <= INT32_MAX, "a test's time is one that it could take");
        for (size_t i = 0; i < test->covered.count; i++)
            require(test->covered.items[i] < survey.places.count, "a test covers only known places");
    }
}

void fuzz(Arena *arena, Str input) {
    json_t *message = receive(input);
    if (!message)
        return;
    Error err;
    Crash crash;
    if (message_read_crash(arena, message, &crash, &err))
        require(crash.evidence.exception, "a crash has an exception");
    Verdict verdicts[COUNT_ASKED];
    message_read_verdicts(arena, message, verdicts, COUNT_ASKED, &err);
    read_survey(arena, message);
    reply_read_probes(arena, message, COUNT_ASKED);
    reply_read_feeding(arena, message, &(Feeding){0}, &(Fed){0}, &err);
    reply_read_loadings(arena, message, (Loading[COUNT_ASKED]){0}, COUNT_ASKED);
    TestResult results[COUNT_ASKED] = {0};
    reply_read_results(json_object_get(message, "results"), &(Job){.tests.count = COUNT_ASKED, .results = results});
    json_decref(message);
}
