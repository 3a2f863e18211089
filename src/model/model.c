#include "model/model.h"

#include "base/clock.h"
#include "base/interrupt.h"
#include "base/keys.h"
#include "base/text.h"
#include "model/wire.h"

#include <poll.h>
#include <string.h>

enum { USUAL_BRIEF_BYTES = 12000, MOST_USELESS_IN_A_ROW = 4 };
enum { MOST_RETRIES = 2, FIRST_BACKOFF_MS = 500, LONGEST_WAIT_MS = 120000 };
/* Code has more bytes to a token than this, so an estimate errs on the high side. */
enum { BYTES_A_TOKEN = 3, LEAST_REPLY_TOKENS = 64, LEAST_CONTEXT_TOKENS = 4096 };
enum { JUDGING_SHARE = 10, MOST_JUDGING_MS = 20000 };

bool model_check(Arena *arena, const ModelSettings *settings, const char **warning, Error *err) {
    Endpoint endpoint;
    Prompts prompts;
    if (!endpoint_read(arena, settings, &endpoint, err))
        return error_wrap(err, "--model");
    if (!prompts_load(arena, settings->prompts, &prompts, err))
        return error_wrap(err, "--prompts");
    Error lack;
    *warning = settings->is_dry_run || endpoint_check_key(&endpoint, &lack) ? NULL : str_format(arena, "%s", lack.text);
    return true;
}

void model_note(const Model *model, const char *text) {
    const char *note = str_format(model->arena, "%s: %s", model->transcript.model, keys_masked(model->arena, text));
    strings_add_once(model->arena, model->notes, note);
}

static void give_up(Model *model, const char *why) {
    model->is_spent = true;
    model_note(model, why);
}

/* A query or an argument may hold a key. */
static const char *public_name(Arena *arena, const char *spec) {
    size_t length = strcspn(spec, str_starts(str_from(spec), "cmd:") ? " " : "?");
    return keys_masked(arena, str_format(arena, "%.*s", (int)length, spec));
}

Model *model_open(Arena *arena, const ModelSettings *settings, Strings *notes, ModelWatch watch) {
    if (!settings->spec)
        return NULL;
    Model *model = ARENA_NEW(arena, Model, 1);
    *model = (Model){.arena = arena,
                     .settings = settings,
                     .notes = notes,
                     .watch = watch,
                     .transcript.model = public_name(arena, settings->spec),
                     .deadline = CLOCK_NEVER,
                     .brief_bytes = USUAL_BRIEF_BYTES,
                     .context_tokens = LEAST_CONTEXT_TOKENS};
    Error err;
    if (endpoint_read(arena, settings, &model->endpoint, &err) &&
        prompts_load(arena, settings->prompts, &model->prompts, &err) &&
        (settings->is_dry_run || endpoint_check_key(&model->endpoint, &err)))
        return model;
    model_note(model, str_format(arena, "it cannot be asked: %s", err.text));
    return NULL;
}

void model_set_deadline(Model *model, int64_t search_deadline) {
    model->deadline = search_deadline - MIN(clock_left_ms(search_deadline) / JUDGING_SHARE, MOST_JUDGING_MS);
}

Transcript model_transcript(const Model *model) {
    return model ? model->transcript : (Transcript){0};
}

static long tokens_in(size_t bytes) {
    return (long)((bytes + BYTES_A_TOKEN - 1) / BYTES_A_TOKEN);
}

/* How many copies of the request the limits allow, even if each reply is as long as it may be. */
static size_t allot(Model *model, Request *request, size_t wanted) {
    const ModelSettings *settings = model->settings;
    TokenCount used = transcript_tokens(&model->transcript);
    long calls = settings->most_calls - (long)model->transcript.exchanges.count;
    long tokens = settings->most_tokens - used.input_tokens - used.output_tokens;
    long prompt = tokens_in(strlen(request->prompt));
    long count = MIN(MIN((long)wanted, calls), tokens / (prompt + LEAST_REPLY_TOKENS));
    if (!clock_left_ms(model->deadline))
        give_up(model, "there was no time to ask more (see --budget)");
    else if (calls <= 0)
        give_up(model, str_format(model->arena, "the limit of %ld calls is reached (see --model-calls)",
                                  settings->most_calls));
    else if (count <= 0)
        give_up(model, str_format(model->arena, "the limit of %ld tokens allows no more (see --model-tokens)",
                                  settings->most_tokens));
    if (model->is_spent || count <= 0)
        return 0;
    request->reply_tokens = MIN(model->endpoint.reply_tokens, tokens / count - prompt);
    /* It only grows, since Ollama loads the model again at each change. */
    while (model->context_tokens < prompt + request->reply_tokens)
        model->context_tokens *= 2;
    request->context_tokens = model->context_tokens;
    return (size_t)count;
}

static void transmit(Model *model, const Request *request, int64_t deadline, Reply *replies, size_t count) {
    Arena *arena = model->arena;
    const Endpoint *endpoint = &model->endpoint;
    if (endpoint->provider == PROVIDER_COMMAND) {
        command_ask(arena, endpoint->name, model->settings->folder, request, deadline, replies, count);
        return;
    }
    HttpRequest http = dialect_write(arena, endpoint, request);
    HttpResponse *responses = ARENA_NEW(arena, HttpResponse, count);
    Error err;
    bool is_sent = http_post(arena, &http, deadline, responses, count, &err);
    for (size_t i = 0; i < count; i++)
        replies[i] = is_sent ? dialect_read(arena, endpoint, &responses[i])
                             : (Reply){.kind = REPLY_REFUSED, .trouble = str_format(arena, "%s", err.text)};
}

