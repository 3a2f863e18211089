#include "index/index.h"

#include "base/clock.h"
#include "base/interrupt.h"
#include "base/parallel.h"
#include "base/path.h"
#include "index/digest.h"
#include "index/listing.h"

#include <stdatomic.h>
#include <string.h>
#include <sys/stat.h>

enum { MOST_SOURCE_BYTES = 2 << 20, NS_A_MS = 1000000, NS_A_SECOND = 1000000000 };
/* Some file systems keep time this coarsely, so a file that is newer could change again and keep its stamp. */
enum { SETTLING_MS = 2000 };

typedef struct {
    Arena *arena;
    const IndexSettings *settings;
    Entries entries;
    LIST(Entry *) stale;
    atomic_size_t next;
    Arena *kept; /* one for each thread */
    size_t too_large;
} Building;

static const Language *language_of(const Languages *languages, const char *file) {
    for (size_t i = 0; i < languages->count; i++)
        if (language_has_file(languages->items[i], file))
            return languages->items[i];
    return NULL;
}

static void add_file(Building *building, const char *file) {
    const Project *project = building->settings->plan->project;
    Entry entry = {.file = file, .language = language_of(building->settings->languages, file)};
    struct stat status;
    if (!entry.language || project_shuns(building->arena, project, file) ||
        lstat(path_join(building->arena, project->root, file), &status) != 0 || !S_ISREG(status.st_mode))
        return;
    int64_t modified_ns = status.st_mtim.tv_sec * NS_A_SECOND + status.st_mtim.tv_nsec;
    if (modified_ns / NS_A_MS < clock_wall_ms() - SETTLING_MS)
        entry.stamp = (Stamp){status.st_size, modified_ns, (int64_t)status.st_ino};
    if (status.st_size > MOST_SOURCE_BYTES)
        building->too_large++;
    else
        LIST_PUSH(building->arena, &building->entries, entry);
}

/* False if the cache has other files than these, or other texts. */
static bool take_from_cache(Building *building) {
    const char *path = building->settings->cache;
    Entries cached = path ? cache_read(building->arena, path) : (Entries){0};
    Map by_file = {0};
    for (size_t i = 0; i < cached.count; i++)
        *map_slot(building->arena, &by_file, str_from(cached.items[i].file)) = &cached.items[i];
    for (Entry *entry = building->entries.items; entry < building->entries.items + building->entries.count; entry++) {
        Entry *known = map_find(&by_file, str_from(entry->file));
        if (known && entry->stamp.modified_ns && memcmp(&known->stamp, &entry->stamp, sizeof(Stamp)) == 0) {
            known->language = entry->language;
            *entry = *known;
        } else {
            LIST_PUSH(building->arena, &building->stale, entry);
        }
    }
    return building->stale.count == 0 && cached.count == building->entries.count;
}

/* One thread's. */
typedef struct {
    const Building *building;
    Arena arena;
    Digester *digester;
    Map grammars; /* by language */
} Reader;

/* A grammar may learn from the other sources, as Prolog's does its operators. */
static const Grammar *grammar_for(Reader *reader, const Language *language) {
    if (!language->open_grammar)
        return language->grammar;
    void **slot = map_slot(&reader->arena, &reader->grammars, str_from(language->name));
    if (!*slot) {
        const Entries *entries = &reader->building->entries;
        TestPlan *plan = ARENA_NEW(&reader->arena, TestPlan, 1);
        *plan = *reader->building->settings->plan;
        for (size_t i = 0; i < entries->count; i++)
            if (entries->items[i].language == language)
                LIST_PUSH(&reader->arena, &plan->sources, entries->items[i].file);
        *slot = (void *)language->open_grammar(&reader->arena, plan);
    }
    return *slot;
}

static void read_entry(Reader *reader, Arena *keep, Entry *entry) {
    Arena scratch = {0};
    Str text;
    Error ignored;
    if (!project_read_disk(&scratch, reader->building->settings->plan->project, entry->file, &text, &ignored)) {
        entry->stamp = (Stamp){0};
    } else if (language_has_text(entry->language, text)) {
        const SourceFile *source = source_parse(&scratch, grammar_for(reader, entry->language), entry->file, text);
        digest(reader->digester, keep, source, entry);
        if (entry->language->open_grammar && source->root->size <= 2) /* its reader may be installed later */
            entry->stamp = (Stamp){0};
    }
    arena_release(&scratch);
}

static void read_entries(void *shared, size_t thread) {
    Building *building = shared;
    Reader reader = {.building = building};
    reader.digester = digester_open(&reader.arena);
    for (size_t i = building->next++; i < building->stale.count && !interrupt_is_pending(); i = building->next++)
        read_entry(&reader, &building->kept[thread], building->stale.items[i]);
    const Languages *languages = building->settings->languages;
    for (size_t i = 0; i < languages->count; i++)
        grammar_close(map_find(&reader.grammars, str_from(languages->items[i]->name)));
    digester_close(reader.digester);
    arena_release(&reader.arena);
}

static void refresh(Building *building) {
    const IndexSettings *settings = building->settings;
    size_t threads = MAX(MIN(settings->jobs, building->stale.count), 1);
    building->kept = ARENA_NEW(building->arena, Arena, threads);
    parallel_run(threads, read_entries, building);
    for (size_t i = 0; i < threads; i++)
        arena_adopt(building->arena, &building->kept[i]);
    Error err;
    if (settings->cache && !interrupt_is_pending() && !cache_write(settings->cache, &building->entries, &err))
        LIST_PUSH(building->arena, settings->notes,
                  str_format(building->arena, "the index was not kept: %s", err.text));
}

static void enter(Arena *arena, Index *index, Entry entry) {
    Indexes **namesakes = (Indexes **)map_slot(arena, &index->modules, module_name(entry.file));
    if (!*namesakes)
        *namesakes = ARENA_NEW(arena, Indexes, 1);
    LIST_PUSH(arena, *namesakes, index->entries.count);
    entry.first_number = index->elements;
    index->elements += entry.element_count;
    index->lines += entry.elements[0].last_line;
    LIST_PUSH(arena, &index->entries, entry);
}

bool index_open(Arena *arena, const IndexSettings *settings, Index *out, Error *err) {
    Building building = {.arena = arena, .settings = settings};
    const char *root = settings->plan->project->root;
    Strings files;
    if (!listing_of(arena, root, settings->notes, &files, err))
        return false;
    for (size_t i = 0; i < files.count; i++)
        add_file(&building, files.items[i]);
    if (building.too_large)
        LIST_PUSH(arena, settings->notes,
                  str_format(arena, "sources over %d MB were left out (%zu of them)", MOST_SOURCE_BYTES >> 20,
                             building.too_large));
    if (!take_from_cache(&building))
        refresh(&building);
    if (interrupt_is_pending())
        return error_set(err, "interrupted");

    *out = (Index){.fresh = building.stale.count};
    for (size_t i = 0; i < building.entries.count; i++)
        if (building.entries.items[i].element_count)
            enter(arena, out, building.entries.items[i]);
    if (out->entries.count)
        return true;
    error_record(err, 0, "'%s' has no source that darn may patch", root);
    return error_hint(err, "tests, ignored files, and whatever --exclude matches are never patched");
}

const Entry *index_entry(const Index *index, const char *file) {
    const Indexes *namesakes = map_find(&index->modules, module_name(file));
    for (size_t i = 0; namesakes && i < namesakes->count; i++)
        if (strcmp(index->entries.items[namesakes->items[i]].file, file) == 0)
            return &index->entries.items[namesakes->items[i]];
    return NULL;
}
