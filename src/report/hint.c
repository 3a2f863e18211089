#include "report/hint.h"

#include "report/json.h"
#include "report/mending.h"
#include "report/page.h"

enum { GUESSED_PLACES = 3 };

const char *const hint_names[HINT_COUNT] = {"where", "why", "fix"};

static Locations places_of(const Mending *mending) {
    Locations places = mending->repair ? mending->repair->places : mending->locations;
    places.count = mending->repair ? places.count : MIN(places.count, GUESSED_PLACES);
    return places;
}

/* Only a confirmed repair shows what the mistake was. */
static const char *mistake_of(const Mending *mending, HintLevel level) {
    return level == HINT_WHY && mending->repair ? mending->repair->mistake : NULL;
}

void report_hint(Buf *page, const Mending *mending, HintLevel level) {
    Locations places = places_of(mending);
    for (size_t i = 0; i < places.count; i++)
        page_line(page, "%s", phrase_location(page->arena, &places.items[i]));
    page_field(page, "mistake", mistake_of(mending, level));
    page_field(page, "model says", level == HINT_WHY ? mending->explanation : NULL);
}

void report_hint_basis(Buf *page, const Mending *mending) {
    if (mending->repair && mending->checks)
        page_line(page, "darn: a patch changes the code there: %s", mending->checks);
    else if (mending->repair)
        page_line(page, "darn: a change there, or just beside it, makes every test pass");
    else if (mending->locations.count)
        page_line(page, "darn: no repair was found, so these places are only suspects");
    else
        page_line(page, "darn: no repair was found, and no suspect");
}

json_t *report_json_hint(Arena *arena, const Mending *mending, HintLevel level) {
    json_t *list = json_array();
    Locations places = places_of(mending);
    for (const Location *place = places.items; place < places.items + places.count; place++)
        json_array_append_new(list, json_pack("{s:o, s:I, s:o}", "file", json_text(arena, place->file), "line",
                                              (json_int_t)place->line, "element", json_text(arena, place->element)));
    return json_pack("{s:o, s:o}", "places", list, "mistake", json_text(arena, mistake_of(mending, level)));
}

json_t *report_json_hinted(Arena *arena, const Mending *mending, HintLevel level) {
    json_t *object = report_json_mended(arena, mending, &(Record){0});
    static const char *const telling[] = {"repair", "rival", "difference", "partial"};
    for (size_t i = 0; i < COUNT(telling); i++)
        json_object_set_new(object, telling[i], json_null());
    if (level != HINT_WHY)
        json_object_set_new(object, "explanation", json_null());
    json_object_set_new(object, "hint", report_json_hint(arena, mending, level));
    return object;
}