static const char *lateness(const Model *model, const Reply *reply) {
    if (interrupt_is_pending())
        return "darn was interrupted";
    return str_format(model->arena, "no reply came within %.0fs (see %s)", (double)reply->ms / 1000,
                      clock_left_ms(model->deadline) ? "--model-timeout" : "--budget");
}

/* What may have reached the model is paid for, whatever came back. */
static Exchange exchange_of(const Model *model, const char *purpose, const Request *request, const Reply *reply) {
    Exchange exchange = {.purpose = purpose,
                         .prompt = request->prompt,
                         .reply = keys_masked(model->arena, reply->text),
                         .trouble = reply->kind == REPLY_LATE ? lateness(model, reply) : reply->trouble,
                         .input_tokens = reply->input_tokens,
                         .output_tokens = reply->output_tokens,
                         .ms = reply->ms};
    if (reply->input_tokens == 0 && (reply->kind <= REPLY_USELESS || reply->kind == REPLY_LATE)) {
        exchange.input_tokens = tokens_in(strlen(request->prompt));
        exchange.output_tokens = tokens_in(reply->text ? strlen(reply->text) : reply->unread_bytes);
        exchange.is_estimate = true;
    }
    return exchange;
}

/* What the requests of one go leave to be sent again. */
typedef struct {
    size_t count;
    int64_t wait_ms;
    const char *trouble;
} Backlog;

/* Some open models reason aloud before they reply. */
static const char *without_reasoning(const char *text) {
    const char *end = strstr(text, "</think>");
    return end ? end + strlen("</think>") : text;
}

static void take(Model *model, const Reply *reply, const Exchange *exchange, Replies *out, Backlog *backlog) {
    if (reply->kind == REPLY_TRANSIENT) {
        *backlog = (Backlog){backlog->count + 1, MAX(backlog->wait_ms, reply->wait_ms), exchange->trouble};
        return;
    }
    if (exchange->trouble)
        model_note(model, exchange->trouble);
    if (exchange->reply)
        LIST_PUSH(model->arena, &out->texts, without_reasoning(exchange->reply));
    out->has_overflowed = out->has_overflowed || reply->kind == REPLY_OVERFLOW;
    model->useless_in_a_row = reply->kind == REPLY_USELESS ? model->useless_in_a_row + 1 : 0;
    model->is_spent = model->is_spent || reply->kind == REPLY_REFUSED;
}

static Backlog send_copies(Model *model, const char *purpose, const Request *request, size_t count, Replies *out) {
    Reply *replies = ARENA_NEW(model->arena, Reply, count);
    transmit(model, request, MIN(model->deadline, clock_now_ms() + model->settings->timeout_ms), replies, count);
    Backlog backlog = {.wait_ms = -1};
    size_t late = 0;
    for (size_t i = 0; i < count; i++) {
        Exchange exchange = exchange_of(model, purpose, request, &replies[i]);
        LIST_PUSH(model->arena, &model->transcript.exchanges, exchange);
        take(model, &replies[i], &exchange, out, &backlog);
        late += replies[i].kind == REPLY_LATE;
    }
    model->is_spent = model->is_spent || late == count || interrupt_is_pending();
    if (model->useless_in_a_row >= MOST_USELESS_IN_A_ROW)
        give_up(model, "it was asked no more, after several useless replies in a row");
    return backlog;
}

/* False if there is to be no other try. */
static bool wait_to_retry(Model *model, const Backlog *backlog, int retries) {
    int64_t backoff_ms = FIRST_BACKOFF_MS << retries;
    int64_t jitter_ms = clock_now_ms() % (backoff_ms / 4);
    int64_t wait_ms = backlog->wait_ms >= 0 ? backlog->wait_ms : backoff_ms - jitter_ms;
    if (retries == MOST_RETRIES) {
        model_note(model, str_format(model->arena, "%s, in %d tries", backlog->trouble, retries + 1));
        return false;
    }
    if (wait_ms > LONGEST_WAIT_MS || clock_now_ms() + wait_ms >= model->deadline) {
        give_up(model, str_format(model->arena, "%s, and there is no time to wait %.0fs for another try",
                                  backlog->trouble, (double)wait_ms / 1000));
        return false;
    }
    poll(&(struct pollfd){.fd = interrupt_descriptor(), .events = POLLIN}, 1, (int)wait_ms);
    return !interrupt_is_pending();
}

Replies model_ask(Model *model, const char *purpose, const char *prompt, size_t samples) {
    Replies replies = {0};
    Request request = {.prompt = keys_masked(model->arena, text_valid(model->arena, str_from(prompt))),
                       .temperature = model->settings->temperature};
    size_t count = model->is_spent ? 0 : allot(model, &request, samples);
    if (count && model->watch.tell)
        model->watch.tell(model->watch.self, model, purpose, request.prompt);
    if (model->settings->is_dry_run) {
        model_note(model, "nothing was sent (--model-dry-run)");
        LIST_PUSH(model->arena, &replies.texts, "(the model's reply)");
        return replies;
    }
    for (int retries = 0; count; retries++) {
        Backlog backlog = send_copies(model, purpose, &request, count, &replies);
        if (backlog.count == 0 || model->is_spent)
            break;
        if (!wait_to_retry(model, &backlog, retries)) {
            model->is_spent = model->is_spent || replies.texts.count == 0;
            break;
        }
        count = allot(model, &request, backlog.count);
    }
    return replies;
}
