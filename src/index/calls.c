/* The signal from the call graph. A report names what its author called, and the fault is often below that.
 * So suspicion flows from each element to those whose names it uses. */
#include "index/signals.h"

#include <math.h>

enum { STEPS = 3, MOST_NAMESAKES = 40 };
static const double LEAST_FLOW = 2e-4;
static const double KEPT_AT_EACH_STEP = 0.8;
/* For a namesake in a file that the user of the name does not import. It may be a method, or come through a third. */
static const double STRANGER = 0.2;

typedef struct {
    const Entry *entry;
    const Element *element;
    size_t next; /* the number of another element in the same chain, plus 1 */
} Definition;

typedef struct {
    const Index *index;
    Definition *definitions; /* by number */
    size_t *chains;          /* by the hash of a name: the number of the first element, plus 1 */
    Term *modules;           /* by position in the index */
} Graph;

static Graph graph_of(Arena *arena, const Index *index) {
    Graph graph = {index, ARENA_NEW(arena, Definition, index->elements), ARENA_NEW(arena, size_t, index->elements),
                   ARENA_NEW(arena, Term, index->entries.count)};
    for (size_t file = 0; file < index->entries.count; file++) {
        const Entry *entry = &index->entries.items[file];
        graph.modules[file] = term_of_name(module_name(entry->file));
        for (size_t i = 0; i < entry->element_count; i++) {
            size_t *chain = &graph.chains[entry->elements[i].own_name % index->elements];
            graph.definitions[entry->first_number + i] = (Definition){entry, &entry->elements[i], *chain};
            *chain = i ? entry->first_number + i + 1 : *chain;
        }
    }
    return graph;
}

static bool mentions(const Entry *entry, const Element *element, Term name) {
    const Posting *first = entry->postings + element->first_posting;
    for (const Posting *posting = first; posting < first + element->posting_count; posting++)
        if (posting->term == name)
            return true;
    return false;
}

/* A file's imports are in its rest. */
static bool can_see(const Graph *graph, const Definition *user, const Definition *used) {
    Term module = graph->modules[used->entry - graph->index->entries.items];
    return user->entry == used->entry || mentions(user->entry, user->entry->elements, module) ||
           mentions(user->entry, user->element, module);
}

typedef struct {
    size_t number;
    double weight;
} Edge;
typedef LIST(Edge) Edges;

/* The edges for one name share a weight of at most 1. */
static void add_edges(Arena *arena, const Graph *graph, const Definition *user, Term name, Edges *edges) {
    size_t first = edges->count;
    for (size_t next = graph->chains[name % graph->index->elements]; next; next = graph->definitions[next - 1].next)
        if (graph->definitions[next - 1].element->own_name == name && &graph->definitions[next - 1] != user)
            LIST_PUSH(arena, edges, (Edge){next - 1, 0});
    if (edges->count - first > MOST_NAMESAKES)
        edges->count = first;
    double sum = 0;
    for (Edge *edge = edges->items + first; edge < edges->items + edges->count; edge++) {
        edge->weight = can_see(graph, user, &graph->definitions[edge->number]) ? 1 : STRANGER;
        sum += edge->weight;
    }
    for (size_t i = first; i < edges->count; i++)
        edges->items[i].weight /= MAX(sum, 1);
}

static void spread(Arena *arena, const Graph *graph, const Definition *user, double flow, double *into) {
    Edges edges = {0};
    const Posting *first = user->entry->postings + user->element->first_posting;
    for (const Posting *posting = first; posting < first + user->element->posting_count; posting++)
        if (posting->counts[FIELD_CODE])
            add_edges(arena, graph, user, posting->term, &edges);
    double sum = 0;
    for (size_t i = 0; i < edges.count; i++)
        sum += edges.items[i].weight;
    for (size_t i = 0; i < edges.count; i++)
        into[edges.items[i].number] += flow * KEPT_AT_EACH_STEP * edges.items[i].weight / MAX(sum, 1);
}

/* On a scale of logarithms, from the least flow that is followed to all of it. */
static float signal_from(double flow) {
    return (float)(log1p(flow / LEAST_FLOW) / log1p(1 / LEAST_FLOW));
}

static void follow(Arena *arena, const Measures *measures, const Graph *graph, const double *flows, Signal signal) {
    size_t count = measures->index->elements;
    double *total = ARENA_NEW(arena, double, count);
    for (int step = 0; step < STEPS; step++) {
        double *next = ARENA_NEW(arena, double, count);
        for (size_t i = 0; i < count; i++)
            if (flows[i] > LEAST_FLOW && graph->definitions[i].element->kind != ELEMENT_REST)
                spread(arena, graph, &graph->definitions[i], flows[i], next);
        for (size_t i = 0; i < count; i++)
            total[i] += next[i];
        flows = next;
    }
    for (size_t i = 0; i < count; i++) {
        if (total[i] == 0)
            continue;
        float *of_file = &signals_of(measures, graph->definitions[i].entry, NULL)->of[signal];
        measures->elements[i].of[signal] = signal_from(total[i]);
        *of_file = MAX(*of_file, signal_from(total[i]));
    }
}

void measure_calls(Arena *arena, const Measures *measures, const double *chances) {
    size_t count = measures->index->elements;
    Graph graph = graph_of(arena, measures->index);
    follow(arena, measures, &graph, chances, SIGNAL_CALLED);
    double *named = ARENA_NEW(arena, double, count);
    double sum = 0;
    for (size_t i = 0; i < count; i++) {
        const float *of = measures->elements[i].of;
        named[i] =
            graph.definitions[i].element->kind == ELEMENT_FUNCTION ? pow(of[SIGNAL_NAMED], 2) + of[SIGNAL_FRAME] : 0;
        sum += named[i];
    }
    for (size_t i = 0; i < count; i++)
        named[i] /= MAX(sum, 1);
    follow(arena, measures, &graph, named, SIGNAL_REACHED);
}
