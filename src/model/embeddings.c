#include "model/embeddings.h"

#include "base/clock.h"
#include "base/keys.h"
#include "base/text.h"
#include "model/brief.h"
#include "model/wire.h"

#include <math.h>

/* Small embedders take 512 tokens, and some servers refuse more where others cut it. */
enum { MOST_TEXT_BYTES = 1000, TEXTS_A_REQUEST = 32 };

typedef LIST(double) Vector;

static bool endpoint_of(Arena *arena, const ModelSettings *embedder, Endpoint *out, Error *err) {
    if (!endpoint_read(arena, embedder, out, err))
        return false;
    if (out->provider == PROVIDER_ANTHROPIC)
        return error_set(err, "Anthropic's API gives no embeddings");
    bool is_ollama = out->provider == PROVIDER_OLLAMA;
    Str chat = str_from(is_ollama ? "/api/chat" : "/chat/completions");
    if (out->url)
        out->url =
            str_replace_all(arena, str_from(out->url), chat, str_from(is_ollama ? "/api/embed" : "/embeddings")).data;
    return true;
}

bool embeddings_check(Arena *arena, const ModelSettings *embedder, Error *err) {
    return endpoint_of(arena, embedder, &(Endpoint){0}, err);
}

/* The body of the answer, or NULL with the reason in `trouble`. */
static const char *exchange_with(const Model *model, const Endpoint *endpoint, json_t *body, const char **trouble) {
    Arena *arena = model->arena;
    HttpRequest http = dialect_post(arena, endpoint, body);
    int64_t deadline = MIN(model->deadline, clock_now_ms() + model->settings->timeout_ms);
    Reply reply = {0};
    HttpResponse response;
    Error err;
    if (endpoint->provider == PROVIDER_COMMAND)
        command_ask(arena, endpoint->name, model->settings->folder, &(Request){.prompt = http.body.data}, deadline,
                    &reply, 1);
    else if (!endpoint_check_key(endpoint, &err) || !http_post(arena, &http, deadline, &response, 1, &err))
        reply.trouble = str_format(arena, "%s", err.text);
    else if (response.end == HTTP_ANSWERED && response.status == 200)
        reply.text = text_valid(arena, response.body);
    else
        reply = dialect_read(arena, endpoint, &response);
    *trouble = reply.trouble ? reply.trouble : "no answer came in time";
    return reply.text;
}

static Vector vector_from(Arena *arena, const json_t *numbers) {
    Vector vector = {0};
    for (size_t i = 0; i < json_array_size(numbers); i++)
        LIST_PUSH(arena, &vector, json_number_value(json_array_get(numbers, i)));
    return vector;
}

/* Ollama lists them in order. The others give each with its index. */
static bool read_vectors(Arena *arena, const char *answer, Vector *out, size_t count) {
    json_t *body = json_loads(answer, 0, NULL);
    const json_t *plain = json_object_get(body, "embeddings");
    for (size_t i = 0; i < count; i++) {
        const json_t *item = json_array_get(json_object_get(body, "data"), i);
        const json_t *index = json_object_get(item, "index");
        size_t position = index ? (size_t)json_integer_value(index) : i;
        if (position < count)
            out[position] = vector_from(arena, plain ? json_array_get(plain, i) : json_object_get(item, "embedding"));
    }
    json_decref(body);
    for (size_t i = 0; i < count; i++)
        if (out[i].count == 0)
            return false;
    return true;
}

static bool embed(Model *model, const Endpoint *endpoint, const char *const *texts, size_t count, Vector *out) {
    Arena *arena = model->arena;
    json_t *input = json_array();
    Buf sent = {.arena = arena};
    for (size_t i = 0; i < count; i++) {
        json_array_append_new(input, json_string(texts[i]));
        buf_format(&sent, "%s\n\n", texts[i]);
    }
    json_t *body = json_pack("{s:o}", "input", input);
    if (endpoint->name && endpoint->provider != PROVIDER_COMMAND)
        json_object_set_new(body, "model", json_string(endpoint->name));
    if (model->watch.tell)
        model->watch.tell(model->watch.self, model, "embeddings", buf_str(&sent).data);
    if (model->settings->is_dry_run) {
        json_decref(body);
        return false;
    }
    int64_t start_ms = clock_now_ms();
    const char *trouble = NULL;
    const char *answer = exchange_with(model, endpoint, body, &trouble);
    bool ok = answer && read_vectors(arena, answer, out, count);
    if (answer)
        trouble = ok ? NULL : "the answer does not have one for each text";
    else
        trouble = keys_masked(arena, trouble);
    LIST_PUSH(arena, &model->transcript.exchanges,
              (Exchange){.purpose = "embeddings",
                         .prompt = buf_str(&sent).data,
                         .trouble = trouble,
                         .ms = clock_now_ms() - start_ms});
    if (!ok)
        model_note(model, str_format(arena, "there are no embeddings: %s", trouble));
    return ok;
}

static double cosine(const Vector *a, const Vector *b) {
    double product = 0;
    double a_square = 0;
    double b_square = 0;
    for (size_t i = 0; i < MIN(a->count, b->count); i++) {
        product += a->items[i] * b->items[i];
        a_square += a->items[i] * a->items[i];
        b_square += b->items[i] * b->items[i];
    }
    double result = product / sqrt(a_square * b_square);
    return isfinite(result) ? result : -1;
}

typedef struct {
    size_t position;
    double nearness;
} Neighbour;

static int nearest_first(const void *left, const void *right) {
    const Neighbour *a = left;
    const Neighbour *b = right;
    return a->nearness != b->nearness ? ORDER(b->nearness, a->nearness) : ORDER(a->position, b->position);
}

Indexes embeddings_rank(Model *model, const ModelSettings *embedder, const char *query, const Strings *texts) {
    Arena *arena = model->arena;
    Endpoint endpoint;
    Error err;
    if (texts->count == 0 || !endpoint_of(arena, embedder, &endpoint, &err))
        return (Indexes){0};
    Redactor redactor = redactor_for(arena, &(Evidence){0});
    Strings all = {0};
    for (size_t i = 0; i <= texts->count; i++) {
        const char *text = keys_masked(arena, redact_data(&redactor, i < texts->count ? texts->items[i] : query));
        LIST_PUSH(arena, &all, text_valid(arena, str_from(clipped(arena, text, MOST_TEXT_BYTES))));
    }
    Vector *vectors = ARENA_NEW(arena, Vector, all.count);
    for (size_t first = 0; first < all.count; first += TEXTS_A_REQUEST)
        if (!embed(model, &endpoint, all.items + first, MIN(TEXTS_A_REQUEST, all.count - first), vectors + first))
            return (Indexes){0};
    LIST(Neighbour) neighbours = {0};
    for (size_t i = 0; i < texts->count; i++)
        LIST_PUSH(arena, &neighbours, (Neighbour){i, cosine(&vectors[i], &vectors[texts->count])});
    LIST_SORT(&neighbours, nearest_first);
    Indexes order = {0};
    for (size_t i = 0; i < neighbours.count; i++)
        LIST_PUSH(arena, &order, neighbours.items[i].position);
    return order;
}
